/* runtime/compiler/x86/control.c: jumps, switches, polls and the ways out of a method. */
#include "runtime/compiler/x86/generator.h"

#define FEWEST_TABLE_RANGES 5
#define MOST_ENTRIES_PER_RANGE 10
#define MOST_DISPATCH_STEPS 14
#define BUSY_CASE 0.02F
#define DOMINANT_SHARE 0.6F /* A case that is taken this often is tested before any table. */

static void select_nothing(Generator *g, const IrNode *node)
{
}

Label next_label(const Generator *g)
{
    return g->next_block != NULL ? block_label(g, g->next_block) : 0;
}

void emit_jump_to_block(Generator *g, const IrBlock *block)
{
    if (block_label(g, block) != next_label(g))
        asm_jump(g->a, CC_ALWAYS, block_label(g, block));
}

static void emit_epilogue(Generator *g)
{
    if (g->frame_bytes != 0)
        asm_compute(g->a, ALU_ADD, QWORD, RSP, immediate(g->frame_bytes));
    asm_bytes(g->a, BYTE_RET, 1);
}

/* A block that only returns is hardly longer than a jump to it. Returns whether `block` is one. */
static bool repeat_return(Generator *g, const StepBlock *block, const Move *moves)
{
    const Step *step = &g->program.steps[block->first_step];
    if (step->node->operation != IR_RETURN || step->moves != NULL || block->entering != NULL)
        return false;
    if (step->node->input_count > 0) {
        const IrNode *result = step->node->inputs[0];
        Register where = step->use_count > 0 ? step->uses[0].where : AT_HOME;
        for (; moves != NULL; moves = moves->next) {
            if (moves->target->node == result && moves->to == where)
                break;
        }
        if (moves != NULL) {
            result = moves->source->node;
            where = moves->from;
        }
        emit_move(g, result->type, in_register(SCRATCH),
                  where != AT_HOME ? in_register(where) : home_of(g, result));
    }
    emit_epilogue(g);
    return true;
}

static bool is_dense(const IrCases *cases)
{
    return cases->count >= FEWEST_TABLE_RANGES &&
           (int64_t)cases->cases[cases->count - 1].key - cases->cases[0].key < 2 * (int64_t)cases->count;
}

/* The place in the order after a short way from `start` to the end of a SWITCH, or 0 if there is none. */
static uint32_t end_of_dispatch(const Generator *g, uint32_t start)
{
    uint32_t steps = 0;
    for (uint32_t place = start; place < g->order_count; place++) {
        const StepBlock *block = program_block(&g->program, g->order[place]);
        const IrNode *last = block->ir->last;
        steps += block->end_step - block->first_step;
        if (steps > MOST_DISPATCH_STEPS || block->first_call != NEVER ||
            block->ir->loop != g->order[start]->loop)
            break;
        if (last->operation == IR_SWITCH)
            return is_dense(last->cases) ? place + 1 : 0;
        bool falls_through = last->operation == IR_GOTO && place + 1 < g->order_count &&
                             g->blocks[block->ir->successors[0]->index].destination == g->order[place + 1];
        if (last->operation != IR_BRANCH && !falls_through)
            break;
    }
    return 0;
}

/* Each busy case of an interpreter's loop gets its own copy of the dispatch, which saves a jump and lets the
 * processor predict the next case from this one. Returns whether `block` is such a case. */
static bool repeat_dispatch(Generator *g, const IrBlock *block)
{
    const IrBlock *target = g->blocks[block->successors[0]->index].destination;
    if (target == g->next_block || target->loop == NULL || target->loop != block->loop ||
        target->predecessor_count < FEWEST_TABLE_RANGES || block->frequency < BUSY_CASE * target->frequency)
        return false;
    uint32_t start = g->blocks[target->index].place, end = end_of_dispatch(g, start);
    for (uint32_t place = start; place < end; place++)
        emit_steps(g, place);
    return end != 0;
}

