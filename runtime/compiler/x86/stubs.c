/* runtime/compiler/x86/stubs.c: the ways into and out of machine code, which are generated once. */
#include "runtime/compiler/x86/stubs.h"

#include "runtime/compiler/x86/cache.h"
#include "runtime/compiler/x86/host.h"
#include "runtime/compiler/x86/shortcuts.h"
#include "runtime/dispatch.h"

#define STUB_BYTES (16 * KIB)

const Register argument_registers[ARGUMENT_REGISTER_COUNT] = {RSI, RDX, RCX, R8, R9, RDI, RBX, RBP};
static const Register kept_by_c[] = {RBX, RBP, R12, R13, R14, R15};

Stubs stubs;

Operand table_element(Assembler *a, const void *table, Register index, unsigned scale_log2)
{
    intptr_t address = (intptr_t)table;
    if (fits_32_bits(address - (intptr_t)heap_base))
        return at_index(HEAP_REGISTER, index, scale_log2, address - (intptr_t)heap_base);
    if (fits_32_bits(address))
        return scale_log2 == 0 ? at(index, address) : at_index(NO_REGISTER, index, scale_log2, address);
    asm_shift(a, SHIFT_SHL, QWORD, index, scale_log2);
    asm_compute(a, ALU_ADD, QWORD, index, asm_literal(a, (uint64_t)address));
    return at(index, 0);
}

void load_class_index(Assembler *a, Register to, Register ref)
{
    asm_load(a, DWORD, to, in_object(ref, offsetof(Object, header)));
    asm_shift(a, SHIFT_SHR, DWORD, to, HEADER_CLASS_SHIFT);
}

void load_class(Assembler *a, Register to, Register ref)
{
    load_class_index(a, to, ref);
    asm_load(a, QWORD, to, table_element(a, classes_by_index, to, 3));
}

void load_machine_entry(Assembler *a)
{
    asm_load(a, DWORD, CALL_TARGET, at(SCRATCH, offsetof(Method, machine_entry)));
    asm_op(a, X86_LEA, QWORD, CALL_SPARE, at_address(code_cache));
    asm_compute(a, ALU_ADD, QWORD, CALL_TARGET, in_register(CALL_SPARE));
}

void call_on_c_stack(Assembler *a)
{
    asm_load(a, QWORD, CALL_TARGET, IN_THREAD(c_stack_pointer));
    asm_store(a, QWORD, at(CALL_TARGET, 0), RSP);
    asm_load(a, QWORD, RSP, in_register(CALL_TARGET));
    asm_call_through(a, in_register(SCRATCH));
    asm_load(a, QWORD, RSP, at(RSP, 0));
}

/* Thread.c_stack_pointer points at a word for the Java stack's pointer. Above that are the outer value of
 * `c_stack_pointer` and the registers that C expects to be kept. */
static void enter_from_c(Assembler *a)
{
    for (size_t index = 0; index < COUNT_OF(kept_by_c); index++)
        asm_push(a, kept_by_c[index]);
    asm_load(a, QWORD, THREAD_REGISTER, in_register(RDI));
    asm_load_address(a, HEAP_REGISTER, heap_base);
    asm_compute(a, ALU_SUB, QWORD, RSP, immediate(24));
    asm_load(a, QWORD, RAX, IN_THREAD(c_stack_pointer));
    asm_store(a, QWORD, at(RSP, 8), RAX);
    asm_store(a, QWORD, IN_THREAD(c_stack_pointer), RSP);
}

/* An Exit is returned in RAX and RDX. */
static void return_to_c(Assembler *a, ExitReason reason)
{
    asm_load(a, DWORD, RDX, immediate(reason));
    asm_load(a, QWORD, RSP, IN_THREAD(c_stack_pointer));
    asm_load(a, QWORD, RCX, at(RSP, 8));
    asm_store(a, QWORD, IN_THREAD(c_stack_pointer), RCX);
    asm_compute(a, ALU_ADD, QWORD, RSP, immediate(24));
    for (size_t index = COUNT_OF(kept_by_c); index-- > 0;)
        asm_pop(a, kept_by_c[index]);
    asm_bytes(a, BYTE_RET, 1);
}

