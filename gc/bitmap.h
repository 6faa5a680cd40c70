/* gc/bitmap.h: arrays of bits, for the mark bitmap and the cell map. Private to gc/.
 *
 * With `contended`, other threads may be setting other bits of the same word. */
#pragma once

#include "core/atomics.h"

#define WORD_BITS 64

ALWAYS_INLINE bool bitmap_test(const uint64_t *bitmap, size_t index)
{
    return (load_relaxed(&bitmap[index / WORD_BITS]) >> index % WORD_BITS & 1) != 0;
}

/* `count` is from 1 to WORD_BITS. */
ALWAYS_INLINE uint64_t low_bits(size_t count)
{
    return UINT64_MAX >> (WORD_BITS - count);
}

ALWAYS_INLINE void word_set_bits(uint64_t *word, uint64_t bits, bool contended)
{
    if (contended)
        (void)fetch_or(word, bits);
    else
        *word |= bits;
}

/* Sets bit `first + n` for each bit n of `bits`. */
ALWAYS_INLINE void bitmap_set_bits(uint64_t *bitmap, size_t first, uint64_t bits, bool contended)
{
    uint64_t *word = &bitmap[first / WORD_BITS];
    uint64_t low = bits << first % WORD_BITS, high = bits >> 1 >> (WORD_BITS - 1 - first % WORD_BITS);
    word_set_bits(word, low, contended);
    if (high != 0)
        word_set_bits(word + 1, high, contended);
}

static inline void bitmap_set_range(uint64_t *bitmap, size_t first, size_t count, bool contended)
{
    while (count > 0) {
        size_t part = MIN_OF(count, WORD_BITS - first % WORD_BITS);
        if (part == WORD_BITS)
            store_relaxed(&bitmap[first / WORD_BITS], UINT64_MAX);
        else
            word_set_bits(&bitmap[first / WORD_BITS], low_bits(part) << first % WORD_BITS, contended);
        first += part;
        count -= part;
    }
}

/* Returns the first index in [from, end) whose bit equals `value`, or `end`. */
ALWAYS_INLINE size_t bitmap_find(const uint64_t *bitmap, size_t from, size_t end, bool value)
{
    while (from < end) {
        uint64_t word = (value ? bitmap[from / WORD_BITS] : ~bitmap[from / WORD_BITS]) >> from % WORD_BITS;
        if (word != 0)
            return MIN_OF(from + (size_t)__builtin_ctzll(word), end);
        from = align_up(from + 1, WORD_BITS);
    }
    return end;
}
