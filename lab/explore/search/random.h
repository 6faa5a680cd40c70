/* lab/explore/search/random.h: the search's random numbers. */
#pragma once

#include "lab/explore/hash.h"

typedef struct Random {
    uint64_t seed, drawn;
} Random;

static inline uint32_t random_next(Random *random)
{
    return (uint32_t)(hash_mix(random->seed, random->drawn++) >> 32);
}

static inline uint32_t random_below(Random *random, uint32_t limit)
{
    return (uint32_t)((uint64_t)random_next(random) * limit >> 32);
}
