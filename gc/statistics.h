/* gc/statistics.h: what the heap holds and what collecting it has cost, for the MXBeans and the tools.
 * The caller is in the Java state, so no collection is under way. No GC. */
#pragma once

#include "core/text.h"

/* Metaspace and the code cache are outside the heap, but collections shrink them too. */
typedef enum HeapPool { POOL_EDEN, POOL_SURVIVOR, POOL_OLD, POOL_METASPACE, POOL_CODE, POOL_COUNT } HeapPool;
#define HEAP_POOL_COUNT POOL_METASPACE

typedef enum Collector { COLLECTOR_YOUNG, COLLECTOR_FULL, COLLECTOR_COUNT } Collector;

/* In bytes, as in java.lang.management.MemoryUsage. The Survivor pool is one Survivor. */
typedef struct PoolUsage {
    size_t initial, used, committed, maximum;
} PoolUsage;

typedef struct CollectorStatistics {
    uint64_t count;
    int64_t total_nanos;

    /* The last collection. Its times are values of heap_age_nanos(). */
    const char *cause;
    int64_t start_nanos, end_nanos;
    PoolUsage before[POOL_COUNT], after[POOL_COUNT];
} CollectorStatistics;

typedef struct AllocationStatistics {
    size_t tlab_refills, tlab_bytes;
    size_t tlab_wasted_bytes;            /* Left unused in retired TLABs. */
    size_t direct_objects, direct_bytes; /* Allocated outside a TLAB. */
} AllocationStatistics;

/* SerialGC's names, since the spaces and their rules are the same. */
const char *heap_pool_name(HeapPool pool);
const char *heap_collector_name(Collector collector);

PoolUsage heap_pool_usage(HeapPool pool);
PoolUsage heap_pool_peak(HeapPool pool);
void heap_pool_reset_peak(HeapPool pool);
void heap_note_code_size(size_t bytes); /* For POOL_CODE. */

/* As the last collection that covered the pool left it. */
PoolUsage heap_pool_usage_after_collection(HeapPool pool);
CollectorStatistics heap_collector_statistics(Collector collector);

/* `listener` runs at the end of each collection, with the world still stopped. It must not collect. */
void heap_listen_to_collections(void (*listener)(Thread *self, Collector collector));

/* The sums over all threads, ended ones too. The world must be stopped. */
AllocationStatistics heap_allocation_statistics(void);

/* The bytes allocated by `thread`, which is the current one or stopped. */
size_t heap_thread_allocated_bytes(const Thread *thread);

/* For Runtime.maxMemory and the MemoryMXBean. */
size_t heap_reported_maximum(void);

/* The time since the heap was created. */
int64_t heap_age_nanos(void);

/* Appends HotSpot's summary of the spaces, as in a thread dump and in `jcmd GC.heap_info`. */
void heap_print(Text *out);
