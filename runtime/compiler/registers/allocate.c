/* runtime/compiler/registers/allocate.c: handing out registers within a block.
 *
 * This is a linear scan that splits on demand. A value is loaded when a step needs it, and when no register
 * is free the one whose next use is furthest off, or least likely, goes home. A call sends everything home,
 * but only on its own path: edges.c lets the likelier path decide what the registers hold where two meet. */
#include "runtime/compiler/registers/allocator.h"

#include <stdlib.h>

#define DEMANDS_CONSIDERED 6
#define BEYOND_THE_LOOP 1000 /* Added to the distance of a use that waits for the loop to end. */
#define PHIS_FOLLOWED 3

Holding *allocator_save(const Allocator *a)
{
    size_t size = sizeof(Holding) + sizeof(Value *) * (size_t)__builtin_popcount(a->occupied);
    Holding *holding = scratch_allocate(&a->program->graph->scratch, size);
    holding->occupied = a->occupied;
    holding->clean = a->clean;
    Value **next = holding->values;
    for (RegisterSet rest = a->occupied; rest != 0; rest &= rest - 1)
        *next++ = a->holders[lowest_register(rest)];
    return holding;
}

void allocator_restore(Allocator *a, const Holding *holding)
{
    for (RegisterSet rest = a->occupied; rest != 0; rest &= rest - 1)
        a->holders[lowest_register(rest)]->where = AT_HOME;
    Value *const *next = holding->values;
    for (RegisterSet rest = holding->occupied; rest != 0; rest &= rest - 1) {
        a->holders[lowest_register(rest)] = *next;
        (*next++)->where = lowest_register(rest);
    }
    a->occupied = holding->occupied;
    a->clean = holding->clean;
}

void allocator_add_move(Allocator *a, Value *source, Register from, Value *target, Register to)
{
    Move *move = scratch_array(&a->program->graph->scratch, Move, 1);
    *move = (Move){NULL, source, target, from, to};
    *a->next_move = move;
    a->next_move = &move->next;
}

float allocator_urgency(const Allocator *a, Value *value)
{
    while (value->demands != NULL && value->demands->time < a->now)
        value->demands = value->demands->next;

    const IrLoop *loop = a->block->ir->loop;
    Time loop_end = loop != NULL ? loop_end_time(a->program, loop) : NEVER;
    float here = a->block->ir->frequency, urgency = 0;
    if (loop != NULL) {
        const StepBlock *header = program_block(a->program, loop->header);
        if (set_has(header->wanted, value) && set_has(header->live, value))
            urgency = 1 / (float)(loop_end - a->now + 16);
    }
    const Demand *demand = value->demands;
    for (int count = 0; demand != NULL && count < DEMANDS_CONSIDERED; demand = demand->next, count++) {
        if (demand->time > value->dies)
            break;
        float chance = demand->frequency >= here ? 1 : demand->frequency / here;
        Time distance = demand->time - a->now + (demand->time >= loop_end ? BEYOND_THE_LOOP : 0);
        urgency = MAX_OF(urgency, chance / (float)(distance + 8));
    }
    return value->is_constant ? urgency / 2 : urgency;
}

Register allocator_hinted(const Value *value, RegisterSet free)
{
    const Value *phi = value->phi;
    for (int count = 0; phi != NULL && count < PHIS_FOLLOWED; phi = phi->phi, count++) {
        if (phi->hint != NO_REGISTER && (free & register_bit(phi->hint)) != 0)
            return phi->hint;
    }
    return value->hint != NO_REGISTER && (free & register_bit(value->hint)) != 0 ? value->hint : NO_REGISTER;
}

static void send_home(Allocator *a, Register reg)
{
    Value *value = a->holders[reg];
    if ((a->clean & register_bit(reg)) == 0) {
        allocator_add_move(a, value, reg, value, AT_HOME);
        value->needs_slot = true;
        value->store_cost += a->block->ir->frequency;
    }
    allocator_drop(a, reg);
}

static Register evict(Allocator *a, RegisterSet choices)
{
    Register victim = NO_REGISTER;
    float least = 0;
    for (; choices != 0; choices &= choices - 1) {
        Register reg = lowest_register(choices);
        float cost = allocator_urgency(a, a->holders[reg]);
        if ((a->clean & register_bit(reg)) == 0)
            cost = 2 * cost + 1e-6F;
        if (victim == NO_REGISTER || cost < least) {
            victim = reg;
            least = cost;
        }
    }
    vm_check(victim != NO_REGISTER);
    send_home(a, victim);
    return victim;
}

