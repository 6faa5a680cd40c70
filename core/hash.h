/* core/hash.h: the arithmetic of the VM's hash tables. */
#pragma once

#include "core/base.h"

/* 2^64 divided by the golden ratio. The high bits of a product with it differ even for keys that are close.
 */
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
