/* gc/heap.c: creating the heap, and creating objects in it. */
#include "gc/heap.h"

#include "core/options.h"
#include "core/probes.h"
#include "gc/cards.h"
#include "gc/collect/collect.h"
#include "gc/collect/compact.h"
#include "gc/collect/evacuate.h"
#include "gc/collect/mark.h"
#include "gc/collect/workers.h"
#include "gc/report.h"
#include "gc/sizing.h"
#include "gc/tlab.h"
#include "threads/blocking.h"
#include "threads/error.h"
#include "threads/safepoint.h"

/* HotSpot's limit, which programs have come to rely on. */
#define LONGEST_ARRAY (INT32_MAX - 2)

typedef enum Demand { DEMAND_PLAIN, DEMAND_OLD, DEMAND_OWED } Demand;

/* Set while one thread is on its way to collect for an allocation. It must be clear before the others resume:
 * thousands of them can keep that thread from a processor until long after they have filled Eden again. */
static bool collection_claimed;
static size_t stress_allocations;

static unsigned default_worker_count(unsigned processors)
{
    return processors <= 8 ? processors : 8 + (processors - 8) * 5 / 8;
}

bool heap_create(const HeapHooks *hooks, Text *problem)
{
    if (!sizing_begin(problem))
        return false;
    if (options.ParallelGCThreads == 0)
        options.ParallelGCThreads = default_worker_count(options.ActiveProcessorCount);
    options.ParallelGCThreads = MIN_OF(MAX_OF(options.ParallelGCThreads, 1), MAX_WORKERS);
    if (!options.UseTLAB && options.Allocation == ALLOCATE_TLAB)
        options.Allocation = ALLOCATE_ATOMIC_BUMP;
#ifdef HEDDLE_DEBUG
    options.VerifyAfterGC |= options.stress_gc_interval == 0;
#endif

    heap.hooks = *hooks;
    layouts_create();
    cards_create();
    evacuation_create();
    marks_create();
    compaction_create();
    report_heap_created();
    return true;
}

bool heap_is_young(Ref ref)
{
    return ref >= ref_at(OLD->limit);
}

static char *zero_and_count(Thread *self, char *place, size_t size)
{
    if (place != NULL) {
        space_zero(place < OLD->limit ? OLD : EDEN, place, size);
        tlab_count_direct(self, size);
    }
    return place;
}

static char *try_allocate(Thread *self, size_t size, bool for_old)
{
    if (!for_old && !sizing_is_for_old(size))
        return eden_allocate(self, size);
    size_t taken;
    return zero_and_count(self, space_take(OLD, size, size, &taken), size);
}

static char *overdraw(size_t size)
{
    size_t taken;
    return space_take_below(OLD, sizing_overdraft_end(), size, size, &taken);
}

/* Returns zeroed bytes, or NULL with an exception pending. May GC. */
static char *allocate_bytes(Thread *self, size_t size, Demand demand)
{
    bool for_old = demand == DEMAND_OLD;
    if (unlikely(heap.has_stopped_collecting) && (!for_old || size > space_free(OLD)))
        probes.tlab_exhausted(self);
    bool in_critical_section = self->jni.critical_depth != 0;
    if (options.stress_gc_interval != 0 && !in_critical_section &&
        counter_add(&stress_allocations, 1) % options.stress_gc_interval == 0)
        collect_for_stress(self);

    /* JNI forbids allocating in a critical section, but some libraries do, and their array must not move. */
    char *place = in_critical_section ? try_allocate(self, size, true) : NULL;
    if (place != NULL)
        return place;

    /* In a full heap, each of these would otherwise cost two full collections. */
    if (demand == DEMAND_OWED && space_free(EDEN) < size && (place = overdraw(size)) != NULL)
        return zero_and_count(self, place, size);

    /* When Eden fills, every thread finds out at once. One collects, and the others just let it. */
    while ((place = try_allocate(self, size, for_old)) == NULL && !world_is_stopped() &&
           exchange(&collection_claimed, true)) {
        if (!safepoint_requested(self))
            thread_yield(self);
        safepoint_poll(self);
    }
    if (place != NULL)
        return place;

    place = collect_and_take(self, size, for_old, &collection_claimed);
    if (place == NULL && demand == DEMAND_OWED)
        place = overdraw(size);
    if (place == NULL)
        throw_new(self, ERROR_OutOfMemoryError, "Java heap space");
    return zero_and_count(self, place, size);
}

