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

/* The hash of String and Arrays: each element is added to 31 times the hash so far. Since that is a
 * polynomial in 31, each of several lanes can hash every nth element, and the lanes are then hashed in their
 * turn. */
#define HASH_LANES 32
#define HASH_31_TO_THE_LANES 0x7dd7bc01U

#define DEFINE_HASH(name, Type)                                                                          \
    VECTOR_FUNCTION(uint32_t, name, (uint32_t hash, const Type *elements, size_t count),                 \
                    (hash, elements, count))                                                             \
    {                                                                                                    \
        size_t index = 0;                                                                                \
        if (count >= VECTOR_BLOCK) {                                                                     \
            uint32_t lanes[HASH_LANES] = {[HASH_LANES - 1] = hash};                                      \
            for (; index + HASH_LANES <= count; index += HASH_LANES) {                                   \
                for (size_t lane = 0; lane < HASH_LANES; lane++)                                         \
                    lanes[lane] = lanes[lane] * HASH_31_TO_THE_LANES + (uint32_t)elements[index + lane]; \
            }                                                                                            \
            hash = 0;                                                                                    \
            for (size_t lane = 0; lane < HASH_LANES; lane += 4)                                          \
                hash = HASH_FOUR(hash, lanes + lane);                                                    \
        }                                                                                                \
        for (; index + 4 <= count; index += 4)                                                           \
            hash = HASH_FOUR(hash, elements + index);                                                    \
        for (; index < count; index++)                                                                   \
            hash = hash * 31 + (uint32_t)elements[index];                                                \
        return hash;                                                                                     \
    }

#define HASH_FOUR(hash, next)                                                \
    ((hash) * (31U * 31 * 31 * 31) + (uint32_t)(next)[0] * (31U * 31 * 31) + \
     (uint32_t)(next)[1] * (31U * 31) + (uint32_t)(next)[2] * 31U + (uint32_t)(next)[3])
