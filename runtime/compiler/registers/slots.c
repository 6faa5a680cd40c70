/* runtime/compiler/registers/slots.c: giving a slot to each value that goes home, and choosing when it is
 * stored.
 */
#include "runtime/compiler/registers/program.h"

#include <stdlib.h>

typedef struct Slots {
    Program *program;
    VECTOR(Time) taken_until;
} Slots;

static bool is_free(const Slots *slots, uint32_t slot, Time now)
{
    return slot < slots->taken_until.count && slots->taken_until.items[slot] < now;
}

/* A phi that shares a slot with its input needs no move. */
static uint32_t choose_slot(const Slots *slots, const Value *value, Time now)
{
    const IrNode *node = value->node;
    for (unsigned index = 0; node->operation == IR_PHI && index < node->input_count; index++) {
        uint32_t slot = slots->program->values[node->inputs[index]->id]->slot;
        if (is_free(slots, slot, now))
            return slot;
    }
    if (value->phi != NULL && is_free(slots, value->phi->slot, now))
        return value->phi->slot;
    uint32_t slot = 0;
    while (slot < slots->taken_until.count && !is_free(slots, slot, now))
        slot++;
    return slot;
}

/* The value appears in `reg` at the time `now`, and `next` is the step that follows. */
static void define(Slots *slots, Value *value, Register reg, Time now, Step *next)
{
    if (!value->needs_slot)
        return;
    value->slot = choose_slot(slots, value, now);
    if (value->slot < slots->taken_until.count)
        slots->taken_until.items[value->slot] = value->last_live;
    else
        vector_push(&slots->taken_until, value->last_live);

    if (reg != AT_HOME && value->node->block->frequency <= 1.05F * value->store_cost) {
        value->is_stored_at_once = true;
        Move *store = scratch_array(&slots->program->graph->scratch, Move, 1);
        *store = (Move){next->moves, value, NULL, reg, AT_HOME};
        next->moves = store;
    }
}

static void define_phis(Slots *slots, const StepBlock *block)
{
    Program *program = slots->program;
    for (const IrNode *phi = block->ir->first; phi->operation == IR_PHI; phi = phi->next) {
        Value *value = program->values[phi->id];
        define(slots, value, holding_register(block->at_entry, value), 2 * block->first_step,
               &program->steps[block->first_step]);
    }
}

/* The store at a definition has no target until it has been through here. */
static void prune(Move **link)
{
    while (*link != NULL) {
        Move *move = *link;
        bool is_idle = false;
        if (move->target == NULL)
            move->target = move->source;
        else if (move->to == AT_HOME && (move->from == AT_HOME || move->source->is_stored_at_once))
            is_idle = move->source->slot == move->target->slot;
        if (is_idle)
            *link = move->next;
        else
            link = &move->next;
    }
}

void program_assign_slots(Program *program)
{
    Slots slots = {.program = program};
    StepBlock *end = program->blocks + program->graph->block_count;
    for (StepBlock *block = program->blocks; block != end; block++) {
        define_phis(&slots, block);
        for (uint32_t number = block->first_step; number < block->end_step; number++) {
            Step *step = &program->steps[number];
            if (step->result != NULL)
                define(&slots, step->result, is_decoded(step->node) ? AT_HOME : step->result_register,
                       2 * number, step + 1);
        }
    }
    for (StepBlock *block = program->blocks; block != end; block++) {
        prune(&block->entering);
        prune(&block->leaving);
        for (uint32_t number = block->first_step; number < block->end_step; number++)
            prune(&program->steps[number].moves);
    }
    program->slot_count = (uint32_t)slots.taken_until.count;
    free(slots.taken_until.items);
}
