/* gc/collect/references.c: the reachability levels of java.lang.ref, and the list of pending references. */
#include "gc/collect/references.h"

#include "core/log.h"
#include "core/options.h"
#include "gc/access.h"
#include "gc/layout.h"
#include "gc/spaces.h"
#include "gc/statistics.h"
#include "threads/blocking.h"

typedef VECTOR(Object *) ReferenceList;

static struct {
    ReferenceList by_strength[STRENGTH_PHANTOM + 1];
} __attribute__((aligned(CACHE_LINE))) discovered[MAX_WORKERS];

static bool discovering;
static size_t awaiting_finalizers;

/* A soft reference whose timestamp is later than this keeps its referent. */
static int64_t soft_cutoff;
static size_t used_after_last_collection;

/* SoftReference.get() copies this static field into the reference's timestamp. NULL if there is none yet. */
static int64_t *soft_clock(void)
{
    const Class *klass = LOADED_CLASS(SoftReference);
    if (klass == NULL || klass->mirror == 0)
        return NULL;
    return (int64_t *)cell_at(class_mirror(klass), KNOWN_OFFSET(SoftReference, clock));
}

/* As on HotSpot, an unused soft referent may stay for a time that grows with the free heap. */
void references_begin(bool clear_all_soft)
{
    size_t free_bytes = heap_maximum() - MIN_OF(used_after_last_collection, heap_maximum());
    int64_t grace = (int64_t)(free_bytes / MIB * options.SoftRefLRUPolicyMSPerMB);
    soft_cutoff = clear_all_soft || soft_clock() == NULL ? INT64_MAX : *soft_clock() - grace - 1;
    discovering = true;
    awaiting_finalizers = 0;
}

size_t references_awaiting_finalizers(void)
{
    return awaiting_finalizers;
}

void references_end(void)
{
    used_after_last_collection = heap_used();
    if (soft_clock() != NULL)
        *soft_clock() = heap_age_nanos() / NANOS_PER_MILLI;
}

bool references_discover(const Worker *worker, Object *reference, const Class *klass)
{
    if (!discovering || klass->strength == STRENGTH_NONE)
        return false;
    if (klass->strength == STRENGTH_SOFT &&
        *(int64_t *)cell_at(reference, KNOWN_OFFSET(SoftReference, timestamp)) > soft_cutoff)
        return false;
    /* An object is finalized only once, and until then its inactive reference holds it. */
    if (klass->strength == STRENGTH_FINAL && *cell_at(reference, KNOWN_OFFSET(Reference, next)) != 0) {
        counter_add(&awaiting_finalizers, 1);
        return false;
    }
    vector_push(&discovered[worker->index].by_strength[klass->strength], reference);
    return true;
}

/* The reference may have just been promoted, so even the collector needs the barrier. */
static void store_cell(Ref *cell, Ref value)
{
    *cell = value;
    card_mark(heap_distance(cell));
}

static void make_pending(Object *reference)
{
    store_cell(cell_at(reference, KNOWN_OFFSET(Reference, discovered)), heap.pending_references);
    heap.pending_references = ref_encode(reference);
}

/* Updates the references whose referents are alive, and leaves the others in the list. */
static void drop_those_alive(ReferenceList *list, const Tracer *tracer)
{
    size_t dead = 0;
    for (size_t i = 0; i < list->count; i++) {
        Ref *cell = referent_cell(list->items[i]);
        Ref referent = tracer->resolve(*cell, NULL);
        if (referent == 0)
            list->items[dead++] = list->items[i];
        else if (referent != *cell)
            store_cell(cell, referent);
    }
    list->count = dead;
}

static void process_strength(ReferenceStrength strength, const char *name, const Tracer *tracer)
{
    /* Every fate is settled before any referent is kept alive for its finalizer. */
    size_t found = 0, dead = 0;
    for (unsigned worker = 0; worker < workers_started(); worker++) {
        ReferenceList *list = &discovered[worker].by_strength[strength];
        found += list->count;
        drop_those_alive(list, tracer);
        dead += list->count;
    }
    for (unsigned worker = 0; worker < workers_started(); worker++) {
        ReferenceList *list = &discovered[worker].by_strength[strength];
        for (size_t i = 0; i < list->count; i++) {
            Object *reference = list->items[i];
            if (strength == STRENGTH_FINAL) {
                awaiting_finalizers++;
                tracer->keep_alive(referent_cell(reference), workers_leader());
                card_mark(heap_distance(referent_cell(reference)));
                store_cell(cell_at(reference, KNOWN_OFFSET(Reference, next)), ref_encode(reference));
            } else {
                *referent_cell(reference) = 0;
            }
            make_pending(reference);
        }
        list->count = 0;
    }
    log_at(LOG_GC_REF, LEVEL_DEBUG, "GC(%zu) %s: Discovered: %zu, Cleared: %zu", heap.collections, name,
           found, dead);
}

void references_process(const Tracer *tracer)
{
    discovering = false;
    process_strength(STRENGTH_SOFT, "SoftReference", tracer);
    process_strength(STRENGTH_WEAK, "WeakReference", tracer);
    process_strength(STRENGTH_FINAL, "FinalReference", tracer);
    workers_run(&(Phase){.drain = tracer->drain});
    process_strength(STRENGTH_PHANTOM, "PhantomReference", tracer);
}

Object *heap_take_pending_references(Thread *self)
{
    lock_acquire(LOCK_HEAP);
    Object *first = ref_decode(heap.pending_references);
    heap.pending_references = 0;
    lock_release(LOCK_HEAP);
    return first;
}

bool heap_has_pending_references(Thread *self)
{
    lock_acquire(LOCK_HEAP);
    bool any = heap.pending_references != 0;
    lock_release(LOCK_HEAP);
    return any;
}

void heap_await_pending_references(Thread *self)
{
    lock_acquire(LOCK_HEAP);
    while (heap.pending_references == 0)
        wait_for_key(self, &heap.pending_references, LOCK_HEAP);
    lock_release(LOCK_HEAP);
}
