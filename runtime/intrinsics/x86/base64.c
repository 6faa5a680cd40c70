/* runtime/intrinsics/x86/base64.c: Base64 (RFC 4648), eight groups of three bytes at a time, or with AVX-512
 * sixteen. */
#include "runtime/intrinsics/intrinsics.h"

#ifdef HAVE_X86_64_ASSEMBLY
#include "runtime/intrinsics/x86/blocks.h"

#define WITH_AVX2 USING("avx2")

#define BYTES_AT_ONCE 24
#define DIGITS_AT_ONCE 32

/* Multiplying neighbours by these and adding them joins two digits, and then two pairs. */
#define JOIN_DIGITS (1 << 8 | 1 << 6)
#define JOIN_PAIRS (1 << 16 | 1 << 12)

typedef int8_t Digits __attribute__((vector_size(DIGITS_AT_ONCE), aligned(1)));
typedef uint32_t Groups __attribute__((vector_size(DIGITS_AT_ONCE)));

/* The two alphabets differ in their last digits. */
typedef struct Alphabet {
    int8_t digit_62, digit_63;
} Alphabet;

static Alphabet alphabet_of(bool is_for_urls)
{
    return is_for_urls ? (Alphabet){'-', '_'} : (Alphabet){'+', '/'};
}

/* Reads four bytes more than it encodes. A comparison gives a mask in each lane. */
WITH_AVX2 ALWAYS_INLINE Digits encode(const uint8_t *bytes, Alphabet alphabet)
{
    Block spread = _mm_setr_epi8(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1);
    Groups groups = (Groups)_mm256_shuffle_epi8(
        _mm256_set_m128i(load_block(bytes + BYTES_AT_ONCE / 2, 0), load_block(bytes, 0)),
        _mm256_set_m128i(spread, spread));
    Digits values =
        (Digits)(groups >> 18 | (groups >> 4 & 0xff00) | (groups << 10 & 0xff0000) | groups << 24) & 63;
    Digits digits = values + 'A' + ((values >= 26) & ('a' - 26 - 'A')) + ((values >= 52) & ('0' - 26 - 'a'));
    return (digits & (values < 62)) | ((values == 62) & alphabet.digit_62) |
           ((values == 63) & alphabet.digit_63);
}

WITH_AVX2 static void encode_with_avx2(const uint8_t *bytes, size_t count, uint8_t *digits, Alphabet alphabet)
{
    for (; count >= DIGITS_AT_ONCE; count -= BYTES_AT_ONCE, bytes += BYTES_AT_ONCE, digits += DIGITS_AT_ONCE)
        *(Digits *)digits = encode(bytes, alphabet);

    uint8_t rest[2 * DIGITS_AT_ONCE] = {0};
    memcpy(rest, bytes, count);
    Digits last[] = {encode(rest, alphabet), encode(rest + BYTES_AT_ONCE, alphabet)};
    memcpy(digits, last, count / 3 * 4);
}

/* Returns how many bytes come before the first group that holds something other than a digit. */
WITH_AVX2 ALWAYS_INLINE size_t decode(Digits digits, Alphabet alphabet, __m256i *bytes)
{
    Digits upper = (digits >= 'A') & (digits <= 'Z'), lower = (digits >= 'a') & (digits <= 'z'),
           decimal = (digits >= '0') & (digits <= '9'), is_62 = digits == alphabet.digit_62,
           is_63 = digits == alphabet.digit_63;
    __m256i shifts =
        (__m256i)((upper & -'A') | (lower & (26 - 'a')) | (decimal & (52 - '0')) |
                  (is_62 & (int8_t)(62 - alphabet.digit_62)) | (is_63 & (int8_t)(63 - alphabet.digit_63)));
    __m256i values = _mm256_add_epi8((__m256i)digits, shifts);

    __m256i groups = _mm256_madd_epi16(_mm256_maddubs_epi16(values, _mm256_set1_epi16(JOIN_DIGITS)),
                                       _mm256_set1_epi32(JOIN_PAIRS));
    Block gather = _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1);
    *bytes = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(groups, _mm256_set_m128i(gather, gather)),
                                         _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
    uint32_t valid = (uint32_t)_mm256_movemask_epi8((__m256i)(upper | lower | decimal | is_62 | is_63));
    return (size_t)__builtin_ctzll(~(uint64_t)valid) / 4 * 3;
}

