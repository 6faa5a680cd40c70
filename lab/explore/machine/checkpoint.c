/* lab/explore/machine/checkpoint.c: the undo log, and the parts of the heap. */
#include "lab/explore/machine/checkpoint.h"

#include "gc/rewind.h"
#include "gc/side_table.h"
#include "runtime/stack_walk.h"
#include "threads/safepoint.h"
#include "threads/status.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#define SETTLING_ATTEMPTS 2000
#define SETTLING_NANOS 500000

/* Outside the heap, every write is logged, and not just the first to each word. */
#define MOST_CHANGES (32 * MIB)

typedef struct Change {
    uint32_t *address;
    uint32_t before, after; /* `after` counts only while the run is suspended. */
} Change;

CellTable cell_table;

/* A cell that the program itself wrote. */
typedef struct Written {
    Ref object;
    uint32_t offset, before;
} Written;

static VECTOR(Change) changes;
static VECTOR(Written) written;
static HeapRange run_objects;
static size_t cell_table_size;

/* A run makes mirrors and anchors in the old generation. They are left behind, and never logged. */
static char *old_top_at_resume;
static VECTOR(HeapRange) earlier_old_objects;
static char *hoisted_top;

typedef struct Settling {
    const Thread *self;
    bool all_wait;
} Settling;

static void check_if_waiting(Thread *thread, void *context)
{
    Settling *settling = context;
    StackWalk walk = stack_walk_begin(thread);
    bool runs_bytecode = stack_walk_next(&walk) && walk.method->bytecode != NULL;
    if (thread != settling->self && (runs_bytecode || thread->status == STATUS_BLOCKED))
        settling->all_wait = false;
}

/* The JDK's service threads stay where this stops them, so they must not be half-way through anything. */
static void stop_settled_world(Thread *self)
{
    for (int attempt = 0;; attempt++) {
        Settling settling = {self, true};
        world_stop(self, "Checkpoint");
        threads_each(check_if_waiting, &settling);
        if (settling.all_wait || attempt == SETTLING_ATTEMPTS)
            return;
        world_resume(self);
        nanosleep(&(struct timespec){.tv_nsec = SETTLING_NANOS}, NULL);
    }
}

void checkpoint_create(Thread *self)
{
    stop_settled_world(self);
    /* No sooner, or a service thread that is still starting would act as part of a run. */
    machine.driver = self;
    HeapRange eden = heap_stop_collecting(self);
    run_objects = (HeapRange){eden.start + align_up((size_t)(eden.end - eden.start) / 4, KIB), eden.end};
    self->tlab_top = eden.start;
    self->tlab_end = machine.allocation_top = run_objects.start;
    machine.allocation_end = run_objects.end;
    cell_table_size = (size_t)(eden.end - heap_base) / sizeof(uint32_t) * sizeof(Cell);
    cell_table.of_heap = side_table_create(cell_table_size);
}

static void undo_first(size_t count)
{
    for (Change *change = changes.items + count; change-- != changes.items;) {
        change->after = *change->address;
        *change->address = change->before;
    }
}

void checkpoint_reset(void)
{
    undo_first(changes.count);
    changes.count = written.count = earlier_old_objects.count = 0;
    memset(run_objects.start, 0, (size_t)(machine.allocation_top - run_objects.start));
    machine.allocation_top = run_objects.start;
    old_top_at_resume = heap_old_range().end;
    cell_table.stamp += CELL_FLAGS + 1;
    if (cell_table.stamp == 0) {
        memory_clear(cell_table.of_heap, cell_table_size);
        cell_table.stamp = CELL_FLAGS + 1;
    }
}

bool checkpoint_is_in_heap(const void *address)
{
    return (const char *)address >= heap_base && (const char *)address < run_objects.end;
}

static bool is_new(const char *address)
{
    return address >= run_objects.start || (address >= old_top_at_resume && address < heap_old_range().end);
}

bool run_object_is_new(Ref object)
{
    return is_new((const char *)ref_decode_nonnull(object));
}

bool checkpoint_class_is_new(const Class *klass)
{
    const char *mirror = (const char *)class_mirror(klass);
    for (size_t i = 0; i < earlier_old_objects.count; i++) {
        if (mirror >= earlier_old_objects.items[i].start && mirror < earlier_old_objects.items[i].end)
            return true;
    }
    return is_new(mirror);
}

void checkpoint_log(void *address, size_t size)
{
    bool in_heap = checkpoint_is_in_heap(address);
    if (in_heap && is_new(address))
        return;
    uint32_t *word = (uint32_t *)((uintptr_t)address & ~(sizeof(uint32_t) - 1));
    for (; (char *)word < (char *)address + size; word++) {
        if (in_heap) {
            Cell *cell = cell_of(word, 0);
            bool is_logged = (cell->stamp & CELL_IS_LOGGED) != 0;
            cell->stamp |= CELL_IS_LOGGED;
            if (is_logged)
                continue;
        } else if (changes.count >= MOST_CHANGES) {
            scheduler_end(VERDICT_UNSUPPORTED, "one schedule writes more native memory than can be rewound");
        }
        vector_push(&changes, (Change){word, *word, 0});
    }
}

void checkpoint_log_program_write(Object *object, size_t offset, size_t size)
{
    if (is_new((const char *)object))
        return;
    for (size_t at = offset & ~(sizeof(uint32_t) - 1); at < offset + size; at += sizeof(uint32_t)) {
        Cell *cell = cell_of(object, at);
        if ((cell->stamp & CELL_IS_PROGRAMS) == 0)
            vector_push(&written,
                        (Written){ref_encode(object), (uint32_t)at, *(uint32_t *)((char *)object + at)});
        cell->stamp |= CELL_IS_PROGRAMS;
    }
    checkpoint_log((char *)object + offset, size);
}

void run_each_change(void (*visit)(Ref object, uint32_t offset, void *context), void *context)
{
    for (const Written *cell = written.items; cell < written.items + written.count; cell++) {
        if (*(const uint32_t *)((char *)ref_decode_nonnull(cell->object) + cell->offset) != cell->before)
            visit(cell->object, cell->offset, context);
    }
}

void checkpoint_suspend_run(void)
{
    undo_first(changes.count);
    if (heap_old_range().end != old_top_at_resume)
        vector_push(&earlier_old_objects, (HeapRange){old_top_at_resume, heap_old_range().end});
    old_top_at_resume = heap_old_range().end;
    hoisted_top = machine.driver->tlab_top;
}

bool checkpoint_resume_run(void)
{
    if (heap_old_range().end != old_top_at_resume || machine.driver->tlab_top != hoisted_top)
        machine.checkpoint_changed = true;
    old_top_at_resume = heap_old_range().end;
    for (size_t i = 0; i < changes.count; i++) {
        const Change *change = &changes.items[i];
        if (*change->address != change->before) {
            undo_first(i);
            changes.count = 0;
            machine.checkpoint_changed = true;
            return false;
        }
        *change->address = change->after;
    }
    return true;
}
