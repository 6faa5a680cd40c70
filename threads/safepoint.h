/* threads/safepoint.h: stopping the world.
 *
 * A thread is in the Java state, where it may touch the heap and must poll, or in the safe state, where it
 * does neither and counts as stopped. All of the VM's C code runs in the Java state unless it says otherwise.
 */
#pragma once

#include "threads/thread.h"

ALWAYS_INLINE bool safepoint_requested(const Thread *self)
{
    return unlikely(load_relaxed(&self->stack_limit) == UINTPTR_MAX);
}

/* Waits out a stop, if one is wanted, and puts `stack_limit` back. May GC. */
void safepoint_poll(Thread *self);

/* Makes `target`'s next poll fire although no stop is wanted. */
void safepoint_request_poll(Thread *target);

/* Around native code and anything that blocks. Leaving waits for the end of a stop, so it May GC. */
void safe_state_enter(Thread *self);
void safe_state_leave(Thread *self);

/* Returns when every other thread is stopped. Another thread's stop may come first. May GC. */
void world_stop(Thread *self, const char *reason);
void world_resume(Thread *self);
bool world_is_stopped(void);

/* Debug builds check that no collection can happen in between. */
ALWAYS_INLINE void no_gc_begin(Thread *self)
{
    self->no_gc_depth++;
}

ALWAYS_INLINE void no_gc_end(Thread *self)
{
    self->no_gc_depth--;
}
