/* threads/virtual_waiters.c: the queues of virtual threads, and the VM's part in VirtualThread.state. */
#include "threads/virtual_waiters.h"

#include "core/class.h"
#include "core/scratch.h"
#include "core/vm.h"
#include "threads/unblocker.h"

/* It spares other programs' collections a pass over the monitors. */
static bool any_has_waited;

#define FIELD(Type, thread, name) \
    ((Type *)((char *)ref_decode_nonnull(thread) + KNOWN_OFFSET(VirtualThread, name)))

/* One of the class's own constants. */
#define STATE(name) (*FIELD(int32_t, LOADED_CLASS(VirtualThread)->mirror, name))

ThreadStatus virtual_thread_status(const Object *virtual_thread)
{
    int32_t state = load_volatile(FIELD(int32_t, ref_encode(virtual_thread), state)) & ~STATE(SUSPENDED);
    if (state == STATE(NEW) || state == STATE(TERMINATED))
        return state == STATE(NEW) ? STATUS_NEW : STATUS_TERMINATED;
    if (state == STATE(PARKED) || state == STATE(TIMED_PARKED))
        return state == STATE(PARKED) ? STATUS_PARKED : STATUS_PARKED_TIMED;
    if (JDK_UNMOUNTS_IN_MONITORS && (state == STATE(WAIT) || state == STATE(TIMED_WAIT)))
        return state == STATE(WAIT) ? STATUS_IN_OBJECT_WAIT : STATUS_IN_OBJECT_WAIT_TIMED;
    if (JDK_UNMOUNTS_IN_MONITORS && (state == STATE(BLOCKING) || state == STATE(BLOCKED)))
        return STATUS_BLOCKED;
    return STATUS_RUNNABLE;
}

static void ring_append(VirtualWaiter **ring, VirtualWaiter *waiter, WaiterPlace place)
{
    VirtualWaiter *oldest = *ring;
    waiter->place = place;
    waiter->next = oldest == NULL ? waiter : oldest;
    waiter->previous = oldest == NULL ? waiter : oldest->previous;
    waiter->next->previous = waiter->previous->next = waiter;
    store_relaxed(ring, waiter->next);
}

static void ring_remove(VirtualWaiter **ring, VirtualWaiter *waiter, WaiterPlace place)
{
    waiter->place = place;
    waiter->previous->next = waiter->next;
    waiter->next->previous = waiter->previous;
    if (*ring == waiter)
        store_relaxed(ring, waiter->next == waiter ? NULL : waiter->next);
}

VirtualWaiter *virtual_waiter_new(Thread *self, Object *object)
{
    if (!load_relaxed(&any_has_waited))
        store_relaxed(&any_has_waited, true);
    VirtualWaiter *waiter = native_resize(NULL, sizeof *waiter);
    *waiter = (VirtualWaiter){.monitor = monitor_of(self, object, ref_encode(object))};
    return waiter;
}

void virtual_waiter_wait(Thread *self, VirtualWaiter *waiter, int64_t millis)
{
    Monitor *monitor = waiter->monitor;
    Ref thread = waiter->thread = self->mounted;
    waiter->in_wait = true;
    store_relaxed(FIELD(int64_t, thread, timeout), millis);
    store_relaxed(FIELD(uint8_t, thread, notified), false);
    store_release(FIELD(int32_t, thread, state), millis == 0 ? STATE(WAITING) : STATE(TIMED_WAITING));

    monitor_lock_queues(monitor);
    waiter->ticket = monitor->tickets++;
    ring_append(&monitor->virtual_waiters, waiter, IN_WAIT_SET);
    monitor_unlock_queues(monitor);
    monitor_give_up(self, monitor, MONITOR_LOCKED);
}

/* Returns whether it took the monitor. */
static bool acquire_or_queue(Monitor *monitor, VirtualWaiter *waiter)
{
    uint32_t heir = waiter->place == HEIR ? MONITOR_VIRTUAL_HEIR : 0, word = load_relaxed(&monitor->word),
             gained;
    do
        gained = word & MONITOR_LOCKED ? MONITOR_VIRTUAL_QUEUED : MONITOR_LOCKED;
    while (!compare_and_swap(&monitor->word, &word, (word | gained) & ~heir));
    if (gained == MONITOR_VIRTUAL_QUEUED)
        ring_append(&monitor->virtual_entrants, waiter, AMONG_ENTRANTS);
    return gained == MONITOR_LOCKED;
}

bool virtual_waiter_compete(Thread *self, VirtualWaiter *waiter)
{
    Monitor *monitor = waiter->monitor;
    monitor_lock_queues(monitor);
    waiter->thread = self->mounted;
    if (waiter->place == IN_WAIT_SET)
        ring_remove(&monitor->virtual_waiters, waiter, NOWHERE);
    bool has_won = waiter->place != AMONG_ENTRANTS && acquire_or_queue(monitor, waiter);
    monitor_unlock_queues(monitor);
    if (!has_won)
        store_volatile(FIELD(int32_t, self->mounted, state), STATE(BLOCKING));
    return has_won;
}

void virtual_waiters_name_heir(Thread *self, Monitor *monitor)
{
    Ref thread = 0;
    monitor_lock_queues(monitor);
    if (monitor_heirs_wanted(load_relaxed(&monitor->word)) & MONITOR_VIRTUAL_QUEUED) {
        VirtualWaiter *heir = monitor->virtual_entrants;
        thread = heir->thread;
        fetch_add(&monitor->word, MONITOR_VIRTUAL_HEIR - (heir->next == heir ? MONITOR_VIRTUAL_QUEUED : 0));
        ring_remove(&monitor->virtual_entrants, heir, HEIR);
    }
    monitor_unlock_queues(monitor);
    if (thread != 0)
        unblocker_add(self, thread);
}

/* A thread that is still unmounting, or whose stack is being read, sees `notified` afterwards. */
void virtual_waiters_notify(Monitor *monitor)
{
    VirtualWaiter *waiter = monitor->virtual_waiters;
    ring_remove(&monitor->virtual_waiters, waiter, NOWHERE);
    ring_append(&monitor->virtual_entrants, waiter, AMONG_ENTRANTS);
    fetch_or(&monitor->word, MONITOR_VIRTUAL_QUEUED);
    waiter->notified = true;
    store_volatile(FIELD(uint8_t, waiter->thread, notified), true);
    int32_t *state = FIELD(int32_t, waiter->thread, state), found = load_volatile(state);
    if (found == STATE(WAIT) || found == STATE(TIMED_WAIT))
        compare_and_swap(state, &found, STATE(BLOCKED));
}

typedef struct Visit {
    RefVisitor *visit;
    void *context;
} Visit;

static void visit_ring(VirtualWaiter *oldest, const Visit *visit)
{
    for (VirtualWaiter *waiter = oldest; waiter != NULL;
         waiter = waiter->next == oldest ? NULL : waiter->next)
        visit->visit(&waiter->thread, visit->context);
}

static void visit_monitor(Monitor *monitor, void *visit)
{
    visit_ring(monitor->virtual_entrants, visit);
    visit_ring(monitor->virtual_waiters, visit);
}

void virtual_waiters_visit_roots(RefVisitor *visit, void *context)
{
    if (any_has_waited)
        monitors_each(visit_monitor, &(Visit){visit, context});
    unblocker_visit_roots(visit, context);
}
