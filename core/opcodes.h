/* core/opcodes.h: decoding bytecode. Everything here derives from core/opcodes.def. */
#pragma once

#include "core/class.h"

typedef enum Opcode {
#define OPCODE(name, value, operands, pops, pushes) BC_##name = (value),
#include "core/opcodes.def"
    OPCODE_COUNT
} Opcode;

typedef enum Operands {
    OPERANDS_NONE,
    OPERANDS_BYTE,
    OPERANDS_SHORT,
    OPERANDS_LOCAL,
    OPERANDS_INCREMENT,
    OPERANDS_POOL_BYTE,
    OPERANDS_POOL,
    OPERANDS_POOL_AND_BYTE,
    OPERANDS_POOL_AND_SHORT,
    OPERANDS_BRANCH,
    OPERANDS_WIDE_BRANCH,
    OPERANDS_SWITCH,
    OPERANDS_WIDE,
} Operands;

typedef struct OpcodeInfo {
    char name[16];
    char pops[4], pushes[2];
    uint8_t operands;
} OpcodeInfo;

extern HIDDEN const OpcodeInfo opcode_info[OPCODE_COUNT];

/* One instruction in its plainest spelling: iload_1 and wide iload are iload, ldc_w and ldc2_w are ldc,
 * goto_w is goto, and jsr_w is jsr. */
typedef struct Bytecode {
    Opcode opcode;
    int32_t bci, next;
    int32_t operand; /* A local, pool index, constant, branch target or the default target of a switch. */
    int32_t extra; /* The amount of iinc, the dimensions, invokeinterface's count, or the number of cases. */
} Bytecode;

/* Returns false if the bytes at `bci` are not a whole instruction. Branch targets are not checked. */
bool bytecode_decode(const Method *method, int32_t bci, Bytecode *out);

typedef struct SwitchCase {
    int32_t key, target;
} SwitchCase;

SwitchCase bytecode_switch_case(const Method *method, const Bytecode *instruction, int32_t index);

static inline bool bytecode_is_branch(const Bytecode *instruction)
{
    return opcode_info[instruction->opcode].operands == OPERANDS_BRANCH;
}

static inline bool bytecode_is_switch(const Bytecode *instruction)
{
    return opcode_info[instruction->opcode].operands == OPERANDS_SWITCH;
}

/* Whether execution can go straight on to the next instruction. It cannot after jsr, which comes back
 * by ret. */
bool bytecode_falls_through(const Bytecode *instruction);

/* How many slots a bytecode pops, and what it pushes. Not for the dup family, swap or jsr. */
typedef struct Effect {
    int pops;
    JavaType pushes;
} Effect;

Effect bytecode_effect(const Method *method, const Bytecode *bytecode);

/* The dup family copies the top `count` slots to below the `under` slots that lie beneath them. */
typedef struct Duplication {
    int count, under;
} Duplication;

static inline Duplication bytecode_duplication(Opcode opcode)
{
    return (Duplication){(int)(opcode - BC_dup) / 3 + 1, (int)(opcode - BC_dup) % 3};
}
