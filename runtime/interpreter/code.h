/* runtime/interpreter/code.h: one translation of a method, and the maps from it back to bytecode.
 *
 * Owner: the method's ClassSpace. Instructions change only under LOCK_CODE, in ways that a thread in the
 * middle of them cannot notice: see link.c and tiers.c. */
#pragma once

#include "core/class.h"
#include "core/vm.h"
#include "runtime/interpreter/instruction.h"

typedef enum Tier {
    TIER_EXACT,     /* One instruction for each bytecode. It is never replaced. */
    TIER_PROFILING, /* Operands name locals directly, and blocks are counted. */
    TIER_OPTIMIZED, /* Also inlined, laid out by the counts, and fused. */
    TIER_BRIDGE,    /* Between interpreted and compiled frames: see runtime/compiler/transfer.h. */
    TIER_COMPILED,  /* Machine code. Its `info` is of its sites, and a PC is the address of one. */
} Tier;

/* The method itself, which is scope 0, or one that is inlined into it. */
typedef struct Scope {
    Method *method;
    uint16_t caller, caller_bci;
} Scope;

/* Which slots hold references just before an instruction, as a set of positions. The locals come first, then
 * the operand stack. Small sets are the bits of the map itself. */
typedef uint32_t RootMap;
/* The rest is an index into `large_maps`: a length, then the words. */
#define ROOT_MAP_IS_LARGE 0x80000000U

typedef struct InstructionInfo {
    RootMap roots;
    uint16_t bci, scope;
    uint16_t subroutine; /* Each jsr gets a copy of its subroutine; 0 is the method's own code. */
    int16_t accumulated; /* The slot that an accumulator must equal on entry. */
    uint8_t operation, source;
} InstructionInfo;

/* Where execution may come in from outside: a handler, or a loop that a frame migrates to. */
typedef struct Entry {
    uint16_t subroutine, bci;
    uint32_t index : 31;
    uint32_t is_loop : 1;
} Entry;

struct Code {
    /* What a call needs. */
    intptr_t checked_bytes; /* `operand_bytes`, until the code is superseded: then no call finds room. */
    int32_t local_bytes;    /* From the Frame up to local 0. */
    uint32_t offset;        /* From `vm`. */

    int32_t operand_bytes;
    uint32_t count, entry_count;
    uint16_t scope_count;
    uint8_t tier, generation;
    bool being_replaced;
    Method *method;
    InstructionInfo *info;
    const Scope *scopes;
    const Entry *entries; /* Sorted. */
    const uint32_t *large_maps;
    const uint32_t *resumptions; /* By bci, in the translation that compiled frames fall back to. */
    struct Compiled *compiled;
    uint64_t *tallies; /* For -XX:InstructionProfile. */
    Instruction instructions[];
};

ALWAYS_INLINE uint32_t metadata_offset(const void *metadata)
{
    return (uint32_t)((const char *)metadata - (const char *)vm);
}

ALWAYS_INLINE void *metadata_at(uint32_t offset)
{
    return (char *)vm + offset;
}

/* A call from C leaves a frame that has no code. */
ALWAYS_INLINE bool frame_is_entry(const Frame *frame)
{
    return frame->code == 0;
}

ALWAYS_INLINE Code *frame_code(const Frame *frame)
{
    return metadata_at(frame->code);
}

/* Local 0. */
ALWAYS_INLINE Slot *frame_arguments(const Frame *frame)
{
    return (Slot *)((char *)frame + frame_code(frame)->local_bytes);
}

/* NULL below the oldest frame. */
ALWAYS_INLINE Frame *frame_caller(const Frame *frame)
{
    return frame->caller_distance == 0 ? NULL : (Frame *)((char *)frame + frame->caller_distance);
}

/* Whether the program knows nothing of the frame. */
ALWAYS_INLINE bool frame_is_plumbing(const Frame *frame)
{
    return frame_is_entry(frame) || frame_code(frame)->tier == TIER_BRIDGE;
}

ALWAYS_INLINE bool frame_is_compiled(const Frame *frame)
{
    return !frame_is_entry(frame) && frame_code(frame)->tier == TIER_COMPILED;
}

