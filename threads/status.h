/* threads/status.h: what a thread is doing, as Thread.getState, thread dumps and ThreadMXBean see it. */
#pragma once

#include "threads/thread.h"

/* The values of Thread.threadStatus, which are sums of JVMTI's state bits. */
typedef enum ThreadStatus {
    STATUS_NEW = 0,
    STATUS_TERMINATED = 0x002,
    STATUS_RUNNABLE = 0x005,
    STATUS_SLEEPING = 0x0e1,
    STATUS_IN_OBJECT_WAIT = 0x191,
    STATUS_IN_OBJECT_WAIT_TIMED = 0x1a1,
    STATUS_PARKED = 0x291,
    STATUS_PARKED_TIMED = 0x2a1,
    STATUS_BLOCKED = 0x401,
} ThreadStatus;

static inline bool status_is_parked(ThreadStatus status)
{
    return status == STATUS_PARKED || status == STATUS_PARKED_TIMED;
}

/* Sets the status here and in the java.lang.Thread, and keeps the thread's `blocked` and `waited` totals.
 * `thread` is the current one, unstarted, or a waiter that the current one is notifying. No GC. */
void status_set(Thread *self, Thread *thread, ThreadStatus status);

/* Whether those totals include times: ThreadMXBean's contention monitoring. */
void threads_time_contention(bool enabled);
bool threads_contention_is_timed(void);

/* With the wait that is going on. The thread is stopped. */
int64_t wait_totals_nanos(const WaitTotals *totals);

/* Thread.interrupted, the field. No GC. */
bool status_is_interrupted(const Thread *self);
void status_set_interrupted(Thread *self, Thread *thread, bool interrupted);

/* If the thread was interrupted, clears that, throws and returns true. `message` may be NULL. No GC. */
bool status_throw_if_interrupted(Thread *self, const char *message);
