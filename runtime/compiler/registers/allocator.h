/* runtime/compiler/registers/allocator.h: the state of the walk that hands out registers. */
#pragma once

#include "runtime/compiler/registers/program.h"

/* A value that may start a block in a register. */
typedef struct Candidate {
    Value *value;
    float worth;
    Register reg;
    bool is_clean;
} Candidate;

typedef struct Allocator {
    Program *program;
    StepBlock *block;
    Time now;

    Value *holders[REGISTER_COUNT];
    RegisterSet occupied, clean;
    RegisterSet pinned;  /* The current step needs these. */
    RegisterSet avoided; /* The next turn of the loop expects its values in these, or a step clobbers them. */

    Move **next_move;
    VECTOR(Value *) references; /* Those that may still be live. */
    VECTOR(Candidate) candidates;
} Allocator;

static inline RegisterSet registers_of_kind(const Allocator *a, bool is_real)
{
    RegisterSet general = register_bit(FIRST_REAL_REGISTER) - 1;
    return a->program->allocatable & (is_real ? ~general : general);
}

static inline void allocator_hold(Allocator *a, Value *value, Register reg, bool is_clean)
{
    a->holders[reg] = value;
    a->occupied |= register_bit(reg);
    a->clean |= is_clean ? register_bit(reg) : 0;
    value->where = reg;
}

static inline void allocator_drop(Allocator *a, Register reg)
{
    a->holders[reg]->where = AT_HOME;
    a->occupied &= ~register_bit(reg);
    a->clean &= ~register_bit(reg);
}

/* allocate.c */
Holding *allocator_save(const Allocator *a);
void allocator_restore(Allocator *a, const Holding *holding);
void allocator_add_move(Allocator *a, Value *source, Register from, Value *target, Register to);

/* What it is worth to have the value in a register now. */
float allocator_urgency(const Allocator *a, Value *value);

/* One of `free` that would save a move later, or NO_REGISTER. */
Register allocator_hinted(const Value *value, RegisterSet free);

/* edges.c */
void allocator_enter_block(Allocator *a);
void allocator_join_edges(Allocator *a, StepBlock *block);
