/* threads/safepoint.c: stopping the world. See Note [Thread states]. */
#include "threads/safepoint.h"

#include "core/log.h"
#include "core/probes.h"
#include "threads/internal.h"
#include "threads/scheduler.h"

#include <inttypes.h>

#define ARRIVAL_SPINS 200

/* Held from the request of a stop to its end. */
static OsMutex stop_mutex;

/* Guarded by LOCK_THREAD_LIST. */
static bool stop_wanted;

/* The threads that have yet to arrive, and whether the stopper sleeps until they have. */
static uint32_t outstanding;
#define STOPPER_ASLEEP (UINT32_C(1) << 31)

/* Held threads all sleep on this count, so that one call wakes them. Woken one by one, the first could take
 * the stopper's processor while the rest were still held. */
static uint32_t resumptions;

static Thread *stopper;

/* Written by the stopper. */
static struct {
    unsigned depth;
    const char *reason;
    int64_t requested_at, reached_at, last_end;
} stop;
static SafepointStatistics statistics;

/* ---- The threads that are stopped */

void safepoint_arrive(void)
{
    if (fetch_add(&outstanding, -1) == (STOPPER_ASLEEP | 1))
        os_wake_one(&outstanding);
}

void safepoint_make_safe(Thread *thread)
{
    if ((fetch_or(&thread->state, STATE_SAFE) & (STATE_SAFE | STATE_HELD)) == STATE_HELD)
        safepoint_arrive();
}

static void leave_when_free_of(Thread *self, uint32_t obstacles)
{
    for (;;) {
        uint32_t resumptions_seen = load_volatile(&resumptions), state = load_volatile(&self->state);
        if ((state & STATE_SAFE) == 0)
            return;
        if ((state & obstacles) == 0)
            compare_and_swap(&self->state, &state, state & ~(STATE_SAFE | STATE_ASLEEP));
        else if (compare_and_swap(&self->state, &state, state | STATE_ASLEEP))
            os_wait(&resumptions, resumptions_seen, WAIT_FOREVER);
    }
}

void safepoint_wait_to_leave(Thread *self)
{
    vm_assert(safe_state_is_current(self));
    leave_when_free_of(self, STATE_HELD | STATE_SUSPENDED);
}

void safe_state_leave_unsuspended(Thread *self)
{
    leave_when_free_of(self, STATE_HELD);
}

void safepoint_poll(Thread *self)
{
    safepoint_assert_allowed(self);

    /* A requester changes the state first and the limit second, so this order misses no request. */
    store_volatile(&self->stack_limit, (uintptr_t)self->stack_low);
    if (load_volatile(&self->state) != 0) {
        safe_state_enter(self);
        safe_state_leave(self);
    }

    /* Only the interpreter's polls can throw it, so any other must leave the request standing. */
    if (self->asynchronous_exception != 0)
        safepoint_request_poll(self);
}

void safepoint_request_poll(Thread *target)
{
    store_volatile(&target->stack_limit, INTPTR_MAX);
}

void safepoint_admit(Thread *thread)
{
    store_volatile(&thread->state, stop_wanted ? STATE_SAFE | STATE_HELD : STATE_SAFE);
}

void safepoint_dismiss(Thread *self)
{
    if (exchange(&self->state, STATE_SAFE) & STATE_HELD)
        safepoint_arrive();
}

void safepoints_exclude(void)
{
    os_mutex_lock(&stop_mutex);
}

void safepoints_allow(void)
{
    os_mutex_unlock(&stop_mutex);
}

/* ---- The thread that stops them */

static void hold_others(Thread *self)
{
    lock_acquire(LOCK_THREAD_LIST);
    stop_wanted = true;

    /* Threads arrive while this is still counting them, so the count starts too high to reach zero. */
    const uint32_t surplus = STOPPER_ASLEEP / 2;
    uint32_t running = 0;
    store_volatile(&outstanding, surplus);
    FOR_EACH_THREAD (thread) {
        if (thread != self && (fetch_or(&thread->state, STATE_HELD) & STATE_SAFE) == 0) {
            safepoint_request_poll(thread);
            running++;
        }
    }
    fetch_add(&outstanding, running - surplus);
    lock_release(LOCK_THREAD_LIST);
}

