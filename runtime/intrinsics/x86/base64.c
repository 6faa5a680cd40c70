/* runtime/intrinsics/x86/base64.c: Base64 (RFC 4648), eight groups of three bytes at a time. */
#include "runtime/intrinsics/intrinsics.h"

#ifdef HAVE_X86_64_ASSEMBLY
#include "runtime/intrinsics/x86/blocks.h"

#define WITH_AVX2 USING("avx2")

#define BYTES_AT_ONCE 24
#define DIGITS_AT_ONCE 32

typedef int8_t Digits __attribute__((vector_size(DIGITS_AT_ONCE), aligned(1)));
typedef uint32_t Groups __attribute__((vector_size(DIGITS_AT_ONCE)));

/* The two alphabets differ in their last digits. */
typedef struct Alphabet {
    int8_t digit_62, digit_63;
} Alphabet;

static Alphabet alphabet_argument(Slot *arguments)
{
    return int_argument(arguments, 6) ? (Alphabet){'-', '_'} : (Alphabet){'+', '/'};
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

/* encoder.encodeBlock(bytes, from, end, digits, offset, is it for URLs) */
WITH_AVX2 static ShortcutResult encode_with_avx2(Slot *arguments)
{
    int64_t count = (int64_t)int_argument(arguments, 3) - int_argument(arguments, 2);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 1, count);
    uint8_t *digits = ELEMENTS_FROM(uint8_t, arguments, 4, count / 3 * 4);
    if (bytes == NULL || digits == NULL || count % 3 != 0 ||
        ARGUMENT(arguments, 1).ref == ARGUMENT(arguments, 4).ref)
        return DECLINED;
    Alphabet alphabet = alphabet_argument(arguments);
    for (; count >= DIGITS_AT_ONCE; count -= BYTES_AT_ONCE, bytes += BYTES_AT_ONCE, digits += DIGITS_AT_ONCE)
        *(Digits *)digits = encode(bytes, alphabet);

    uint8_t rest[2 * DIGITS_AT_ONCE] = {0};
    memcpy(rest, bytes, (size_t)count);
    Digits last[] = {encode(rest, alphabet), encode(rest + BYTES_AT_ONCE, alphabet)};
    memcpy(digits, last, (size_t)count / 3 * 4);
    return DONE;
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

    /* Multiplying and adding neighbours joins two digits, and then two pairs. */
    __m256i groups = _mm256_madd_epi16(_mm256_maddubs_epi16(values, _mm256_set1_epi16(1 << 8 | 1 << 6)),
                                       _mm256_set1_epi32(1 << 16 | 1 << 12));
    Block gather = _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1);
    *bytes = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(groups, _mm256_set_m128i(gather, gather)),
                                         _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
    uint32_t valid = (uint32_t)_mm256_movemask_epi8((__m256i)(upper | lower | decimal | is_62 | is_63));
    return (size_t)__builtin_ctzll(~(uint64_t)valid) / 4 * 3;
}

/* decoder.decodeBlock(digits, from, end, bytes, offset, is it for URLs, is it MIME). It returns how many
 * bytes it made, and its caller deals with whatever stopped it. */
WITH_AVX2 static ShortcutResult decode_with_avx2(Slot *arguments)
{
    int64_t count = (int64_t)int_argument(arguments, 3) - int_argument(arguments, 2);
    const uint8_t *digits = ELEMENTS_FROM(uint8_t, arguments, 1, count);
    uint8_t *start = ELEMENTS_FROM(uint8_t, arguments, 4, 0), *bytes = start;
    if (digits == NULL || bytes == NULL || ARGUMENT(arguments, 1).ref == ARGUMENT(arguments, 4).ref)
        return DECLINED;
    size_t room = (size_t)(array_length(object_argument(arguments, 4)) - int_argument(arguments, 5)) / 3 * 3;
    Alphabet alphabet = alphabet_argument(arguments);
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
    memcpy(&rest, digits, (size_t)MIN_OF(count, DIGITS_AT_ONCE));
    __m256i last;
    size_t valid = decode(rest, alphabet, &last), size = MIN_OF(valid, room);
    memcpy(bytes, &last, size);
    return int_result((int32_t)(bytes + size - start));
}

static ShortcutResult encode_block(Slot *arguments)
{
    return PROCESSOR_HAS(AVX2) ? encode_with_avx2(arguments) : DECLINED;
}

static ShortcutResult decode_block(Slot *arguments)
{
    return PROCESSOR_HAS(AVX2) ? decode_with_avx2(arguments) : DECLINED;
}

const Binding base64_intrinsics[] = {
    {"java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", .shortcut = encode_block},
    {"java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", .shortcut = decode_block},
    {0},
};
#endif
