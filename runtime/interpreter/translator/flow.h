/* runtime/interpreter/translator/flow.h: a method's basic blocks, and the type of every slot where each
 * begins.
 *
 * The bytecode is verified, or trusted. A subroutine (jsr, ret) gets its own blocks for each way of calling
 * it, so that a local has one type at every point, and `ret` has one target. */
#pragma once

#include "core/opcodes.h"
#include "core/scratch.h"

/* A JavaType, with TYPE_INT for all the small ones and TYPE_VOID for a slot that holds nothing usable; or
 * this plus a subroutine's number, for its return address. */
typedef uint16_t SlotType;
#define TYPE_RETURN_ADDRESS TYPE_LIMIT

typedef struct Block {
    int32_t start, end;
    uint16_t ordinal; /* Its place in the bytecode, which the copies of a subroutine share. */
    uint16_t subroutine;
    int32_t depth;      /* Of the operand stack. */
    SlotType *types;    /* The locals, then the operand stack. */
    struct Block *jump; /* The target of its jsr or ret. */
    bool is_loop, is_handler;

    struct Block *next_queued;
    bool queued;
    struct Run *run; /* For the translator. */
} Block;

typedef struct Subroutine {
    uint16_t caller;
    int32_t start, return_bci;
    Block **blocks; /* By ordinal; NULL where unreachable. */
} Subroutine;

typedef struct Flow {
    const Method *method;
    Scratch *scratch;
    uint16_t *ordinal_at; /* For each bci that starts a block, its ordinal plus one. */
    uint16_t block_count, call_count, return_count;
    bool has_loops, has_subroutines, has_monitors;
    uint8_t *is_written;     /* For each local. */
    Subroutine *subroutines; /* The first is the method itself. */
    uint32_t subroutine_count;
} Flow;

#define MOST_SUBROUTINES 4096

/* Returns false if the method has more than MOST_SUBROUTINES copies, or cannot be decoded. */
bool flow_analyze(Flow *flow, const Method *method, Scratch *scratch);

/* The block at `bci`, as `from` reaches it. */
static inline Block *flow_block(const Flow *flow, const Block *from, int32_t bci)
{
    return flow->subroutines[from->subroutine].blocks[flow->ordinal_at[bci] - 1];
}

static inline bool handler_covers(const ExceptionHandler *handler, const Block *block)
{
    return block->start >= handler->start && block->start < handler->end;
}

/* Writes the types of a method's argument slots. */
void flow_argument_types(const Method *method, SlotType *types);
