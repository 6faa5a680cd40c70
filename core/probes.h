/* core/probes.h: how a tool watches the VM. The VM runs the same without one.
 *
 * A tool sets its listeners before the first method is translated, because the translator emits the probing
 * forms of instructions only for a listener. Listeners run on the acting thread, and must not collect. */
#pragma once

#include "core/frame.h"

typedef enum AccessMode {
    ACCESS_PLAIN,
    ACCESS_OPAQUE,
    ACCESS_ACQUIRE,
    ACCESS_RELEASE,
    ACCESS_VOLATILE
} AccessMode;

/* `object` is NULL for memory outside the heap, and the mirror for a static field. */
typedef struct HeapAccess {
    Object *object;
    size_t offset, size;
    AccessMode mode;
    bool reads, writes;
    bool by_vm; /* For the VM's own purposes, and not on the program's behalf. */
} HeapAccess;

/* A tool that stamps each location with its last write and its last read may let the interpreter see the
 * stamps. An instruction then skips the probe if the thread's own `stamp` is there already, compared from
 * STAMP_SHIFT up. A write's stamp also serves later reads. */
typedef struct Stamps {
    uint64_t write, read;
} Stamps;

#define STAMP_SHIFT 23

/* An array has Stamps for each element, and any other object for each 4 bytes after its header. */
static inline size_t field_stamps_index(size_t offset)
{
    return (offset - sizeof(Object)) / sizeof(uint32_t);
}

/* Work whose result the VM keeps for good, such as loading, linking or initialising a class. It concerns
 * either `klass`, or `name` in `loader`. */
typedef struct LastingWork LastingWork;
struct LastingWork {
    void (*perform)(Thread *self, const LastingWork *work);
    const char *verb; /* As in "loaded", or NULL if it is not worth telling. */
    Class *klass;
    Code *code;
    void *subject;
    struct Loader *loader;
    const Symbol *name;
};

struct ClassFile;

typedef struct Probes {
    /* Before a single read or an atomic update, which `access` then reports. Other threads may run
     * inside it. */
    void (*before_read)(Thread *self, const HeapAccess *access);

    /* A single write is reported before it happens, and a single read afterwards, so a listener sees a
     * release before the acquire that reads it. An atomic update is reported as both before, and as a read
     * afterwards. One that fails its comparison is only a read. */
    void (*access)(Thread *self, const HeapAccess *access);
    void (*fence)(Thread *self, bool acquires, bool releases);
    Stamps **stamps; /* By Ref, NULL for an object that has none; or NULL itself. */

    /* Whether a method's plain accesses of `field`, or of elements if that is NULL, should be reported. It
     * must be set if `access` is. Volatile accesses always are. */
    bool (*watches_access)(const Method *method, const Field *field);

    void (*monitor_entered)(Thread *self, Object *object);
    void (*monitor_exiting)(Thread *self, Object *object);
    void (*thread_starting)(Thread *self, Thread *child);
    void (*thread_ending)(Thread *self);
    void (*thread_destroyed)(Thread *thread); /* It is off the list, and its objects may be gone. */
    void (*last_thread_awaited)(Thread *self);
    void (*virtual_thread_resumed)(Thread *self); /* Also at its first run. */
    void (*virtual_thread_yielding)(Thread *self);
    void (*class_state_changing)(Thread *self, Class *klass, unsigned state); /* A ClassState. */

    /* A use of a class that needs it initialised (JVMS 5.5), if the first of these chose the class. */
    bool (*watches_class)(const Class *klass);
    void (*class_used)(Thread *self, const Class *klass);

    /* A normal return of a method that the first of these chose. Such a method is never inlined. */
    bool (*watches_returns)(const Method *method);
    void (*method_returning)(Thread *self, Method *method, Slot *arguments, Slot result);

    /* Before each bytecode of a method that the first of these chose, and as each frame's handlers are
     * searched. Such a method gets the exact translation, and is never inlined. These May GC. */
    bool (*watches_steps)(const Method *method);
    void (*stepping)(Thread *self);
    void (*seeking_handler)(Thread *self, const Ref *exception);
    bool skips_steps; /* While it is set, `stepping` is not called. Any thread may change it. */

    /* A loader of the program has defined `klass` from the file; or it is NULL, and the error is pending. */
    void (*class_file_read)(Thread *self, const struct ClassFile *file, const Class *klass);
    void (*code_refused)(const Method *method, int32_t bci, const char *message); /* By the verifier. */
    void (*stack_overflowed)(Thread *self);                                       /* Either of its stacks. */

    void (*status_changed)(Thread *thread);
    void (*world_resuming)(const char *reason, int64_t requested_nanos, int64_t reached_nanos);

    void (*first_translation)(Thread *self, const Method *method);
    void (*collected)(Thread *self, bool full); /* With the world still stopped. */
    void (*polled)(Thread *self);               /* After a safepoint poll. This one May GC. */

    /* Before the VM changes run state of its own: see core/run_state.h. */
    void (*run_state_changing)(Thread *self, void *address, size_t size);

    /* For a tool that undoes runs. It may perform lasting work first itself, on another thread, and the
     * caller then finds it done. If it defers an initialisation, the class is used without. These May GC. */
    void (*lasting_work)(Thread *self, const LastingWork *work);
    bool (*defers_initialization)(Thread *self, Class *klass);
    void (*frame_entered)(Thread *self); /* At a call from C, and at least at a method's first call. */
    void (*tlab_exhausted)(Thread *self);

    /* Gives every frame one more local, which starts as zero: see frame_tool_slot. */
    bool wants_frame_slot;
    bool wants_local_names; /* Has the source launcher compile with -g. */

    /* Gives each virtual thread a Thread of its own, in place of a continuation. */
    bool wants_bound_virtual_threads;
    bool wants_primitive_maps; /* See frame_visit_primitives. */
} Probes;

extern HIDDEN Probes probes;

#define PROBE(event, ...) (unlikely(probes.event != NULL) ? probes.event(__VA_ARGS__) : (void)0)

static inline Slot *frame_tool_slot(Frame *frame)
{
    return (Slot *)(frame + 1);
}