/* Returns how many bytes it made. `room` is a multiple of three. */
WITH_AVX2 static size_t decode_with_avx2(const uint8_t *digits, size_t count, uint8_t *start, size_t room,
                                         Alphabet alphabet)
{
    uint8_t *bytes = start;
    __m256i decoded;
    for (; count >= DIGITS_AT_ONCE && room >= BYTES_AT_ONCE; count -= DIGITS_AT_ONCE, room -= BYTES_AT_ONCE) {
        if (decode(*(const Digits *)digits, alphabet, &decoded) < BYTES_AT_ONCE)
            break;
        store_block(bytes, 0, _mm256_castsi256_si128(decoded));
        _mm_storel_epi64((Block *)(bytes + BLOCK), _mm256_extracti128_si256(decoded, 1));
        digits += DIGITS_AT_ONCE;
        bytes += BYTES_AT_ONCE;
    }

    Digits rest = {0};
    memcpy(&rest, digits, MIN_OF(count, DIGITS_AT_ONCE));
    __m256i last;
    size_t valid = decode(rest, alphabet, &last), size = MIN_OF(valid, room);
    memcpy(bytes, &last, size);
    return (size_t)(bytes - start) + size;
}

/* ---- With AVX-512 one instruction looks each byte up in a table, and a mask cuts the last row short. */

#define ROW_OF_DIGITS sizeof(Row)
#define ROW_OF_BYTES (ROW_OF_DIGITS / 4 * 3)

#define FOUR_TIMES(each, first) each(first), each((first) + 1), each((first) + 2), each((first) + 3)
#define SIXTEEN_TIMES(each, first)                                                         \
    FOUR_TIMES(each, first), FOUR_TIMES(each, (first) + 4), FOUR_TIMES(each, (first) + 8), \
        FOUR_TIMES(each, (first) + 12)

#define NO_DIGIT 0x80
#define COMMON_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define VALUE_OF(c)                                       \
    (uint8_t)((c) >= 'a' && (c) <= 'z'   ? (c) - 'a' + 26 \
              : (c) >= 'A' && (c) <= 'Z' ? (c) - 'A'      \
              : (c) >= '0' && (c) <= '9' ? (c) - '0' + 52 \
                                         : NO_DIGIT)
#define PLAIN_VALUE_OF(c) ((c) == '+' ? 62 : (c) == '/' ? 63 : VALUE_OF(c))
#define URL_VALUE_OF(c) ((c) == '-' ? 62 : (c) == '_' ? 63 : VALUE_OF(c))
#define FOR_ASCII(each)                                                                                \
    SIXTEEN_TIMES(each, 0), SIXTEEN_TIMES(each, 16), SIXTEEN_TIMES(each, 32), SIXTEEN_TIMES(each, 48), \
        SIXTEEN_TIMES(each, 64), SIXTEEN_TIMES(each, 80), SIXTEEN_TIMES(each, 96), SIXTEEN_TIMES(each, 112)

/* Between the big-endian bytes of a group and the int that holds it. */
#define BYTES_TO_INT(group) 3 * (group) + 2, 3 * (group) + 1, 3 * (group), 0
#define INT_TO_BYTES(group) 4 * (group) + 2, 4 * (group) + 1, 4 * (group)

USING(AVX512) ALWAYS_INLINE __mmask64 first_lanes(size_t count)
{
    return _bzhi_u64(UINT64_MAX, (unsigned)count);
}

USING(AVX512) ALWAYS_INLINE Row encode_row(Row bytes, bool is_for_urls)
{
    static const uint8_t spread[] = {SIXTEEN_TIMES(BYTES_TO_INT, 0)},
                         alphabets[][ROW_OF_DIGITS + 1] = {COMMON_DIGITS "+/", COMMON_DIGITS "-_"};
    Row first_bits = _mm512_set1_epi64(0x20262c3200060c12); /* 18, 12, 6 and 0, in each of two ints. */
    Row values =
        _mm512_multishift_epi64_epi8(first_bits, _mm512_permutexvar_epi8(load_row(spread, 0), bytes));
    return _mm512_permutexvar_epi8(values, load_row(alphabets[is_for_urls], 0));
}

USING(AVX512)
static void encode_with_avx512(const uint8_t *bytes, size_t count, uint8_t *digits, bool is_for_urls)
{
    for (; count >= sizeof(Row); count -= ROW_OF_BYTES, bytes += ROW_OF_BYTES, digits += ROW_OF_DIGITS)
        _mm512_storeu_si512(digits, encode_row(load_row(bytes, 0), is_for_urls));
    for (size_t size; count > 0; count -= size, bytes += size, digits += ROW_OF_DIGITS) {
        size = MIN_OF(count, ROW_OF_BYTES);
        _mm512_mask_storeu_epi8(digits, first_lanes(size / 3 * 4),
                                encode_row(_mm512_maskz_loadu_epi8(first_lanes(size), bytes), is_for_urls));
    }
}

/* The result has the top bit set in each lane that holds no digit. */
USING(AVX512) ALWAYS_INLINE Row decode_row(Row digits, bool is_for_urls, Row *groups)
{
    static const uint8_t tables[][2 * sizeof(Row)] = {{FOR_ASCII(PLAIN_VALUE_OF)}, {FOR_ASCII(URL_VALUE_OF)}};
    Row values =
        _mm512_permutex2var_epi8(load_row(tables[is_for_urls], 0), digits, load_row(tables[is_for_urls], 1));
    *groups = _mm512_madd_epi16(_mm512_maddubs_epi16(values, _mm512_set1_epi16(JOIN_DIGITS)),
                                _mm512_set1_epi32(JOIN_PAIRS));
    return values | digits;
}

