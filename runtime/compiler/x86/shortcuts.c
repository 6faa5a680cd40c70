/* runtime/compiler/x86/shortcuts.c: machine code for the short cases of the commonest Shortcuts.
 *
 * Copying or comparing a few bytes takes less time than calling C does. These routines take their arguments
 * as a Java method does, clobber only SHORTCUT_CLOBBERS, and leave every other case to the Shortcut itself.
 */
#include "runtime/compiler/x86/shortcuts.h"

#include "gc/access.h"
#include "runtime/bindings.h"

#include <string.h>

#define XMM_BYTES 16
#define CARD_BYTES (1 << CARD_SHIFT)
#define LONGEST_COMPARISON 64

static Operand length_of(Register array)
{
    return in_object(array, ARRAY_LENGTH_OFFSET);
}

static void return_done(Assembler *a)
{
    asm_load(a, DWORD, RAX, immediate(true));
    asm_bytes(a, BYTE_RET, 1);
}

/* The registers of a copy, once its arguments have been checked. */
enum { SOURCE = RSI, TARGET = RCX, SIZE = R9, SHAPE = R8 };

static void check_range(Assembler *a, Register array, Register index, Register count, Label otherwise)
{
    asm_op(a, X86_LEA, QWORD, SCRATCH, at_index(index, count, 0, 0));
    asm_load(a, DWORD, CALL_TARGET, length_of(array));
    asm_compute(a, ALU_CMP, QWORD, SCRATCH, in_register(CALL_TARGET));
    asm_jump(a, CC_ABOVE, otherwise);
}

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

/* A negative index or count is a huge one here, and so out of range. */
static void generate_arraycopy(Assembler *a, Label otherwise)
{
    const Register *in = argument_registers;
    const Register from = in[0], from_index = in[1], to = in[2], to_index = in[3], count = in[4],
                   klass = CALL_SPARE;
    vm_check(from == SOURCE && to == TARGET && to_index == SHAPE && count == SIZE);
    asm_jump_if_zero(a, DWORD, from, otherwise);
    asm_jump_if_zero(a, DWORD, to, otherwise);
    load_class_index(a, klass, from);
    load_class_index(a, SCRATCH, to);
    asm_compute(a, ALU_CMP, DWORD, klass, in_register(SCRATCH));
    asm_jump(a, CC_NOT_EQUAL, otherwise);
    asm_load(a, QWORD, klass, table_element(a, classes_by_index, klass, 3));
    asm_alu(a, ALU_CMP, QWORD, at(klass, offsetof(Class, component)), immediate(0));
    asm_jump(a, CC_EQUAL, otherwise);
    check_range(a, from, from_index, count, otherwise);
    check_range(a, to, to_index, count, otherwise);

    const Register scale_log2 = CALL_TARGET;
    asm_op(a, X86_MOVZX_BYTE, DWORD, scale_log2, at(klass, offsetof(Class, element_size_log2)));
    asm_vex(a, VEX_SHLX, true, SCRATCH, scale_log2, in_register(count));
    asm_compute(a, ALU_CMP, QWORD, SCRATCH, immediate(CARD_BYTES));
    asm_jump(a, CC_ABOVE, otherwise);
    asm_load(a, DWORD, SIZE, in_register(SCRATCH));
    locate_element(a, from, from_index, scale_log2);
    locate_element(a, to, to_index, scale_log2);
    asm_op(a, X86_MOVZX_BYTE, DWORD, SHAPE, at(klass, offsetof(Class, shape)));
    copy_bytes(a);
}

static void return_boolean(Assembler *a, Label label, bool value)
{
    asm_bind(a, label);
    asm_move(a, QWORD, thread_argument(0), immediate(value));
    return_done(a);
}

/* It compares eight bytes at a time, from the end. The last read may start before the first element, and
 * the shift drops those bytes. */
