/* lab/locks/graph.h: the order in which locks have been nested.
 *
 * An edge from A to B says that some thread held A while it waited for B. A node lives as long as its object.
 * Lock: LOCK_LOCK_ORDER, taken inside these calls unless they say otherwise. No GC. */
#pragma once

#include "lab/locks/held.h"

/* Of a thread that holds more locks, the oldest and the newest count. */
#define MOST_GUARDS 16

typedef struct LockNode {
    Ref object; /* 0 while it is being swept. */
    bool is_monitor, is_ignored;
    uint32_t number; /* Never reused. */
    Segment end;     /* For the monitor of a Thread that has ended. */
    const Class *klass;
    struct LockEdge *edges; /* Those that leave it. */
} LockNode;

typedef struct Guard {
    uint32_t number;
    bool is_shared;
} Guard;

/* One way in which an edge was drawn. */
typedef struct Nesting {
    struct Nesting *next;
    Segment held_in, waited_in;
    Site site;
    bool holds_shared, wants_shared;
    uint8_t guard_count;
    Guard guards[]; /* Every lock that was held. */
} Nesting;

typedef struct LockEdge {
    LockNode *from, *to;
    Nesting *nestings; /* Newest first. */
    struct LockEdge *next;
} LockEdge;

/* Draws an edge from each lock that `self` holds to `wanted`, and reports the cycles that those close. */
void graph_note_acquisition(Thread *self, const Held *wanted);

/* Leaves a lock out of all cycles. */
void graph_ignore(const Held *lock);

/* The last segment of a java.lang.Thread; 0 if it has not ended. */
void graph_note_end(const Object *thread, Segment last);
Segment graph_end_of(const Object *thread);

/* Returns NULL if there is none. The caller holds the lock. */
const LockEdge *graph_find_edge(const LockNode *from, const LockNode *to);

/* The world must be stopped. */
void graph_sweep(WeakResolver *resolve, void *context);
