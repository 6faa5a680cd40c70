/* threads/thin_lock.h: entering and exiting without contention. A thin lock is two bits of the header and an
 * entry on the owner's stack of locks.
 *
 *              owner enters                any thread contends, or the owner waits
 *   UNLOCKED  <------------->  THIN  ----------------------------------------------->  INFLATED
 *       ^      owner exits                                                                 |
 *       +----------------------------- a stop of the world, if it is idle ----------------+
 *
 * Invariant: a thread holds an object's monitor exactly if its stack of locks names the object, unless it is
 * inside Object.wait on it. The oldest such entry is the only one that is not `recursive`. Inflating changes
 * no stack. */
#pragma once

#include "threads/monitor_table.h"
#include "threads/sole_locker.h"

enum { HEADER_UNLOCKED = 0, HEADER_THIN = 1, HEADER_INFLATED = 2 };

/* The half of the header that has the lock bits. A store to it leaves the identity hash alone. */
typedef uint32_t __attribute__((may_alias)) LockWord;

ALWAYS_INLINE LockWord *lock_word(Object *object)
{
    return (LockWord *)&object->header + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

/* Replaces `word`, which says UNLOCKED. */
ALWAYS_INLINE bool thin_lock_take(Thread *self, Object *object, uint32_t word)
{
    const Thread *sole = load_acquire(&sole_locker);
    if (sole == self) {
        store_relaxed(lock_word(object), word | HEADER_THIN);
        return true;
    }
    return sole == NULL && ++self->lock_swaps < LOCK_SWAPS_PER_ROUND &&
           compare_and_swap(lock_word(object), &word, word | HEADER_THIN);
}

/* Replaces `word`, which says THIN. */
ALWAYS_INLINE bool thin_lock_give_up(const Thread *self, Object *object, uint32_t word)
{
    if (load_relaxed(&sole_locker) != self)
        return compare_and_swap(lock_word(object), &word, word - HEADER_THIN);
    store_relaxed(lock_word(object), word - HEADER_THIN);
    return true;
}

/* These two are for the interpreter to inline. They return false, having changed nothing, if the full call of
 * threads/monitor.h is needed. `frame` is as in HeldLock. No GC.
 *
 * While a tool listens, or under -XX:Monitors=inflated, `locks_end` is `locks` and `locks_floor` is the end
 * of the stack, so that both of these decline. */
ALWAYS_INLINE bool monitor_try_enter(Thread *self, Object *object, Ref ref, uint32_t frame)
{
    HeldLock *top = self->locks_top;
    if (unlikely(top >= self->locks_end))
        return false;
    uint32_t word = load_acquire(lock_word(object));
    if (likely((word & HEADER_LOCK_MASK) == HEADER_UNLOCKED)) {
        if (unlikely(!thin_lock_take(self, object, word)))
            return false;
        *top = (HeldLock){ref, frame, false};
    } else if (top[-1].object == ref) { /* A null entry lies below the first. */
        *top = (HeldLock){ref, frame, true};
    } else {
        Monitor *monitor = monitor_if_cached(ref);
        if (monitor == NULL || !monitor_try_acquire(monitor, 0))
            return false;
        *top = (HeldLock){ref, frame, false};
    }
    self->locks_top = top + 1;
    return true;
}

ALWAYS_INLINE bool monitor_try_exit(Thread *self, Object *object, Ref ref)
{
    HeldLock *top = self->locks_top - 1;
    if (unlikely(top < self->locks_floor || top->object != ref))
        return false;
    if (!top->recursive) {
        uint32_t word = load_relaxed(lock_word(object));
        if (likely(word & HEADER_THIN)) {
            if (unlikely(!thin_lock_give_up(self, object, word)))
                return false;
        } else {
            Monitor *monitor = monitor_if_cached(ref);
            if (monitor == NULL || !monitor_try_release(monitor))
                return false;
        }
    }
    self->locks_top = top;
    return true;
}
