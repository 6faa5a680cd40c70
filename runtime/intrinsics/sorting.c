/* runtime/intrinsics/sorting.c: Arrays.sort of ints, longs, floats and doubles, a byte at a time.
 *
 * A radix sort has no comparisons for the processor to mispredict. It works on a private copy, so a racing
 * thread cannot upset its counts. */
#include "runtime/intrinsics/intrinsics.h"

#include <limits.h>
#include <stdlib.h>

#define DIGITS (UINT8_MAX + 1)
#define FEWEST_PER_BYTE 48 /* Of an element. Fewer elements would not repay the counting. */

/* The library partitions a longer range, polling for safepoints, and then asks again about each part. */
#define MOST_BYTES (4 * MIB)

/* The library merges a range whose runs are this long on average. */
#define LONG_RUN 64

/* A key is an element whose bits have been changed so that they compare as unsigned. The library has already
 * set aside each NaN and negative zero. */
#define DEFINE_SORT(name, width, is_real)                                                                    \
    ALWAYS_INLINE uint##width##_t name##_flip(uint##width##_t bits, bool is_negative)                        \
    {                                                                                                        \
        return bits ^ ((is_real) && is_negative ? UINT##width##_MAX : (uint##width##_t)INT##width##_MIN);    \
    }                                                                                                        \
    ALWAYS_INLINE uint##width##_t name##_key(uint##width##_t element)                                        \
    {                                                                                                        \
        return name##_flip(element, element > INT##width##_MAX);                                             \
    }                                                                                                        \
    static bool name##_has_long_runs(const uint##width##_t *elements, size_t count)                          \
    {                                                                                                        \
        size_t rises = 0, falls = 0;                                                                         \
        for (size_t i = 1; i < count && MIN_OF(rises, falls) <= count / LONG_RUN; i++) {                     \
            rises += name##_key(elements[i - 1]) < name##_key(elements[i]);                                  \
            falls += name##_key(elements[i - 1]) > name##_key(elements[i]);                                  \
        }                                                                                                    \
        return MIN_OF(rises, falls) <= count / LONG_RUN;                                                     \
    }                                                                                                        \
    static void name##_by_bytes(uint##width##_t *elements, size_t count, uint##width##_t *keys,              \
                                uint##width##_t *spare)                                                      \
    {                                                                                                        \
        uint32_t places[sizeof(uint##width##_t)][DIGITS] = {0};                                              \
        for (size_t i = 0; i < count; i++) {                                                                 \
            uint##width##_t key = keys[i] = name##_key(load_relaxed(&elements[i]));                          \
            _Pragma("GCC unroll 8") for (size_t byte = 0; byte < sizeof(uint##width##_t); byte++)            \
                places[byte][(uint8_t)(key >> CHAR_BIT * byte)]++;                                           \
        }                                                                                                    \
        for (size_t byte = 0; byte < sizeof(uint##width##_t); byte++) {                                      \
            if (!counts_to_places(places[byte], count))                                                      \
                continue;                                                                                    \
            for (size_t i = 0; i < count; i++)                                                               \
                spare[places[byte][(uint8_t)(keys[i] >> CHAR_BIT * byte)]++] = keys[i];                      \
            uint##width##_t *sorted = spare;                                                                 \
            spare = keys;                                                                                    \
            keys = sorted;                                                                                   \
        }                                                                                                    \
        for (size_t i = 0; i < count; i++)                                                                   \
            store_relaxed(&elements[i], name##_flip(keys[i], keys[i] <= INT##width##_MAX));                  \
    }                                                                                                        \
    /* sort(sorter, array, depth, from, end) */                                                              \
    static ShortcutResult name(Thread *self, Slot *arguments)                                                \
    {                                                                                                        \
        int64_t first = int_argument(arguments, 3), length = int_argument(arguments, 4) - first;             \
        size_t count = (size_t)length;                                                                       \
        uint##width##_t *elements = ELEMENTS(uint##width##_t, object_argument(arguments, 1), first, length); \
        if (elements == NULL || count < FEWEST_PER_BYTE * sizeof(uint##width##_t) ||                         \
            count * sizeof(uint##width##_t) > MOST_BYTES || name##_has_long_runs(elements, count))           \
            return DECLINED;                                                                                 \
        uint##width##_t *keys = malloc(2 * count * sizeof(uint##width##_t));                                 \
        if (keys == NULL)                                                                                    \
            return DECLINED;                                                                                 \
        name##_by_bytes(elements, count, keys, keys + count);                                                \
        free(keys);                                                                                          \
        return DONE;                                                                                         \
    }

/* Turns the count of each digit into the place of the first key that has it. Returns false if all keys have
 * the same. */
static bool counts_to_places(uint32_t *counts, size_t total)
{
    uint32_t place = 0;
    for (size_t digit = 0; digit < DIGITS; digit++) {
        uint32_t count = counts[digit];
        if (count == total)
            return false;
        counts[digit] = place;
        place += count;
    }
    return true;
}

DEFINE_SORT(sort_ints, 32, false)
DEFINE_SORT(sort_longs, 64, false)
DEFINE_SORT(sort_floats, 32, true)
DEFINE_SORT(sort_doubles, 64, true)

#define QUICKSORT "java/util/DualPivotQuicksort"
#define OF_ARRAY(letter) "(L" QUICKSORT "$Sorter;[" letter "III)V"

const Binding sorting_intrinsics[] = {
    {QUICKSORT, "sort", OF_ARRAY("I"), .shortcut = sort_ints},
    {QUICKSORT, "sort", OF_ARRAY("J"), .shortcut = sort_longs},
    {QUICKSORT, "sort", OF_ARRAY("F"), .shortcut = sort_floats},
    {QUICKSORT, "sort", OF_ARRAY("D"), .shortcut = sort_doubles},
    {0},
};
