/* runtime/compiler/optimize/optimize.c: the order of the passes. */
#include "core/options.h"
#include "core/output.h"
#include "runtime/compiler/optimize/passes.h"

static void inspect(IrGraph *graph, const char *step)
{
    if (options.PrintIR) {
        Text text = {0};
        text_printf(&text, "=== after %s\n", step);
        ir_print(&text, graph);
        output_printf(output_stream(), "%s", text_chars(&text));
        text_release(&text);
    }
#ifndef HEDDLE_DEBUG
    if (!options.CheckIR)
        return;
#endif
    ir_check(graph);
}

static bool run(IrGraph *graph, bool (*pass)(IrGraph *), const char *name)
{
    bool changed = pass(graph);
    if (changed)
        inspect(graph, name);
    scratch_release(&graph->tables);
    return changed;
}

#define RUN(pass) run(graph, pass, #pass)

/* Each round of these may uncover work for another. */
#define THREADING_ROUNDS 3
#define UNROLLING_ROUNDS 2
#define ESCAPE_ROUNDS 4

static void simplify(IrGraph *graph)
{
    RUN(name_raw_fields);
    RUN(infer_phi_classes);
    RUN(number_values);
    RUN(merge_blocks);
}

static void optimize_branches(IrGraph *graph)
{
    for (unsigned round = 0; round < THREADING_ROUNDS && RUN(thread_jumps); round++)
        simplify(graph);
}

static void optimize_objects(IrGraph *graph)
{
    for (unsigned round = 0; options.DoEscapeAnalysis && round < ESCAPE_ROUNDS && RUN(replace_objects);
         round++) {
        simplify(graph);
        optimize_branches(graph);
    }
}

/* Once a loop is gone, the arrays that it indexed may be virtual. */
static void unroll_nests(IrGraph *graph)
{
    for (unsigned round = 0; graph->has_loops && round < UNROLLING_ROUNDS && RUN(unroll_short_loops);
         round++) {
        RUN(merge_blocks);
        simplify(graph);
    }
}

/* The first round turns fields into phis, and the second finds the counters among those. */
static void optimize_loops(IrGraph *graph)
{
    if (!graph->has_loops)
        return;
    if (RUN(make_guards))
        RUN(merge_blocks);
    RUN(hoist_from_loops);
    simplify(graph);
    if (RUN(hoist_from_loops))
        simplify(graph);
    if (RUN(unswitch_loops)) {
        simplify(graph);
        if (RUN(hoist_from_loops))
            simplify(graph);
    }
    RUN(carry_stored_elements);
}

static void thin_out_polls(IrGraph *graph)
{
    if (!graph->has_loops)
        return;
    RUN(cut_loops_into_strips);
    if (RUN(unroll_long_loops))
        RUN(clean_up);
    RUN(delay_polls);
}

static void lower(IrGraph *graph)
{
    RUN(remove_needless_polls);
    RUN(expand_boxes);
    RUN(expand_divisions);
    RUN(drop_refinements);
    RUN(clean_up);
    if (options.EliminateLocks)
        RUN(coarsen_locks);
    RUN(mark_fresh_stores);
    if (RUN(vectorize_loops))
        RUN(clean_up);
    RUN(mark_private_watches);
}

void ir_optimize(IrGraph *graph)
{
    ir_order_blocks(graph);
    if (ir_split_critical_edges(graph))
        ir_order_blocks(graph);
    ir_resolve_all(graph);
    inspect(graph, "building");

    simplify(graph);
    optimize_branches(graph);
    unroll_nests(graph);
    optimize_objects(graph);
    if (RUN(make_selects))
        RUN(merge_blocks);
    optimize_loops(graph);
    lower(graph);
    thin_out_polls(graph);
}
