/* runtime/intrinsics/x86/crc.c: the checksums CRC-32 and CRC-32C. */
#include "runtime/intrinsics/intrinsics.h"

#ifdef HAVE_X86_64_ASSEMBLY
#include "runtime/intrinsics/x86/blocks.h"

#include <zlib.h>

#define ABREAST 4
#define WITH_CLMUL USING("pclmul,sse4.2")
#define WITH_WIDE_CLMUL USING(AVX512 ",pclmul,vpclmulqdq")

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

WITH_CLMUL ALWAYS_INLINE Block carry_on(Block block, Block powers)
{
    return _mm_clmulepi64_si128(block, powers, 0x00) ^ _mm_clmulepi64_si128(block, powers, 0x11);
}

WITH_WIDE_CLMUL ALWAYS_INLINE Row carry_row_on(Row row, Block powers)
{
    Row repeated = repeat_block(powers);
    return _mm512_clmulepi64_epi128(row, repeated, 0x00) ^ _mm512_clmulepi64_epi128(row, repeated, 0x11);
}

/* Folds `count` blocks or rows, which is not zero, into one. That has the same checksum when it begins from a
 * state of zero. `near` carries to the next, and `far` past ABREAST of them. */
#define DEFINE_FOLD(name, Type, load, carry)                                                       \
    ALWAYS_INLINE Type name(Type first, const uint8_t *bytes, size_t count, Block near, Block far) \
    {                                                                                              \
        size_t next = 1;                                                                           \
        if (count >= 2 * ABREAST) {                                                                \
            Type lanes[ABREAST] = {first, load(bytes, 1), load(bytes, 2), load(bytes, 3)};         \
            for (next = ABREAST; next + ABREAST <= count; next += ABREAST) {                       \
                UNROLLED for (size_t i = 0; i < ABREAST; i++) lanes[i] =                           \
                    carry(lanes[i], far) ^ load(bytes, next + i);                                  \
            }                                                                                      \
            first = lanes[0];                                                                      \
            UNROLLED for (size_t i = 1; i < ABREAST; i++) first = carry(first, near) ^ lanes[i];   \
        }                                                                                          \
        for (; next < count; next++)                                                               \
            first = carry(first, near) ^ load(bytes, next);                                        \
        return first;                                                                              \
    }

WITH_CLMUL DEFINE_FOLD(fold_blocks, Block, load_block, carry_on)
WITH_WIDE_CLMUL DEFINE_FOLD(fold_rows, Row, load_row, carry_row_on)

/* `state` goes into the first block. */
WITH_WIDE_CLMUL static Block fold_rows_to_block(Block state, const uint8_t *bytes, size_t count,
                                                const Powers *powers)
{
    Row row = fold_rows(load_row(bytes, 0) ^ _mm512_zextsi128_si512(state), bytes, count, powers->four_blocks,
                        powers->sixteen_blocks);
    Block folded =
        carry_on(_mm512_castsi512_si128(row), powers->one_block) ^ _mm512_extracti32x4_epi32(row, 1);
    folded = carry_on(folded, powers->one_block) ^ _mm512_extracti32x4_epi32(row, 2);
    return carry_on(folded, powers->one_block) ^ last_block(row);
}

WITH_CLMUL static Block fold(uint32_t state, const uint8_t *bytes, size_t count, const Powers *powers)
{
    Block first = _mm_cvtsi32_si128((int32_t)state);
    size_t rows = count / BLOCKS_IN_ROW, passed = 0;
    if (rows >= ABREAST && PROCESSOR_HAS_AVX512 && PROCESSOR_HAS(VPCLMULQDQ)) {
        first = fold_rows_to_block(first, bytes, rows, powers);
        passed = rows * BLOCKS_IN_ROW - 1;
    } else {
        first ^= load_block(bytes, 0);
    }
    return fold_blocks(first, bytes + passed * BLOCK, count - passed, powers->one_block, powers->four_blocks);
}

typedef enum Checksum { CRC32, CRC32C } Checksum;

/* CRC-32C has an instruction. CRC-32 takes Barrett's reduction: a product with the polynomial's reciprocal,
 * and then with the polynomial. */
