/* runtime/intrinsics/text.c: the loops inside String, and the comparison and filling of primitive arrays.
 * Each declines unless its arguments are in range, and leaves the exception to the library's own code. */
#include "core/class.h"
#include "runtime/intrinsics/intrinsics.h"

/* Returns the address of `count` elements from `first` in the array that is argument `index`, or NULL if it
 * has no such range. The elements have `size` bytes, whatever the array's type. */
static void *elements(Slot *arguments, unsigned index, int64_t first, int64_t count, size_t size)
{
    const Object *array = object_argument(arguments, index);
    if (array == NULL || first < 0 || count < 0 ||
        (uint64_t)(first + count) * size > (uint64_t)array_length(array)
                                               << object_class(array)->element_size_log2)
        return NULL;
    return (char *)array_data(array) + (size_t)first * size;
}

typedef struct Span {
    const uint8_t *bytes;
    int32_t length;
} Span;

/* The whole of a byte[]; `bytes` is NULL if that is null. */
static Span byte_array(Slot *arguments, unsigned index)
{
    const Object *array = object_argument(arguments, index);
    return array == NULL ? (Span){0} : (Span){array_data(array), array_length(array)};
}

/* The index of the first byte that differs, or `length`. */
static size_t first_difference(const uint8_t *a, const uint8_t *b, size_t length)
{
    size_t index = 0;
    while (index + sizeof(uint64_t) <= length && memcmp(a + index, b + index, sizeof(uint64_t)) == 0)
        index += sizeof(uint64_t);
    while (index < length && a[index] == b[index])
        index++;
    return index;
}

static ShortcutResult bytes_equal(Slot *arguments)
{
    Span a = byte_array(arguments, 0), b = byte_array(arguments, 1);
    if (a.bytes == NULL || b.bytes == NULL)
        return DECLINED;
    return int_result(a.length == b.length && memcmp(a.bytes, b.bytes, (size_t)a.length) == 0);
}

static ShortcutResult latin1_compare(Slot *arguments)
{
    Span a = byte_array(arguments, 0), b = byte_array(arguments, 1);
    if (a.bytes == NULL || b.bytes == NULL)
        return DECLINED;
    size_t common = (size_t)MIN_OF(a.length, b.length), index = first_difference(a.bytes, b.bytes, common);
    return int_result(index < common ? a.bytes[index] - b.bytes[index] : a.length - b.length);
}

#define STRING_HASH(name, Type)                                                     \
    static ShortcutResult name(Slot *arguments)                                     \
    {                                                                               \
        Span text = byte_array(arguments, 0);                                       \
        uint32_t hash = 0;                                                          \
        for (size_t index = 0; index < (size_t)text.length / sizeof(Type); index++) \
            hash = hash * 31 + ((const Type *)text.bytes)[index];                   \
        return text.bytes == NULL ? DECLINED : int_result((int32_t)hash);           \
    }

STRING_HASH(latin1_hash, uint8_t)
STRING_HASH(utf16_hash, uint16_t)

static ShortcutResult position_result(const uint8_t *text, const uint8_t *found)
{
    return int_result(found == NULL ? -1 : (int32_t)(found - text));
}

/* indexOfChar(value, character, from, end) */
static ShortcutResult latin1_index_of_char(Slot *arguments)
{
    int32_t character = int_argument(arguments, 1), from = int_argument(arguments, 2);
    int64_t count = (int64_t)int_argument(arguments, 3) - from;
    const uint8_t *start = elements(arguments, 0, from, count, 1);
    if (start == NULL || character != (uint8_t)character)
        return DECLINED;
    return position_result(start - from, memchr(start, character, (size_t)count));
}

/* indexOf(value, length, wanted, its length, from) */
static ShortcutResult latin1_index_of(Slot *arguments)
{
    int32_t wanted_length = int_argument(arguments, 3), from = int_argument(arguments, 4);
    int64_t count = (int64_t)int_argument(arguments, 1) - from;
    const uint8_t *start = elements(arguments, 0, from, count, 1),
                  *wanted = elements(arguments, 2, 0, wanted_length, 1);
    if (start == NULL || wanted == NULL || wanted_length == 0)
        return DECLINED;
    return position_result(start - from, memmem(start, (size_t)count, wanted, (size_t)wanted_length));
}

/* The next two take (from, its offset, to, its offset, count). */
static ShortcutResult inflate_latin1(Slot *arguments)
{
    int32_t count = int_argument(arguments, 4);
    const uint8_t *from = elements(arguments, 0, int_argument(arguments, 1), count, sizeof(uint8_t));
    uint16_t *to = elements(arguments, 2, int_argument(arguments, 3), count, sizeof(uint16_t));
    if (from == NULL || to == NULL)
        return DECLINED;
    for (int32_t index = 0; index < count; index++)
        to[index] = from[index];
    return int_result(0);
}

