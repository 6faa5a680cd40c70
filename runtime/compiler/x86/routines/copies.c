/* runtime/compiler/x86/routines/copies.c: copying a few elements, and changing the width of characters. */
#include "gc/access.h"
#include "runtime/compiler/x86/routines/routines.h"

_Static_assert(LONGEST_ROUTINE_BYTES <= 1 << CARD_SHIFT, "see mark_cards()");

/* The registers of a copy, once its arguments have been checked. */
enum { SOURCE = RSI, TARGET = RCX, SIZE = R9, SHAPE = R8 };

static void locate_element(Assembler *a, Register array, Register index, Register scale_log2)
{
    asm_vex(a, VEX_SHLX, true, index, scale_log2, in_register(index));
    asm_op(a, X86_LEA, QWORD, array, in_object(array, ARRAY_DATA_OFFSET));
    asm_compute(a, ALU_ADD, QWORD, array, in_register(index));
}

/* Copies from one to two pieces of `bytes`, as the first piece and the last. No element straddles a cache
 * line, so none tears. */
static void copy_ends(Assembler *a, unsigned bytes)
{
    for (int stores = 0; stores <= 1; stores++) {
        Register base = stores ? TARGET : SOURCE;
        Operand ends[] = {at(base, 0), at_index(base, SIZE, 0, -(int)bytes)};
        for (unsigned end = 0; end < COUNT_OF(ends); end++) {
            Register general = end == 0 ? RAX : RDX;
            if (bytes == XMM_BYTES)
                asm_vex(a, stores ? REAL_STORE : REAL_LOAD, false, (Register)(XMM15 - end), NO_REGISTER,
                        ends[end]);
            else if (bytes < DWORD && !stores)
                asm_op(a, bytes == BYTE ? X86_MOVZX_BYTE : X86_MOVZX_WORD, DWORD, general, ends[end]);
            else
                asm_op(a, stores ? X86_STORE : X86_LOAD, bytes, general, ends[end]);
        }
    }
}

static void copy_forward(Assembler *a)
{
    const Register offset = RAX, last = RDX;
    asm_op(a, X86_LEA, DWORD, last, at(SIZE, -XMM_BYTES));
    asm_vex(a, REAL_LOAD, false, XMM15 - 1, NO_REGISTER, at_index(SOURCE, last, 0, 0));
    asm_compute(a, ALU_XOR, DWORD, offset, in_register(offset));
    Label again = asm_here(a);
    asm_vex(a, REAL_LOAD, false, XMM15, NO_REGISTER, at_index(SOURCE, offset, 0, 0));
    asm_vex(a, REAL_STORE, false, XMM15, NO_REGISTER, at_index(TARGET, offset, 0, 0));
    asm_compute(a, ALU_ADD, DWORD, offset, immediate(XMM_BYTES));
    asm_compute(a, ALU_CMP, DWORD, offset, in_register(last));
    asm_jump(a, CC_BELOW, again);
    asm_vex(a, REAL_STORE, false, XMM15 - 1, NO_REGISTER, at_index(TARGET, last, 0, 0));
}

static void copy_backward(Assembler *a)
{
    const Register offset = RAX;
    asm_vex(a, REAL_LOAD, false, XMM15 - 1, NO_REGISTER, at(SOURCE, 0));
    asm_op(a, X86_LEA, DWORD, offset, at(SIZE, -XMM_BYTES));
    Label again = asm_here(a);
    asm_vex(a, REAL_LOAD, false, XMM15, NO_REGISTER, at_index(SOURCE, offset, 0, 0));
    asm_vex(a, REAL_STORE, false, XMM15, NO_REGISTER, at_index(TARGET, offset, 0, 0));
    asm_compute(a, ALU_SUB, DWORD, offset, immediate(XMM_BYTES));
    asm_jump(a, CC_ABOVE, again);
    asm_vex(a, REAL_STORE, false, XMM15 - 1, NO_REGISTER, at(TARGET, 0));
}

static void finish_copy(Assembler *a, Label references)
{
    asm_compute(a, ALU_CMP, DWORD, SHAPE, immediate(SHAPE_REFERENCE_ARRAY));
    asm_jump(a, CC_EQUAL, references);
    return_done(a);
}

