/* gc/statistics.c: the figures of the pools and collectors, and their lines in -Xlog:gc*. */
#include "gc/statistics.h"

#include "core/log.h"
#include "core/options.h"
#include "gc/report.h"
#include "gc/sizing.h"
#include "gc/spaces.h"
#include "threads/blocking.h"

#include <sys/resource.h>

#define SERIAL_SPACE_GRAIN (64 * KIB)

static int64_t creation_time;
static CollectorStatistics collectors[COLLECTOR_COUNT];
static PoolUsage peaks[POOL_COUNT]; /* Under LOCK_HEAP. */
static PoolUsage after_collection[POOL_COUNT];
static void (*collection_listener)(Thread *self, Collector collector);

/* For the log of the collection that is under way. */
static struct rusage usage_at_start;

int64_t heap_age_nanos(void)
{
    return clock_monotonic_nanos() - creation_time;
}

const char *heap_pool_name(HeapPool pool)
{
    static const char *const names[] = {"Eden Space", "Survivor Space", "Tenured Gen", "Metaspace",
                                        "CodeCache"};
    return names[pool];
}

const char *heap_collector_name(Collector collector)
{
    return collector == COLLECTOR_YOUNG ? "Copy" : "MarkSweepCompact";
}

static size_t code_size;

void heap_note_code_size(size_t bytes)
{
    store_relaxed(&code_size, bytes);
}

PoolUsage heap_pool_usage(HeapPool pool)
{
    if (pool == POOL_CODE) {
        size_t used = load_relaxed(&code_size), committed = align_up(used, 4 * KIB);
        return (PoolUsage){0, used, committed, MAX_OF(options.ReservedCodeCacheSize, committed)};
    }
    if (pool == POOL_METASPACE) {
        size_t in_all = metaspace_used(), held = metaspace_committed();
        size_t used = metaspace_charged(), committed = used + held - MIN_OF(held, in_all);
        return (PoolUsage){0, used, committed, MAX_OF(options.MaxMetaspaceSize, committed)};
    }
    const Space *space = pool == POOL_EDEN ? EDEN : pool == POOL_OLD ? OLD : heap.from;
    int index = (int)(space - heap.spaces);
    size_t used = space_used(space), committed = MAX_OF(space_capacity(space), used);
    return (PoolUsage){sizing_initial(index), used, committed, MAX_OF(sizing_limit(index), committed)};
}

PoolUsage heap_pool_peak(HeapPool pool)
{
    PoolUsage peak = heap_pool_usage(pool);
    lock_acquire(LOCK_HEAP);
    peak.used = MAX_OF(peak.used, peaks[pool].used);
    peak.committed = MAX_OF(peak.committed, peaks[pool].committed);
    peak.maximum = MAX_OF(peak.maximum, peak.committed);
    peaks[pool] = peak;
    lock_release(LOCK_HEAP);
    return peak;
}

void heap_pool_reset_peak(HeapPool pool)
{
    lock_acquire(LOCK_HEAP);
    peaks[pool] = heap_pool_usage(pool);
    lock_release(LOCK_HEAP);
}

PoolUsage heap_pool_usage_after_collection(HeapPool pool)
{
    return after_collection[pool];
}

CollectorStatistics heap_collector_statistics(Collector collector)
{
    return collectors[collector];
}

void heap_listen_to_collections(void (*listener)(Thread *self, Collector collector))
{
    store_relaxed(&collection_listener, listener);
}

size_t heap_used(void)
{
    return space_used(OLD) + young_used();
}

/* As on HotSpot, To is not counted: it never holds objects while the program runs. */
size_t heap_committed(void)
{
    return space_capacity(OLD) + space_capacity(EDEN) + space_capacity(heap.from);
}

size_t heap_maximum(void)
{
    return options.MaxHeapSize;
}

/* HotSpot's default collector reports all of -Xmx. SerialGC leaves out one Survivor, which is always
 * empty. */
size_t heap_reported_maximum(void)
{
    size_t survivor = sizing_limit(SPACE_SURVIVOR_0) / SERIAL_SPACE_GRAIN * SERIAL_SPACE_GRAIN;
    return MAX_OF(heap_maximum() - (options.UseSerialGC ? survivor : 0), heap_committed());
}

/* ---- The summary */

static void print_space(Text *out, const char *name, const Space *space)
{
    size_t capacity = space_capacity(space);
    text_printf(out, "  %4s space %zuK, %3zu%% used [%p, %p, %p)\n", name, capacity / KIB,
                space_used(space) * 100 / MAX_OF(capacity, 1), (void *)space->base,
                (void *)load_relaxed(&space->top), (void *)space->end);
}

void heap_print(Text *out)
{
    text_printf(out, " def new generation   total %zuK, used %zuK\n",
                (space_capacity(EDEN) + space_capacity(heap.from)) / KIB, young_used() / KIB);
    print_space(out, "eden", EDEN);
    print_space(out, "from", heap.from);
    print_space(out, "to  ", heap.to);
    text_printf(out, " tenured generation   total %zuK, used %zuK\n", space_capacity(OLD) / KIB,
                space_used(OLD) / KIB);
    print_space(out, "the", OLD);
    text_printf(out, " Metaspace       used %zuK, committed %zuK\n", metaspace_used() / KIB,
                metaspace_committed() / KIB);
}

