/* lab/race/race.h: -Xrace, which finds accesses that happens-before (JLS 17.4.5) leaves unordered.
 *
 * edges.c keeps each thread's vector clock, and check.c compares it with the stamps that earlier accesses
 * left in an object's shadow. These are its listeners: see core/probes.h. */
#pragma once

#include "lab/race/shadow.h"

/* check.c */
bool race_watches_access(const Method *method, const Field *field);
void race_access(Thread *self, const HeapAccess *access);
void race_unstamped_read(Thread *self, Ref object, size_t index);
void race_unstamped_write(Thread *self, Ref object, size_t index);
void race_private_read(Thread *self, Ref object, size_t index);
void race_private_write(Thread *self, Ref object, size_t index);

/* edges.c. A channel's user holds whatever guards it. */
void channel_release(Thread *self, Channel *channel);
void race_fence(Thread *self, bool acquires, bool releases);
void race_monitor_entered(Thread *self, Object *object);
void race_monitor_exiting(Thread *self, Object *object);
void race_thread_starting(Thread *self, Thread *child);
void race_thread_ending(Thread *self);
void race_last_thread_awaited(Thread *self);
bool race_watches_class(const Class *klass);
void race_class_state_changing(Thread *self, Class *klass, unsigned state);
void race_class_used(Thread *self, const Class *klass);
void race_collected(Thread *self, bool full);

/* conflict.c: an access of the location at `offset` is not ordered after the one that left `earlier`. */
typedef struct Conflict {
    Object *object;
    size_t offset;
    Stamp now, earlier;
    bool now_writes, earlier_writes;
} Conflict;

COLD void race_conflict(Thread *self, const Conflict *conflict);

static inline uint32_t location_stripe(const void *location)
{
    return (uint32_t)((uintptr_t)location / sizeof(Stamps));
}
