/* lab/inspect/areas.c: the shared areas as wholes: their sizes and limits, and the process that
 * holds them. */
#include "core/options.h"
#include "core/system.h"
#include "gc/heap.h"
#include "gc/inspect.h"
#include "lab/inspect/describe.h"
#include "loader/loader.h"
#include "natives/unsafe/memory.h"
#include "runtime/intern.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Asking the OS costs as much as a step, so it waits until the areas have changed by this much. */
#define PROCESS_GRAIN (256 * KIB)

uint64_t collections_so_far(void)
{
    return heap_collector_statistics(COLLECTOR_YOUNG).count + heap_collector_statistics(COLLECTOR_FULL).count;
}

void ages_describe(void)
{
    AgeTable ages = heap_age_table();
    objects_expect_threshold(ages.threshold);
    Row row = {0};
    row_add(&row, "%c", KEY_AGES);
    row_add(&row, "%u", ages.threshold);
    row_add(&row, "%zu", ages.target);
    for (unsigned age = 1; age <= MAX_AGE; age++)
        row_add(&row, "%zu", ages.bytes[age]);
    stream_patch(&row);
}

/* Returns 0 if the OS does not say. */
static size_t resident_pages(void)
{
    Text sizes = {0};
    const char *second = system_describe_process("statm", &sizes) ? strchr(text_chars(&sizes), ' ') : NULL;
    size_t pages = second == NULL ? 0 : strtoull(second, NULL, 10);
    text_release(&sizes);
    return pages;
}

static void describe_process(size_t used_by_areas)
{
    static size_t last_grains = SIZE_MAX;
    if (exchange(&last_grains, used_by_areas / PROCESS_GRAIN) == used_by_areas / PROCESS_GRAIN)
        return;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    Row row = {0};
    row_add(&row, "%c", KEY_PROCESS);
    row_add(&row, "%zu", resident_pages() * page);
    row_add(&row, "%zu", (size_t)sysconf(_SC_PHYS_PAGES) * page);
    stream_patch(&row);
}

void areas_describe(void)
{
    Row row = {0};
    row_add(&row, "%c", KEY_AREAS);
    size_t direct = unsafe_block_usage().bytes, used = direct;
    for (HeapPool pool = 0; pool <= POOL_METASPACE; pool++) {
        PoolUsage usage = heap_pool_usage(pool);
        row_add(&row, "%zu", usage.used);
        row_add(&row, "%zu", usage.committed);
        used += usage.used;
    }
    row_add(&row, "%" PRIu64, collections_so_far());
    row_add(&row, "%zu", heap_maximum());
    row_add(&row, "%zu", intern_table_statistics().entries);
    row_add(&row, "%zu", direct);
    row_add(&row, "%" PRIu64, class_counts().loaded - class_counts().unloaded);
    row_add(&row, "%zu", options.MaxMetaspaceSize == SIZE_MAX ? 0 : options.MaxMetaspaceSize);
    const char *direct_limit = options_property("sun.nio.MaxDirectMemorySize");
    row_add(&row, "%zu", direct_limit == NULL ? heap_maximum() : (size_t)strtoull(direct_limit, NULL, 10));
    PoolUsage code = heap_pool_usage(POOL_CODE);
    row_add(&row, "%zu", code.used);
    row_add(&row, "%zu", code.maximum);
    stream_patch(&row);
    describe_process(used + code.used);
}
