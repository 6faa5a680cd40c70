/* runtime/compiler/registers/program.h: a graph as the register allocator sees it, and what that decides.
 *
 * Instruction selection makes a Step of each node that needs code, and says which values the step uses. The
 * allocator then walks the blocks once, in their order, keeping track of what each register holds. A value is
 * in at most one register at a time. Otherwise it is at home: in its own slot of the frame or, for a
 * constant, nowhere. Nothing here knows a particular processor.
 *
 * Owner: the graph's scratch memory. */
#pragma once

#include "runtime/compiler/ir/ir.h"

/* The general registers are numbered from 0, and those for floats and doubles from FIRST_REAL_REGISTER. */
typedef uint8_t Register;
typedef uint32_t RegisterSet;

#define FIRST_REAL_REGISTER 16
#define REGISTER_COUNT 32
#define AT_HOME ((Register)0xff)
#define NO_REGISTER AT_HOME

/* Step number n reads its operands at the time 2n. What it needs until it ends is read at 2n + 1. */
typedef uint32_t Time;
#define NEVER UINT32_MAX

#define NO_SLOT UINT32_MAX
#define NOT_GLOBAL UINT32_MAX

/* A use that would like its value in a register. */
typedef struct Demand {
    struct Demand *next;
    Time time;
    float frequency;
} Demand;

typedef struct Value {
    const IrNode *node;
    uint32_t slot;
    Register hint; /* Where it is wanted, or where it last was. */
    bool is_real, is_constant;

    /* It is stored once, where it is defined, and its slot is good from then on. Otherwise each path stores
     * it when it gives up the register. */
    bool is_stored_at_once;

    /* Set by the analysis of liveness. */
    struct Value *phi; /* One that it flows into. */
    Demand *demands;   /* In order of time. The allocator drops those that it has passed. */
    uint32_t bit;      /* In the sets of a StepBlock, if it is live in more than one. */
    uint32_t mention;
    Time last_live;

    /* The allocator's own. */
    Register where;
    bool needs_slot, is_dirty;
    Time dies;        /* In the current block. */
    float store_cost; /* The summed frequency of the places where it gives up a register. */
    float presence;
} Value;

typedef enum Need {
    NEED_NOTHING, /* The step only copies it, from wherever it is. */
    NEED_OPERAND, /* A register is better, but its home will do. */
    NEED_REGISTER,
} Need;

typedef struct Use {
    Value *value;
    uint8_t need;
    Register where;
} Use;

/* The two values differ only if the target is a phi. */
typedef struct Move {
    struct Move *next;
    Value *source, *target;
    Register from, to;
} Move;

/* What the registers hold at some point. */
typedef struct Holding {
    RegisterSet occupied;
    RegisterSet clean; /* Those whose value is at home too. */
    Value *values[];   /* One for each occupied register. */
} Holding;

enum StepTrait {
    STEP_WRITES_EARLY = 1 << 0, /* The result cannot share a register with an operand. */
    STEP_CALLS = 1 << 1,        /* It reads its operands before it clobbers, and has its result afterwards. */
    STEP_IS_SITE = 1 << 2,      /* It needs a `holding`. */
    STEP_COLLECTS = 1 << 3,     /* It needs `roots` as well. */
};

#define MOST_TEMPORARIES 2

typedef struct Step {
    const IrNode *node;
    Use *uses; /* Each of a different value. The result would like the register of the first. */
    Value *result;
    RegisterSet clobbered;
    uint16_t use_count;
    uint8_t traits, temporary_count;

    /* Set by the allocator. */
    Register result_register, temporaries[MOST_TEMPORARIES];
    uint32_t root_count;
    Value **roots; /* The references that outlive the step, apart from constants. */
    Holding *holding;
    Move *moves; /* To be made before it, one after another. */
} Step;

/* A value that a block defines or uses. */
typedef struct Mention {
    Value *value;
    Time last, first_demand;
} Mention;

typedef struct StepBlock {
    const IrBlock *ir;
    uint32_t first_step, end_step; /* Phis are no steps. */

    /* Set by the analysis of liveness. */
    uint32_t first_mention, end_mention;
    Time first_call;
    RegisterSet clobbered; /* By steps that are no calls. */
    uint64_t *live;        /* At its start, without its phis. */
    uint64_t *wanted;      /* Likely to be needed in a register before any call, and before its loop ends. */

    /* Set by the allocator. The moves of one edge are simultaneous. */
    Holding *at_entry, *at_exit;
    Move *entering, *leaving;
} StepBlock;

typedef struct Program {
    IrGraph *graph;
    RegisterSet allocatable;
    Value **values; /* By node id. */
    Step *steps;
    StepBlock *blocks; /* By block index. */

    VECTOR(Mention) mentions;
    VECTOR(Value *) globals; /* By `bit`. */
    uint32_t set_words;
    uint32_t slot_count;
} Program;

static inline RegisterSet register_bit(Register reg)
{
    return (RegisterSet)1 << reg;
}

static inline Register lowest_register(RegisterSet set)
{
    return (Register)__builtin_ctz(set);
}

static inline bool set_has(const uint64_t *set, const Value *value)
{
    return value->bit != NOT_GLOBAL && (set[value->bit / 64] >> value->bit % 64 & 1) != 0;
}

/* The home of an object's address holds its Ref from the start, and the register is loaded again from there
 * after a collection. */
static inline bool is_decoded(const IrNode *node)
{
    return node->operation == IR_DECODE;
}

static inline Register holding_register(const Holding *holding, const Value *value)
{
    Value *const *next = holding->values;
    for (RegisterSet rest = holding->occupied; rest != 0; rest &= rest - 1) {
        if (*next++ == value)
            return lowest_register(rest);
    }
    return AT_HOME;
}

static inline StepBlock *program_block(const Program *program, const IrBlock *block)
{
    return &program->blocks[block->index];
}

static inline Time loop_end_time(const Program *program, const IrLoop *loop)
{
    return 2 * program->blocks[loop->end - 1].end_step;
}

/* No edge is critical, so one of its ends runs exactly as often as it does. */
static inline float edge_frequency(const IrBlock *from, const IrBlock *to)
{
    return from->successor_count == 1 ? from->frequency : to->frequency;
}

/* Makes it at the first call. */
Value *program_value(Program *program, const IrNode *node);

void program_find_liveness(Program *program);
void program_allocate_registers(Program *program);
void program_assign_slots(Program *program);
