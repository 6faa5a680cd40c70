/* threads/monitor_table.h: the inflated monitors, in a side table by the address of their objects.
 *
 * Lock:      each stripe of LOCK_MONITOR_TABLE guards one part of the table, and the queues of its monitors.
 * Invariant: an object's header says INFLATED exactly if the table holds a monitor for it. A monitor is freed
 *            only while the world is stopped, so a thread in the Java state may keep using one it has found.
 */
#pragma once

#include "threads/queue.h"

enum {
    MONITOR_LOCKED = 1,
    MONITOR_QUEUED = 2, /* `entrants` is not empty. */
    MONITOR_HEIR = 4,   /* A thread was woken to compete, and has neither won nor queued again. */
};

/* It names no owner: that is the thread whose stack of locks names the object. */
typedef struct Monitor {
    uint32_t word;
    Ref object;
    ThreadQueue entrants; /* Asleep until an exit makes them the heir. */
    ThreadQueue waiters;  /* The wait set (JLS 17.2). */
    struct Monitor *next; /* In its bucket. */
    bool awaited;         /* Used while deflating. */
} Monitor;

Monitor *monitor_table_find_or_inflate(Thread *self, Object *object, Ref ref);

/* Returns the object's monitor, which is inflated if need be. No GC. */
ALWAYS_INLINE Monitor *monitor_of(Thread *self, Object *object, Ref ref)
{
    Monitor *cached = self->monitor_cache[ref / 2 % MONITOR_CACHE_SIZE];
    return cached != NULL && cached->object == ref ? cached
                                                   : monitor_table_find_or_inflate(self, object, ref);
}

void monitor_lock_queues(const Monitor *monitor);
void monitor_unlock_queues(const Monitor *monitor);

/* Stops the world to deflate, if very many monitors have gathered since the last stop. May GC. */
void monitor_table_limit_growth(Thread *self);
