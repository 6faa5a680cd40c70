/* runtime/intrinsics/x86/blocks.h: sixteen bytes in a vector register. */
#pragma once

#include "core/vectors.h"

#include <immintrin.h>

#define BLOCK 16

typedef __m128i Block;

/* Before a loop over a few blocks, so that they stay in registers. */
#define UNROLLED _Pragma("GCC unroll 8")

ALWAYS_INLINE Block load_block(const uint8_t *bytes, size_t block)
{
    return _mm_loadu_si128((const Block *)(bytes + block * BLOCK));
}

ALWAYS_INLINE void store_block(uint8_t *bytes, size_t block, Block value)
{
    _mm_storeu_si128((Block *)(bytes + block * BLOCK), value);
}

USING("ssse3") ALWAYS_INLINE Block reverse_bytes(Block block)
{
    return _mm_shuffle_epi8(block, _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
}
