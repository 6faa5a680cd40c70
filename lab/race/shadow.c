/* lab/race/shadow.c: the memory of shadows.
 *
 * It has two generations, like the heap. Threads fill chunks of their own, and a collection copies the
 * shadows of survivors into new chunks. A large shadow has a chunk to itself, and is never copied. Lock:
 * LOCK_SHADOW, for the lists of chunks. */
#include "lab/race/shadow.h"

#include "core/lock.h"
#include "core/pages.h"
#include "gc/heap.h"
#include "threads/safepoint.h"

#include <stdlib.h>

#define CHUNK_SIZE (32 * KIB)
#define LARGE_SHADOW (CHUNK_SIZE / 8)
#define LEAST_BUDGET (8 * MIB)
#define AMPLE_BUDGET (48 * MIB)
#define LEAST_OLD_BUDGET (64 * MIB)

typedef struct ShadowChunk {
    struct ShadowChunk *next, *next_unowned;
    size_t size, used;
    char bytes[];
} ShadowChunk;

typedef struct Generation {
    ShadowChunk *chunks;
    ShadowChunk *filling; /* By the collector. */
    size_t size;
} Generation;

static Generation young, old;
static ShadowChunk *spare_chunks, *unowned_chunks;
static size_t young_budget = LEAST_BUDGET, old_budget = LEAST_OLD_BUDGET;

void shadows_create(void)
{
    /* Only the pages for the parts of the heap that are in use are ever touched. */
    size_t size = sizeof(Stamps *) << 32;
    probes.stamps = pages_reserve(size);
    if (probes.stamps == NULL)
        vm_fatal("-Xrace could not reserve %zu GiB of address space", size / GIB);
}

static size_t shadow_size(size_t count)
{
    return sizeof(Shadow) + sizeof(Stamps) * count;
}

static void adopt_chunk(Generation *generation, ShadowChunk *chunk)
{
    chunk->next = generation->chunks;
    generation->chunks = chunk;
    store_relaxed(&generation->size, generation->size + chunk->size);
}

static ShadowChunk *add_chunk(Generation *generation, size_t size)
{
    ShadowChunk *chunk = spare_chunks;
    if (size >= LARGE_SHADOW || chunk == NULL) {
        size = size >= LARGE_SHADOW ? size : CHUNK_SIZE;
        chunk = native_allocate(sizeof(ShadowChunk) + size);
        chunk->size = size;
    } else {
        spare_chunks = chunk->next;
        memset(chunk->bytes, 0, chunk->used);
        chunk->used = 0;
    }
    adopt_chunk(generation, chunk);
    return chunk;
}

static bool has_room(const ShadowChunk *chunk, size_t size)
{
    return chunk != NULL && size < LARGE_SHADOW && chunk->used + size <= chunk->size;
}

static Shadow *take_from(ShadowChunk *chunk, size_t size)
{
    chunk->used += size;
    return (Shadow *)(chunk->bytes + chunk->used - size);
}

static NOINLINE ShadowChunk *refill(Thread *self, size_t size)
{
    lock_acquire(LOCK_SHADOW);
    ShadowChunk *chunk = unowned_chunks;
    if (has_room(chunk, size))
        unowned_chunks = chunk->next_unowned;
    else
        chunk = add_chunk(&young, size);
    if (young.size > young_budget)
        safepoint_request_poll(self);
    lock_release(LOCK_SHADOW);
    if (size < LARGE_SHADOW)
        race_thread(self)->chunk = chunk;
    return chunk;
}

void shadows_retire_thread(Thread *self)
{
    ShadowChunk *chunk = race_thread(self)->chunk;
    if (!has_room(chunk, LARGE_SHADOW - 1))
        return;
    lock_acquire(LOCK_SHADOW);
    chunk->next_unowned = unowned_chunks;
    unowned_chunks = chunk;
    lock_release(LOCK_SHADOW);
}

void shadow_forget(const Object *object)
{
    Shadow *shadow = shadow_find(object);
    for (uint32_t index = 0; shadow != NULL && index < shadow->count; index++) {
        Stamps *stamps = &shadow->stamps[index];
        stamps->write = 0;
        stamps->read = detail_in(stamps->read) != NULL ? stamps->read : 0;
    }
}