#define ROWS_AT_ONCE 4

/* Where each byte is, among the groups of two rows. */
static const uint8_t places[] = {SIXTEEN_TIMES(INT_TO_BYTES, 0), SIXTEEN_TIMES(INT_TO_BYTES, 16)};

/* Packs the groups of four rows into three rows of bytes. Each takes from two neighbours. */
USING(AVX512) ALWAYS_INLINE void store_groups(uint8_t *bytes, const Row groups[ROWS_AT_ONCE])
{
    UNROLLED for (size_t i = 0; i + 1 < ROWS_AT_ONCE; i++) _mm512_storeu_si512(
        bytes + i * sizeof(Row),
        _mm512_permutex2var_epi8(groups[i], load_row(places + i * BLOCK, 0), groups[i + 1]));
}

USING(AVX512)
static size_t decode_with_avx512(const uint8_t *digits, size_t count, uint8_t *start, size_t room,
                                 bool is_for_urls)
{
    uint8_t *bytes = start;
    count = MIN_OF(count, room / 3 * 4);
    for (; count >= ROWS_AT_ONCE * ROW_OF_DIGITS; count -= ROWS_AT_ONCE * ROW_OF_DIGITS) {
        Row rows[ROWS_AT_ONCE], flaws = {0};
        UNROLLED for (size_t i = 0; i < ROWS_AT_ONCE; i++) flaws |=
            decode_row(load_row(digits, i), is_for_urls, &rows[i]);
        if (_mm512_movepi8_mask(flaws) != 0)
            break;
        store_groups(bytes, rows);
        digits += ROWS_AT_ONCE * ROW_OF_DIGITS;
        bytes += ROWS_AT_ONCE * ROW_OF_BYTES;
    }
    for (size_t size = ROW_OF_BYTES; size == ROW_OF_BYTES;
         count -= ROW_OF_DIGITS, digits += ROW_OF_DIGITS, bytes += size) {
        Row next = _mm512_maskz_loadu_epi8(first_lanes(MIN_OF(count, ROW_OF_DIGITS)), digits), decoded;
        size = _tzcnt_u64(_mm512_movepi8_mask(decode_row(next, is_for_urls, &decoded))) / 4 * 3;
        _mm512_mask_storeu_epi8(bytes, first_lanes(size),
                                _mm512_permutexvar_epi8(load_row(places, 0), decoded));
    }
    return (size_t)(bytes - start);
}

/* encoder.encodeBlock(bytes, from, end, digits, offset, is it for URLs) */
static ShortcutResult encode_block(Thread *self, Slot *arguments)
{
    int64_t count = (int64_t)int_argument(arguments, 3) - int_argument(arguments, 2);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 1, count);
    uint8_t *digits = ELEMENTS_FROM(uint8_t, arguments, 4, count / 3 * 4);
    bool is_for_urls = int_argument(arguments, 6) != 0;
    if (bytes == NULL || digits == NULL || count % 3 != 0 ||
        ARGUMENT(arguments, 1).ref == ARGUMENT(arguments, 4).ref || !PROCESSOR_HAS(AVX2))
        return DECLINED;
    if (PROCESSOR_HAS_AVX512)
        encode_with_avx512(bytes, (size_t)count, digits, is_for_urls);
    else
        encode_with_avx2(bytes, (size_t)count, digits, alphabet_of(is_for_urls));
    return DONE;
}

/* decoder.decodeBlock(digits, from, end, bytes, offset, is it for URLs, is it MIME). It returns how many
 * bytes it made, and its caller deals with whatever stopped it. */
static ShortcutResult decode_block(Thread *self, Slot *arguments)
{
    int64_t count = (int64_t)int_argument(arguments, 3) - int_argument(arguments, 2);
    const uint8_t *digits = ELEMENTS_FROM(uint8_t, arguments, 1, count);
    uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 4, 0);
    bool is_for_urls = int_argument(arguments, 6) != 0;
    if (digits == NULL || bytes == NULL || ARGUMENT(arguments, 1).ref == ARGUMENT(arguments, 4).ref ||
        !PROCESSOR_HAS(AVX2))
        return DECLINED;
    size_t room = (size_t)(array_length(object_argument(arguments, 4)) - int_argument(arguments, 5)) / 3 * 3;
    return int_result(
        (int32_t)(PROCESSOR_HAS_AVX512
                      ? decode_with_avx512(digits, (size_t)count, bytes, room, is_for_urls)
                      : decode_with_avx2(digits, (size_t)count, bytes, room, alphabet_of(is_for_urls))));
}

const Binding base64_intrinsics[] = {
    {"java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", .shortcut = encode_block},
    {"java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", .shortcut = decode_block},
    {0},
};
#endif
