/* lab/locks/held.c: following each thread's locks as it takes and releases them. */
#include "lab/locks/held.h"

#include "core/class.h"
#include "core/options.h"
#include "lab/locks/graph.h"
#include "lab/locks/locks.h"
#include "lab/virtual_threads.h"

#include <stdlib.h>

LockThread *lock_thread(Thread *thread)
{
    LabThread *lab = lab_thread(thread);
    if (unlikely(lab->lock_state == NULL))
        lab->lock_state = native_allocate(sizeof(LockThread));
    return lab->lock_state;
}

static Held *find_newest(LockThread *state, const Held *wanted, bool in_any_mode)
{
    for (size_t index = state->held.count; index-- > 0;) {
        Held *held = &state->held.items[index];
        if (held->lock == wanted->lock && held->is_monitor == wanted->is_monitor &&
            (in_any_mode || held->is_shared == wanted->is_shared))
            return held;
    }
    return NULL;
}

static void add_to_lock_set(LabThread *lab, Held *held)
{
    held->older = lab->locks;
    if (held->taken != 0 && held->lock != 0)
        lab->locks = lock_set_add(lab->locks, held->klass, held->taken);
}

void held_add(Thread *self, Held lock, bool can_give_up)
{
    LockThread *state = lock_thread(self);
    if (lab_has_started() && !self->lab->has_ended && find_newest(state, &lock, false) == NULL) {
        Site here = site_here(self);
        lock.taken = site_is_quiet(here) ? 0 : here;
    }
    if (options.lock_order && lock.taken != 0) {
        lock.segment = segment_of(self);
        /* A writer that also takes the read lock does not wait either. */
        if (!can_give_up && self->lab->locks != 0 && find_newest(state, &lock, true) == NULL)
            graph_note_acquisition(self, &lock);
    }
    add_to_lock_set(self->lab, &lock);
    vector_push(&state->held, lock);
}

bool held_remove(Thread *self, Held lock)
{
    LockThread *state = lock_thread(self);
    Held *held = find_newest(state, &lock, false);
    if (held == NULL)
        return false;
    self->lab->locks = held->older;
    for (const Held *last = &state->held.items[--state->held.count]; held < last; held++) {
        *held = held[1];
        add_to_lock_set(self->lab, held);
    }
    return true;
}

void held_retake(Thread *self, Held lock)
{
    const Held *held = find_newest(lock_thread(self), &lock, false);
    if (held == NULL)
        return;
    lock.klass = held->klass;
    size_t count = 0;
    while (held_remove(self, lock))
        count++;
    for (; count > 0; count--)
        held_add(self, lock, false);
}

static Held monitor_of(const Object *object)
{
    return (Held){.lock = ref_encode(object), .is_monitor = true, .klass = object_class(object)};
}

void locks_monitor_entered(Thread *self, Object *object)
{
    held_add(self, monitor_of(object), false);
}

void locks_monitor_exiting(Thread *self, Object *object)
{
    held_remove(self, monitor_of(object));
}

void locks_thread_starting(Thread *self, Thread *child)
{
    if (options.lock_order)
        segments_fork(self, child);
}

void locks_thread_ending(Thread *self)
{
    if (options.lock_order)
        graph_note_end(ref_decode(thread_current(self)), segment_of(self));
}

void locks_thread_destroyed(Thread *thread)
{
    LockThread *state = thread->lab->lock_state;
    if (state != NULL)
        free(state->held.items);
    free(state);
}

typedef struct Sweep {
    WeakResolver *resolve;
    void *context;
} Sweep;

static void sweep_thread(Thread *thread, void *context)
{
    const Sweep *sweep = context;
    LockThread *state = thread->lab == NULL ? NULL : thread->lab->lock_state;
    if (state == NULL)
        return;
    for (size_t index = 0; index < state->held.count; index++) {
        Held *held = &state->held.items[index];
        held->lock = held->lock == 0 ? 0 : sweep->resolve(held->lock, sweep->context);
    }
    memset(state->recorded, 0, sizeof state->recorded); /* They were made from addresses. */
}

void locks_sweep(WeakResolver *resolve, void *context)
{
    lab_threads_each(sweep_thread, &(Sweep){resolve, context});
    if (options.lock_order)
        graph_sweep(resolve, context);
}
