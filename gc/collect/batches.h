/* gc/collect/batches.h: taking items from a worker's stack early enough to hide the wait for memory.
 *
 * Items leave the stack a batch at a time, and their objects are prefetched as they do. A batch then waits
 * while the one before it is traced.
 *
 *     stack --> waiting batch --> batch being traced --> stack, as new items */
#pragma once

#include "core/object.h"
#include "gc/collect/workers.h"

/* About as many cache misses as a processor keeps in flight. */
#define BATCH_SIZE 16

/* Most objects end by here, which may be on their second cache line. */
#define USUAL_LAST_WORD 24

typedef struct Batch {
    WorkItem items[BATCH_SIZE];
    size_t count;
} Batch;

/* Both batches are empty when it is zeroed, and again when batches_advance has returned NULL. */
typedef struct Batches {
    Batch both[2];
    size_t waiting; /* An index into `both`. */
} Batches;

/* Pushes an item for each element of one slice that needs tracing. */
typedef void SlicePusher(Worker *worker, Object *array, int32_t start);

/* An array of one slice needs no item for the slice itself. */
ALWAYS_INLINE void push_array(Worker *worker, Object *array, SlicePusher *push_slice)
{
    if (array_length(array) <= SLICE_LENGTH)
        push_slice(worker, array, 0);
    else
        worker_push_slices(worker, ref_encode(array), array_length(array));
}

/* What a collector's items mean. It is passed as a constant, so that the calls are inlined. */
typedef struct ItemReader {
    Ref (*target)(WorkItem item); /* For any item but a slice. */
    SlicePusher *push_slice;
} ItemReader;

ALWAYS_INLINE void batch_fill(Batch *batch, Worker *worker, ItemReader reader)
{
    WorkItem *top = worker->top, *last = top - MIN_OF(top - worker->bottom, BATCH_SIZE), *end = batch->items;
    for (; top != last && likely(!item_is_slice(top[-1])); top--) {
        const char *object = (const char *)ref_decode_nonnull(reader.target(top[-1]));
        __builtin_prefetch(object);
        __builtin_prefetch(object + USUAL_LAST_WORD);
        *end++ = top[-1];
    }
    batch->count = (size_t)(end - batch->items);
    worker->top = top;
    if (unlikely(top != last)) {
        WorkItem slice = *--worker->top;
        reader.push_slice(worker, ref_decode_nonnull(slice_array(slice)), slice_start(slice));
    }
}

ALWAYS_INLINE bool batches_are_empty(const Batches *batches)
{
    return batches->both[batches->waiting].count == 0;
}

/* Whether the stack has an item to take, but too few to fill a batch, as it does along a linked list. While
 * no batch waits, such an item has little to overlap its cache miss with, and is best traced at once. That
 * also leaves the others on the stack, from where they can be given away. */
ALWAYS_INLINE bool has_few_items(const Worker *worker, const WorkItem *top)
{
    return top != worker->bottom && top - worker->bottom < BATCH_SIZE && !item_is_slice(top[-1]);
}

/* Returns the batch to trace now, which may be empty, or NULL if the worker has no items at all. */
ALWAYS_INLINE const Batch *batches_advance(Batches *batches, Worker *worker, ItemReader reader)
{
    if (batches_are_empty(batches) && worker->top == worker->bottom)
        return NULL;
    const Batch *ready = &batches->both[batches->waiting];
    batches->waiting ^= 1;
    batch_fill(&batches->both[batches->waiting], worker, reader);
    return ready;
}
