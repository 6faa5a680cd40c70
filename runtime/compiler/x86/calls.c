/* runtime/compiler/x86/calls.c: receiving arguments, and calling Java methods and C functions. */
#include "runtime/compiler/x86/cache.h"
#include "runtime/compiler/x86/generator.h"
#include "runtime/compiler/x86/native_calls.h"
#include "runtime/compiler/x86/shortcuts.h"
#include "runtime/dispatch.h"

static Operand argument_place(unsigned index)
{
    return index < ARGUMENT_REGISTER_COUNT ? in_register(argument_registers[index]) : thread_argument(index);
}

/* No parameter may take the register of one that comes after it. */
static void select_parameter(Generator *g, const IrNode *node)
{
    Operand place = argument_place((unsigned)node->bits);
    g->step->clobbered = g->unread_parameters;
    if (place.kind == OPERAND_REGISTER) {
        g->step->result->hint = place.base;
        g->unread_parameters |= register_bit(place.base);
    }
}

static void emit_parameter(Generator *g, const IrNode *node)
{
    emit_move(g, node->type, in_register(result_of(g)), argument_place((unsigned)node->bits));
}

const Rule parameter_rule = {select_parameter, emit_parameter};

static void take_result(Generator *g, const IrNode *node)
{
    if (g->use_counts[node->id] != 0)
        emit_move(g, node->type, in_register(result_of(g)), in_register(RAX));
}

const Rule exception_rule = {use_all_in_registers, take_result};

bool is_java_call(const IrNode *node)
{
    return ir_has(node, IR_IS_CALL) && node->operation != IR_CALL_VM;
}

void emit_frame_header(Generator *g)
{
    int32_t return_address = sizeof(void *);
    asm_move(g->a, DWORD, at(RSP, g->frame_bytes + (int)offsetof(Frame, code)),
             immediate(g->job->code_offset));
    asm_move(g->a, DWORD, at(RSP, (int)offsetof(Frame, caller_distance) - return_address),
             immediate(g->frame_bytes + return_address));
    g->has_header = true;
}

static void use_arguments(Generator *g, const IrNode *call, RegisterSet clobbered)
{
    g->step->traits |= STEP_CALLS;
    g->step->clobbered = clobbered;
    for (unsigned index = 0; index < call->input_count; index++) {
        if (!ir_is_constant(call->inputs[index]))
            use_value(g, call->inputs[index], NEED_NOTHING);
    }
}

/* The Method * of an indirect call is no argument. */
static Operand java_argument_place(const IrNode *call, unsigned index)
{
    return call->operation == IR_CALL_INDIRECT && index + 1 == call->input_count ? in_register(CALL_SPARE)
                                                                                 : argument_place(index);
}

static void use_java_arguments(Generator *g, const IrNode *node, RegisterSet clobbered)
{
    use_arguments(g, node, clobbered);
    for (unsigned index = 0; index < node->input_count; index++) {
        Operand place = java_argument_place(node, index);
        if (place.kind == OPERAND_REGISTER)
            program_value(&g->program, node->inputs[index])->hint = place.base;
    }
}

static void select_java_call(Generator *g, const IrNode *node)
{
    g->calls_java = true;
    use_java_arguments(g, node, ALLOCATABLE);
}

static void pass_java_arguments(Generator *g, const IrNode *call)
{
    Transfer transfers[MOST_MACHINE_ARGUMENTS + 1];
    vm_check(call->input_count <= COUNT_OF(transfers));
    for (unsigned index = 0; index < call->input_count; index++) {
        const IrNode *argument = call->inputs[index];
        transfers[index] =
            (Transfer){java_argument_place(call, index), source_of(g, argument), argument->type, false};
        if (is_memory(transfers[index].to) && type_width(argument->type) == DWORD)
            asm_move(g->a, QWORD, transfers[index].to, immediate(0));
    }
    emit_transfers(g, transfers, call->input_count);
}

static void emit_direct_call(Generator *g, const Method *method)
{
    uint32_t entry = load_acquire(&method->machine_entry);
    bool is_recursive = method == g->program.graph->scopes.items[0].method && !g->job->is_loop_entry;
    if (entry == 0 && !is_recursive)
        asm_load(g->a, DWORD, SCRATCH, immediate(metadata_offset(method)));
    asm_patchable_call(g->a, is_recursive
                                 ? at_label(g->entry)
                                 : at_address(entry != 0 ? code_cache + entry : stubs.exit_direct_call));
    add_site(g, SITE_DIRECT_CALL);
}

/* It looks only at the first place where interface_table_find() would. */
static void find_interface_method(Generator *g, const Method *method)
{
    Assembler *a = g->a;
    const Register table = CALL_SPARE, place = CALL_TARGET;
    Label missed = asm_label(a);
    load_class(a, table, argument_registers[0]);
    asm_load(a, QWORD, table, at(table, offsetof(Class, interface_table)));
    asm_jump_if_zero(a, QWORD, table, missed);
    asm_load(a, DWORD, place, immediate(interface_method_hash(method)));
    asm_compute(a, ALU_AND, DWORD, place, at(table, offsetof(InterfaceTable, mask)));
    asm_compute(a, ALU_ADD, DWORD, place, in_register(place));
    compare_metadata(g, at_index(table, place, 3, offsetof(InterfaceTable, selections[0].resolved)), method,
                     SCRATCH);
    asm_jump(a, CC_NOT_EQUAL, missed);
    asm_load(a, QWORD, SCRATCH, at_index(table, place, 3, offsetof(InterfaceTable, selections[0].selected)));
    load_machine_entry(a);
    Label found = asm_here(a);

    asm_enter(a, SECTION_SLOW);
    asm_bind(a, missed);
    asm_load_address(a, SCRATCH, method);
    asm_call(a, at_address(stubs.select));
    asm_jump(a, CC_ALWAYS, found);
    asm_enter(a, SECTION_MAIN);
}

