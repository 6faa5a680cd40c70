/* threads/virtual_waiters.h: unmounted virtual threads in the queues of a monitor (JEP 491).
 *
 * They queue apart from platform threads, and have an heir of their own. A virtual heir runs only when a
 * carrier is free, and every carrier might be pinned among the same monitor's entrants.
 *
 *                  a notification                  an exit             its carrier
 *    IN_WAIT_SET -----------------> AMONG_ENTRANTS -------> HEIR ---------------------> it has the monitor
 *         |                           ^       ^               |                                ^
 *         |                           |       +---------------+ another thread was quicker     |
 *         +--- its carrier, after a timeout or an interrupt -----------------------------------+
 *
 * An heir is rescheduled through threads/unblocker.h. The library may also run a waiter at any other time,
 * which then only goes back to its queue.
 *
 * Lock: monitor_lock_queues. No GC. */
#pragma once

#include "threads/monitor_table.h"
#include "threads/status.h"

typedef enum WaiterPlace { NOWHERE, IN_WAIT_SET, AMONG_ENTRANTS, HEIR } WaiterPlace;

/* The queues are rings, known by their oldest member. */
typedef struct VirtualWaiter {
    struct VirtualWaiter *next, *previous;
    Monitor *monitor;
    Ref thread; /* A root while it is in a queue, and stale otherwise. */
    uint32_t ticket;
    WaiterPlace place;
    bool in_wait, notified; /* Whether it is inside Object.wait, and how that ended. */
} VirtualWaiter;

/* For the virtual thread that `self` carries, whose frames are frozen. The caller frees it once it
 * has won. */
VirtualWaiter *virtual_waiter_new(Thread *self, Object *object);

/* Joins the wait set, and gives up the monitor. Zero `millis` is no timeout. */
void virtual_waiter_wait(Thread *self, VirtualWaiter *waiter, int64_t millis);

/* Takes the monitor, or returns false having joined the entrants. */
bool virtual_waiter_compete(Thread *self, VirtualWaiter *waiter);

/* For threads/monitor.c. The second needs the lock, and a virtual thread in the wait set. */
void virtual_waiters_name_heir(Thread *self, Monitor *monitor);
void virtual_waiters_notify(Monitor *monitor);

/* The status of a VirtualThread that no carrier runs. */
ThreadStatus virtual_thread_status(const Object *virtual_thread);

void virtual_waiters_visit_roots(RefVisitor *visit, void *context);
