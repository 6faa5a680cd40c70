/* runtime/compiler/optimize/loops/polls.c: the loops that need no poll, or none on their first turn. */
#include "runtime/compiler/optimize/loops/loops.h"

#define MOST_TURNS_WITHOUT_POLL 1024
#define FEW_TURNS 2.0F
#define MOST_WAYS_BACK 2

static bool is_short(const IrLoop *loop)
{
    Counter counter;
    if (!loop->is_innermost || !find_counter(loop, &counter) || !ir_is_constant(counter.step) ||
        !cannot_wrap(&counter))
        return false;
    Range start = range_of(counter.phi->inputs[0]), limit = range_of(counter.limit);
    int64_t step = counter.step->bits;
    start = (Range){start.low + counter.offset, start.high + counter.offset};
    return range_within(start, range_of_type(TYPE_INT)) &&
           (step > 0 ? limit.high - start.low : limit.low - start.high) / step <= MOST_TURNS_WITHOUT_POLL;
}

bool remove_needless_polls(IrGraph *graph)
{
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        IrBlock *block = graph->blocks[index];
        IrNode *needed = ir_is_loop_header(block) && !is_short(block->loop) ? ir_after_phis(block) : NULL;
        for (IrNode *node = block->first; node != NULL; node = node->next) {
            if (node->operation == IR_POLL && node != needed) {
                ir_unlink(node);
                changed = true;
            }
        }
    }
    return changed;
}

typedef struct WayBack {
    const IrBlock *header;
    uint32_t edge;
} WayBack;

static IrNode *value_on_way_back(IrNode *value, void *context)
{
    const WayBack *way = context;
    return value->operation == IR_PHI && value->block == way->header ? value->inputs[way->edge] : value;
}

static void poll_on_ways_back(IrGraph *graph, IrBlock *header, IrNode *poll)
{
    ir_unlink(poll);
    for (WayBack way = {header, 1}; way.edge < header->predecessor_count; way.edge++) {
        IrNode *copy = ir_node_copy(graph, poll);
        copy->state = ir_state_renamed(graph, poll->state, value_on_way_back, &way);
        ir_insert_before(header->predecessors[way.edge]->last, copy);
    }
}

/* Searches and skips mostly end on their first turn. It comes after every pass that wants the header's poll.
 */
bool delay_polls(IrGraph *graph)
{
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        IrBlock *block = graph->blocks[index];
        if (ir_is_loop_header(block) && block->frequency < FEW_TURNS * block->predecessors[0]->frequency &&
            ir_after_phis(block)->operation == IR_POLL && block->predecessor_count <= 1 + MOST_WAYS_BACK) {
            poll_on_ways_back(graph, block, ir_after_phis(block));
            changed = true;
        }
    }
    return changed;
}
