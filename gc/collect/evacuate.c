/* gc/collect/evacuate.c: parallel copying. A copied object's header gives way to its new address.
 *
 * An atomic instruction can cost as much as copying a small object, so workers first do without. The first to
 * reach a plot of the young generation owns it, and alone copies small objects out of it. The others set
 * aside the cells that lead to those, which are few, since objects mostly refer to their neighbours. For
 * those cells, for the roots and for large objects, workers race by compare-and-swap on the header:
 *
 *     header --> forwarded to the copy                 a small object, when the worker's buffer has room
 *     header --> forwarded to null --> to the copy     when it must first find room; others wait meanwhile
 *
 * Only the winner reads the object or its copy, so the others need no ordering. */
#include "gc/collect/evacuate.h"

#include "core/options.h"
#include "gc/cards.h"
#include "gc/collect/batches.h"
#include "gc/collect/references.h"
#include "gc/prefault.h"
#include "threads/os.h"

#define FORWARDED (UINT64_C(1) << HEADER_COLLECTOR_SHIFT)
#define ONE_AGE (UINT64_C(1) << HEADER_AGE_SHIFT)

/* Within these sizes, the workers' buffers together take this fraction of To. */
#define SMALLEST_BUFFER (16 * KIB)
#define LARGEST_BUFFER (64 * KIB)
#define BUFFERS_FRACTION 32

/* A buffer is replaced only once no more than this fraction of it is left. */
#define WASTE_FRACTION 16

#define COPY_LOOKAHEAD 512
#define PLOT_SIZE (16 * KIB)
#define NO_OWNER 0

/* Copying this much takes about as long as tracing one item. */
#define BYTES_PER_EFFORT 64

/* Room for the cells of a whole batch of small objects, so that they are pushed without a check. */
#define STACK_MARGIN ((size_t)BATCH_SIZE * LAYOUT_SMALL_CELLS)

/* How a worker knows that nobody else is copying the same object. */
typedef enum Exclusion { BY_BEING_ALONE, BY_OWNING_PLOTS, BY_RACING } Exclusion;

/* A part of To or of the old generation that one worker copies into. */
typedef struct Buffer {
    char *top, *end;
} Buffer;

typedef struct Copier {
    Buffer survivors, promoted;
    unsigned threshold; /* Objects of this age or more are promoted; zero once To is full. */
    uint8_t name;       /* As the owner of plots. */
    bool owns_plots;
    size_t effort;                                               /* Since worker_cooperate was last told. */
    size_t kept_bytes[MAX_AGE + 1], promoted_bytes[MAX_AGE + 1]; /* By the age before the copy. */
    Batches batches;
} __attribute__((aligned(CACHE_LINE))) Copier;

Condemned condemned;
static Copier copiers[MAX_WORKERS];
static char *young_base;
static size_t buffer_size;
static bool by_plots;

/* For each plot of the heap, the name of its owner. Between collections, none has one. */
static uint8_t *plot_owners;

ALWAYS_INLINE bool is_young(const void *address)
{
    return (const char *)address >= young_base;
}

ALWAYS_INLINE unsigned header_age(uint64_t header)
{
    return header >> HEADER_AGE_SHIFT & MAX_AGE;
}

/* ---- Finding room */

/* Buffers in the old generation share no word of the cell map, and are taken regardless of its capacity. */
static char *take_from(Space *space, size_t needed, size_t wanted, size_t *size)
{
    if (space != OLD)
        return space_take(space, needed, wanted, size);
    *size = align_up(wanted, CARD_SIZE);
    char *start = __atomic_fetch_add(&OLD->top, *size, __ATOMIC_RELAXED);
    vm_check(start + *size <= OLD->limit);
    prefault_beyond_promotion(start, *size);
    return start;
}

ALWAYS_INLINE bool has_room(const Buffer *buffer, size_t size)
{
    return size <= (size_t)(buffer->end - buffer->top);
}

/* Returns NULL if `space` is full. */
static char *find_room_in(Space *space, Buffer *buffer, size_t size)
{
    if (has_room(buffer, size)) {
        buffer->top += size;
        return buffer->top - size;
    }
    size_t taken;
    if (size > buffer_size / 2 || has_room(buffer, buffer_size / WASTE_FRACTION + 1))
        return take_from(space, size, size, &taken);

    char *start = take_from(space, size, buffer_size, &taken);
    if (start == NULL)
        return NULL;
    char *place = start == buffer->end ? buffer->top : start;
    *buffer = (Buffer){place + size, start + taken};
    return place;
}

