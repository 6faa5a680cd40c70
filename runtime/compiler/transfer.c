/* runtime/compiler/transfer.c: entering machine code, and dealing with each way in which it comes back. */
#include "runtime/compiler/transfer.h"

#include "core/log.h"
#include "runtime/bindings.h"
#include "runtime/compiler/deoptimize.h"
#include "runtime/compiler/queue.h"
#include "runtime/compiler/samples.h"
#include "runtime/dispatch.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/slow_path.h"
#include "runtime/interpreter/tiers.h"
#include "threads/error.h"
#include "threads/safepoint.h"

/* The outward bridge has a call, which never runs, and a return for each width of result. */
enum { NARROW_CALL, NARROW_RETURN, WIDE_CALL, WIDE_RETURN, BRIDGE_LENGTH };
static Code *bridge;

#define FIRST_OPERAND (-1)

static Code *bridge_new(Arena *arena, Method *method, const Operation *operations, uint32_t count)
{
    Code *code = arena_allocate(arena, sizeof(Code) + sizeof(Instruction) * count);
    *code = (Code){.checked_bytes = 2 * sizeof(Frame),
                   .local_bytes = sizeof(Frame) - sizeof(Slot),
                   .offset = metadata_offset(code),
                   .operand_bytes = 2 * sizeof(Frame),
                   .count = count,
                   .scope_count = 1,
                   .tier = TIER_BRIDGE,
                   .method = method,
                   .info = arena_allocate(arena, sizeof(InstructionInfo) * count),
                   .scopes = arena_copy(arena, &(Scope){method, 0, 0}, sizeof(Scope))};
    for (uint32_t index = 0; index < count; index++) {
        code->info[index].operation = (uint8_t)operations[index];
        code->instructions[index] = (Instruction){
            .handler = unfused_handler(&code->info[index]), .a = FIRST_OPERAND, .b = FIRST_OPERAND};
    }
    return code;
}

void transfer_prepare(void)
{
    static const Operation operations[] = {OP_nop, OP_return_to_machine, OP_nop, OP_return_to_machine};
    bridge = bridge_new(&vm->arena, LOADED_CLASS(Object)->methods, operations, BRIDGE_LENGTH);
    bridge->instructions[WIDE_RETURN].x = 1;
}

/* A bit for each argument, as in MethodProfile.wide_arguments. */
static uint64_t find_reference_arguments(const Method *method)
{
    uint64_t references = (method->access & ACC_STATIC) == 0, bit = references + 1;
    for (const char *type = method->descriptor->text + 1; *type != ')';
         type = descriptor_skip(type), bit <<= 1)
        references |= type_of_letter(*type) == TYPE_REFERENCE ? bit : 0;
    return references;
}

Code *transfer_make_gate(Method *method)
{
    static const Operation operations[] = {OP_call_machine, OP_return};
    const Code *interpreted = tiers_newest(method);
    Code *gate = bridge_new(&method->holder->space->state, method, operations, COUNT_OF(operations));
    gate->local_bytes = interpreted->local_bytes;
    gate->info[0].roots = interpreted->info[0].roots;
    gate->large_maps = interpreted->large_maps;
    gate->instructions[0].wide = (int64_t)find_reference_arguments(method);
    return gate;
}

const Instruction *transfer_bridge_to(Frame *frame, const Method *callee)
{
    frame->code = bridge->offset;
    return &bridge->instructions[type_slots(callee->result_type) == 2 ? WIDE_CALL : NARROW_CALL];
}

static bool has_room(const Thread *self, const Frame *frame, const Compiled *compiled)
{
    return (const char *)frame - compiled->needed_bytes > self->stack_low;
}

/* A direct call that came here need not come again. */
static void redirect_caller(const Frame *frame, const Compiled *callee)
{
    const Code *caller = frame_code(frame_caller(frame));
    if (caller->tier == TIER_COMPILED && !compiled_is_invalid(caller) &&
        site_at(caller, frame->caller_pc)->kind == SITE_DIRECT_CALL)
        machine_redirect_call(frame->caller_pc, callee->machine.start);
}