/* Until the caller has called publish(), the object's size may not be known. May GC. */
ALWAYS_INLINE Object *allocate(Thread *self, const Class *klass, size_t size, Demand demand)
{
    uint64_t header = (uint64_t)klass->index << HEADER_CLASS_SHIFT;
    Object *object = demand == DEMAND_OLD ? NULL : tlab_try_allocate(self, size, header);
    if (object == NULL) {
        object = (Object *)allocate_bytes(self, size, demand);
        if (object != NULL)
            object->header = header;
    }
    return object;
}

ALWAYS_INLINE Object *publish(Object *object)
{
    if (unlikely((char *)object < OLD->limit))
        cell_map_add(object, header_layout(object->header), (char *)object, true);
    fence_store_store();
    return object;
}

ALWAYS_INLINE Object *allocate_instance(Thread *self, const Class *klass, Demand demand)
{
    vm_assert(klass->shape == SHAPE_INSTANCE || klass->shape == SHAPE_REFERENCE);
    Object *object = allocate(self, klass, klass->instance_size, demand);
    return object == NULL ? NULL : publish(object);
}

Object *object_new(Thread *self, Class *klass)
{
    return allocate_instance(self, klass, DEMAND_PLAIN);
}

static Object *allocate_array(Thread *self, const Class *array_class, int32_t length, Demand demand)
{
    if (length < 0) {
        throw_new(self, ERROR_NegativeArraySizeException, "%d", length);
        return NULL;
    }
    if (length > LONGEST_ARRAY) {
        throw_new(self, ERROR_OutOfMemoryError, "Requested array size exceeds VM limit");
        return NULL;
    }
    Object *array = allocate(self, array_class, array_size(length, array_class->element_size_log2), demand);
    if (array == NULL)
        return NULL;
    *(int32_t *)cell_at(array, ARRAY_LENGTH_OFFSET) = length;
    return publish(array);
}

Object *array_new(Thread *self, Class *array_class, int32_t length)
{
    return allocate_array(self, array_class, length, DEMAND_PLAIN);
}

Object *array_new_old(Thread *self, Class *array_class, int32_t length)
{
    return allocate_array(self, array_class, length, DEMAND_OLD);
}

Object *object_new_owed(Thread *self, Class *klass, int32_t length_if_array)
{
    return class_is_array(klass) ? allocate_array(self, klass, length_if_array, DEMAND_OWED)
                                 : allocate_instance(self, klass, DEMAND_OWED);
}

Object *mirror_new(Thread *self, Class *mirrored)
{
    Object *mirror = allocate(self, LOADED_CLASS(Class), mirrored->mirror_size, DEMAND_OLD);
    if (mirror == NULL)
        return NULL;
    *(Class **)cell_at(mirror, MIRROR_CLASS_OFFSET) = mirrored;
    return publish(mirror);
}

Object *object_clone(Thread *self, Handle original)
{
    Class *klass = object_class(handle_get(original));
    if (class_is_array(klass)) {
        int32_t length = array_length(handle_get(original));
        Object *copy = array_new(self, klass, length);
        if (copy != NULL)
            access_copy_elements(self, handle_get(original), 0, copy, 0, length);
        return copy;
    }
    Object *copy = object_new(self, klass);
    if (copy != NULL)
        access_copy_fields(self, handle_get(original), copy);
    return copy;
}