/* Gives SCRATCH to the helper in CALL_TARGET, and acts on its Onward, which comes in RAX and RDX. Going on
 * from here leaves the processor's stack of return addresses as it was, which leaving for C does not. */
static void generate_passing(Assembler *a, Label pass, Label call)
{
    Label returns = asm_label(a), leaves = asm_label(a);
    asm_bind(a, pass);
    asm_load(a, QWORD, RDI, in_register(THREAD_REGISTER));
    asm_load(a, QWORD, RSI, in_register(SCRATCH));
    asm_load(a, QWORD, RSP, IN_THREAD(c_stack_pointer));
    asm_call_through(a, in_register(CALL_TARGET));
    asm_jump_if_zero(a, QWORD, RAX, leaves);
    asm_jump_if_zero(a, QWORD, RDX, returns);
    asm_load(a, QWORD, RSI, in_register(RAX));
    asm_jump(a, CC_ALWAYS, call);

    asm_bind(a, returns);
    asm_load(a, QWORD, RSP, in_register(RAX));
    asm_load(a, QWORD, RAX, thread_argument(0));
    asm_bytes(a, BYTE_RET, 1);
    asm_bind(a, leaves);
    return_to_c(a, EXIT_PASSED);
}

static void generate_call(Assembler *a, Label pass)
{
    enter_from_c(a);
    Label call = asm_here(a);
    asm_op(a, X86_LEA, QWORD, RSP, at(RSI, sizeof(void *)));
    asm_load(a, QWORD, SCRATCH, in_register(RDX));
    for (unsigned index = 0; index < ARGUMENT_REGISTER_COUNT; index++)
        asm_load(a, QWORD, argument_registers[index], thread_argument(index));
    asm_call_through(a, in_register(SCRATCH));
    asm_op(a, X86_LEA, QWORD, RCX, at(RSP, -(int)sizeof(void *)));
    asm_store(a, QWORD, IN_THREAD(frame), RCX);
    asm_load(a, QWORD, CALL_TARGET, immediate((intptr_t)helper_returned));
    generate_passing(a, pass, call);
}

static void generate_resume(Assembler *a)
{
    enter_from_c(a);
    asm_load(a, QWORD, RSP, in_register(RSI));
    asm_load(a, QWORD, SCRATCH, in_register(RCX));
    asm_jump_through(a, in_register(RDX));
}

static void generate_exit_at_call(Assembler *a, Onward (*helper)(Thread *, Method *), Label pass)
{
    for (unsigned index = 0; index < ARGUMENT_REGISTER_COUNT; index++)
        asm_store(a, QWORD, thread_argument(index), argument_registers[index]);
    asm_store(a, QWORD, IN_THREAD(frame), RSP);
    asm_load(a, QWORD, CALL_TARGET, immediate((intptr_t)helper));
    asm_jump(a, CC_ALWAYS, pass);
}

/* A call of this replaces what follows a Java call, so the lowest slot says how large the frame is. */
static void generate_exit_invalid(Assembler *a)
{
    asm_load(a, QWORD, RCX, at(RSP, 0));
    asm_compute(a, ALU_SUB, QWORD, RCX, immediate(CALL_BYTES));
    asm_store(a, QWORD, IN_THREAD(pc), RCX);
    asm_load(a, DWORD, RCX, at(RSP, offsetof(Frame, caller_distance)));
    asm_compute(a, ALU_ADD, QWORD, RCX, in_register(RSP));
    asm_store(a, QWORD, IN_THREAD(frame), RCX);
    return_to_c(a, EXIT_INVALID);
}

static void publish_position(Assembler *a)
{
    asm_op(a, X86_LEA, QWORD, SCRATCH, at_index(RSP, SCRATCH, 0, sizeof(void *)));
    asm_store(a, QWORD, IN_THREAD(frame), SCRATCH);
    asm_load(a, QWORD, SCRATCH, at(RSP, 0));
    asm_store(a, QWORD, IN_THREAD(pc), SCRATCH);
}

