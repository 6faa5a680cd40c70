/* threads/scheduler.h: how a tool takes the place of the operating system.
 *
 * Once `scheduler` is set, the world has stopped for good, and every Java thread that still runs is the
 * tool's, on the one OS thread that stopped it. Each way to block, wake or read the clock then comes here. */
#pragma once

#include "threads/thread.h"

typedef struct Scheduler {
    /* For the outermost entry and exit only. The stack of locks and the checks stay with
     * threads/monitor.c. */
    void (*lock)(Thread *self, Object *object);
    void (*unlock)(Thread *self, Object *object);
    bool (*wait)(Thread *self, Object *object, int64_t nanos);
    void (*notify)(Thread *self, Object *object, bool all);

    /* As in threads/blocking.h. */
    void (*park)(Thread *self, int64_t nanos);
    void (*unpark)(Thread *self, Object *target);
    bool (*sleep)(Thread *self, int64_t nanos);
    void (*yield)(Thread *self);
    void (*wait_for_key)(Thread *self);

    int64_t (*read_clock)(bool wall);
    Thread *(*current_thread)(void);
} Scheduler;

extern HIDDEN const Scheduler *scheduler;

/* Makes a thread that is in no list as it was when it was created, wherever it stopped. */
void thread_rewind(Thread *thread);

/* Its identity hashes from now on depend on `seed` alone. */
void thread_seed_hashes(Thread *thread, uint64_t seed);
