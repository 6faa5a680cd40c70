/* runtime/compiler/ir/check.c: the invariants of a graph, for debug builds and -XX:+CheckIR. */
#include "runtime/compiler/ir/ir.h"

typedef struct Checker {
    IrGraph *graph;
    uint32_t *positions; /* By node, from 1, rising through the blocks. */
    const IrNode *node;  /* The one being checked. */
} Checker;

static void require(const Checker *checker, bool holds, const char *problem)
{
    if (holds)
        return;
    Text text = {0};
    ir_print(&text, checker->graph);
    vm_fatal("the compiler's graph is broken at v%u: %s\n%s", checker->node->id, problem, text_chars(&text));
}

static void check_use(const Checker *checker, const IrNode *value, const IrNode *place)
{
    require(checker, value != NULL, "an input is missing");
    require(checker, value->replacement == NULL, "it uses a node that was replaced");
    if (ir_is_constant(value))
        return;
    uint32_t position = checker->positions[value->id];
    require(checker, position != 0, "it uses a node that is in no block");
    require(checker, position < checker->positions[place->id] && ir_dominates(value->block, place->block),
            "it uses a node that does not dominate it");
}

static void check_state_use(IrNode **use, void *context)
{
    const Checker *checker = context;
    const IrNode *node = checker->node;
    require(checker, (*use)->type != TYPE_VOID, "its state names a node that has no value");
    if ((*use)->operation != IR_VIRTUAL) {
        check_use(checker, *use, node);
        return;
    }
    const Snapshot *snapshot = node->state->snapshots;
    while (snapshot != NULL && snapshot->object != *use)
        snapshot = snapshot->next;
    require(checker, snapshot != NULL, "its state has no snapshot of a virtual object");
}

static bool input_is(const IrNode *node, unsigned index, JavaType type)
{
    return index < node->input_count && node->inputs[index]->type == type;
}

static bool has_right_types(const IrNode *node)
{
    switch (node->operation) {
    case IR_PHI:
    case IR_ADD ... IR_XOR:
    case IR_MIN ... IR_ROUND:
        for (unsigned index = 0; index < node->input_count; index++) {
            if (!input_is(node, index, node->type))
                return false;
        }
        return true;
    case IR_SHL ... IR_ROTATE_LEFT:
        return input_is(node, 0, node->type) && input_is(node, 1, TYPE_INT);
    case IR_SELECT:
        return input_is(node, 1, node->inputs[0]->type) && input_is(node, 2, node->type) &&
               input_is(node, 3, node->type);
    case IR_COMPARE:
    case IR_CHECK:
    case IR_BRANCH:
        return input_is(node, 1, node->inputs[0]->type);
    case IR_CHECK_BOUNDS:
        return input_is(node, 0, TYPE_INT) && input_is(node, 1, TYPE_INT);
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT:
        return input_is(node, 0, TYPE_REFERENCE) && input_is(node, 1, TYPE_INT);
    case IR_ARRAY_LENGTH ... IR_INSTANCE_OF:
    case IR_CHECK_NULL:
    case IR_CHECK_CLASS ... IR_CHECK_STORE:
    case IR_LOAD:
    case IR_STORE:
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT:
        return input_is(node, 0, TYPE_REFERENCE);
    case IR_NEW_ARRAY:
    case IR_SWITCH:
        return input_is(node, 0, TYPE_INT);
    default:
        return true;
    }
}

static void check_node(Checker *checker, const IrBlock *block, IrNode *node)
{
    checker->node = node;
    require(checker, node->block == block && node->replacement == NULL, "it does not belong in its block");
    require(checker, (node->next != NULL ? node->next->previous : block->last) == node, "a link is wrong");
    require(checker, ir_has(node, IR_ENDS_BLOCK) == (node->next == NULL), "its block ends wrongly");
    require(checker, node->state != NULL || !ir_has(node, IR_GUARD | IR_MAY_GC), "it has no state");
    if (node->operation == IR_PHI) {
        require(checker, node->previous == NULL || node->previous->operation == IR_PHI, "a phi is not first");
        require(checker, node->input_count == block->predecessor_count, "its inputs and edges differ");
    }
    if (node->operation == IR_CATCH)
        require(checker, node->previous != NULL && ir_has(node->previous, IR_IS_CALL), "it follows no call");
    for (unsigned index = 0; index < node->input_count; index++) {
        const IrNode *place = node->operation == IR_PHI ? block->predecessors[index]->last : node;
        check_use(checker, node->inputs[index], place);
    }
    require(checker, has_right_types(node), "an input has the wrong type");
    ir_visit_state(node->state, ++checker->graph->state_marks, check_state_use, checker);
}

static uint32_t occurrences(IrBlock *const *blocks, uint32_t count, const IrBlock *block)
{
    uint32_t found = 0;
    for (uint32_t index = 0; index < count; index++)
        found += blocks[index] == block;
    return found;
}

static void check_edges(Checker *checker, const IrBlock *block)
{
    checker->node = block->last;
    IrOperation end = block->last->operation;
    uint32_t expected = end == IR_BRANCH || end == IR_CATCH ? 2 : end == IR_GOTO;
    require(checker, end == IR_SWITCH || block->successor_count == expected, "it has the wrong successors");
    for (uint32_t edge = 0; edge < block->successor_count; edge++) {
        const IrBlock *to = block->successors[edge];
        require(checker, occurrences(to->predecessors, to->predecessor_count, block) == 1,
                "a successor does not list its block once");
    }
    for (uint32_t edge = 0; edge < block->predecessor_count; edge++) {
        const IrBlock *from = block->predecessors[edge];
        require(checker, occurrences(from->successors, from->successor_count, block) == 1,
                "a predecessor does not list its block once");
        bool goes_back = ir_is_loop_header(block) && edge > 0;
        require(checker, (from->index >= block->index) == goes_back, "a loop has not one entry, the first");
        require(checker, !goes_back || ir_dominates(block, from), "the control flow is irreducible");
    }
    if (ir_is_loop_header(block))
        require(checker, block->predecessors[0]->successor_count == 1, "a loop is entered by a branch");
}

void ir_check(IrGraph *graph)
{
    Checker checker = {graph, scratch_array(&graph->tables, uint32_t, graph->node_count), NULL};
    uint32_t position = 0;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        vm_check(graph->blocks[index]->last != NULL);
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next)
            checker.positions[node->id] = ++position;
    }
    for (uint32_t index = 0; index < graph->block_count; index++) {
        IrBlock *block = graph->blocks[index];
        check_edges(&checker, block);
        for (IrNode *node = block->first; node != NULL; node = node->next)
            check_node(&checker, block, node);
    }
}
