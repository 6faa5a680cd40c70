/* runtime/intrinsics/x86/chacha.c: the key stream of ChaCha20, and the authenticator Poly1305 (RFC 8439). The
 * library has these methods from JDK 21 on. */
#include "runtime/intrinsics/intrinsics.h"

#ifdef HAVE_X86_64_ASSEMBLY
#include "core/vectors.h"

#include <string.h>

#define STATE_WORDS 16
#define COUNTER_WORD 12
#define DOUBLE_ROUNDS 10

/* One word of the state, for each of so many consecutive blocks. */
#define BLOCKS_AT_ONCE 16
typedef uint32_t Words __attribute__((vector_size(sizeof(uint32_t) * BLOCKS_AT_ONCE)));

#define STREAM_BYTES (STATE_WORDS * sizeof(Words))

ALWAYS_INLINE void mix(Words *sum, const Words *addend, Words *rotated, int distance)
{
    *sum += *addend;
    *rotated ^= *sum;
    *rotated = *rotated << distance | *rotated >> (32 - distance);
}

ALWAYS_INLINE void quarter_round(Words *x, int a, int b, int c, int d)
{
    mix(&x[a], &x[b], &x[d], 16);
    mix(&x[c], &x[d], &x[b], 12);
    mix(&x[a], &x[b], &x[d], 8);
    mix(&x[c], &x[d], &x[b], 7);
}

#define TWO_PAIRS(first) first, (first) + BLOCKS_AT_ONCE, (first) + 1, (first) + 1 + BLOCKS_AT_ONCE
#define EIGHT_PAIRS(first) \
    TWO_PAIRS(first), TWO_PAIRS((first) + 2), TWO_PAIRS((first) + 4), TWO_PAIRS((first) + 6)

/* Lanes of `a` and `b` in turn, from `first` on. */
#ifdef __clang__
#define ALTERNATE(a, b, first) __builtin_shufflevector(a, b, EIGHT_PAIRS(first))
#else
#define ALTERNATE(a, b, first) __builtin_shuffle(a, b, (Words){EIGHT_PAIRS(first)})
#endif

/* Shuffles the square of words as one would a pack of cards. Four such shuffles transpose it. */
ALWAYS_INLINE void interleave(Words *x)
{
    Words shuffled[STATE_WORDS];
    _Pragma("GCC unroll 8") for (size_t row = 0; row < STATE_WORDS / 2; row++)
    {
        Words a = x[row], b = x[row + STATE_WORDS / 2];
        shuffled[2 * row] = ALTERNATE(a, b, 0);
        shuffled[2 * row + 1] = ALTERNATE(a, b, 8);
    }
    _Pragma("GCC unroll 16") for (size_t row = 0; row < STATE_WORDS; row++) x[row] = shuffled[row];
}

VECTOR_FUNCTION(size_t, make_key_stream,
                (const uint32_t *restrict state, uint32_t *restrict stream, size_t count),
                (state, stream, count))
{
    Words start[STATE_WORDS], x[STATE_WORDS];
    for (size_t word = 0; word < STATE_WORDS; word++) {
        _Pragma("GCC unroll 1") for (uint32_t block = 0; block < BLOCKS_AT_ONCE;
                                     block++)((uint32_t *)&start[word])[block] = state[word];
    }
    start[COUNTER_WORD] += (Words){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    _Pragma("GCC unroll 16") for (int word = 0; word < STATE_WORDS; word++) x[word] = start[word];
    for (int round = 0; round < DOUBLE_ROUNDS; round++) {
        _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++) quarter_round(x, i, 4 + i, 8 + i, 12 + i);
        _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++)
            quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
    _Pragma("GCC unroll 16") for (int word = 0; word < STATE_WORDS; word++) x[word] += start[word];
    _Pragma("GCC unroll 4") for (int turn = 0; turn < 4; turn++) interleave(x);
    _Pragma("GCC unroll 16") for (size_t block = 0; block < BLOCKS_AT_ONCE; block++)
        memcpy(stream + block * STATE_WORDS, &x[block], sizeof x[block]);
    return count;
}

/* implChaCha20Block(state, key stream). It returns how many bytes it made. */
static ShortcutResult chacha_blocks(Thread *self, Slot *arguments)
{
    const uint32_t *state = ELEMENTS(uint32_t, object_argument(arguments, 0), 0, STATE_WORDS);
    uint32_t *stream = array_range(object_argument(arguments, 1), 1, 0, STREAM_BYTES, 1);
    if (state == NULL || stream == NULL || !PROCESSOR_HAS(AVX2))
        return DECLINED;
    return int_result((int32_t)make_key_stream(state, stream, STREAM_BYTES));
}

