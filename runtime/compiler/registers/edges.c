/* runtime/compiler/registers/edges.c: what the registers hold where paths meet, and the moves on each path.
 *
 * A merge follows its likeliest predecessor, so the others pay for any difference. A loop starts with the
 * values that it uses most, so their loads happen before it. */
#include "runtime/compiler/registers/allocator.h"

#include <stdlib.h>

#define USUALLY 0.7F        /* A value that is in a register this often stays in one at a merge. */
#define RARE_CALL 0.1F      /* A call that fewer of a loop's turns make does not shape the loop. */
#define LEFT_FOR_THE_BODY 2 /* Registers that a loop starts with empty. */
#define DEMANDS_CONSIDERED 32

static bool has_moves_on_entry(const IrBlock *block)
{
    return block->predecessor_count > 1 || block->first->operation == IR_PHI;
}

static bool is_phi_of(const Value *value, const IrBlock *block)
{
    return value->node->operation == IR_PHI && value->node->block == block;
}

static void propose(Allocator *a, Value *value, float worth, bool is_clean)
{
    vector_push(&a->candidates, (Candidate){value, worth, NO_REGISTER, is_clean});
}

static int by_falling_worth(const void *left, const void *right)
{
    const Candidate *first = left, *second = right;
    if (first->worth != second->worth)
        return first->worth > second->worth ? -1 : 1;
    return first->value->bit < second->value->bit ? -1 : 1;
}

static int candidate_count(const Allocator *a, bool is_real)
{
    int count = 0;
    for (size_t index = 0; index < a->candidates.count; index++)
        count += a->candidates.items[index].value->is_real == is_real;
    return count;
}

static int room_for(const Allocator *a, bool is_real, int reserve)
{
    return __builtin_popcount(registers_of_kind(a, is_real)) - reserve;
}

static bool is_crowded(const Allocator *a, int reserve)
{
    return candidate_count(a, false) > room_for(a, false, reserve) ||
           candidate_count(a, true) > room_for(a, true, reserve);
}

static void keep_the_worthiest(Allocator *a, int reserve)
{
    qsort(a->candidates.items, a->candidates.count, sizeof(Candidate), by_falling_worth);
    int room[] = {room_for(a, false, reserve), room_for(a, true, reserve)};
    size_t kept = 0;
    for (size_t index = 0; index < a->candidates.count; index++) {
        if (room[a->candidates.items[index].value->is_real]-- > 0)
            a->candidates.items[kept++] = a->candidates.items[index];
    }
    a->candidates.count = kept;
}

static void offer(Candidate *candidate, Register reg, RegisterSet *free)
{
    if (candidate->reg == NO_REGISTER && reg != NO_REGISTER && (*free & register_bit(reg)) != 0) {
        candidate->reg = reg;
        *free &= ~register_bit(reg);
    }
}

/* Gives each candidate a register, if possible the one that it has on leaving the predecessor `leader`, and
 * not one of `unsafe`. */
static void seat_candidates(Allocator *a, uint32_t leader, RegisterSet unsafe)
{
    const IrBlock *block = a->block->ir;
    Candidate *first = a->candidates.items;
    size_t count = a->candidates.count;
    RegisterSet free = a->program->allocatable & ~unsafe;
    for (size_t index = 0; index < count; index++) {
        if (!is_phi_of(first[index].value, block))
            offer(&first[index], first[index].value->where, &free);
    }
    for (size_t index = 0; index < count; index++) {
        if (is_phi_of(first[index].value, block))
            offer(&first[index], a->program->values[first[index].value->node->inputs[leader]->id]->where,
                  &free);
    }
    for (size_t index = 0; index < count; index++) {
        RegisterSet kind = registers_of_kind(a, first[index].value->is_real);
        offer(&first[index], allocator_hinted(first[index].value, free & kind), &free);
    }
    for (size_t index = 0; index < count; index++) {
        RegisterSet kind = registers_of_kind(a, first[index].value->is_real);
        if ((free & kind) == 0) {
            free |= unsafe & kind;
            unsafe &= ~kind;
        }
        if (first[index].reg == NO_REGISTER)
            offer(&first[index], lowest_register(free & kind), &free);
    }

    allocator_restore(a, &(Holding){0});
    for (size_t index = 0; index < count; index++) {
        vm_check(first[index].reg != NO_REGISTER);
        allocator_hold(a, first[index].value, first[index].reg, first[index].is_clean);
        first[index].value->hint = first[index].reg;
    }
    for (const IrNode *phi = block->first; phi->operation == IR_PHI; phi = phi->next) {
        Value *value = a->program->values[phi->id];
        value->needs_slot = value->where == AT_HOME;
    }
}

