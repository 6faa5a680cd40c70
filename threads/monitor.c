/* threads/monitor.c: entering, exiting, waiting and notifying (JLS 17.1, 17.2).
 *
 * An exit hands nothing over. It frees the monitor and wakes one entrant, the heir, to compete with whoever
 * is running; while there is an heir, exits wake no one else. So a busy monitor stays with a thread that has
 * a processor, and the rest sleep. Notifying only moves a waiter to the entrants, to be woken by an exit.
 *
 * Invariant: if a monitor is free and has entrants, then it has an heir, or a thread is about to name one. */
#include "threads/monitor.h"

#include "core/options.h"
#include "core/run_state.h"
#include "core/scratch.h"
#include "threads/error.h"
#include "threads/internal.h"
#include "threads/monitor_table.h"
#include "threads/scheduler.h"
#include "threads/status.h"
#include "threads/virtual_waiters.h"
#include "threads/wakeup.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_LOCK_CAPACITY 15

/* Each look at a busy monitor takes its cache line from the owner, so the looks get rarer. */
#define FIRST_BACKOFF 16
#define LAST_BACKOFF 256

/* ---- A thread's stack of locks */

/* Lets `thread` use thin_lock.h's inline calls, unless a probe or a flag needs the full ones. */
static void choose_calls(Thread *thread)
{
    bool watched =
        probes.monitor_entered != NULL || probes.monitor_exiting != NULL || probes.run_state_changing != NULL;
    bool inline_calls = !watched && !lock_statistics_enabled && options.Monitors == MONITORS_THIN;
    HeldLock *end = thread->locks + thread->lock_capacity;
    thread->locks_floor = inline_calls ? thread->locks : end;
    thread->locks_end = inline_calls ? end : thread->locks;
}

static void resize_lock_stack(Thread *thread, uint32_t capacity)
{
    size_t count = thread->locks == NULL ? 0 : (size_t)(thread->locks_top - thread->locks);
    HeldLock *block = native_resize(thread->locks == NULL ? NULL : thread->locks - 1,
                                    (capacity + (size_t)1) * sizeof *block);
    block[0] = (HeldLock){0};
    thread->locks = block + 1;
    thread->locks_top = thread->locks + count;
    thread->lock_capacity = capacity;
    choose_calls(thread);
}

void lock_stack_create(Thread *thread)
{
    resize_lock_stack(thread, FIRST_LOCK_CAPACITY);
}

void lock_stack_release(Thread *thread)
{
    sole_locker_resign(thread);
    free(thread->locks - 1);
}

ALWAYS_INLINE void push_lock(Thread *self, HeldLock lock)
{
    if (unlikely(self->locks_top == self->locks + self->lock_capacity))
        resize_lock_stack(self, 2 * self->lock_capacity + 1);
    *self->locks_top++ = lock;
}

void lock_stack_push(Thread *self, HeldLock lock)
{
    push_lock(self, lock);
}

ALWAYS_INLINE HeldLock *newest_lock_on(const Thread *thread, Ref ref)
{
    for (HeldLock *lock = thread->locks_top; lock-- != thread->locks;) {
        if (lock->object == ref)
            return lock;
    }
    return NULL;
}

bool monitor_is_held(const Thread *thread, const Object *object)
{
    Ref ref = ref_encode(object);
    return (load_relaxed(&object->header) & HEADER_LOCK_MASK) != HEADER_UNLOCKED &&
           thread->blocked_on != ref && newest_lock_on(thread, ref) != NULL;
}

/* ---- Statistics. Adding each hold's end and subtracting its start needs no memory of the start. */

ALWAYS_INLINE void count_hold_begins(Thread *self)
{
    if (unlikely(lock_statistics_enabled)) {
        self->events.monitors.acquisitions++;
        self->events.monitors.hold_nanos -= lock_statistics_now();
        self->events.monitors_held++;
    }
}

ALWAYS_INLINE void count_hold_ends(Thread *self)
{
    if (unlikely(lock_statistics_enabled)) {
        self->events.monitors.hold_nanos += lock_statistics_now();
        self->events.monitors_held--;
    }
}

