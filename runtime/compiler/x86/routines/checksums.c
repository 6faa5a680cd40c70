/* runtime/compiler/x86/routines/checksums.c: CRC-32C of a few bytes, for which there is an instruction. */
#include "runtime/compiler/x86/routines/routines.h"

#define MOST_BYTES 128 /* Folding is quicker for more. */

/* The arguments are (state, where the bytes are, first index, end). */
enum { STATE = RSI, BYTES = RDX, FIRST = RCX, END = R8, REST = CALL_SPARE };

/* BYTES is the address of the first. */
static void add_bytes(Assembler *a)
{
    for (int step = QWORD; step > 0; step /= QWORD) {
        Label test = asm_label(a);
        asm_jump(a, CC_ALWAYS, test);
        Label again = asm_here(a);
        asm_op(a, (Opcode)(X86_CRC32_BYTE + (step == QWORD)), step == QWORD ? QWORD : DWORD, STATE,
               at(BYTES, 0));
        asm_compute(a, ALU_ADD, QWORD, BYTES, immediate(step));
        asm_compute(a, ALU_SUB, DWORD, REST, immediate(step));
        asm_bind(a, test);
        asm_compute(a, ALU_CMP, DWORD, REST, immediate(step));
        asm_jump(a, CC_ABOVE_EQUAL, again);
    }
    return_value(a, in_register(STATE));
}

void generate_crc32c(Assembler *a, unsigned log2, Label otherwise)
{
    asm_jump_if_zero(a, DWORD, BYTES, otherwise);
    count_between(a, REST, FIRST, END, MOST_BYTES, otherwise);
    check_end(a, BYTES, END, false, otherwise);
    locate(a, BYTES, BYTES, FIRST, 0);
    add_bytes(a);
}

void generate_direct_crc32c(Assembler *a, unsigned log2, Label otherwise)
{
    count_between(a, REST, FIRST, END, MOST_BYTES, otherwise);
    asm_compute(a, ALU_ADD, QWORD, BYTES, in_register(FIRST));
    add_bytes(a);
}
