/* gc/collect/young.c: parallel copying of the young generation.
 *
 * An item of work is the address of a cell that refers to Eden or From. The worker that takes it copies the
 * object, unless that was done, and pushes the copy's own cells. A copied object's header gives way to its
 * new address.
 *
 * An atomic instruction costs about as much as copying a small object, so workers first do without. The first
 * to reach a plot of the young generation owns it, and alone copies objects out of it. The others set aside
 * the cells that lead there, which are few, since objects mostly refer to their neighbours. For those cells,
 * and for the roots, workers race by compare-and-swap on the header:
 *
 *     header --> forwarded to the copy                 when the worker's buffer has room
 *     header --> forwarded to null --> to the copy     when it must first find room; others wait meanwhile
 *
 * Only the winner reads the object or its copy, so the others need no ordering. */
#include "gc/collect/young.h"

#include "core/options.h"
#include "gc/cards.h"
#include "gc/collect/references.h"
#include "gc/collect/roots.h"
#include "gc/collect/tenuring.h"
#include "threads/os.h"

#define FORWARDED (UINT64_C(1) << HEADER_COLLECTOR_SHIFT)
#define ONE_AGE (UINT64_C(1) << HEADER_AGE_SHIFT)

#define BUFFER_SIZE (16 * KIB)
#define BUFFER_WASTE_LIMIT (BUFFER_SIZE / 16)
#define CARDS_PER_TASK 4096
#define BATCH_SIZE 16
#define CARD_EFFORT 3
#define CARD_LOOKAHEAD 8
#define INLINE_COPY_LIMIT 128
#define COPY_LOOKAHEAD 512
#define PLOT_SIZE (16 * KIB)
#define NO_OWNER 0

/* If more than this fraction of the work is set aside, the program's references are too scattered for
 * plots. */
#define SET_ASIDE_FRACTION 64
#define COLLECTIONS_WITHOUT_PLOTS 32

/* How a worker knows that nobody else is copying the same object. */
typedef enum Exclusion { BY_BEING_ALONE, BY_OWNING_PLOTS, BY_RACING } Exclusion;

/* A part of To or of the old generation that one worker copies into. */
typedef struct Buffer {
    char *top, *end;
} Buffer;

typedef struct Copier {
    Buffer survivors, promoted;
    unsigned threshold; /* Objects of this age or more are promoted; zero once To is full. */
    Copies copies;
    bool owns_plots;
} __attribute__((aligned(CACHE_LINE))) Copier;

/* The Refs of Eden and From. It is passed by value, to stay in registers. */
typedef struct Condemned {
    Ref first, count;
} Condemned;

static Copier copiers[MAX_WORKERS];

/* For each plot of the heap, one more than the index of its owner. Between collections, none has one. */
static uint8_t *plot_owners;

static struct {
    Condemned condemned;
    char *young_base;
    bool by_plots;
    size_t next_by_plots; /* The number of a collection. */
    size_t whole_cards;   /* Those that were full of old objects when the collection began. */
} cycle;

ALWAYS_INLINE bool is_condemned(Condemned condemned, Ref ref)
{
    return ref - condemned.first < condemned.count;
}

ALWAYS_INLINE unsigned header_age(uint64_t header)
{
    return header >> HEADER_AGE_SHIFT & MAX_AGE;
}

ALWAYS_INLINE uint64_t forwarding_to(const char *place)
{
    return (uint64_t)ref_at(place) << 32 | FORWARDED;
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
    return start;
}

/* Returns room for an object that does not fit in `buffer`, or NULL if `space` is full. */
static char *find_room_in(Space *space, Buffer *buffer, size_t size)
{
    size_t taken;
    if (size > BUFFER_SIZE / 2 || (size_t)(buffer->end - buffer->top) > BUFFER_WASTE_LIMIT)
        return take_from(space, size, size, &taken);

    char *start = take_from(space, size, BUFFER_SIZE, &taken);
    if (start == NULL)
        return NULL;
    char *place = start == buffer->end ? buffer->top : start;
    *buffer = (Buffer){place + size, start + taken};
    return place;
}

static NOINLINE char *find_room(Copier *copier, size_t size, unsigned age)
{
    if (age < copier->threshold) {
        char *place = find_room_in(heap.to, &copier->survivors, size);
        if (place != NULL)
            return place;
        if (size <= BUFFER_WASTE_LIMIT)
            copier->threshold = 0;
    }
    Buffer *buffer = &copier->promoted;
    if (size > (size_t)(buffer->end - buffer->top))
        return find_room_in(OLD, buffer, size);
    buffer->top += size;
    return buffer->top - size;
}

static void give_back(Space *space, const Buffer *buffer)
{
    if (buffer->end == space->top)
        space->top = buffer->top;
}

