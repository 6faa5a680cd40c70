/* lab/locks/graph.c: the lock graph's nodes and edges, and what is kept about each edge. */
#include "lab/locks/graph.h"

#include "core/class.h"
#include "core/hash.h"
#include "core/lock.h"
#include "gc/heap.h"
#include "lab/locks/cycles.h"
#include "lab/locks/locks.h"
#include "threads/safepoint.h"

#include <stdlib.h>

/* An edge keeps this many nestings, and this many of them under the same locks. */
#define MOST_NESTINGS 24
#define MOST_NESTINGS_ALIKE 6

#define FIRST_TABLE_SIZE 256

/* A node is far larger than its object, so the graph asks for a collection when it has grown by this many. */
#define NODES_BETWEEN_COLLECTIONS 50000

/* Maps a key that is not zero to a node or an edge, by open addressing. */
typedef struct Table {
    struct Entry {
        uint64_t key;
        void *value;
    } * entries;
    size_t size, count;
} Table;

static Table nodes, edges;
static uint32_t node_count;
static size_t node_limit = NODES_BETWEEN_COLLECTIONS;
static bool wants_collection;

static struct Entry *table_place(const Table *table, uint64_t key)
{
    size_t index = hash_of_word(key) & (table->size - 1);
    while (table->entries[index].key != 0 && table->entries[index].key != key)
        index = (index + 1) & (table->size - 1);
    return &table->entries[index];
}

static void *table_find(const Table *table, uint64_t key)
{
    return table->size == 0 ? NULL : table_place(table, key)->value;
}

static void table_add(Table *table, uint64_t key, void *value)
{
    if (table->count >= table->size / 2) {
        Table old = *table;
        table->size = MAX_OF(2 * old.size, FIRST_TABLE_SIZE);
        table->entries = native_allocate(sizeof(struct Entry) * table->size);
        for (size_t index = 0; index < old.size; index++) {
            if (old.entries[index].key != 0)
                *table_place(table, old.entries[index].key) = old.entries[index];
        }
        free(old.entries);
    }
    *table_place(table, key) = (struct Entry){key, value};
    table->count++;
}

static uint64_t node_key(Ref object, bool is_monitor)
{
    return (uint64_t)object << 1 | is_monitor;
}

static uint64_t edge_key(const LockNode *from, const LockNode *to)
{
    return (uint64_t)from->number << 32 | to->number;
}

static LockNode *node_of(const Held *lock)
{
    LockNode *node = table_find(&nodes, node_key(lock->lock, lock->is_monitor));
    if (node == NULL) {
        node = native_allocate(sizeof(LockNode));
        *node = (LockNode){.object = lock->lock,
                           .is_monitor = lock->is_monitor,
                           .number = ++node_count,
                           .klass = lock->klass};
        table_add(&nodes, node_key(node->object, node->is_monitor), node);
    }
    return node;
}

const LockEdge *graph_find_edge(const LockNode *from, const LockNode *to)
{
    return table_find(&edges, edge_key(from, to));
}

static LockEdge *edge_of(LockNode *from, LockNode *to)
{
    LockEdge *edge = table_find(&edges, edge_key(from, to));
    if (edge == NULL) {
        edge = native_allocate(sizeof(LockEdge));
        *edge = (LockEdge){.from = from, .to = to, .next = from->edges};
        from->edges = edge;
        table_add(&edges, edge_key(from, to), edge);
    }
    return edge;
}

/* ---- Nestings */

static bool under_same_locks(const Nesting *a, const Nesting *b)
{
    bool same = a->guard_count == b->guard_count && a->wants_shared == b->wants_shared;
    for (unsigned index = 0; same && index < a->guard_count; index++)
        same = a->guards[index].number == b->guards[index].number &&
               a->guards[index].is_shared == b->guards[index].is_shared;
    return same;
}

static bool has_nesting(const LockEdge *edge, const Nesting *wanted)
{
    for (const Nesting *nesting = edge->nestings; nesting != NULL; nesting = nesting->next) {
        if (nesting->held_in == wanted->held_in && nesting->waited_in == wanted->waited_in &&
            under_same_locks(nesting, wanted))
            return true;
    }
    return false;
}

/* The oldest give way, since they are the likeliest to be ordered before whatever comes next. */
static void add_nesting(LockEdge *edge, Nesting *newest)
{
    newest->next = edge->nestings;
    edge->nestings = newest;
    unsigned kept = 1, alike = 1;
    for (Nesting **link = &newest->next; *link != NULL;) {
        Nesting *nesting = *link;
        alike += under_same_locks(nesting, newest);
        if (kept < MOST_NESTINGS && (alike <= MOST_NESTINGS_ALIKE || !under_same_locks(nesting, newest))) {
            kept++;
            link = &nesting->next;
        } else {
            *link = nesting->next;
            free(nesting);
        }
    }
}

/* Returns how many of the thread's locks count, oldest first. */
static unsigned choose_guards(const LockThread *state, const Held **chosen)
{
    unsigned count = 0;
    for (size_t index = 0; index < state->held.count; index++) {
        const Held *held = &state->held.items[index];
        bool is_in_middle = count >= MOST_GUARDS / 2 && state->held.count - index > MOST_GUARDS / 2;
        if (held->taken != 0 && held->lock != 0 && !is_in_middle)
            chosen[count++] = held;
    }
    return count;
}