/* ---- Poly1305 works modulo 2^130 - 5. The library keeps a number as five signed limbs. */

#define LIMBS 5
#define LIMB_BITS 26
#define LIMB_MASK ((1 << LIMB_BITS) - 1)
#define POLY_BLOCK 16
#define MOST_POLY_BYTES (4 * (int)MIB) /* The library's own loop takes more, and polls for safepoints. */

typedef unsigned __int128 Wide;

typedef struct Residue {
    Wide low;
    uint64_t high;
} Residue;

/* Adds `primes` times the modulus, which must leave the number positive. */
static Residue read_residue(const int64_t *limbs, int64_t primes)
{
    Residue number = {0};
    int64_t carry = -5 * primes;
    for (int index = 0; index < LIMBS - 1; index++, carry >>= LIMB_BITS) {
        carry += limbs[index];
        number.low |= (Wide)(carry & LIMB_MASK) << LIMB_BITS * index;
    }
    carry += limbs[LIMBS - 1] + (primes << LIMB_BITS);
    number.low |= (Wide)(uint64_t)carry << LIMB_BITS * (LIMBS - 1);
    number.high = (uint64_t)carry >> (128 - LIMB_BITS * (LIMBS - 1));
    return number;
}

/* Brings the bits from 2^130 up back in at the bottom, five times over. */
ALWAYS_INLINE Residue wrap_around(Residue number)
{
    uint64_t excess = number.high / 4 * 5;
    number.low += excess;
    return (Residue){number.low, number.high % 4 + (number.low < excess)};
}

/* The key's high word is a multiple of four, so a product with it can be wrapped around in advance. */
ALWAYS_INLINE Residue multiply_by_key(Residue number, uint64_t key_low, uint64_t key_high)
{
    uint64_t low = (uint64_t)number.low, middle = (uint64_t)(number.low >> 64), wrapped = key_high / 4 * 5;
    Wide first = (Wide)low * key_low + (Wide)middle * wrapped;
    Wide second =
        (Wide)low * key_high + (Wide)middle * key_low + (Wide)(number.high * wrapped) + (first >> 64);
    return wrap_around(
        (Residue){second << 64 | (uint64_t)first, number.high * key_low + (uint64_t)(second >> 64)});
}

/* poly1305.processMultipleBlocks(bytes, offset, count, the sum's limbs, the key's limbs) */
static ShortcutResult poly1305_blocks(Thread *self, Slot *arguments)
{
    const Wide clamped_bits = (Wide)0x0ffffffc0ffffffc << 64 | 0x0ffffffc0fffffff;
    int32_t count = int_argument(arguments, 3);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 1, count);
    int64_t *limbs = ELEMENTS(int64_t, object_argument(arguments, 4), 0, LIMBS);
    const int64_t *key_limbs = ELEMENTS(int64_t, object_argument(arguments, 5), 0, LIMBS);
    if (bytes == NULL || limbs == NULL || key_limbs == NULL || count > MOST_POLY_BYTES)
        return DECLINED;
    Residue key = read_residue(key_limbs, 0), sum = wrap_around(read_residue(limbs, 4));
    if (key.high != 0 || (key.low & ~clamped_bits) != 0)
        return DECLINED;
    for (; count >= POLY_BLOCK; count -= POLY_BLOCK, bytes += POLY_BLOCK) {
        Wide block;
        memcpy(&block, bytes, sizeof block);
        sum.low += block;
        sum.high += 1 + (sum.low < block);
        sum = multiply_by_key(sum, (uint64_t)key.low, (uint64_t)(key.low >> 64));
    }
    for (int index = 0; index < LIMBS; index++)
        limbs[index] = (int64_t)(sum.low >> LIMB_BITS * index) & LIMB_MASK;
    limbs[LIMBS - 1] |= (int64_t)sum.high << (128 - LIMB_BITS * (LIMBS - 1));
    return DONE;
}

#define PROVIDER "com/sun/crypto/provider/"

const Binding chacha_intrinsics[] = {
    {PROVIDER "ChaCha20Cipher", "implChaCha20Block", "([I[B)I", .shortcut = chacha_blocks},
    {PROVIDER "Poly1305", "processMultipleBlocks", "([BII[J[J)V", .shortcut = poly1305_blocks},
    {0},
};
#endif
