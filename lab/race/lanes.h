/* lab/race/lanes.h: the race detector's state for each thread, and the lanes that threads take turns in.
 *
 * Clocks are as long as there are lanes, so an ended thread's lane is used again. That loses nothing if the
 * new thread's starter has seen the old one end. Otherwise a new lane is opened, until there are many: then
 * the one that has been idle longest is reused, and races with its past threads can be missed. */
#pragma once

#include "lab/lab.h"
#include "lab/race/clock.h"

/* Only its thread uses it, or another while that is stopped or not yet started. */
typedef struct RaceThread {
    Clock clock;
    Clock fenced;   /* The clock at the last release fence, which later opaque writes pass on. */
    Clock observed; /* What opaque reads have found, which the next acquire fence takes in. */
    VECTOR(uint64_t) classes_used; /* A bit for each class index. */
    struct ShadowChunk *chunk;
    Stamp paused; /* A virtual thread's when it last gave up its lane. */
    bool reporting;
} RaceThread;

/* Gives `thread` a lane and a clock that starts as `inherited`. */
RaceThread *lane_begin(Thread *self, Thread *thread, const Clock *inherited);
void lane_end(Thread *self);

/* A virtual thread is in no lane while it is unmounted, so any number of them can be alive. It goes back to
 * its own unless another thread has had that meanwhile. */
void lane_pause(Thread *thread);
void lane_resume(Thread *self);

/* After a release: what the thread does from now on is no longer covered by the clocks it has passed on. */
void lane_advance(Thread *thread);

static inline RaceThread *race_thread(Thread *self)
{
    RaceThread *race = lab_thread(self)->race;
    return likely(race != NULL) ? race : lane_begin(self, self, &(Clock){0});
}

/* Appends the name of the thread that left `stamp`. Returns false if that is forgotten. */
bool lane_describe(Stamp stamp, Text *name, Site *started);
