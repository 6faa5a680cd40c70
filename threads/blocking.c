/* threads/blocking.c: waiting for the VM's events, parking, sleeping, and acting on other threads. */
#include "threads/blocking.h"

#include "core/hash.h"
#include "threads/error.h"
#include "threads/internal.h"
#include "threads/queue.h"
#include "threads/scheduler.h"
#include "threads/status.h"
#include "threads/wakeup.h"

/* Each is guarded by the stripe of LOCK_KEY_WAITERS that its index picks. */
#define KEY_QUEUE_BITS 6
static ThreadQueue key_queues[1 << KEY_QUEUE_BITS];

static uint32_t index_of_key(const void *key)
{
    return (uint32_t)((uintptr_t)key * HASH_MULTIPLIER >> (64 - KEY_QUEUE_BITS));
}

void wait_for_key(Thread *self, const void *key, LockId lock)
{
    if (unlikely(scheduler != NULL)) {
        lock_release(lock);
        scheduler->wait_for_key(self);
        lock_acquire(lock);
        return;
    }
    uint32_t index = index_of_key(key);
    lock_acquire_stripe(LOCK_KEY_WAITERS, index);
    self->awaited_key = key;
    queue_append(&key_queues[index], self);
    lock_release_stripe(LOCK_KEY_WAITERS, index);

    lock_release(lock);
    while (load_acquire(&self->queue) != NULL)
        wakeup_await(self, WAIT_FOREVER);
    lock_acquire(lock);
}

void wake_all(const void *key)
{
    uint32_t index = index_of_key(key);
    ThreadQueue *queue = &key_queues[index];
    if (queue_is_empty(queue))
        return;
    lock_acquire_stripe(LOCK_KEY_WAITERS, index);
    for (Thread *waiter = queue->first, *next; waiter != NULL; waiter = next) {
        next = waiter->queue_next;
        if (waiter->awaited_key == key) {
            queue_remove(queue, waiter);
            wakeup_send(waiter);
        }
    }
    lock_release_stripe(LOCK_KEY_WAITERS, index);
}

static bool take_permit(Thread *self)
{
    return load_volatile(&self->permit) != 0 && exchange(&self->permit, 0) != 0;
}

void thread_park(Thread *self, int64_t nanos)
{
    if (unlikely(scheduler != NULL)) {
        scheduler->park(self, nanos);
        return;
    }
    if (take_permit(self) || nanos <= 0 || status_is_interrupted(self))
        return;
    int64_t deadline = clock_deadline_after(nanos);
    self->events.parks++;
    status_set(self, self, nanos == WAIT_FOREVER ? STATUS_PARKED : STATUS_PARKED_TIMED);
    do
        wakeup_await(self, deadline);
    while (!take_permit(self) && !status_is_interrupted(self) && !clock_has_passed(deadline));
    status_set(self, self, STATUS_RUNNABLE);
}

void thread_unpark(Thread *self, Object *target)
{
    if (unlikely(scheduler != NULL)) {
        scheduler->unpark(self, target);
        return;
    }
    Thread *thread = thread_of_object(target);
    self->events.unparks++;
    if (thread != NULL && exchange(&thread->permit, 1) == 0)
        wakeup_send(thread);
}

bool thread_sleep(Thread *self, int64_t nanos)
{
    if (unlikely(scheduler != NULL))
        return scheduler->sleep(self, nanos);
    if (nanos == 0) {
        thread_yield(self);
    } else if (!status_is_interrupted(self)) {
        int64_t deadline = clock_deadline_after(nanos);
        status_set(self, self, STATUS_SLEEPING);
        do
            wakeup_await_without_spinning(self, deadline);
        while (!status_is_interrupted(self) && !clock_has_passed(deadline));
        status_set(self, self, STATUS_RUNNABLE);
    }
    return !status_throw_if_interrupted(self, "sleep interrupted");
}

void thread_yield(Thread *self)
{
    if (unlikely(scheduler != NULL)) {
        scheduler->yield(self);
        return;
    }
    safe_state_enter(self);
    os_yield();
    safe_state_leave(self);
}

void thread_wake_interrupted(Thread *self, Object *target)
{
    Thread *thread = thread_of_object(target);
    if (thread != NULL)
        wakeup_send(thread);
}

/* Stopping the world is slow but simple: the target cannot end, and is safe when it is marked. */
void thread_suspend(Thread *self, Handle target)
{
    world_stop(self, "ThreadSuspend");
    Thread *thread = thread_of_object(handle_get(target));
    if (thread != NULL) {
        fetch_or(&thread->state, STATE_SUSPENDED);
        safepoint_request_poll(thread);
    }
    world_resume(self);
    safepoint_poll(self);
}

void thread_resume(Thread *self, Handle target)
{
    world_stop(self, "ThreadResume");
    Thread *thread = thread_of_object(handle_get(target));
    if (thread != NULL)
        fetch_and(&thread->state, ~(uint32_t)STATE_SUSPENDED);
    world_resume(self);
}

void thread_stop(Thread *self, Handle target, Handle throwable)
{
    if (thread_of_object(handle_get(target)) == self) {
        throw_object(self, handle_get(throwable));
        return;
    }
    world_stop(self, "ThreadStop");
    Thread *thread = thread_of_object(handle_get(target));
    if (thread != NULL) {
        thread->asynchronous_exception = *throwable.cell;
        status_set_interrupted(self, thread, true);
        safepoint_request_poll(thread);
        wakeup_send(thread);
    }
    world_resume(self);
}
