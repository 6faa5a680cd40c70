/* natives/diagnostics/native_memory.c: where the process's memory goes. The figures are asked for when a
 * report is, so tracking costs a running program nothing. */
#include "natives/diagnostics/native_memory.h"

#include "core/arena.h"
#include "core/system.h"
#include "gc/heap.h"
#include "gc/statistics.h"
#include "natives/unsafe/memory.h"
#include "threads/safepoint.h"

#include <strings.h>

typedef enum Category { TOTAL, JAVA_HEAP, METASPACE, THREAD, CODE, OTHER, INTERNAL, CATEGORY_COUNT } Category;

static const char *const category_names[CATEGORY_COUNT] = {"Total", "Java Heap", "Metaspace", "Thread",
                                                           "Code",  "Other",     "Internal"};

typedef struct Amount {
    size_t reserved, committed;
} Amount;

typedef struct Figures {
    Amount amounts[CATEGORY_COUNT];
    size_t threads, blocks;
} Figures;

static Figures baseline; /* Guarded by stopping the world. */

static void count_thread(Thread *thread, void *context)
{
    Figures *figures = context;
    figures->threads++;
    figures->amounts[THREAD].reserved += (size_t)(thread->stack_base - thread->stack_low);
    if (thread->frame != NULL)
        figures->amounts[THREAD].committed +=
            align_up((size_t)(thread->stack_base - (char *)thread->frame), 4 * KIB);
}

static Figures measure(void)
{
    BlockUsage blocks = unsafe_block_usage();
    size_t internal = MAX_OF(system_malloc_total(), blocks.bytes) - blocks.bytes;
    Figures figures = {.blocks = blocks.count};
    figures.amounts[JAVA_HEAP] = (Amount){MAX_OF(heap_maximum(), heap_committed()), heap_committed()};
    figures.amounts[METASPACE] = (Amount){metaspace_committed(), metaspace_committed()};
    PoolUsage code = heap_pool_usage(POOL_CODE);
    figures.amounts[CODE] = (Amount){code.used == 0 ? 0 : code.maximum, code.committed};
    figures.amounts[OTHER] = (Amount){blocks.bytes, blocks.bytes};
    figures.amounts[INTERNAL] = (Amount){internal, internal};
    threads_each(count_thread, &figures);
    for (Category category = TOTAL + 1; category < CATEGORY_COUNT; category++) {
        figures.amounts[TOTAL].reserved += figures.amounts[category].reserved;
        figures.amounts[TOTAL].committed += figures.amounts[category].committed;
    }
    return figures;
}

void native_memory_set_baseline(Thread *self)
{
    world_stop(self, "NativeMemory");
    baseline = measure();
    world_resume(self);
}

static const char *const units[] = {"B", "KB", "MB", "GB"};

static void print_size(Text *out, const char *label, size_t bytes, size_t earlier, unsigned unit)
{
    long long now = (long long)(bytes >> (10 * unit));
    long long change = now - (long long)(earlier >> (10 * unit));
    text_printf(out, "%s=%lld%s", label, now, units[unit]);
    if (change != 0)
        text_printf(out, " %+lld%s", change, units[unit]);
}

void native_memory_print(Thread *self, Text *out, const char *scale, bool against_baseline)
{
    unsigned unit = 0;
    while (unit < COUNT_OF(units) && strcasecmp(scale, units[unit]) != 0)
        unit++;
    if (unit == COUNT_OF(units)) {
        text_printf(out, "Incorrect scale value: %s\n", scale);
        return;
    }
    world_stop(self, "NativeMemory");
    Figures now = measure();
    Figures earlier = against_baseline ? baseline : now;
    world_resume(self);
    if (earlier.threads == 0) {
        text_printf(out, "No baseline for comparison\n");
        return;
    }

    text_printf(out, "\nNative Memory Tracking:\n\n");
    for (Category category = TOTAL; category < CATEGORY_COUNT; category++) {
        text_printf(out, category == TOTAL ? "%s: " : "-%26s (", category_names[category]);
        print_size(out, "reserved", now.amounts[category].reserved, earlier.amounts[category].reserved, unit);
        print_size(out, ", committed", now.amounts[category].committed, earlier.amounts[category].committed,
                   unit);
        text_printf(out, category == TOTAL ? "\n" : ")\n");
        if (category == THREAD)
            text_printf(out, "%28s(thread #%zu)\n", "", now.threads);
        else if (category == OTHER)
            text_printf(out, "%28s(malloc #%zu)\n", "", now.blocks);
        text_printf(out, "\n");
    }
}
