/* runtime/compiler/optimize/loops/loops.h: what the passes over loops share. */
#pragma once

#include "runtime/compiler/optimize/passes.h"

/* An int that moves by the same step on each turn, and a test of it that each turn must pass. */
typedef struct Counter {
    IrNode *test; /* A BRANCH or a CHECK. */
    IrNode *phi;
    int64_t offset; /* What is tested is the phi plus this. */
    IrNode *step, *limit;
    IrCondition condition; /* How that compares with the limit, for as long as the loop goes on. */
    int direction;         /* 1 or -1. Only a step that is a constant is sure to have this sign. */
} Counter;

/* counter.c */

bool runs_every_turn(const IrLoop *loop, const IrBlock *block);
IrNode *step_of(const IrLoop *loop, const IrNode *phi); /* An invariant, or NULL. */

/* Fills in the counter and returns true if the node is its test. The node's block runs on every turn. */
bool is_counter_test(const IrLoop *loop, IrNode *node, Counter *counter);
bool find_counter(const IrLoop *loop, Counter *counter);

/* An exact integer: an int, a long or nothing, plus a constant. */
typedef struct Sum {
    IrNode *node;
    int64_t constant;
} Sum;

/* A loop from which nodes are being moved. */
typedef struct Hoisting {
    IrGraph *graph;
    const IrLoop *loop;
    IrNode *place;           /* The end of the block before the loop. */
    FrameState *entry_state; /* Made when it is first needed. */
    Counter counter;         /* Its `test` is NULL until one has been passed. */
    Verdict has_bounds;      /* Whether the next two are known to enclose what the counter's test lets by. */
    Sum first, last;
} Hoisting;

/* hoist.c. Makes the guard, which is at `place`, resume at the start of the loop. */
void guard_loop_entry(Hoisting *hoisting, IrNode *guard);

/* predicate.c. If tests before the loop can show that the guard will pass on each turn, adds those and drops
 * the guard. */
bool predicate_guard(Hoisting *hoisting, IrNode *guard);
