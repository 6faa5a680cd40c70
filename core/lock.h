/* core/lock.h: the VM's own locks, ranked in core/locks.def.
 *
 * A holder never reaches a safepoint or runs Java code. So a thread may wait for one of these locks
 * without leaving the Java state, and none is held while the world is stopped, except by the collector. */
#pragma once

#include "core/base.h"

typedef enum LockId {
#define VM_LOCK(id, stripes, name) LOCK_##id,
#include "core/locks.def"
    LOCK_COUNT
} LockId;

/* Takes the stripe that `hash` picks. A thread holds at most one stripe of a lock, unless it takes all. */
void lock_acquire_stripe(LockId lock, uint32_t hash);
void lock_release_stripe(LockId lock, uint32_t hash);

/* Takes every stripe; most locks have just one. */
void lock_acquire(LockId lock);
void lock_release(LockId lock);

/* What one lock has cost, over all its stripes. */
typedef struct LockStatistics {
    uint64_t acquisitions, contended, wait_nanos, hold_nanos;
} LockStatistics;

/* Set it, if at all, before the first thread is created. */
extern HIDDEN bool lock_statistics_enabled;

/* The clock of these statistics. It is always real time, since no program can see them. */
uint64_t lock_statistics_now(void);
LockStatistics lock_statistics(LockId lock);
const char *lock_name(LockId lock);

/* Debug builds check that the calling OS thread holds none of these locks. */
void lock_assert_none_held(void);
