/* lab/locks/segments.c: segments form a graph whose edges lead to older ones, so a start or a join costs the
 * same however many threads there are. It is searched only when a cycle has been found. */
#include "lab/locks/segments.h"

#include "core/lock.h"
#include "lab/locks/held.h"
#include "runtime/java_thread.h"

#include <stdlib.h>

typedef struct SegmentNode {
    Segment first;    /* Of its thread. */
    Segment previous; /* In its thread, or for the first the starter's. */
    Segment joined;
    uint32_t search; /* The last that reached it. */

    /* Only in a thread's first. */
    Site started;
    char *name;
} SegmentNode;

static VECTOR(SegmentNode) nodes;
static uint32_t search_count;

/* With `first` zero, it is the first of a thread. */
static Segment add_segment(SegmentNode node)
{
    if (nodes.count == 0)
        vector_push(&nodes, (SegmentNode){0});
    Segment segment = (Segment)nodes.count;
    node.first = node.first != 0 ? node.first : segment;
    vector_push(&nodes, node);
    return segment;
}

Segment segment_of(Thread *self)
{
    LockThread *state = lock_thread(self);
    if (unlikely(state->segment == 0)) {
        lock_acquire(LOCK_LOCK_ORDER);
        state->segment = add_segment((SegmentNode){0});
        lock_release(LOCK_LOCK_ORDER);
    }
    return state->segment;
}

void segments_fork(Thread *self, Thread *child)
{
    Segment before = segment_of(self);
    lock_acquire(LOCK_LOCK_ORDER);
    lock_thread(child)->segment =
        add_segment((SegmentNode){.previous = before, .started = child->lab->started});
    lock_thread(self)->segment =
        add_segment((SegmentNode){.first = nodes.items[before].first, .previous = before});
    lock_release(LOCK_LOCK_ORDER);
}

void segments_join(Thread *self, Segment ended)
{
    Segment before = segment_of(self);
    lock_acquire(LOCK_LOCK_ORDER);
    if (ended != 0 && nodes.items[before].joined != ended)
        lock_thread(self)->segment = add_segment(
            (SegmentNode){.first = nodes.items[before].first, .previous = before, .joined = ended});
    lock_release(LOCK_LOCK_ORDER);
}

bool segments_share_thread(Segment a, Segment b)
{
    return nodes.items[a].first == nodes.items[b].first;
}

bool segment_precedes(Segment earlier, Segment later, long *budget)
{
    VECTOR(Segment) pending = {0};
    vector_push(&pending, later);
    bool found = false;
    for (search_count++; !found && pending.count > 0;) {
        Segment segment = pending.items[--pending.count];
        SegmentNode *node = &nodes.items[segment];
        if (segment < earlier || node->search == search_count)
            continue;
        node->search = search_count;
        found = --*budget < 0 || (segment != later && segments_share_thread(segment, earlier));
        vector_push(&pending, node->previous);
        vector_push(&pending, node->joined);
    }
    free(pending.items);
    return found;
}

void segment_note_name(Thread *self, Segment segment)
{
    SegmentNode *first = &nodes.items[nodes.items[segment].first];
    if (first->name != NULL || self->object == 0)
        return;
    Text text = {0};
    java_thread_print_name(self, &text, ref_decode(thread_current(self)));
    text_append(&text, "", 0);
    first->name = text.chars;
}

const char *segment_describe(Segment segment, Site *started)
{
    const SegmentNode *first = &nodes.items[nodes.items[segment].first];
    *started = first->started;
    return first->name;
}