void monitor_note_taken(Thread *self, Object *object)
{
    count_hold_begins(self);
    PROBE(monitor_entered, self, object);
}

void monitor_note_wait(Thread *self, Object *object)
{
    PROBE(monitor_exiting, self, object);
    self->events.waits++;
    count_hold_ends(self);
}

/* ---- Taking and freeing an inflated monitor */

/* One step of a busy wait. Returns false when it is time to sleep instead. */
static bool back_off(const Thread *self, unsigned *pauses)
{
    if (*pauses > LAST_BACKOFF || safepoint_requested(self) || !os_spinning_can_help())
        return false;
    for (unsigned i = 0; i < *pauses; i++)
        spin_pause();
    *pauses *= 2;
    return true;
}

static bool spin_to_acquire(Thread *self, Monitor *monitor, uint32_t heir)
{
    unsigned pauses = FIRST_BACKOFF;
    do {
        if (monitor_try_acquire(monitor, heir))
            return true;
    } while (back_off(self, &pauses));
    return false;
}

/* Returns false if the monitor is free, for then no exit would come to wake this thread. */
static bool join_entrants(Thread *self, Monitor *monitor, uint32_t heir)
{
    monitor_lock_queues(monitor);
    uint32_t word = load_relaxed(&monitor->word);
    bool joined =
        (word & MONITOR_LOCKED) && compare_and_swap(&monitor->word, &word, (word | MONITOR_QUEUED) & ~heir);
    if (joined)
        queue_append(&monitor->entrants, self);
    monitor_unlock_queues(monitor);
    return joined;
}

static NOINLINE void name_heir(Monitor *monitor)
{
    Thread *heir = NULL;
    monitor_lock_queues(monitor);
    if ((load_relaxed(&monitor->word) & (MONITOR_QUEUED | MONITOR_HEIR)) == MONITOR_QUEUED) {
        heir = monitor->entrants.first;
        fetch_add(&monitor->word, heir->queue_next == NULL ? MONITOR_HEIR - MONITOR_QUEUED : MONITOR_HEIR);
        queue_remove(&monitor->entrants, heir);
    }
    monitor_unlock_queues(monitor);
    if (heir != NULL)
        wakeup_send(heir);
}

void monitor_give_up(Thread *self, Monitor *monitor, uint32_t role)
{
    uint32_t word = fetch_add(&monitor->word, -role) - role;
    uint32_t wanted = word & MONITOR_LOCKED ? 0 : monitor_heirs_wanted(word);
    if (wanted & MONITOR_QUEUED)
        name_heir(monitor);
    if (wanted & MONITOR_VIRTUAL_QUEUED)
        virtual_waiters_name_heir(self, monitor);
}

/* Returns MONITOR_HEIR, or 0 if the thread was suspended: others must not wait for it meanwhile. May GC. */
static uint32_t await_turn(Thread *self, Monitor *monitor)
{
    while (load_acquire(&self->queue) != NULL)
        wakeup_await_unsuspended(self, WAIT_FOREVER);
    if (likely((load_relaxed(&self->state) & STATE_SUSPENDED) == 0))
        return MONITOR_HEIR;
    monitor_give_up(self, monitor, MONITOR_HEIR);
    safepoint_poll(self);
    return 0;
}

static void begin_blocking(Thread *self, Monitor *monitor, ThreadStatus status)
{
    self->monitor = monitor;
    self->blocked_on = monitor->object;
    status_set(self, self, status);
}

/* Competes until it has the monitor. May GC. */
static void finish_blocking(Thread *self, Monitor *monitor, uint32_t heir)
{
    while (!spin_to_acquire(self, monitor, heir)) {
        status_set(self, self, STATUS_BLOCKED);
        if (join_entrants(self, monitor, heir)) {
            self->events.entry_sleeps++;
            heir = await_turn(self, monitor);
        }
    }
    self->monitor = NULL;
    self->blocked_on = 0;
    status_set(self, self, STATUS_RUNNABLE);
}

/* ---- Entering and exiting */

