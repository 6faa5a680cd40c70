/* runtime/compiler/x86/layout.c: the order of the blocks in memory.
 *
 * Blocks are joined into chains along the busiest edges first (Pettis and Hansen, 1990). The edge that would
 * close a loop's chain is a conditional one, so loops come out with a test at the bottom. */
#include "runtime/compiler/x86/generator.h"

#include <stdlib.h>

#define GOTO_BONUS 1.2F /* Falling through here saves an instruction as well as a jump. */
#define COLD_SHARE 0.01F

/* A loop is aligned if it turns this often for each call, and this often for each run of the padding. */
#define ALIGNED_TURNS 3
#define TURNS_PER_PADDING 8

typedef struct Edge {
    uint32_t from, to;
    float weight;
} Edge;

/* Block 0 follows no other, so 0 can mean none. */
typedef struct Link {
    uint32_t next, other_end; /* The latter is right only at the ends of a chain. */
    float fall_in;            /* The weight of the edge from the block before it. */
    bool has_previous, is_cold;
} Link;

static bool has_no_code(const Generator *g, const StepBlock *block)
{
    return block->ir->index != 0 && !ir_is_loop_header(block->ir) &&
           block->end_step == block->first_step + 1 && block->ir->last->operation == IR_GOTO &&
           g->program.steps[block->first_step].moves == NULL && block->entering == NULL &&
           block->leaving == NULL;
}

static void skip_empty_blocks(Generator *g)
{
    for (uint32_t index = g->program.graph->block_count; index-- > 0;) {
        const IrBlock *block = g->program.blocks[index].ir, *destination = block;
        if (has_no_code(g, &g->program.blocks[index])) {
            destination = block->successors[0];
            if (destination->index > index)
                destination = g->blocks[destination->index].destination;
        }
        g->blocks[index].destination = destination;
    }
}

static int by_falling_weight(const void *left, const void *right)
{
    const Edge *first = left, *second = right;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    if (first->from != second->from)
        return first->from < second->from ? -1 : 1;
    return (first->to > second->to) - (first->to < second->to);
}

static size_t list_edges(const Generator *g, Edge *edges)
{
    const IrGraph *graph = g->program.graph;
    size_t count = 0;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        const IrBlock *block = graph->blocks[index];
        if (g->blocks[index].destination != block || block->last->operation == IR_SWITCH)
            continue;
        uint32_t successors = block->last->operation == IR_CATCH ? 1 : block->successor_count;
        for (uint32_t which = 0; which < successors; which++) {
            const IrBlock *successor = block->successors[which];
            edges[count++] = (Edge){index, g->blocks[successor->index].destination->index,
                                    edge_frequency(block, successor) * (successors == 1 ? GOTO_BONUS : 1)};
        }
    }
    qsort(edges, count, sizeof(Edge), by_falling_weight);
    return count;
}

static void find_cold_blocks(const IrGraph *graph, Link *links)
{
    for (uint32_t index = 1; index < graph->block_count; index++) {
        const IrBlock *block = graph->blocks[index];
        const IrLoop *loop = ir_is_loop_header(block) ? block->loop->outer : block->loop;
        const IrBlock *measure = loop != NULL ? loop->header : graph->entry;
        links[index].is_cold =
            links[measure->index].is_cold || block->frequency < COLD_SHARE * measure->frequency;
    }
}

static void join_chains(const Edge *edges, size_t count, Link *links)
{
    for (const Edge *edge = edges; edge != edges + count; edge++) {
        Link *tail = &links[edge->from], *head = &links[edge->to];
        if (tail->next != 0 || head->has_previous || tail->other_end == edge->to ||
            tail->is_cold != head->is_cold)
            continue;
        uint32_t first = tail->other_end, last = head->other_end;
        tail->next = edge->to;
        head->has_previous = true;
        head->fall_in = edge->weight;
        links[first].other_end = last;
        links[last].other_end = first;
    }
}

static void place_chains(Generator *g, Link *links, bool cold)
{
    const IrGraph *graph = g->program.graph;
    for (uint32_t head = 0; head < graph->block_count; head++) {
        if (links[head].has_previous || links[head].is_cold != cold ||
            g->blocks[head].destination != graph->blocks[head])
            continue;
        uint32_t index = head;
        do {
            g->blocks[index].place = g->order_count;
            g->order[g->order_count++] = graph->blocks[index];
            g->blocks[index].label = asm_label(g->a);
            index = links[index].next;
        } while (index != 0);
    }
}

static void align_loops(Generator *g, const Edge *edges, size_t count, const Link *links)
{
    const IrGraph *graph = g->program.graph;
    for (const Edge *edge = edges; edge != edges + count; edge++) {
        const IrLoop *loop = graph->blocks[edge->to]->loop;
        if (loop != NULL && loop->is_innermost && g->blocks[edge->to].place <= g->blocks[edge->from].place &&
            edge->weight > ALIGNED_TURNS * graph->entry->frequency &&
            3 * edge->weight > loop->header->frequency &&
            edge->weight > TURNS_PER_PADDING * links[edge->to].fall_in)
            g->blocks[edge->to].is_aligned = true;
    }
}

void lay_out_blocks(Generator *g)
{
    IrGraph *graph = g->program.graph;
    g->blocks = scratch_array(&graph->scratch, BlockCode, graph->block_count);
    g->order = scratch_array(&graph->scratch, const IrBlock *, graph->block_count);
    Link *links = scratch_array(&graph->scratch, Link, graph->block_count);
    Edge *edges = scratch_array(&graph->scratch, Edge, 2 * graph->block_count);
    for (uint32_t index = 0; index < graph->block_count; index++)
        links[index].other_end = index;

    skip_empty_blocks(g);
    find_cold_blocks(graph, links);
    size_t count = list_edges(g, edges);
    join_chains(edges, count, links);
    place_chains(g, links, false);
    place_chains(g, links, true);
    align_loops(g, edges, count, links);
}