/* Sets `presence` and `is_dirty` for the values that are in registers now. */
static void survey_predecessors(Allocator *a)
{
    const IrBlock *block = a->block->ir;
    for (RegisterSet rest = a->occupied; rest != 0; rest &= rest - 1) {
        a->holders[lowest_register(rest)]->presence = 0;
        a->holders[lowest_register(rest)]->is_dirty = false;
    }
    for (uint32_t index = 0; index < block->predecessor_count; index++) {
        const Holding *holding = program_block(a->program, block->predecessors[index])->at_exit;
        Value *const *next = holding->values;
        for (RegisterSet rest = holding->occupied; rest != 0; rest &= rest - 1, next++) {
            (*next)->presence += block->predecessors[index]->frequency;
            (*next)->is_dirty |= (holding->clean & rest & -rest) == 0;
        }
    }
}

static void enter_merge(Allocator *a)
{
    const StepBlock *block = a->block;
    IrBlock *const *predecessors = block->ir->predecessors;
    uint32_t leader = 0;
    float total = 0;
    for (uint32_t index = 0; index < block->ir->predecessor_count; index++) {
        total += predecessors[index]->frequency;
        if (predecessors[index]->frequency > predecessors[leader]->frequency)
            leader = index;
    }
    allocator_restore(a, program_block(a->program, predecessors[leader])->at_exit);
    survey_predecessors(a);
    for (RegisterSet rest = a->occupied; rest != 0; rest &= rest - 1) {
        Value *value = a->holders[lowest_register(rest)];
        if (set_has(block->live, value) &&
            (set_has(block->wanted, value) || value->presence >= USUALLY * total))
            propose(a, value, 0, !value->is_dirty);
    }
    for (const IrNode *phi = block->ir->first; phi->operation == IR_PHI; phi = phi->next) {
        Value *value = a->program->values[phi->id], *input = a->program->values[phi->inputs[leader]->id];
        if (input->where != AT_HOME || (set_has(block->wanted, value) &&
                                        (input->is_constant || value->dies != NEVER || value->phi == NULL)))
            propose(a, value, 0, false);
    }
    if (is_crowded(a, 0)) {
        for (size_t index = 0; index < a->candidates.count; index++)
            a->candidates.items[index].worth = allocator_urgency(a, a->candidates.items[index].value);
        keep_the_worthiest(a, 0);
    }
    seat_candidates(a, leader, 0);
}

static float worth_in_loop(const Allocator *a, Value *value)
{
    while (value->demands != NULL && value->demands->time < a->now)
        value->demands = value->demands->next;
    Time end = loop_end_time(a->program, a->block->ir->loop);
    float worth = 0;
    const Demand *demand = value->demands;
    for (int count = 0; demand != NULL && demand->time < end && count < DEMANDS_CONSIDERED; count++) {
        worth += demand->frequency;
        demand = demand->next;
    }
    return worth;
}

static bool usually_calls(const Program *program, const IrLoop *loop)
{
    float calls = 0;
    for (uint32_t index = loop->header->index; index < loop->end; index++) {
        if (program->blocks[index].first_call != NEVER)
            calls += program->blocks[index].ir->frequency;
    }
    return calls > RARE_CALL * loop->header->frequency;
}

static RegisterSet clobbered_in(const Program *program, const IrLoop *loop)
{
    RegisterSet clobbered = 0;
    for (uint32_t index = loop->header->index; index < loop->end; index++) {
        if (program->blocks[index].ir->frequency > RARE_CALL * loop->header->frequency)
            clobbered |= program->blocks[index].clobbered;
    }
    return clobbered;
}

/* A value that the loop does not use may stay where it is, if the loop is unlikely to need the register. */
static void propose_bystanders(Allocator *a)
{
    const StepBlock *header = a->block;
    int steps = (int)(loop_end_time(a->program, header->ir->loop) - a->now) / 2;
    int reserve = MIN_OF(LEFT_FOR_THE_BODY + steps / 12, 6);
    int room[] = {room_for(a, false, reserve) - candidate_count(a, false),
                  room_for(a, true, reserve) - candidate_count(a, true)};
    for (RegisterSet rest = a->occupied & ~a->clean; rest != 0; rest &= rest - 1) {
        Value *value = a->holders[lowest_register(rest)];
        if (set_has(header->live, value) && !set_has(header->wanted, value) && room[value->is_real]-- > 0)
            propose(a, value, 0, false);
    }
}