/* ---- Copying one object */

/* Pushes `cell` if its `value` is condemned, and returns the stack's new top. It has no branch, since the
 * processor can seldom guess which fields are null or old. */
ALWAYS_INLINE WorkItem *push_at(WorkItem *top, Condemned condemned, Ref *cell, Ref value)
{
    bool pushes = is_condemned(condemned, value);
    __builtin_prefetch(ref_decode_nonnull(condemned.first + ((value - condemned.first) & -(Ref)pushes)), 1);
    *top = (WorkItem)(uintptr_t)cell;
    return top + pushes;
}

ALWAYS_INLINE void push_if_condemned(Worker *worker, Condemned condemned, Ref *cell)
{
    worker->top = push_at(worker->top, condemned, cell, *cell);
}

static void push_cell(Ref *cell, void *worker)
{
    worker_reserve(worker, 1);
    push_if_condemned(worker, cycle.condemned, cell);
}

/* The last is pushed first, so that the copies lie in the order of the array. */
static void push_elements(Worker *worker, Object *array, int32_t start)
{
    Condemned condemned = cycle.condemned;
    Ref *first = (Ref *)array_data(array) + start;
    int32_t count = MIN_OF(array_length(array) - start, SLICE_LENGTH);
    worker_reserve(worker, SLICE_LENGTH);
    while (count > 0)
        push_if_condemned(worker, condemned, &first[--count]);
}

static NOINLINE void push_cells_of_large(Worker *worker, Object *copy, Layout layout)
{
    if (layout_kind(layout) == LAYOUT_REFERENCE_ARRAY) {
        if (array_length(copy) <= SLICE_LENGTH)
            push_elements(worker, copy, 0);
        else
            worker_push_slices(worker, ref_at(copy), array_length(copy));
        return;
    }
    const Class *klass = object_class(copy);
    instance_each_cell(copy, klass, push_cell, worker);
    if (klass->shape == SHAPE_REFERENCE && is_condemned(cycle.condemned, *referent_cell(copy)) &&
        !references_discover(worker, copy, klass))
        push_cell(referent_cell(copy), worker);
}

/* Reading the original need not wait for the stores that made the copy. */
ALWAYS_INLINE void push_cells(Worker *worker, Condemned condemned, Object *original, Object *copy,
                              Layout layout)
{
    if (likely(layout_kind(layout) == LAYOUT_SMALL)) {
        worker_reserve(worker, LAYOUT_SMALL_CELLS);
        WorkItem *top = worker->top;
        for (uint64_t bits = layout_cell_bits(layout); bits != 0; bits &= bits - 1) {
            size_t index = (size_t)__builtin_ctzll(bits);
            top = push_at(top, condemned, &small_cells(copy)[index], small_cells(original)[index]);
        }
        worker->top = top;
    } else if (layout_kind(layout) != LAYOUT_PRIMITIVE_ARRAY) {
        push_cells_of_large(worker, copy, layout);
    }
}

