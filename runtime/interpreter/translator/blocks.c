/* runtime/interpreter/translator/blocks.c: translating the blocks of one method, in the bytecode's order. */
#include "core/options.h"
#include "runtime/compiler/compiler.h"
#include "runtime/interpreter/tiers.h"
#include "runtime/interpreter/translator/translator.h"

/* A block that ran this much less often than the one before it is placed out of the way. */
#define RARE_FRACTION 4

/* A block is cold if it had this small a share of the count that made its method hot. */
#define COLD_FRACTION 64

static uint32_t *counter_of(const Translator *t, const Block *block)
{
    return &t->activation->method->profile->block_counts[block->ordinal];
}

bool block_is_rare(const Translator *t, const Block *block)
{
    return t->tier == TIER_OPTIMIZED &&
           load_relaxed(counter_of(t, block)) < t->activation->block_count / RARE_FRACTION;
}

bool keeps_profiling(const Translator *t)
{
    return (t->tier != TIER_EXACT || t->resumes) && t->activation->block_is_cold &&
           t->generation < LAST_GENERATION;
}

/* Parameters that are never written keep what is known of them, and may stay where the caller had them. */
static void load_block_types(Translator *t, const Block *block)
{
    const Activation *activation = t->activation;
    const Method *method = activation->method;
    pop_to(t, activation->stack_base);
    t->top += block->depth;
    t->highest_top = MAX_OF(t->highest_top, t->top);
    for (int slot = 0; slot < method->max_locals + block->depth; slot++) {
        if (slot < method->argument_slots && !activation->flow.is_written[slot])
            continue;
        SlotType type = block->types[slot];
        int position = slot < method->max_locals ? activation->base + slot
                                                 : activation->stack_base + slot - method->max_locals;
        bool is_address = type >= TYPE_RETURN_ADDRESS;
        value_set(t, position,
                  (Value){.type = is_address ? TYPE_INT : (uint8_t)type, .is_return_address = is_address});
    }
}

static void reach_handlers(Translator *t, const Block *block)
{
    const Activation *activation = t->activation;
    const Method *method = activation->method;
    for (unsigned row = 0; row < method->handler_count; row++) {
        if (handler_covers(&method->handlers[row], block))
            run_reach(t, run_of_block(t, flow_block(&activation->flow, block, method->handlers[row].handler)),
                      true);
    }
}

/* Each further translation has to be earned by four times as many executions. */
static void emit_counter(Translator *t, const Block *block)
{
    uint64_t limit =
        t->activation->block_count + ((uint64_t)options.RetranslateThreshold << (2 * t->generation));
    emit_plan(t,
              (Plan){.operation = OP_count,
                     .x = t->resumes ? UINT32_MAX : (int64_t)MIN_OF(limit, UINT32_MAX),
                     .address = counter_of(t, block)},
              0, 0);
}

void emit_heat(Translator *t, bool in_loop)
{
    if (t->tier != TIER_EXACT && compiler_wants_heat())
        emit_plan(t, (Plan){.operation = OP_heat, .x = in_loop, .address = &t->method->profile->heat}, 0, 0);
}

static void settle_counts(MethodProfile *profile)
{
    if (load_relaxed(&profile->is_settled) || exchange(&profile->is_settled, true))
        return;
    for (unsigned ordinal = 0; ordinal < profile->block_count; ordinal++)
        store_relaxed(&profile_settled_counts(profile)[ordinal],
                      load_relaxed(&profile->block_counts[ordinal]));
}

/* The types are those of every position: the locals, and then the operand stack. */
static void emit_step(Translator *t)
{
    uint8_t *types = arena_allocate(&t->method->holder->space->state, (size_t)t->top + 1);
    for (int position = 0; position < t->top; position++)
        types[position] =
            t->values[position].is_return_address ? TYPE_RETURN_ADDRESS : t->values[position].type;
    emit_plan(t, (Plan){.operation = OP_step, .x = t->top, .address = types}, 0, 0);
}

static void translate_block(Translator *t, Block *block, bool in_order)
{
    Activation *activation = t->activation;
    activation->block = block;
    activation->bytecode.bci = block->start;
    activation->block_count = t->tier == TIER_OPTIMIZED ? load_relaxed(counter_of(t, block)) : 0;
    activation->block_is_cold = activation->block_count <= options.RetranslateThreshold / COLD_FRACTION;

    /* An inlined method's first block goes on in the run of its call. */
    if (t->run == NULL) {
        Run *run = block->run;
        if (block->is_loop || block->is_handler || !in_order)
            run->producers.nodes = NULL; /* There are ways in that have not been seen yet. */
        if (t->tier == TIER_OPTIMIZED && activation->caller == NULL && !activation->block_is_cold)
            run->rarity = MIN_OF(run->rarity, block->is_loop ? 0 : COLD_RARITY - 1);
        else if (t->tier == TIER_OPTIMIZED && activation->block_is_cold)
            run->rarity = COLD_RARITY;
        load_block_types(t, block);
        run_begin(t, run);
        if (block->is_loop || block->is_handler) {
            /* With an empty stack, the state at its first instruction is the state at its start. */
            vector_push(&t->entries, (PlannedEntry){block, run, block->is_loop && block->depth == 0});
        }
    }
    reach_handlers(t, block);
    if (block->is_loop && block->depth == 0)
        emit_heat(t, true);
    if (keeps_profiling(t))
        emit_counter(t, block);

    for (int32_t bci = block->start; t->run != NULL; bci = activation->bytecode.next) {
        if (bci == block->end) {
            jump_to_block(t, flow_block(&activation->flow, block, bci));
            break;
        }
        bytecode_decode(activation->method, bci, &activation->bytecode);
        if (t->tier == TIER_EXACT && steps_are_watched(activation->method))
            emit_step(t);
        if (t->resumes)
            emit_operation(t, OP_nop, 0, 0, 0)->resumes = true;
        else if (t->tier == TIER_EXACT && activation->bytecode.opcode == BC_goto)
            emit_operation(t, OP_nop, 0, 0, 0);
        const Node *before = t->run->last;
        translate_bytecode(t);
        if (t->tier == TIER_EXACT && t->run != NULL && t->run->last == before)
            emit_operation(t, OP_nop, 0, 0, 0);
    }
}

/* Only blocks that the translated code reaches are translated, so a constant condition drops its other arm.
 * One that is first reached by a backward jump waits for another sweep. */
void translate_blocks(Translator *t)
{
    Activation *activation = t->activation;
    const Flow *flow = &activation->flow;
    Block *first = flow->subroutines[0].blocks[0];
    if (t->tier == TIER_OPTIMIZED)
        settle_counts(activation->method->profile);
    if (activation->caller == NULL)
        jump_to_block(t, first);
    else
        translate_block(t, first, true);

    for (bool again = true; again;) {
        again = false;
        bool in_order = !flow->has_subroutines;
        for (uint32_t subroutine = 0; subroutine < flow->subroutine_count; subroutine++) {
            for (unsigned ordinal = 0; ordinal < flow->block_count; ordinal++) {
                Block *block = flow->subroutines[subroutine].blocks[ordinal];
                if (block == NULL)
                    continue;
                if (block->run != NULL && block->run->reached && block->run->order == 0) {
                    translate_block(t, block, in_order);
                    again =
                        flow->has_loops || flow->has_subroutines || activation->method->handler_count != 0;
                } else if (block->run == NULL || block->run->order == 0) {
                    in_order &= !block->is_loop && !block->is_handler;
                }
            }
        }
    }
}