static void generate_equals(Assembler *a, Label otherwise)
{
    const Register left = argument_registers[0], right = argument_registers[1], rest = RCX;
    Label same = asm_label(a), different = asm_label(a), last = asm_label(a);
    asm_jump_if_zero(a, DWORD, left, otherwise);
    asm_jump_if_zero(a, DWORD, right, otherwise);
    asm_load(a, DWORD, CALL_SPARE, length_of(left));
    asm_compute(a, ALU_CMP, DWORD, CALL_SPARE, length_of(right));
    asm_jump(a, CC_NOT_EQUAL, different);
    asm_jump_if_zero(a, DWORD, CALL_SPARE, same);
    asm_compute(a, ALU_CMP, DWORD, CALL_SPARE, immediate(LONGEST_COMPARISON));
    asm_jump(a, CC_ABOVE, otherwise);
    asm_load(a, DWORD, rest, in_register(CALL_SPARE));
    asm_op(a, X86_LEA, QWORD, left, in_object(left, ARRAY_DATA_OFFSET));
    asm_op(a, X86_LEA, QWORD, right, in_object(right, ARRAY_DATA_OFFSET));

    Label again = asm_here(a);
    asm_compute(a, ALU_SUB, QWORD, rest, immediate(QWORD));
    asm_load(a, QWORD, SCRATCH, at_index(left, rest, 0, 0));
    asm_jump(a, CC_LESS_EQUAL, last);
    asm_compute(a, ALU_CMP, QWORD, SCRATCH, at_index(right, rest, 0, 0));
    asm_jump(a, CC_EQUAL, again);
    return_boolean(a, different, false);

    asm_bind(a, last);
    asm_compute(a, ALU_XOR, QWORD, SCRATCH, at_index(right, rest, 0, 0));
    asm_multiply(a, DWORD, rest, in_register(rest), -8);
    asm_vex(a, VEX_SHRX, true, SCRATCH, rest, in_register(SCRATCH));
    asm_test(a, QWORD, in_register(SCRATCH), in_register(SCRATCH));
    asm_jump(a, CC_NOT_EQUAL, different);
    return_boolean(a, same, true);
}

static const struct {
    const char *holder, *name;
    unsigned argument_count;
    void (*generate)(Assembler *a, Label otherwise);
} routines[MACHINE_SHORTCUT_COUNT] = {
    {"java/lang/System", "arraycopy", 5, generate_arraycopy},
    {"java/lang/StringLatin1", "equals", 2, generate_equals},
};

static Shortcut *replaced[MACHINE_SHORTCUT_COUNT];

static Shortcut *shortcut_named(const char *holder, const char *name)
{
    for (const Binding *binding = bindings; binding != bindings + MOST_BINDINGS; binding++) {
        if (binding->shortcut != NULL && strcmp(binding->name, name) == 0 &&
            strcmp(binding->holder, holder) == 0)
            return binding->shortcut;
    }
    vm_fatal("%s.%s has no shortcut", holder, name);
}

/* No argument is a long, so each takes one slot. */
static void call_shortcut(Assembler *a, Shortcut *shortcut, unsigned argument_count)
{
    for (unsigned index = 0; index < argument_count; index++)
        asm_store(a, QWORD, thread_argument(argument_count - 1 - index), argument_registers[index]);
    RegisterSet kept = ALLOCATABLE & ~SHORTCUT_CLOBBERS & ~KEPT_BY_C;
    save_registers(a, kept);
    asm_op(a, X86_LEA, QWORD, RDI, thread_argument(argument_count - 1));
    asm_load(a, QWORD, SCRATCH, immediate((intptr_t)shortcut));
    call_on_c_stack(a);
    take_shortcut_result(a);
    restore_registers(a, kept);
    asm_bytes(a, BYTE_RET, 1);
}

void generate_shortcut(Assembler *a, unsigned number)
{
    Label otherwise = asm_label(a);
    replaced[number] = shortcut_named(routines[number].holder, routines[number].name);
    routines[number].generate(a, otherwise);
    asm_bind(a, otherwise);
    call_shortcut(a, replaced[number], routines[number].argument_count);
}

const uint8_t *machine_shortcut_for(const IrNode *call)
{
    for (unsigned number = 0;
         call->operation == IR_CALL_SHORTCUT && probes.access == NULL && number < MACHINE_SHORTCUT_COUNT;
         number++) {
        if (call->function == (void (*)(void))replaced[number] &&
            call->input_count == routines[number].argument_count)
            return stubs.shortcuts[number];
    }
    return NULL;
}

void take_shortcut_result(Assembler *a)
{
    asm_store(a, QWORD, thread_argument(0), RAX);
    asm_op(a, X86_MOVZX_BYTE, DWORD, RAX, in_register(RDX));
}
