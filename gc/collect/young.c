/* gc/collect/young.c: the steps of a young collection, and the dirty cards that it starts from.
 * gc/collect/evacuate.c does the copying. */
#include "gc/collect/young.h"

#include "gc/cards.h"
#include "gc/collect/evacuate.h"
#include "gc/collect/references.h"
#include "gc/collect/roots.h"

#define CARDS_PER_TASK 4096
#define CARD_LOOKAHEAD 8

/* In items' worth of work. */
#define CARD_EFFORT 3
#define ROOTS_EFFORT 16

/* This many cells from cards are traced before more are scanned, while the cache still holds them. */
#define CELLS_BEFORE_TRACING 1024

/* If more than this fraction of the work is set aside, the program's references are too scattered for
 * plots. */
#define SET_ASIDE_FRACTION 64
#define COLLECTIONS_WITHOUT_PLOTS 32

static size_t next_by_plots;   /* The number of a collection. */
static size_t set_aside_count; /* The cells that led into another worker's plot in this one. */
static PhaseHistory history;   /* Of the phase that scans the cards and copies. */
static size_t whole_cards;     /* Those that were full of old objects when the collection began. */

/* ---- Dirty cards */

/* Cleans a card and pushes its cells that refer to young objects. Tracing dirties it again if any
 * still does. */
static void scan_card(Worker *worker, size_t card)
{
    card_table[card] = CARD_CLEAN;
    worker_reserve(worker, WORD_BITS);
    WorkItem *top = worker->top;
    Ref *words = (Ref *)(heap_base + card * CARD_SIZE);
    for (uint64_t bits = cell_map[card] & words_at_least(words, condemned.first); bits != 0; bits &= bits - 1)
        top = push_if_condemned(top, &words[__builtin_ctzll(bits)]);
    worker->top = top;
}

ALWAYS_INLINE void prefetch_card(size_t card)
{
    __builtin_prefetch(&cell_map[card]);
    for (size_t at = 0; at < CARD_SIZE; at += CACHE_LINE)
        __builtin_prefetch(heap_base + card * CARD_SIZE + at);
}

/* Tracing dirties only cards that have been scanned, and the dirty ones are listed before any is. So no card
 * is scanned twice, and none is cleaned after it was dirtied again. */
static void scan_cards(Worker *worker, size_t task)
{
    size_t first = task * CARDS_PER_TASK, end = MIN_OF(first + CARDS_PER_TASK, whole_cards);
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
        if (worker->top - worker->bottom >= CELLS_BEFORE_TRACING)
            evacuation_drain(worker);
    }
}

/* ---- The collection */

static void begin(void)
{
    whole_cards = heap_distance(OLD->top) / CARD_SIZE;
    evacuation_begin();

    /* The last card is only partly used. It is scanned now, before worker 0 promotes into the rest of it. */
    if (card_table[whole_cards] == CARD_DIRTY)
        scan_card(workers_leader(), whole_cards);
}

static void evacuate_roots(Worker *worker, size_t part)
{
    roots_visit_part(part, ROOTS_FOR_YOUNG, evacuate_root, worker);
    worker_cooperate(worker, ROOTS_EFFORT);
}

static void race_for_the_rest(size_t count)
{
    set_aside_count = count;
    evacuation_use_plots(false);
}

static void trace(void)
{
    workers_run(
        &(Phase){.task_count = roots_divide(), .run_task = evacuate_roots, .drain = worker_set_all_aside});

    set_aside_count = 0;
    evacuation_use_plots(heap.collections >= next_by_plots);
    size_t card_tasks = (whole_cards + CARDS_PER_TASK - 1) / CARDS_PER_TASK;
    size_t effort =
        workers_run(&(Phase){card_tasks, scan_cards, evacuation_drain, race_for_the_rest, &history});
    evacuation_use_plots(false);

    if (set_aside_count > effort / SET_ASIDE_FRACTION)
        next_by_plots = heap.collections + COLLECTIONS_WITHOUT_PLOTS;
}

static void finish(void)
{
    Copies copies = evacuation_end();
    tenuring_adapt(&copies);
    Space *emptied = heap.from;
    heap.from = heap.to;
    heap.to = emptied;
}

size_t collect_young(void)
{
    size_t old_before = space_used(OLD);
    begin();
    trace();
    references_process(&(Tracer){evacuation_resolve, evacuate_root, evacuation_drain});
    roots_sweep_weak(false, evacuation_resolve);
    finish();
    return space_used(OLD) - old_before;
}