/* The copy is no longer than a card, so it touches only the cards of its two ends. */
static void mark_cards(Assembler *a)
{
    asm_compute(a, ALU_SUB, QWORD, TARGET, in_register(HEAP_REGISTER));
    asm_op(a, X86_LEA, QWORD, SIZE, at_index(TARGET, SIZE, 0, -1));
    for (int end = 0; end <= 1; end++) {
        Register distance = end == 0 ? TARGET : SIZE;
        asm_shift(a, SHIFT_SHR, QWORD, distance, CARD_SHIFT);
        asm_move(a, BYTE, table_element(a, card_table, distance, 0), immediate(CARD_DIRTY));
    }
}

static void copy_bytes(Assembler *a)
{
    Label references = asm_label(a), longer = asm_label(a), backward = asm_label(a);
    asm_compute(a, ALU_CMP, DWORD, SIZE, immediate(2 * (int64_t)XMM_BYTES));
    asm_jump(a, CC_ABOVE, longer);
    for (unsigned bytes = XMM_BYTES; bytes > 0; bytes /= 2) {
        Label shorter = asm_label(a);
        asm_compute(a, ALU_CMP, DWORD, SIZE, immediate(bytes));
        asm_jump(a, CC_BELOW, shorter);
        copy_ends(a, bytes);
        finish_copy(a, references);
        asm_bind(a, shorter);
    }
    return_done(a);

    asm_bind(a, longer);
    asm_load(a, QWORD, SCRATCH, in_register(TARGET));
    asm_compute(a, ALU_SUB, QWORD, SCRATCH, in_register(SOURCE));
    asm_compute(a, ALU_CMP, QWORD, SCRATCH, in_register(SIZE));
    asm_jump(a, CC_BELOW, backward);
    copy_forward(a);
    finish_copy(a, references);
    asm_bind(a, backward);
    copy_backward(a);
    finish_copy(a, references);

    asm_bind(a, references);
    mark_cards(a);
    return_done(a);
}

void generate_arraycopy(Assembler *a, unsigned log2, Label otherwise)
{
    const Register *in = argument_registers;
    const Register from = in[0], from_index = in[1], to = in[2], to_index = in[3], count = in[4],
                   klass = CALL_SPARE;
    vm_check(from == SOURCE && to == TARGET && to_index == SHAPE && count == SIZE);
    check_not_null(a, from, to, otherwise);
    load_class_index(a, klass, from);
    load_class_index(a, SCRATCH, to);
    asm_compute(a, ALU_CMP, DWORD, klass, in_register(SCRATCH));
    asm_jump(a, CC_NOT_EQUAL, otherwise);
    asm_load(a, QWORD, klass, table_element(a, classes_by_index, klass, 3));
    asm_alu(a, ALU_CMP, QWORD, at(klass, offsetof(Class, component)), immediate(0));
    asm_jump(a, CC_EQUAL, otherwise);
    check_range(a, from, from_index, count, false, otherwise);
    check_range(a, to, to_index, count, false, otherwise);

    const Register scale_log2 = CALL_TARGET;
    asm_op(a, X86_MOVZX_BYTE, DWORD, scale_log2, at(klass, offsetof(Class, element_size_log2)));
    asm_vex(a, VEX_SHLX, true, SCRATCH, scale_log2, in_register(count));
    asm_compute(a, ALU_CMP, QWORD, SCRATCH, immediate(LONGEST_ROUTINE_BYTES));
    asm_jump(a, CC_ABOVE, otherwise);
    asm_load(a, DWORD, SIZE, in_register(SCRATCH));
    locate_element(a, from, from_index, scale_log2);
    locate_element(a, to, to_index, scale_log2);
    asm_op(a, X86_MOVZX_BYTE, DWORD, SHAPE, at(klass, offsetof(Class, shape)));
    copy_bytes(a);
}

void generate_copy_memory(Assembler *a, unsigned log2, Label otherwise)
{
    const Register *in = argument_registers + 1;
    const Register from = in[0], from_offset = in[1], to = in[2], to_offset = in[3], size = in[4];
    limit_to(a, size, LONGEST_ROUTINE_BYTES, otherwise);
    locate_raw(a, SOURCE, from, from_offset);
    locate_raw(a, TARGET, to, to_offset);
    asm_load(a, DWORD, SIZE, in_register(size));
    asm_load(a, DWORD, SHAPE, immediate(SHAPE_PRIMITIVE_ARRAY));
    copy_bytes(a);
}

