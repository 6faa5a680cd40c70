/* runtime/intrinsics/x86/crc.c: the checksums CRC-32 and CRC-32C. */
#include "runtime/intrinsics/intrinsics.h"

#ifdef HAVE_X86_64_ASSEMBLY
#include "runtime/intrinsics/x86/blocks.h"

#include <zlib.h>

#define ABREAST 4
#define WITH_AVX512 USING("avx512f,vpclmulqdq")

/* A checksum is the remainder of a polynomial. So a block can be replaced by its product with a power of x,
 * added to the block that lies n bits further on. Each pair is x^(n + 32) and x^(n - 32) modulo the
 * checksum's polynomial, with the bits reversed. */
typedef struct Powers {
    Block one_block, four_blocks, sixteen_blocks;
} Powers;

static const Powers crc32_powers = {
    {0x1751997d0, 0xccaa009e}, {0x154442bd4, 0x1c6e41596}, {0x11542778a, 0x1322d1430}};
static const Powers crc32c_powers = {
    {0xf20c0dfe, 0x14cd00bd6}, {0x740eef02, 0x9e4addf8}, {0xdcb17aa4, 0xb9e02b86}};

USING("pclmul") ALWAYS_INLINE Block carry_on(Block block, Block powers)
{
    return _mm_clmulepi64_si128(block, powers, 0x00) ^ _mm_clmulepi64_si128(block, powers, 0x11);
}

WITH_AVX512 ALWAYS_INLINE __m512i carry_four_on(__m512i blocks, Block powers)
{
    __m512i repeated = _mm512_broadcast_i32x4(powers);
    return _mm512_clmulepi64_epi128(blocks, repeated, 0x00) ^
           _mm512_clmulepi64_epi128(blocks, repeated, 0x11);
}

/* Folds `rows` of sixteen blocks into the four before them. */
WITH_AVX512 static void fold_rows(Block lanes[ABREAST], const uint8_t *bytes, size_t rows,
                                  const Powers *powers)
{
    __m512i wide[ABREAST];
    UNROLLED for (size_t i = 0; i < ABREAST; i++) wide[i] = _mm512_loadu_si512(bytes + i * sizeof wide[0]);
    wide[0] ^= carry_four_on(_mm512_loadu_si512(lanes), powers->four_blocks);
    while (--rows > 0) {
        bytes += sizeof wide;
        UNROLLED for (size_t i = 0; i < ABREAST; i++) wide[i] =
            carry_four_on(wide[i], powers->sixteen_blocks) ^ _mm512_loadu_si512(bytes + i * sizeof wide[0]);
    }
    UNROLLED for (size_t i = 1; i < ABREAST; i++) wide[0] =
        carry_four_on(wide[0], powers->four_blocks) ^ wide[i];
    _mm512_storeu_si512(lanes, wide[0]);
}

/* Folds at least ABREAST blocks into one, which has the same checksum when that begins from a state of zero.
 */
USING("pclmul")
static Block fold_blocks(uint32_t state, const uint8_t *bytes, size_t count, const Powers *powers)
{
    enum { ROW = ABREAST * ABREAST };
    Block lanes[ABREAST];
    UNROLLED for (size_t i = 0; i < ABREAST; i++) lanes[i] = load_block(bytes, i);
    lanes[0] ^= _mm_cvtsi32_si128((int32_t)state);
    size_t next = ABREAST, rows = (count - next) / ROW;
    if (rows > 0 && PROCESSOR_HAS(AVX512F) && PROCESSOR_HAS(VPCLMULQDQ)) {
        fold_rows(lanes, bytes + next * BLOCK, rows, powers);
        next += rows * ROW;
    }
    for (; next + ABREAST <= count; next += ABREAST) {
        UNROLLED for (size_t i = 0; i < ABREAST; i++) lanes[i] =
            carry_on(lanes[i], powers->four_blocks) ^ load_block(bytes, next + i);
    }
    Block folded = lanes[0];
    UNROLLED for (size_t i = 1; i < ABREAST; i++) folded = carry_on(folded, powers->one_block) ^ lanes[i];
    for (; next < count; next++)
        folded = carry_on(folded, powers->one_block) ^ load_block(bytes, next);
    return folded;
}

static size_t blocks_to_fold(size_t size)
{
    return size / BLOCK >= ABREAST && PROCESSOR_HAS(PCLMULQDQ) ? size / BLOCK : 0;
}

/* CRC32.updateBytes0(crc, bytes, offset, count) */
static ShortcutResult crc32_bytes(Slot *arguments)
{
    uint32_t crc = (uint32_t)int_argument(arguments, 0);
    int32_t count = int_argument(arguments, 3);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 1, count);
    if (bytes == NULL)
        return DECLINED;
    size_t blocks = blocks_to_fold((size_t)count);
    if (blocks > 0) {
        Block folded = fold_blocks(~crc, bytes, blocks, &crc32_powers);
        crc = (uint32_t)crc32_z(UINT32_MAX, (const uint8_t *)&folded, BLOCK);
    }
    return int_result((int32_t)crc32_z(crc, bytes + blocks * BLOCK, (size_t)count - blocks * BLOCK));
}

/* CRC32.update(crc, byte) */
static ShortcutResult crc32_byte(Slot *arguments)
{
    uint32_t state = ~(uint32_t)int_argument(arguments, 0);
    return int_result(
        (int32_t) ~(state >> 8 ^ get_crc_table()[(state ^ int_argument(arguments, 1)) & UINT8_MAX]));
}

/* CRC32C.updateBytes(state, bytes, offset, end) */
USING("sse4.2") static ShortcutResult crc32c_bytes(Slot *arguments)
{
    uint64_t state = (uint32_t)int_argument(arguments, 0), word;
    int64_t count = (int64_t)int_argument(arguments, 3) - int_argument(arguments, 2);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 1, count);
    if (bytes == NULL || !PROCESSOR_HAS(SSE4_2))
        return DECLINED;
    size_t blocks = blocks_to_fold((size_t)count);
    if (blocks > 0) {
        Block folded = fold_blocks((uint32_t)state, bytes, blocks, &crc32c_powers);
        state = _mm_crc32_u64(_mm_crc32_u64(0, (uint64_t)folded[0]), (uint64_t)folded[1]);
        bytes += blocks * BLOCK;
        count %= BLOCK;
    }
    for (; count >= (int64_t)sizeof word; count -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        state = _mm_crc32_u64(state, word);
    }
    while (count-- > 0)
        state = _mm_crc32_u8((uint32_t)state, *bytes++);
    return int_result((int32_t)state);
}

const Binding crc_intrinsics[] = {
    {"java/util/zip/CRC32", "updateBytes0", "(I[BII)I", .shortcut = crc32_bytes, .only_reads = true},
    {"java/util/zip/CRC32", "update", "(II)I", .shortcut = crc32_byte, .only_reads = true},
    {"java/util/zip/CRC32C", "updateBytes", "(I[BII)I", .shortcut = crc32c_bytes, .only_reads = true},
    {0},
};
#endif
