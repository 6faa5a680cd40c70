/* lab/locks/cycles.c: a cycle could be a deadlock only if all its nestings can be under way at once: in
 * different threads, under no common gate lock, and with no start or join between them. */
#include "lab/locks/cycles.h"

#include "lab/report/frames.h"
#include "lab/report/report.h"

#include <stdlib.h>

#define MOST_THREADS_IN_CYCLE 64

/* Each new nesting adds to what searches may spend, so a dense graph costs no more for each edge than a
 * sparse one. Cycles of two locks are tried first, and cost nothing. */
#define EDGES_EARNED 32
#define MOST_EDGES_SAVED 100000

#define SEGMENT_BUDGET 100000

static long edge_budget = MOST_EDGES_SAVED;

typedef struct Step {
    const LockEdge *edge;
    const Nesting *nesting;
} Step;

typedef struct Search {
    Step path[MOST_THREADS_IN_CYCLE];
    unsigned length;
    long segment_budget;
} Search;

static bool share_gate(const Nesting *a, const Nesting *b)
{
    for (const Guard *one = a->guards; one < a->guards + a->guard_count; one++) {
        for (const Guard *other = b->guards; other < b->guards + b->guard_count; other++) {
            if (one->number == other->number && !(one->is_shared && other->is_shared))
                return true;
        }
    }
    return false;
}

/* Whether the thread of `waiter` would wait for that of `holder`. */
static bool blocks(const Nesting *holder, const Nesting *waiter)
{
    return !holder->holds_shared || !waiter->wants_shared;
}

static bool may_extend(const Search *search, const Nesting *next)
{
    for (const Step *step = search->path; step < search->path + search->length; step++) {
        if (segments_share_thread(step->nesting->waited_in, next->waited_in) ||
            share_gate(step->nesting, next))
            return false;
    }
    return blocks(next, search->path[search->length - 1].nesting);
}

/* This is the dearest test, so it is left until a cycle is complete. */
static bool is_ordered_by_threads(Search *search)
{
    const Step *end = search->path + search->length;
    for (const Step *one = search->path; one < end; one++) {
        for (const Step *other = search->path; other < end; other++) {
            if (one != other &&
                segment_precedes(one->nesting->waited_in, other->nesting->held_in, &search->segment_budget))
                return true;
        }
    }
    return false;
}

static bool search_onward(Search *search);

/* On success the path is left as the cycle. */
static bool search_through(Search *search, const LockEdge *edge)
{
    const Step *first = &search->path[0];
    if (edge->to->is_ignored)
        return false;
    for (const Nesting *nesting = edge->nestings; nesting != NULL; nesting = nesting->next) {
        if (!may_extend(search, nesting))
            continue;
        search->path[search->length++] = (Step){edge, nesting};
        if (edge->to == first->edge->from ? blocks(first->nesting, nesting) && !is_ordered_by_threads(search)
                                          : search_onward(search))
            return true;
        search->length--;
    }
    return false;
}

static bool search_onward(Search *search)
{
    const LockNode *here = search->path[search->length - 1].edge->to, *start = search->path[0].edge->from;
    if (search->length == MOST_THREADS_IN_CYCLE)
        return false;
    const LockEdge *closing = graph_find_edge(here, start);
    if (closing != NULL && search_through(search, closing))
        return true;
    for (const LockEdge *edge = here->edges; edge != NULL && edge_budget > 0; edge = edge->next) {
        edge_budget--;
        if (edge != closing && search_through(search, edge))
            return true;
    }
    return false;
}

/* ---- The finding */

static void print_lock(Text *out, const LockNode *node, unsigned number, bool is_shared)
{
    text_printf(out, "lock %u (", number);
    const Class *klass = node->klass;
    if (klass->shape == SHAPE_MIRROR) {
        text_printf(out, "class ");
        klass = mirror_class(ref_decode(node->object));
    }
    Text name = {0};
    class_print_name(&name, klass);
    /* The two halves of a ReentrantReadWriteLock are one lock. */
    int length = node->is_monitor ? (int)name.length : (int)strcspn(text_chars(&name), "$");
    text_printf(out, "%.*s%s)", length, text_chars(&name), is_shared ? ", for reading" : "");
    text_release(&name);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(text_chars(a), text_chars(b));
}

/* Cycles that wait at the same instructions of the user's are one fault, whatever objects they lock. */
static void print_key(Text *out, const FindingThread *threads, unsigned count)
{
    Text places[MOST_THREADS_IN_CYCLE] = {0};
    for (unsigned index = 0; index < count; index++) {
        const TraceFrame *frame =
            stack_user_frame(&threads[index].stack) ?: threads[index].stack.frames.items;
        if (frame != NULL)
            frame_print_key(&places[index], frame);
    }
    qsort(places, count, sizeof(Text), compare_texts);
    text_printf(out, "lock-order");
    for (unsigned index = 0; index < count; index++) {
        if (index + 1 == count || compare_texts(&places[index], &places[index + 1]) != 0)
            text_printf(out, " %s", text_chars(&places[index]));
        text_release(&places[index]);
    }
}

static void report_cycle(const Step *path, unsigned length)
{
    FindingThread threads[MOST_THREADS_IN_CYCLE];
    Text actions[MOST_THREADS_IN_CYCLE] = {0}, summary = {0}, key = {0};
    for (unsigned index = 0; index < length; index++) {
        const Nesting *nesting = path[index].nesting;
        text_printf(&actions[index], "holds ");
        print_lock(&actions[index], path[index].edge->from, index + 1, nesting->holds_shared);
        text_printf(&actions[index], " and takes ");
        print_lock(&actions[index], path[index].edge->to, (index + 1) % length + 1, nesting->wants_shared);
        threads[index] = (FindingThread){.action = actions[index].chars,
                                         .stack = site_stack(nesting->site),
                                         .knows_locks = true,
                                         .locks = site_locks(nesting->site)};
        threads[index].name = segment_describe(nesting->waited_in, &threads[index].started);
    }
    text_printf(&summary, "Lock-order cycle: these %u threads could deadlock", length);
    print_key(&key, threads, length);
    report_finding(&(Finding){
        .kind = "lock-order",
        .summary = summary.chars,
        .advice =
            "take these locks in the same order everywhere, or release the first before taking the second.",
        .threads = threads,
        .thread_count = length,
        .keys = {key.chars},
    });
    for (unsigned index = 0; index < length; index++) {
        free(threads[index].stack.frames.items);
        text_release(&actions[index]);
    }
    text_release(&summary);
    text_release(&key);
}

void cycles_check(const LockEdge *edge, const Nesting *nesting)
{
    edge_budget = MIN_OF(edge_budget + EDGES_EARNED, MOST_EDGES_SAVED);
    if (edge->to->edges == NULL || edge->to->is_ignored)
        return;
    Search search = {.path = {{edge, nesting}}, .length = 1, .segment_budget = SEGMENT_BUDGET};
    if (search_onward(&search))
        report_cycle(search.path, search.length);
}