void shadows_hand_over(LabThread *from, LabThread *to)
{
    if (from->race == NULL)
        return;
    if (to->race != NULL)
        to->race->chunk = from->race->chunk;
    from->race->chunk = NULL;
}

ALWAYS_INLINE Shadow *allocate_shadow(Thread *self, const Object *object)
{
    const Class *klass = object_class(object);
    size_t count =
        class_is_array(klass)
            ? (size_t)array_length(object)
            : field_stamps_index(klass->shape == SHAPE_MIRROR ? object_size(object) : klass->instance_size);
    ShadowChunk *chunk = race_thread(self)->chunk;
    if (unlikely(!has_room(chunk, shadow_size(count))))
        chunk = refill(self, shadow_size(count));
    Shadow *shadow = take_from(chunk, shadow_size(count));
    shadow->count = (uint32_t)count;
    return shadow;
}

Shadow *shadow_create_privately(Thread *self, const Object *object)
{
    Shadow *shadow = allocate_shadow(self, object);
    shadow->object = ref_encode(object);
    probes.stamps[shadow->object] = shadow->stamps;
    return shadow;
}

Shadow *shadow_create(Thread *self, const Object *object)
{
    Shadow *shadow = allocate_shadow(self, object);
    Stamps *none = NULL;
    if (!compare_and_swap(&probes.stamps[ref_encode(object)], &none, shadow->stamps))
        return shadow_find(object);
    shadow->object = ref_encode(object);
    return shadow;
}

/* Gives `*cell` zeroed memory, unless another thread did first. */
static void *allocate_once(void **cell, size_t size)
{
    void *present = load_acquire(cell);
    if (present != NULL)
        return present;
    void *made = native_allocate(size);
    if (compare_and_swap(cell, &present, made))
        return made;
    free(made);
    return present;
}

Annex *shadow_annex(Shadow *shadow)
{
    return allocate_once((void **)&shadow->annex, sizeof(Annex));
}

Stamps *shadow_odd_field(Shadow *shadow, size_t offset)
{
    enum { ODD_BYTES = sizeof(uint32_t) - 1 };
    Stamps *by_byte =
        allocate_once((void **)&shadow_annex(shadow)->by_byte, sizeof(Stamps) * ODD_BYTES * shadow->count);
    return &by_byte[field_stamps_index(offset) * ODD_BYTES + offset % sizeof(uint32_t) - 1];
}

Detail *shadow_detail(Shadow *shadow, Stamps *stamps)
{
    uint64_t read = load_relaxed(&stamps->read);
    if (detail_in(read) != NULL)
        return detail_in(read);

    enum { FIRST_READERS = 2 };
    Detail *detail = native_allocate(sizeof(Detail) + sizeof(Readers) + sizeof(Stamp) * FIRST_READERS);
    detail->readers = (Readers *)(detail + 1);
    detail->readers->capacity = FIRST_READERS;
    do /* A lone reader replaces its stamp without the lock. */
        detail->readers->stamps[0] = read;
    while (!compare_and_swap(&stamps->read, &read, HAS_DETAIL | (uintptr_t)detail));

    Annex *annex = shadow_annex(shadow);
    detail->next = load_relaxed(&annex->details);
    while (!compare_and_swap(&annex->details, &detail->next, detail))
        continue;
    return detail;
}

static void free_annex(Annex *annex)
{
    for (Detail *detail = annex->details, *next; detail != NULL; detail = next) {
        next = detail->next;
        for (Readers *readers = detail->readers, *outgrown; readers->outgrown != NULL; readers = outgrown) {
            outgrown = readers->outgrown;
            free(readers); /* The first set is part of the Detail. */
        }
        clock_release(&detail->channel.clock);
        free(detail);
    }
    clock_release(&annex->monitor.clock);
    clock_release(&annex->initialization.clock);
    clock_release(&annex->frozen);
    free(annex->by_byte);
    free(annex);
}

typedef struct Sweep {
    WeakResolver *resolve;
    void *context;
    VECTOR(Shadow *) survivors;
} Sweep;

