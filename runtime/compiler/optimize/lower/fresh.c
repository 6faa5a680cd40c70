/* runtime/compiler/optimize/lower/fresh.c: stores into the object that was allocated last.
 *
 * Until something may collect, it is young, so a store needs no barrier. And a store of zero is not needed at
 * all, if it is the first to that place. */
#include "runtime/compiler/optimize/effects.h"

typedef struct Fresh {
    const IrNode *object; /* Or NULL. */
    Effects written;      /* Since it was allocated. */
} Fresh;

static Fresh fresh_on_entry(const IrBlock *block, const Fresh *at_end)
{
    if (block->predecessor_count == 0 || ir_is_loop_header(block))
        return (Fresh){NULL, 0};
    Fresh fresh = at_end[block->predecessors[0]->index];
    for (uint32_t edge = 1; edge < block->predecessor_count; edge++) {
        const Fresh *other = &at_end[block->predecessors[edge]->index];
        fresh = (Fresh){other->object == fresh.object ? fresh.object : NULL, fresh.written | other->written};
    }
    return fresh;
}

bool mark_fresh_stores(IrGraph *graph)
{
    Fresh *at_end = scratch_array(&graph->scratch, Fresh, graph->block_count);
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        Fresh fresh = fresh_on_entry(graph->blocks[index], at_end);
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if (ir_has(node, IR_MAY_GC))
                fresh = (Fresh){is_allocation(node) ? node : NULL, 0};
            if (fresh.object == NULL)
                continue;
            if (is_heap_store(node) && node->inputs[0] == fresh.object) {
                changed = true;
                node->flags |= IR_NO_BARRIER;
                if (node->mode == ACCESS_PLAIN && is_constant_of(node->inputs[node->input_count - 1], 0) &&
                    (fresh.written & (alias_class(node) | CHANGES_ANYTHING)) == 0) {
                    ir_unlink(node);
                    continue;
                }
            }
            fresh.written |= effects_of(node);
        }
        at_end[index] = fresh;
    }
    return changed;
}