static void *stack_pointer_of(const Frame *frame)
{
    return (char *)frame - frame_code(frame)->compiled->machine.frame_bytes;
}

/* Passes an exception from compiled frame to compiled frame, for as long as nothing else needs doing. */
static Exit throw_among_compiled(Thread *self, Exit exit)
{
    while (exit.reason == EXIT_THROW && !frame_holds_monitor(self, self->frame) &&
           frame_is_compiled(frame_caller(self->frame)) && !log_enabled(LOG_EXCEPTIONS, LEVEL_INFO)) {
        self->pc = self->frame->caller_pc;
        self->frame = frame_caller(self->frame);
        const Code *code = frame_code(self->frame);
        const SiteDetail *site = site_at(code, self->pc);
        if (site->landing != 0 && !compiled_is_invalid(code))
            exit = machine_resume(self, stack_pointer_of(self->frame),
                                  code->compiled->machine.start + site->landing, exit.value);
        else if (site->has_handlers)
            break;
    }
    return exit;
}

static void take_over(Thread *self, Exit exit)
{
    if (exit.reason == EXIT_THROW)
        exit = throw_among_compiled(self, exit);
    Slot value = {.bits = exit.value};
    switch ((ExitReason)exit.reason) {
    case EXIT_PASSED:
        break;
    case EXIT_DEOPTIMIZE:
        queue_notice_trap(frame_code(self->frame), self->pc);
        deoptimize(self, NO_VALUE);
        break;
    case EXIT_INTERRUPTED:
    case EXIT_INVALID:
        self->must_leave_code = false;
        if (!error_pending(self))
            deoptimize(self, value);
        break;
    case EXIT_THROW:
        throw_object(self, slot_object(value));
        break;
    }
}

/* The newest frame is a gate. */
static Frame *frame_below_gate(const Thread *self)
{
    return (Frame *)((Slot *)self->frame + FIRST_OPERAND) - 1;
}

static const Code *gate_of(const Frame *compiled)
{
    return frame_code(compiled)->method->profile->compiler->gate;
}

size_t transfer_parting_bytes(const Frame *callee)
{
    return sizeof(Frame) + 2 * sizeof(Slot) + (size_t)gate_of(callee)->local_bytes;
}

/* Every frame that a gate has called returns to the same stub, and any run of compiled frames begins with
 * one. */
static const Instruction *return_to_gate(const Frame *frame)
{
    static const Instruction *stub;
    if (load_relaxed(&stub) == NULL) {
        while (frame_is_compiled(frame_caller(frame)))
            frame = frame_caller(frame);
        store_relaxed(&stub, frame->caller_pc);
    }
    return load_relaxed(&stub);
}

Frame *transfer_part(const Frame *callee, Frame *moved)
{
    Frame *gate = (Frame *)((Slot *)(moved + 1) - FIRST_OPERAND);
    frame_initialize(moved, frame_code(callee), gate, return_to_gate(callee));
    gate->code = gate_of(callee)->offset;
    return gate;
}

/* ---- From the interpreter */

#define TO_INTERPRETER ((Onward){NULL, NULL})

/* has_room() has done the work of the stack check, and whoever came to the gate has polled. */
static Onward call_below_gate(const Thread *self, const Compiled *compiled)
{
    Frame *frame = frame_below_gate(self);
    frame->caller_distance = (int32_t)((char *)self->frame - (char *)frame);
    return (Onward){frame, compiled->machine.start + compiled->machine.check_bytes};
}

