/* runtime/compiler/optimize/phi_classes.c: which phis are never null, and which have one exact class.
 *
 * It starts by believing both of every phi and retracts, so it sees through loops, as the builder cannot. */
#include "runtime/compiler/optimize/passes.h"

#include <stdlib.h>

typedef struct Belief {
    const Class *exact; /* NULL while only null has been seen. */
    bool may_be_null, has_many_classes;
} Belief;

static Belief belief_about(IrNode *value, const Belief *beliefs)
{
    IrNode *source = ir_unrefined(value);
    Belief belief = {NULL, true, !ir_is_null(source)};
    if (source->operation == IR_PHI)
        belief = beliefs[source->id];
    belief.may_be_null &= !is_nonnull(value);
    if (exact_class(value) != NULL)
        belief = (Belief){value->klass, belief.may_be_null, false};
    return belief;
}

/* Returns whether the belief changed. */
static bool reconsider(const IrNode *phi, Belief *beliefs)
{
    Belief *belief = &beliefs[phi->id], old = *belief;
    for (unsigned index = 0; index < phi->input_count; index++) {
        Belief input = belief_about(phi->inputs[index], beliefs);
        if (belief->exact == NULL)
            belief->exact = input.exact;
        belief->may_be_null |= input.may_be_null;
        belief->has_many_classes |=
            input.has_many_classes || (input.exact != NULL && input.exact != belief->exact);
    }
    return old.exact != belief->exact || old.may_be_null != belief->may_be_null ||
           old.has_many_classes != belief->has_many_classes;
}

bool infer_phi_classes(IrGraph *graph)
{
    VECTOR(IrNode *) phis = {0};
    for (uint32_t index = 1; index < graph->block_count; index++) {
        for (IrNode *phi = graph->blocks[index]->first; phi->operation == IR_PHI; phi = phi->next) {
            if (phi->type == TYPE_REFERENCE)
                vector_push(&phis, phi);
        }
    }
    if (phis.count == 0)
        return false;

    Belief *beliefs = scratch_array(&graph->tables, Belief, graph->node_count);
    for (bool again = true; again; again &= graph->has_loops) {
        again = false;
        for (size_t index = 0; index < phis.count; index++)
            again |= reconsider(phis.items[index], beliefs);
    }

    bool changed = false;
    for (size_t index = 0; index < phis.count; index++) {
        IrNode *phi = phis.items[index];
        Belief belief = beliefs[phi->id];
        uint8_t old_flags = phi->flags;
        if (!belief.may_be_null)
            phi->flags |= IR_NONNULL;
        if (belief.exact != NULL && !belief.has_many_classes) {
            phi->klass = belief.exact;
            phi->flags |= IR_EXACT;
        }
        changed |= phi->flags != old_flags;
    }
    free(phis.items);
    return changed;
}