void heap_log_exit(void)
{
    if (!log_enabled(LOG_GC_HEAP_EXIT, LEVEL_INFO))
        return;
    Text summary = {0};
    text_printf(&summary, "Heap\n");
    heap_print(&summary);
    for (const char *line = text_chars(&summary), *end; (end = strchr(line, '\n')) != NULL; line = end + 1)
        log_write(LOG_GC_HEAP_EXIT, LEVEL_INFO, "%.*s", (int)(end - line), line);
    text_release(&summary);
}

/* ---- Collections */

void report_heap_created(void)
{
    creation_time = clock_monotonic_nanos();
    for (HeapPool pool = 0; pool < HEAP_POOL_COUNT; pool++)
        after_collection[pool] =
            (PoolUsage){heap_pool_usage(pool).initial, 0, 0, heap_pool_usage(pool).maximum};

    log_at(LOG_GC, LEVEL_INFO, "Using %s", options.ParallelGCThreads == 1 ? "Serial" : "Parallel");
    log_at(LOG_GC_INIT, LEVEL_INFO, "CPUs: %u available", options.ActiveProcessorCount);
    log_at(LOG_GC_INIT, LEVEL_INFO, "Heap Initial Capacity: %zuM", options.InitialHeapSize / MIB);
    log_at(LOG_GC_INIT, LEVEL_INFO, "Heap Max Capacity: %zuM", options.MaxHeapSize / MIB);
    log_at(LOG_GC_INIT, LEVEL_INFO, "Parallel Workers: %u", options.ParallelGCThreads);
}

static const char *pause_name(Collector collector)
{
    return collector == COLLECTOR_YOUNG ? "Young" : "Full";
}

void report_collection_start(Collector collector, const char *cause)
{
    CollectorStatistics *statistics = &collectors[collector];
    statistics->cause = cause;
    statistics->start_nanos = heap_age_nanos();
    for (HeapPool pool = 0; pool < POOL_COUNT; pool++) {
        statistics->before[pool] = heap_pool_usage(pool);
        heap_pool_peak(pool);
    }
    log_at(LOG_GC_START, LEVEL_INFO, "GC(%zu) Pause %s (%s)", heap.collections, pause_name(collector), cause);
    if (log_enabled(LOG_GC_CPU, LEVEL_INFO))
        getrusage(RUSAGE_SELF, &usage_at_start);
}

int64_t report_pause_so_far(Collector collector)
{
    return heap_age_nanos() - collectors[collector].start_nanos;
}

static PoolUsage sum_of(const PoolUsage *pools, int count)
{
    PoolUsage sum = {0};
    for (int pool = 0; pool < count; pool++) {
        sum.used += pools[pool].used;
        sum.committed += pools[pool].committed;
    }
    return sum;
}

#define CHANGE "%zuK(%zuK)->%zuK(%zuK)"
#define CHANGE_OF(before, after) \
    (before).used / KIB, (before).committed / KIB, (after).used / KIB, (after).committed / KIB

static void log_spaces(const PoolUsage *before, const PoolUsage *after)
{
    log_at(LOG_GC_HEAP, LEVEL_INFO, "GC(%zu) DefNew: " CHANGE " Eden: " CHANGE " From: " CHANGE,
           heap.collections, CHANGE_OF(sum_of(before, POOL_OLD), sum_of(after, POOL_OLD)),
           CHANGE_OF(before[POOL_EDEN], after[POOL_EDEN]),
           CHANGE_OF(before[POOL_SURVIVOR], after[POOL_SURVIVOR]));
    log_at(LOG_GC_HEAP, LEVEL_INFO, "GC(%zu) Tenured: " CHANGE, heap.collections,
           CHANGE_OF(before[POOL_OLD], after[POOL_OLD]));
    log_at(LOG_GC_METASPACE, LEVEL_INFO, "GC(%zu) Metaspace: " CHANGE, heap.collections,
           CHANGE_OF(before[POOL_METASPACE], after[POOL_METASPACE]));
}

static double seconds_between(struct timeval start, struct timeval end)
{
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_usec - start.tv_usec) / 1e6;
}

static void log_processor_time(int64_t pause_nanos)
{
    struct rusage now;
    getrusage(RUSAGE_SELF, &now);
    log_write(LOG_GC_CPU, LEVEL_INFO, "GC(%zu) User=%.2fs Sys=%.2fs Real=%.2fs", heap.collections,
              seconds_between(usage_at_start.ru_utime, now.ru_utime),
              seconds_between(usage_at_start.ru_stime, now.ru_stime), (double)pause_nanos / 1e9);
}

void report_collection_end(Thread *self, Collector collector)
{
    CollectorStatistics *statistics = &collectors[collector];
    statistics->end_nanos = heap_age_nanos();
    int64_t pause = statistics->end_nanos - statistics->start_nanos;
    statistics->count++;
    statistics->total_nanos += pause;
    for (HeapPool pool = 0; pool < POOL_COUNT; pool++) {
        statistics->after[pool] = heap_pool_usage(pool);
        if (pool != POOL_OLD || collector == COLLECTOR_FULL)
            after_collection[pool] = statistics->after[pool];
    }

    log_spaces(statistics->before, statistics->after);
    log_at(LOG_GC, LEVEL_INFO, "GC(%zu) Pause %s (%s) %zuM->%zuM(%zuM) %.3fms", heap.collections,
           pause_name(collector), statistics->cause, sum_of(statistics->before, HEAP_POOL_COUNT).used / MIB,
           heap_used() / MIB, heap_committed() / MIB, (double)pause / 1e6);
    if (log_enabled(LOG_GC_CPU, LEVEL_INFO))
        log_processor_time(pause);
    if (collection_listener != NULL)
        collection_listener(self, collector);
}
