/* runtime/intrinsics/arrays.c: comparing and filling primitive arrays. */
#include "gc/access.h"
#include "runtime/intrinsics/intrinsics.h"
#include "runtime/intrinsics/sequences.h"

/* vectorizedMismatch(a, its byte offset, b, its byte offset, count, log2 of the element size). It returns the
 * index of a mismatch, or the complement of how many elements it left unchecked. */
static Slot mismatch_anywhere(Thread *self, Slot *arguments)
{
    const uint8_t *a = access_address(object_argument(arguments, 0), (size_t)ARGUMENT(arguments, 1).j),
                  *b = access_address(object_argument(arguments, 3), (size_t)ARGUMENT(arguments, 4).j);
    int32_t size_log2 = int_argument(arguments, 7);
    size_t length = (size_t)int_argument(arguments, 6) << size_log2, index = first_difference(a, b, length);
    return slot_of_int(index < length ? (int32_t)(index >> size_log2) : ~0);
}

static ShortcutResult vectorized_mismatch(Thread *self, Slot *arguments)
{
    if (ARGUMENT(arguments, 0).ref == 0 || ARGUMENT(arguments, 3).ref == 0)
        return decline_on_fault(self, arguments, mismatch_anywhere);
    return (ShortcutResult){mismatch_anywhere(self, arguments), true};
}

/* Arrays.equals, for the integral types. */
ALWAYS_INLINE ShortcutResult arrays_equal(Slot *arguments, size_t element_size)
{
    const Object *a = object_argument(arguments, 0), *b = object_argument(arguments, 1);
    if (a == NULL || b == NULL)
        return DECLINED;
    size_t size = (size_t)array_length(a) * element_size;
    if (array_length(a) != array_length(b))
        return int_result(false);
    if (size == 0 || size > 4 * sizeof(uint64_t))
        return int_result(memcmp(array_data(a), array_data(b), size) == 0);

    /* Most are short. An array is padded to whole words, and the shift drops the padding. */
    const uint64_t *left = array_data(a), *right = array_data(b);
    size_t last = (size - 1) / sizeof(uint64_t);
    uint64_t differences = (left[last] ^ right[last]) << (-size % sizeof(uint64_t) * 8);
    for (size_t word = 0; word < last; word++)
        differences |= left[word] ^ right[word];
    return int_result(differences == 0);
}

#define ARRAYS_EQUAL(name, Type)                       \
    ShortcutResult name(Thread *self, Slot *arguments) \
    {                                                  \
        return arrays_equal(arguments, sizeof(Type));  \
    }

ARRAYS_EQUAL(bytes_equal, int8_t)
ARRAYS_EQUAL(chars_equal, uint16_t)
ARRAYS_EQUAL(ints_equal, int32_t)
ARRAYS_EQUAL(longs_equal, int64_t)

ALWAYS_INLINE void fill_block(uint8_t *to, uint64_t word)
{
    for (size_t at = 0; at < VECTOR_BLOCK; at += sizeof word)
        memcpy(to + at, &word, sizeof word);
}

#define FILL_BOTH_ENDS(piece)                                        \
    do {                                                             \
        memcpy(to, &(piece), sizeof(piece));                         \
        memcpy(to + count - sizeof(piece), &(piece), sizeof(piece)); \
    } while (0)

/* Repeats a word over `count` bytes. Each store begins and ends on the boundary of an element, so none tears,
 * and they may overlap. */
VECTOR_FUNCTION(size_t, repeat_word, (uint8_t * to, size_t count, uint64_t word), (to, count, word))
{
    typedef uint64_t TwoWords __attribute__((vector_size(16)));
    TwoWords two = {word, word};
    uint32_t half = (uint32_t)word;
    uint16_t quarter = (uint16_t)word;
    if (count > VECTOR_BLOCK) {
        fill_block(to, word);
        for (size_t at = VECTOR_BLOCK - (uintptr_t)to % VECTOR_BLOCK; at + VECTOR_BLOCK < count;
             at += VECTOR_BLOCK)
            fill_block(to + at, word);
        fill_block(to + count - VECTOR_BLOCK, word);
    } else if (count >= sizeof two) {
        FILL_BOTH_ENDS(two);
        if (count > 2 * sizeof two) {
            memcpy(to + sizeof two, &two, sizeof two);
            memcpy(to + count - 2 * sizeof two, &two, sizeof two);
        }
    } else if (count >= sizeof word) {
        FILL_BOTH_ENDS(word);
    } else if (count >= sizeof half) {
        FILL_BOTH_ENDS(half);
    } else if (count >= sizeof quarter) {
        FILL_BOTH_ENDS(quarter);
    } else if (count != 0) {
        *to = (uint8_t)word;
    }
    return count;
}

/* Arrays.fill, for the whole array and for (array, from, to, value). */
#define ARRAY_FILL(name, Type)                                                                              \
    ALWAYS_INLINE ShortcutResult name##_between(const Object *array, int64_t from, int64_t to, Slot value)  \
    {                                                                                                       \
        uint8_t *start = (uint8_t *)ELEMENTS(Type, array, from, to - from);                                 \
        if (start == NULL)                                                                                  \
            return DECLINED;                                                                                \
        repeat_word(start, (size_t)(to - from) * sizeof(Type), (Type)value.bits * (UINT64_MAX / (Type)-1)); \
        return DONE;                                                                                        \
    }                                                                                                       \
    static ShortcutResult name(Thread *self, Slot *arguments)                                               \
    {                                                                                                       \
        const Object *array = object_argument(arguments, 0);                                                \
        return array == NULL ? DECLINED                                                                     \
                             : name##_between(array, 0, array_length(array), ARGUMENT(arguments, 1));       \
    }                                                                                                       \
    static ShortcutResult name##_range(Thread *self, Slot *arguments)                                       \
    {                                                                                                       \
        return name##_between(object_argument(arguments, 0), int_argument(arguments, 1),                    \
                              int_argument(arguments, 2), ARGUMENT(arguments, 3));                          \
    }

ARRAY_FILL(fill_8, uint8_t)
ARRAY_FILL(fill_16, uint16_t)
ARRAY_FILL(fill_32, uint32_t)
ARRAY_FILL(fill_64, uint64_t)

#define ARRAYS "java/util/Arrays"

#define FILL_BINDINGS(letter, name)                                            \
    {ARRAYS, "fill", "([" letter letter ")V", .shortcut = (name)},             \
    {                                                                          \
        ARRAYS, "fill", "([" letter "II" letter ")V", .shortcut = name##_range \
    }

const Binding array_intrinsics[] = {
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I",
     .shortcut = vectorized_mismatch, .only_reads = true},
    {ARRAYS, "equals", "([B[B)Z", .shortcut = bytes_equal, .only_reads = true},
    {ARRAYS, "equals", "([C[C)Z", .shortcut = chars_equal, .only_reads = true},
    {ARRAYS, "equals", "([I[I)Z", .shortcut = ints_equal, .only_reads = true},
    {ARRAYS, "equals", "([J[J)Z", .shortcut = longs_equal, .only_reads = true},
    FILL_BINDINGS("Z", fill_8),
    FILL_BINDINGS("B", fill_8),
    FILL_BINDINGS("C", fill_16),
    FILL_BINDINGS("S", fill_16),
    FILL_BINDINGS("I", fill_32),
    FILL_BINDINGS("F", fill_32),
    FILL_BINDINGS("J", fill_64),
    FILL_BINDINGS("D", fill_64),
    {0},
};
