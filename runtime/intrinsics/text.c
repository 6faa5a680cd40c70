/* runtime/intrinsics/text.c: the loops inside String and the simple character sets. */
#include "gc/copy.h"
#include "runtime/intrinsics/intrinsics.h"
#include "runtime/intrinsics/sequences.h"

/* A string's UTF-16 characters in its byte[]. */
ALWAYS_INLINE uint16_t *characters(const Object *bytes, int64_t first, int64_t count)
{
    return array_range(bytes, 1, first, count, sizeof(uint16_t));
}

/* The same for an array at `index`, with its offset in the next argument. It is a char[] or a byte[], as
 * `stored_size` says. */
ALWAYS_INLINE uint16_t *characters_from(Slot *arguments, unsigned index, size_t stored_size, int64_t count)
{
    return array_range(object_argument(arguments, index), stored_size, int_argument(arguments, index + 1),
                       count, sizeof(uint16_t));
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

static ShortcutResult latin1_compare(Thread *self, Slot *arguments)
{
    return compare_strings(arguments, false);
}

static ShortcutResult utf16_compare(Thread *self, Slot *arguments)
{
    return compare_strings(arguments, true);
}

VECTOR_FUNCTION(size_t, first_mixed_difference, (const uint8_t *latin1, const uint16_t *utf16, size_t count),
                (latin1, utf16, count))
{
    size_t index = 0;
    IN_BLOCKS({
        uint16_t differences = 0;
        for (size_t at = 0; at < block; at++)
            differences |= latin1[index + at] ^ utf16[index + at];
        if (differences != 0)
            break;
    });
    return index;
}

/* The first is in Latin-1. */
ALWAYS_INLINE ShortcutResult compare_mixed(const Object *a, const Object *b, int sign)
{
    if (a == NULL || b == NULL)
        return DECLINED;
    const uint8_t *left = array_data(a);
    const uint16_t *right = array_data(b);
    size_t common = (size_t)MIN_OF(array_length(a), array_length(b) / 2),
           index = first_mixed_difference(left, right, common);
    return int_result(sign *
                      (index == common ? array_length(a) - array_length(b) / 2 : left[index] - right[index]));
}

static ShortcutResult latin1_compare_to_utf16(Thread *self, Slot *arguments)
{
    return compare_mixed(object_argument(arguments, 0), object_argument(arguments, 1), 1);
}

static ShortcutResult utf16_compare_to_latin1(Thread *self, Slot *arguments)
{
    return compare_mixed(object_argument(arguments, 1), object_argument(arguments, 0), -1);
}

/* ---- Searching. These return the index of what they found, or `count`. */

/* Looks for a character that has another `distance` places after it. Few places pass both tests.
 *
 * What the long blocks leave goes a Chunk at a time. The last Chunk ends with the text, so it may begin in
 * the array's header. */
#define DEFINE_FIND_PAIR(name, Type)                                                                        \
    VECTOR_FUNCTION(size_t, name, (const Type *text, size_t count, Type first, Type last, size_t distance), \
                    (text, count, first, last, distance))                                                   \
    {                                                                                                       \
        typedef Type Chunk __attribute__((vector_size(CHUNK_BYTES), aligned(1)));                           \
        const size_t lanes = CHUNK_BYTES / sizeof(Type);                                                    \
        size_t index = 0;                                                                                   \
        ONE_SIZE_OF_BLOCK(2 * VECTOR_BLOCK / sizeof(Type), {                                                \
            Type found = 0;                                                                                 \
            for (size_t at = 0; at < block; at++)                                                           \
                found |= (text[index + at] == first) & (text[index + at + distance] == last);               \
            if (found != 0)                                                                                 \
                break;                                                                                      \
        })                                                                                                  \
        for (; index < count; index += lanes) {                                                             \
            size_t early = index + lanes - MIN_OF(index + lanes, count);                                    \
            const Type *start = text + index - early;                                                       \
            unsigned found = chunk_mask((ByteChunk)((*(const Chunk *)start == first) &                      \
                                                    (*(const Chunk *)(start + distance) == last))) >>       \
                             early * sizeof(Type);                                                          \
            if (found != 0)                                                                                 \
                return index + (size_t)__builtin_ctz(found) / sizeof(Type);                                 \
        }                                                                                                   \
        return count;                                                                                       \
    }

DEFINE_FIND_PAIR(find_latin1_pair, uint8_t)
DEFINE_FIND_PAIR(find_utf16_pair, uint16_t)

static ShortcutResult position_result(int32_t from, size_t index, int64_t count)
{
    return int_result((int64_t)index >= count ? -1 : from + (int32_t)index);
}

/* The next two are indexOfChar(value, character, from, end). */
static ShortcutResult latin1_index_of_char(Thread *self, Slot *arguments)
{
    int32_t character = int_argument(arguments, 1), from = int_argument(arguments, 2);
    int64_t count = (int64_t)int_argument(arguments, 3) - from;
    const uint8_t *text = ELEMENTS(uint8_t, object_argument(arguments, 0), from, count);
    if (text == NULL || character != (uint8_t)character)
        return DECLINED;
    const uint8_t *found = memchr(text, character, (size_t)count);
    return int_result(found == NULL ? -1 : from + (int32_t)(found - text));
}

static ShortcutResult utf16_index_of_char(Thread *self, Slot *arguments)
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
    static ShortcutResult name(Thread *self, Slot *arguments)                                             \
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
static ShortcutResult count_positives(Thread *self, Slot *arguments)
{
    int32_t count = int_argument(arguments, 2);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 0, count);
    return bytes == NULL ? DECLINED : int_result((int32_t)find_negative(bytes, (size_t)count));
}