static char *find_room(Copier *copier, size_t size, unsigned age)
{
    if (age < copier->threshold) {
        char *place = find_room_in(heap.to, &copier->survivors, size);
        if (place != NULL)
            return place;
        if (size <= buffer_size / WASTE_FRACTION)
            copier->threshold = 0;
    }
    return find_room_in(OLD, &copier->promoted, size);
}

static void give_back(Space *space, const Buffer *buffer)
{
    if (buffer->end == space->top)
        space->top = buffer->top;
}

/* ---- Claiming an object */

ALWAYS_INLINE uint64_t forwarding_to(Ref copy)
{
    return (uint64_t)copy << 32 | FORWARDED;
}

ALWAYS_INLINE Ref forwarded_ref(uint64_t header)
{
    return (Ref)(header >> 32);
}

/* Returns false if another worker was first. */
ALWAYS_INLINE bool forward(Object *object, uint64_t header, Ref copy, Exclusion exclusion)
{
    if (exclusion == BY_RACING)
        return word_replace(&object->header, header, forwarding_to(copy));
    store_relaxed(&object->header, forwarding_to(copy));
    return true;
}

static NOINLINE Ref await_forwarding(const Object *object)
{
    uint64_t header;
    while ((header = load_relaxed(&object->header)) == FORWARDED)
        os_yield();
    return forwarded_ref(header);
}

ALWAYS_INLINE uint8_t *plot_owner(Ref ref)
{
    return &plot_owners[ref / (PLOT_SIZE / OBJECT_ALIGNMENT)];
}

ALWAYS_INLINE bool owns_plot(Copier *copier, Ref ref)
{
    uint8_t owner = load_relaxed(plot_owner(ref));
    if (likely(owner == copier->name))
        return true;
    copier->owns_plots = true;
    return owner == NO_OWNER && compare_and_swap(plot_owner(ref), &owner, copier->name);
}

static void free_plots(const Space *space)
{
    uint8_t *first = plot_owner(ref_at(space->base));
    memset(first, NO_OWNER, (size_t)(plot_owner(ref_at(space->top)) + 1 - first));
}

/* ---- Pushing the cells of a copy */

static void push_cell(Ref *cell, void *context)
{
    Worker *worker = context;
    worker_reserve(worker, 1);
    worker->top = push_if_condemned(worker->top, cell);
}

/* The last is pushed first, so that the copies lie in the order of the array. */
static NOINLINE void push_elements(Worker *worker, Object *array, int32_t start)
{
    worker_reserve(worker, SLICE_LENGTH);
    WorkItem *top = worker->top;
    Ref *first = (Ref *)array_data(array) + start;
    for (int32_t count = MIN_OF(array_length(array) - start, SLICE_LENGTH); count > 0;)
        top = push_if_condemned(top, &first[--count]);
    worker->top = top;
}

static void push_cells_of_large(Worker *worker, Object *copy, Layout layout)
{
    if (layout_kind(layout) == LAYOUT_REFERENCE_ARRAY) {
        push_array(worker, copy, push_elements);
    } else if (layout_kind(layout) == LAYOUT_GENERAL) {
        const Class *klass = object_class(copy);
        instance_each_cell(copy, klass, push_cell, worker);
        if (klass->shape == SHAPE_REFERENCE && is_condemned(*referent_cell(copy)) &&
            !references_discover(worker, copy, klass))
            push_cell(referent_cell(copy), worker);
    }
    worker_reserve(worker, STACK_MARGIN);
}

/* Reading the original need not wait for the stores that made the copy. And since no original refers to To,
 * one comparison tells what is condemned. */
ALWAYS_INLINE WorkItem *push_cells_of_small(WorkItem *top, Object *original, Object *copy, Layout layout)
{
    Ref lowest = condemned.first;
    for (uint64_t bits = layout_cell_bits(layout); bits != 0; bits &= bits - 1) {
        size_t index = (size_t)__builtin_ctzll(bits);
        if (small_cells(original)[index] >= lowest)
            *top++ = (WorkItem)(uintptr_t)&small_cells(copy)[index];
    }
    return top;
}

/* ---- Copying one object */

/* Copies all but the header. The last move may overlap the one before it. The smallest objects go word by
 * word, since a cell is soon read again, and that waits longer behind a wide store. */