static RegisterSet free_registers(const Allocator *a, bool is_real)
{
    return registers_of_kind(a, is_real) & ~a->occupied & ~a->pinned;
}

static Register any_register(Allocator *a, bool is_real)
{
    RegisterSet free = free_registers(a, is_real);
    if (free == 0)
        return evict(a, registers_of_kind(a, is_real) & ~a->pinned);
    return lowest_register((free & ~a->avoided) != 0 ? free & ~a->avoided : free);
}

static Register register_for(Allocator *a, const Value *value)
{
    Register reg = allocator_hinted(value, free_registers(a, value->is_real));
    return reg != NO_REGISTER ? reg : any_register(a, value->is_real);
}

static void load(Allocator *a, Value *value)
{
    Register reg = value->hint = register_for(a, value);
    allocator_add_move(a, value, AT_HOME, value, reg);
    allocator_hold(a, value, reg, true);
    a->pinned |= register_bit(reg);
}

static void drop_dead(Allocator *a, Time before)
{
    for (RegisterSet rest = a->occupied; rest != 0; rest &= rest - 1) {
        if (a->holders[lowest_register(rest)]->dies < before)
            allocator_drop(a, lowest_register(rest));
    }
}

/* Moves values out of these registers, and keeps others from coming in. */
static void vacate(Allocator *a, RegisterSet registers)
{
    a->pinned |= registers;
    for (RegisterSet rest = registers & a->occupied; rest != 0; rest &= rest - 1) {
        Register reg = lowest_register(rest);
        Value *value = a->holders[reg];
        if (free_registers(a, value->is_real) == 0 || value->is_constant ||
            allocator_urgency(a, value) == 0) {
            send_home(a, reg);
            continue;
        }
        Register refuge = register_for(a, value);
        bool is_clean = (a->clean & register_bit(reg)) != 0;
        allocator_add_move(a, value, reg, value, refuge);
        allocator_drop(a, reg);
        allocator_hold(a, value, refuge, is_clean);
    }
}

static bool is_needed_again_soon(const Allocator *a, Value *value)
{
    while (value->demands != NULL && value->demands->time <= a->now)
        value->demands = value->demands->next;
    return value->demands != NULL && value->demands->time < 2 * a->block->end_step;
}

static void place_operands(Allocator *a, Step *step)
{
    Use *end = step->uses + step->use_count;
    for (Use *use = step->uses; use != end; use++) {
        if (use->value->where != AT_HOME)
            a->pinned |= register_bit(use->value->where);
    }
    for (Use *use = step->uses; use != end; use++) {
        if (use->value->where == AT_HOME && use->need == NEED_REGISTER)
            load(a, use->value);
    }
    for (Use *use = step->uses; use != end; use++) {
        Value *value = use->value;
        if (value->where == AT_HOME && use->need == NEED_OPERAND &&
            __builtin_popcount(free_registers(a, value->is_real)) > 2 && is_needed_again_soon(a, value))
            load(a, value);
        use->where = value->where;
    }
}

static Register place_result(Allocator *a, const Step *step)
{
    Value *result = step->result;
    RegisterSet reusable = 0;
    for (unsigned index = 0;
         index < step->use_count && (step->traits & (STEP_WRITES_EARLY | STEP_CALLS)) == 0; index++) {
        const Use *use = &step->uses[index];
        if (use->where != AT_HOME && use->value->dies == a->now) {
            allocator_drop(a, use->where);
            a->pinned &= ~register_bit(use->where);
            reusable |= register_bit(use->where);
        }
    }
    RegisterSet free = free_registers(a, result->is_real);
    Register reg = allocator_hinted(result, free);
    for (unsigned index = 0; reg == NO_REGISTER && index < step->use_count; index++) {
        Register operand = step->uses[index].where;
        if (operand != AT_HOME && (reusable & free & register_bit(operand)) != 0)
            reg = operand;
    }
    if (reg == NO_REGISTER)
        reg = any_register(a, result->is_real);
    if (result->phi != NULL && result->phi->hint == NO_REGISTER)
        result->phi->hint = reg;
    return result->hint = reg;
}