static ShortcutResult has_negatives(Thread *self, Slot *arguments)
{
    ShortcutResult positives = count_positives(self, arguments);
    return positives.done ? int_result(positives.value.i < int_argument(arguments, 2)) : DECLINED;
}

/* It looks at `count` characters and the one after them. */
VECTOR_FUNCTION(size_t, count_surrogate_pairs, (const uint16_t *text, size_t count), (text, count))
{
    enum { KIND = 0xfc00, HIGH = 0xd800, LOW = 0xdc00 };
    size_t index = 0, pairs = 0;
    IN_BLOCKS({
        uint16_t in_block = 0;
        for (size_t at = 0; at < block; at++)
            in_block += ((text[index + at] & KIND) == HIGH) & ((text[index + at + 1] & KIND) == LOW);
        pairs += in_block;
    });
    return pairs;
}

/* codePointCount(value, from, end) */
static ShortcutResult utf16_count_code_points(Thread *self, Slot *arguments)
{
    int64_t count = (int64_t)int_argument(arguments, 2) - int_argument(arguments, 1);
    const uint16_t *text = characters(object_argument(arguments, 0), int_argument(arguments, 1), count);
    if (text == NULL || count == 0)
        return DECLINED;
    return int_result((int32_t)((size_t)count - count_surrogate_pairs(text, (size_t)count - 1)));
}

/* ---- Changing the width of characters. The shortcuts take (from, its offset, to, its offset, count). */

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

ALWAYS_INLINE ShortcutResult inflate_latin1(Slot *arguments, size_t stored_size)
{
    int32_t count = int_argument(arguments, 4);
    const uint8_t *from = ELEMENTS_FROM(uint8_t, arguments, 0, count);
    uint16_t *to = characters_from(arguments, 2, stored_size, count);
    if (from == NULL || to == NULL || ARGUMENT(arguments, 0).ref == ARGUMENT(arguments, 2).ref)
        return DECLINED;
    widen(from, to, (size_t)count);
    return DONE;
}

static ShortcutResult inflate_to_chars(Thread *self, Slot *arguments)
{
    return inflate_latin1(arguments, sizeof(uint16_t));
}

static ShortcutResult inflate_to_utf16(Thread *self, Slot *arguments)
{
    return inflate_latin1(arguments, 1);
}

/* Returns how many characters fitted. Where JDK 17's compress returns 0, its callers only ask whether all
 * did. */
ALWAYS_INLINE ShortcutResult encode_up_to(Slot *arguments, size_t stored_size, uint16_t limit)
{
    int32_t count = int_argument(arguments, 4);
    const uint16_t *from = characters_from(arguments, 0, stored_size, count);
    uint8_t *to = ELEMENTS_FROM(uint8_t, arguments, 2, count);
    if (from == NULL || to == NULL || ARGUMENT(arguments, 0).ref == ARGUMENT(arguments, 2).ref)
        return DECLINED;
    return int_result((int32_t)narrow(from, to, (size_t)count, limit));
}

