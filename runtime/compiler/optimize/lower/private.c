/* runtime/compiler/optimize/lower/private.c: finding the accesses that come before an object is published.
 *
 * Nodes are numbered in the order of the blocks, so a later one comes before an earlier one only by the turn
 * of a loop. */
#include "runtime/compiler/compiler_probes.h"
#include "runtime/compiler/optimize/passes.h"

static bool may_publish(const IrNode *user, unsigned input)
{
    switch (user->operation) {
    case IR_STORE:
    case IR_STORE_ELEMENT:
        return input != 0;
    case IR_LOAD:
    case IR_LOAD_ELEMENT:
    case IR_ARRAY_LENGTH:
    case IR_CHECK_STORE:
    case IR_WATCH_READ:
    case IR_WATCH_WRITE:
    case IR_REPORT:
        return false;
    default:
        return true;
    }
}

/* Sets `ends` to the number of each block's last node, and `published` to that of each value's first use
 * that may publish it. A phi uses its input at the end of the way in. */
static void find_publications(const IrGraph *graph, uint32_t *ends, uint32_t *published)
{
    for (uint32_t index = 0, number = 0; index < graph->block_count; ends[index++] = number) {
        for (const IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next)
            number++;
    }
    for (uint32_t index = 0, number = 1; index < graph->block_count; index++) {
        const IrBlock *block = graph->blocks[index];
        for (const IrNode *node = block->first; node != NULL; node = node->next, number++) {
            for (unsigned input = 0; input < node->input_count; input++) {
                uint32_t *first = &published[node->inputs[input]->id];
                uint32_t use = node->operation == IR_PHI ? ends[block->predecessors[input]->index] : number;
                if (may_publish(node, input) && (*first == 0 || use < *first))
                    *first = use;
            }
        }
    }
}

/* It comes after every pass that may move a node. */
bool mark_private_watches(IrGraph *graph)
{
    if (probes.stamps == NULL)
        return false;
    uint32_t *ends = scratch_array(&graph->scratch, uint32_t, graph->block_count);
    uint32_t *published = scratch_array(&graph->scratch, uint32_t, graph->node_count);
    find_publications(graph, ends, published);
    for (uint32_t index = 0, number = 1; index < graph->block_count; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next, number++) {
            bool writes = node->operation == IR_WATCH_WRITE;
            if ((!writes && node->operation != IR_WATCH_READ) || !is_allocation(node->inputs[0]))
                continue;
            const IrNode *object = node->inputs[0];
            uint32_t latest = number; /* Of all that may run between the allocation and this. */
            for (const IrLoop *loop = node->block->loop; loop != NULL && ir_is_invariant(loop, object);
                 loop = loop->outer)
                latest = ends[loop->end - 1];
            if (published[object->id] == 0 || published[object->id] > latest)
                node->function =
                    (void (*)(void))(writes ? compiler_probes.private_write : compiler_probes.private_read);
        }
    }
    return true;
}
