/* runtime/intrinsics/x86/blocks.h: sixteen bytes in a vector register, and four such blocks in the widest. */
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

#define BYTES_IN_REVERSE _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)

USING("ssse3") ALWAYS_INLINE Block reverse_bytes(Block block)
{
    return _mm_shuffle_epi8(block, BYTES_IN_REVERSE);
}

typedef __m512i Row;

#define BLOCKS_IN_ROW 4

USING(AVX512) ALWAYS_INLINE Row load_row(const uint8_t *bytes, size_t row)
{
    return _mm512_loadu_si512(bytes + row * sizeof(Row));
}

USING(AVX512) ALWAYS_INLINE Row repeat_block(Block block)
{
    return _mm512_broadcast_i32x4(block);
}

USING(AVX512) ALWAYS_INLINE Row reverse_each_block(Row row)
{
    return _mm512_shuffle_epi8(row, repeat_block(BYTES_IN_REVERSE));
}

USING(AVX512) ALWAYS_INLINE Block last_block(Row row)
{
    return _mm512_extracti32x4_epi32(row, BLOCKS_IN_ROW - 1);
}