ALWAYS_INLINE Onward pass_gate(Thread *self)
{
    const Code *gate = frame_code(self->frame);
    const Compiled *compiled = load_acquire(&gate->compiled);
    if (unlikely(compiled == NULL || !has_room(self, frame_below_gate(self), compiled))) {
        /* Near the end of the stack the interpreter takes over, since it knows who may use the reserve. */
        const Code *code = tiers_newest(gate->method);
        if (stack_has_room(self, self->frame, code)) {
            self->frame->code = code->offset;
            self->pc = code->instructions;
        }
        return TO_INTERPRETER;
    }
    const Slot *arguments = frame_arguments(self->frame);
    uint64_t wide = compiled->wide_arguments;
    for (unsigned index = 0, slot = 0; slot < compiled->argument_slots;
         index++, slot += 1 + (wide & 1), wide >>= 1)
        self->arguments[index] =
            (wide & 1) != 0 ? ARGUMENT(arguments, slot) : slot_of_int(ARGUMENT(arguments, slot).i);
    return call_below_gate(self, compiled);
}

static void enter(Thread *self, Onward onward)
{
    if (onward.frame != NULL)
        take_over(self, machine_call(self, onward.frame, onward.entry));
}

void transfer_call(Thread *self)
{
    enter(self, pass_gate(self));
}

bool transfer_call_from_c(Thread *self, const Argument *arguments)
{
    const Code *gate = frame_code(self->frame);
    const Method *method = gate->method;
    const Compiled *compiled = compiled_for_calls(method);
    if (unlikely(compiled == NULL || !has_room(self, frame_below_gate(self), compiled)))
        return false;
    uint64_t wide = method->profile->wide_arguments, references = (uint64_t)gate->instructions[0].wide;
    Slot *next = self->arguments;
    for (int slots = method->argument_slots; slots > 0;
         slots -= 1 + (int)(wide & 1), wide >>= 1, references >>= 1) {
        const Argument *argument = arguments++;
        if ((references & 1) != 0)
            *next++ = slot_of_object(handle_get(argument->l));
        else
            *next++ = (wide & 1) != 0 ? slot_of_long(argument->j) : slot_of_int(argument->i);
    }
    enter(self, call_below_gate(self, compiled));
    return true;
}

/* `returning` is one of the outward bridge's returns. */
static Slot result_for_machine(const Instruction *returning, const Slot *result)
{
    return returning->x != 0 ? *result : slot_of_int(result->i);
}

void transfer_return(Thread *self)
{
    Frame *frame = self->frame;
    Slot result = result_for_machine(self->pc, (Slot *)frame + FIRST_OPERAND);
    take_over(self, machine_resume(self, &frame->caller_distance, frame->caller_pc, result.bits));
}

bool transfer_into_loop(Thread *self, const Compiled *compiled)
{
    Frame *frame = frame_below_gate(self);
    if (!has_room(self, frame, compiled))
        return false;
    const Slot *locals = frame_arguments(self->frame);
    Slot *next = self->arguments;
    for (unsigned index = 0; index < compiled->loop_local_count; index++) {
        Slot value = ARGUMENT(locals, compiled->loop_locals[index] / 2);
        *next++ = compiled->loop_locals[index] % 2 != 0 ? value : slot_of_int(value.i);
    }
    for (HeldLock *lock = self->locks_top - compiled->entry.locks; lock < self->locks_top; lock++) {
        *next++ = (Slot){.bits = lock->object};
        lock->frame = frame_depth(self, frame);
    }
    self->frame->code = compiled->code->method->profile->compiler->gate->offset;
    enter(self, call_below_gate(self, compiled));
    return true;
}

const Instruction *transfer_catch(Thread *self, Handle exception)
{
    const Code *code = frame_code(self->frame);
    const SiteDetail *site = site_at(code, self->pc);
    if (site->landing == 0 || compiled_is_invalid(code)) {
        if (site->has_handlers) {
            queue_notice_trap(code, NULL);
            deoptimize_to_unwind(self, exception);
        }
        return NULL;
    }
    self->must_leave_code = false;
    const MachineCode *machine = &code->compiled->machine;
    Frame *frame = (Frame *)((char *)stack_pointer_of(self->frame) - offsetof(Frame, caller_distance));
    frame_initialize(frame, bridge, self->frame, (const Instruction *)(machine->start + site->landing));
    self->frame = frame;
    return &bridge->instructions[NARROW_RETURN];
}

