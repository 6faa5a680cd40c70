/* runtime/interpreter/translator/flow.c: finding blocks, and the data-flow pass over them. */
#include "runtime/interpreter/translator/flow.h"

static SlotType *append_type(SlotType *at, JavaType type)
{
    if (type == TYPE_VOID)
        return at;
    *at++ = type < TYPE_INT && type != TYPE_FLOAT && type != TYPE_DOUBLE ? TYPE_INT : type;
    if (type_slots(type) == 2)
        *at++ = TYPE_VOID;
    return at;
}

void flow_argument_types(const Method *method, SlotType *types)
{
    if ((method->access & ACC_STATIC) == 0)
        *types++ = TYPE_REFERENCE;
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        types = append_type(types, type_of_letter(*type));
}

/* Block leaders are first marked with these, and numbered afterwards. */
enum { LEADER = 1, LOOP_LEADER = 2 };

static void mark_target(Flow *flow, int32_t from, int32_t target)
{
    flow->ordinal_at[target] |= target <= from ? LOOP_LEADER : LEADER;
    flow->has_loops |= target <= from;
}

static void note_bytecode(Flow *flow, const Bytecode *bytecode)
{
    Opcode opcode = bytecode->opcode;
    if (opcode < BC_istore)
        return;
    if (opcode <= BC_astore || opcode == BC_iinc) {
        flow->is_written[bytecode->operand] = true;
        flow->is_written[bytecode->operand + 1] |= opcode == BC_lstore || opcode == BC_dstore;
        return;
    }
    flow->call_count += opcode >= BC_invokevirtual && opcode <= BC_invokedynamic;
    flow->return_count += opcode >= BC_ireturn && opcode <= BC_return;
    flow->has_monitors |= opcode == BC_monitorenter || opcode == BC_monitorexit;
    flow->has_subroutines |= opcode == BC_jsr;

    bool jumps = bytecode_is_branch(bytecode) || bytecode_is_switch(bytecode);
    if (jumps)
        mark_target(flow, bytecode->bci, bytecode->operand);
    for (int32_t index = 0; bytecode_is_switch(bytecode) && index < bytecode->extra; index++)
        mark_target(flow, bytecode->bci, bytecode_switch_case(flow->method, bytecode, index).target);
    if (jumps || !bytecode_falls_through(bytecode))
        flow->ordinal_at[bytecode->next] |= LEADER;
}

typedef struct Analysis {
    Flow *flow;
    int32_t *starts; /* By ordinal, with the method's length last. */
    bool *loops;
    Block *queue;
    SlotType *types, *top; /* The frame as it is at the bytecode being simulated. */
} Analysis;

static bool find_blocks(Analysis *analysis)
{
    Flow *flow = analysis->flow;
    const Method *method = flow->method;
    Bytecode bytecode;
    for (int32_t bci = 0; bci < method->bytecode_length; bci = bytecode.next) {
        if (!bytecode_decode(method, bci, &bytecode))
            return false;
        note_bytecode(flow, &bytecode);
    }
    flow->ordinal_at[0] |= LEADER;
    for (const ExceptionHandler *row = method->handlers; row != method->handlers + method->handler_count;
         row++) {
        flow->ordinal_at[row->start] |= LEADER;
        flow->ordinal_at[row->end] |= LEADER;
        flow->ordinal_at[row->handler] |= LEADER;
    }

    unsigned count = 0;
    for (int32_t bci = 0; bci < method->bytecode_length; bci++)
        count += flow->ordinal_at[bci] != 0;
    analysis->starts = scratch_array(flow->scratch, int32_t, count + 1);
    analysis->loops = scratch_array(flow->scratch, bool, count);
    for (int32_t bci = 0; flow->block_count < count; bci++) {
        if (flow->ordinal_at[bci] != 0) {
            analysis->starts[flow->block_count] = bci;
            analysis->loops[flow->block_count] = (flow->ordinal_at[bci] & LOOP_LEADER) != 0;
            flow->ordinal_at[bci] = ++flow->block_count;
        }
    }
    analysis->starts[count] = method->bytecode_length;
    return true;
}

