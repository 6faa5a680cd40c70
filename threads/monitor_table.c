/* threads/monitor_table.c: inflating, finding, moving and deflating monitors. */
#include "threads/monitor_table.h"

#include "core/class.h"
#include "core/hash.h"
#include "core/log.h"
#include "core/run_state.h"
#include "core/scratch.h"
#include "threads/internal.h"
#include "threads/monitor.h"

#include <stdlib.h>

#define PART_BITS 6
#define SMALLEST_LIMIT 65536

/* A hash table with chains. */
typedef struct Part {
    Monitor **buckets;
    uint32_t capacity, count;
} Part;

Monitor *monitor_cache[1 << MONITOR_CACHE_BITS];

static Part parts[1 << PART_BITS];
static size_t monitor_count;
static size_t monitor_limit = SMALLEST_LIMIT; /* Changed while the world is stopped. */

static uint32_t part_index(Ref ref)
{
    return hash_of_word(ref) % COUNT_OF(parts);
}

static Monitor **bucket_of(const Part *part, Ref ref)
{
    return &part->buckets[hash_of_word(ref) >> PART_BITS & (part->capacity - 1)];
}

static void push(Monitor **list, Monitor *monitor)
{
    monitor->next = *list;
    *list = monitor;
}

/* Empties `part` onto `list`. */
static void drain(Part *part, Monitor **list)
{
    for (uint32_t i = 0; i < part->capacity; i++) {
        for (Monitor *monitor = part->buckets[i], *next; monitor != NULL; monitor = next) {
            next = monitor->next;
            push(list, monitor);
        }
    }
    free((void *)part->buckets);
    *part = (Part){0};
}

static void grow(Part *part)
{
    Part larger = {.capacity = MAX_OF(2 * part->capacity, 4), .count = part->count};
    larger.buckets = (Monitor **)native_allocate(larger.capacity * sizeof(Monitor *));
    Monitor *list = NULL;
    drain(part, &list);
    for (Monitor *next; list != NULL; list = next) {
        next = list->next;
        push(bucket_of(&larger, list->object), list);
    }
    *part = larger;
}

static void insert(Monitor *monitor)
{
    Part *part = &parts[part_index(monitor->object)];
    if (part->count == part->capacity)
        grow(part);
    push(bucket_of(part, monitor->object), monitor);
    part->count++;
}

static Monitor *find(Ref ref)
{
    Monitor *monitor = *bucket_of(&parts[part_index(ref)], ref);
    while (monitor->object != ref)
        monitor = monitor->next;
    return monitor;
}

/* A thin lock's owner keeps it, and finds the monitor when it exits. */
static Monitor *inflate(Thread *self, Object *object, Ref ref)
{
    uint64_t header = load_relaxed(&object->header);
    while (!run_state_compare_and_swap(self, &object->header, &header,
                                       (header & ~HEADER_LOCK_MASK) | HEADER_INFLATED))
        continue;
    Monitor *monitor = native_allocate(sizeof *monitor);
    monitor->word = header & HEADER_THIN ? MONITOR_LOCKED : 0;
    monitor->object = ref;
    insert(monitor);
    counter_add(&monitor_count, 1);
    self->events.inflations++;
    log_at(LOG_MONITOR_INFLATION, LEVEL_TRACE, "inflate: object=%p, type='%s'", (void *)object,
           object_class(object)->name->text);
    return monitor;
}

Monitor *monitor_table_find_or_inflate(Thread *self, Object *object, Ref ref)
{
    lock_acquire_stripe(LOCK_MONITOR_TABLE, part_index(ref));
    Monitor *monitor =
        load_relaxed(&object->header) & HEADER_INFLATED ? find(ref) : inflate(self, object, ref);
    lock_release_stripe(LOCK_MONITOR_TABLE, part_index(ref));
    store_release(monitor_cache_cell(ref), monitor);
    return monitor;
}

void monitor_lock_queues(const Monitor *monitor)
{
    lock_acquire_stripe(LOCK_MONITOR_TABLE, part_index(monitor->object));
}

void monitor_unlock_queues(const Monitor *monitor)
{
    lock_release_stripe(LOCK_MONITOR_TABLE, part_index(monitor->object));
}

void monitor_table_limit_growth(Thread *self)
{
    if (unlikely(load_relaxed(&monitor_count) > monitor_limit)) {
        world_stop(self, "Cleanup");
        world_resume(self);
    }
}

void monitors_each(void (*visit)(Monitor *monitor, void *context), void *context)
{
    for (const Part *part = parts; part < parts + COUNT_OF(parts); part++) {
        for (uint32_t i = 0; i < part->capacity; i++) {
            for (Monitor *monitor = part->buckets[i]; monitor != NULL; monitor = monitor->next)
                visit(monitor, context);
        }
    }
}

static Monitor *drain_all(void)
{
    Monitor *list = NULL;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        drain(&parts[i], &list);
    for (const Monitor *monitor = list; monitor != NULL; monitor = monitor->next)
        *monitor_cache_cell(monitor->object) = NULL;
    return list;
}

void monitors_deflate_idle(Thread *self)
{
    if (monitor_count == 0)
        return;
    FOR_EACH_THREAD (thread) {
        if (thread->monitor != NULL)
            thread->monitor->awaited = true;
    }
    size_t before = monitor_count;
    for (Monitor *monitor = drain_all(), *next; monitor != NULL; monitor = next) {
        next = monitor->next;
        if (monitor->awaited || monitor->word != 0 || monitor->virtual_waiters != NULL) {
            monitor->awaited = false;
            insert(monitor);
        } else {
            ref_decode_nonnull(monitor->object)->header &= ~HEADER_LOCK_MASK;
            free(monitor);
            monitor_count--;
        }
    }
    self->events.deflations += before - monitor_count;
    monitor_limit = SMALLEST_LIMIT + 2 * monitor_count;
    if (monitor_count < before)
        log_at(LOG_MONITOR_INFLATION, LEVEL_INFO, "deflated %zu of %zu monitors", before - monitor_count,
               before);
}

void monitors_sweep(WeakResolver *resolve, void *context)
{
    if (monitor_count == 0)
        return;
    for (Monitor *monitor = drain_all(), *next; monitor != NULL; monitor = next) {
        next = monitor->next;
        monitor->object = resolve(monitor->object, context);
        if (monitor->object != 0) {
            insert(monitor);
        } else {
            free(monitor);
            monitor_count--;
        }
    }
}
