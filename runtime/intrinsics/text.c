/* runtime/intrinsics/text.c: the loops inside String and the simple character sets. */
#include "runtime/intrinsics/intrinsics.h"
#include "runtime/intrinsics/sequences.h"

/* A string's UTF-16 characters in its byte[]. */
ALWAYS_INLINE uint16_t *characters(const Object *bytes, int64_t first, int64_t count)
{
    return array_range(bytes, 1, first, count, sizeof(uint16_t));
}

/* The same for a byte[] or a char[] at `index`, with its offset in the next argument. */
ALWAYS_INLINE uint16_t *characters_from(Slot *arguments, unsigned index, int64_t count)
{
    const Object *array = object_argument(arguments, index);
    if (array == NULL)
        return NULL;
    return array_range(array, (size_t)1 << object_class(array)->element_size_log2,
                       int_argument(arguments, index + 1), count, sizeof(uint16_t));
}

static ShortcutResult strings_equal(Slot *arguments)
{
    const Object *a = object_argument(arguments, 0), *b = object_argument(arguments, 1);
    if (a == NULL || b == NULL)
        return DECLINED;
    size_t size = (size_t)array_length(a);
    if (size != (size_t)array_length(b))
        return int_result(false);
    if (size == 0 || size > 4 * sizeof(uint64_t))
        return int_result(memcmp(array_data(a), array_data(b), size) == 0);

    /* Most strings are short. An array is padded to whole words, and the shift drops the padding. */
    const uint64_t *left = array_data(a), *right = array_data(b);
    size_t last = (size - 1) / sizeof(uint64_t);
    uint64_t differences = (left[last] ^ right[last]) << (-size % sizeof(uint64_t) * 8);
    for (size_t word = 0; word < last; word++)
        differences |= left[word] ^ right[word];
    return int_result(differences == 0);
}

ALWAYS_INLINE ShortcutResult compare_strings(Slot *arguments, bool wide)
{
    const Object *a = object_argument(arguments, 0), *b = object_argument(arguments, 1);
    if (a == NULL || b == NULL)
        return DECLINED;
    const uint8_t *left = array_data(a), *right = array_data(b);
    size_t common = (size_t)MIN_OF(array_length(a), array_length(b)) >> wide,
           index = first_difference(left, right, common << wide) >> wide;
    if (index == common)
        return int_result((array_length(a) >> wide) - (array_length(b) >> wide));
    return int_result(wide ? ((const uint16_t *)left)[index] - ((const uint16_t *)right)[index]
                           : left[index] - right[index]);
}

static ShortcutResult latin1_compare(Slot *arguments)
{
    return compare_strings(arguments, false);
}

static ShortcutResult utf16_compare(Slot *arguments)
{
    return compare_strings(arguments, true);
}

DEFINE_HASH(hash_latin1, uint8_t)
DEFINE_HASH(hash_utf16, uint16_t)

static ShortcutResult latin1_hash(Slot *arguments)
{
    const Object *text = object_argument(arguments, 0);
    return text == NULL ? DECLINED
                        : int_result((int32_t)hash_latin1(0, array_data(text), (size_t)array_length(text)));
}

static ShortcutResult utf16_hash(Slot *arguments)
{
    const Object *text = object_argument(arguments, 0);
    return text == NULL
               ? DECLINED
               : int_result((int32_t)hash_utf16(0, array_data(text), (size_t)array_length(text) / 2));
}

/* ---- Searching. These return the index of what they found, or `count`. */

/* Looks for a character that has another `distance` places after it. Few places pass both tests. */
#define DEFINE_FIND_PAIR(name, Type)                                                                        \
    VECTOR_FUNCTION(size_t, name, (const Type *text, size_t count, Type first, Type last, size_t distance), \
                    (text, count, first, last, distance))                                                   \
    {                                                                                                       \
        size_t index = 0;                                                                                   \
        IN_BLOCKS({                                                                                         \
            Type found = 0;                                                                                 \
            for (size_t at = 0; at < block; at++)                                                           \
                found |= (text[index + at] == first) & (text[index + at + distance] == last);               \
            if (found != 0)                                                                                 \
                break;                                                                                      \
        });                                                                                                 \
        return index;                                                                                       \
    }

DEFINE_FIND_PAIR(find_latin1_pair, uint8_t)
DEFINE_FIND_PAIR(find_utf16_pair, uint16_t)

static ShortcutResult position_result(int32_t from, size_t index, int64_t count)
{
    return int_result((int64_t)index >= count ? -1 : from + (int32_t)index);
}

