/* runtime/compiler/build/analysis.c: a method's blocks, and which locals are live at each bytecode. */
#include "runtime/compiler/build/analysis.h"

#define MOST_BYTES 30000
#define MOST_LIVENESS_WORDS (1 << 20)

Analysis *analyze(Method *method, Scratch *scratch)
{
    Analysis *analysis = scratch_array(scratch, Analysis, 1);
    analysis->method = method;
    analysis->live_words = method->max_locals / 64U + 1;
    analysis->is_unfit =
        method->bytecode_length > MOST_BYTES ||
        (size_t)(analysis->live_words + method->handler_count / 8U) * method->bytecode_length >
            MOST_LIVENESS_WORDS ||
        !flow_analyze(&analysis->flow, method, scratch) || analysis->flow.has_subroutines;
    for (unsigned ordinal = 0; !analysis->is_unfit && ordinal < analysis->flow.block_count; ordinal++) {
        const Block *block = analysis->flow.subroutines[0].blocks[ordinal];
        if (block != NULL && load_relaxed(&method->profile->block_counts[ordinal]) != 0)
            analysis->warm_bytes += block->end - block->start;
    }
    return analysis;
}

static void add_live_at(const Analysis *analysis, uint64_t *set, int32_t bci)
{
    for (uint32_t word = 0; word < analysis->live_words; word++)
        set[word] |= live_locals(analysis, bci)[word];
}

/* Handlers count even if they have never run, since the interpreter may take the frame over. */
static void find_live_before(const Analysis *analysis, const Bytecode *bytecode, uint64_t *set)
{
    const Method *method = analysis->method;
    Opcode opcode = bytecode->opcode;
    memset(set, 0, sizeof(uint64_t) * analysis->live_words);
    if (bytecode_falls_through(bytecode) && bytecode->next < method->bytecode_length)
        add_live_at(analysis, set, bytecode->next);
    if (bytecode_is_branch(bytecode) || bytecode_is_switch(bytecode))
        add_live_at(analysis, set, bytecode->operand);
    for (int32_t index = 0; bytecode_is_switch(bytecode) && index < bytecode->extra; index++)
        add_live_at(analysis, set, bytecode_switch_case(method, bytecode, index).target);

    uint64_t bit = UINT64_C(1) << ((uint32_t)bytecode->operand % 64);
    if (opcode >= BC_istore && opcode <= BC_astore)
        set[bytecode->operand / 64] &= ~bit;
    else if ((opcode >= BC_iload && opcode <= BC_aload) || opcode == BC_iinc)
        set[bytecode->operand / 64] |= bit;

    for (const ExceptionHandler *row = method->handlers; row != method->handlers + method->handler_count;
         row++) {
        if (bytecode->bci >= row->start && bytecode->bci < row->end)
            add_live_at(analysis, set, row->handler);
    }
}

void find_liveness(Analysis *analysis, Scratch *scratch)
{
    const Method *method = analysis->method;
    size_t bytes = sizeof(uint64_t) * analysis->live_words;
    analysis->live = scratch_allocate(scratch, bytes * method->bytecode_length);
    uint64_t *set = scratch_allocate(scratch, bytes);
    Bytecode *bytecodes = scratch_array(scratch, Bytecode, method->bytecode_length), *end = bytecodes;
    for (int32_t bci = 0; bci < method->bytecode_length; bci = end++->next)
        bytecode_decode(method, bci, end);

    for (bool changed = true; changed;) {
        changed = false;
        for (const Bytecode *bytecode = end; bytecode-- != bytecodes;) {
            uint64_t *live = analysis->live + (size_t)bytecode->bci * analysis->live_words;
            find_live_before(analysis, bytecode, set);
            for (uint32_t word = 0; word < analysis->live_words; word++) {
                changed |= live[word] != set[word];
                live[word] = set[word];
            }
        }
        changed &= analysis->flow.has_loops || method->handler_count != 0;
    }
}
