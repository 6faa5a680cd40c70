/* lab/statistics.c: one list of figures about locks and shared structures, as a table or as JSON. */
#include "lab/statistics.h"

#include "core/options.h"
#include "core/output.h"
#include "core/text_file.h"
#include "gc/statistics.h"
#include "threads/safepoint.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

typedef enum Unit { UNIT_COUNT, UNIT_BYTES, UNIT_NANOS } Unit;

typedef struct Figure {
    const char *key, *label;
    Unit unit;
    uint64_t value;
} Figure;

typedef struct Section {
    const char *key, *title;
    Figure figures[8]; /* Up to the first that has no key. */
} Section;

typedef struct NamedLock {
    const char *name;
    LockStatistics statistics;
} NamedLock;

typedef struct Report {
    NamedLock locks[LOCK_COUNT + 1];
    Section sections[5];
} Report;

void statistics_start(void)
{
    lock_statistics_enabled = options.PrintVMStatistics || options.VMStatisticsFile != NULL;
}

/* ---- Gathering */

static Section monitor_section(const ThreadEvents *events)
{
    return (Section){"monitors",
                     "Java monitors",
                     {
                         {"recursive_entries", "recursive entries", UNIT_COUNT, events->recursive_entries},
                         {"entry_sleeps", "entries that queued", UNIT_COUNT, events->entry_sleeps},
                         {"inflations", "inflations", UNIT_COUNT, events->inflations},
                         {"deflations", "deflations", UNIT_COUNT, events->deflations},
                         {"waits", "waits", UNIT_COUNT, events->waits},
                         {"notifications", "waiters notified", UNIT_COUNT, events->notifications},
                     }};
}

static Section blocking_section(const ThreadEvents *events)
{
    return (Section){
        "blocking",
        "Blocking",
        {
            {"parks", "parks that waited", UNIT_COUNT, events->parks},
            {"unparks", "unparks", UNIT_COUNT, events->unparks},
            {"wakeups_by_spinning", "woken before sleeping", UNIT_COUNT, events->wakeups_by_spinning},
            {"kernel_sleeps", "sleeps in the kernel", UNIT_COUNT, events->kernel_sleeps},
        }};
}

static Section allocation_section(AllocationStatistics allocation)
{
    return (Section){
        "allocation",
        "Allocation",
        {
            {"tlab_refills", "TLAB refills", UNIT_COUNT, allocation.tlab_refills},
            {"tlab_bytes", "handed out in TLABs", UNIT_BYTES, allocation.tlab_bytes},
            {"tlab_wasted_bytes", "left unused in TLABs", UNIT_BYTES, allocation.tlab_wasted_bytes},
            {"direct_objects", "objects outside TLABs", UNIT_COUNT, allocation.direct_objects},
            {"direct_bytes", "their size", UNIT_BYTES, allocation.direct_bytes},
        }};
}

static Section collection_section(CollectorStatistics young, CollectorStatistics full)
{
    return (Section){"collections",
                     "Collections",
                     {
                         {"young", "young", UNIT_COUNT, young.count},
                         {"young_nanos", "their time", UNIT_NANOS, (uint64_t)young.total_nanos},
                         {"full", "full", UNIT_COUNT, full.count},
                         {"full_nanos", "their time", UNIT_NANOS, (uint64_t)full.total_nanos},
                     }};
}

static Section safepoint_section(SafepointStatistics stops)
{
    return (Section){
        "safepoints",
        "Safepoints",
        {
            {"count", "stops of the world", UNIT_COUNT, stops.count},
            {"reach_nanos", "time to safepoint, in all", UNIT_NANOS, stops.reach_nanos},
            {"longest_reach_nanos", "time to safepoint, longest", UNIT_NANOS, stops.longest_reach_nanos},
            {"stopped_nanos", "time stopped, in all", UNIT_NANOS, stops.stopped_nanos},
            {"longest_stopped_nanos", "time stopped, longest", UNIT_NANOS, stops.longest_stopped_nanos},
        }};
}

