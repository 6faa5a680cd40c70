/* runtime/intrinsics/x86/ghash.c: the hash of Galois/Counter Mode, by multiplication without carries.
 *
 * It is computed as POLYVAL, which is GHASH with each block's bytes reversed and the key multiplied by x (RFC
 * 8452, appendix A), because that needs no reversal of bits. */
#include "runtime/intrinsics/intrinsics.h"

#ifdef HAVE_X86_64_ASSEMBLY
#include "runtime/intrinsics/x86/blocks.h"

#define WITH_CLMUL USING("pclmul,ssse3")

#define ABREAST 8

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

/* processBlocks(bytes, offset, how many blocks, state, key). The last two are pairs of longs, the high one
 * first. */
WITH_CLMUL static ShortcutResult process_blocks(Slot *arguments)
{
    int64_t count = int_argument(arguments, 2);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 0, count * BLOCK);
    int64_t *state = ELEMENTS(int64_t, object_argument(arguments, 3), 0, 2);
    const uint64_t *key = ELEMENTS(uint64_t, object_argument(arguments, 4), 0, 2);
    if (bytes == NULL || state == NULL || key == NULL || !PROCESSOR_HAS(PCLMULQDQ))
        return DECLINED;

    /* With the key's powers, several blocks need only one reduction. */
    Block hash = _mm_set_epi64x(state[0], state[1]), powers[ABREAST] = {times_x(key[0], key[1])};
    for (size_t i = 1; i < ABREAST && count >= ABREAST; i++)
        powers[i] = multiply(powers[i / 2], powers[(i - 1) / 2]);
    for (; count >= ABREAST; count -= ABREAST, bytes += sizeof powers) {
        Product sum = {0};
        UNROLLED for (size_t i = 1; i < ABREAST; i++)
            product_add(&sum, reverse_bytes(load_block(bytes, i)), powers[ABREAST - 1 - i]);
        product_add(&sum, reverse_bytes(load_block(bytes, 0)) ^ hash, powers[ABREAST - 1]);
        hash = product_reduce(sum);
    }
    for (size_t i = 0; i < (size_t)count; i++)
        hash = multiply(reverse_bytes(load_block(bytes, i)) ^ hash, powers[0]);
    state[0] = hash[1];
    state[1] = hash[0];
    return DONE;
}

const Binding ghash_intrinsics[] = {
    {"com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V", .shortcut = process_blocks},
    {0},
};
#endif
