/* runtime/compiler/x86/routines/scans.c: comparing and searching a few elements. */
#include "runtime/compiler/x86/routines/routines.h"

/* The registers of a scan, once its arguments have been checked. */
enum { TEXT = RSI, OTHER = RDX, SIZE = CALL_SPARE, PLACE = CALL_TARGET, MARKS = RAX, WANTED = XMM15 - 1 };

typedef enum Quarry { DIFFERENT_BYTE, NEGATIVE_BYTE, WANTED_BYTE, WANTED_CHAR, BYTE_PAIR, CHAR_PAIR } Quarry;

/* A pair is WANTED in TEXT, and this in OTHER. */
#define SECOND_WANTED thread_argument(1)

static void mark_pairs(Assembler *a, unsigned log2, Register offset)
{
    const Register second_marks = RDI;
    asm_vex(a, (Opcode)(VEX_PBROADCASTB + log2), false, XMM15, NO_REGISTER, SECOND_WANTED);
    asm_vex(a, (Opcode)(VEX_PCMPEQB + log2), false, XMM15, XMM15, at_index(OTHER, offset, 0, 0));
    asm_vex(a, (Opcode)VEX_PMOVMSKB, false, second_marks, NO_REGISTER, in_register(XMM15));
    asm_compute(a, ALU_AND, DWORD, MARKS, in_register(second_marks));
}

/* Sets a bit in MARKS for each such byte among the sixteen at `offset`. */
static void mark(Assembler *a, Quarry quarry, Register offset)
{
    asm_vex(a, REAL_LOAD, false, XMM15, NO_REGISTER, at_index(TEXT, offset, 0, 0));
    if (quarry != NEGATIVE_BYTE)
        asm_vex(a, (Opcode)(VEX_PCMPEQB + (quarry == WANTED_CHAR || quarry == CHAR_PAIR)), false, XMM15,
                XMM15, quarry == DIFFERENT_BYTE ? at_index(OTHER, offset, 0, 0) : in_register(WANTED));
    asm_vex(a, (Opcode)VEX_PMOVMSKB, false, MARKS, NO_REGISTER, in_register(XMM15));
    if (quarry == DIFFERENT_BYTE)
        asm_compute(a, ALU_XOR, DWORD, MARKS, immediate(UINT16_MAX));
    if (quarry >= BYTE_PAIR)
        mark_pairs(a, quarry == CHAR_PAIR, offset);
}

/* Goes on if there is none among the SIZE bytes. Else it jumps to the label that it returns, for take_find().
 * The last sixteen end with the text, so they may begin in the array's header; a shift drops the early ones.
 */
static Label scan(Assembler *a, Quarry quarry)
{
    Label found = asm_label(a), last = asm_label(a);
    asm_compute(a, ALU_XOR, DWORD, PLACE, in_register(PLACE));
    asm_compute(a, ALU_SUB, QWORD, SIZE, immediate(XMM_BYTES));
    asm_jump(a, CC_LESS_EQUAL, last);
    Label again = asm_here(a);
    mark(a, quarry, PLACE);
    asm_test(a, DWORD, in_register(MARKS), in_register(MARKS));
    asm_jump(a, CC_NOT_EQUAL, found);
    asm_compute(a, ALU_ADD, DWORD, PLACE, immediate(XMM_BYTES));
    asm_compute(a, ALU_CMP, DWORD, PLACE, in_register(SIZE));
    asm_jump(a, CC_LESS, again);

    asm_bind(a, last);
    mark(a, quarry, SIZE);
    asm_unary(a, UNARY_NEG, DWORD, in_register(SIZE));
    asm_compute(a, ALU_ADD, DWORD, SIZE, in_register(PLACE));
    asm_vex(a, VEX_SHRX, false, MARKS, SIZE, in_register(MARKS));
    asm_test(a, DWORD, in_register(MARKS), in_register(MARKS));
    asm_jump(a, CC_NOT_EQUAL, found);
    return found;
}

/* Sets PLACE to the index of the element that a scan found. */
static void take_find(Assembler *a, Label found, unsigned log2)
{
    asm_bind(a, found);
    asm_op(a, X86_TZCNT, DWORD, MARKS, in_register(MARKS));
    asm_compute(a, ALU_ADD, DWORD, PLACE, in_register(MARKS));
    if (log2 != 0)
        asm_shift(a, SHIFT_SHR, DWORD, PLACE, log2);
}

/* TEXT and OTHER are whole arrays. */
static Label scan_for_difference(Assembler *a)
{
    vm_check(argument_registers[0] == TEXT && argument_registers[1] == OTHER);
    locate(a, TEXT, TEXT, NO_REGISTER, 0);
    locate(a, OTHER, OTHER, NO_REGISTER, 0);
    return scan(a, DIFFERENT_BYTE);
}

