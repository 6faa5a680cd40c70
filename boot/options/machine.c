/* boot/options/machine.c: the defaults that depend on the machine, which HotSpot calls ergonomics. */
#include "boot/options/container.h"
#include "boot/options/options.h"

#include "core/log.h"
#include "core/system.h"

#include <limits.h>
#include <sys/resource.h>
#include <unistd.h>

/* Below this, the heap gets the larger share of memory that -XX:MinRAMPercentage gives. */
#define SMALL_HEAP (125 * MIB)

/* Less than the 32 GiB that a Ref can reach. */
#define LARGEST_DEFAULT_HEAP (30 * GIB)

static size_t share_of_memory(double percentage)
{
    return (size_t)((double)options.MaxRAM / 100 * percentage);
}

static size_t default_heap_limit(void)
{
    size_t limit = share_of_memory(options.MinRAMPercentage);
    if (limit >= SMALL_HEAP)
        limit = MAX_OF(share_of_memory(options.MaxRAMPercentage), SMALL_HEAP);
    limit = MIN_OF(limit, LARGEST_DEFAULT_HEAP);

    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        limit = MIN_OF(limit, address_space.rlim_cur / 4);
    return MAX_OF(align_up(limit, 2 * MIB), options.InitialHeapSize);
}

static void note_chosen(const char *name)
{
    flag_find(name)->origin = ORIGIN_ERGONOMIC;
}

void options_fit_machine(void)
{
    ContainerLimits limits = {SIZE_MAX, UINT_MAX};
#ifdef HAVE_PROC
    if (options.UseContainerSupport)
        limits = container_limits("");
#endif
    options.in_limited_container = limits.memory != SIZE_MAX || limits.processors != UINT_MAX;

    if (options.ActiveProcessorCount == 0) {
        unsigned allowed = system_processor_count();
        options.ActiveProcessorCount = MIN_OF(allowed, limits.processors);
        note_chosen("ActiveProcessorCount");
    }
    if (options.MaxRAM == 0) {
        size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
        options.MaxRAM = MIN_OF(physical, limits.memory);
        note_chosen("MaxRAM");
    }
    if (options.MaxHeapSize == 0) {
        options.MaxHeapSize = default_heap_limit();
        note_chosen("MaxHeapSize");
    }
    if (options.InitialHeapSize == 0 && options.InitialRAMPercentage > 0) {
        options.InitialHeapSize = MIN_OF(share_of_memory(options.InitialRAMPercentage), options.MaxHeapSize);
        note_chosen("InitialHeapSize");
    }
    log_at(LOG_OS_CONTAINER, LEVEL_INFO, "Memory: %zu bytes%s; processors: %u%s", options.MaxRAM,
           options.MaxRAM == limits.memory ? ", the control group's limit" : "", options.ActiveProcessorCount,
           options.ActiveProcessorCount == limits.processors ? ", the control group's quota" : "");
}