WITH_CLMUL ALWAYS_INLINE uint32_t add_word(Checksum kind, uint32_t state, uint64_t word)
{
    if (kind == CRC32C)
        return (uint32_t)_mm_crc32_u64(state, word);
    const Block factors = {(int64_t)0xb4e5b025f7011641, 0x1db710641};
    Block quotient = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)(word ^ state)), factors, 0x00);
    return (uint32_t)_mm_extract_epi32(_mm_clmulepi64_si128(quotient, factors, 0x10), 2);
}

WITH_CLMUL ALWAYS_INLINE uint32_t add_bytes(Checksum kind, uint32_t state, const uint8_t *bytes, size_t size)
{
    uint64_t word;
    if (size >= (kind == CRC32C ? 8 : 2) * (size_t)BLOCK) {
        Block folded = fold(state, bytes, size / BLOCK, kind == CRC32C ? &crc32c_powers : &crc32_powers);
        state = add_word(kind, add_word(kind, 0, (uint64_t)folded[0]), (uint64_t)folded[1]);
        bytes += size - size % BLOCK;
        size %= BLOCK;
    }
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        state = add_word(kind, state, word);
    }
    if (size == 0)
        return state;

    /* Zeros before the last bytes leave a state of zero as it is. */
    word = state;
    for (size_t index = 0; index < size; index++)
        word ^= (uint64_t)bytes[index] << 8 * index;
    return add_word(kind, 0, word << 8 * (sizeof word - size)) ^ (uint32_t)(word >> 8 * size);
}

#define HAS_INSTRUCTIONS PROCESSOR_HAS_BOTH(PCLMULQDQ, SSE4_2)

WITH_CLMUL static uint32_t crc32_by_instructions(uint32_t crc, const uint8_t *bytes, size_t size)
{
    return ~add_bytes(CRC32, ~crc, bytes, size);
}

int32_t crc32_of(int32_t crc, const uint8_t *bytes, int32_t count)
{
    return (int32_t)(HAS_INSTRUCTIONS ? crc32_by_instructions((uint32_t)crc, bytes, (size_t)count)
                                      : crc32_z((uint32_t)crc, bytes, (size_t)count));
}

/* CRC32.updateBytes0(crc, bytes, offset, count) */
static ShortcutResult crc32_bytes(Thread *self, Slot *arguments)
{
    int32_t count = int_argument(arguments, 3);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 1, count);
    return bytes == NULL ? DECLINED : int_result(crc32_of(int_argument(arguments, 0), bytes, count));
}

/* CRC32.update(crc, byte) */
static ShortcutResult crc32_byte(Thread *self, Slot *arguments)
{
    uint32_t state = ~(uint32_t)int_argument(arguments, 0);
    return int_result(
        (int32_t) ~(state >> 8 ^ get_crc_table()[(state ^ int_argument(arguments, 1)) & UINT8_MAX]));
}

/* CRC32C.updateBytes(state, bytes, offset, end) */
WITH_CLMUL static ShortcutResult crc32c_bytes(Thread *self, Slot *arguments)
{
    int64_t count = (int64_t)int_argument(arguments, 3) - int_argument(arguments, 2);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 1, count);
    if (bytes == NULL || !HAS_INSTRUCTIONS)
        return DECLINED;
    return int_result((int32_t)add_bytes(CRC32C, (uint32_t)int_argument(arguments, 0), bytes, (size_t)count));
}

/* CRC32C.updateDirectByteBuffer(state, address, offset, end) */
WITH_CLMUL static Slot crc32c_at_address(Thread *self, Slot *arguments)
{
    size_t count = (size_t)(int_argument(arguments, 4) - int_argument(arguments, 3));
    return slot_of_int(
        (int32_t)add_bytes(CRC32C, (uint32_t)int_argument(arguments, 0), address_from(arguments, 1), count));
}

static ShortcutResult crc32c_buffer(Thread *self, Slot *arguments)
{
    return HAS_INSTRUCTIONS ? decline_on_fault(self, arguments, crc32c_at_address) : DECLINED;
}

const Binding crc_intrinsics[] = {
    {"java/util/zip/CRC32", "updateBytes0", "(I[BII)I", .shortcut = crc32_bytes, .only_reads = true},
    {"java/util/zip/CRC32", "update", "(II)I", .shortcut = crc32_byte, .only_reads = true},
    {"java/util/zip/CRC32C", "updateBytes", "(I[BII)I", .shortcut = crc32c_bytes, .only_reads = true},
    {"java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I", .shortcut = crc32c_buffer,
     .only_reads = true},
    {0},
};
#endif
