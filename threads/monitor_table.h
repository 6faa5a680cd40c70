/* threads/monitor_table.h: the inflated monitors, in a side table by the address of their objects.
 *
 * Lock:      each stripe of LOCK_MONITOR_TABLE guards one part of the table, and the queues of its monitors.
 * Invariant: an object's header says INFLATED exactly if the table holds a monitor for it. A monitor is freed
 *            only while the world is stopped, so a thread in the Java state may keep using one it has found.
 */
#pragma once

#include "threads/queue.h"

#define MONITOR_HEIR_SHIFT 2 /* From a queue's QUEUED bit to its HEIR bit. */

enum {
    MONITOR_LOCKED = 1,
    MONITOR_QUEUED = 2, /* `entrants` is not empty. */
    MONITOR_VIRTUAL_QUEUED = 4,
    /* A thread was woken to compete, and has neither won nor queued again. */
    MONITOR_HEIR = MONITOR_QUEUED << MONITOR_HEIR_SHIFT,
    MONITOR_VIRTUAL_HEIR = MONITOR_VIRTUAL_QUEUED << MONITOR_HEIR_SHIFT,
};

/* Which of the two queues of entrants have threads and no heir, as their QUEUED bits. */
ALWAYS_INLINE uint32_t monitor_heirs_wanted(uint32_t word)
{
    return word & ~(word >> MONITOR_HEIR_SHIFT) & (MONITOR_QUEUED | MONITOR_VIRTUAL_QUEUED);
}

/* It names no owner: that is the thread whose stack of locks names the object. */
typedef struct Monitor {
    uint32_t word;
    Ref object;
    ThreadQueue entrants;                                     /* Asleep until an exit makes them the heir. */
    ThreadQueue waiters;                                      /* The wait set (JLS 17.2). */
    struct VirtualWaiter *virtual_entrants, *virtual_waiters; /* See threads/virtual_waiters.h. */
    struct Monitor *next;                                     /* In its bucket. */
    uint32_t tickets;                                         /* How many threads have joined the wait set. */
    bool awaited;                                             /* Used while deflating. */
} Monitor;

#define MONITOR_CACHE_BITS 10
#define MONITOR_CACHE_MULTIPLIER UINT32_C(0x9e3779b9)

/* The monitors that were looked up last, so that finding them again takes no lock. Each stop empties it. */
extern HIDDEN Monitor *monitor_cache[1 << MONITOR_CACHE_BITS];

ALWAYS_INLINE Monitor **monitor_cache_cell(Ref ref)
{
    return &monitor_cache[ref * MONITOR_CACHE_MULTIPLIER >> (32 - MONITOR_CACHE_BITS)];
}

/* Returns the object's monitor if it is inflated and in the cache, and else NULL. No GC. */
ALWAYS_INLINE Monitor *monitor_if_cached(Ref ref)
{
    Monitor *monitor = load_acquire(monitor_cache_cell(ref));
    return monitor != NULL && monitor->object == ref ? monitor : NULL;
}

Monitor *monitor_table_find_or_inflate(Thread *self, Object *object, Ref ref);

/* Returns the object's monitor, which is inflated if need be. No GC. */
ALWAYS_INLINE Monitor *monitor_of(Thread *self, Object *object, Ref ref)
{
    Monitor *cached = monitor_if_cached(ref);
    return cached != NULL ? cached : monitor_table_find_or_inflate(self, object, ref);
}

/* `heir` is MONITOR_HEIR if this thread is the heir, and else 0. */
ALWAYS_INLINE bool monitor_try_acquire(Monitor *monitor, uint32_t heir)
{
    uint32_t word = load_relaxed(&monitor->word);
    return (word & MONITOR_LOCKED) == 0 &&
           compare_and_swap(&monitor->word, &word, (word | MONITOR_LOCKED) & ~heir);
}

/* Declines if an entrant has to be woken. */
ALWAYS_INLINE bool monitor_try_release(Monitor *monitor)
{
    uint32_t word = load_relaxed(&monitor->word);
    return monitor_heirs_wanted(word) == 0 && compare_and_swap(&monitor->word, &word, word - MONITOR_LOCKED);
}

/* Gives up being the owner or an heir, whichever `role` names. No GC. */
void monitor_give_up(Thread *self, Monitor *monitor, uint32_t role);

/* The world must be stopped. */
void monitors_each(void (*visit)(Monitor *monitor, void *context), void *context);

void monitor_lock_queues(const Monitor *monitor);
void monitor_unlock_queues(const Monitor *monitor);

/* Stops the world to deflate, if very many monitors have gathered since the last stop. May GC. */
void monitor_table_limit_growth(Thread *self);