/* Register n is n + 1 positions beyond the stub's return address. */
static void copy_registers(Assembler *a, RegisterSet registers, bool saves)
{
    for (RegisterSet rest = registers; rest != 0; rest &= rest - 1) {
        Register reg = lowest_register(rest);
        Operand place = at(RSP, (int)sizeof(Slot) * (REGISTER_COUNT - 1 - reg));
        if (reg >= XMM0)
            asm_vex(a, scalar(saves ? REAL_STORE : REAL_LOAD, QWORD), false, reg, NO_REGISTER, place);
        else
            asm_op(a, saves ? X86_STORE : X86_LOAD, QWORD, reg, place);
    }
}

void save_registers(Assembler *a, RegisterSet registers)
{
    asm_compute(a, ALU_SUB, QWORD, RSP, immediate(REGISTER_COUNT * sizeof(Slot)));
    copy_registers(a, registers, true);
}

void restore_registers(Assembler *a, RegisterSet registers)
{
    copy_registers(a, registers, false);
    asm_compute(a, ALU_ADD, QWORD, RSP, immediate(REGISTER_COUNT * sizeof(Slot)));
}

static void check_interruption(Assembler *a, Label interrupted)
{
    asm_op(a, X86_MOVZX_WORD, DWORD, RCX, IN_THREAD(error_kind));
    asm_compute(a, ALU_OR, BYTE, RCX, IN_THREAD(must_leave_code));
    asm_test(a, DWORD, in_register(RCX), in_register(RCX));
    asm_jump(a, CC_NOT_EQUAL, interrupted);
}

static void generate_slow_path(Assembler *a, void (*helper)(void), unsigned argument_count, Label interrupted)
{
    static const Register c_arguments[MOST_HELPER_ARGUMENTS] = {RSI, RDX, RCX, R8};
    save_registers(a, ALLOCATABLE);
    asm_load(a, QWORD, RDI, in_register(THREAD_REGISTER));
    for (unsigned index = 0; index < argument_count; index++)
        asm_load(a, QWORD, c_arguments[index], HELPER_ARGUMENT(index));
    asm_load(a, QWORD, SCRATCH, immediate((intptr_t)helper));
    call_on_c_stack(a);
    asm_load(a, DWORD, SCRATCH, in_register(SCRATCH));
    if (interrupted != 0)
        check_interruption(a, interrupted);
    restore_registers(a, ALLOCATABLE);
    asm_bytes(a, BYTE_RET, 1);
}

/* A tool neither collects nor deoptimises, so only the registers that C may change are saved. */
static void generate_report(Assembler *a, bool keeps_reals)
{
    RegisterSet changed = (keeps_reals ? ALLOCATABLE : ALLOCATABLE & (register_bit(XMM0) - 1)) & ~KEPT_BY_C;
    save_registers(a, changed);
    asm_load(a, QWORD, RDI, in_register(THREAD_REGISTER));
    asm_load(a, QWORD, RSI, HELPER_ARGUMENT(0));
    asm_load(a, QWORD, RDX, HELPER_ARGUMENT(1));
    asm_load(a, QWORD, RCX, HELPER_ARGUMENT(2));
    asm_load(a, QWORD, SCRATCH, HELPER_ARGUMENT(3));
    call_on_c_stack(a);
    restore_registers(a, changed);
    asm_bytes(a, BYTE_RET, 1);
}

static void generate_frame_stub(Assembler *a, FrameStub stub, Label interrupted)
{
    publish_position(a);
    switch (stub) {
    case STUB_DEOPTIMIZE:
        save_registers(a, ALLOCATABLE);
        return_to_c(a, EXIT_DEOPTIMIZE);
        break;
    case STUB_THROW:
        asm_load(a, DWORD, RAX, in_register(CALL_TARGET));
        return_to_c(a, EXIT_THROW);
        break;
    case STUB_CALL_VM:
        asm_load(a, QWORD, RDI, in_register(THREAD_REGISTER));
        asm_load(a, QWORD, SCRATCH, in_register(CALL_TARGET));
        call_on_c_stack(a);
        check_interruption(a, interrupted);
        asm_bytes(a, BYTE_RET, 1);
        break;
    case STUB_NEW:
        generate_slow_path(a, (void (*)(void))helper_new, 1, interrupted);
        break;
    case STUB_NEW_ARRAY:
        generate_slow_path(a, (void (*)(void))helper_new_array, 2, interrupted);
        break;
    case STUB_POLL:
        generate_slow_path(a, (void (*)(void))helper_poll, 0, interrupted);
        break;
    case STUB_MONITOR_ENTER:
        generate_slow_path(a, (void (*)(void))helper_monitor_enter, 1, interrupted);
        break;
    case STUB_MONITOR_EXIT:
        generate_slow_path(a, (void (*)(void))helper_monitor_exit, 1, 0);
        break;
    default:
        generate_report(a, stub == STUB_REPORT);
    }
}

