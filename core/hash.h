/* core/hash.h: the arithmetic of the VM's hash tables. */
#pragma once

#include "core/base.h"

#include <string.h>

/* 2^64 divided by the golden ratio. The high bits of a product with it differ even for keys that are
 * close. */
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

static inline uint32_t hash_of_word(uint64_t key)
{
    return (uint32_t)(key * HASH_MULTIPLIER >> 32);
}

/* Adds a word to a hash, in one wide multiplication. */
static inline uint64_t hash_fold(uint64_t hash, uint64_t word)
{
    __uint128_t product = (__uint128_t)(hash ^ word) * HASH_MULTIPLIER;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t word_of_bytes(const char *text, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, text, size);
    return word;
}

/* Takes eight bytes at a time, because class names are long. The last word overlaps the one before it. */
static inline uint32_t hash_text(const char *text, size_t length)
{
    uint64_t hash = (length + 1) * UINT64_C(0xff51afd7ed558ccd), last = 0;
    if (length >= 8) {
        for (size_t at = 0; at + 8 < length; at += 8)
            hash = hash_fold(hash, word_of_bytes(text + at, 8));
        last = word_of_bytes(text + length - 8, 8);
    } else if (length >= 4) {
        last = word_of_bytes(text, 4) << 32 | word_of_bytes(text + length - 4, 4);
    } else if (length > 0) {
        last = word_of_bytes(text, 1) << 16 | word_of_bytes(text + length / 2, 1) << 8 |
               word_of_bytes(text + length - 1, 1);
    }
    return (uint32_t)(hash_fold(hash, last) >> 24);
}
