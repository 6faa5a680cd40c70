/* gc/collect/compact.c: sliding compaction, with addresses computed from the mark bitmap.
 *
 * Objects keep their order, so an object's new address is the number of marked words below it. A table holds
 * that count for each word of the bitmap, and a population count supplies the rest (Kermany and Petrank, "The
 * Compressor"). Headers are left alone, and dead objects are never read. */
#include "gc/collect/compact.h"

#include "core/log.h"
#include "core/options.h"
#include "gc/cards.h"
#include "gc/collect/mark.h"
#include "gc/collect/roots.h"
#include "gc/collect/workers.h"
#include "gc/statistics.h"

#define REGION_EFFORT 256
#define STRESS_GAP_STEP 136

typedef struct Region {
    Ref start, end;
} Region;

/* For each word of the bitmap, the new Ref of the first marked word at or after its start. */
static Ref *destinations;

static struct {
    Ref first_moved; /* The objects below it stay where they are. */
    Ref new_top;
    Ref first_promoted;
    size_t gap; /* The words left empty at the bottom. */
    size_t root_parts;
    VECTOR(Region) regions;
} plan;

void compaction_create(void)
{
    destinations = side_table_create(heap.span / OBJECT_ALIGNMENT / WORD_BITS * sizeof(Ref));
}

ALWAYS_INLINE Ref destination_of(Ref ref)
{
    uint64_t marked_below = marks.bits[ref / WORD_BITS] & ((UINT64_C(1) << ref % WORD_BITS) - 1);
    return destinations[ref / WORD_BITS] + (Ref)__builtin_popcountll(marked_below);
}

static Ref resolve(Ref ref, void *context)
{
    return bitmap_test(marks.bits, ref) ? destination_of(ref) : 0;
}

/* ---- Computing addresses */

static void plan_space(const Space *space)
{
    size_t start = ref_at(space->start), top = ref_at(space->top);
    Ref next = plan.new_top;
    for (size_t word = start / WORD_BITS; word * WORD_BITS < top; word++) {
        destinations[word] = next;
        next += (Ref)__builtin_popcountll(marks.bits[word]);
    }
    plan.new_top = next;

    while (start < top) {
        size_t end = MIN_OF(align_up(start + 1, REGION_WORDS), top);
        vector_push(&plan.regions, (Region){(Ref)start, (Ref)end});
        start = end;
    }
}

static void compute_addresses(void)
{
    /* A stale pointer to an old object would go unnoticed if it stayed put, so stress varies the bottom. */
    bool stressed = options.stress_gc_interval != 0;
    plan.gap = stressed ? (plan.gap + STRESS_GAP_STEP) % (7 * STRESS_GAP_STEP) : 0;
    plan.first_moved =
        stressed ? 1 : (Ref)bitmap_find(marks.bits, ref_at(OLD->start), ref_at(OLD->top), false);
    plan.new_top = ref_at(OLD->start) + (Ref)plan.gap;
    plan.regions.count = 0;
    plan_space(OLD);
    plan.first_promoted = plan.new_top;
    for (const Space *space = OLD + 1; space < heap.spaces + SPACE_COUNT; space++)
        plan_space(space);
}

/* ---- Adjusting references */

ALWAYS_INLINE void adjust_cell(Ref *cell, void *context)
{
    if (*cell >= plan.first_moved)
        *cell = destination_of(*cell);
}

static void adjust_root(Ref *cell, void *context)
{
    vm_assert(*cell == 0 || bitmap_test(marks.bits, *cell));
    adjust_cell(cell, context);
}

