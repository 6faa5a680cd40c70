/* runtime/compiler/helpers.c: the C functions that compiled code calls.
 *
 * A slow path throws nothing. If it fails, the frame goes back to the interpreter, which fails again at the
 * right bytecode. */
#include "runtime/compiler/helpers.h"

#include "gc/access.h"
#include "gc/heap.h"
#include "runtime/arrays.h"
#include "runtime/bindings.h"
#include "runtime/compiler/machine.h"
#include "runtime/compiler/samples.h"
#include "runtime/continuations/monitors.h"
#include "runtime/exceptions.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/slow_path.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"

/* Compiled code stores into a new object with no barrier, so one that starts old has its cards marked ahead.
 */
static Ref allocated(Thread *self, const Object *object)
{
    if (object == NULL) {
        error_clear(self);
        self->must_leave_code = true;
        return 0;
    }
    Ref ref = ref_encode(object);
    if (!heap_is_young(ref) && object_class(object)->shape != SHAPE_PRIMITIVE_ARRAY) {
        size_t start = (size_t)ref * OBJECT_ALIGNMENT, last = start + object_size(object) - 1;
        for (size_t card = start >> CARD_SHIFT; card <= last >> CARD_SHIFT; card++)
            card_mark(card << CARD_SHIFT);
    }
    return ref;
}

Ref helper_new(Thread *self, Class *klass)
{
    return allocated(self, object_new(self, klass));
}

Ref helper_new_array(Thread *self, Class *klass, int32_t length)
{
    return allocated(self, array_new(self, klass, length));
}

void helper_poll(Thread *self)
{
    safepoint_poll(self);
    PROBE(polled, self);
    samples_go_on(self);
    if (self->asynchronous_exception != 0) {
        safepoint_request_poll(self);
        self->must_leave_code = true;
    }
}

void helper_monitor_enter(Thread *self, Ref object)
{
    ROOT_SCOPE(self);
    Handle handle = roots_push(self, ref_decode(object));
    if (!monitor_enter_unless_unmounting(self, handle)) {
        self->arguments[0] = slot_of_object(handle_get(handle)); /* See deoptimize.c. */
        self->must_leave_code = true;
    }
}

void helper_monitor_exit(Thread *self, Ref object)
{
    if (!monitor_exit(self, ref_decode(object)))
        error_clear(self); /* Only JNI's MonitorExit can have released it behind the frame's back. */
}

static Slot pending_exception(Thread *self)
{
    return slot_of_object(exception_take(self));
}

static Class *class_argument(Slot *arguments, unsigned index)
{
    return (Class *)(intptr_t)ARGUMENT(arguments, index).j;
}

Slot helper_null_pointer(Thread *self, Slot *arguments)
{
    throw_plain(self, ERROR_NullPointerException);
    return pending_exception(self);
}

Slot helper_bad_index(Thread *self, Slot *arguments)
{
    throw_bad_index(self, ARGUMENT(arguments, 0).i, ARGUMENT(arguments, 1).i);
    return pending_exception(self);
}

Slot helper_bad_cast(Thread *self, Slot *arguments)
{
    throw_bad_cast(self, object_class(object_argument(arguments, 0)), class_argument(arguments, 1));
    return pending_exception(self);
}

Slot helper_bad_store(Thread *self, Slot *arguments)
{
    throw_bad_store(self, object_class(object_argument(arguments, 0)));
    return pending_exception(self);
}

Slot helper_zero_divisor(Thread *self, Slot *arguments)
{
    throw_zero_divisor(self);
    return pending_exception(self);
}

Slot helper_call_jni(Thread *self, Slot *arguments)
{
    Method *method = running_method(self->frame, self->pc);
    if ((method->access & ACC_SYNCHRONIZED) == 0)
        return call_jni_hook(self, method, arguments);

    /* As on HotSpot, a virtual thread that must wait here keeps its carrier. */
    Handle lock =
        (method->access & ACC_STATIC) != 0 ? handle_of_mirror(method->holder) : handle_argument(arguments, 0);
    uint32_t frame = frame_depth(self, self->frame);
    if (!monitor_try_enter(self, handle_get(lock), *lock.cell, frame))
        monitor_enter(self, lock, frame);
    Slot result = call_jni_hook(self, method, arguments);
    if (!monitor_try_exit(self, handle_get(lock), *lock.cell) && !monitor_exit(self, handle_get(lock)))
        return NO_VALUE;
    /* Not stale: an exit collects only if it fails, to make its exception. */
    return result;
}

Slot helper_new_multi_array(Thread *self, Slot *arguments)
{
    enum { DIMENSIONS = 2, LENGTHS };
    int32_t lengths[UINT8_MAX];
    int dimensions = ARGUMENT(arguments, DIMENSIONS).i;
    for (int dimension = 0; dimension < dimensions; dimension++)
        lengths[dimension] = ARGUMENT(arguments, LENGTHS + dimension).i;
    return slot_of_object(multi_array_new(self, class_argument(arguments, 0), dimensions, lengths));
}