/* Returns whether the shadow's chunk has gone to a generation with it. */
static bool sweep_shadow(Sweep *sweep, ShadowChunk *chunk, Shadow *shadow)
{
    probes.stamps[shadow->object] = NULL;
    shadow->object = sweep->resolve(shadow->object, sweep->context);
    if (shadow->object == 0) {
        if (shadow->annex != NULL)
            free_annex(shadow->annex);
        return false;
    }
    Generation *generation = heap_is_young(shadow->object) ? &young : &old;
    size_t size = shadow_size(shadow->count);
    if (size >= LARGE_SHADOW) {
        adopt_chunk(generation, chunk);
    } else {
        if (!has_room(generation->filling, size))
            generation->filling = add_chunk(generation, size);
        shadow = memcpy(take_from(generation->filling, size), shadow, size);
    }
    vector_push(&sweep->survivors, shadow);
    return size >= LARGE_SHADOW;
}

/* Whether an object has died is in its header, which has long left the cache. */
static void prefetch_objects(const ShadowChunk *chunk)
{
    for (size_t at = 0; chunk != NULL && at < chunk->used;) {
        const Shadow *shadow = (const Shadow *)(chunk->bytes + at);
        at += shadow_size(shadow->count);
        __builtin_prefetch(ref_decode_nonnull(shadow->object));
    }
}

static void sweep_chunks(Sweep *sweep, ShadowChunk *chunks)
{
    for (ShadowChunk *chunk = chunks, *next; chunk != NULL; chunk = next) {
        next = chunk->next;
        prefetch_objects(chunk);
        bool is_kept = false;
        for (size_t at = 0; at < chunk->used;) {
            Shadow *shadow = (Shadow *)(chunk->bytes + at);
            at += shadow_size(shadow->count);
            if (shadow->object != 0)
                is_kept = sweep_shadow(sweep, chunk, shadow);
        }
        if (!is_kept && chunk->size == CHUNK_SIZE) {
            chunk->next = spare_chunks;
            spare_chunks = chunk;
        } else if (!is_kept) {
            free(chunk);
        }
    }
}

static void take_chunk_away(Thread *thread, void *count)
{
    if (thread->lab == NULL || thread->lab->race == NULL)
        return;
    *(size_t *)count += thread->lab->race->chunk != NULL;
    thread->lab->race->chunk = NULL;
}

static void free_spare_chunks(void)
{
    for (ShadowChunk *next; spare_chunks != NULL; spare_chunks = next) {
        next = spare_chunks->next;
        free(spare_chunks);
    }
}

void shadows_sweep(bool full, WeakResolver *resolve, void *context)
{
    Sweep sweep = {.resolve = resolve, .context = context};
    ShadowChunk *young_chunks = young.chunks, *old_chunks = full ? old.chunks : NULL;
    size_t busy_threads = 0;
    threads_each(take_chunk_away, &busy_threads);
    unowned_chunks = NULL;
    young = (Generation){0};
    if (full)
        old = (Generation){0};
    sweep_chunks(&sweep, young_chunks);
    sweep_chunks(&sweep, old_chunks);

    /* An object may have moved to where another one was, so the new entries wait until the old ones
     * are gone. */
    for (size_t index = 0; index < sweep.survivors.count; index++)
        probes.stamps[sweep.survivors.items[index]->object] = sweep.survivors.items[index]->stamps;
    free(sweep.survivors.items);

    /* Survivors are copied at each collection, so the more there are, the rarer those should be. */
    young_budget =
        young.size + MAX_OF(MAX_OF(LEAST_BUDGET, young.size), MIN_OF(6 * young.size, AMPLE_BUDGET));
    /* Thousands of threads would spend it just by taking a chunk each. */
    young_budget += 2 * busy_threads * CHUNK_SIZE;
    if (full) {
        old_budget = MAX_OF(LEAST_OLD_BUDGET, 2 * old.size);
        free_spare_chunks();
    }
}

void shadows_collect_if_wanted(Thread *self)
{
    static bool is_claimed; /* Or every thread that is over the budget would queue up to collect. */
    if (load_relaxed(&young.size) <= young_budget || exchange(&is_claimed, true))
        return;
    if (old.size > old_budget)
        heap_collect(self, "Race Detector", false);
    else
        heap_collect_young(self, "Race Detector");
    store_release(&is_claimed, false);
}
