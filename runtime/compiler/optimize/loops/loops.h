/* runtime/compiler/optimize/loops/loops.h: what the passes over loops share. */
#pragma once

#include "runtime/compiler/optimize/passes.h"

/* An integer that moves by the same step on each turn, and a test of it that each turn must pass. */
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
IrNode *step_of(const IrLoop *loop, const IrNode *phi); /* Of an int or a long: an invariant, or NULL. */

/* Fills in the counter and returns true if the node is its test. The node's block runs on every turn. */
bool is_counter_test(const IrLoop *loop, IrNode *node, Counter *counter);
bool find_any_counter(const IrLoop *loop, Counter *counter);
bool find_counter(const IrLoop *loop, Counter *counter); /* One that is an int. */

/* Whether the test is sure to end the loop before the counter, whose step is a constant, could wrap. */
bool cannot_wrap(const Counter *counter);
IrNode *emit_first_tested(IrGraph *graph, const Counter *counter, IrNode *place);

/* shape.c */

/* An innermost loop that calls nothing, and begins each turn by testing a counter with a constant step. */
typedef struct PlainLoop {
    const IrLoop *loop;
    Counter counter;
    uint32_t size; /* About how many instructions a turn has. */
    float turns;   /* For each entry, by the profile. */
    bool has_one_exit_and_latch;
} PlainLoop;

bool is_plain_loop(const IrGraph *graph, const IrBlock *header, PlainLoop *plain);
bool is_hot(const IrGraph *graph, const PlainLoop *plain);   /* Enough to be worth more code. */
FrameState *state_on_entry(IrGraph *graph, IrBlock *header); /* It has a POLL. */
uint32_t exit_edge(const PlainLoop *plain);                  /* Of the header. */

/* Returns a new header for a loop that comes before this one or around it. It has the same phis, in the same
 * order, and the POLL. It takes over the entry, and its phis give the old ones their first values. The caller
 * ends it, adds the way back, and makes the edge to the old header with enter_old_header(). */
IrBlock *add_header(IrGraph *graph, const PlainLoop *plain, float frequency);
void enter_old_header(IrGraph *graph, IrBlock *from, IrBlock *header);

/* copy.c */

typedef struct Copier Copier;

/* Offers each plain loop with one exit and latch to `rebuild`, which returns whether it changed the graph. */
bool copy_plain_loops(IrGraph *graph, bool (*rebuild)(IrGraph *, Copier *, const PlainLoop *));

/* Returns the phis' values after the turns, and moves `*block` to the end of them. */
IrNode **copy_turns(Copier *copier, const PlainLoop *plain, IrBlock **block, int64_t turns);

/* Makes a loop of a header from add_header(). It runs `turns` copies while the counter so compares with
 * `limit`, and then goes to `done`. */
void copy_as_loop(Copier *copier, const PlainLoop *plain, IrBlock *header, IrCondition condition,
                  IrNode *limit, int64_t turns, IrBlock *done);
void keep_only_last_test(const PlainLoop *plain); /* Once the copies make every turn. */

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
    Counter counter;         /* Its `test` is NULL if there is none so far. */
    bool test_is_ahead;      /* Then a guard also runs on the turn that fails the test. */
    Verdict has_bounds;      /* Whether the next two are known to enclose what the counter's test lets by. */
    Sum first, last;
} Hoisting;

/* hoist.c. Makes the guard, which is at `place`, resume at the start of the loop. */
void guard_loop_entry(Hoisting *hoisting, IrNode *guard);

/* predicate.c. If tests before the loop can show that the guard will pass on each turn, adds those and drops
 * the guard. */
bool predicate_guard(Hoisting *hoisting, IrNode *guard);
