/* lab/race/shadow.h: what the race detector keeps for each object that the program has touched.
 *
 * A shadow is made at an object's first access, follows it through collections and dies with it. Shadows move
 * only while the world is stopped. Nothing here collects. */
#pragma once

#include "lab/race/lanes.h"

/* What has been released through a location, a monitor or a class's initialisation. */
typedef struct Channel {
    Clock clock;
    Stamp summary; /* A thread that covers this has all of `clock`; or 0 if there is no such stamp. */
} Channel;

/* The concurrent reads since a location's last write, one for each lane. A full set is replaced by a
 * larger. */
typedef struct Readers {
    uint32_t capacity;
    struct Readers *outgrown;
    Stamp stamps[];
} Readers;

/* For a location that has concurrent readers, or synchronises. Its `read` stamp then points here, with
 * HAS_DETAIL set. Lock: the location's stripe of LOCK_RACE_LOCATIONS, to change it. */
typedef struct Detail {
    Readers *readers;
    Channel channel;
    struct Detail *next;
} Detail;

#define HAS_DETAIL (UINT64_C(1) << 63)

/* What few objects need. */
typedef struct Annex {
    Channel monitor, initialization;
    Clock frozen;    /* When the final fields that led here were written. Lock: LOCK_RACE_THREADS. */
    Stamps *by_byte; /* For the fields that do not start at a multiple of 4 bytes. */
    Detail *details;
} Annex;

typedef struct Shadow {
    Ref object; /* 0 if another thread's shadow of it won. */
    uint32_t count;
    Annex *annex;
    Stamps stamps[];
} Shadow;

void shadows_create(void);
Shadow *shadow_create(Thread *self, const Object *object);
Shadow *shadow_create_privately(Thread *self, const Object *object); /* No other thread can reach it. */

static inline Shadow *shadow_find(const Object *object)
{
    Stamps *stamps = load_acquire(&probes.stamps[ref_encode(object)]);
    return stamps == NULL ? NULL : (Shadow *)((char *)stamps - offsetof(Shadow, stamps));
}

static inline Shadow *shadow_of(Thread *self, const Object *object)
{
    Shadow *shadow = shadow_find(object);
    return likely(shadow != NULL) ? shadow : shadow_create(self, object);
}

/* Forgets the last accesses of an object that only this thread can reach. */
void shadow_forget(const Object *object);

Annex *shadow_annex(Shadow *shadow);

/* The stamps of the field at `offset`, which is not a multiple of 4. */
Stamps *shadow_odd_field(Shadow *shadow, size_t offset);

static inline Detail *detail_in(uint64_t read)
{
    return (read & HAS_DETAIL) != 0 ? (Detail *)(uintptr_t)(read - HAS_DETAIL) : NULL;
}

/* Makes it if need be. The location's lock must be held. */
Detail *shadow_detail(Shadow *shadow, Stamps *stamps);

/* The world must be stopped. */
void shadows_sweep(bool full, WeakResolver *resolve, void *context);

/* Shadows are larger than their objects, so they ask for collections of their own, through a poll. May GC. */
void shadows_collect_if_wanted(Thread *self);

/* Lets the next thread fill what is left of an ending one's chunk. */
void shadows_retire_thread(Thread *self);

/* A carrier and its virtual threads fill one chunk, which whoever runs has. */
void shadows_hand_over(LabThread *from, LabThread *to);