/* The next two are indexOfChar(value, character, from, end). */
static ShortcutResult latin1_index_of_char(Slot *arguments)
{
    int32_t character = int_argument(arguments, 1), from = int_argument(arguments, 2);
    int64_t count = (int64_t)int_argument(arguments, 3) - from;
    const uint8_t *text = ELEMENTS(uint8_t, object_argument(arguments, 0), from, count);
    if (text == NULL || character != (uint8_t)character)
        return DECLINED;
    const uint8_t *found = memchr(text, character, (size_t)count);
    return int_result(found == NULL ? -1 : from + (int32_t)(found - text));
}

static ShortcutResult utf16_index_of_char(Slot *arguments)
{
    int32_t character = int_argument(arguments, 1), from = int_argument(arguments, 2);
    int64_t count = (int64_t)int_argument(arguments, 3) - from;
    const uint16_t *text = characters(object_argument(arguments, 0), from, count);
    if (text == NULL || character != (uint16_t)character)
        return DECLINED;
    return position_result(from, find_utf16_pair(text, (size_t)count, character, character, 0), count);
}

/* Repetitive text makes a search quadratic. The library's own loop then does it, and polls for safepoints. */
#define MOST_COMPARISONS (4 * MIB)

/* indexOf(value, length, wanted, its length, from), where each string is Latin-1 or UTF-16. */
#define DEFINE_INDEX_OF(name, Type, WantedType, find_pair)                                                \
    static ShortcutResult name(Slot *arguments)                                                           \
    {                                                                                                     \
        int32_t length = int_argument(arguments, 3), from = int_argument(arguments, 4);                   \
        int64_t count = (int64_t)int_argument(arguments, 1) - from, places = count - length + 1;          \
        const Type *text = array_range(object_argument(arguments, 0), 1, from, count, sizeof(Type));      \
        const WantedType *wanted =                                                                        \
            array_range(object_argument(arguments, 2), 1, 0, length, sizeof(WantedType));                 \
        if (text == NULL || wanted == NULL || length == 0)                                                \
            return DECLINED;                                                                              \
        size_t last = (size_t)length - 1, index = 0, compared = 0;                                        \
        for (; (int64_t)index < places; index++) {                                                        \
            index += find_pair(text + index, (size_t)places - index, wanted[0], wanted[last], last);      \
            size_t matched = 1;                                                                           \
            while ((int64_t)index < places && matched < last && text[index + matched] == wanted[matched]) \
                matched++;                                                                                \
            if (matched >= last)                                                                          \
                break;                                                                                    \
            compared += matched;                                                                          \
            if (compared > MOST_COMPARISONS)                                                              \
                return DECLINED;                                                                          \
        }                                                                                                 \
        return position_result(from, index, places);                                                      \
    }

DEFINE_INDEX_OF(latin1_index_of, uint8_t, uint8_t, find_latin1_pair)
DEFINE_INDEX_OF(utf16_index_of, uint16_t, uint16_t, find_utf16_pair)
DEFINE_INDEX_OF(utf16_index_of_latin1, uint16_t, uint8_t, find_utf16_pair)

VECTOR_FUNCTION(size_t, find_negative, (const uint8_t *bytes, size_t count), (bytes, count))
{
    size_t index = 0;
    IN_BLOCKS({
        uint64_t bits = 0;
        for (size_t at = 0; at < block; at += sizeof(uint64_t)) {
            uint64_t word = 0;
            memcpy(&word, bytes + index + at, MIN_OF(block, sizeof word));
            bits |= word;
        }
        if ((bits & UINT64_C(0x8080808080808080)) != 0)
            break;
    });
    return index;
}

/* The next two take (bytes, offset, count). */
static ShortcutResult count_positives(Slot *arguments)
{
    int32_t count = int_argument(arguments, 2);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 0, count);
    return bytes == NULL ? DECLINED : int_result((int32_t)find_negative(bytes, (size_t)count));
}

static ShortcutResult has_negatives(Slot *arguments)
{
    ShortcutResult positives = count_positives(arguments);
    return positives.done ? int_result(positives.value.i < int_argument(arguments, 2)) : DECLINED;
}

/* ---- Changing the width of characters. The shortcuts take (from, its offset, to, its offset, count). */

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

/* Stops at the first character above `limit`, which is one less than a power of two. */
VECTOR_FUNCTION(size_t, narrow,
                (const uint16_t *restrict from, uint8_t *restrict to, size_t count, uint16_t limit),
                (from, to, count, limit))
{
    size_t index = 0;
    IN_BLOCKS({
        uint16_t bits = 0;
        for (size_t at = 0; at < block; at++)
            bits |= from[index + at];
        if (bits > limit)
            break;
        for (size_t at = 0; at < block; at++)
            to[index + at] = (uint8_t)from[index + at];
    });
    return index;
}