/* Merges the locals and `depth` operands from `operands` into the block at `bci`. */
static Block *merge(Analysis *analysis, unsigned subroutine, int32_t bci, const SlotType *operands, int depth)
{
    Flow *flow = analysis->flow;
    int locals = flow->method->max_locals;
    unsigned ordinal = flow->ordinal_at[bci] - 1U;
    Block **place = &flow->subroutines[subroutine].blocks[ordinal], *block = *place;
    bool changed = block == NULL;
    if (block == NULL) {
        block = *place =
            scratch_allocate(flow->scratch, sizeof(Block) + sizeof(SlotType) * (size_t)(locals + depth));
        *block = (Block){.start = bci,
                         .end = analysis->starts[ordinal + 1],
                         .ordinal = (uint16_t)ordinal,
                         .subroutine = (uint16_t)subroutine,
                         .depth = depth,
                         .types = (SlotType *)(block + 1),
                         .is_loop = analysis->loops[ordinal]};
        memcpy(block->types, analysis->types, sizeof(SlotType) * (size_t)locals);
        memcpy(block->types + locals, operands, sizeof(SlotType) * (size_t)depth);
    } else {
        for (int slot = 0; slot < locals + depth; slot++) {
            SlotType incoming = slot < locals ? analysis->types[slot] : operands[slot - locals];
            if (block->types[slot] != incoming && block->types[slot] != TYPE_VOID) {
                block->types[slot] = TYPE_VOID;
                changed = true;
            }
        }
    }

    /* Taking the earliest block first visits most blocks only once. */
    if (changed && !block->queued) {
        Block **link = &analysis->queue;
        for (int skipped = 0; *link != NULL && (*link)->start < bci && skipped < 16; skipped++)
            link = &(*link)->next_queued;
        block->queued = true;
        block->next_queued = *link;
        *link = block;
    }
    return block;
}

static Block *merge_frame(Analysis *analysis, unsigned subroutine, int32_t bci)
{
    const SlotType *operands = analysis->types + analysis->flow->method->max_locals;
    return merge(analysis, subroutine, bci, operands, (int)(analysis->top - operands));
}

static void merge_handlers(Analysis *analysis, const Block *block)
{
    static const SlotType exception = TYPE_REFERENCE;
    const Method *method = analysis->flow->method;
    for (unsigned row = 0; row < method->handler_count; row++) {
        if (handler_covers(&method->handlers[row], block))
            merge(analysis, block->subroutine, method->handlers[row].handler, &exception, 1)->is_handler =
                true;
    }
}

static unsigned add_subroutine(Flow *flow, unsigned caller, int32_t start, int32_t return_bci)
{
    flow->subroutines[flow->subroutine_count] = (Subroutine){
        (uint16_t)caller, start, return_bci, scratch_array(flow->scratch, Block *, flow->block_count)};
    return flow->subroutine_count++;
}

static bool enter_subroutine(Analysis *analysis, Block *block, const Bytecode *jsr)
{
    /* Subroutines are not recursive, so one that seems active here was left by a jump or an exception. */
    Flow *flow = analysis->flow;
    unsigned caller = block->subroutine;
    for (unsigned active = caller; active != 0; active = flow->subroutines[active].caller) {
        if (flow->subroutines[active].start == jsr->operand)
            caller = flow->subroutines[active].caller;
    }

    unsigned copy = 1;
    while (copy < flow->subroutine_count &&
           (flow->subroutines[copy].caller != caller || flow->subroutines[copy].return_bci != jsr->next))
        copy++;
    if (copy == MOST_SUBROUTINES)
        return false;
    if (copy == flow->subroutine_count)
        add_subroutine(flow, caller, jsr->operand, jsr->next);
    *analysis->top++ = (SlotType)(TYPE_RETURN_ADDRESS + copy);
    block->jump = merge_frame(analysis, copy, jsr->operand);
    return true;
}

static bool leave_subroutine(Analysis *analysis, Block *block, const Bytecode *ret)
{
    SlotType address = analysis->types[ret->operand];
    if (address < TYPE_RETURN_ADDRESS)
        return false;
    const Subroutine *left = &analysis->flow->subroutines[address - TYPE_RETURN_ADDRESS];
    block->jump = merge_frame(analysis, left->caller, left->return_bci);
    return true;
}

