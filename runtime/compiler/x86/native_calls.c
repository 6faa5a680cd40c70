/* runtime/compiler/x86/native_calls.c: calling a native method or a foreign function, as the System V ABI
 * says.
 *
 * The arguments wait in the frame's slots, where references are roots, so JNI is simply given their
 * addresses. The thread changes state as native_code_enter() and native_code_leave() do. */
#include "runtime/compiler/x86/native_calls.h"

#include "runtime/native_call.h"
#include "threads/safepoint.h"

#include <errno.h>

/* It keeps the address of the Frame while the stack pointer is on the C stack. */
#define FRAME_REGISTER RBX

#define C_STACK_ALIGNMENT 16

static Operand in_slot(const Generator *g, uint32_t slot)
{
    return at(FRAME_REGISTER, at_position(g, argument_position(g, slot)).value - g->frame_bytes);
}

static void publish_position(Generator *g, Label site)
{
    Assembler *a = g->a;
    asm_op(a, X86_LEA, QWORD, FRAME_REGISTER, at(RSP, g->frame_bytes));
    asm_move(a, DWORD, at(FRAME_REGISTER, offsetof(Frame, code)), immediate(g->job->code_offset));
    asm_store(a, QWORD, IN_THREAD(frame), FRAME_REGISTER);
    asm_op(a, X86_LEA, QWORD, SCRATCH, at_label(site));
    asm_store(a, QWORD, IN_THREAD(pc), SCRATCH);
}

static void enter_native_code(Assembler *a)
{
    Label wanted = asm_label(a);
    asm_move(a, BYTE, IN_THREAD(is_in_native_code), immediate(true));
    asm_alu(a, ALU_CMP, DWORD, IN_THREAD(state), immediate(0));
    asm_jump(a, CC_NOT_EQUAL, wanted);
    Label entered = asm_here(a);

    SectionName previous = asm_enter(a, SECTION_SLOW);
    asm_bind(a, wanted);
    asm_load(a, QWORD, RDI, in_register(THREAD_REGISTER));
    asm_load(a, QWORD, SCRATCH, immediate((intptr_t)safepoint_make_safe));
    call_on_c_stack(a);
    asm_jump(a, CC_ALWAYS, entered);
    asm_enter(a, previous);
}

/* Null is passed as zero. Otherwise JNI gets the root, and a critical function an address in the array. */
static void load_reference(Generator *g, const NativeCall *call, Register to, uint32_t slot)
{
    Assembler *a = g->a;
    asm_load(a, DWORD, to, in_slot(g, slot));
    asm_op(a, X86_LEA, QWORD, SCRATCH, call->jni_function != NULL ? in_slot(g, slot) : in_object(to, 0));
    asm_test(a, DWORD, in_register(to), in_register(to));
    asm_op(a, X86_CMOV + CC_NOT_EQUAL, QWORD, to, in_register(SCRATCH));
    if (call->jni_function == NULL)
        asm_compute(a, ALU_ADD, QWORD, to, in_slot(g, slot + 1));
}

/* NO_REGISTER if nothing is to be loaded. */
static Register register_for(ArgumentPlace place)
{
    static const Register integers[INTEGER_REGISTERS] = {RDI, RSI, RDX, RCX, R8, R9};
    if (place < PLACE_REALS)
        return integers[place - PLACE_INTEGERS];
    if (place < PLACE_FUNCTION)
        return XMM0 + place - PLACE_REALS;
    switch (place) {
    case PLACE_FUNCTION:
        return CALL_TARGET;
    case PLACE_RESULT_BUFFER:
        return RBP;
    case PLACE_ERRNO:
        return R12;
    case PLACE_SPECIAL:
    case PLACE_NONE:
        return NO_REGISTER;
    default:
        return CALL_SPARE;
    }
}

static void pass_arguments(Generator *g, const IrNode *node, const NativeCall *call)
{
    Assembler *a = g->a;
    if (call->jni_function != NULL)
        asm_op(a, X86_LEA, QWORD, RDI, IN_THREAD(jni));
    for (uint32_t index = 0, slot = 0; index < node->input_count; index++) {
        JavaType type = node->inputs[index]->type;
        ArgumentPlace place = index < call->piece_count ? call->places[index] : PLACE_FUNCTION;
        Register reg = register_for(place);
        if (type == TYPE_REFERENCE)
            load_reference(g, call, reg, slot);
        else if (reg != NO_REGISTER)
            emit_move(g, type, in_register(reg), in_slot(g, slot));
        if (reg == CALL_SPARE)
            asm_store(a, QWORD, at(RSP, (int64_t)sizeof(Slot) * (place - PLACE_STACK)), reg);
        slot += type_slots(type);
    }
    asm_load(a, DWORD, RAX, immediate(REAL_REGISTERS)); /* What a variadic function must save. */
}