static ShortcutResult inflate_latin1(Slot *arguments)
{
    int32_t count = int_argument(arguments, 4);
    const uint8_t *from = ELEMENTS_FROM(uint8_t, arguments, 0, count);
    uint16_t *to = characters_from(arguments, 2, count);
    if (from == NULL || to == NULL || ARGUMENT(arguments, 0).ref == ARGUMENT(arguments, 2).ref)
        return DECLINED;
    widen(from, to, (size_t)count);
    return DONE;
}

/* Returns how many characters fitted. Where JDK 17's compress returns 0, its callers only ask whether all
 * did. */
ALWAYS_INLINE ShortcutResult encode_up_to(Slot *arguments, uint16_t limit)
{
    int32_t count = int_argument(arguments, 4);
    const uint16_t *from = characters_from(arguments, 0, count);
    uint8_t *to = ELEMENTS_FROM(uint8_t, arguments, 2, count);
    if (from == NULL || to == NULL || ARGUMENT(arguments, 0).ref == ARGUMENT(arguments, 2).ref)
        return DECLINED;
    return int_result((int32_t)narrow(from, to, (size_t)count, limit));
}

static ShortcutResult encode_latin1(Slot *arguments)
{
    return encode_up_to(arguments, UINT8_MAX);
}

static ShortcutResult encode_ascii(Slot *arguments)
{
    return encode_up_to(arguments, INT8_MAX);
}

/* getChars(value, from, end, to, its offset) */
static ShortcutResult utf16_get_chars(Slot *arguments)
{
    int64_t count = (int64_t)int_argument(arguments, 2) - int_argument(arguments, 1);
    const uint16_t *from = characters(object_argument(arguments, 0), int_argument(arguments, 1), count);
    uint16_t *to = ELEMENTS_FROM(uint16_t, arguments, 3, count);
    if (from == NULL || to == NULL)
        return DECLINED;
    memcpy(to, from, (size_t)count * sizeof(uint16_t));
    return DONE;
}

#define LATIN1 "java/lang/StringLatin1"
#define UTF16 "java/lang/StringUTF16"
#define CODING "java/lang/StringCoding"

const Binding text_intrinsics[] = {
    {LATIN1, "equals", "([B[B)Z", .shortcut = strings_equal, .only_reads = true},
    {LATIN1, "compareTo", "([B[B)I", .shortcut = latin1_compare, .only_reads = true},
    {LATIN1, "hashCode", "([B)I", .shortcut = latin1_hash, .only_reads = true},
    {LATIN1, "indexOfChar", "([BIII)I", .shortcut = latin1_index_of_char, .only_reads = true},
    {LATIN1, "indexOf", "([BI[BII)I", .shortcut = latin1_index_of, .only_reads = true},
    {LATIN1, "inflate", "([BI[CII)V", .shortcut = inflate_latin1},
    {LATIN1, "inflate", "([BI[BII)V", .shortcut = inflate_latin1},
    {UTF16, "compareTo", "([B[B)I", .shortcut = utf16_compare, .only_reads = true},
    {UTF16, "hashCode", "([B)I", .shortcut = utf16_hash, .only_reads = true},
    {UTF16, "indexOfChar", "([BIII)I", .shortcut = utf16_index_of_char, .only_reads = true},
    {UTF16, "indexOfUnsafe", "([BI[BII)I", .shortcut = utf16_index_of, .only_reads = true},
    {UTF16, "indexOfLatin1Unsafe", "([BI[BII)I", .shortcut = utf16_index_of_latin1, .only_reads = true},
    {UTF16, "compress", "([CI[BII)I", .shortcut = encode_latin1},
    {UTF16, "compress", "([BI[BII)I", .shortcut = encode_latin1},
    {UTF16, "getChars", "([BII[CI)V", .shortcut = utf16_get_chars},
    {CODING, "hasNegatives", "([BII)Z", .shortcut = has_negatives, .only_reads = true},
    {CODING, "countPositives", "([BII)I", .shortcut = count_positives, .only_reads = true},
    {CODING, "implEncodeISOArray", "([BI[BII)I", .shortcut = encode_latin1},
    {CODING, "implEncodeAsciiArray", "([CI[BII)I", .shortcut = encode_ascii},
    {"sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", .shortcut = encode_latin1},
    {0},
};
