/* runtime/compiler/build/frames.c: the abstract frame, the states that are taken of it, and joining frames.
 */
#include "runtime/compiler/build/builder.h"

void push(Builder *b, IrNode *value)
{
    Activation *activation = b->activation;
    if (value == NULL || b->block == NULL)
        return;
    activation->values[activation->top++] = value;
    if (type_slots(value->type) == 2)
        activation->values[activation->top++] = NULL;
}

IrNode *pop(Builder *b, JavaType type)
{
    Activation *activation = b->activation;
    activation->top -= (int)type_slots(type);
    return known(b, activation->values[activation->top]);
}

int lock_count(const Activation *activation)
{
    int count = 0;
    while (activation->lock_base + count < activation->stack_base &&
           activation->values[activation->lock_base + count] != NULL)
        count++;
    return count;
}

void forget_dead_locals(const Activation *activation, IrNode **values, const uint64_t *live)
{
    for (int local = 0; local < activation->lock_base; local++)
        values[local] = has_local(live, local) ? values[local] : NULL;
}

static FrameState *state_of(Builder *b, Activation *activation, Resumption resumption, int32_t bci, int top)
{
    /* Dead locals at the end are left off. */
    const uint64_t *live = live_locals(activation->analysis, bci);
    int locals = activation->lock_base, operands = top - activation->stack_base,
        locks = lock_count(activation);
    while (locals > 0 && !has_local(live, locals - 1))
        locals--;
    FrameState *state = ir_state_new(b->graph, (unsigned)locals, (unsigned)operands, (unsigned)locks);
    state->origin = (Origin){activation->scope, (uint16_t)bci};
    state->resumption = (uint8_t)resumption;
    IrNode **next = state->values;
    for (int local = 0; local < locals; local++)
        *next++ = has_local(live, local) ? activation->values[local] : NULL;
    for (int operand = 0; operand < operands; operand++)
        *next++ = activation->values[activation->stack_base + operand];
    for (int lock = 0; lock < locks; lock++)
        *next++ = activation->values[activation->lock_base + lock];

    Activation *caller = activation->caller;
    if (caller != NULL && activation->caller_state == NULL)
        activation->caller_state = state_of(b, caller, RESUME_CALLED, caller->bytecode.bci, caller->call_top);
    state->caller = activation->caller_state;
    return state;
}

FrameState *state_at(Builder *b, Resumption resumption, int32_t bci, int top)
{
    return state_of(b, b->activation, resumption, bci, top);
}

FrameState *checkpoint(Builder *b)
{
    if (b->checkpoint == NULL)
        b->checkpoint = state_at(b, RESUME_BEFORE, b->activation->bytecode.bci, b->activation->bytecode_top);
    return b->checkpoint;
}

static void close_loop(Builder *b, const Join *join, IrNode *const *values)
{
    const Activation *activation = b->activation;
    for (uint32_t index = 0; index < join->width; index++) {
        bool is_lock = (int)index >= activation->lock_base && (int)index < activation->stack_base;
        IrNode *phi = join->phis[index];
        if (is_lock ? phi != values[index]
                    : phi != NULL && (values[index] == NULL || values[index]->type != phi->type)) {
            refuse(b, "its monitors or locals differ from one turn of a loop to the next");
            return;
        }
        if (phi != NULL && !is_lock)
            ir_add_input(b->graph, phi, values[index]);
    }
    ir_end_with_goto(b->graph, b->block, join->header);
}

void join_arrive(Builder *b, Join *join, IrNode *const *values, int width)
{
    if (b->block == NULL)
        return;
    if (join->header != NULL) {
        close_loop(b, join, values);
    } else {
        Arrival *arrival =
            scratch_allocate(&b->graph->scratch, sizeof(Arrival) + 2 * sizeof(IrNode *) * (size_t)width);
        *arrival =
            (Arrival){b->block, (IrNode **)(arrival + 1), (IrNode **)(arrival + 1) + width, join->arrivals};
        for (int index = 0; index < width; index++) {
            arrival->values[index] = values[index];
            arrival->refined[index] = known(b, values[index]);
        }
        join->arrivals = arrival;
        join->arrival_count++;
        join->width = (uint32_t)width;
    }
    b->block = NULL;
}