static void emit_goto(Generator *g, const IrNode *node)
{
    const IrBlock *successor = node->block->successors[0];
    const Move *moves = program_block(&g->program, node->block)->leaving;
    if (successor->predecessor_count > 1 && repeat_return(g, program_block(&g->program, successor), moves))
        return;
    emit_moves_at_once(g, moves);
    if (node->operation != IR_GOTO || !repeat_dispatch(g, node->block))
        emit_jump_to_block(g, successor);
}

const Rule goto_rule = {select_nothing, emit_goto};

/* Adjacent keys with one target. */
typedef struct Range {
    int32_t low, high;
    Label target;
    float weight;
} Range;

typedef struct Switch {
    Generator *g;
    Register key;
    Label otherwise;
} Switch;

static void select_switch(Generator *g, const IrNode *node)
{
    use_register(g, node->inputs[0]);
    g->step->temporary_count = node->cases->count >= FEWEST_TABLE_RANGES ? 1 : 0;
}

static Register place_in_range(const Switch *s, int32_t low)
{
    return low == 0 ? s->key : SCRATCH;
}

/* Returns the flags under which the key is in the range. For more than one key, it sets place_in_range(). */
static Flags compare_with_range(const Switch *s, int32_t low, int32_t high)
{
    Assembler *a = s->g->a;
    if (low == high) {
        asm_compute(a, ALU_CMP, DWORD, s->key, immediate(low));
        return CC_EQUAL;
    }
    if (low != 0)
        asm_op(a, X86_LEA, DWORD, SCRATCH, at(s->key, (int32_t)(0 - (uint32_t)low)));
    asm_compute(a, ALU_CMP, DWORD, place_in_range(s, low),
                immediate((int32_t)((uint32_t)high - (uint32_t)low)));
    return CC_BELOW_EQUAL;
}

static void emit_table(const Switch *s, const Range *ranges, size_t count)
{
    Assembler *a = s->g->a;
    Register base = temporary(s->g, 0);
    BlockCode *code = &s->g->blocks[s->g->step->node->block->index];
    bool is_shared = code->table != 0 && code->table_low == ranges[0].low;
    Label table = is_shared ? code->table : asm_label(a);
    asm_jump(a, compare_with_range(s, ranges[0].low, ranges[count - 1].high) ^ 1, s->otherwise);
    asm_op(a, X86_LEA, QWORD, base, at_label(table));
    asm_jump_through(a, at_index(base, place_in_range(s, ranges[0].low), 3, 0));

    if (is_shared)
        return;
    code->table = table;
    code->table_low = ranges[0].low;
    asm_enter(a, SECTION_DATA);
    asm_align(a, QWORD, QWORD - 1);
    asm_bind(a, table);
    int64_t key = ranges[0].low;
    for (const Range *range = ranges; range != ranges + count; range++) {
        for (; key <= range->high; key++)
            asm_table_entry(a, key < range->low ? s->otherwise : range->target);
    }
    asm_enter(a, SECTION_MAIN);
}

static float total_weight(const Range *ranges, size_t count)
{
    float total = 0;
    for (size_t index = 0; index < count; index++)
        total += ranges[index].weight;
    return total;
}

/* Tests the likeliest range, and takes it off the list. */
static void test_likeliest(const Switch *s, Range *ranges, size_t *count, float least_weight)
{
    size_t best = 0;
    for (size_t index = 1; index < *count; index++)
        best = ranges[index].weight > ranges[best].weight ? index : best;
    if (ranges[best].weight < least_weight)
        return;
    asm_jump(s->g->a, compare_with_range(s, ranges[best].low, ranges[best].high), ranges[best].target);
    for (--*count; best < *count; best++)
        ranges[best] = ranges[best + 1];
}

