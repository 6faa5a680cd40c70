/* runtime/intrinsics/x86/ghash.c: the hash of Galois/Counter Mode, by multiplication without carries.
 *
 * It is computed as POLYVAL, which is GHASH with each block's bytes reversed and the key multiplied by x (RFC
 * 8452, appendix A), because that needs no reversal of bits. */
#include "runtime/intrinsics/intrinsics.h"

#ifdef HAVE_X86_64_ASSEMBLY
#include "runtime/intrinsics/x86/blocks.h"

#define WITH_CLMUL USING("pclmul,ssse3")

#define WITH_WIDE_CLMUL USING(AVX512 ",pclmul,vpclmulqdq")

#define ABREAST 8

/* Fewer blocks would not repay the making of so many powers of the key. */
#define WIDE_ABREAST ((size_t)ABREAST * BLOCKS_IN_ROW)
#define LEAST_WIDE_BLOCKS (2 * WIDE_ABREAST)

/* The terms x^127, x^126 and x^121 of the field's polynomial, in the high half of a block. */
#define POLYNOMIAL UINT64_C(0xc200000000000000)

/* A sum of products, 256 bits wide, whose middle overlaps both ends. */
typedef struct Product {
    Block low, middle, high;
} Product;

WITH_CLMUL ALWAYS_INLINE void product_add(Product *sum, Block a, Block b)
{
    sum->low ^= _mm_clmulepi64_si128(a, b, 0x00);
    sum->middle ^= _mm_clmulepi64_si128(a, b, 0x01) ^ _mm_clmulepi64_si128(a, b, 0x10);
    sum->high ^= _mm_clmulepi64_si128(a, b, 0x11);
}

/* Divides by x^64 in the field, as Montgomery's reduction does. */
WITH_CLMUL ALWAYS_INLINE Block fold_half(Block block)
{
    return _mm_shuffle_epi32(block, _MM_SHUFFLE(1, 0, 3, 2)) ^
           _mm_clmulepi64_si128(block, _mm_set_epi64x(0, (int64_t)POLYNOMIAL), 0x00);
}

WITH_CLMUL ALWAYS_INLINE Block product_reduce(Product sum)
{
    return fold_half(fold_half(sum.low) ^ sum.middle) ^ sum.high;
}

WITH_CLMUL ALWAYS_INLINE Block multiply(Block a, Block b)
{
    Product product = {0};
    product_add(&product, a, b);
    return product_reduce(product);
}

static Block times_x(uint64_t high, uint64_t low)
{
    uint64_t carry = high >> 63;
    return _mm_set_epi64x((int64_t)((high << 1 | low >> 63) ^ (-carry & POLYNOMIAL)),
                          (int64_t)(low << 1 | carry));
}

/* The first `count` powers of the key, the highest first. */
WITH_CLMUL ALWAYS_INLINE void make_powers(Block *powers, size_t count, Block key)
{
    powers[count - 1] = key;
    for (size_t power = 2; power <= count; power++)
        powers[count - power] = multiply(powers[count - power / 2], powers[count - (power + 1) / 2]);
}

/* With the key's powers, a group of blocks needs only one reduction. */
WITH_CLMUL static Block hash_groups(Block hash, Block key, const uint8_t *bytes, size_t groups)
{
    Block powers[ABREAST];
    make_powers(powers, ABREAST, key);
    for (; groups > 0; groups--, bytes += sizeof powers) {
        Product sum = {0};
        UNROLLED for (size_t i = 1; i < ABREAST; i++)
            product_add(&sum, reverse_bytes(load_block(bytes, i)), powers[i]);
        product_add(&sum, reverse_bytes(load_block(bytes, 0)) ^ hash, powers[0]);
        hash = product_reduce(sum);
    }
    return hash;
}

WITH_WIDE_CLMUL ALWAYS_INLINE Block sum_of_blocks(Row row)
{
    __m256i halves = _mm512_castsi512_si256(row) ^ _mm512_extracti64x4_epi64(row, 1);
    return _mm256_castsi256_si128(halves) ^ _mm256_extracti128_si256(halves, 1);
}

WITH_WIDE_CLMUL static Block hash_wide_groups(Block hash, Block key, const uint8_t *bytes, size_t groups)
{
    Block powers[WIDE_ABREAST];
    make_powers(powers, WIDE_ABREAST, key);
    for (; groups > 0; groups--, bytes += sizeof powers) {
        Row low = {0}, middle = {0}, high = {0};
        UNROLLED for (size_t i = ABREAST; i-- > 0;)
        {
            Row a = reverse_each_block(load_row(bytes, i)), b = load_row((const uint8_t *)powers, i);
            if (i == 0)
                a ^= _mm512_zextsi128_si512(hash);
            low ^= _mm512_clmulepi64_epi128(a, b, 0x00);
            middle ^= _mm512_clmulepi64_epi128(a, b, 0x01) ^ _mm512_clmulepi64_epi128(a, b, 0x10);
            high ^= _mm512_clmulepi64_epi128(a, b, 0x11);
        }
        hash = product_reduce((Product){sum_of_blocks(low), sum_of_blocks(middle), sum_of_blocks(high)});
    }
    return hash;
}

/* processBlocks(bytes, offset, how many blocks, state, key). The last two are pairs of longs, the high one
 * first. */
WITH_CLMUL static ShortcutResult process_blocks(Thread *self, Slot *arguments)
{
    int64_t count = int_argument(arguments, 2);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 0, count * BLOCK);
    int64_t *state = ELEMENTS(int64_t, object_argument(arguments, 3), 0, 2);
    const uint64_t *key = ELEMENTS(uint64_t, object_argument(arguments, 4), 0, 2);
    if (bytes == NULL || state == NULL || key == NULL || !PROCESSOR_HAS(PCLMULQDQ))
        return DECLINED;

    Block hash = _mm_set_epi64x(state[0], state[1]), factor = times_x(key[0], key[1]);
    size_t done = 0, blocks = (size_t)count;
    if (blocks >= LEAST_WIDE_BLOCKS && PROCESSOR_HAS_AVX512 && PROCESSOR_HAS(VPCLMULQDQ)) {
        hash = hash_wide_groups(hash, factor, bytes, blocks / WIDE_ABREAST);
        done = blocks - blocks % WIDE_ABREAST;
    }
    if (blocks - done >= ABREAST) {
        hash = hash_groups(hash, factor, bytes + done * BLOCK, (blocks - done) / ABREAST);
        done = blocks - blocks % ABREAST;
    }
    for (; done < blocks; done++)
        hash = multiply(reverse_bytes(load_block(bytes, done)) ^ hash, factor);
    state[0] = hash[1];
    state[1] = hash[0];
    return DONE;
}

const Binding ghash_intrinsics[] = {
    {"com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V", .shortcut = process_blocks},
    {0},
};
#endif