static const Class *common_class(const Class *one, const Class *other)
{
    while (one != NULL && other != NULL && !class_is_subtype(other, one))
        one = one->super;
    return other == NULL || one == NULL || one->super == NULL ? NULL : one;
}

static void meet_facts(IrNode *phi)
{
    bool is_first = true;
    phi->flags = IR_NONNULL | IR_EXACT;
    for (unsigned index = 0; index < phi->input_count; index++) {
        const IrNode *input = phi->inputs[index];
        if (!is_nonnull(input))
            phi->flags &= (uint8_t)~IR_NONNULL;
        if (ir_is_null(input))
            continue;
        if (exact_class(input) == NULL || (!is_first && input->klass != phi->klass))
            phi->flags &= (uint8_t)~IR_EXACT;
        phi->klass = is_first ? input->klass : common_class(phi->klass, input->klass);
        is_first = false;
    }
    if (phi->klass == NULL)
        phi->flags &= (uint8_t)~IR_EXACT;
}

static IrNode *merge_value(Builder *b, const Join *join, uint32_t index)
{
    IrNode *first = join->arrivals->values[index];
    bool differs = false;
    for (const Arrival *arrival = join->arrivals->next; arrival != NULL; arrival = arrival->next) {
        const IrNode *value = arrival->values[index];
        if (value != first && (value == NULL || first == NULL || value->type != first->type)) {
            b->refusal = "its paths meet with different monitors";
            return NULL;
        }
        differs |= value != first;
    }
    if (!differs)
        return first;
    IrNode *phi = node_new(b, IR_PHI, first->type, join->arrival_count, NULL), **input = phi->inputs;
    for (const Arrival *arrival = join->arrivals; arrival != NULL; arrival = arrival->next)
        *input++ = arrival->refined[index];
    if (phi->type == TYPE_REFERENCE)
        meet_facts(phi);
    ir_append(b->block, phi);
    return phi;
}

bool join_merge(Builder *b, Join *join, IrNode **values)
{
    const Arrival *first = join->arrivals;
    if (first == NULL || b->refusal != NULL)
        return false;
    IrBlock *block = first->block;
    if (first->next != NULL) {
        block = ir_block_new(b->graph, 0);
        block->dominator = first->block;
        for (const Arrival *arrival = first; arrival != NULL; arrival = arrival->next) {
            block->frequency += arrival->block->frequency;
            block->dominator = ir_common_dominator(block->dominator, arrival->block);
            ir_end_with_goto(b->graph, arrival->block, block);
        }
        block->dominator_depth = block->dominator->dominator_depth + 1;
    }
    enter_block(b, block);
    for (uint32_t index = 0; index < join->width; index++)
        values[index] = merge_value(b, join, index);
    join->arrivals = NULL;
    join->arrival_count = 0;
    if (b->refusal != NULL)
        b->block = NULL;
    return b->block != NULL;
}

void join_begin_loop(Builder *b, Join *join, const Region *region)
{
    Activation *activation = b->activation;
    join->entry_frequency = b->block->frequency;
    join->header = successor_new(b, region->turns);
    join->header->may_speculate = may_speculate(b);
    ir_append(b->block, node_new(b, IR_GOTO, TYPE_VOID, 0, NULL));
    enter_block(b, join->header);

    join->phis = scratch_array(&b->graph->scratch, IrNode *, join->width);
    for (int index = 0; index < (int)join->width; index++) {
        IrNode **value = &activation->values[index];
        if (index >= activation->lock_base && index < activation->stack_base)
            join->phis[index] = *value;
        else if (*value != NULL && (index >= activation->stack_base || has_local(region->written, index)))
            *value = join->phis[index] = add(b, make(b, IR_PHI, (*value)->type, *value));
    }
    IrNode *poll = add(b, node_new(b, IR_POLL, TYPE_VOID, 0, NULL));
    poll->state = checkpoint(b);
    watch_loop_turn(b);
}

void result_arrive(Builder *b, Join *join, IrNode *result)
{
    join_arrive(b, join, &result, result != NULL);
}

IrNode *result_merge(Builder *b, Join *join)
{
    IrNode *result = NULL;
    join_merge(b, join, &result);
    return result;
}