static void emit_selecting_call(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    if (node->operation == IR_CALL_INDIRECT) {
        asm_load(a, QWORD, SCRATCH, in_register(CALL_SPARE));
        if (node->detail != 0)
            asm_call(a, at_address(stubs.select));
        else
            load_machine_entry(a);
    } else if (node->method->vtable_index == NO_VTABLE_INDEX) {
        find_interface_method(g, node->method);
    } else {
        load_class(a, SCRATCH, argument_registers[0]);
        asm_load(a, QWORD, SCRATCH,
                 at(SCRATCH,
                    (int)offsetof(Class, vtable) + (int64_t)sizeof(Method *) * node->method->vtable_index));
        load_machine_entry(a);
    }
    asm_call_through(a, in_register(CALL_TARGET));
    add_site(g, node->operation == IR_CALL_INDIRECT ? SITE_OTHER_CALL : SITE_SELECTING_CALL);
}

static void emit_java_call(Generator *g, const IrNode *node)
{
    if (!g->has_header)
        emit_frame_header(g);
    pass_java_arguments(g, node);
    if (node->operation == IR_CALL)
        emit_direct_call(g, node->method);
    else
        emit_selecting_call(g, node);
    take_result(g, node);
}

const Rule java_call_rule = {select_java_call, emit_java_call};

static void select_vm_call(Generator *g, const IrNode *node)
{
    if (machine_shortcut_for(node) != NULL) {
        use_java_arguments(g, node, SHORTCUT_CLOBBERS);
        return;
    }
    use_arguments(g, node, node->operation == IR_CALL_VM ? ALLOCATABLE : ALLOCATABLE & ~KEPT_BY_C);
    uint32_t slots = 0;
    for (unsigned index = 0; index < node->input_count; index++)
        slots += type_slots(node->inputs[index]->type);
    g->argument_slots = MAX_OF(g->argument_slots, slots);
}

static void fill_slots(Generator *g, const IrNode *node)
{
    for (uint32_t index = 0, slot = 0; index < node->input_count; index++) {
        const IrNode *argument = node->inputs[index];
        Operand from = source_of(g, argument);
        if (from.kind != OPERAND_IMMEDIATE && from.kind != OPERAND_REGISTER) {
            emit_move(g, argument->type, in_register(SCRATCH), from);
            from = in_register(SCRATCH);
        }

        /* C may read a whole Slot, which is slow just after a write to half of it. */
        if (from.kind == OPERAND_IMMEDIATE && argument->type == TYPE_INT)
            from.value = (uint32_t)from.value;
        emit_move(g, TYPE_LONG, at_position(g, argument_position(g, slot)), from);
        slot += type_slots(argument->type);
    }
}

static void call_with_slots(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    fill_slots(g, node);
    bool is_shortcut = node->operation == IR_CALL_SHORTCUT;
    asm_op(a, X86_LEA, QWORD, RSI, at_position(g, argument_position(g, 0)));
    asm_load(a, QWORD, is_shortcut ? SCRATCH : CALL_TARGET, immediate((intptr_t)node->function));
    if (is_shortcut) {
        asm_load(a, QWORD, RDI, in_register(THREAD_REGISTER));
        call_on_c_stack(a);
        take_shortcut_result(a);
    } else {
        call_frame_stub(g, STUB_CALL_VM, SITE_VM_CALL);
    }
}

static void emit_vm_call(Generator *g, const IrNode *node)
{
    const uint8_t *routine = machine_shortcut_for(node);
    if (routine != NULL) {
        pass_java_arguments(g, node);
        asm_call(g->a, at_address(routine));
    } else if (node->operation == IR_CALL_VM && node->detail != 0) {
        fill_slots(g, node);
        emit_native_call(g, node);
    } else {
        call_with_slots(g, node);
    }
    take_result(g, node);
}

const Rule vm_call_rule = {select_vm_call, emit_vm_call};

static void select_pure_call(Generator *g, const IrNode *node)
{
    use_arguments(g, node, ALLOCATABLE & ~KEPT_BY_C);
}

static void emit_pure_call(Generator *g, const IrNode *node)
{
    static const Register c_arguments[] = {RDI, RSI, RDX, RCX};
    Transfer transfers[COUNT_OF(c_arguments)];
    vm_check(node->input_count <= COUNT_OF(transfers));
    for (unsigned index = 0, integers = 0; index < node->input_count; index++) {
        const IrNode *argument = node->inputs[index];
        Register reg =
            type_is_real(argument->type) ? (Register)(XMM0 + index - integers) : c_arguments[integers++];
        transfers[index] = (Transfer){in_register(reg), source_of(g, argument), argument->type, false};
    }
    emit_transfers(g, transfers, node->input_count);
    asm_load(g->a, QWORD, SCRATCH, immediate((intptr_t)node->function));
    call_on_c_stack(g->a);
    emit_move(g, node->type, in_register(result_of(g)), in_register(type_is_real(node->type) ? XMM0 : RAX));
}

const Rule pure_call_rule = {select_pure_call, emit_pure_call};
