/* runtime/continuations/stack_view.c: views of carriers and of virtual threads. */
#include "runtime/continuations/stack_view.h"

#include "core/lock.h"
#include "core/scratch.h"
#include "runtime/continuations/continuation.h"
#include "runtime/interpreter/interpreter.h"
#include "threads/status.h"
#include "threads/virtual_waiters.h"

#include <stdlib.h>

/* A viewer sets this and then reads Continuation.mounted; a carrier sets that and then reads this. So either
 * the viewer gives up, or the carrier waits. Lock: LOCK_FROZEN_VIEW, while it is set. */
static bool is_viewing;

bool thread_object_is_virtual(const Object *thread_object)
{
    return JDK_HAS_VIRTUAL_THREADS && object_class(thread_object) == LOADED_CLASS(VirtualThread);
}

static void view_whole(StackView *view, const Thread *thread)
{
    continuations_thaw_fully(thread);
    /* Even a stopped thread changes the words that it sleeps on, which come last. */
    *view = (StackView){0};
    memcpy(&view->thread, thread, offsetof(Thread, queue_next));
    view->thread.mount = NULL;
}

void stack_view_platform(StackView *view, const Thread *thread)
{
    view_whole(view, thread);
    const Frame *mount = thread->virtual_mount;
    if (mount == NULL)
        return;
    view->thread.frame = frame_caller(mount);
    view->thread.pc = mount->caller_pc;
    view->thread.virtual_mount = NULL;
    view->thread.locks_top = continuation_first_lock(thread, mount);
    view->thread.status = STATUS_PARKED; /* It waits for its virtual thread, whatever that does. */
    view->thread.blocked_on = 0;
}

void stack_view_mounted(StackView *view, const Thread *thread)
{
    view_whole(view, thread);
    view->thread.locks = continuation_first_lock(thread, thread->virtual_mount);
    view->thread.object = thread_current(thread);
}

void stack_view_frozen(StackView *view, const Object *continuation)
{
    *view = (StackView){0};
    const Object *chunk = chunk_of(continuation);
    if (chunk == NULL)
        return;
    StackTop top;
    Thread *thread = &view->thread;
    view->frames = chunk_copy_frames(chunk, &top, &thread->virtual_mount);
    thread->frame = top.frame;
    thread->pc = top.pc;
    thread->stack_base = (char *)thread->virtual_mount;

    const Luggage *luggage = chunk_luggage(chunk);
    if (luggage == NULL)
        return;
    thread->locks = thread->locks_top = view->locks =
        native_allocate(sizeof(HeldLock) * (luggage->lock_count + 1));
    for (uint32_t i = 0; i < luggage->lock_count; i++) {
        *thread->locks_top = luggage->locks[i];
        thread->locks_top++->object = ref_encode(chunk_lock_object(chunk, i));
    }
    thread->blocked_on = luggage->waiter == NULL ? 0 : luggage->waiter->monitor->object;
}

static const Object *continuation_of(const Object *virtual_thread)
{
    return peek_reference(virtual_thread, KNOWN_OFFSET(VirtualThread, cont));
}

static void view_without_carrier(StackView *view, const Object *virtual_thread)
{
    stack_view_frozen(view, continuation_of(virtual_thread));
    view->thread.object = ref_encode(virtual_thread);
    view->thread.status = virtual_thread_status(virtual_thread);
}

void stack_view_virtual(StackView *view, const Object *virtual_thread)
{
    const Object *carrier = peek_reference(virtual_thread, KNOWN_OFFSET(VirtualThread, carrierThread));
    const Thread *thread = carrier == NULL ? NULL : thread_of_object(carrier);
    if (thread == NULL || thread->virtual_mount == NULL) {
        view_without_carrier(view, virtual_thread);
        return;
    }
    stack_view_mounted(view, thread);
    view->thread.object = ref_encode(virtual_thread);
}

bool stack_view_unmounted(StackView *view, const Object *virtual_thread)
{
    lock_acquire(LOCK_FROZEN_VIEW);
    store_volatile(&is_viewing, true);
    const char *continuation = (const char *)continuation_of(virtual_thread);
    bool is_unmounted = !load_volatile((const uint8_t *)continuation + KNOWN_OFFSET(Continuation, mounted));
    if (is_unmounted)
        view_without_carrier(view, virtual_thread);
    store_release(&is_viewing, false);
    lock_release(LOCK_FROZEN_VIEW);
    return is_unmounted;
}

void stack_views_await(void)
{
    if (unlikely(load_volatile(&is_viewing))) {
        lock_acquire(LOCK_FROZEN_VIEW);
        lock_release(LOCK_FROZEN_VIEW);
    }
}

void stack_view_release(StackView *view)
{
    free(view->frames);
    free(view->locks);
}