/* Whether the frame's `caller_pc` is an Instruction, and not machine code. It is no entry frame. */
ALWAYS_INLINE bool frame_returns_to_interpreter(const Frame *frame)
{
    const Code *code = frame_code(frame);
    return code->tier < TIER_BRIDGE ||
           (code->tier == TIER_BRIDGE && code->info[0].operation == OP_call_machine);
}

/* The part of code_info() for bridges and compiled code. */
InstructionInfo *code_info_of_machine(const Code *code, const void *pc);

ALWAYS_INLINE InstructionInfo *code_info(const Code *code, const Instruction *pc)
{
    if (code->tier >= TIER_BRIDGE)
        return code_info_of_machine(code, pc);
    return &code->info[pc - code->instructions];
}

/* The method that the instruction at `pc` belongs to, which may have been inlined into the frame's own. */
ALWAYS_INLINE Method *running_method(const Frame *frame, const Instruction *pc)
{
    const Code *code = frame_code(frame);
    return code->scopes[code_info(code, pc)->scope].method;
}

#define FRAME_SLOTS ((int)(sizeof(Frame) / sizeof(Slot)))

/* The slot operand for a position, in a frame with this many locals. */
ALWAYS_INLINE int slot_at_position(int position, int locals)
{
    return locals - 1 - position + (position < locals ? FRAME_SLOTS : 0);
}

ALWAYS_INLINE int code_local_count(const Code *code)
{
    return code->local_bytes / (int)sizeof(Slot) + 1 - FRAME_SLOTS;
}

/* Returns the words of a map, and their number in `*length`. */
ALWAYS_INLINE const uint32_t *code_root_words(const Code *code, const InstructionInfo *info, uint32_t *length)
{
    *length = 1;
    if ((info->roots & ROOT_MAP_IS_LARGE) == 0)
        return &info->roots;
    const uint32_t *map = code->large_maps + (info->roots & ~ROOT_MAP_IS_LARGE);
    *length = map[0];
    return map + 1;
}

ALWAYS_INLINE void frame_visit_slots(Frame *frame, const uint32_t *words, uint32_t length,
                                     const Slot *callee_arguments, RefVisitor *visit, void *context)
{
    int locals = code_local_count(frame_code(frame));
    for (uint32_t word = 0; word < length; word++) {
        for (uint32_t bits = words[word]; bits != 0; bits &= bits - 1) {
            Slot *slot = (Slot *)frame + slot_at_position((int)word * 32 + __builtin_ctz(bits), locals);
            if ((uintptr_t)slot <= (uintptr_t)callee_arguments)
                return;
            visit(&slot->ref, context);
        }
    }
}

/* Visits the references of a frame that is at `pc`, apart from those at or below `callee_arguments`. */
ALWAYS_INLINE void frame_visit_roots(Frame *frame, const Instruction *pc, const Slot *callee_arguments,
                                     RefVisitor *visit, void *context)
{
    uint32_t length;
    const uint32_t *words = code_root_words(frame_code(frame), code_info(frame_code(frame), pc), &length);
    frame_visit_slots(frame, words, length, callee_arguments, visit, context);
}

/* The same for the slots that hold numbers. Only for a tool that wants them is every map large, and followed
 * by their words. */
ALWAYS_INLINE void frame_visit_primitives(Frame *frame, const Instruction *pc, const Slot *callee_arguments,
                                          RefVisitor *visit, void *context)
{
    uint32_t length;
    const uint32_t *words = code_root_words(frame_code(frame), code_info(frame_code(frame), pc), &length);
    frame_visit_slots(frame, words + length, length, callee_arguments, visit, context);
}

/* Returns NULL if that bytecode is no entry of this translation. */
const Instruction *code_find_entry(const Code *code, unsigned subroutine, unsigned bci);

/* An operation with the operands that depend on resolution. */
typedef struct Plan {
    Operation operation;
    int64_t x;           /* `wide`, if the operation is. */
    int32_t y;           /* Unless there is an `address`. */
    const void *address; /* In Metaspace. */
} Plan;

/* Sets `x` and `y` of an instruction that is in its final place. */
void instruction_set_operands(Instruction *instruction, const Plan *plan);

void code_print(Text *out, const Code *code);
