/* runtime/calls.c: calling Java from C, through an entry frame that the interpreter returns into. */
#include "runtime/calls.h"

#include "core/probes.h"
#include "gc/heap.h"
#include "loader/loader.h"
#include "runtime/compiler/compiled.h"
#include "runtime/compiler/transfer.h"
#include "runtime/dispatch.h"
#include "runtime/initialize.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/slow_path.h"
#include "runtime/resolve.h"
#include "threads/error.h"
#include "threads/safepoint.h"

static void push_arguments(const Method *method, const Argument *next, Slot *slot)
{
    if ((method->access & ACC_STATIC) == 0)
        *slot-- = slot_of_object(handle_get(next++->l));
    for (const char *type = method->descriptor->text + 1; *type != ')';
         type = descriptor_skip(type), next++) {
        if (*type == 'L' || *type == '[') {
            *slot-- = slot_of_object(handle_get(next->l));
        } else if (*type == 'J' || *type == 'D') {
            *slot = slot_of_long(next->j);
            slot -= 2;
        } else {
            *slot-- = slot_of_int(next->i);
        }
    }
}

/* Below everything that the newest frame may use. */
static Frame *place_entry_frame(const Thread *self)
{
    if (self->frame == NULL)
        return (Frame *)self->stack_base - 1;
    size_t used = frame_is_entry(self->frame) ? 0 : (size_t)frame_code(self->frame)->operand_bytes;
    return (Frame *)((char *)self->frame - used) - 1;
}

/* A compiled method that returns in the ordinary way needs no interpreter. */
static void run_newest_frame(Thread *self, const Code *code, const Argument *arguments, Slot *first_operand)
{
    const Frame *frame = self->frame;
    if (code->tier != TIER_BRIDGE || probes.frame_entered != NULL || !transfer_call_from_c(self, arguments)) {
        push_arguments(code->method, arguments, first_operand);
        PROBE(frame_entered, self);
    } else if (likely(self->frame == frame && self->pc == &code->instructions[1] && !error_pending(self))) {
        *first_operand = ((const Slot *)frame)[self->pc->b];
        return;
    }
    interpreter_run(self);
}

Slot call_method(Thread *self, Method *method, const Argument *arguments)
{
    vm_assert(!error_pending(self));
    safepoint_assert_allowed(self);
    if (!c_stack_has_room(self))
        return NO_VALUE;
    if (unlikely(load_acquire(&method->holder->state) == CLASS_LOADED) && !class_link(self, method->holder))
        return NO_VALUE;
    const Code *code = method_code(self, method);
    if (code == NULL)
        return NO_VALUE;

    Frame *caller = self->frame, *entry = place_entry_frame(self);
    const Instruction *caller_pc = self->pc;
    Slot *first_operand = (Slot *)entry - 1;
    Frame *frame = callee_frame(first_operand, code);
    if (!stack_has_room(self, frame, code))
        return NO_VALUE;
    *entry = (Frame){caller_pc, caller == NULL ? 0 : (int32_t)((char *)caller - (char *)entry), 0};
    frame_initialize(frame, code, entry, handlers.entry);

    self->frame = frame;
    self->pc = code->instructions;
    self->must_leave_code = false;
    run_newest_frame(self, code, arguments, first_operand);
    self->frame = caller;
    self->pc = caller_pc;
    self->must_leave_code =
        caller != NULL && frame_is_compiled(caller) && compiled_is_invalid(frame_code(caller));
    return error_pending(self) || method->result_type == TYPE_VOID ? NO_VALUE : *first_operand;
}

static Class *receiver_class(Thread *self, const Argument *arguments)
{
    const Object *receiver = handle_get(arguments[0].l);
    return check_not_null(self, receiver) ? object_class(receiver) : NULL;
}

Slot call_virtual(Thread *self, Method *method, const Argument *arguments)
{
    Class *klass = receiver_class(self, arguments);
    Method *selected = klass == NULL ? NULL : select_method(self, klass, method);
    return selected == NULL ? NO_VALUE : call_method(self, selected, arguments);
}

static Method *find_named(Thread *self, Class *klass, const char *name, const char *descriptor)
{
    return klass == NULL ? NULL
                         : resolve_named_method(self, NULL, klass, symbol_of(name), symbol_of(descriptor));
}

Slot call_static_named(Thread *self, const char *class_name, const char *name, const char *descriptor,
                       const Argument *arguments)
{
    Method *method =
        find_named(self, class_load(self, loader_boot(), symbol_of(class_name)), name, descriptor);
    return method != NULL && class_initialize(self, method->holder) ? call_method(self, method, arguments)
                                                                    : NO_VALUE;
}

Slot call_virtual_named(Thread *self, const char *name, const char *descriptor, const Argument *arguments)
{
    Method *method = find_named(self, receiver_class(self, arguments), name, descriptor);
    return method == NULL ? NO_VALUE : call_method(self, method, arguments);
}

Object *instance_new(Thread *self, Class *klass)
{
    return class_check_instantiable(self, klass) && class_initialize(self, klass) ? object_new(self, klass)
                                                                                  : NULL;
}

Object *instance_construct(Thread *self, Class *klass, const char *descriptor, Argument *arguments)
{
    Method *constructor = find_named(self, klass, "<init>", descriptor);
    if (constructor != NULL)
        constructor = select_special_method(self, klass, klass, constructor);
    Object *object = constructor == NULL ? NULL : instance_new(self, klass);
    if (object == NULL)
        return NULL;
    ROOT_SCOPE(self);
    arguments[0].l = roots_push(self, object);
    call_method(self, constructor, arguments);
    return error_pending(self) ? NULL : handle_get(arguments[0].l);
}