static void enter_loop(Allocator *a)
{
    const Program *program = a->program;
    const StepBlock *header = a->block;
    bool calls = usually_calls(program, header->ir->loop);
    allocator_restore(a, program_block(program, header->ir->predecessors[0])->at_exit);
    for (const IrNode *phi = header->ir->first; phi->operation == IR_PHI; phi = phi->next) {
        Value *value = program->values[phi->id];
        if (!calls || set_has(header->wanted, value))
            propose(a, value, 3 * worth_in_loop(a, value), false);
    }
    for (uint32_t word = 0; word < program->set_words; word++) {
        for (uint64_t bits = header->wanted[word] & header->live[word]; bits != 0; bits &= bits - 1) {
            Value *value = program->globals.items[64 * word + (uint32_t)__builtin_ctzll(bits)];
            bool is_clean = value->where == AT_HOME || (a->clean & register_bit(value->where)) != 0;
            propose(a, value, worth_in_loop(a, value) * (value->is_constant ? 0.5F : 1), is_clean || calls);
        }
    }
    if (is_crowded(a, LEFT_FOR_THE_BODY))
        keep_the_worthiest(a, LEFT_FOR_THE_BODY);
    else if (!calls && header->ir->loop->is_innermost)
        propose_bystanders(a);
    seat_candidates(a, 0, clobbered_in(program, header->ir->loop));
}

void allocator_enter_block(Allocator *a)
{
    StepBlock *block = a->block;
    if (has_moves_on_entry(block->ir)) {
        a->candidates.count = 0;
        if (ir_is_loop_header(block->ir))
            enter_loop(a);
        else
            enter_merge(a);
        block->at_entry = allocator_save(a);
    } else if (block->ir->predecessor_count == 1) {
        allocator_restore(a, program_block(a->program, block->ir->predecessors[0])->at_exit);
        for (RegisterSet rest = a->occupied; rest != 0; rest &= rest - 1) {
            if (!set_has(block->live, a->holders[lowest_register(rest)]))
                allocator_drop(a, lowest_register(rest));
        }
        if (ir_is_loop_header(block->ir))
            block->at_entry = allocator_save(a);
    }
}

static void join_edge(Allocator *a, StepBlock *block, uint32_t index)
{
    StepBlock *predecessor = program_block(a->program, block->ir->predecessors[index]);
    const Holding *expected = block->at_entry;
    allocator_restore(a, predecessor->at_exit);
    a->next_move = predecessor->ir->successor_count == 1 ? &predecessor->leaving : &block->entering;

    for (RegisterSet rest = a->occupied & ~a->clean; rest != 0; rest &= rest - 1) {
        Value *value = a->holders[lowest_register(rest)];
        if (!set_has(block->live, value))
            continue;
        Register reg = holding_register(expected, value);
        if (reg == AT_HOME || (expected->clean & register_bit(reg)) != 0) {
            allocator_add_move(a, value, value->where, value, AT_HOME);
            value->needs_slot = true;
            value->store_cost += edge_frequency(predecessor->ir, block->ir);
        }
    }
    Value *const *next = expected->values;
    for (RegisterSet rest = expected->occupied; rest != 0; rest &= rest - 1, next++) {
        if (!is_phi_of(*next, block->ir) && (*next)->where != lowest_register(rest))
            allocator_add_move(a, *next, (*next)->where, *next, lowest_register(rest));
    }
    for (const IrNode *phi = block->ir->first; phi->operation == IR_PHI; phi = phi->next) {
        Value *value = a->program->values[phi->id], *input = a->program->values[phi->inputs[index]->id];
        Register reg = holding_register(expected, value);
        if (reg == AT_HOME || input->where != reg)
            allocator_add_move(a, input, input->where, value, reg);
    }
}

void allocator_join_edges(Allocator *a, StepBlock *block)
{
    for (uint32_t index = 0; has_moves_on_entry(block->ir) && index < block->ir->predecessor_count; index++)
        join_edge(a, block, index);
}