/* Whether the thread has just done the same, which is usual and needs no lock. */
static bool is_recorded(LockThread *state, const Held *wanted, const Held **guards, unsigned count)
{
    uint64_t digest = 0;
    for (unsigned index = 0; index <= count; index++) {
        const Held *lock = index < count ? guards[index] : wanted;
        digest = hash_fold(hash_fold(digest, node_key(lock->lock, lock->is_monitor) << 1 | lock->is_shared),
                           lock->segment);
    }
    uint64_t *remembered = &state->recorded[digest % REMEMBERED_ACQUISITIONS];
    bool was_there = *remembered == digest;
    *remembered = digest;
    return was_there;
}

static Nesting *nesting_new(const Held *outer, const Held *wanted, const Held **guards, unsigned count)
{
    Nesting *nesting = native_allocate(sizeof(Nesting) + sizeof(Guard) * count);
    *nesting = (Nesting){.held_in = outer->segment,
                         .waited_in = wanted->segment,
                         .site = wanted->taken,
                         .holds_shared = outer->is_shared,
                         .wants_shared = wanted->is_shared,
                         .guard_count = (uint8_t)count};
    for (unsigned index = 0; index < count; index++)
        nesting->guards[index] = (Guard){node_of(guards[index])->number, guards[index]->is_shared};
    return nesting;
}

void graph_note_acquisition(Thread *self, const Held *wanted)
{
    LockThread *state = lock_thread(self);
    const Held *guards[MOST_GUARDS];
    unsigned count = choose_guards(state, guards);
    if (is_recorded(state, wanted, guards, count))
        return;

    lock_acquire(LOCK_LOCK_ORDER);
    segment_note_name(self, wanted->segment);
    for (unsigned index = count; index-- > 0;) {
        LockEdge *edge = edge_of(node_of(guards[index]), node_of(wanted));
        Nesting *nesting = nesting_new(guards[index], wanted, guards, count);
        if (has_nesting(edge, nesting)) {
            free(nesting);
        } else {
            add_nesting(edge, nesting);
            cycles_check(edge, nesting);
        }
    }
    if (nodes.count > node_limit) {
        store_relaxed(&wants_collection, true);
        safepoint_request_poll(self);
    }
    lock_release(LOCK_LOCK_ORDER);
}

void graph_ignore(const Held *lock)
{
    lock_acquire(LOCK_LOCK_ORDER);
    node_of(lock)->is_ignored = true;
    lock_release(LOCK_LOCK_ORDER);
}

void graph_note_end(const Object *thread, Segment last)
{
    lock_acquire(LOCK_LOCK_ORDER);
    node_of(&(Held){.lock = ref_encode(thread), .is_monitor = true, .klass = object_class(thread)})->end =
        last;
    lock_release(LOCK_LOCK_ORDER);
}

Segment graph_end_of(const Object *thread)
{
    lock_acquire(LOCK_LOCK_ORDER);
    const LockNode *node = table_find(&nodes, node_key(ref_encode(thread), true));
    Segment end = node == NULL ? 0 : node->end;
    lock_release(LOCK_LOCK_ORDER);
    return end;
}

/* ---- Collections */

void locks_collect_if_wanted(Thread *self)
{
    if (exchange(&wants_collection, false))
        heap_collect_young(self, "Lock Graph");
}

static void free_edge(LockEdge *edge)
{
    while (edge->nestings != NULL) {
        Nesting *nesting = edge->nestings;
        edge->nestings = nesting->next;
        free(nesting);
    }
    free(edge);
}

/* Keeps the edges between living nodes. */
static void sweep_edges(const Table *all_nodes)
{
    free(edges.entries);
    edges = (Table){0};
    for (size_t index = 0; index < all_nodes->size; index++) {
        LockNode *node = all_nodes->entries[index].value;
        for (LockEdge **link = node == NULL ? NULL : &node->edges; link != NULL && *link != NULL;) {
            LockEdge *edge = *link;
            if (node->object != 0 && edge->to->object != 0) {
                table_add(&edges, edge_key(node, edge->to), edge);
                link = &edge->next;
            } else {
                *link = edge->next;
                free_edge(edge);
            }
        }
    }
}

void graph_sweep(WeakResolver *resolve, void *context)
{
    Table old = nodes;
    nodes = (Table){0};
    for (size_t index = 0; index < old.size; index++) {
        LockNode *node = old.entries[index].value;
        if (node == NULL)
            continue;
        node->object = resolve(node->object, context);
        if (node->object != 0)
            table_add(&nodes, node_key(node->object, node->is_monitor), node);
    }
    node_limit = 2 * nodes.count + NODES_BETWEEN_COLLECTIONS;
    store_relaxed(&wants_collection, false);
    if (nodes.count != old.count)
        sweep_edges(&old);
    for (size_t index = 0; index < old.size; index++) {
        LockNode *node = old.entries[index].value;
        if (node != NULL && node->object == 0)
            free(node);
    }
    free(old.entries);
}
