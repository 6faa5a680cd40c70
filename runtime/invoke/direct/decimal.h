/* runtime/invoke/direct/decimal.h: an integer's digits, written where they are wanted. */
#pragma once

#include "runtime/bindings.h"

#define MOST_DECIMAL_LENGTH 20

extern HIDDEN const uint64_t powers_of_ten[MOST_DECIMAL_LENGTH];

/* A number of n bits has n * LOG10_OF_2_SCALED >> LOG10_SHIFT digits, or one more. */
#define LOG10_OF_2_SCALED 1233
#define LOG10_SHIFT 12

ALWAYS_INLINE uint64_t magnitude_of(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* With any minus sign. */
ALWAYS_INLINE size_t decimal_length(int64_t value)
{
    uint64_t odd = magnitude_of(value) | 1;
    size_t fewest = (size_t)(64 - __builtin_clzll(odd)) * LOG10_OF_2_SCALED >> LOG10_SHIFT;
    return fewest + (odd >= powers_of_ten[fewest]) + (value < 0);
}

void decimal_write_before(char *end, int64_t value);

/* The same for compiled code: (bytes, the index of the end, long value). */
Shortcut decimal_shortcut;