ALWAYS_INLINE void copy_body(char *to, const char *from, Layout layout, size_t size)
{
    if (layout_kind(layout) != LAYOUT_SMALL) {
        memcpy(to + 8, from + 8, size - 8);
    } else if (likely(size >= 16 && size <= 32)) {
        size_t step = size / 32 * 8;
        memcpy(to + 8, from + 8, 8);
        memcpy(to + 8 + step, from + 8 + step, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size > 32) {
        memcpy(to + 8, from + 8, 16);
        for (size_t at = 24; at + 16 < size; at += 16)
            memcpy(to + at, from + at, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    }
}

/* An object to be copied, with the header that it had. */
typedef struct Original {
    Object *object;
    uint64_t header;
    Layout layout;
    size_t size;
} Original;

ALWAYS_INLINE void fill_copy(Copier *copier, Object *copy, Original original, bool promotes)
{
    unsigned age = header_age(original.header);
    __builtin_prefetch((char *)copy + COPY_LOOKAHEAD, 1);
    copy_body((char *)copy, (const char *)original.object, original.layout, original.size);
    if (promotes) {
        copy->header = original.header;
        copier->promoted_bytes[age] += original.size;
        cell_map_add(copy, original.layout, (const char *)copy, false);
    } else {
        copy->header = original.header + (age < MAX_AGE ? ONE_AGE : 0); /* For -XX:+NeverTenure. */
        copier->kept_bytes[age] += original.size;
    }
}

/* The general way, for an object of any size and a buffer in any state. */
static NOINLINE Ref copy_any(Worker *worker, Object *object, uint64_t header)
{
    if (!forward(object, header, 0, worker->in_company ? BY_RACING : BY_BEING_ALONE))
        return await_forwarding(object);
    Copier *copier = &copiers[worker->index];
    Layout layout = header_layout(header);
    Original original = {object, header, layout, layout_object_size(layout, object, header)};
    Object *copy = (Object *)find_room(copier, original.size, header_age(header));
    store_relaxed(&object->header, forwarding_to(ref_at(copy)));

    fill_copy(copier, copy, original, !is_young(copy));
    copier->effort += original.size / BYTES_PER_EFFORT;
    if (layout_kind(layout) == LAYOUT_SMALL)
        worker->top = push_cells_of_small(worker->top, object, copy, layout);
    else
        push_cells_of_large(worker, copy, layout);
    return ref_at(copy);
}

/* What the loop below keeps in registers. */
typedef struct Trace {
    Worker *worker;
    Copier *copier;
    WorkItem *top; /* It stands in for the worker's own. */
    Exclusion exclusion;
} Trace;

ALWAYS_INLINE Trace trace_begin(Worker *worker, Exclusion exclusion)
{
    worker_reserve(worker, STACK_MARGIN);
    return (Trace){worker, &copiers[worker->index], worker->top, exclusion};
}

/* The quick way, for a small object that the buffer has room for. */
ALWAYS_INLINE Ref copy_small(Trace *trace, Original original, bool promotes)
{
    Buffer *buffer = promotes ? &trace->copier->promoted : &trace->copier->survivors;
    Object *copy = (Object *)buffer->top;
    Ref ref = ref_at(copy);
    if (unlikely(!forward(original.object, original.header, ref, trace->exclusion)))
        return await_forwarding(original.object);
    buffer->top = (char *)copy + original.size;
    fill_copy(trace->copier, copy, original, promotes);
    trace->top = push_cells_of_small(trace->top, original.object, copy, original.layout);
    return ref;
}

/* Returns the new Ref of a condemned object, copying it if nobody has; or 0 if it is another's to copy. */
ALWAYS_INLINE Ref evacuate(Trace *trace, Ref ref)
{
    Copier *copier = trace->copier;
    Object *object = ref_decode_nonnull(ref);
    uint64_t header = load_relaxed(&object->header);
    if ((header & FORWARDED) != 0)
        return trace->exclusion == BY_RACING && header == FORWARDED ? await_forwarding(object)
                                                                    : forwarded_ref(header);

    Layout layout = layout_as_small(header_layout(header), object);
    if (likely(layout_kind(layout) == LAYOUT_SMALL)) {
        if (trace->exclusion == BY_OWNING_PLOTS && unlikely(!owns_plot(copier, ref)))
            return 0;
        Original original = {object, header, layout, layout_object_size(layout, object, header)};
        if (header_age(header) < copier->threshold) {
            if (likely(has_room(&copier->survivors, original.size)))
                return copy_small(trace, original, false);
        } else if (likely(has_room(&copier->promoted, original.size))) {
            return copy_small(trace, original, true);
        }
    }
    trace->worker->top = trace->top;
    Ref copy = copy_any(trace->worker, object, header);
    trace->top = trace->worker->top;
    return copy;
}

/* ---- Tracing */

ALWAYS_INLINE Ref item_target(WorkItem item)
{
    return *(const Ref *)(uintptr_t)item;
}

ALWAYS_INLINE void trace_item(Trace *trace, WorkItem item)
{
    Ref moved = evacuate(trace, item_target(item));
    if (trace->exclusion == BY_OWNING_PLOTS && unlikely(moved == 0)) {
        worker_set_aside(trace->worker, item);
        return;
    }
    Ref *cell = (Ref *)(uintptr_t)item;
    *cell = moved;
    if (!is_young(cell) && is_young(ref_decode_nonnull(moved)))
        card_mark(heap_distance(cell));
}

ALWAYS_INLINE void trace_chain(Worker *worker, Exclusion exclusion)
{
    Trace trace = trace_begin(worker, exclusion);
    for (; trace.copier->effort < COOPERATION_INTERVAL && has_few_items(worker, trace.top);
         trace.copier->effort++)
        trace_item(&trace, *--trace.top);
    worker->top = trace.top;
}

ALWAYS_INLINE void trace_batch(Worker *worker, const Batch *batch, Exclusion exclusion)
{
    Trace trace = trace_begin(worker, exclusion);
    for (const WorkItem *item = batch->items, *end = item + batch->count; item != end; item++)
        trace_item(&trace, *item);
    worker->top = trace.top;
    trace.copier->effort += 1 + batch->count;
}

/* Returns false if the worker ran out of items. */
ALWAYS_INLINE bool trace_some(Worker *worker, Exclusion exclusion)
{
    Copier *copier = &copiers[worker->index];
    while (copier->effort < COOPERATION_INTERVAL) {
        const Batch *batch =
            batches_advance(&copier->batches, worker, (ItemReader){item_target, push_elements});
        if (batch == NULL)
            return false;
        trace_batch(worker, batch, exclusion);
        if (batches_are_empty(&copier->batches))
            trace_chain(worker, exclusion);
    }
    return true;
}

void evacuation_drain(Worker *worker)
{
    Copier *copier = &copiers[worker->index];
    for (bool has_more = true; has_more;) {
        has_more = !worker->in_company ? trace_some(worker, BY_BEING_ALONE)
                   : by_plots          ? trace_some(worker, BY_OWNING_PLOTS)
                                       : trace_some(worker, BY_RACING);
        worker_cooperate(worker, copier->effort);
        copier->effort = 0;
    }
}

void evacuate_root(Ref *cell, void *context)
{
    Worker *worker = context;
    if (!is_condemned(*cell))
        return;
    Trace trace = trace_begin(worker, worker->in_company ? BY_RACING : BY_BEING_ALONE);
    *cell = evacuate(&trace, *cell);
    worker->top = trace.top;
}

Ref evacuation_resolve(Ref ref, void *context)
{
    if (!is_condemned(ref))
        return ref;
    uint64_t header = ref_decode_nonnull(ref)->header;
    return (header & FORWARDED) != 0 ? forwarded_ref(header) : 0;
}

/* ---- Before and after */

void evacuation_create(void)
{
    plot_owners = side_table_create(heap.span / PLOT_SIZE + 1);
}

void evacuation_begin(void)
{
    const Space *low = MIN_OF(heap.from, EDEN), *high = MAX_OF(heap.from, EDEN);
    condemned = (Condemned){ref_at(low->base), ref_at(high->top) - ref_at(low->base)};
    young_base = OLD->limit;
    size_t share = space_capacity(heap.to) / BUFFERS_FRACTION / options.ParallelGCThreads;
    buffer_size = align_up(MIN_OF(MAX_OF(share, SMALLEST_BUFFER), LARGEST_BUFFER), CARD_SIZE);
    unsigned threshold = tenuring_threshold();
    for (unsigned worker = 0; worker < options.ParallelGCThreads; worker++)
        copiers[worker] = (Copier){.threshold = threshold, .name = (uint8_t)(worker + 1)};

    copiers[0].promoted = (Buffer){OLD->top, heap_base + align_up(heap_distance(OLD->top) + 1, CARD_SIZE)};
    OLD->top = copiers[0].promoted.end;
}

void evacuation_use_plots(bool wanted)
{
    by_plots = wanted;
}

Copies evacuation_end(void)
{
    Copies copies = {0};
    bool any_plots = false;
    for (const Copier *copier = copiers; copier < copiers + workers_started(); copier++) {
        give_back(heap.to, &copier->survivors);
        give_back(OLD, &copier->promoted);
        any_plots |= copier->owns_plots;
        for (unsigned age = 0; age <= MAX_AGE; age++) {
            copies.kept_by_age[MIN_OF(age + 1, MAX_AGE)] += copier->kept_bytes[age];
            copies.promoted_from_survivor += age != 0 ? copier->promoted_bytes[age] : 0;
        }
    }
    if (any_plots) {
        free_plots(EDEN);
        free_plots(heap.from);
    }
    return copies;
}
