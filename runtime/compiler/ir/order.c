/* runtime/compiler/ir/order.c: the order of the blocks, their dominators and their loops.
 *
 * Since control flow is reducible, an edge that goes backwards in reverse postorder goes to a loop's header,
 * and one pass in that order finds the dominators. */
#include "runtime/compiler/ir/ir.h"

typedef struct Visit {
    IrBlock *block;
    uint32_t edges_done;
} Visit;

/* The successor that is searched last comes directly after its block, so that is the likelier one. */
static IrBlock *successor_to_search(const IrBlock *block, uint32_t turn)
{
    if (block->successor_count == 2 && block->successors[0]->frequency < block->successors[1]->frequency)
        return block->successors[turn];
    return block->successors[block->successor_count - 1 - turn];
}

static void list_in_reverse_postorder(IrGraph *graph, bool *reached)
{
    Visit *stack = scratch_array(&graph->tables, Visit, graph->block_id_count);
    IrBlock **end = scratch_array(&graph->scratch, IrBlock *, graph->block_id_count) + graph->block_id_count;
    uint32_t depth = 0;
    graph->blocks = end;
    stack[depth++] = (Visit){graph->entry, 0};
    reached[graph->entry->id] = true;
    while (depth > 0) {
        Visit *top = &stack[depth - 1];
        if (top->edges_done == top->block->successor_count) {
            *--graph->blocks = top->block;
            depth--;
            continue;
        }
        IrBlock *next = successor_to_search(top->block, top->edges_done++);
        if (!reached[next->id]) {
            reached[next->id] = true;
            stack[depth++] = (Visit){next, 0};
        }
    }
    graph->block_count = (uint32_t)(end - graph->blocks);
}

IrBlock *ir_common_dominator(IrBlock *one, IrBlock *other)
{
    while (one != other) {
        if (one->dominator_depth > other->dominator_depth)
            one = one->dominator;
        else
            other = other->dominator;
    }
    return one;
}

static void find_dominators(IrGraph *graph)
{
    graph->has_loops = false;
    for (uint32_t index = 1; index < graph->block_count; index++) {
        IrBlock *block = graph->blocks[index];
        IrBlock *dominator = NULL;
        for (uint32_t edge = 0; edge < block->predecessor_count; edge++) {
            IrBlock *from = block->predecessors[edge];
            if (from->index >= index)
                graph->has_loops = true;
            else
                dominator = dominator == NULL ? from : ir_common_dominator(dominator, from);
        }
        vm_check(dominator != NULL);
        block->dominator = dominator;
        block->dominator_depth = dominator->dominator_depth + 1;
    }
}

/* Siblings keep their order, so a block ranks after every predecessor but those that loop back to it. */
static void rank_dominator_tree(IrGraph *graph)
{
    /* At first a rank counts back from the end of the dominator's subtree. */
    for (uint32_t index = graph->block_count - 1; index > 0; index--) {
        IrBlock *block = graph->blocks[index];
        block->dominator->dominated_count += block->dominated_count;
        block->dominator_rank = block->dominator->dominated_count - 1;
    }
    for (uint32_t index = 1; index < graph->block_count; index++) {
        IrBlock *block = graph->blocks[index], *above = block->dominator;
        block->dominator_rank = above->dominator_rank + above->dominated_count - block->dominator_rank;
    }
}

/* Adds a block, or the whole of the inner loop that has it. Returns the block to go on backwards from, or
 * NULL if it was there already. Until the blocks are regrouped, a loop's `end` is its number of blocks. */
static IrBlock *add_to_loop(IrLoop *loop, IrBlock *block)
{
    if (block->loop == NULL) {
        block->loop = loop;
        loop->end++;
        return block;
    }
    IrLoop *inner = block->loop;
    while (inner->outer != NULL)
        inner = inner->outer;
    if (inner == loop)
        return NULL;
    inner->outer = loop;
    loop->is_innermost = false;
    loop->end += inner->end;
    return inner->header;
}

static void find_loop(IrGraph *graph, IrBlock *header, IrBlock **stack)
{
    if (header->predecessor_count < 2 || header->predecessors[1]->index < header->index)
        return;
    IrLoop *loop = scratch_array(&graph->scratch, IrLoop, 1);
    *loop = (IrLoop){.header = header, .end = 1, .is_innermost = true};
    header->loop = loop;
    uint32_t depth = 0;
    stack[depth++] = header;
    while (depth > 0) {
        IrBlock *block = stack[--depth];
        for (uint32_t edge = block == header; edge < block->predecessor_count; edge++) {
            IrBlock *added = add_to_loop(loop, block->predecessors[edge]);
            if (added != NULL)
                stack[depth++] = added;
        }
    }
}

/* A header reserves places for its whole loop, whose `end` then moves through them as they fill. */
static void group_loops(IrGraph *graph, IrBlock **grouped)
{
    uint32_t outside = 0;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        IrBlock *block = graph->blocks[index];
        bool is_header = ir_is_loop_header(block);
        IrLoop *around = is_header ? block->loop->outer : block->loop;
        uint32_t *next = around != NULL ? &around->end : &outside;
        block->index = *next;
        grouped[block->index] = block;
        *next += is_header ? block->loop->end : 1;
        if (is_header) {
            block->loop->end = block->index + 1;
            block->loop->depth = around != NULL ? around->depth + 1 : 1;
        }
    }
    graph->blocks = grouped;
}

void ir_order_blocks(IrGraph *graph)
{
    bool *reached = scratch_array(&graph->tables, bool, graph->block_id_count);
    list_in_reverse_postorder(graph, reached);
    for (uint32_t index = 0; index < graph->block_count; index++) {
        IrBlock *block = graph->blocks[index];
        block->index = index;
        block->dominated_count = 1;
        block->loop = NULL;
        for (uint32_t edge = block->predecessor_count; edge-- > 0;) {
            if (!reached[block->predecessors[edge]->id])
                ir_remove_predecessor(block, edge);
        }
    }
    find_dominators(graph);
    rank_dominator_tree(graph);
    if (!graph->has_loops)
        return;

    IrBlock **spare = scratch_array(&graph->scratch, IrBlock *, graph->block_count);
    for (uint32_t index = graph->block_count - 1; index > 0; index--)
        find_loop(graph, graph->blocks[index], spare);
    group_loops(graph, spare);
}
