/* runtime/compiler/optimize/values/loads.h: finding what a load will give in the accesses before it. */
#pragma once

#include "runtime/compiler/optimize/effects.h"

typedef struct Loads {
    IrGraph *graph;
    struct BlockEffects *blocks; /* By index. */
    Effects *accessed;           /* By node: the alias classes in which that object was accessed so far. */
    uint32_t capacity;
    VECTOR(IrNode *) in_loops; /* Loads for which the previous turn may have left a value. */
} Loads;

void loads_start(Loads *loads, IrGraph *graph);

/* These take the nodes in an order in which each block comes after those that lead forward to it. */
void loads_note_store(Loads *loads, IrNode *store);
IrNode *loads_find_value(Loads *loads, IrNode *load); /* Returns the load itself if there is none. */
bool loads_is_watched(Loads *loads, IrNode *watch);   /* Whether an earlier WATCH_* has reported as much. */

/* Turns loads into phis of their loops, and returns whether there were any. */
bool loads_finish(Loads *loads);
