/* runtime/compiler/optimize/optimize.c: the order of the passes. */
#include "core/options.h"
#include "core/output.h"
#include "runtime/compiler/optimize/passes.h"

static void inspect(IrGraph *graph, const char *step)
{
    (void)step;
    ir_check(graph);
}

static bool run(IrGraph *graph, bool (*pass)(IrGraph *), const char *name)
{
    bool changed = pass(graph);
    if (changed)
        inspect(graph, name);
    return changed;
}

#define RUN(pass) run(graph, pass, #pass)

void ir_optimize(IrGraph *graph)
{
    ir_order_blocks(graph);
    ir_resolve_all(graph);
    inspect(graph, "building");

    RUN(remove_redundant_phis);
    RUN(remove_dead_code);

    RUN(expand_boxes);
    RUN(drop_refinements);
    RUN(remove_redundant_phis);
    RUN(remove_dead_code);
    RUN(split_critical_edges);
}