/* It declines at a character that does not fit, because releases differ in what they return then. The library
 * goes on to write the same bytes again. */
static ShortcutResult compress_utf16(Slot *arguments)
{
    int32_t count = int_argument(arguments, 4);
    const uint16_t *from = elements(arguments, 0, int_argument(arguments, 1), count, sizeof(uint16_t));
    uint8_t *to = elements(arguments, 2, int_argument(arguments, 3), count, sizeof(uint8_t));
    if (from == NULL || to == NULL)
        return DECLINED;
    for (int32_t index = 0; index < count; index++) {
        uint16_t character = from[index];
        if (character > UINT8_MAX)
            return DECLINED;
        to[index] = (uint8_t)character;
    }
    return int_result(count);
}

/* (bytes, offset, count); how many come before the first negative one. */
static ShortcutResult count_positives(Slot *arguments)
{
    int32_t count = int_argument(arguments, 2), index = 0;
    const int8_t *bytes = elements(arguments, 0, int_argument(arguments, 1), count, 1);
    if (bytes == NULL)
        return DECLINED;
    while (index < count && bytes[index] >= 0)
        index++;
    return int_result(index);
}

static ShortcutResult has_negatives(Slot *arguments)
{
    ShortcutResult positives = count_positives(arguments);
    return positives.done ? int_result(positives.value.i < int_argument(arguments, 2)) : DECLINED;
}

/* The loops behind ArraysSupport.vectorizedHashCode: (hash so far, array, first, count). */
#define ARRAY_HASH(name, Type)                                                                        \
    static ShortcutResult name(Slot *arguments)                                                       \
    {                                                                                                 \
        int32_t count = int_argument(arguments, 3);                                                   \
        const Type *values = elements(arguments, 1, int_argument(arguments, 2), count, sizeof(Type)); \
        uint32_t hash = (uint32_t)int_argument(arguments, 0);                                         \
        for (int32_t index = 0; values != NULL && index < count; index++)                             \
            hash = hash * 31 + (uint32_t)values[index];                                               \
        return values == NULL ? DECLINED : int_result((int32_t)hash);                                 \
    }

ARRAY_HASH(hash_bytes, int8_t)
ARRAY_HASH(hash_chars, uint16_t)
ARRAY_HASH(hash_ints, int32_t)

/* ByteArray, in which DataInputStream and its like read and write big-endian numbers through VarHandles. Its
 * methods take the bytes and an offset, and then any value to write. */
static ShortcutResult get_big_endian(Slot *arguments, unsigned size, bool is_signed)
{
    const uint8_t *bytes = elements(arguments, 0, int_argument(arguments, 1), size, 1);
    if (bytes == NULL)
        return DECLINED;
    uint64_t bits = is_signed ? (uint64_t)(int8_t)bytes[0] : bytes[0];
    for (unsigned i = 1; i < size; i++)
        bits = bits << 8 | bytes[i];
    return size == sizeof(int64_t) ? (ShortcutResult){slot_of_long((int64_t)bits), true}
                                   : int_result((int32_t)bits);
}

static ShortcutResult set_big_endian(Slot *arguments, unsigned size)
{
    uint8_t *bytes = elements(arguments, 0, int_argument(arguments, 1), size, 1);
    for (unsigned i = 0; bytes != NULL && i < size; i++)
        bytes[i] = (uint8_t)(ARGUMENT(arguments, 2).bits >> 8 * (size - 1 - i));
    return bytes == NULL ? DECLINED : int_result(0);
}

#define BIG_ENDIAN_ACCESS(name, size, is_signed)           \
    static ShortcutResult get_##name(Slot *arguments)      \
    {                                                      \
        return get_big_endian(arguments, size, is_signed); \
    }                                                      \
    static ShortcutResult set_##name(Slot *arguments)      \
    {                                                      \
        return set_big_endian(arguments, size);            \
    }

BIG_ENDIAN_ACCESS(short, 2, true)
BIG_ENDIAN_ACCESS(char, 2, false)
BIG_ENDIAN_ACCESS(int, 4, true)
BIG_ENDIAN_ACCESS(long, 8, true)

