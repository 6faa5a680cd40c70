/* runtime/compiler/optimize/passes.h: the passes that ir_optimize() runs.
 *
 * Each takes a graph whose blocks are ordered and whose inputs are resolved, leaves it so, and returns
 * whether it changed anything. */
#pragma once

#include "runtime/compiler/optimize/simplify/simplify.h"

/* cleanup.c */
bool remove_redundant_phis(IrGraph *graph);
bool remove_dead_code(IrGraph *graph);

/* Returns `value`, or an ASSUME of it before `place` that knows what `like` does. */
IrNode *with_facts_of(IrGraph *graph, IrNode *value, const IrNode *like, IrNode *place);

/* lower.c */
bool expand_boxes(IrGraph *graph);
bool drop_refinements(IrGraph *graph);
bool split_critical_edges(IrGraph *graph);
