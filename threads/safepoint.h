/* threads/safepoint.h: stopping the world.
 *
 * A thread is in the Java state, where it may touch the heap and must poll, or in the safe state, where it
 * does neither and counts as stopped. All of the VM's C code runs in the Java state unless it says otherwise.
 *
 * Note [Thread states]. One word for each thread decides, changed only by atomic operations:
 *
 *             the thread enters or leaves
 *     (Java) <---------------------------> SAFE
 *       |                                   |  the stopper adds HELD, and waits for those it found in Java
 *       v       the thread arrives          v               the thread tries to leave
 *      HELD ------------------------> SAFE | HELD ----------------------------------> SAFE | HELD | ASLEEP
 *
 * Resuming takes HELD away, and puts a thread that is ASLEEP straight into the Java state, so that one stop
 * after another cannot starve it. SUSPENDED keeps a thread from leaving just as HELD does.
 *
 * Note [Native code]. Most calls of native code take less time than two atomic operations. So the thread only
 * raises or lowers `is_in_native_code`, and then reads its state; it adds SAFE only if that is not zero. A
 * stopper that has added HELD and is kept waiting makes every thread run a fence. From then on, either a
 * thread sees HELD or the stopper sees its flag, and adds SAFE for it. Whoever adds SAFE first counts the
 * arrival. */
#pragma once

#include "core/lock.h"
#include "threads/thread.h"

enum { STATE_SAFE = 1, STATE_HELD = 2, STATE_SUSPENDED = 4, STATE_ASLEEP = 8 };

ALWAYS_INLINE bool safepoint_requested(const Thread *self)
{
    return unlikely(load_relaxed(&self->stack_limit) == INTPTR_MAX);
}

/* Waits out a stop, if one is wanted, and puts `stack_limit` back. May GC. */
void safepoint_poll(Thread *self);

/* Makes `target`'s next poll fire although no stop is wanted. */
void safepoint_request_poll(Thread *target);

/* The slow halves of the two calls below. */
void safepoint_arrive(void);
void safepoint_wait_to_leave(Thread *self);

/* Debug builds check that a collection may happen here. */
ALWAYS_INLINE void safepoint_assert_allowed(const Thread *self)
{
#ifdef HEDDLE_DEBUG
    vm_check(!self->is_in_native_code && (load_relaxed(&self->state) & STATE_SAFE) == 0);
    lock_assert_none_held();
#endif
}

/* Around anything that blocks. Leaving waits for the end of a stop, so it May GC. */
ALWAYS_INLINE void safe_state_enter(Thread *self)
{
    safepoint_assert_allowed(self);
    if (unlikely(fetch_add(&self->state, STATE_SAFE) & STATE_HELD))
        safepoint_arrive();
}

ALWAYS_INLINE void safe_state_leave(Thread *self)
{
    uint32_t state = STATE_SAFE;
    if (unlikely(!compare_and_swap(&self->state, &state, 0)))
        safepoint_wait_to_leave(self);
}

/* Adds SAFE to the state of a thread that is in native code, unless that has been done. */
void safepoint_make_safe(Thread *thread);

/* Sets the flag of Note [Native code], and returns whether the state needs attention. */
ALWAYS_INLINE bool native_code_flag(Thread *self, bool value)
{
    store_release(&self->is_in_native_code, value);
    if (likely(os_can_fence_others))
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    else
        fence_full();
    return unlikely(load_acquire(&self->state) != 0);
}

/* The same as the two above, for native code. Leaving is harmless in the Java state, and May GC. */
ALWAYS_INLINE void native_code_enter(Thread *self)
{
    safepoint_assert_allowed(self);
    if (native_code_flag(self, true))
        safepoint_make_safe(self);
}

ALWAYS_INLINE void native_code_leave(Thread *self)
{
    if (native_code_flag(self, false)) {
        safepoint_make_safe(self);
        safepoint_wait_to_leave(self);
    }
}

/* Whether the calling thread, `self`, is in the safe state. */
ALWAYS_INLINE bool safe_state_is_current(const Thread *self)
{
    return self->is_in_native_code || (load_relaxed(&self->state) & STATE_SAFE) != 0;
}

/* Returns when every other thread is stopped. Another thread's stop may come first. Stops nest.
 * One that is never resumed holds every other thread, and any that attaches, until the process ends.
 * May GC. */
void world_stop(Thread *self, const char *reason);
void world_resume(Thread *self);
bool world_is_stopped(void);
