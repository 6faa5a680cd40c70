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
#define DEFINE_SORT(name, Key, is_real)                                                                      \
    ALWAYS_INLINE Key name##_flip(Key bits, bool is_negative)                                                \
    {                                                                                                        \
        return bits ^ ((is_real) && is_negative ? (Key)-1 : ~((Key)-1 >> 1));                                \
    }                                                                                                        \
    ALWAYS_INLINE Key name##_key(Key element)                                                                \
    {                                                                                                        \
        return name##_flip(element, element > (Key)-1 >> 1);                                                 \
    }                                                                                                        \
    static bool name##_has_long_runs(const Key *elements, size_t count)                                      \
    {                                                                                                        \
        size_t rises = 0, falls = 0;                                                                         \
        for (size_t i = 1; i < count && MIN_OF(rises, falls) <= count / LONG_RUN; i++) {                     \
            rises += name##_key(elements[i - 1]) < name##_key(elements[i]);                                  \
            falls += name##_key(elements[i - 1]) > name##_key(elements[i]);                                  \
        }                                                                                                    \
        return MIN_OF(rises, falls) <= count / LONG_RUN;                                                     \
    }                                                                                                        \
    static void name##_by_bytes(Key *elements, size_t count, Key *keys, Key *spare)                          \
    {                                                                                                        \
        uint32_t places[sizeof(Key)][DIGITS] = {0};                                                          \
        for (size_t i = 0; i < count; i++) {                                                                 \
            Key key = keys[i] = name##_key(load_relaxed(&elements[i]));                                      \
            _Pragma("GCC unroll 8") for (size_t byte = 0; byte < sizeof(Key); byte++)                        \
                places[byte][(uint8_t)(key >> CHAR_BIT * byte)]++;                                           \
        }                                                                                                    \
        for (size_t byte = 0; byte < sizeof(Key); byte++) {                                                  \
            if (!counts_to_places(places[byte], count))                                                      \
                continue;                                                                                    \
            for (size_t i = 0; i < count; i++)                                                               \
                spare[places[byte][(uint8_t)(keys[i] >> CHAR_BIT * byte)]++] = keys[i];                      \
            Key *sorted = spare;                                                                             \
            spare = keys;                                                                                    \
            keys = sorted;                                                                                   \
        }                                                                                                    \
        for (size_t i = 0; i < count; i++)                                                                   \
            store_relaxed(&elements[i], name##_flip(keys[i], keys[i] <= (Key)-1 >> 1));                      \
    }                                                                                                        \
    /* sort(sorter, array, depth, from, end) */                                                              \
    static ShortcutResult name(Thread *self, Slot *arguments)                                                \
    {                                                                                                        \
        int64_t first = int_argument(arguments, 3), length = int_argument(arguments, 4) - first;             \
        size_t count = (size_t)length;                                                                       \
        Key *elements = ELEMENTS(Key, object_argument(arguments, 1), first, length);                         \
        if (elements == NULL || count < FEWEST_PER_BYTE * sizeof(Key) || count * sizeof(Key) > MOST_BYTES || \
            name##_has_long_runs(elements, count))                                                           \
            return DECLINED;                                                                                 \
        Key *keys = malloc(2 * count * sizeof(Key));                                                         \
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

DEFINE_SORT(sort_ints, uint32_t, false)
DEFINE_SORT(sort_longs, uint64_t, false)
DEFINE_SORT(sort_floats, uint32_t, true)
DEFINE_SORT(sort_doubles, uint64_t, true)

#define QUICKSORT "java/util/DualPivotQuicksort"
#define OF_ARRAY(letter) "(L" QUICKSORT "$Sorter;[" letter "III)V"

const Binding sorting_intrinsics[] = {
    {QUICKSORT, "sort", OF_ARRAY("I"), .shortcut = sort_ints},
    {QUICKSORT, "sort", OF_ARRAY("J"), .shortcut = sort_longs},
    {QUICKSORT, "sort", OF_ARRAY("F"), .shortcut = sort_floats},
    {QUICKSORT, "sort", OF_ARRAY("D"), .shortcut = sort_doubles},
    {0},
};