static void simulate(Analysis *analysis, const Bytecode *bytecode)
{
    SlotType *top = analysis->top;
    switch (bytecode->opcode) {
    case BC_istore ... BC_astore: {
        int slots = bytecode_effect(analysis->flow->method, bytecode).pops;
        analysis->top -= slots;
        memcpy(analysis->types + bytecode->operand, top - slots, sizeof(SlotType) * (size_t)slots);
        break;
    }
    case BC_dup ... BC_dup2_x2: {
        Duplication dup = bytecode_duplication(bytecode->opcode);
        SlotType *bottom = top - dup.count - dup.under;
        memmove(bottom + dup.count, bottom, sizeof(SlotType) * (size_t)(dup.count + dup.under));
        memcpy(bottom, top, sizeof(SlotType) * (size_t)dup.count);
        analysis->top += dup.count;
        break;
    }
    case BC_swap: {
        SlotType upper = top[-1];
        top[-1] = top[-2];
        top[-2] = upper;
        break;
    }
    default: {
        Effect effect = bytecode_effect(analysis->flow->method, bytecode);
        analysis->top = append_type(top - effect.pops, effect.pushes);
    }
    }
}

static bool flow_through(Analysis *analysis, Block *block)
{
    const Method *method = analysis->flow->method;
    memcpy(analysis->types, block->types, sizeof(SlotType) * (size_t)(method->max_locals + block->depth));
    analysis->top = analysis->types + method->max_locals + block->depth;

    Bytecode bytecode;
    bool locals_changed = true;
    int32_t bci = block->start;
    do {
        if (locals_changed)
            merge_handlers(analysis, block);
        bytecode_decode(method, bci, &bytecode);
        if (bytecode.opcode == BC_jsr)
            return enter_subroutine(analysis, block, &bytecode);
        if (bytecode.opcode == BC_ret)
            return leave_subroutine(analysis, block, &bytecode);
        simulate(analysis, &bytecode);
        locals_changed = bytecode.opcode >= BC_istore && bytecode.opcode <= BC_astore;
        bci = bytecode.next;
    } while (bci < block->end);

    if (bytecode_is_branch(&bytecode) || bytecode_is_switch(&bytecode))
        merge_frame(analysis, block->subroutine, bytecode.operand);
    for (int32_t index = 0; bytecode_is_switch(&bytecode) && index < bytecode.extra; index++)
        merge_frame(analysis, block->subroutine, bytecode_switch_case(method, &bytecode, index).target);
    if (!bytecode_falls_through(&bytecode))
        return true;
    return bci < method->bytecode_length && merge_frame(analysis, block->subroutine, bci) != NULL;
}

bool flow_analyze(Flow *flow, const Method *method, Scratch *scratch)
{
    *flow = (Flow){.method = method,
                   .scratch = scratch,
                   .ordinal_at = scratch_array(scratch, uint16_t, method->bytecode_length + 1),
                   .is_written = scratch_array(scratch, uint8_t, method->max_locals + 1)};
    Analysis analysis = {.flow = flow};
    if (!find_blocks(&analysis))
        return false;
    flow->subroutines = scratch_array(scratch, Subroutine, flow->has_subroutines ? MOST_SUBROUTINES : 1);
    add_subroutine(flow, 0, 0, 0);

    analysis.types = scratch_array(scratch, SlotType, method->max_locals + method->max_stack + 1);
    for (int local = 0; local < method->max_locals; local++)
        analysis.types[local] = TYPE_VOID;
    flow_argument_types(method, analysis.types);
    merge(&analysis, 0, 0, analysis.types, 0);
    if (flow->block_count == 1 && !flow->has_loops && method->handler_count == 0)
        return true;

    while (analysis.queue != NULL) {
        Block *block = analysis.queue;
        analysis.queue = block->next_queued;
        block->queued = false;
        if (!flow_through(&analysis, block))
            return false;
    }
    return true;
}