static Report gather(Thread *self)
{
    world_stop(self, "PrintStatistics");
    ThreadEvents events = threads_total_events();
    Report report = {.sections = {
                         monitor_section(&events),
                         blocking_section(&events),
                         allocation_section(heap_allocation_statistics()),
                         collection_section(heap_collector_statistics(COLLECTOR_YOUNG),
                                            heap_collector_statistics(COLLECTOR_FULL)),
                         safepoint_section(safepoint_statistics()),
                     }};
    for (LockId lock = 0; lock < LOCK_COUNT; lock++)
        report.locks[lock] = (NamedLock){lock_name(lock), lock_statistics(lock)};
    report.locks[LOCK_COUNT] = (NamedLock){"Java monitors", events.monitors};
    world_resume(self);
    return report;
}

/* ---- The table */

static double millis(uint64_t nanos)
{
    return (double)nanos / NANOS_PER_MILLI;
}

static void print_figure(Text *out, const Figure *figure)
{
    text_printf(out, "  %-26s", figure->label);
    if (figure->unit == UNIT_NANOS)
        text_printf(out, " %13.3f ms\n", millis(figure->value));
    else if (figure->unit == UNIT_BYTES)
        text_printf(out, " %13" PRIu64 " KiB\n", figure->value / KIB);
    else
        text_printf(out, " %13" PRIu64 "\n", figure->value);
}

static void print_table(Text *out, const Report *report)
{
    text_printf(out, "%-28s %13s %13s %13s %13s\n", "Locks", "acquisitions", "contended", "waited ms",
                "held ms");
    for (size_t i = 0; i < COUNT_OF(report->locks); i++) {
        const LockStatistics *lock = &report->locks[i].statistics;
        text_printf(out, "  %-26s %13" PRIu64 " %13" PRIu64 " %13.3f %13.3f\n", report->locks[i].name,
                    lock->acquisitions, lock->contended, millis(lock->wait_nanos), millis(lock->hold_nanos));
    }
    for (size_t i = 0; i < COUNT_OF(report->sections); i++) {
        text_printf(out, "%s\n", report->sections[i].title);
        for (const Figure *figure = report->sections[i].figures; figure->key != NULL; figure++)
            print_figure(out, figure);
    }
}

/* ---- JSON */

static void print_json(Text *out, const Report *report)
{
    text_printf(out, "{\n  \"format\": 1,\n  \"locks\": {");
    for (size_t i = 0; i < COUNT_OF(report->locks); i++) {
        const LockStatistics *lock = &report->locks[i].statistics;
        text_printf(out, "%s\n    ", i == 0 ? "" : ",");
        text_append_json(out, report->locks[i].name);
        text_printf(out,
                    ": {\"acquisitions\": %" PRIu64 ", \"contended\": %" PRIu64 ", \"wait_nanos\": %" PRIu64
                    ", \"hold_nanos\": %" PRIu64 "}",
                    lock->acquisitions, lock->contended, lock->wait_nanos, lock->hold_nanos);
    }
    text_printf(out, "\n  }");
    for (size_t i = 0; i < COUNT_OF(report->sections); i++) {
        const Section *section = &report->sections[i];
        text_printf(out, ",\n  \"%s\": {", section->key);
        for (const Figure *figure = section->figures; figure->key != NULL; figure++)
            text_printf(out, "%s\"%s\": %" PRIu64, figure == section->figures ? "" : ", ", figure->key,
                        figure->value);
        text_printf(out, "}");
    }
    text_printf(out, "\n}\n");
}

void statistics_report(Thread *self)
{
    if (!lock_statistics_enabled)
        return;
    Report report = gather(self);
    Text table = {0}, json = {0};
    if (options.PrintVMStatistics) {
        print_table(&table, &report);
        output_printf(stderr, "%s", text_chars(&table));
    }
    if (options.VMStatisticsFile != NULL) {
        print_json(&json, &report);
        if (!text_file_write(&json, options.VMStatisticsFile))
            vm_warning("Could not write the statistics to %s: %s", options.VMStatisticsFile, strerror(errno));
    }
    text_release(&table);
    text_release(&json);
}