void generate_equals(Assembler *a, unsigned log2, Label otherwise)
{
    Label differs = asm_label(a);
    check_not_null(a, TEXT, OTHER, otherwise);
    asm_load(a, DWORD, SIZE, length_of(TEXT));
    asm_compute(a, ALU_CMP, DWORD, SIZE, length_of(OTHER));
    asm_jump(a, CC_NOT_EQUAL, differs);
    limit_to(a, SIZE, LONGEST_ROUTINE_BYTES >> log2, otherwise);
    if (log2 != 0)
        asm_shift(a, SHIFT_SHL, DWORD, SIZE, log2);
    Label found = scan_for_difference(a);
    return_value(a, immediate(true));
    asm_bind(a, found);
    asm_bind(a, differs);
    return_value(a, immediate(false));
}

static Opcode character_load(unsigned log2)
{
    return log2 == 0 ? X86_MOVZX_BYTE : X86_MOVZX_WORD;
}

void generate_compare(Assembler *a, unsigned log2, Label otherwise)
{
    const Register excess = RCX, other_size = R8;
    check_not_null(a, TEXT, OTHER, otherwise);
    asm_load(a, DWORD, excess, length_of(TEXT));
    asm_load(a, DWORD, other_size, length_of(OTHER));
    asm_load(a, DWORD, SIZE, in_register(excess));
    asm_compute(a, ALU_SUB, DWORD, excess, in_register(other_size));
    asm_op(a, X86_CMOV + CC_GREATER, DWORD, SIZE, in_register(other_size));
    limit_to(a, SIZE, LONGEST_ROUTINE_BYTES, otherwise);
    Label found = scan_for_difference(a);
    if (log2 != 0)
        asm_shift(a, SHIFT_SAR, DWORD, excess, log2);
    return_value(a, in_register(excess));

    take_find(a, found, log2);
    asm_op(a, character_load(log2), DWORD, excess, at_index(TEXT, PLACE, log2, 0));
    asm_op(a, character_load(log2), DWORD, SCRATCH, at_index(OTHER, PLACE, log2, 0));
    asm_compute(a, ALU_SUB, DWORD, excess, in_register(SCRATCH));
    return_value(a, in_register(excess));
}

/* Its callers have checked the ranges. Memory outside the heap has no header for a short scan to begin in. */
void generate_mismatch(Assembler *a, unsigned log2, Label otherwise)
{
    const Register *in = argument_registers;
    const Register one = in[0], one_offset = in[1], other = in[2], other_offset = in[3], count = in[4],
                   scale_log2 = in[5];
    asm_vex(a, VEX_SHLX, true, SIZE, scale_log2, in_register(count));
    limit_to(a, SIZE, LONGEST_ROUTINE_BYTES, otherwise);
    Label is_long_enough = asm_label(a);
    asm_compute(a, ALU_CMP, DWORD, SIZE, immediate(XMM_BYTES));
    asm_jump(a, CC_ABOVE_EQUAL, is_long_enough);
    check_not_null(a, one, other, otherwise);
    asm_bind(a, is_long_enough);
    locate_raw(a, TEXT, one, one_offset);
    locate_raw(a, OTHER, other, other_offset);
    Label found = scan(a, DIFFERENT_BYTE);
    return_value(a, immediate(~0));
    take_find(a, found, 0);
    asm_vex(a, VEX_SHRX, false, PLACE, scale_log2, in_register(PLACE));
    return_value(a, in_register(PLACE));
}

static void want(Assembler *a, Register character, unsigned log2)
{
    asm_vex(a, VEX_MOVD_IN, false, WANTED, NO_REGISTER, in_register(character));
    asm_vex(a, (Opcode)(VEX_PBROADCASTB + log2), false, WANTED, NO_REGISTER, in_register(WANTED));
}