static ShortcutResult chars_to_latin1(Thread *self, Slot *arguments)
{
    return encode_up_to(arguments, sizeof(uint16_t), UINT8_MAX);
}

static ShortcutResult utf16_to_latin1(Thread *self, Slot *arguments)
{
    return encode_up_to(arguments, 1, UINT8_MAX);
}

static ShortcutResult chars_to_ascii(Thread *self, Slot *arguments)
{
    return encode_up_to(arguments, sizeof(uint16_t), INT8_MAX);
}

/* getChars(value, from, end, to, its offset) */
static ShortcutResult utf16_get_chars(Thread *self, Slot *arguments)
{
    int64_t count = (int64_t)int_argument(arguments, 2) - int_argument(arguments, 1);
    const uint16_t *from = characters(object_argument(arguments, 0), int_argument(arguments, 1), count);
    uint16_t *to = ELEMENTS_FROM(uint16_t, arguments, 3, count);
    if (from == NULL || to == NULL)
        return DECLINED;
    copy_primitives((char *)to, (const char *)from, (size_t)count * sizeof(uint16_t));
    return DONE;
}

/* putChars(value, its offset, chars, from, end) */
ShortcutResult utf16_put_chars(Thread *self, Slot *arguments)
{
    int64_t count = (int64_t)int_argument(arguments, 4) - int_argument(arguments, 3);
    const uint16_t *from = ELEMENTS_FROM(uint16_t, arguments, 2, count);
    uint16_t *to = characters_from(arguments, 0, 1, count);
    if (from == NULL || to == NULL)
        return DECLINED;
    copy_primitives((char *)to, (const char *)from, (size_t)count * sizeof(uint16_t));
    return DONE;
}

#define LATIN1 "java/lang/StringLatin1"
#define UTF16 "java/lang/StringUTF16"
#define CODING "java/lang/StringCoding"

const Binding text_intrinsics[] = {
    {LATIN1, "equals", "([B[B)Z", .shortcut = bytes_equal, .only_reads = true},
    {LATIN1, "compareTo", "([B[B)I", .shortcut = latin1_compare, .only_reads = true},
    {LATIN1, "indexOfChar", "([BIII)I", .shortcut = latin1_index_of_char, .only_reads = true},
    {LATIN1, "indexOf", "([BI[BII)I", .shortcut = latin1_index_of, .only_reads = true},
    {LATIN1, "inflate", "([BI[CII)V", .shortcut = inflate_to_chars},
    {LATIN1, "inflate", "([BI[BII)V", .shortcut = inflate_to_utf16},
    {UTF16, "compareTo", "([B[B)I", .shortcut = utf16_compare, .only_reads = true},
    {UTF16, "indexOfChar", "([BIII)I", .shortcut = utf16_index_of_char, .only_reads = true},
    {UTF16, "indexOfUnsafe", "([BI[BII)I", .shortcut = utf16_index_of, .only_reads = true},
    {UTF16, "indexOfLatin1Unsafe", "([BI[BII)I", .shortcut = utf16_index_of_latin1, .only_reads = true},
    {UTF16, "codePointCount", "([BII)I", .shortcut = utf16_count_code_points, .only_reads = true},
    {UTF16, "compress", "([CI[BII)I", .shortcut = chars_to_latin1},
    {UTF16, "compress", "([BI[BII)I", .shortcut = utf16_to_latin1},
    {UTF16, "getChars", "([BII[CI)V", .shortcut = utf16_get_chars},
    {UTF16, "putChars", "([BI[CII)V", .shortcut = utf16_put_chars},
    {LATIN1, "compareToUTF16", "([B[B)I", .shortcut = latin1_compare_to_utf16, .only_reads = true},
    {UTF16, "compareToLatin1", "([B[B)I", .shortcut = utf16_compare_to_latin1, .only_reads = true},
    {CODING, "hasNegatives", "([BII)Z", .shortcut = has_negatives, .only_reads = true},
    {CODING, "countPositives", "([BII)I", .shortcut = count_positives, .only_reads = true},
    {CODING, "implEncodeISOArray", "([BI[BII)I", .shortcut = utf16_to_latin1},
    {CODING, "implEncodeAsciiArray", "([CI[BII)I", .shortcut = chars_to_ascii},
    {"sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", .shortcut = chars_to_latin1},
    {0},
};