static void record_roots(Allocator *a, Step *step)
{
    size_t kept = 0;
    for (size_t index = 0; index < a->references.count; index++) {
        if (a->references.items[index]->dies > a->now)
            a->references.items[kept++] = a->references.items[index];
    }
    a->references.count = kept;
    step->root_count = (uint32_t)kept;
    step->roots = scratch_array(&a->program->graph->scratch, Value *, kept);
    for (size_t index = 0; index < kept; index++)
        step->roots[index] = a->references.items[index];
}

static void note_reference(Allocator *a, Value *value)
{
    if ((value->node->type == TYPE_REFERENCE && !value->is_constant) || is_decoded(value->node))
        vector_push(&a->references, value);
}

static void allocate_step(Allocator *a, Step *step)
{
    a->next_move = &step->moves;
    a->pinned = 0;
    drop_dead(a, a->now);
    if ((step->traits & STEP_CALLS) != 0) {
        place_operands(a, step);
        drop_dead(a, a->now + 1);
        vacate(a, step->clobbered);
        a->pinned = 0;
    } else {
        vacate(a, step->clobbered);
        place_operands(a, step);
    }
    for (unsigned index = 0; index < step->temporary_count; index++) {
        step->temporaries[index] = any_register(a, false);
        a->pinned |= register_bit(step->temporaries[index]);
    }
    if (step->result != NULL)
        step->result_register = place_result(a, step);
    if ((step->traits & STEP_IS_SITE) != 0)
        step->holding = allocator_save(a);
    if ((step->traits & STEP_COLLECTS) != 0)
        record_roots(a, step);
    if (step->result != NULL) {
        allocator_hold(a, step->result, step->result_register, is_decoded(step->node));
        step->result->needs_slot = is_decoded(step->node);
        note_reference(a, step->result);
    }
}

static bool is_live_after(const Program *program, const IrBlock *block, const Value *value)
{
    for (uint32_t index = 0; value->bit != NOT_GLOBAL && index < block->successor_count; index++) {
        if (set_has(program_block(program, block->successors[index])->live, value))
            return true;
    }
    return false;
}

static void list_references(Allocator *a)
{
    const Program *program = a->program;
    a->references.count = 0;
    bool collects = false;
    for (uint32_t number = a->block->first_step; number < a->block->end_step; number++)
        collects |= (program->steps[number].traits & STEP_COLLECTS) != 0;
    if (!collects)
        return;
    for (uint32_t word = 0; word < program->set_words; word++) {
        for (uint64_t bits = a->block->live[word]; bits != 0; bits &= bits - 1)
            note_reference(a, program->globals.items[64 * word + (uint32_t)__builtin_ctzll(bits)]);
    }
    for (const IrNode *phi = a->block->ir->first; phi->operation == IR_PHI; phi = phi->next)
        note_reference(a, program->values[phi->id]);
}

static void allocate_block(Allocator *a, StepBlock *block)
{
    Program *program = a->program;
    const Mention *mentions = program->mentions.items;
    a->block = block;
    a->now = 2 * block->first_step;
    for (uint32_t index = block->first_mention; index < block->end_mention; index++) {
        if (!is_live_after(program, block->ir, mentions[index].value))
            mentions[index].value->dies = mentions[index].last;
    }
    allocator_enter_block(a);
    a->avoided =
        block->ir->loop != NULL ? program_block(program, block->ir->loop->header)->at_entry->occupied : 0;
    a->avoided |= block->clobbered;
    list_references(a);
    for (uint32_t number = block->first_step; number < block->end_step; number++, a->now += 2)
        allocate_step(a, &program->steps[number]);
    block->at_exit = allocator_save(a);
    for (uint32_t index = block->first_mention; index < block->end_mention; index++)
        mentions[index].value->dies = NEVER;
}

void program_allocate_registers(Program *program)
{
    Allocator allocator = {.program = program};
    for (uint32_t index = 0; index < program->graph->block_count; index++)
        allocate_block(&allocator, &program->blocks[index]);
    for (uint32_t index = 0; index < program->graph->block_count; index++)
        allocator_join_edges(&allocator, &program->blocks[index]);
    allocator_restore(&allocator, &(Holding){0});
    free(allocator.references.items);
    free(allocator.candidates.items);
}