static Register result_register(const NativeCall *call, unsigned index)
{
    unsigned word = call->results[index].word;
    if (word < call->integer_results)
        return word == 0 ? RAX : RDX;
    return XMM0 + word - call->integer_results;
}

/* C leaves the rest of a narrow result's register undefined. */
static void take_results(Generator *g, const IrNode *node, const NativeCall *call)
{
    Assembler *a = g->a;
    if (call->result_count > 1) {
        for (unsigned index = 0; index < call->result_count; index++)
            emit_move(g, TYPE_LONG, at(register_for(PLACE_RESULT_BUFFER), call->results[index].buffer_offset),
                      in_register(result_register(call, index)));
    } else if (call->result_count > call->integer_results) {
        emit_move(g, node->type, in_register(RAX), in_register(XMM0));
    } else if (call->result_type == TYPE_BOOLEAN) {
        asm_test(a, BYTE, in_register(RAX), in_register(RAX));
        asm_op(a, X86_SET + CC_NOT_EQUAL, DWORD, 0, in_register(RAX));
        asm_op(a, X86_MOVZX_BYTE, DWORD, RAX, in_register(RAX));
    } else if (call->result_type == TYPE_BYTE) {
        asm_op(a, X86_MOVSX_BYTE, DWORD, RAX, in_register(RAX));
    } else if (call->result_type == TYPE_CHAR || call->result_type == TYPE_SHORT) {
        asm_op(a, call->result_type == TYPE_CHAR ? X86_MOVZX_WORD : X86_MOVSX_WORD, DWORD, RAX,
               in_register(RAX));
    } else if (type_width(node->type) == DWORD && node->type != TYPE_REFERENCE) {
        asm_op(a, X86_LOAD, DWORD, RAX, in_register(RAX));
    }
}

static void copy_errno(void *to)
{
    memcpy(to, &errno, sizeof(int));
}

/* The result waits in a register that C keeps. */
static void capture_errno(Assembler *a)
{
    asm_load(a, QWORD, R13, in_register(RAX));
    asm_load(a, QWORD, RDI, in_register(register_for(PLACE_ERRNO)));
    asm_load(a, QWORD, SCRATCH, immediate((intptr_t)copy_errno));
    asm_call_through(a, in_register(SCRATCH));
    asm_load(a, QWORD, RAX, in_register(R13));
}

/* The site is in the slow path, whose call shows the frame just as publish_position() did. */
static void leave_native_code(Generator *g, const IrNode *node, const NativeCall *call, Label site)
{
    Assembler *a = g->a;
    Label unusual = asm_label(a), left = asm_label(a);
    asm_move(a, BYTE, IN_THREAD(is_in_native_code), immediate(false));
    asm_op(a, X86_MOVZX_WORD, DWORD, RCX, IN_THREAD(error_kind));
    asm_compute(a, ALU_OR, BYTE, RCX, IN_THREAD(must_leave_code));
    asm_compute(a, ALU_OR, DWORD, RCX, IN_THREAD(state));
    asm_jump(a, CC_NOT_EQUAL, unusual);
    asm_compute(a, ALU_CMP, QWORD, FRAME_REGISTER, IN_THREAD(jni.locals_owner));
    asm_jump(a, CC_EQUAL, unusual);
    if (node->type == TYPE_REFERENCE) {
        asm_jump_if_zero(a, QWORD, RAX, left);
        asm_load(a, DWORD, RAX, at(RAX, 0));
    }
    asm_bind(a, left);

    SectionName previous = asm_enter(a, SECTION_SLOW);
    asm_bind(a, unusual);
    asm_load(a, QWORD, RSI, in_register(RAX));
    asm_load(a, QWORD, CALL_TARGET, immediate((intptr_t)call->finish));
    call_frame_stub(g, STUB_CALL_VM, SITE_VM_CALL);
    asm_bind(a, site);
    asm_jump(a, CC_ALWAYS, left);
    asm_enter(a, previous);
}

void emit_native_call(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    const NativeCall *call = node->subject_address;
    Label site = asm_label(a);
    publish_position(g, site);
    if (!call->is_critical)
        enter_native_code(a);

    asm_load(a, QWORD, RSP, IN_THREAD(c_stack_pointer));
    if (call->stack_words != 0)
        asm_compute(a, ALU_SUB, QWORD, RSP,
                    immediate((int64_t)align_up(sizeof(Slot) * call->stack_words, C_STACK_ALIGNMENT)));
    pass_arguments(g, node, call);
    asm_call_through(a, in_register(CALL_TARGET));
    take_results(g, node, call);
    if (call->captures_errno)
        capture_errno(a);
    asm_op(a, X86_LEA, QWORD, RSP, at(FRAME_REGISTER, -g->frame_bytes));

    if (!call->is_critical) {
        leave_native_code(g, node, call, site);
    } else {
        asm_bind(a, site);
        add_site(g, SITE_VM_CALL);
    }
}
