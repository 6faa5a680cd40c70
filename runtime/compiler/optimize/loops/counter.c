/* runtime/compiler/optimize/loops/counter.c: recognising counted loops. */
#include "runtime/compiler/optimize/loops/loops.h"

bool runs_every_turn(const IrLoop *loop, const IrBlock *block)
{
    for (uint32_t edge = 1; edge < loop->header->predecessor_count; edge++) {
        if (!ir_dominates(block, loop->header->predecessors[edge]))
            return false;
    }
    return block->loop == loop;
}

IrNode *step_of(const IrLoop *loop, const IrNode *phi)
{
    if (phi->operation != IR_PHI || phi->block != loop->header || !type_is_integer(phi->type))
        return NULL;
    IrNode *step = NULL;
    for (unsigned edge = 1; edge < phi->input_count; edge++) {
        const IrNode *next = ir_unrefined(phi->inputs[edge]);
        if (next->operation != IR_ADD)
            return NULL;
        unsigned side = ir_unrefined(next->inputs[0]) == phi;
        if (ir_unrefined(next->inputs[!side]) != phi || (step != NULL && step != next->inputs[side]))
            return NULL;
        step = next->inputs[side];
    }
    return step != NULL && ir_is_invariant(loop, step) ? step : NULL;
}

static int direction_of(IrCondition condition, const IrNode *step)
{
    switch (condition) {
    case IF_LESS:
    case IF_LESS_EQUAL:
        return !ir_is_constant(step) || step->bits > 0;
    case IF_GREATER:
    case IF_GREATER_EQUAL:
        return ir_is_constant(step) && step->bits < 0 ? -1 : 0;
    case IF_NOT_EQUAL:
        return is_constant_of(step, 1) || is_constant_of(step, -1) ? (int)step->bits : 0;
    default:
        return 0;
    }
}

bool is_counter_test(const IrLoop *loop, IrNode *node, Counter *counter)
{
    if (node->operation != IR_BRANCH && node->operation != IR_CHECK)
        return false;
    IrTest test = test_of(node);
    if (node->operation == IR_BRANCH) {
        bool stays = ir_loop_contains(loop, node->block->successors[0]);
        if (stays == ir_loop_contains(loop, node->block->successors[1]))
            return false;
        if (!stays)
            test.condition = ir_negated(test.condition, test.left->type);
    }
    if (ir_is_invariant(loop, test.left))
        test = (IrTest){ir_swapped(test.condition), test.right, test.left};

    IrNode *tested = ir_unrefined(test.left);
    bool has_offset = has_constant_operand(tested, IR_ADD);
    IrNode *phi = has_offset ? ir_unrefined(tested->inputs[0]) : tested, *step = step_of(loop, phi);
    int direction =
        step != NULL && ir_is_invariant(loop, test.right) ? direction_of(test.condition, step) : 0;
    if (direction != 0)
        *counter = (Counter){
            node, phi, has_offset ? tested->inputs[1]->bits : 0, step, test.right, test.condition, direction};
    return direction != 0;
}

bool find_any_counter(const IrLoop *loop, Counter *counter)
{
    bool found = false;
    for (const IrBlock *block = loop->header->predecessors[1];; block = block->dominator) {
        found |= runs_every_turn(loop, block) && is_counter_test(loop, block->last, counter);
        if (block == loop->header)
            return found;
    }
}

bool find_counter(const IrLoop *loop, Counter *counter)
{
    return find_any_counter(loop, counter) && counter->phi->type == TYPE_INT;
}

bool cannot_wrap(const Counter *counter)
{
    if (counter->condition == IF_NOT_EQUAL)
        return false;
    bool is_strict = counter->condition == IF_LESS || counter->condition == IF_GREATER;
    int64_t overshoot = counter->step->bits - (is_strict ? counter->direction : 0);
    Range limit = range_of(counter->limit), whole = range_of_type(counter->limit->type);
    return counter->direction > 0 ? limit.high <= whole.high - overshoot : limit.low >= whole.low - overshoot;
}

IrNode *emit_first_tested(IrGraph *graph, const Counter *counter, IrNode *place)
{
    JavaType type = counter->phi->type;
    return emit_simplified(graph, place, IR_ADD, type, counter->phi->inputs[0],
                           ir_constant(graph, type, counter->offset));
}