/* See Note [Native code]. */
static void count_those_in_native_code(void)
{
    if (os_can_fence_others)
        os_fence_others();
    lock_acquire(LOCK_THREAD_LIST);
    FOR_EACH_THREAD (thread) {
        if (load_volatile(&thread->is_in_native_code))
            safepoint_make_safe(thread);
    }
    lock_release(LOCK_THREAD_LIST);
}

static void await_arrivals(void)
{
    for (unsigned spins = os_spinning_can_help() ? ARRIVAL_SPINS : 0; spins > 0; spins--) {
        if (load_acquire(&outstanding) == 0)
            return;
        spin_pause();
    }
    if (load_acquire(&outstanding) != 0)
        count_those_in_native_code();
    fetch_or(&outstanding, STOPPER_ASLEEP);
    for (uint32_t count; (count = load_volatile(&outstanding)) != STOPPER_ASLEEP;)
        os_wait(&outstanding, count, WAIT_FOREVER);
}

void world_stop(Thread *self, const char *reason)
{
    if (unlikely(scheduler != NULL))
        return;
    if (load_relaxed(&stopper) == self) {
        stop.depth++;
        return;
    }
    safe_state_enter(self);
    os_mutex_lock(&stop_mutex);
    safe_state_leave_unsuspended(self);

    stop.reason = reason;
    stop.requested_at = clock_monotonic_nanos();
    hold_others(self);
    await_arrivals();
    stop.reached_at = clock_monotonic_nanos();
    store_relaxed(&stopper, self);
    monitors_deflate_idle(self);
}

/* Returns whether the thread needs waking. */
static bool release(Thread *thread)
{
    uint32_t state = load_relaxed(&thread->state), next;
    do {
        bool wants_to_run = (state & (STATE_ASLEEP | STATE_SUSPENDED)) == STATE_ASLEEP;
        next = wants_to_run ? 0 : state & ~STATE_HELD;
    } while (!compare_and_swap(&thread->state, &state, next));
    return (state & STATE_ASLEEP) != 0;
}

static void record_stop(void)
{
    int64_t now = clock_monotonic_nanos();
    uint64_t reach = (uint64_t)(stop.reached_at - stop.requested_at),
             stopped = (uint64_t)(now - stop.reached_at);
    statistics.count++;
    statistics.reach_nanos += reach;
    statistics.longest_reach_nanos = MAX_OF(statistics.longest_reach_nanos, reach);
    statistics.stopped_nanos += stopped;
    statistics.longest_stopped_nanos = MAX_OF(statistics.longest_stopped_nanos, stopped);
    log_at(LOG_SAFEPOINT, LEVEL_INFO,
           "Safepoint \"%s\", Time since last: %" PRId64 " ns, Reaching safepoint: %" PRId64
           " ns, At safepoint: %" PRId64 " ns, Total: %" PRId64 " ns",
           stop.reason, stop.last_end == 0 ? 0 : stop.requested_at - stop.last_end,
           stop.reached_at - stop.requested_at, now - stop.reached_at, now - stop.requested_at);
    stop.last_end = now;
}

void world_resume(Thread *self)
{
    if (unlikely(scheduler != NULL))
        return;
    vm_assert(load_relaxed(&stopper) == self);
    if (stop.depth > 0) {
        stop.depth--;
        return;
    }
    record_stop();
    PROBE(world_resuming, stop.reason, stop.requested_at, stop.reached_at);
    store_relaxed(&stopper, NULL);

    lock_acquire(LOCK_THREAD_LIST);
    stop_wanted = false;
    bool any_asleep = false;
    FOR_EACH_THREAD (thread)
        any_asleep |= release(thread);
    fetch_add(&resumptions, 1);
    lock_release(LOCK_THREAD_LIST);

    /* Those that wake may keep this thread from its processor for long, and one of them may need a stop. */
    os_mutex_unlock(&stop_mutex);
    if (any_asleep)
        os_wake_all(&resumptions);
}

SafepointStatistics safepoint_statistics(void)
{
    return statistics;
}

bool world_is_stopped(void)
{
    return load_relaxed(&stopper) != NULL;
}