/* Copies all but the header. The last move may overlap the one before it. */
ALWAYS_INLINE void copy_body(char *to, const char *from, size_t size)
{
    if (size <= 16) {
        if (size == 16)
            memcpy(to + 8, from + 8, 8);
    } else if (likely(size <= INLINE_COPY_LIMIT)) {
        memcpy(to + 8, from + 8, 16);
        for (size_t at = 24; at + 16 < size; at += 16)
            memcpy(to + at, from + at, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else {
        memcpy(to + 8, from + 8, size - 8);
    }
}

static NOINLINE Ref await_forwarding(const Object *object)
{
    uint64_t header;
    while ((header = load_relaxed(&object->header)) == FORWARDED)
        os_yield();
    return (Ref)(header >> 32);
}

ALWAYS_INLINE uint8_t *plot_owner(Ref ref)
{
    return &plot_owners[ref / (PLOT_SIZE / OBJECT_ALIGNMENT)];
}

ALWAYS_INLINE bool owns_plot(const Worker *worker, Copier *copier, Ref ref)
{
    uint8_t owner = load_relaxed(plot_owner(ref)), own = (uint8_t)(worker->index + 1);
    if (likely(owner != NO_OWNER))
        return owner == own;
    copier->owns_plots = true;
    return compare_and_swap(plot_owner(ref), &owner, own);
}

/* Returns the new Ref of a condemned object, copying it if nobody has; or 0 if it is another's to copy. */
ALWAYS_INLINE Ref evacuate(Worker *worker, Copier *copier, Condemned condemned, Ref ref, Exclusion exclusion)
{
    Object *object = ref_decode_nonnull(ref);
    uint64_t header = load_relaxed(&object->header);
    if ((header & FORWARDED) != 0)
        return exclusion == BY_RACING && header == FORWARDED ? await_forwarding(object) : (Ref)(header >> 32);
    if (exclusion == BY_OWNING_PLOTS && !owns_plot(worker, copier, ref))
        return 0;

    Layout layout = header_layout(header);
    size_t size = layout_object_size(layout, object, header);
    unsigned age = header_age(header);
    Buffer *buffer = age < copier->threshold ? &copier->survivors : &copier->promoted;
    char *place = buffer->top;
    bool fits = size <= (size_t)(buffer->end - place);

    uint64_t forwarding = likely(fits) ? forwarding_to(place) : FORWARDED;
    if (exclusion != BY_RACING)
        store_relaxed(&object->header, forwarding);
    else if (unlikely(!word_replace(&object->header, header, forwarding)))
        return await_forwarding(object);

    if (likely(fits)) {
        buffer->top = place + size;
    } else {
        place = find_room(copier, size, age);
        store_relaxed(&object->header, forwarding_to(place));
    }

    Object *copy = (Object *)place;
    __builtin_prefetch(place + COPY_LOOKAHEAD, 1);
    copy_body(place, (const char *)object, size);
    if (place >= cycle.young_base) {
        unsigned step = age < MAX_AGE; /* Only -XX:+NeverTenure keeps the oldest here. */
        copy->header = header + step * ONE_AGE;
        copier->copies.kept_by_age[age + step] += size;
    } else {
        copy->header = header;
        copier->copies.promoted_from_survivor += age != 0 ? size : 0;
        cell_map_add(copy, layout, place, false);
    }
    push_cells(worker, condemned, object, copy, layout);
    return ref_at(place);
}

/* ---- Tracing */

ALWAYS_INLINE void trace_item(Worker *worker, Copier *copier, Condemned condemned, WorkItem item,
                              Exclusion exclusion)
{
    if (unlikely(item_is_slice(item))) {
        push_elements(worker, ref_decode_nonnull(slice_array(item)), slice_start(item));
        return;
    }
    Ref *cell = (Ref *)(uintptr_t)item;
    Ref moved = evacuate(worker, copier, condemned, *cell, exclusion);
    if (exclusion == BY_OWNING_PLOTS && moved == 0) {
        worker_set_aside(worker, item);
        return;
    }
    *cell = moved;
    if ((char *)cell < cycle.young_base && (char *)ref_decode_nonnull(moved) >= cycle.young_base)
        card_mark(heap_distance(cell));
}

/* Items are taken a few at a time, so that the processor can overlap their chains of dependent loads. */
ALWAYS_INLINE void trace_some(Worker *worker, Exclusion exclusion)
{
    Copier *copier = &copiers[worker->index];
    Condemned condemned = cycle.condemned;
    for (size_t done = 0; done < COOPERATION_INTERVAL && worker->top != worker->bottom;) {
        WorkItem batch[BATCH_SIZE], *top = worker->top;
        size_t count = 0;
        while (count < BATCH_SIZE && top != worker->bottom)
            batch[count++] = *--top;
        worker->top = top;
        for (size_t i = 0; i < count; i++)
            trace_item(worker, copier, condemned, batch[i], exclusion);
        done += count;
    }
}

static void drain(Worker *worker)
{
    for (;;) {
        if (!worker->in_company)
            trace_some(worker, BY_BEING_ALONE);
        else if (cycle.by_plots)
            trace_some(worker, BY_OWNING_PLOTS);
        else
            trace_some(worker, BY_RACING);
        if (worker->top == worker->bottom)
            return;
        worker_cooperate(worker, COOPERATION_INTERVAL);
    }
}

static void evacuate_root(Ref *cell, void *context)
{
    Worker *worker = context;
    if (is_condemned(cycle.condemned, *cell))
        *cell = evacuate(worker, &copiers[worker->index], cycle.condemned, *cell,
                         worker->in_company ? BY_RACING : BY_BEING_ALONE);
}

static void evacuate_roots(Worker *worker, size_t part)
{
    roots_visit_part(part, ROOTS_FOR_YOUNG, evacuate_root, worker);
    worker_cooperate(worker, COOPERATION_INTERVAL / 4);
}

static Ref resolve(Ref ref, void *context)
{
    if (!is_condemned(cycle.condemned, ref))
        return ref;
    uint64_t header = ref_decode_nonnull(ref)->header;
    return (header & FORWARDED) != 0 ? (Ref)(header >> 32) : 0;
}

/* ---- Dirty cards */

/* Cleans a card and pushes its cells that refer to young objects. Tracing dirties it again if any
 * still does. */
static void scan_card(Worker *worker, size_t card)
{
    Condemned condemned = cycle.condemned;
    card_table[card] = CARD_CLEAN;
    worker_reserve(worker, WORD_BITS);
    Ref *words = (Ref *)(heap_base + card * CARD_SIZE);
    for (uint64_t bits = cell_map[card] & words_at_least(words, condemned.first); bits != 0; bits &= bits - 1)
        push_if_condemned(worker, condemned, &words[__builtin_ctzll(bits)]);
}

ALWAYS_INLINE void prefetch_card(size_t card)
{
    __builtin_prefetch(&cell_map[card]);
    for (size_t at = 0; at < CARD_SIZE; at += CACHE_LINE)
        __builtin_prefetch(heap_base + card * CARD_SIZE + at);
}

/* Nothing is traced until the whole range is scanned, so no other worker can dirty a card that is yet to be
 * cleaned. */
static void scan_cards(Worker *worker, size_t task)
{
    size_t first = task * CARDS_PER_TASK, end = MIN_OF(first + CARDS_PER_TASK, cycle.whole_cards);
    uint32_t dirty[CARDS_PER_TASK];
    size_t count = 0;
    for (const uint8_t *card = card_table + first;
         (card = memchr(card, CARD_DIRTY, (size_t)(card_table + end - card))) != NULL; card++)
        dirty[count++] = (uint32_t)(card - card_table);

    worker_cooperate(worker, 1 + count * CARD_EFFORT);
    for (size_t i = 0; i < count + CARD_LOOKAHEAD; i++) {
        if (i < count)
            prefetch_card(dirty[i]);
        if (i >= CARD_LOOKAHEAD)
            scan_card(worker, dirty[i - CARD_LOOKAHEAD]);
    }
}

/* ---- The collection */

static void begin(void)
{
    const Space *low = MIN_OF(heap.from, EDEN), *high = MAX_OF(heap.from, EDEN);
    cycle.condemned = (Condemned){ref_at(low->base), ref_at(high->top) - ref_at(low->base)};
    cycle.young_base = OLD->limit;
    unsigned threshold = tenuring_threshold();
    for (unsigned worker = 0; worker < options.ParallelGCThreads; worker++)
        copiers[worker] = (Copier){.threshold = threshold};

    /* The last card is only partly used. It is scanned now, before worker 0 promotes into the rest of it. */
    cycle.whole_cards = heap_distance(OLD->top) / CARD_SIZE;
    if (card_table[cycle.whole_cards] == CARD_DIRTY)
        scan_card(workers_leader(), cycle.whole_cards);
    copiers[0].promoted = (Buffer){OLD->top, heap_base + (cycle.whole_cards + 1) * CARD_SIZE};
    OLD->top = copiers[0].promoted.end;
}

static void trace(void)
{
    workers_run(&(Phase){roots_divide(), evacuate_roots, worker_set_all_aside});

    cycle.by_plots = heap.collections >= cycle.next_by_plots;
    size_t card_tasks = (cycle.whole_cards + CARDS_PER_TASK - 1) / CARDS_PER_TASK;
    size_t effort = workers_run(&(Phase){card_tasks, scan_cards, drain});
    cycle.by_plots = false;

    const Worker *leader = workers_leader();
    if ((size_t)(leader->top - leader->bottom) > effort / SET_ASIDE_FRACTION)
        cycle.next_by_plots = heap.collections + COLLECTIONS_WITHOUT_PLOTS;
    workers_run(&(Phase){.drain = drain});
}

static void free_plots(void)
{
    bool any_owned = false;
    for (unsigned worker = 0; worker < workers_started(); worker++)
        any_owned |= copiers[worker].owns_plots;
    const Space *condemned[] = {EDEN, heap.from};
    for (size_t i = 0; i < COUNT_OF(condemned) && any_owned; i++) {
        uint8_t *first = plot_owner(ref_at(condemned[i]->base));
        memset(first, NO_OWNER, (size_t)(plot_owner(ref_at(condemned[i]->top)) + 1 - first));
    }
}

static void finish(void)
{
    Copies sum = {0};
    for (unsigned worker = 0; worker < workers_started(); worker++) {
        give_back(heap.to, &copiers[worker].survivors);
        give_back(OLD, &copiers[worker].promoted);
        copies_add(&sum, &copiers[worker].copies);
    }
    free_plots();
    tenuring_adapt(&sum);
    Space *emptied = heap.from;
    heap.from = heap.to;
    heap.to = emptied;
}

void young_create(void)
{
    plot_owners = side_table_create(heap.span / PLOT_SIZE + 1);
}

size_t collect_young(void)
{
    size_t old_before = space_used(OLD);
    begin();
    trace();
    references_process(&(Tracer){resolve, evacuate_root, drain});
    roots_sweep_weak(false, resolve);
    finish();
    return space_used(OLD) - old_before;
}
