/* runtime/interpreter/instruction.h: one instruction of the register form. */
#pragma once

#include "core/frame.h"

typedef enum Operation {
#define OPERATION(name, forms, traits) OP_##name,
#include "runtime/interpreter/operations.def"
    OPERATION_COUNT
} Operation;

/* A result always goes to its slot. It is also left in an accumulator, which is a machine register, and
 * the next instruction may read that instead. So an accumulator is only ever a copy of a slot. */
typedef enum Source { FROM_SLOTS, FROM_B, FROM_X, SOURCE_COUNT } Source;

enum OperationTrait {
    SETS_WORD = 1 << 0,  /* It writes slot `a` and the integer accumulator. */
    SETS_REAL = 1 << 1,  /* It writes slot `a` and the floating-point accumulator. */
    READS_REAL = 1 << 2, /* Its accumulator forms read the latter. */
    CALLS_C = 1 << 3,    /* It leaves nothing in the accumulators. */
    COMMUTES = 1 << 4,
    IS_WIDE = 1 << 5,
    BRANCHES = 1 << 6,
    ENDS_RUN = 1 << 7, /* It never goes on to the next instruction. */
    IS_CALL = 1 << 8,
    UNFUSABLE = 1 << 9,
    CALLS_JAVA = IS_CALL | SETS_WORD | SETS_REAL,
};

typedef struct OperationInfo {
    char name[21];
    uint8_t last_source; /* It has a form for each Source up to this one. */
    uint16_t traits;
} OperationInfo;

extern HIDDEN const OperationInfo operation_info[OPERATION_COUNT];

static inline bool operation_has(Operation operation, unsigned traits)
{
    return (operation_info[operation].traits & traits) != 0;
}

/* An operation with the source of its operands. Superinstructions are numbered after these. */
#define FORM(operation, source) ((operation)*SOURCE_COUNT + (source))
#define FORM_COUNT (OPERATION_COUNT * SOURCE_COUNT)

/* A slot operand is an index from the frame pointer. A handler is an offset within the interpreter, and an
 * address is an offset from the instruction, so that code does not depend on where anything is mapped. */
struct Instruction {
    int32_t handler;
    int16_t a, b;
    union {
        struct {
            int32_t x, y;
        };
        int64_t wide;
    };
};

ALWAYS_INLINE void *instruction_address(const Instruction *instruction)
{
    return (char *)instruction + instruction->y;
}

/* The targets are offsets from the switch. A table_switch has a target for each key from `lowest` up, and a
 * lookup_switch has sorted pairs of key and target. */
typedef struct SwitchTable {
    int32_t lowest;
    uint32_t count;
    int32_t otherwise;
    int32_t cases[];
} SwitchTable;