/* Sets `to` to interface_method_hash() of SCRATCH. The reciprocal is exact for every offset in Metaspace. */
static void hash_interface_method(Assembler *a, Register to)
{
    _Static_assert(sizeof(Method) > 64 && sizeof(Method) <= 128, "the reciprocal needs another scale");
    asm_load(a, QWORD, to, in_register(SCRATCH));
    asm_compute(a, ALU_SUB, QWORD, to, asm_literal(a, (uintptr_t)vm));
    asm_op(a, X86_IMUL, QWORD, to, asm_literal(a, (UINT64_C(1) << 38) / sizeof(Method) + 1));
    asm_shift(a, SHIFT_SHR, QWORD, to, 38);
}

/* As select_known_method() does. */
static void generate_select(Assembler *a, Label exit_select)
{
    const Register klass = CALL_SPARE, table = CALL_SPARE, hash = CALL_TARGET, place = R12, key = R13;
    Label by_interface = asm_label(a), found = asm_label(a), missed = asm_label(a);
    load_class(a, klass, argument_registers[0]);
    asm_load(a, DWORD, place, at(SCRATCH, offsetof(Method, vtable_index)));
    asm_compute(a, ALU_CMP, DWORD, place, immediate(NO_VTABLE_INDEX));
    asm_jump(a, CC_EQUAL, by_interface);
    asm_load(a, QWORD, SCRATCH, at_index(klass, place, 3, offsetof(Class, vtable)));
    asm_jump(a, CC_ALWAYS, found);

    asm_bind(a, by_interface);
    asm_load(a, QWORD, table, at(klass, offsetof(Class, interface_table)));
    asm_jump_if_zero(a, QWORD, table, missed);
    hash_interface_method(a, hash);
    Label again = asm_here(a);
    asm_compute(a, ALU_AND, DWORD, hash, at(table, offsetof(InterfaceTable, mask)));
    asm_op(a, X86_LEA, DWORD, place, at_index(hash, hash, 0, 0));
    asm_load(a, QWORD, key, at_index(table, place, 3, offsetof(InterfaceTable, selections[0].resolved)));
    asm_jump_if_zero(a, QWORD, key, missed);
    asm_compute(a, ALU_ADD, DWORD, hash, immediate(1));
    asm_compute(a, ALU_CMP, QWORD, key, in_register(SCRATCH));
    asm_jump(a, CC_NOT_EQUAL, again);
    asm_load(a, QWORD, SCRATCH, at_index(table, place, 3, offsetof(InterfaceTable, selections[0].selected)));

    asm_bind(a, found);
    load_machine_entry(a);
    asm_bytes(a, BYTE_RET, 1);
    asm_bind(a, missed);
    asm_op(a, X86_LEA, QWORD, CALL_TARGET, at_label(exit_select));
    asm_bytes(a, BYTE_RET, 1);
}

