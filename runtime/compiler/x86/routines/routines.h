/* runtime/compiler/x86/routines/routines.h: machine code for the short cases of the commonest Shortcuts.
 *
 * Copying or comparing a few bytes takes less time than calling C does. A routine takes its arguments as a
 * Java method does, and clobbers only SHORTCUT_CLOBBERS. In every other case it jumps to `otherwise` with its
 * arguments as they were. A negative index or count is a huge one here, and so out of range.
 *
 * A routine leaves the stack alone, so one that faults outside the heap can be made to decline. */
#pragma once

#include "runtime/compiler/x86/stubs.h"

/* `log2` is that of the size of an element, where one generator serves several. */
typedef void RoutineGenerator(Assembler *a, unsigned log2, Label otherwise);

RoutineGenerator generate_arraycopy, generate_get_chars, generate_put_chars, generate_inflate,
    generate_compress, generate_encode_ascii, generate_copy_memory, generate_set_memory;
RoutineGenerator generate_equals, generate_compare, generate_mismatch, generate_index_of_char,
    generate_count_positives, generate_has_negatives, generate_index_of, generate_index_of_latin1,
    generate_crc32c, generate_direct_crc32c;

#define XMM_BYTES 16
#define LONGEST_ROUTINE_BYTES 256

enum {
    X86_CRC32_BYTE = PREFIX_F2 | MAP_0F38 | 0xf0, /* The next is for wider operands. */
    VEX_PACKUSWB = PREFIX_66 | MAP_0F | 0x67,
    VEX_PCMPEQB = PREFIX_66 | MAP_0F | 0x74, /* The next is for words. */
    VEX_PMOVMSKB = PREFIX_66 | MAP_0F | 0xd7,
    VEX_PTEST = PREFIX_66 | MAP_0F38 | 0x17,
    VEX_PMOVZXBW = PREFIX_66 | MAP_0F38 | 0x30,
    VEX_PBROADCASTB = PREFIX_66 | MAP_0F38 | 0x78, /* The same. */
};

static inline Operand length_of(Register array)
{
    return in_object(array, ARRAY_LENGTH_OFFSET);
}

static inline void return_done(Assembler *a)
{
    asm_load(a, DWORD, RAX, immediate(true));
    asm_bytes(a, BYTE_RET, 1);
}

/* A register holds an int. */
static inline void return_value(Assembler *a, Operand value)
{
    asm_move(a, QWORD, thread_argument(0), value);
    return_done(a);
}

static inline void check_not_null(Assembler *a, Register one, Register other, Label otherwise)
{
    asm_jump_if_zero(a, DWORD, one, otherwise);
    asm_jump_if_zero(a, DWORD, other, otherwise);
}

static inline void limit_to(Assembler *a, Register value, int most, Label otherwise)
{
    asm_compute(a, ALU_CMP, QWORD, value, immediate(most));
    asm_jump(a, CC_ABOVE, otherwise);
}

/* The array, which is not null, must reach to the index `end`. With `halves`, it is a byte[] that holds
 * chars. This changes CALL_TARGET. */
static inline void check_end(Assembler *a, Register array, Register end, bool halves, Label otherwise)
{
    asm_load(a, DWORD, CALL_TARGET, length_of(array));
    if (halves)
        asm_shift(a, SHIFT_SHR, DWORD, CALL_TARGET, 1);
    asm_compute(a, ALU_CMP, QWORD, end, in_register(CALL_TARGET));
    asm_jump(a, CC_ABOVE, otherwise);
}

/* The same for `count` elements from `index`. This changes SCRATCH too. */
static inline void check_range(Assembler *a, Register array, Register index, Register count, bool halves,
                               Label otherwise)
{
    asm_op(a, X86_LEA, QWORD, SCRATCH, at_index(index, count, 0, 0));
    check_end(a, array, SCRATCH, halves, otherwise);
}

/* `index` may be NO_REGISTER. */
static inline void locate(Assembler *a, Register to, Register array, Register index, unsigned log2)
{
    asm_op(a, X86_LEA, QWORD, to, in_object(array, ARRAY_DATA_OFFSET));
    if (index != NO_REGISTER)
        asm_op(a, X86_LEA, QWORD, to, at_index(to, index, log2, 0));
}

/* Sets `count` to `end` less `first`, which must be from zero to `most`. */
static inline void count_between(Assembler *a, Register count, Register first, Register end, int most,
                                 Label otherwise)
{
    asm_load(a, QWORD, count, in_register(end));
    asm_compute(a, ALU_SUB, QWORD, count, in_register(first));
    asm_compute(a, ALU_CMP, QWORD, count, immediate(most));
    asm_jump(a, CC_ABOVE, otherwise);
}