/* (text, its length, part, its length, first index). A place whose two ends match is compared in full. */
static void search(Assembler *a, unsigned log2, unsigned part_log2, Label otherwise)
{
    const Register *in = argument_registers;
    const Register end = in[1], part = in[2], length = in[3], first = in[4], rest = RDI;
    const Operand end_of_places = thread_argument(2);
    Label matches = asm_label(a);
    check_not_null(a, TEXT, part, otherwise);
    count_between(a, SIZE, first, end, LONGEST_ROUTINE_BYTES >> log2, otherwise);
    asm_op(a, X86_LEA, QWORD, SCRATCH, at(length, -1));
    asm_compute(a, ALU_CMP, QWORD, SCRATCH, in_register(SIZE));
    asm_jump(a, CC_ABOVE_EQUAL, otherwise);
    check_end(a, TEXT, end, log2 != 0, otherwise);
    check_end(a, part, length, part_log2 != 0, otherwise);

    const Register last = length;
    asm_load(a, DWORD, last, in_register(SCRATCH));
    asm_compute(a, ALU_SUB, DWORD, end, in_register(last));
    asm_store(a, DWORD, end_of_places, end);
    locate(a, part, part, NO_REGISTER, 0);
    locate(a, TEXT, TEXT, first, log2);
    asm_op(a, character_load(part_log2), DWORD, SCRATCH, at_index(part, last, part_log2, 0));
    asm_store(a, DWORD, SECOND_WANTED, SCRATCH);
    asm_op(a, character_load(part_log2), DWORD, SCRATCH, at(part, 0));
    want(a, SCRATCH, log2);

    Label again = asm_here(a);
    asm_op(a, X86_LEA, QWORD, OTHER, at_index(TEXT, last, log2, 0));
    asm_load(a, DWORD, SIZE, end_of_places);
    asm_compute(a, ALU_SUB, DWORD, SIZE, in_register(first));
    if (log2 != 0)
        asm_shift(a, SHIFT_SHL, DWORD, SIZE, log2);
    Label found = scan(a, log2 == 0 ? BYTE_PAIR : CHAR_PAIR);
    return_value(a, immediate(-1));

    take_find(a, found, log2);
    asm_op(a, X86_LEA, QWORD, TEXT, at_index(TEXT, PLACE, log2, 1 << log2));
    asm_op(a, X86_LEA, DWORD, first, at_index(first, PLACE, 0, 1));
    asm_load(a, DWORD, rest, in_register(last));
    Label compare = asm_here(a);
    asm_compute(a, ALU_SUB, DWORD, rest, immediate(1));
    asm_jump(a, CC_LESS_EQUAL, matches);
    asm_op(a, character_load(log2), DWORD, SCRATCH, at_index(TEXT, rest, log2, -(1 << log2)));
    asm_op(a, character_load(part_log2), DWORD, PLACE, at_index(part, rest, part_log2, 0));
    asm_compute(a, ALU_CMP, DWORD, SCRATCH, in_register(PLACE));
    asm_jump(a, CC_EQUAL, compare);
    asm_jump(a, CC_ALWAYS, again);
    asm_bind(a, matches);
    asm_compute(a, ALU_SUB, DWORD, first, immediate(1));
    return_value(a, in_register(first));
}

void generate_index_of(Assembler *a, unsigned log2, Label otherwise)
{
    search(a, log2, log2, otherwise);
}

void generate_index_of_latin1(Assembler *a, unsigned log2, Label otherwise)
{
    search(a, log2, 0, otherwise);
}

void generate_index_of_char(Assembler *a, unsigned log2, Label otherwise)
{
    const Register *in = argument_registers;
    const Register character = in[1], first = in[2], end = in[3];
    asm_jump_if_zero(a, DWORD, TEXT, otherwise);
    limit_to(a, character, log2 == 0 ? UINT8_MAX : UINT16_MAX, otherwise);
    count_between(a, SIZE, first, end, LONGEST_ROUTINE_BYTES >> log2, otherwise);
    check_end(a, TEXT, end, log2 != 0, otherwise);
    locate(a, TEXT, TEXT, first, log2);
    if (log2 != 0)
        asm_shift(a, SHIFT_SHL, DWORD, SIZE, log2);
    want(a, character, log2);
    Label found = scan(a, log2 == 0 ? WANTED_BYTE : WANTED_CHAR);
    return_value(a, immediate(-1));
    take_find(a, found, log2);
    asm_compute(a, ALU_ADD, DWORD, PLACE, in_register(first));
    return_value(a, in_register(PLACE));
}

static Label scan_for_negative(Assembler *a, Label otherwise)
{
    const Register first = argument_registers[1], count = argument_registers[2];
    asm_jump_if_zero(a, DWORD, TEXT, otherwise);
    limit_to(a, count, LONGEST_ROUTINE_BYTES, otherwise);
    check_range(a, TEXT, first, count, false, otherwise);
    locate(a, TEXT, TEXT, first, 0);
    asm_load(a, DWORD, SIZE, in_register(count));
    return scan(a, NEGATIVE_BYTE);
}

void generate_count_positives(Assembler *a, unsigned log2, Label otherwise)
{
    Label found = scan_for_negative(a, otherwise);
    return_value(a, in_register(argument_registers[2]));
    take_find(a, found, 0);
    return_value(a, in_register(PLACE));
}

void generate_has_negatives(Assembler *a, unsigned log2, Label otherwise)
{
    Label found = scan_for_negative(a, otherwise);
    return_value(a, immediate(false));
    asm_bind(a, found);
    return_value(a, immediate(true));
}
