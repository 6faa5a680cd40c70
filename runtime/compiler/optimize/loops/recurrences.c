/* runtime/compiler/optimize/loops/recurrences.c: keeping the element that one turn stores for the next to
 * load.
 *
 * In `a[i] = a[i - 1] + x` each turn would otherwise wait for a value to go to memory and back. */
#include "runtime/compiler/optimize/effects.h"
#include "runtime/compiler/optimize/loops/loops.h"

/* Returns the only node in the loop that may change what the load gives, if there is just one. */
static IrNode *only_writer(const IrGraph *graph, const IrLoop *loop, const IrNode *load)
{
    IrNode *writer = NULL;
    for (uint32_t index = loop->header->index; index < loop->end; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if ((effects_of(node) & load_dependence(load)) == 0)
                continue;
            if (writer != NULL)
                return NULL;
            writer = node;
        }
    }
    return writer;
}

static bool loads_previous_store(const IrLoop *loop, const IrNode *load, const IrNode *store)
{
    int64_t loaded, stored;
    const IrNode *counter = index_base(load->inputs[1], &loaded);
    if (counter == NULL || counter != index_base(store->inputs[1], &stored) ||
        load->detail != store->detail || ir_underlying(load->inputs[0]) != ir_underlying(store->inputs[0]))
        return false;
    const IrNode *step = step_of(loop, counter);
    return step != NULL && is_constant_of(step, stored - loaded) && stored != loaded;
}

/* The first turn's element is loaded before the loop, and so needs a check of its own. */
static void carry(Hoisting *hoisting, IrNode *load, IrNode *store)
{
    IrGraph *graph = hoisting->graph;
    IrNode *place = hoisting->place, *array = load->inputs[0];
    int64_t offset;
    IrNode *start = ir_resolved(index_base(load->inputs[1], &offset)->inputs[0]);
    IrNode *index =
        emit_simplified(graph, place, IR_ADD, TYPE_INT, start, ir_constant(graph, TYPE_INT, offset));
    IrNode *length = emit_simplified(graph, place, IR_ARRAY_LENGTH, TYPE_INT, array, NULL);
    index = ir_emit(graph, place, IR_CHECK_BOUNDS, TYPE_INT, index, length);
    guard_loop_entry(hoisting, index);

    IrNode *phi = ir_phi_new(graph, hoisting->loop->header, load->type),
           *stored = value_as_stored(graph, store);
    phi->inputs[0] = ir_emit(graph, place, IR_LOAD_ELEMENT, load->type, array, index);
    phi->inputs[0]->detail = load->detail;
    for (unsigned edge = 1; edge < phi->input_count; edge++)
        phi->inputs[edge] = stored;
    ir_replace(load, phi);
}

static bool is_steady_access(const IrLoop *loop, const IrNode *node, IrOperation operation)
{
    return node->operation == operation && node->detail != TYPE_REFERENCE && node->mode == ACCESS_PLAIN &&
           ir_is_invariant(loop, node->inputs[0]) && runs_every_turn(loop, node->block);
}

static bool carry_in_loop(IrGraph *graph, const IrLoop *loop)
{
    Hoisting hoisting = {.graph = graph, .loop = loop, .place = loop->header->predecessors[0]->last};
    IrNode *writers[TYPE_LIMIT] = {0};
    bool searched[TYPE_LIMIT] = {0}, changed = false;
    for (uint32_t index = loop->header->index; index < loop->end; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if (!is_steady_access(loop, node, IR_LOAD_ELEMENT))
                continue;
            if (!searched[node->detail])
                writers[node->detail] = only_writer(graph, loop, node);
            searched[node->detail] = true;
            IrNode *store = writers[node->detail];
            if (store != NULL && is_steady_access(loop, store, IR_STORE_ELEMENT) &&
                loads_previous_store(loop, node, store)) {
                carry(&hoisting, node, store);
                changed = true;
            }
        }
    }
    return changed;
}

bool carry_stored_elements(IrGraph *graph)
{
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        const IrBlock *block = graph->blocks[index];
        if (ir_is_loop_header(block) && block->loop->is_innermost && block->may_speculate)
            changed |= carry_in_loop(graph, block->loop);
    }
    if (changed)
        ir_resolve_all(graph);
    return changed;
}
