/* gc/heap.h: the heap that all threads share (JVMS 2.5.3), and what it needs from the rest of the VM. */
#pragma once

#include "core/class.h"
#include "threads/handles.h"

/* The collector knows threads' handles and monitors; boot/ supplies every other root.
 *
 * A full collection visits the roots twice, to mark and then to update, and must meet no cell twice in one
 * visit. The second time it calls visit_frames without `full`, since a running method's mirror needs no
 * update. */
typedef struct HeapHooks {
    /* With `full`, also the mirrors of the classes whose methods are running. Workers call it in parallel. */
    void (*visit_frames)(Thread *thread, bool full, RefVisitor *visit, void *context);

    /* With `full`, also the metadata that is never unloaded. */
    void (*visit_global_roots)(bool full, RefVisitor *visit, void *context);

    /* Called once in each collection, when the live objects are at their new addresses. `resolve` takes an
     * old Ref, or null. Afterwards the mirrors that metadata names are up to date, unless they died. */
    void (*sweep_weak_roots)(bool full, WeakResolver *resolve, void *context);

    /* Called last in a full collection, when no dead object will be looked at again. */
    void (*release_dead_classes)(void);
} HeapHooks;

/* Chooses the sizes that `options` leaves open. Returns false with HotSpot's message in `problem`. */
bool heap_create(const HeapHooks *hooks, Text *problem);

/* Returns a zeroed object, or NULL with an exception pending. The class need not be initialised. May GC. */
Object *object_new(Thread *self, Class *klass);
Object *array_new(Thread *self, Class *array_class, int32_t length);

/* The same in the old generation, which an object never leaves. A mirror's Class * is filled in, and that
 * class's static fields must be laid out. */
Object *array_new_old(Thread *self, Class *array_class, int32_t length);
Object *mirror_new(Thread *self, Class *mirrored);

/* A small instance or array that the program believes it has already, but compiled code left out. It may
 * overdraw the heap, so it fails only if a great many such objects stay alive in a full one. May GC. */
Object *object_new_owed(Thread *self, Class *klass, int32_t length_if_array);

/* A shallow copy with a new header, or NULL with an exception pending. May GC. */
Object *object_clone(Thread *self, Handle original);

size_t object_size(const Object *object);
bool heap_is_young(Ref ref);

/* A full collection. `cause` is for the log, in HotSpot's words. May GC. */
void heap_collect(Thread *self, const char *cause, bool clear_soft_references);

/* A young collection, or a full one if the old generation might not take the survivors. May GC. */
void heap_collect_young(Thread *self, const char *cause);

/* Gives back the TLAB of a thread that is ending. No GC. */
void heap_retire_thread(Thread *self);

size_t heap_used(void);
size_t heap_committed(void);
size_t heap_maximum(void);

/* For -Xlog:gc+heap+exit, as the VM ends. */
void heap_log_exit(void);

/* The references that collections cleared, linked by `discovered`, for the Reference Handler thread. */
Object *heap_take_pending_references(Thread *self);
bool heap_has_pending_references(Thread *self);
void heap_await_pending_references(Thread *self); /* May GC. */

/* Takes `size` bytes, already zeroed, from this thread's TLAB and gives them a header. Returns NULL if
 * object_new or array_new must do it. No GC. */
ALWAYS_INLINE Object *tlab_try_allocate(Thread *self, size_t size, uint64_t header)
{
    char *start = self->tlab_top;
    if (unlikely(size > (size_t)(self->tlab_end - start)))
        return NULL;
    self->tlab_top = start + size;
    ((Object *)start)->header = header;
    return (Object *)start;
}