#define BIG_ENDIAN_BINDINGS(Name, letter, name)                                               \
    {"jdk/internal/util/ByteArray", "get" Name, "([BI)" letter, .shortcut = get_##name},      \
    {                                                                                         \
        "jdk/internal/util/ByteArray", "set" Name, "([BI" letter ")V", .shortcut = set_##name \
    }

/* vectorizedMismatch(a, its byte offset, b, its byte offset, count, log2 of the element size). It returns the
 * index of a mismatch, or the complement of how many elements it left unchecked. */
static ShortcutResult vectorized_mismatch(Slot *arguments)
{
    const uint8_t *a = (const uint8_t *)object_argument(arguments, 0),
                  *b = (const uint8_t *)object_argument(arguments, 3);
    if (a == NULL || b == NULL)
        return DECLINED; /* Memory outside the heap can fault. */
    int32_t size_log2 = int_argument(arguments, 7);
    size_t length = (size_t)int_argument(arguments, 6) << size_log2;
    size_t index = first_difference(a + ARGUMENT(arguments, 1).j, b + ARGUMENT(arguments, 4).j, length);
    return int_result(index < length ? (int32_t)(index >> size_log2) : ~0);
}

/* Arrays.fill, for the whole array and for (array, from, to, value). */
#define ARRAY_FILL(name, Type)                                                                        \
    static ShortcutResult name##_between(Slot *arguments, int64_t from, int64_t to, Slot value)       \
    {                                                                                                 \
        __typeof__(Type) *start = elements(arguments, 0, from, to - from, sizeof(Type));              \
        for (int64_t index = 0; start != NULL && index < to - from; index++)                          \
            start[index] = (Type)value.bits;                                                          \
        return start == NULL ? DECLINED : int_result(0);                                              \
    }                                                                                                 \
    static ShortcutResult name(Slot *arguments)                                                       \
    {                                                                                                 \
        return name##_between(arguments, 0, byte_array(arguments, 0).length, ARGUMENT(arguments, 1)); \
    }                                                                                                 \
    static ShortcutResult name##_range(Slot *arguments)                                               \
    {                                                                                                 \
        return name##_between(arguments, int_argument(arguments, 1), int_argument(arguments, 2),      \
                              ARGUMENT(arguments, 3));                                                \
    }

ARRAY_FILL(fill_8, uint8_t)
ARRAY_FILL(fill_16, uint16_t)
ARRAY_FILL(fill_32, uint32_t)
ARRAY_FILL(fill_64, uint64_t)

#define FILL_BINDINGS(letter, name)                                                        \
    {"java/util/Arrays", "fill", "([" letter letter ")V", .shortcut = (name)},             \
    {                                                                                      \
        "java/util/Arrays", "fill", "([" letter "II" letter ")V", .shortcut = name##_range \
    }

#define LATIN1 "java/lang/StringLatin1"
#define UTF16 "java/lang/StringUTF16"

const Binding text_intrinsics[] = {
    {LATIN1, "equals", "([B[B)Z", .shortcut = bytes_equal, .only_reads = true},
    {LATIN1, "compareTo", "([B[B)I", .shortcut = latin1_compare, .only_reads = true},
    {LATIN1, "hashCode", "([B)I", .shortcut = latin1_hash, .only_reads = true},
    {LATIN1, "indexOfChar", "([BIII)I", .shortcut = latin1_index_of_char, .only_reads = true},
    {LATIN1, "indexOf", "([BI[BII)I", .shortcut = latin1_index_of, .only_reads = true},
    {LATIN1, "inflate", "([BI[CII)V", .shortcut = inflate_latin1},
    {LATIN1, "inflate", "([BI[BII)V", .shortcut = inflate_latin1},
    {UTF16, "hashCode", "([B)I", .shortcut = utf16_hash, .only_reads = true},
    {UTF16, "compress", "([CI[BII)I", .shortcut = compress_utf16},
    {UTF16, "compress", "([BI[BII)I", .shortcut = compress_utf16},
    {"java/lang/StringCoding", "hasNegatives", "([BII)Z", .shortcut = has_negatives, .only_reads = true},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I",
     .shortcut = vectorized_mismatch, .only_reads = true},
    {"java/lang/StringCoding", "countPositives", "([BII)I", .shortcut = count_positives},
    {"jdk/internal/util/ArraysSupport", "hashCode", "(I[BII)I", .shortcut = hash_bytes},
    {"jdk/internal/util/ArraysSupport", "hashCode", "(I[CII)I", .shortcut = hash_chars},
    {"jdk/internal/util/ArraysSupport", "hashCode", "(I[III)I", .shortcut = hash_ints},
    BIG_ENDIAN_BINDINGS("Short", "S", short),
    BIG_ENDIAN_BINDINGS("Char", "C", char),
    BIG_ENDIAN_BINDINGS("UnsignedShort", "I", char),
    BIG_ENDIAN_BINDINGS("Int", "I", int),
    BIG_ENDIAN_BINDINGS("Long", "J", long),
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
