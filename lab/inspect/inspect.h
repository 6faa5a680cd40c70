/* lab/inspect/inspect.h: -Xrecord, -Xstep and -Xtimeline, as start-up sees them. */
#pragma once

#include "core/object.h"
#include "core/text.h"

bool inspect_is_wanted(void);

/* Call it after the other tools are installed. Returns false with the reason in `problem`. */
bool inspect_install(Text *problem);

/* For the collector's hook, before the method area is swept. */
void inspect_sweep(bool full, WeakResolver *resolve, void *context);

/* Completes the files as the VM ends. May GC. */
void inspect_finish(Thread *self);

/* A thread, its ThreadStatus, and the object whose monitor it is entering or waiting on. */
typedef struct ThreadSighting {
    const Thread *thread;
    uint32_t status;
    Ref awaited;
} ThreadSighting;

typedef void ThreadLister(void (*visit)(ThreadSighting seen, void *context), void *context);

/* Under -Xexplore and -Xreplay only the run between these calls is recorded. Its threads are the scheduler's,
 * and what `driver` runs is no part of it. */
void inspect_begin_schedule(Thread *driver, ThreadLister *each_actor);
void inspect_end_schedule(bool is_deadlocked);

/* The scheduler has chosen the thread for the schedule's next step. */
void inspect_note_turn(const Thread *thread);

/* Takes the place of inspect_finish, whether or not a schedule was shown. */
void inspect_finish_exploring(void);
