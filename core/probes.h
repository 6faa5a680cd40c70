/* core/probes.h: how a tool watches the VM. The VM runs the same without one.
 *
 * A tool sets its listeners before the first method is translated. Listeners run on the acting thread, and
 * must not collect. While `access` is set, methods get the exact translation with probes in it. */
#pragma once

#include "core/base.h"

typedef enum AccessMode { ACCESS_PLAIN, ACCESS_OPAQUE, ACCESS_ACQUIRE_RELEASE, ACCESS_VOLATILE } AccessMode;

/* `object` is NULL for memory outside the heap, and the mirror for a static field. */
typedef struct HeapAccess {
    Object *object;
    size_t offset, size;
    AccessMode mode;
    bool reads, writes;
} HeapAccess;

typedef struct Probes {
    void (*access)(Thread *self, const HeapAccess *access); /* Before the access. */
    void (*monitor_entered)(Thread *self, Object *object);
    void (*monitor_exiting)(Thread *self, Object *object);
    void (*thread_starting)(Thread *self, Thread *child);
    void (*thread_ending)(Thread *self);
    void (*class_state_changed)(Thread *self, Class *klass);
    void (*collected)(Thread *self, bool full); /* With the world still stopped. */

    /* Before the VM changes run state of its own: see core/run_state.h. */
    void (*run_state_changing)(Thread *self, void *address, size_t size);
} Probes;

extern HIDDEN Probes probes;

#define PROBE(event, ...) (unlikely(probes.event != NULL) ? probes.event(__VA_ARGS__) : (void)0)
