/* runtime/compiler/optimize/lower/fresh.c: stores into the object that was allocated last.
 *
 * Until something may collect, it is young, so a store needs no barrier. And a store of zero is not needed at
 * all, if it is the first to that place. Until another thread could find it, a volatile store needs no fence.
 */
#include "runtime/compiler/optimize/effects.h"

typedef struct Fresh {
    const IrNode *object; /* Or NULL. */
    Effects written;      /* Since it was allocated. */
    bool is_published;
} Fresh;

static Fresh fresh_on_entry(const IrBlock *block, const Fresh *at_end)
{
    if (block->predecessor_count == 0 || ir_is_loop_header(block))
        return (Fresh){0};
    Fresh fresh = at_end[block->predecessors[0]->index];
    for (uint32_t edge = 1; edge < block->predecessor_count; edge++) {
        const Fresh *other = &at_end[block->predecessors[edge]->index];
        fresh.object = other->object == fresh.object ? fresh.object : NULL;
        fresh.written |= other->written;
        fresh.is_published |= other->is_published;
    }
    return fresh;
}

static bool may_publish(const IrNode *node, const IrNode *object)
{
    for (unsigned index = is_heap_load(node) || is_heap_store(node); index < node->input_count; index++) {
        if (node->inputs[index] == object)
            return true;
    }
    return false;
}

/* Returns whether the store is still needed. */
static bool cheapen_store(const Fresh *fresh, IrNode *store)
{
    store->flags |= IR_NO_BARRIER;
    if (!fresh->is_published)
        store->mode = ACCESS_PLAIN;
    return store->mode != ACCESS_PLAIN || !is_constant_of(store->inputs[store->input_count - 1], 0) ||
           (fresh->written & (alias_class(store) | CHANGES_ANYTHING)) != 0;
}

bool mark_fresh_stores(IrGraph *graph)
{
    Fresh *at_end = scratch_array(&graph->tables, Fresh, graph->block_count);
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        Fresh fresh = fresh_on_entry(graph->blocks[index], at_end);
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if (ir_has(node, IR_MAY_GC))
                fresh = (Fresh){.object = is_allocation(node) ? node : NULL};
            if (fresh.object == NULL)
                continue;
            fresh.is_published |= may_publish(node, fresh.object);
            bool is_own_store = is_heap_store(node) && node->inputs[0] == fresh.object;
            changed |= is_own_store;
            if (is_own_store && !cheapen_store(&fresh, node))
                ir_unlink(node);
            else
                fresh.written |= effects_of(node);
        }
        at_end[index] = fresh;
    }
    return changed;
}
