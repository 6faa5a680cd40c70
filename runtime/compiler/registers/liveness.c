/* runtime/compiler/registers/liveness.c: where each value is live, and where it deserves a register.
 *
 * Most values live in one block, and take no part in the sets. For the rest one backward pass is enough: in
 * SSA form, what is live at a loop's header is live throughout the loop. */
#include "runtime/compiler/registers/program.h"

/* A successor that runs less often than this, for each run of a block, has no say in the block's registers.
 */
#define UNLIKELY_EDGE 0.1F

Value *program_value(Program *program, const IrNode *node)
{
    Value *value = program->values[node->id];
    if (value != NULL)
        return value;
    value = program->values[node->id] = scratch_array(&program->graph->scratch, Value, 1);
    *value = (Value){.node = node,
                     .slot = NO_SLOT,
                     .hint = NO_REGISTER,
                     .is_real = type_is_real(node->type),
                     .is_constant = ir_is_constant(node) || node->operation == IR_THREAD,
                     .bit = NOT_GLOBAL,
                     .where = AT_HOME,
                     .dies = NEVER};
    return value;
}

/* It goes backward, so a block's first mention of a value is its last use there. */
typedef struct Walk {
    Program *program;
    StepBlock *block;
    Time now;
} Walk;

static void make_global(Program *program, Value *value)
{
    if (value->bit == NOT_GLOBAL) {
        value->bit = (uint32_t)program->globals.count;
        vector_push(&program->globals, value);
    }
}

static Mention *mention(const Walk *walk, Value *value)
{
    Program *program = walk->program;
    if (value->mention > walk->block->first_mention)
        return &program->mentions.items[value->mention - 1];

    Time last = walk->now;
    const IrBlock *origin = value->node->block;
    if (value->is_constant || origin != walk->block->ir) {
        make_global(program, value);
        for (const IrLoop *loop = walk->block->ir->loop;
             !value->is_constant && loop != NULL && loop->header->index > origin->index; loop = loop->outer)
            last = loop_end_time(program, loop) - 1;
    }
    value->last_live = MAX_OF(value->last_live, last);
    vector_push(&program->mentions, (Mention){value, walk->now, NEVER});
    value->mention = (uint32_t)program->mentions.count;
    return &program->mentions.items[value->mention - 1];
}

static void mention_in_state(IrNode **use, void *context)
{
    const Walk *walk = context;
    if ((*use)->block != NULL)
        mention(walk, program_value(walk->program, *use));
}

static void demand(const Walk *walk, Value *value, Need need)
{
    Mention *mentioned = mention(walk, value);
    if (need != NEED_NOTHING)
        mentioned->first_demand = walk->now;
    Demand *added = scratch_array(&walk->program->graph->scratch, Demand, 1);
    *added = (Demand){value->demands, walk->now, walk->block->ir->frequency};
    value->demands = added;
}

static void mention_phi_inputs(const Walk *walk, const IrBlock *successor)
{
    if (successor->first->operation != IR_PHI)
        return;
    uint32_t index = ir_predecessor_index(successor, walk->block->ir);
    for (const IrNode *phi = successor->first; phi->operation == IR_PHI; phi = phi->next) {
        Value *input = program_value(walk->program, phi->inputs[index]);
        if (input->is_constant)
            continue;
        demand(walk, input, NEED_OPERAND);
        if (input->node != phi &&
            (input->phi == NULL || input->phi->node->block->frequency <= successor->frequency))
            input->phi = program_value(walk->program, phi);
    }
}