/* It takes from 8 bytes, as two words or else as vectors of which the last two may overlap. */
void generate_set_memory(Assembler *a, unsigned log2, Label otherwise)
{
    const Register *in = argument_registers + 1;
    const Register base = in[0], offset = in[1], size = in[2], value = in[3], start = in[0];
    Label few = asm_label(a);
    asm_op(a, X86_LEA, QWORD, SCRATCH, at(size, -QWORD));
    limit_to(a, SCRATCH, LONGEST_ROUTINE_BYTES, otherwise);
    locate_raw(a, start, base, offset);
    asm_vex(a, VEX_MOVD_IN, false, XMM15, NO_REGISTER, in_register(value));
    asm_vex(a, (Opcode)VEX_PBROADCASTB, false, XMM15, NO_REGISTER, in_register(XMM15));
    asm_compute(a, ALU_SUB, QWORD, size, immediate(XMM_BYTES));
    asm_jump(a, CC_LESS, few);
    Label again = asm_here(a);
    asm_vex(a, REAL_STORE, false, XMM15, NO_REGISTER, at_index(start, size, 0, 0));
    asm_compute(a, ALU_SUB, QWORD, size, immediate(XMM_BYTES));
    asm_jump(a, CC_GREATER, again);
    asm_vex(a, REAL_STORE, false, XMM15, NO_REGISTER, at(start, 0));
    return_done(a);

    asm_bind(a, few);
    asm_vex(a, scalar(REAL_STORE, QWORD), false, XMM15, NO_REGISTER, at(start, 0));
    asm_vex(a, scalar(REAL_STORE, QWORD), false, XMM15, NO_REGISTER, at_index(start, size, 0, QWORD));
    return_done(a);
}

#define MOST_CHARS (LONGEST_ROUTINE_BYTES / 2)

/* Between a string's bytes and a char[]. `source` is (array, first index, end), and `target` (array, index).
 */
static void copy_chars(Assembler *a, const Register *source, const Register *target, bool from_string,
                       Label otherwise)
{
    const Register from = source[0], first = source[1], end = source[2], to = target[0], to_index = target[1],
                   count = CALL_SPARE;
    check_not_null(a, from, to, otherwise);
    count_between(a, count, first, end, MOST_CHARS, otherwise);
    check_end(a, from, end, from_string, otherwise);
    check_range(a, to, to_index, count, !from_string, otherwise);
    /* SOURCE and TARGET may hold arguments. */
    locate(a, SCRATCH, to, to_index, 1);
    locate(a, SOURCE, from, first, 1);
    asm_load(a, QWORD, TARGET, in_register(SCRATCH));
    asm_op(a, X86_LEA, DWORD, SIZE, at_index(count, count, 0, 0));
    asm_load(a, DWORD, SHAPE, immediate(SHAPE_PRIMITIVE_ARRAY));
    copy_bytes(a);
}

void generate_get_chars(Assembler *a, unsigned log2, Label otherwise)
{
    copy_chars(a, argument_registers, argument_registers + 3, true, otherwise);
}

void generate_put_chars(Assembler *a, unsigned log2, Label otherwise)
{
    copy_chars(a, argument_registers + 2, argument_registers, false, otherwise);
}

/* The registers of a change of width, whose arguments are (from, its index, to, its index, count). */
enum { NARROW = CALL_SPARE, WIDE = CALL_TARGET, COUNT = R9, PASSED = RAX, CHARACTER = RDI };

#define CHARS_AT_ONCE (XMM_BYTES / 2)

typedef struct Conversion {
    bool widens;
    uint16_t too_wide; /* The bits that no character may have, if it narrows. */
    Label otherwise;
} Conversion;