/* Adjusts the objects that start in `region`, and enters their future cells in the cell map. */
static void adjust_region(Region region)
{
    size_t ref = bitmap_find(marks.bits, MAX_OF(region.start, marks.overhang[region.start / REGION_WORDS]),
                             region.end, true);
    if (ref == region.end)
        return;

    /* Near either end, a word of the cell map is shared with a neighbouring region. */
    char *place = (char *)ref_decode_nonnull(destination_of((Ref)ref));
    const char *private_start = place + CARD_SIZE;
    const char *private_end = (char *)ref_decode_nonnull(destination_of(region.end - 1)) - CARD_SIZE;

    while (ref < region.end) {
        Object *object = ref_decode_nonnull((Ref)ref);
        Layout layout = header_layout(object->header);
        size_t size = layout_object_size(layout, object, object->header);
        object_each_cell(object, layout, adjust_cell, NULL);
        cell_map_add(object, layout, place, place < private_start || place + size > private_end);
        place += size;
        ref += size / OBJECT_ALIGNMENT;
        if (!bitmap_test(marks.bits, ref))
            ref = bitmap_find(marks.bits, ref, region.end, true);
    }
}

static void run_adjust_task(Worker *worker, size_t task)
{
    if (task < plan.root_parts) {
        roots_visit_part(task, ROOTS_FOR_UPDATE, adjust_root, NULL);
    } else {
        adjust_region(plan.regions.items[task - plan.root_parts]);
        worker_cooperate(worker, REGION_EFFORT);
    }
}

static void adjust_references(void)
{
    cards_reset();
    plan.root_parts = roots_divide();
    workers_run(&(Phase){.task_count = plan.root_parts + plan.regions.count, .run_task = run_adjust_task});
}

/* ---- Moving objects */

/* Moves each run of live objects in [start, end) as one block, and returns the end of the last. */
static char *slide(size_t start, size_t end, char *place)
{
    for (size_t run = bitmap_find(marks.bits, start, end, true); run < end;) {
        size_t run_end = bitmap_find(marks.bits, run, end, false), size = (run_end - run) * OBJECT_ALIGNMENT;
        if (place != (char *)ref_decode_nonnull((Ref)run))
            memmove(place, ref_decode_nonnull((Ref)run), size);
        place += size;
        run = bitmap_find(marks.bits, run_end, end, true);
    }
    return place;
}

/* If the old generation is outgrowing its share of -Xmx, a young space gives up its memory as it is
 * emptied. */
static char *slide_space(const Space *space, char *place)
{
    size_t needed = (size_t)plan.new_top * OBJECT_ALIGNMENT + young_capacity();
    bool releases = space != OLD && needed > heap_maximum();
    for (char *piece = space->start; piece < space->top; piece += HUGE_PAGE) {
        char *end = MIN_OF(piece + HUGE_PAGE, space->top);
        place = slide(ref_at(piece), ref_at(end), place);
        if (releases)
            memory_clear(piece, (size_t)(end - piece));
    }
    return place;
}

static void move_objects(void)
{
    char *place = OLD->start;
    for (const Space *space = heap.spaces; space < heap.spaces + SPACE_COUNT; space++)
        place = slide_space(space, place);
    if (plan.gap != 0) {
        char *bottom = OLD->start + plan.gap * OBJECT_ALIGNMENT;
        memmove(bottom, OLD->start, (size_t)(place - OLD->start));
        poison_if_stressed(OLD->start, bottom);
    }
    roots_sweep_weak(true, resolve);
}

static void run_phase(const char *name, void (*phase)(void))
{
    int64_t start = heap_age_nanos();
    phase();
    log_at(LOG_GC_PHASES, LEVEL_INFO, "GC(%zu) %s %.3fms", heap.collections, name,
           (double)(heap_age_nanos() - start) / 1e6);
}

size_t collect_full(void)
{
    run_phase("Phase 1: Mark live objects", marks_find_live);
    run_phase("Phase 2: Compute new object addresses", compute_addresses);
    run_phase("Phase 3: Adjust pointers", adjust_references);
    run_phase("Phase 4: Move objects", move_objects);

    marks_clear();
    memory_clear(destinations, ref_at(OLD->top) / WORD_BITS * sizeof(Ref));
    space_truncate(OLD, (char *)ref_decode_nonnull(plan.new_top));
    heap.hooks.release_dead_classes();
    layouts_forget();
    return (size_t)(plan.new_top - plan.first_promoted) * OBJECT_ALIGNMENT;
}
