/* runtime/interpreter/slow_path.c: the rare cases of the operations on values and objects. */
#include "runtime/interpreter/slow_path.h"

#include "gc/access.h"
#include "gc/heap.h"
#include "loader/loader.h"
#include "runtime/arrays.h"
#include "runtime/calls.h"
#include "runtime/compiler/compiler.h"
#include "runtime/compiler/transfer.h"
#include "runtime/continuations/monitors.h"
#include "runtime/dispatch.h"
#include "runtime/initialize.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/operations/objects.h"
#include "runtime/interpreter/profile.h"
#include "runtime/interpreter/tiers.h"
#include "runtime/linkage_errors.h"
#include "threads/error.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"

static Slot *slot(const Thread *self, int index)
{
    return (Slot *)self->frame + index;
}

static Object *object_in(const Thread *self, int index)
{
    return slot_object(*slot(self, index));
}

/* Null is the usual reason for coming here, so this also serves instructions that can have no other. */
static bool check_nonnull(Thread *self, int index)
{
    return check_not_null(self, slot_object(*slot(self, index)));
}

void throw_bad_store(Thread *self, const Class *stored)
{
    Text name = {0};
    class_print_name(&name, stored);
    throw_new(self, ERROR_ArrayStoreException, "%s", text_chars(&name));
    text_release(&name);
}

void throw_bad_cast(Thread *self, const Class *actual, const Class *wanted)
{
    Text message = {0};
    text_printf(&message, "class ");
    class_print_name(&message, actual);
    text_printf(&message, " cannot be cast to class ");
    class_print_name(&message, wanted);
    text_printf(&message, " (");
    class_print_origins(self, &message, actual, wanted);
    throw_new(self, ERROR_ClassCastException, "%s)", text_chars(&message));
    text_release(&message);
}

void throw_zero_divisor(Thread *self)
{
    throw_new(self, ERROR_ArithmeticException, "/ by zero");
}

static void explain_element(Thread *self, int array_slot)
{
    if (!check_nonnull(self, array_slot))
        return;
    int32_t index = slot(self, self->pc->x)->i, length = array_length(object_in(self, array_slot));
    if (index < 0 || index >= length)
        throw_bad_index(self, index, length);
    else
        throw_bad_store(self, object_class(object_in(self, self->pc->b)));
}

bool instruction_check_secondary(const Instruction *instruction, const Class *klass)
{
    if (!class_is_subtype(klass, instruction_address(instruction)))
        return false;
    /* An unloaded class's index is used again. Writing only once keeps threads from fighting over
     * the line. */
    if (load_relaxed(&instruction->x) == 0 && (klass->traits & CLASS_UNLOADABLE) == 0)
        store_relaxed(&((Instruction *)instruction)->x, (int32_t)klass->index);
    return true;
}

static Object *allocate(Thread *self, Operation operation)
{
    const Instruction *pc = self->pc;
    Class *klass = instruction_address(pc);
    if (operation == OP_new)
        return object_new(self, klass);
    if (operation == OP_new_array)
        return array_new(self, klass, slot(self, pc->b)->i);

    int32_t lengths[UINT8_MAX];
    for (int dimension = 0; dimension < pc->x; dimension++)
        lengths[dimension] = slot(self, pc->b - dimension)->i;
    return multi_array_new(self, klass, pc->x, lengths);
}

static void set_result(Thread *self, Slot result)
{
    if (!error_pending(self))
        *slot(self, self->pc->a) = result;
}

/* A method must leave with as many monitors as it came with (JVMS 2.11.10). Unwinding releases any extra. */
static void leave_monitors(Thread *self)
{
    bool balanced = frame_holds_monitor(self, self->frame) == (self->pc->x != 0);
    if (balanced && self->pc->x != 0) {
        monitor_exit(self, ref_decode(self->locks_top[-1].object));
        balanced = !frame_holds_monitor(self, self->frame);
    }
    if (!balanced)
        throw_plain(self, ERROR_IllegalMonitorStateException);
}

static void complete_instruction(Thread *self, Operation operation)
{
    const Instruction *pc = self->pc;
    switch (operation) {
    case OP_idiv:
    case OP_irem:
    case OP_ldiv:
    case OP_lrem:
        throw_zero_divisor(self);
        break;
    case OP_get_8 ... OP_put_any:
    case OP_watch_get_32 ... OP_watch_put_reference:
    case OP_array_length:
    case OP_null_check:
        throw_plain(self, ERROR_NullPointerException);
        break;
    case OP_load_8 ... OP_load_64:
    case OP_watch_load_8 ... OP_watch_load_64:
        explain_element(self, pc->b);
        break;
    case OP_store_8 ... OP_store_reference:
    case OP_watch_store_8 ... OP_watch_store_reference:
        explain_element(self, pc->a);
        break;
    case OP_acquire_fence ... OP_full_fence:
        probes.fence(self, operation != OP_release_fence, operation != OP_acquire_fence);
        break;
    case OP_watch_return: {
        const Code *code = frame_code(self->frame);
        probes.method_returning(self, code->method, frame_arguments(self->frame), *slot(self, pc->b));
        break;
    }
    case OP_step:
        probes.stepping(self);
        break;
    case OP_new ... OP_new_multi_array:
        set_result(self, slot_of_object(allocate(self, operation)));
        break;
    case OP_check_cast:
        throw_bad_cast(self, object_class(object_in(self, pc->b)), instruction_address(pc));
        break;
    case OP_require_initialized:
    case OP_watch_class:
        class_initialize(self, instruction_address(pc));
        break;
    case OP_register_finalizer:
        call_static_named(self, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V",
                          &(Argument){.l = handle_of_slot(slot(self, pc->b))});
        break;
    case OP_monitor_enter:
        if (check_nonnull(self, pc->b))
            monitor_enter_or_unmount(self, handle_of_slot(slot(self, pc->b)));
        break;
    case OP_monitor_exit:
        if (check_nonnull(self, pc->b))
            monitor_exit(self, object_in(self, pc->b));
        break;
    case OP_leave_monitors:
        leave_monitors(self);
        break;
    case OP_check_interface:
    case OP_profile_receiver:
        throw_missing_interface(self, object_class(object_in(self, pc->b)),
                                ((const CallSite *)instruction_address(pc))->required);
        break;
    case OP_throw:
        if (check_nonnull(self, pc->b))
            throw_object(self, object_in(self, pc->b));
        break;
    case OP_heat:
        break;
    case OP_count:
        tiers_count_reached(self);
        break;
    default:
        vm_fatal("%s has no slow path", operation_info[operation].name);
    }
}

void slow_path(Thread *self)
{
    if (error_pending(self))
        return;
    Operation operation = load_acquire(&code_info(frame_code(self->frame), self->pc)->operation);
    if (operation_has(operation, IS_CALL)) {
        slow_path_call(self, operation);
        return;
    }
    if (operation == OP_call_machine || operation == OP_return_to_machine) {
        (operation == OP_call_machine ? transfer_call : transfer_return)(self);
        return;
    }
    if (operation == OP_finish_trampoline) {
        trampoline_complete(self, *slot(self, self->pc->b));
        return;
    }
    if (operation == OP_heat && compiler_notice_heat(self))
        return;
    complete_instruction(self, operation);
    if (!error_pending(self))
        self->pc++;
}

void slow_path_poll(Thread *self)
{
    safepoint_poll(self);
    PROBE(polled, self);
    if (self->asynchronous_exception != 0) {
        throw_object(self, ref_decode(self->asynchronous_exception));
        self->asynchronous_exception = 0;
    }
}