static void emit_ranges(const Switch *s, Range *ranges, size_t count)
{
    Assembler *a = s->g->a;
    if (count >= FEWEST_TABLE_RANGES)
        test_likeliest(s, ranges, &count, DOMINANT_SHARE * total_weight(ranges, count));
    if (count < FEWEST_TABLE_RANGES) {
        while (count > 0)
            test_likeliest(s, ranges, &count, 0);
        asm_jump(a, CC_ALWAYS, s->otherwise);
        return;
    }
    if ((int64_t)ranges[count - 1].high - ranges[0].low < MOST_ENTRIES_PER_RANGE * (int64_t)count) {
        emit_table(s, ranges, count);
        return;
    }

    /* Halve the weight, but keep the tree shallow. */
    size_t middle = count / 4;
    float rest = total_weight(ranges, count) / 2 - total_weight(ranges, middle);
    for (; middle < count - count / 4 && rest > ranges[middle].weight / 2; middle++)
        rest -= ranges[middle].weight;
    Label upper = asm_label(a);
    asm_compute(a, ALU_CMP, DWORD, s->key, immediate(ranges[middle].low));
    asm_jump(a, CC_GREATER_EQUAL, upper);
    emit_ranges(s, ranges, middle);
    asm_bind(a, upper);
    emit_ranges(s, ranges + middle, count - middle);
}

static void emit_switch(Generator *g, const IrNode *node)
{
    Scratch *scratch = &g->program.graph->scratch;
    const IrCases *cases = node->cases;
    IrBlock *const *successors = node->block->successors;
    Switch s = {g, register_of(g, node->inputs[0]), block_label(g, successors[0])};
    uint32_t *key_counts = scratch_array(scratch, uint32_t, node->block->successor_count);
    for (uint32_t index = 0; index < cases->count; index++)
        key_counts[cases->cases[index].successor]++;

    Range *ranges = scratch_array(scratch, Range, cases->count);
    size_t count = 0;
    for (const struct IrCase *one = cases->cases; one != cases->cases + cases->count; one++) {
        Label target = block_label(g, successors[one->successor]);
        if (target == s.otherwise)
            continue;
        if (count == 0 || ranges[count - 1].target != target || ranges[count - 1].high != one->key - 1)
            ranges[count++] = (Range){one->key, one->key, target, 0};
        ranges[count - 1].high = one->key;
        ranges[count - 1].weight +=
            successors[one->successor]->frequency / (float)key_counts[one->successor] + 1e-20F;
    }
    emit_ranges(&s, ranges, count);
}

const Rule switch_rule = {select_switch, emit_switch};

static void select_leaving(Generator *g, const IrNode *node)
{
    if (node->input_count > 0 && !ir_is_constant(node->inputs[0]))
        use_value(g, node->inputs[0], NEED_NOTHING);
}

static void emit_return(Generator *g, const IrNode *node)
{
    if (node->input_count > 0)
        emit_move(g, node->inputs[0]->type, in_register(SCRATCH), source_of(g, node->inputs[0]));
    emit_epilogue(g);
}

const Rule return_rule = {select_leaving, emit_return};

static void emit_throw(Generator *g, const IrNode *node)
{
    emit_move(g, TYPE_REFERENCE, in_register(CALL_TARGET), source_of(g, node->inputs[0]));
    call_frame_stub(g, STUB_THROW, SITE_THROW);
}

const Rule throw_rule = {select_leaving, emit_throw};

static void emit_deoptimize(Generator *g, const IrNode *node)
{
    call_frame_stub(g, STUB_DEOPTIMIZE, SITE_GUARD);
}

const Rule deoptimize_rule = {select_nothing, emit_deoptimize};

static void emit_poll(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    Label requested = asm_label(a);
    asm_compute(a, ALU_CMP, QWORD, RSP, IN_THREAD(stack_limit));
    asm_jump(a, CC_BELOW_EQUAL, requested);
    Label done = asm_here(a);

    asm_enter(a, SECTION_SLOW);
    asm_bind(a, requested);
    call_frame_stub(g, STUB_POLL, SITE_SLOW_PATH);
    asm_jump(a, CC_ALWAYS, done);
    asm_enter(a, SECTION_MAIN);
}

const Rule poll_rule = {select_nothing, emit_poll};
