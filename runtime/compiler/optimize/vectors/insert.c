/* runtime/compiler/optimize/vectors/insert.c: putting a VECTOR_LOOP before its scalar loop, which then starts
 * from where the vectors stopped. */
#include "runtime/compiler/optimize/vectors/vectorizer.h"
#include "threads/thread.h"

static IrNode *on_first_turn(const Vectorizer *v, IrNode *node, IrNode *place)
{
    if (ir_is_invariant(v->loop, node))
        return node;
    if (node->operation == IR_PHI)
        return node->inputs[0];
    IrNode *left = on_first_turn(v, node->inputs[0], place),
           *right = node->input_count == 2 ? on_first_turn(v, node->inputs[1], place) : NULL;
    return emit_simplified(v->graph, place, node->operation, node->type, left, right);
}

static IrNode *emit_outcome(IrGraph *graph, IrNode *place, IrNode *thread, JavaType type, unsigned slot)
{
    IrNode *load = ir_emit(graph, place, IR_LOAD_NATIVE, type, thread, NULL);
    load->detail = (uint8_t)type;
    load->bits = (int64_t)(offsetof(Thread, arguments) + sizeof(Slot) * slot);
    return load;
}

const IrNode *stored_phi(const IrLoop *loop, const IrNode *store)
{
    if (store->field == NULL || !ir_is_invariant(loop, store->inputs[0]))
        return NULL;
    for (const IrNode *phi = loop->header->first; phi->operation == IR_PHI; phi = phi->next) {
        if (phi->inputs[1] == store->inputs[1])
            return phi;
    }
    return NULL;
}

/* If the vectors made no turn, a store could undo another thread's. */
static void store_fields(const Vectorizer *v, IrNode *place, IrNode *turns)
{
    IrGraph *graph = v->graph;
    IrBlock *stores = NULL;
    for (unsigned index = 0; index < v->body_count; index++) {
        const IrNode *store = v->body[index];
        if (store->operation != IR_STORE)
            continue;
        if (stores == NULL)
            stores = ir_block_new(graph, place->block->frequency / 2);
        ir_append(stores, ir_node_copy(graph, store));
        stores->last->inputs[1] = stored_phi(v->loop, store)->inputs[0];
    }
    if (stores == NULL)
        return;
    ir_emit_test(graph, place, IR_BRANCH, IF_NOT_EQUAL, turns, ir_constant(graph, TYPE_INT, 0));
    IrBlock *before = place->block, *after = ir_split_block(graph, place),
            *skip = ir_block_new(graph, stores->frequency);
    ir_add_edge(graph, before, stores);
    ir_add_edge(graph, before, skip);
    ir_end_with_goto(graph, stores, after);
    ir_end_with_goto(graph, skip, after);
}

void insert_vector_loop(Vectorizer *v)
{
    IrGraph *graph = v->graph;
    IrNode *place = v->loop->header->predecessors[0]->last;
    bool rises = v->vector.direction > 0;
    v->inputs[rises ? 0 : 1] = emit_simplified(graph, place, IR_ADD, TYPE_INT, v->counter.phi->inputs[0],
                                               ir_constant(graph, TYPE_INT, v->counter.offset));
    v->inputs[rises ? 1 : 0] = v->counter.limit;
    for (unsigned index = 2; index < v->input_count; index++)
        v->inputs[index] = on_first_turn(v, v->inputs[index], place);
    v->vector.includes_limit = v->counter.condition == (rises ? IF_LESS_EQUAL : IF_GREATER_EQUAL);
    IrNode *node = ir_node_new(graph, IR_VECTOR_LOOP, TYPE_VOID, v->input_count, v->inputs);
    node->subject_address =
        memcpy(scratch_array(&graph->scratch, VectorLoop, 1), &v->vector, sizeof(VectorLoop));
    if (v->may_fault) {
        node->origin = ir_after_phis(v->loop->header)->origin;
        node->state = state_on_entry(graph, v->loop->header);
    }
    ir_insert_before(place, node);

    IrNode *thread = ir_node_new(graph, IR_THREAD, TYPE_LONG, 0, NULL);
    ir_insert_before(place, thread);
    IrNode *turns = emit_outcome(graph, place, thread, TYPE_INT, 0);
    unsigned slot = 1;
    for (IrNode *phi = v->loop->header->first; phi->operation == IR_PHI; phi = phi->next) {
        IrNode *step = counter_step(v, phi);
        if (step == NULL)
            phi->inputs[0] = emit_outcome(graph, place, thread, phi->type, slot++);
        else
            phi->inputs[0] = emit_simplified(graph, place, IR_ADD, TYPE_INT, phi->inputs[0],
                                             emit_simplified(graph, place, IR_MUL, TYPE_INT, turns, step));
    }
    store_fields(v, place, turns);
}
