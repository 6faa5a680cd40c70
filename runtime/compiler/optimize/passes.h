/* runtime/compiler/optimize/passes.h: the passes that ir_optimize() runs, and what they share.
 *
 * Each pass takes a graph whose blocks are ordered, whose inputs are resolved and which has no critical edge.
 * It leaves the graph so, and returns whether it changed anything. */
#pragma once

#include "runtime/compiler/optimize/simplify/simplify.h"

/* cleanup.c: removes redundant phis and dead code. It also resolves the inputs, so a pass may end with it. */
bool clean_up(IrGraph *graph);

bool infer_phi_classes(IrGraph *graph); /* phi_classes.c */

bool name_raw_fields(IrGraph *graph); /* raw_fields.c */

bool number_values(IrGraph *graph); /* values/ */

bool merge_blocks(IrGraph *graph); /* control/ */
bool thread_jumps(IrGraph *graph);
bool make_selects(IrGraph *graph);
bool make_guards(IrGraph *graph);

bool replace_objects(IrGraph *graph); /* escape/ */

bool hoist_from_loops(IrGraph *graph); /* loops/ */
bool carry_stored_elements(IrGraph *graph);
bool unswitch_loops(IrGraph *graph);
bool unroll_short_loops(IrGraph *graph);
bool unroll_long_loops(IrGraph *graph);
bool cut_loops_into_strips(IrGraph *graph);
bool remove_needless_polls(IrGraph *graph);
bool delay_polls(IrGraph *graph);
bool vectorize_loops(IrGraph *graph);

bool expand_boxes(IrGraph *graph); /* lower/ */
bool expand_divisions(IrGraph *graph);
bool drop_refinements(IrGraph *graph);
bool mark_fresh_stores(IrGraph *graph);
bool mark_private_watches(IrGraph *graph);
bool coarsen_locks(IrGraph *graph);

/* A guard that has no value is replaced by this when it goes, which pins any ASSUME that named it. */
static inline IrNode *no_guard(IrGraph *graph)
{
    return ir_constant(graph, TYPE_INT, 0);
}

/* Whether the node may run wherever its inputs are known, even if the program would not have run it. */
static inline bool is_movable(const IrNode *node)
{
    if (node->operation == IR_ASSUME)
        return node->input_count == 2 && !ir_is_constant(node->inputs[1]);
    if ((node->operation == IR_DIV || node->operation == IR_REM) && type_is_integer(node->type))
        return ir_is_constant(node->inputs[1]) && node->inputs[1]->bits != 0;
    return ir_has(node, IR_PURE);
}

/* lower/boxes.c: makes the test ask whether `other` is what a BOX like this would give for `value`. */
void compare_with_unmade_box(IrGraph *graph, IrNode *test, IrNode *other, const IrNode *box, IrNode *value);

/* The rest is in cleanup.c. */

bool remove_phis_of(IrGraph *graph, IrBlock *block); /* Those that are redundant. It resolves no use. */

/* Returns `value`, or an ASSUME of it before `place` that knows what `like` does. */
IrNode *with_facts_of(IrGraph *graph, IrNode *value, const IrNode *like, IrNode *place);

/* ir_emit() for a pure node, unless an older one will do. */
IrNode *emit_simplified(IrGraph *graph, IrNode *place, IrOperation operation, JavaType type, IrNode *first,
                        IrNode *second);

/* What a load would give after a STORE or STORE_ELEMENT. */
IrNode *value_as_stored(IrGraph *graph, IrNode *store);
