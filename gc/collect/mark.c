/* gc/collect/mark.c: parallel marking. An item of work is a Ref that was not marked when it was pushed. */
#include "gc/collect/mark.h"

#include "gc/collect/batches.h"
#include "gc/collect/references.h"
#include "gc/collect/roots.h"
#include "gc/layout.h"
#include "gc/spaces.h"

Marks marks;

void marks_create(void)
{
    size_t words = heap.span / OBJECT_ALIGNMENT;
    marks.bits = side_table_create(words / WORD_BITS * sizeof(uint64_t));
    marks.overhang = side_table_create(words / REGION_WORDS * sizeof(uint32_t));
}

static void clear_entries(void *table, size_t entry_size, size_t words_per_entry, const Space *space)
{
    size_t first = ref_at(space->start) / words_per_entry;
    size_t end = (ref_at(space->top) + words_per_entry - 1) / words_per_entry;
    memory_clear((char *)table + first * entry_size, (end - first) * entry_size);
}

void marks_clear(void)
{
    for (const Space *space = heap.spaces; space < heap.spaces + SPACE_COUNT; space++) {
        clear_entries(marks.bits, sizeof(uint64_t), WORD_BITS, space);
        clear_entries(marks.overhang, sizeof(uint32_t), REGION_WORDS, space);
    }
}

ALWAYS_INLINE bool needs_marking(Ref ref)
{
    return ref != 0 && !bitmap_test(marks.bits, ref);
}

ALWAYS_INLINE void push_cell(Ref *cell, void *worker)
{
    if (needs_marking(*cell))
        worker_push(worker, (WorkItem)*cell << 32);
}

static void push_elements(Worker *worker, Object *array, int32_t start)
{
    Ref *first = (Ref *)array_data(array) + start;
    for (int32_t count = MIN_OF(array_length(array) - start, SLICE_LENGTH); count > 0;)
        push_cell(&first[--count], worker);
}

static NOINLINE void mark_remainder(Ref ref, size_t marked, size_t words, bool in_company)
{
    bitmap_set_range(marks.bits, ref + marked, words - marked, in_company);
    for (size_t region = ref / REGION_WORDS + 1; region * REGION_WORDS < ref + words; region++)
        marks.overhang[region] = (uint32_t)(ref + words);
}

/* Returns false if another worker marked the object first. */
ALWAYS_INLINE bool claim(Ref ref, size_t words, bool in_company)
{
    size_t in_first_word = MIN_OF(words, WORD_BITS - ref % WORD_BITS);
    uint64_t *word = &marks.bits[ref / WORD_BITS], bits = low_bits(in_first_word) << ref % WORD_BITS;
    if (!in_company)
        *word |= bits;
    else if ((fetch_or(word, bits) & bits) != 0)
        return false;
    if (unlikely(words > in_first_word))
        mark_remainder(ref, in_first_word, words, in_company);
    return true;
}

ALWAYS_INLINE void mark_object(Worker *worker, Ref ref)
{
    if (bitmap_test(marks.bits, ref))
        return;
    Object *object = ref_decode_nonnull(ref);
    Layout layout = header_layout(object->header);
    if (!claim(ref, layout_object_size(layout, object, object->header) / OBJECT_ALIGNMENT,
               worker->in_company))
        return;

    /* An object keeps its class loaded (JLS 12.7). */
    if (unlikely(layout & LAYOUT_UNLOADABLE))
        push_cell(&object_class(object)->mirror, worker);

    if (likely(layout_kind(layout) == LAYOUT_SMALL)) {
        object_each_cell(object, layout, push_cell, worker);
    } else if (layout_kind(layout) == LAYOUT_REFERENCE_ARRAY) {
        push_array(worker, object, push_elements);
    } else if (layout_kind(layout) == LAYOUT_GENERAL) {
        const Class *klass = object_class(object);
        instance_each_cell(object, klass, push_cell, worker);
        if (klass->shape == SHAPE_REFERENCE && needs_marking(*referent_cell(object)) &&
            !references_discover(worker, object, klass))
            push_cell(referent_cell(object), worker);
    }
}

ALWAYS_INLINE Ref item_target(WorkItem item)
{
    return (Ref)(item >> 32);
}

static NOINLINE size_t mark_chain(Worker *worker)
{
    size_t count = 0;
    for (; count < COOPERATION_INTERVAL && has_few_items(worker, worker->top); count++)
        mark_object(worker, item_target(*--worker->top));
    return count;
}

static void drain(Worker *worker)
{
    Batches batches = {0};
    for (size_t effort = 0;;) {
        const Batch *batch = batches_advance(&batches, worker, (ItemReader){item_target, push_elements});
        if (batch == NULL)
            return;
        for (size_t i = 0; i < batch->count; i++)
            mark_object(worker, item_target(batch->items[i]));
        effort += 1 + batch->count;
        if (batches_are_empty(&batches))
            effort += mark_chain(worker);
        if (effort >= COOPERATION_INTERVAL) {
            worker_cooperate(worker, effort);
            effort = 0;
        }
    }
}

static void push_root(Ref *cell, void *worker)
{
    push_cell(cell, worker);
}

static void push_roots(Worker *worker, size_t part)
{
    roots_visit_part(part, ROOTS_FOR_MARKING, push_root, worker);
}

static Ref resolve(Ref ref, void *context)
{
    return needs_marking(ref) ? 0 : ref;
}

void marks_find_live(void)
{
    workers_run(&(Phase){.task_count = roots_divide(), .run_task = push_roots, .drain = drain});
    references_process(&(Tracer){resolve, push_root, drain});
}