/* Takes the monitor in either form, if it is free. No GC. */
ALWAYS_INLINE bool try_lock(Thread *self, Object *object, Ref ref)
{
    uint64_t header = load_relaxed(&object->header);
    if ((header & HEADER_INFLATED) || options.Monitors == MONITORS_INFLATED)
        return monitor_try_acquire(monitor_of(self, object, ref), 0);
    return (header & HEADER_THIN) == 0 &&
           run_state_compare_and_swap(self, &object->header, &header, header | HEADER_THIN);
}

/* May GC. */
static NOINLINE void lock_contended(Thread *self, Object *object, Ref ref)
{
    for (unsigned pauses = FIRST_BACKOFF;
         (load_relaxed(&object->header) & HEADER_INFLATED) == 0 && back_off(self, &pauses);) {
        if (try_lock(self, object, ref))
            return;
    }
    Monitor *monitor = monitor_of(self, object, ref);
    begin_blocking(self, monitor, self->status);
    finish_blocking(self, monitor, 0);
}

static COLD void lock_contended_and_count(Thread *self, Object *object, Ref ref)
{
    uint64_t start = lock_statistics_now();
    lock_contended(self, object, ref);
    self->events.monitors.contended++;
    self->events.monitors.wait_nanos += lock_statistics_now() - start;
}

static NOINLINE void enter_under_scheduler(Thread *self, Handle handle, uint32_t frame)
{
    bool recursive = newest_lock_on(self, *handle.cell) != NULL;
    if (!recursive)
        scheduler->lock(self, handle_get(handle));
    push_lock(self, (HeldLock){*handle.cell, frame, recursive});
}

ALWAYS_INLINE void record_entry(Thread *self, Handle handle, uint32_t frame, bool recursive)
{
    if (recursive)
        self->events.recursive_entries++;
    else
        count_hold_begins(self);
    push_lock(self, (HeldLock){*handle.cell, frame, recursive});
    PROBE(monitor_entered, self, handle_get(handle));
}

bool monitor_enter_if_free(Thread *self, Handle handle, uint32_t frame)
{
    bool taken = try_lock(self, handle_get(handle), *handle.cell);
    if (!taken && newest_lock_on(self, *handle.cell) == NULL)
        return false;
    record_entry(self, handle, frame, !taken);
    return true;
}

void monitor_enter(Thread *self, Handle handle, uint32_t frame)
{
    if (unlikely(scheduler != NULL)) {
        enter_under_scheduler(self, handle, frame);
        return;
    }
    if (options.Monitors == MONITORS_INFLATED)
        monitor_table_limit_growth(self);
    sole_locker_settle(self);
    Ref ref = *handle.cell;
    Object *object = ref_decode_nonnull(ref);
    bool recursive = false;
    if (!try_lock(self, object, ref)) {
        recursive = newest_lock_on(self, ref) != NULL;
        if (!recursive)
            (lock_statistics_enabled ? lock_contended_and_count : lock_contended)(self, object, ref);
    }
    record_entry(self, handle, frame, recursive);
}

ALWAYS_INLINE void unlock(Thread *self, Object *object, Ref ref)
{
    if (unlikely(scheduler != NULL)) {
        scheduler->unlock(self, object);
        return;
    }
    count_hold_ends(self);
    uint64_t header = load_relaxed(&object->header);
    while (header & HEADER_THIN) {
        if (run_state_compare_and_swap(self, &object->header, &header, header - HEADER_THIN))
            return;
    }
    monitor_give_up(self, monitor_of(self, object, ref), MONITOR_LOCKED);
}

static COLD bool throw_not_owner(Thread *self)
{
    throw_new(self, ERROR_IllegalMonitorStateException, "current thread is not owner");
    return false;
}

bool monitor_exit(Thread *self, Object *object)
{
    Ref ref = ref_encode(object);
    HeldLock *lock = newest_lock_on(self, ref);
    if (lock == NULL)
        return throw_not_owner(self);
    PROBE(monitor_exiting, self, object);
    bool recursive = lock->recursive;
    if (unlikely(lock != --self->locks_top)) /* JNI and hand-written bytecode may exit in any order. */
        memmove(lock, lock + 1, (size_t)(self->locks_top - lock) * sizeof *lock);
    if (!recursive)
        unlock(self, object, ref);
    return true;
}

