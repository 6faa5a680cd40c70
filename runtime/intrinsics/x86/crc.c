/* runtime/intrinsics/x86/crc.c: the checksums CRC-32 and CRC-32C. */
#include "runtime/intrinsics/intrinsics.h"

#ifdef HAVE_X86_64_ASSEMBLY
#include "runtime/intrinsics/x86/blocks.h"

#include <zlib.h>

#define ABREAST 4

/* A checksum is the remainder of a polynomial. So a block can be replaced by its product with a power of x,
 * added to the block that lies so many bits further on. Each pair is x^(n + 32) and x^(n - 32) modulo
 * CRC-32's polynomial, with the bits reversed. */
#define ON_BY_FOUR_BLOCKS _mm_set_epi64x(0x1c6e41596, 0x154442bd4)
#define ON_BY_ONE_BLOCK _mm_set_epi64x(0x0ccaa009e, 0x1751997d0)

USING("pclmul") ALWAYS_INLINE Block carry_on(Block block, Block powers)
{
    return _mm_clmulepi64_si128(block, powers, 0x00) ^ _mm_clmulepi64_si128(block, powers, 0x11);
}

/* Folds at least ABREAST blocks into one that has the same checksum. */
USING("pclmul") static uint32_t crc32_of_blocks(uint32_t crc, const uint8_t *bytes, size_t count)
{
    Block lanes[ABREAST];
    UNROLLED for (size_t i = 0; i < ABREAST; i++) lanes[i] = load_block(bytes, i);
    lanes[0] ^= _mm_cvtsi32_si128((int32_t)~crc);
    size_t next = ABREAST;
    for (; next + ABREAST <= count; next += ABREAST) {
        UNROLLED for (size_t i = 0; i < ABREAST; i++) lanes[i] =
            carry_on(lanes[i], ON_BY_FOUR_BLOCKS) ^ load_block(bytes, next + i);
    }
    Block folded = lanes[0];
    UNROLLED for (size_t i = 1; i < ABREAST; i++) folded = carry_on(folded, ON_BY_ONE_BLOCK) ^ lanes[i];
    for (; next < count; next++)
        folded = carry_on(folded, ON_BY_ONE_BLOCK) ^ load_block(bytes, next);
    return (uint32_t)crc32(UINT32_MAX, (const uint8_t *)&folded, BLOCK);
}

/* CRC32.updateBytes0(crc, bytes, offset, count) */
static ShortcutResult crc32_bytes(Slot *arguments)
{
    uint32_t crc = (uint32_t)int_argument(arguments, 0);
    int32_t count = int_argument(arguments, 3);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 1, count);
    if (bytes == NULL)
        return DECLINED;
    size_t blocks = count >= ABREAST * BLOCK && PROCESSOR_HAS(PCLMULQDQ) ? (size_t)count / BLOCK : 0;
    if (blocks > 0)
        crc = crc32_of_blocks(crc, bytes, blocks);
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
