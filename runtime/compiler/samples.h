/* runtime/compiler/samples.h: which calls compiled code still makes, once the program has settled.
 *
 * A first compilation is small, and is made from a short profile that all of a method's callers share. So the
 * idle compiler now and then makes running threads fail their stack checks, and notes the next few calls.
 * Code that makes many is *promoted*: compiled again, with the old code as its guide (build/guide.c).
 *
 * The counts are updated without a lock, and may lose increments. */
#pragma once

#include "runtime/compiler/compiled.h"

/* A larger callee gains too little from being inlined. */
#define MOST_SAMPLED_NODES 3000

/* The calls of one method from one bytecode. */
typedef struct CallEdge {
    Origin origin;
    uint32_t callee; /* As an offset from `vm`. It may have been unloaded. */
    uint32_t count;
    /* If the callee was selected by its receiver: the index of one's class, for profile_class(); or 0. */
    uint32_t receiver;
    uint32_t receiver_count;
} CallEdge;

#define MOST_EDGES 32

/* A full table gives its rarest edge's place to a new one. */
typedef struct CallEdges {
    CallEdge items[MOST_EDGES];
} CallEdges;

/* For the idle compiler. It starts a burst of samples, and returns the nanoseconds until the next is due. */
int64_t samples_begin_burst(Thread *self);
void samples_hurry(void); /* New code has been installed, so bursts should be frequent again. */

/* Compiled code has failed the stack check of `callee`, whose arguments are in Thread.arguments. No GC. */
void samples_note_call(const Thread *self, const Frame *callee_frame, const Method *callee);

/* After a poll, this asks for the next if the burst is not over. */
void samples_go_on(Thread *self);

/* Gives new code edges to start from. No GC. */
void samples_inherit(Compiled *compiled, const CallEdge *edges, size_t count);

/* How many samples make an edge worth inlining a callee of this many nodes. */
float samples_needed(uint32_t nodes);
