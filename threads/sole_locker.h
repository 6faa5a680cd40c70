/* threads/sole_locker.h: letting the only thread that enters monitors do so without atomic instructions.
 *
 * Those instructions are nearly all that an uncontended lock costs, and many programs lock on one thread for
 * long stretches. So a thread that has taken many thin locks stops the world and becomes the sole locker. The
 * next other thread that wants any monitor stops the world again and dismisses it. Those two stops order all
 * that came before them, so in between nobody can tell that the locks are plain stores.
 *
 * Invariant: while there is a sole locker, no other thread changes the lock bits of an object whose monitor
 * it does not hold. */
#pragma once

#include "threads/thread.h"

/* NULL if there is none. It changes only while the world is stopped, or when that thread ends. */
extern HIDDEN Thread *sole_locker;

/* After this many thin locks by compare-and-swap, a thread's next entry goes through the call below. */
#define LOCK_SWAPS_PER_ROUND 16384

COLD void sole_locker_reconsider(Thread *self);

/* Afterwards the thread may enter monitors until its next safepoint, or for as long as it carries a virtual
 * thread. May GC. */
ALWAYS_INLINE void sole_locker_settle(Thread *self)
{
    const Thread *sole = load_acquire(&sole_locker);
    if (unlikely(sole != NULL ? sole != self : self->lock_swaps >= LOCK_SWAPS_PER_ROUND))
        sole_locker_reconsider(self);
}

/* For a thread that is ending. No GC. */
void sole_locker_resign(Thread *self);