/* ---- From machine code */

/* Runs a call or a return that leads straight back to machine code. A trampoline between two compiled frames,
 * as in a switch of virtual threads or a reflective call, thus never needs the interpreter. */
ALWAYS_INLINE Onward pass_on(Thread *self)
{
    if (error_pending(self))
        return TO_INTERPRETER;
    const Frame *frame = self->frame;
    const Code *code = frame_code(frame);
    Operation operation = load_acquire(&code->info[self->pc - code->instructions].operation);
    if (operation == OP_call_machine)
        return pass_gate(self);
    Frame *caller = frame_caller(frame);
    if ((operation != OP_return && operation != OP_return_void) || caller->code != bridge->offset)
        return TO_INTERPRETER;
    self->arguments[0] = result_for_machine(frame->caller_pc + 1, (const Slot *)frame + self->pc->b);
    return (Onward){caller, NULL};
}

Onward helper_returned(Thread *self, Slot result)
{
    Frame *gate = frame_caller(self->frame), *caller = frame_caller(gate);
    if (!frame_is_entry(caller) && code_is_plain_trampoline(frame_code(caller))) {
        self->frame = caller;
        self->pc = gate->caller_pc + 1;
        trampoline_complete(self, result);
    } else {
        self->frame = gate;
        self->pc = &frame_code(gate)->instructions[1];
        ((Slot *)gate)[FIRST_OPERAND] = result;
    }
    return frame_is_entry(caller) ? TO_INTERPRETER : pass_on(self);
}

/* The operation call_vm. A virtual call reaches a VmFunction this way, as Object.hashCode's often does. */
static void run_vm_function(Thread *self)
{
    Slot *slots = (Slot *)self->frame;
    Slot result = bindings[self->pc->x].function(self, slots + self->pc->b);
    if (!error_pending(self))
        slots[self->pc++->a] = result;
}

/* Makes the call that machine code could not, as the interpreter would. */
Onward helper_call(Thread *self, Method *method)
{
    Frame *caller = self->frame;
    self->pc = transfer_bridge_to(caller, method);
    const Code *code = method_code(self, method);
    if (code == NULL)
        return TO_INTERPRETER;
    Slot *arguments = (Slot *)caller + FIRST_OPERAND;
    Frame *frame = callee_frame(arguments, code);
    if (!stack_has_room(self, frame, code))
        return TO_INTERPRETER;

    const Compiled *compiled = compiled_for_calls(method);
    if (compiled != NULL)
        redirect_caller(caller, compiled);
    uint64_t wide = method->profile->wide_arguments;
    for (unsigned index = 0, slot = 0; slot < method->argument_slots;
         index++, slot += 1 + (wide & 1), wide >>= 1)
        ARGUMENT(arguments, slot) = self->arguments[index];
    frame_initialize(frame, code, caller, self->pc);
    self->frame = frame;
    self->pc = code->instructions;
    if (safepoint_requested(self)) {
        samples_note_call(self, caller, method);
        slow_path_poll(self);
        samples_go_on(self);
        return TO_INTERPRETER;
    }
    if (code_is_plain_trampoline(code))
        trampoline_start(self);
    else if (load_relaxed(&code->info[0].operation) == OP_call_vm)
        run_vm_function(self);
    else
        return TO_INTERPRETER;
    return pass_on(self);
}

Onward helper_select(Thread *self, Method *resolved)
{
    self->pc = transfer_bridge_to(self->frame, resolved);
    Method *method = select_method(self, object_class(slot_object(self->arguments[0])), resolved);
    return method == NULL ? TO_INTERPRETER : helper_call(self, method);
}
