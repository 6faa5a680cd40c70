/* runtime/compiler/optimize/cleanup.c: removing phis that choose nothing, and nodes that nothing needs. */
#include "runtime/compiler/optimize/passes.h"

/* An unused array that may be longer is still allocated, as a program may count on running out of memory. */
#define LONGEST_DROPPED_ARRAY 65536

#define TWINS_TRIED 12

IrNode *with_facts_of(IrGraph *graph, IrNode *value, const IrNode *like, IrNode *place)
{
    if (knows_as_much(value, like))
        return value;
    IrNode *assume = ir_emit(graph, place, IR_ASSUME, value->type, value, NULL);
    learn_from(assume, like);
    learn_from(assume, value);
    return assume;
}

IrNode *emit_simplified(IrGraph *graph, IrNode *place, IrOperation operation, JavaType type, IrNode *first,
                        IrNode *second)
{
    IrNode *node = ir_emit(graph, place, operation, type, first, second), *simpler = ir_simplify(graph, node);
    if (simpler != node)
        ir_unlink(node);
    return simpler;
}

IrNode *value_as_stored(IrGraph *graph, IrNode *store)
{
    IrNode *value = ir_resolved(store->inputs[store->input_count - 1]);
    if (store->detail != TYPE_BYTE && store->detail != TYPE_CHAR && store->detail != TYPE_SHORT)
        return value;
    IrNode *narrow = ir_node_new(graph, IR_NARROW, TYPE_INT, 1, &value);
    narrow->detail = store->detail;
    value = ir_simplify(graph, narrow);
    if (value == narrow)
        ir_insert_before(store, narrow);
    return value;
}

/* Returns the one value that a phi has, under some name that all its edges have passed; or NULL. */
static IrNode *only_value(IrNode *phi)
{
    IrNode *first = ir_resolved(phi->inputs[0]), *value = ir_underlying(first);
    bool has_one_name = true;
    for (unsigned index = 1; index < phi->input_count; index++) {
        IrNode *input = ir_resolved(phi->inputs[index]), *other = ir_underlying(input);
        if (other != phi && other != value)
            return NULL;
        has_one_name &= input == first;
    }
    return has_one_name || ir_is_loop_header(phi->block) ? first : value;
}

/* Loop phis that each carry themselves along an edge agree there too. */
static bool are_twins(IrNode *a, IrNode *b)
{
    if (a->type != b->type)
        return false;
    for (unsigned index = 0; index < a->input_count; index++) {
        const IrNode *left = ir_resolved(a->inputs[index]), *right = ir_resolved(b->inputs[index]);
        if (left != right && (left != a || right != b))
            return false;
    }
    return true;
}

static IrNode *earlier_twin(IrNode *phi)
{
    IrNode *other = phi->previous;
    for (unsigned tries = 0; other != NULL && tries < TWINS_TRIED; other = other->previous, tries++) {
        if (are_twins(other, phi))
            return other;
    }
    return NULL;
}

bool remove_phis_of(IrGraph *graph, IrBlock *block)
{
    bool changed = false;
    for (IrNode *phi = block->first; phi->operation == IR_PHI; phi = phi->next) {
        IrNode *value = only_value(phi);
        if (value != NULL) {
            IrNode *place = ir_is_loop_header(block) ? block->predecessors[0]->last : ir_after_phis(block);
            value = with_facts_of(graph, value, phi, place);
        } else if ((value = earlier_twin(phi)) != NULL) {
            learn_from(value, phi);
            value->flags |= phi->flags & IR_NONNEGATIVE;
        } else {
            continue;
        }
        ir_replace(phi, value);
        changed = true;
    }
    return changed;
}

static bool remove_redundant_phis(IrGraph *graph)
{
    bool changed = false;
    for (bool again = true; again; again &= graph->has_loops) {
        again = false;
        for (uint32_t index = 1; index < graph->block_count; index++)
            again |= remove_phis_of(graph, graph->blocks[index]);
        changed |= again;
    }
    return changed;
}

typedef struct Marker {
    bool *is_live;
    IrNode **pending;
    uint32_t pending_count;
} Marker;

ALWAYS_INLINE void mark_live(IrNode **use, void *context)
{
    Marker *marker = context;
    *use = ir_resolved(*use);
    if (!marker->is_live[(*use)->id]) {
        marker->is_live[(*use)->id] = true;
        marker->pending[marker->pending_count++] = *use;
    }
}

static bool has_effect(const IrNode *node)
{
    if (ir_has(node, IR_WRITES | IR_GUARD | IR_ENDS_BLOCK) || node->operation == IR_EXCEPTION)
        return true;
    if (ir_has(node, IR_READS))
        return node->mode != ACCESS_PLAIN || node->state != NULL;
    return node->operation == IR_NEW_ARRAY &&
           !range_within(range_of(node->inputs[0]), (Range){0, LONGEST_DROPPED_ARRAY});
}

static bool remove_dead_code(IrGraph *graph)
{
    Marker marker = {scratch_array(&graph->tables, bool, graph->node_count),
                     scratch_array(&graph->tables, IrNode *, graph->node_count), 0};
    uint32_t mark = ++graph->state_marks;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if (has_effect(node))
                mark_live(&node, &marker);
            while (marker.pending_count > 0) {
                IrNode *live = marker.pending[--marker.pending_count];
                for (unsigned input = 0; input < live->input_count; input++)
                    mark_live(&live->inputs[input], &marker);
                ir_visit_state(live->state, mark, mark_live, &marker);
            }
        }
    }

    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if (!marker.is_live[node->id]) {
                ir_unlink(node);
                changed = true;
            }
        }
    }
    return changed;
}

bool clean_up(IrGraph *graph)
{
    bool changed = remove_redundant_phis(graph);
    return remove_dead_code(graph) || changed;
}