void monitors_exit_all(Thread *self)
{
    while (self->locks_top != self->locks)
        monitor_exit(self, ref_decode_nonnull(self->locks_top[-1].object));
}

/* ---- Waiting and notifying */

/* Returns whether a notification came first. If so it is never lost: the wait returns normally, and an
 * interrupt stays pending (JLS 17.2.4). May GC. */
static bool await_notification(Thread *self, Monitor *monitor, int64_t deadline)
{
    while (load_acquire(&self->queue) == &monitor->waiters) {
        if (status_is_interrupted(self) || clock_has_passed(deadline)) {
            monitor_lock_queues(monitor);
            bool notified = self->queue != &monitor->waiters;
            if (!notified)
                queue_remove(&monitor->waiters, self);
            monitor_unlock_queues(monitor);
            return notified;
        }
        wakeup_await_unsuspended(self, deadline);
    }
    return true;
}

bool monitor_wait(Thread *self, Handle object, int64_t nanos)
{
    if (!monitor_is_held(self, handle_get(object)))
        return throw_not_owner(self);
    if (unlikely(scheduler != NULL))
        return scheduler->wait(self, handle_get(object), nanos);
    if (status_throw_if_interrupted(self, NULL))
        return false;
    monitor_table_limit_growth(self);
    int64_t deadline = clock_deadline_after(nanos);
    monitor_note_wait(self, handle_get(object));

    Monitor *monitor = monitor_of(self, handle_get(object), *object.cell);
    begin_blocking(self, monitor,
                   nanos == WAIT_FOREVER ? STATUS_IN_OBJECT_WAIT : STATUS_IN_OBJECT_WAIT_TIMED);
    monitor_lock_queues(monitor);
    self->wait_ticket = monitor->tickets++;
    queue_append(&monitor->waiters, self);
    monitor_unlock_queues(monitor);
    monitor_give_up(self, monitor, MONITOR_LOCKED);

    bool notified = await_notification(self, monitor, deadline);
    if (!notified)
        safepoint_poll(self); /* A suspended thread must not take the monitor. */
    finish_blocking(self, monitor, notified ? await_turn(self, monitor) : 0);
    monitor_note_taken(self, handle_get(object));
    return notified || !status_throw_if_interrupted(self, NULL);
}

/* Moves the thread that has waited longest to the entrants. Returns false if none waits. */
static bool notify_one(Thread *self, Monitor *monitor)
{
    Thread *waiter = monitor->waiters.first;
    const VirtualWaiter *rival = monitor->virtual_waiters;
    if (rival != NULL && (waiter == NULL || (int32_t)(rival->ticket - waiter->wait_ticket) < 0)) {
        virtual_waiters_notify(monitor);
    } else if (waiter != NULL) {
        status_set(self, waiter, STATUS_BLOCKED);
        queue_move(&monitor->waiters, &monitor->entrants, waiter);
    } else {
        return false;
    }
    self->events.notifications++;
    return true;
}

bool monitor_notify(Thread *self, Object *object, bool all)
{
    if (!monitor_is_held(self, object))
        return throw_not_owner(self);
    if (unlikely(scheduler != NULL)) {
        scheduler->notify(self, object, all);
        return true;
    }
    if (load_relaxed(&object->header) & HEADER_THIN)
        return true; /* Waiting would have inflated it. */
    Monitor *monitor = monitor_of(self, object, ref_encode(object));
    if (queue_is_empty(&monitor->waiters) && load_relaxed(&monitor->virtual_waiters) == NULL)
        return true;

    monitor_lock_queues(monitor);
    while (notify_one(self, monitor) && all)
        continue;
    if (!queue_is_empty(&monitor->entrants))
        fetch_or(&monitor->word, MONITOR_QUEUED);
    monitor_unlock_queues(monitor);
    return true;
}