/* Converts the one or CHARS_AT_ONCE characters that come before the index PASSED. */
static void convert(Assembler *a, Conversion how, int chars)
{
    Operand narrow = at_index(NARROW, PASSED, 0, -chars),
            wide = at_index(WIDE, PASSED, 1, -2 * (int64_t)chars);
    if (how.widens && chars == 1) {
        asm_op(a, X86_MOVZX_BYTE, DWORD, CHARACTER, narrow);
        asm_store(a, WORD, wide, CHARACTER);
    } else if (how.widens) {
        asm_vex(a, (Opcode)VEX_PMOVZXBW, false, XMM15, NO_REGISTER, narrow);
        asm_vex(a, REAL_STORE, false, XMM15, NO_REGISTER, wide);
    } else if (chars == 1) {
        asm_op(a, X86_MOVZX_WORD, DWORD, CHARACTER, wide);
        limit_to(a, CHARACTER, (uint16_t)~how.too_wide, how.otherwise);
        asm_store(a, BYTE, narrow, CHARACTER);
    } else {
        uint64_t bits = how.too_wide * (UINT64_MAX / UINT16_MAX), mask[] = {bits, bits};
        asm_vex(a, REAL_LOAD, false, XMM15, NO_REGISTER, wide);
        asm_vex(a, (Opcode)VEX_PTEST, false, XMM15, NO_REGISTER, asm_data(a, mask, sizeof mask));
        asm_jump(a, CC_NOT_EQUAL, how.otherwise);
        asm_vex(a, (Opcode)VEX_PACKUSWB, false, XMM15, XMM15, in_register(XMM15));
        asm_vex(a, scalar(REAL_STORE, QWORD), false, XMM15, NO_REGISTER, narrow);
    }
}

/* There are at least `chars`. The last group may overlap the one before. */
static void convert_all(Assembler *a, Conversion how, int chars)
{
    Label test = asm_label(a);
    asm_load(a, DWORD, PASSED, immediate(chars));
    asm_jump(a, CC_ALWAYS, test);
    Label again = asm_here(a);
    convert(a, how, chars);
    asm_compute(a, ALU_ADD, DWORD, PASSED, immediate(chars));
    asm_bind(a, test);
    asm_compute(a, ALU_CMP, DWORD, PASSED, in_register(COUNT));
    asm_jump(a, CC_BELOW, again);
    asm_load(a, DWORD, PASSED, in_register(COUNT));
    convert(a, how, chars);
    return_value(a, in_register(COUNT));
}

/* The wide characters are in a char[] if `log2` is 1, and else in a byte[]. If one is too wide, the Shortcut
 * writes those before it again. */
static void change_width(Assembler *a, Conversion how, unsigned log2)
{
    const Register *narrow = argument_registers + (how.widens ? 0 : 2),
                   *wide = argument_registers + (how.widens ? 2 : 0);
    Label few = asm_label(a), none = asm_label(a);
    vm_check(argument_registers[4] == COUNT);
    check_not_null(a, narrow[0], wide[0], how.otherwise);
    limit_to(a, COUNT, MOST_CHARS, how.otherwise);
    check_range(a, narrow[0], narrow[1], COUNT, false, how.otherwise);
    check_range(a, wide[0], wide[1], COUNT, log2 == 0, how.otherwise);
    if (log2 == 0) {
        asm_compute(a, ALU_CMP, DWORD, narrow[0], in_register(wide[0]));
        asm_jump(a, CC_EQUAL, how.otherwise);
    }
    locate(a, NARROW, narrow[0], narrow[1], 0);
    locate(a, WIDE, wide[0], wide[1], 1);
    asm_compute(a, ALU_CMP, DWORD, COUNT, immediate(CHARS_AT_ONCE));
    asm_jump(a, CC_BELOW, few);
    convert_all(a, how, CHARS_AT_ONCE);
    asm_bind(a, few);
    asm_jump_if_zero(a, DWORD, COUNT, none);
    convert_all(a, how, 1);
    asm_bind(a, none);
    return_value(a, immediate(0));
}

void generate_inflate(Assembler *a, unsigned log2, Label otherwise)
{
    change_width(a, (Conversion){true, 0, otherwise}, log2);
}

void generate_compress(Assembler *a, unsigned log2, Label otherwise)
{
    change_width(a, (Conversion){false, 0xff00, otherwise}, log2);
}

void generate_encode_ascii(Assembler *a, unsigned log2, Label otherwise)
{
    change_width(a, (Conversion){false, 0xff80, otherwise}, log2);
}
