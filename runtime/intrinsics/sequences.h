/* runtime/intrinsics/sequences.h: the loops that strings and arrays share. */
#pragma once

#include "core/object.h"
#include "core/vectors.h"

#include <string.h>

#define CHUNK_BYTES 16
_Static_assert(CHUNK_BYTES <= ARRAY_DATA_OFFSET,
               "a chunk that ends among the elements must begin in the array");

typedef char ByteChunk __attribute__((vector_size(CHUNK_BYTES)));

/* The top bit of each byte, the first byte's lowest. */
ALWAYS_INLINE unsigned chunk_mask(ByteChunk chunk)
{
#ifdef __SSE2__
    return (unsigned)__builtin_ia32_pmovmskb128(chunk);
#else
    unsigned mask = 0;
    for (unsigned lane = 0; lane < CHUNK_BYTES; lane++)
        mask |= (unsigned)((uint8_t)chunk[lane] >> 7) << lane;
    return mask;
#endif
}

/* Returns the index of the first byte that differs, or `count`. */
VECTOR_FUNCTION(size_t, first_difference, (const uint8_t *a, const uint8_t *b, size_t count), (a, b, count))
{
    typedef uint64_t Words __attribute__((vector_size(32), aligned(1)));
    size_t index = 0;
    for (; index + 2 * sizeof(Words) <= count; index += 2 * sizeof(Words)) {
        const Words *left = (const Words *)(a + index), *right = (const Words *)(b + index);
        Words differences = (left[0] ^ right[0]) | (left[1] ^ right[1]);
        if ((differences[0] | differences[1] | differences[2] | differences[3]) != 0)
            break;
    }
    while (index + sizeof(uint64_t) <= count && memcmp(a + index, b + index, sizeof(uint64_t)) == 0)
        index += sizeof(uint64_t);
    while (index < count && a[index] == b[index])
        index++;
    return index;
}

/* From Latin-1 to UTF-16. */
VECTOR_FUNCTION(size_t, widen, (const uint8_t *restrict from, uint16_t *restrict to, size_t count),
                (from, to, count))
{
    size_t index = 0;
    IN_BLOCKS({
        for (size_t at = 0; at < block; at++)
            to[index + at] = from[index + at];
    });
    return index;
}
