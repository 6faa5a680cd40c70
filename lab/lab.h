/* lab/lab.h: the tools, as start-up sees them, and what they share. */
#pragma once

#include "core/text.h"
#include "lab/sites.h"
#include "runtime/compiler/compiler_probes.h"

/* Sets the probes that the chosen tools need. Call it before anything is translated. Returns false with
 * the reason in `problem`. */
bool lab_install(Text *problem);

/* For the collector's hook, before the method area is swept. */
void lab_sweep(bool full, WeakResolver *resolve, void *context);

extern HIDDEN bool lab_started;

/* Whether the user's code has begun. Before that the tools see nothing. */
static inline bool lab_has_started(void)
{
    return load_acquire(&lab_started);
}

/* Whether a class is the JDK's and not the user's. */
bool lab_is_jdk_class(const Class *klass);

/* What the tools keep for one thread. Only that thread changes it, or others while it is stopped. */
typedef struct LabThread {
    UsedClasses used_classes; /* First, where compiled code looks for it. */
    LockSet locks;            /* Kept by lab/locks/. */
    Site started;             /* Where it was started, or 0. */
    bool has_ended;
    struct RaceThread *race;
    struct LockThread *lock_state;

    /* Private to lab/virtual_threads.c. */
    uint32_t record;
    struct LabThread *carrier; /* Set aside, with its stamp, while this virtual thread is mounted. */
    uint64_t carrier_stamp;
} LabThread;

LabThread *lab_thread_create(Thread *thread);

/* Made at the first call. */
static inline LabThread *lab_thread(Thread *thread)
{
    return likely(thread->lab != NULL) ? thread->lab : lab_thread_create(thread);
}
