/* lab/explore/hash.h: the explorer's hashes, by SplitMix64's mixing step. */
#pragma once

#include "core/hash.h"

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    uint64_t mixed = (hash ^ word) + HASH_MULTIPLIER + (hash << 17 | hash >> 47);
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        __builtin_memcpy(&word, (const char *)bytes + at, MIN_OF(sizeof word, size - at));
        hash = hash_mix(hash, word);
    }
    return hash_mix(hash, size);
}