static void find_mentions(Program *program, StepBlock *block)
{
    Walk walk = {program, block, 2 * block->end_step - 1};
    uint32_t mark = ++program->graph->state_marks;
    block->first_mention = (uint32_t)program->mentions.count;
    block->first_call = NEVER;
    for (uint32_t index = 0; index < block->ir->successor_count; index++)
        mention_phi_inputs(&walk, block->ir->successors[index]);

    for (uint32_t number = block->end_step; number-- > block->first_step;) {
        const Step *step = &program->steps[number];
        walk.now = 2 * number + 1;
        if (step->node->state != NULL && (step->traits & STEP_IS_SITE) != 0)
            ir_visit_state(step->node->state, mark, mention_in_state, &walk);
        walk.now--;
        if (step->result != NULL)
            mention(&walk, step->result);
        for (unsigned index = 0; index < step->use_count; index++)
            demand(&walk, step->uses[index].value, step->uses[index].need);
        if ((step->traits & STEP_CALLS) != 0)
            block->first_call = walk.now;
        else
            block->clobbered |= step->clobbered;
    }
    for (const IrNode *phi = block->ir->first; phi->operation == IR_PHI; phi = phi->next) {
        make_global(program, program_value(program, phi));
        mention(&walk, program->values[phi->id]);
    }
    block->end_mention = (uint32_t)program->mentions.count;
}

static void unite(uint64_t *restrict set, const uint64_t *restrict other, uint32_t words)
{
    for (uint32_t word = 0; word < words; word++)
        set[word] |= other[word];
}

static void find_live_set(Program *program, StepBlock *block)
{
    for (uint32_t index = 0; index < block->ir->successor_count; index++) {
        if (block->ir->successors[index]->index > block->ir->index)
            unite(block->live, program_block(program, block->ir->successors[index])->live,
                  program->set_words);
    }
    for (uint32_t index = block->first_mention; index < block->end_mention; index++) {
        const Mention *mentioned = &program->mentions.items[index];
        const Value *value = mentioned->value;
        if (value->bit == NOT_GLOBAL)
            continue;
        uint64_t bit = UINT64_C(1) << value->bit % 64;
        if (!value->is_constant && value->node->block == block->ir)
            block->live[value->bit / 64] &= ~bit;
        else
            block->live[value->bit / 64] |= bit;
        if (mentioned->first_demand < block->first_call)
            block->wanted[value->bit / 64] |= bit;
    }
}

static void inherit_wishes(Program *program, StepBlock *block)
{
    const IrBlock *ir = block->ir;
    for (uint32_t index = 0; block->first_call == NEVER && index < ir->successor_count; index++) {
        const IrBlock *successor = ir->successors[index];
        bool leaves_loop = ir->loop != NULL && successor->index >= ir->loop->end;
        if (leaves_loop ||
            edge_frequency(ir, successor) * (float)ir->successor_count < 2 * UNLIKELY_EDGE * ir->frequency)
            continue;
        const StepBlock *next = program_block(program, successor);
        for (uint32_t word = 0; word < program->set_words; word++)
            block->wanted[word] |= next->wanted[word] & next->live[word];
    }
}

void program_find_liveness(Program *program)
{
    uint32_t count = program->graph->block_count;
    for (uint32_t index = count; index-- > 0;)
        find_mentions(program, &program->blocks[index]);

    size_t words = program->set_words = (uint32_t)(program->globals.count + 63) / 64;
    uint64_t *sets = scratch_array(&program->graph->scratch, uint64_t, 2 * words * count);
    for (uint32_t index = count; index-- > 0;) {
        StepBlock *block = &program->blocks[index];
        block->live = sets + 2 * words * index;
        block->wanted = block->live + words;
        find_live_set(program, block);
    }
    for (uint32_t index = 0; index < count; index++) {
        const StepBlock *header = &program->blocks[index];
        if (!ir_is_loop_header(header->ir))
            continue;
        for (uint32_t member = index + 1; member < header->ir->loop->end; member++)
            unite(program->blocks[member].live, header->live, program->set_words);
    }

    /* The second round carries wishes over back edges. */
    for (int round = program->graph->has_loops ? 2 : 1; round > 0; round--) {
        for (uint32_t index = count; index-- > 0;)
            inherit_wishes(program, &program->blocks[index]);
    }
}