/* As class_is_subtype() does. */
static void generate_is_subtype(Assembler *a)
{
    const Register sub = SCRATCH, super = RDX, index = RCX;
    Label secondary = asm_label(a), scan = asm_label(a), done = asm_label(a);
    asm_push(a, index);
    asm_push(a, super);
    asm_load(a, QWORD, super, HELPER_ARGUMENT(0));
    Label again = asm_here(a);
    asm_compute(a, ALU_CMP, QWORD, sub, in_register(super));
    asm_jump(a, CC_EQUAL, done);
    asm_op(a, X86_MOVZX_BYTE, DWORD, index, at(super, offsetof(Class, display_index)));
    asm_compute(a, ALU_CMP, DWORD, index, immediate(CLASS_DISPLAY_SIZE));
    asm_jump(a, CC_ABOVE_EQUAL, secondary);
    asm_compute(a, ALU_CMP, QWORD, super, at_index(sub, index, 3, offsetof(Class, display)));
    asm_jump(a, CC_ALWAYS, done);

    asm_bind(a, secondary);
    asm_load(a, QWORD, index, at(super, offsetof(Class, component)));
    asm_jump_if_zero(a, QWORD, index, scan);
    asm_load(a, QWORD, super, in_register(index));
    asm_load(a, QWORD, sub, at(sub, offsetof(Class, component)));
    asm_compute(a, ALU_CMP, QWORD, sub, immediate(1));
    asm_jump(a, CC_ABOVE, again);
    asm_jump(a, CC_ALWAYS, done);

    asm_bind(a, scan);
    asm_load(a, DWORD, index, at(sub, offsetof(Class, secondary_count)));
    asm_load(a, QWORD, sub, at(sub, offsetof(Class, secondary_supers)));
    Label next = asm_here(a);
    asm_compute(a, ALU_SUB, DWORD, index, immediate(1));
    asm_jump(a, CC_BELOW, done);
    asm_compute(a, ALU_CMP, QWORD, super, at_index(sub, index, 3, 0));
    asm_jump(a, CC_NOT_EQUAL, next);

    asm_bind(a, done);
    asm_pop(a, super);
    asm_pop(a, index);
    asm_bytes(a, BYTE_RET, 1);
}

typedef struct StubList {
    Assembler assembler;
    struct {
        const uint8_t **address;
        Label label;
    } entries[sizeof(Stubs) / sizeof(void *)];
    size_t count;
} StubList;

static Assembler *begin_stub(StubList *list, const uint8_t **address)
{
    asm_align(&list->assembler, 32, 31);
    list->entries[list->count].address = address;
    list->entries[list->count++].label = asm_here(&list->assembler);
    return &list->assembler;
}

static void generate_stubs(StubList *list)
{
    Assembler *a = &list->assembler;
    Label pass = asm_label(a), exit_call = asm_here(a);
    generate_exit_at_call(a, helper_call, pass);
    Label exit_select = asm_here(a);
    generate_exit_at_call(a, helper_select, pass);
    Label interrupted = asm_here(a);
    return_to_c(a, EXIT_INTERRUPTED);

    asm_compute(begin_stub(list, &stubs.exit_direct_call), ALU_ADD, QWORD, SCRATCH,
                asm_literal(a, (uintptr_t)vm));
    asm_jump(a, CC_ALWAYS, exit_call);
    generate_call(begin_stub(list, &stubs.call), pass);
    generate_resume(begin_stub(list, &stubs.resume));
    generate_exit_invalid(begin_stub(list, &stubs.exit_invalid));
    generate_select(begin_stub(list, &stubs.select), exit_select);
    generate_is_subtype(begin_stub(list, &stubs.is_subtype));
    Label shortcut_call = generate_shortcut_call(a);
    for (unsigned number = 0; number < MACHINE_SHORTCUT_COUNT; number++)
        generate_shortcut(begin_stub(list, &stubs.shortcuts[number]), number, shortcut_call);
    generate_decline(begin_stub(list, &stubs.decline));
    for (FrameStub stub = 0; stub < FRAME_STUB_COUNT; stub++)
        generate_frame_stub(begin_stub(list, &stubs.frame[stub]), stub, interrupted);
}

bool machine_prepare(size_t cache_size)
{
    if (!host_runs_machine_code() || !cache_create(cache_size, STUB_BYTES))
        return false;
    StubList list = {0};
    generate_stubs(&list);
    vm_check(asm_settle(&list.assembler) <= STUB_BYTES);
    asm_write(&list.assembler, cache_writable(code_cache), code_cache);
    for (size_t index = 0; index < list.count; index++)
        *list.entries[index].address = code_cache + asm_offset(&list.assembler, list.entries[index].label);
    asm_release(&list.assembler);
    return true;
}

Exit machine_call(Thread *self, Frame *frame, const uint8_t *entry)
{
    return ((Exit(*)(Thread *, Frame *, const uint8_t *))stubs.call)(self, frame, entry);
}

Exit machine_resume(Thread *self, void *stack, const void *pc, uint64_t value)
{
    return ((Exit(*)(Thread *, void *, const void *, uint64_t))stubs.resume)(self, stack, pc, value);
}
