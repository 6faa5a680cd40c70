/* runtime/interpreter/slow_calls.c: the rare cases of a call: the first one, a failed selection, a safepoint,
 * an overflow, and trampolines. */
#include "runtime/interpreter/operations/calls.h"
#include "runtime/interpreter/slow_path.h"
#include "runtime/interpreter/translator/translate.h"
#include "runtime/linkage_errors.h"
#include "runtime/stack_walk.h"
#include "threads/safepoint.h"

/* The critical sections that ask for the reserve are a few calls deep. */
#define RESERVED_CALL_DEPTH 16

Code *method_code(Thread *self, Method *method)
{
    Code *code = load_acquire(&method->code);
    if (likely(code != NULL))
        return code;
    if ((method->access & ACC_ABSTRACT) != 0) {
        throw_abstract_method(self, NULL, method, method);
        return NULL;
    }
    Code *translated = translate_first(self, method);
    if (translated == NULL)
        return NULL;
    return compare_and_swap(&method->code, &code, translated) ? translated : code;
}

static bool may_use_reserve(const Thread *self)
{
    StackWalk walk = stack_walk_begin(self);
    for (int depth = 0; depth < RESERVED_CALL_DEPTH && stack_walk_next(&walk); depth++) {
        if ((walk.method->traits & METHOD_RESERVED_STACK) != 0)
            return true;
    }
    return false;
}

bool stack_has_room(Thread *self, const Frame *frame, const Code *code)
{
    intptr_t room = (intptr_t)frame - code->operand_bytes - (intptr_t)self->stack_low;
    if (likely(room >= 0) || (room >= -(intptr_t)STACK_RESERVE && may_use_reserve(self)))
        return true;
    throw_plain(self, ERROR_StackOverflowError);
    return false;
}

static Method *select_for_receiver(Thread *self, const Slot *receiver, Method *method, bool selects)
{
    if (receiver->ref == 0) {
        throw_plain(self, ERROR_NullPointerException);
        return NULL;
    }
    return selects ? select_method(self, object_class(slot_object(*receiver)), method) : method;
}

static Method *direct_target(const Instruction *pc)
{
    return ((const Code *)((const char *)pc + load_acquire(&pc->y)))->method;
}

/* A trampoline's frame has the kept slot as its first operand, and the outgoing arguments after it. */
static Slot *trampoline_kept(Frame *frame)
{
    return (Slot *)frame - 1;
}

Slot trampoline_finish(Thread *self, Slot result)
{
    const Trampoline *trampoline = bindings[self->pc->x].trampoline;
    return trampoline->finish(self, frame_arguments(self->frame), trampoline_kept(self->frame), result);
}

void trampoline_complete(Thread *self, Slot result)
{
    result = trampoline_finish(self, result);
    if (!error_pending(self))
        ((Slot *)self->frame)[self->pc++->a] = result;
}

ALWAYS_INLINE Method *call_target(Thread *self, Operation operation, Slot *arguments)
{
    const Instruction *pc = self->pc;
    switch (operation) {
    case OP_call_static:
        return direct_target(pc);
    case OP_call_direct:
        return select_for_receiver(self, arguments, direct_target(pc), false);
    case OP_call_handle:
        return select_for_receiver(
            self, arguments, arguments->ref == 0 ? NULL : handle_target(slot_object(*arguments)), false);
    case OP_call_member: {
        Method *target = member_target(object_argument(arguments, (unsigned)pc->x));
        if (pc->y == PRIMITIVE_LINK_TO_STATIC)
            return target;
        return select_for_receiver(self, arguments, target, pc->y != PRIMITIVE_LINK_TO_SPECIAL);
    }
    case OP_call_trampoline:
        return bindings[pc->x].trampoline->prepare(self, frame_arguments(self->frame), arguments,
                                                   trampoline_kept(self->frame));
    default:
        return select_for_receiver(self, arguments, instruction_address(pc), true);
    }
}

ALWAYS_INLINE void make_call(Thread *self, Operation operation)
{
    if (safepoint_requested(self)) {
        slow_path_poll(self);
        if (error_pending(self))
            return;
    }

    Instruction *pc = (Instruction *)self->pc;
    Slot *arguments = (Slot *)self->frame + pc->b;
    Method *method = call_target(self, operation, arguments);
    if (method == NULL)
        return;
    Code *code = method_code(self, method);
    if (code == NULL || !stack_has_room(self, callee_frame(arguments, code), code)) {
        if (operation == OP_call_trampoline)
            trampoline_finish(self, NO_VALUE);
        return;
    }

    /* A direct call names the callee's code, which may have been superseded since. */
    if (operation == OP_call_static || operation == OP_call_direct)
        store_release(&pc->y, (int32_t)((char *)code - (char *)pc));

    Frame *frame = callee_frame(arguments, code);
    frame_initialize(frame, code, self->frame, pc);
    self->frame = frame;
    self->pc = code->instructions;
    PROBE(frame_entered, self);
}

void slow_path_call(Thread *self, Operation operation)
{
    make_call(self, operation);
}

void trampoline_start(Thread *self)
{
    *trampoline_kept(self->frame) = NO_VALUE;
    self->pc++;
    make_call(self, OP_call_trampoline);
}
