/* lab/explore/search/visited.c: the states that have been searched, each with a summary of what
 * followed it. */
#include "lab/explore/search/tree.h"

#include <stdlib.h>

/* Beyond this, further states are not remembered. */
#define MOST_STATES (1U << 21)
#define MOST_SUMMARY_BYTES (512 * MIB)

/* A new object in a summary is known by its number in the state's walk. */
typedef struct KeptTouch {
    Touch touch;
    bool is_numbered;
} KeptTouch;

typedef struct Visited {
    uint64_t hash;
    Actors asleep;
    KeptTouch *after;
    uint32_t count;
    bool is_unknown;
} Visited;

static Visited *table;
static size_t capacity, count, summary_bytes;
static Scratch summaries;

void visited_clear(void)
{
    free(table);
    scratch_release(&summaries);
    summaries = (Scratch){0};
    table = NULL;
    capacity = count = summary_bytes = 0;
}

static Visited *place_of(uint64_t hash)
{
    size_t place = (hash >> 1) & (capacity - 1);
    while (table[place].hash != 0 && table[place].hash != hash)
        place = (place + 1) & (capacity - 1);
    return &table[place];
}

static void grow(void)
{
    Visited *old = table;
    size_t old_capacity = capacity;
    capacity = MAX_OF(2 * capacity, 1024);
    table = native_allocate(sizeof(Visited) * capacity);
    for (size_t place = 0; place < old_capacity; place++) {
        if (old[place].hash != 0)
            *place_of(old[place].hash) = old[place];
    }
    free(old);
}

/* Returns false for an object that was made after the state, which no step before it can have touched. */
static bool keep_touch(const TreeNode *node, Touch touch, KeptTouch *kept)
{
    Ref object = location_object(touch.location);
    *kept = (KeptTouch){touch, object != 0 && run_object_is_new(object)};
    for (size_t number = 0; kept->is_numbered && number < node->objects.count; number++) {
        if (node->objects.items[number] == object) {
            kept->touch.location = location_of((Ref)number, location_offset(touch.location));
            return true;
        }
    }
    return !kept->is_numbered;
}

void visited_add(const TreeNode *node, bool is_complete)
{
    if (node->hash == 0 || count >= MOST_STATES || summary_bytes >= MOST_SUMMARY_BYTES)
        return;
    if (count >= capacity / 2)
        grow();
    Visited *state = place_of(node->hash);
    count += state->hash == 0;
    *state = (Visited){node->hash, node->asleep, .is_unknown = node->after.is_unknown || !is_complete};
    if (state->is_unknown)
        return;
    state->after = scratch_array(&summaries, KeptTouch, node->after.all.count + 1);
    summary_bytes += sizeof(KeptTouch) * node->after.all.count;
    for (size_t index = 0; index < node->after.all.count; index++)
        state->count += keep_touch(node, node->after.all.items[index], &state->after[state->count]);
}

bool visited_find(const TreeNode *node, Touches *later)
{
    const Visited *state = capacity == 0 || node->hash == 0 ? NULL : place_of(node->hash);
    if (state == NULL || state->hash == 0 || (state->asleep & ~node->asleep) != 0)
        return false;
    later->is_unknown = state->is_unknown;
    for (const KeptTouch *kept = state->after; kept != state->after + state->count; kept++) {
        Touch touch = kept->touch;
        if (kept->is_numbered)
            touch.location = location_of(node->objects.items[location_object(touch.location)],
                                         location_offset(touch.location));
        vector_push(&later->all, touch);
    }
    return true;
}
