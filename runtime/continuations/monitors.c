/* runtime/continuations/monitors.c: unmounting in monitorenter and Object.wait. */
#include "runtime/continuations/monitors.h"

#include "runtime/continuations/continuation.h"
#include "runtime/interpreter/interpreter.h"
#include "threads/error.h"
#include "threads/monitor.h"
#include "threads/status.h"

#include <stdlib.h>

/* The owner may itself be unmounted, and unmounting is cheap, so a virtual thread spins only briefly. */
#define SPINS 8
#define PAUSES_PER_SPIN 4

static bool may_unmount(const Thread *self)
{
    return JDK_UNMOUNTS_IN_MONITORS && self->mounted != 0 && self->mount != NULL &&
           self->mount == self->virtual_mount;
}

/* Returns NULL if the thread must stay on its carrier. May GC. */
static VirtualWaiter *freeze_as_waiter(Thread *self, Handle object, Slot *callee_arguments)
{
    ROOT_SCOPE(self);
    object = roots_push(self, handle_get(object)); /* The frame's own cell is about to leave. */
    monitor_table_limit_growth(self);
    if (continuation_freeze(self, &(StackTop){self->frame, self->pc, callee_arguments}, true) != NOT_PINNED) {
        error_clear(self);
        return NULL;
    }
    return chunk_luggage(continuation_chunk(self))->waiter = virtual_waiter_new(self, handle_get(object));
}

void monitor_resume_waiter(Thread *self, VirtualWaiter *waiter)
{
    if (!virtual_waiter_compete(self, waiter)) {
        continuation_leave(self);
        return;
    }
    continuation_go_on(self);
    Ref object = waiter->monitor->object;
    if (!waiter->in_wait)
        lock_stack_push(self, (HeldLock){object, frame_depth(self, self->frame), false});
    monitor_note_taken(self, ref_decode(object));
    if (waiter->in_wait && !waiter->notified)
        status_throw_if_interrupted(self, NULL);
    free(waiter);
}

static bool spin_to_enter(Thread *self, Handle object)
{
    sole_locker_settle(self);
    for (unsigned spin = 0; !monitor_enter_if_free(self, object, frame_depth(self, self->frame)); spin++) {
        if (spin == SPINS || !os_spinning_can_help())
            return false;
        for (unsigned i = 0; i < PAUSES_PER_SPIN; i++)
            spin_pause();
    }
    return true;
}

bool monitor_enter_unless_unmounting(Thread *self, Handle object)
{
    if (may_unmount(self))
        return spin_to_enter(self, object);
    monitor_enter(self, object, frame_depth(self, self->frame));
    return true;
}

void monitor_enter_or_unmount(Thread *self, Handle object)
{
    VirtualWaiter *waiter = NULL;
    if (may_unmount(self)) {
        if (spin_to_enter(self, object))
            return;
        Slot *below_operands = (Slot *)((char *)self->frame - frame_code(self->frame)->operand_bytes) - 1;
        waiter = freeze_as_waiter(self, object, below_operands);
    }
    if (waiter == NULL) {
        monitor_enter(self, object, frame_depth(self, self->frame));
        return;
    }
    self->events.monitors.contended++;
    monitor_resume_waiter(self, waiter);
}

void monitor_wait_or_unmount(Thread *self, Handle object, int64_t millis, Slot *outgoing)
{
    bool will_wait =
        may_unmount(self) && monitor_is_held(self, handle_get(object)) && !status_is_interrupted(self);
    VirtualWaiter *waiter = will_wait ? freeze_as_waiter(self, object, outgoing) : NULL;
    if (waiter == NULL) {
        monitor_wait(self, object, millis == 0 ? WAIT_FOREVER : clock_nanos_of_millis(millis));
        return;
    }
    monitor_note_wait(self, ref_decode(waiter->monitor->object));
    virtual_waiter_wait(self, waiter, millis);
    continuation_leave(self);
}
