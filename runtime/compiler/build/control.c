/* runtime/compiler/build/control.c: branches, the guards that stand for branches, and the order of regions.
 */
#include "core/options.h"
#include "runtime/compiler/build/builder.h"
#include "runtime/compiler/queue.h"
#include "runtime/compiler/stress.h"
#include "threads/safepoint.h"

#define MOST_NODES 60000

bool may_speculate(const Builder *b)
{
    return !b->is_cautious && !method_has_trapped(b->activation->method, b->activation->bytecode.bci);
}

IrBlock *successor_new(Builder *b, float probability)
{
    IrBlock *block = ir_block_new(b->graph, b->block->frequency * probability);
    block->dominator = b->block;
    block->dominator_depth = b->block->dominator_depth + 1;
    ir_add_edge(b->graph, b->block, block);
    return block;
}

void end_with_deoptimization(Builder *b, FrameState *state)
{
    if (b->block == NULL)
        return;
    add(b, node_new(b, IR_DEOPTIMIZE, TYPE_VOID, 0, NULL))->state = state;
    b->block = NULL;
}

static IrTest negation(IrTest test)
{
    test.condition = ir_negated(test.condition, test.left->type);
    return test;
}

/* The test has just been found to hold, by `guard` or by a branch. */
static void learn(Builder *b, IrTest test, IrNode *guard)
{
    IrNode *left = test.left;
    if (!ir_is_constant(test.right))
        return;
    bool is_nonzero = test.condition == (test.right->bits == 0 ? IF_NOT_EQUAL : IF_EQUAL);
    if (left->type == TYPE_REFERENCE && is_nonzero)
        assume(b, left, guard, NULL, IR_NONNULL);
    else if (left->operation == IR_INSTANCE_OF && is_nonzero)
        assume(b, left->inputs[0], guard, left->subject, IR_NONNULL | (left->detail != 0 ? IR_EXACT : 0));
}

Otherwise branch_on(Builder *b, IrTest test, float probability)
{
    Verdict verdict = b->block == NULL ? VERDICT_TRUE : ir_simplify_test(b->graph, &test);
    if (verdict != VERDICT_UNKNOWN) {
        Otherwise otherwise = {.block = verdict == VERDICT_TRUE ? NULL : b->block};
        b->block = verdict == VERDICT_TRUE ? b->block : NULL;
        return otherwise;
    }
    IrNode *branch = make(b, IR_BRANCH, TYPE_VOID, test.left, test.right);
    branch->detail = (uint8_t)test.condition;
    ir_append(b->block, branch);
    IrBlock *yes = successor_new(b, probability), *no = successor_new(b, 1 - probability);
    FrameState *still_valid = b->checkpoint;
    enter_block(b, yes);
    b->checkpoint = still_valid;
    learn(b, test, NULL);
    return (Otherwise){no, negation(test)};
}

void resume(Builder *b, Otherwise otherwise)
{
    b->block = NULL;
    if (otherwise.block == NULL || b->refusal != NULL)
        return;
    enter_block(b, otherwise.block);
    if (otherwise.test.left != NULL)
        learn(b, otherwise.test, NULL);
}

void speculate(Builder *b, IrTest test)
{
    Verdict verdict = b->block == NULL ? VERDICT_TRUE : ir_simplify_test(b->graph, &test);
    if (verdict == VERDICT_FALSE)
        end_with_deoptimization(b, checkpoint(b));
    if (verdict != VERDICT_UNKNOWN)
        return;
    if (ir_is_null(test.right) && test.condition == IF_NOT_EQUAL) {
        IrNode *check = make(b, IR_CHECK_NULL, TYPE_REFERENCE, known(b, test.left));
        refine(check, NULL, IR_NONNULL);
        add(b, check);
        return;
    }
    IrNode *check = make(b, IR_CHECK, TYPE_VOID, test.left, test.right);
    check->detail = (uint8_t)test.condition;
    check = add(b, check);
    if (check != NULL)
        learn(b, test, check);
}

void go_to_region(Builder *b, const Region *target)
{
    const Activation *activation = b->activation;
    if (b->block == NULL)
        return;
    /* The counts are rough, and a loop is not left more often than it is entered. */
    for (const Region *loop = activation->region == NULL ? NULL : activation->region->loop;
         loop != NULL && !region_is_in_loop(target, loop); loop = loop->outer)
        b->block->frequency = MIN_OF(b->block->frequency, activation->joins[loop->index].entry_frequency);

    IrNode *values[activation->top + 1];
    memcpy(values, activation->values, sizeof(IrNode *) * (size_t)activation->top);
    forget_dead_locals(activation, values, live_locals(activation->analysis, target->block->start));
    join_arrive(b, &activation->joins[target->index], values, activation->top);
}

void go_to(Builder *b, int32_t bci)
{
    const Region *target = region_successor(b->activation->region, bci);
    if (target != NULL)
        go_to_region(b, target);
    else if (b->block != NULL)
        end_with_deoptimization(b, checkpoint(b));
}

/* Blocks are counted, and edges are not. A block that others lead to as well got what the other side did not.
 */
static float probability_of_jump(const Activation *activation, const Region *taken, const Region *next)
{
    const Analysis *analysis = activation->analysis;
    const Block *from = activation->region->block;
    float all = block_weight(analysis, from, from->start),
          jumps = block_weight(analysis, from, taken->block->start),
          stays = block_weight(analysis, from, next->block->start);
    if (next->predecessor_count == 1 && taken->predecessor_count > 1)
        jumps = MAX_OF(all - stays, 0.5F);
    else if (taken->predecessor_count == 1 && next->predecessor_count > 1)
        stays = MAX_OF(all - jumps, 0.5F);
    return jumps / (jumps + stays);
}

void build_conditional(Builder *b, IrTest test)
{
    const Activation *activation = b->activation;
    const Bytecode *bytecode = &activation->bytecode;
    const Region *taken = region_successor(activation->region, bytecode->operand),
                 *next = region_successor(activation->region, bytecode->next);
    if (taken == NULL || next == NULL) {
        speculate(b, taken != NULL ? test : negation(test));
        go_to_region(b, taken != NULL ? taken : next);
        return;
    }
    Otherwise stays = branch_on(b, test, probability_of_jump(activation, taken, next));
    go_to_region(b, taken);
    resume(b, stays);
    go_to_region(b, next);
}

/* The successors of a switch. All the targets that were left out are one, whose region is NULL. */
typedef struct Targets {
    const Region **regions;
    uint32_t count;
} Targets;

static uint32_t target_number(Targets *targets, const Region *region)
{
    uint32_t number = 0;
    while (number < targets->count && targets->regions[number] != region)
        number++;
    targets->regions[number] = region;
    targets->count = MAX_OF(targets->count, number + 1);
    return number;
}

static float target_weight(const Activation *activation, const Region *target)
{
    return target == NULL
               ? RARELY
               : block_weight(activation->analysis, activation->region->block, target->block->start);
}

void build_switch(Builder *b, IrNode *key)
{
    const Activation *activation = b->activation;
    const Bytecode *bytecode = &activation->bytecode;
    Scratch *scratch = &b->graph->scratch;
    Targets targets = {scratch_array(scratch, const Region *, activation->region->successor_count + 2), 0};
    target_number(&targets, region_successor(activation->region, bytecode->operand));
    IrCases *cases =
        scratch_allocate(scratch, sizeof(IrCases) + sizeof(struct IrCase) * (size_t)bytecode->extra);
    int32_t only_target = bytecode->operand;
    for (int32_t index = 0; index < bytecode->extra; index++) {
        SwitchCase one = bytecode_switch_case(activation->method, bytecode, index);
        uint32_t number = target_number(&targets, region_successor(activation->region, one.target));
        if (number != 0)
            cases->cases[cases->count++] = (struct IrCase){one.key, number};
        only_target = is_constant_of(key, one.key) ? one.target : only_target;
    }
    if (ir_is_constant(key) || cases->count == 0) {
        go_to(b, only_target);
        return;
    }

    emit(b, IR_SWITCH, TYPE_VOID, key)->cases = cases;
    IrBlock *from = b->block;
    float total = 0;
    for (uint32_t number = 0; number < targets.count; number++)
        total += target_weight(activation, targets.regions[number]);
    for (uint32_t number = 0; number < targets.count; number++)
        successor_new(b, target_weight(activation, targets.regions[number]) / total);
    for (uint32_t number = 0; number < targets.count && b->refusal == NULL; number++) {
        enter_block(b, from->successors[number]);
        if (targets.regions[number] != NULL)
            go_to_region(b, targets.regions[number]);
        else
            end_with_deoptimization(b, checkpoint(b));
    }
}

static void add_stress_guard(Builder *b)
{
    IrNode *choice = emit_native_load(b, long_constant(b, (intptr_t)&stress_choice), 0, TYPE_INT, false);
    IrNode *guard =
        make(b, IR_CHECK, TYPE_VOID, choice, int_constant(b, 1 + (int32_t)stress_random(STRESS_CHOICES)));
    guard->detail = IF_NOT_EQUAL;
    guard->origin.bci = STRESS_BCI;
    add(b, guard);
}

static void build_region(Builder *b, const Region *region)
{
    enum { BYTECODES_PER_STRESS_GUARD = 12 };
    Activation *activation = b->activation;
    Join *join = &activation->joins[region->index];
    activation->region = region;
    activation->bytecode.bci = region->block->start;
    activation->bytecode_top = activation->top = (int)join->width;
    if (region->is_header)
        join_begin_loop(b, join, region);

    for (int32_t bci = region->block->start; b->block != NULL; bci = activation->bytecode.next) {
        if (bci == region->block->end) {
            go_to(b, bci);
            break;
        }
        bytecode_decode(activation->method, bci, &activation->bytecode);
        activation->bytecode_top = activation->top;
        if (options.StressDeoptimization && stress_random(BYTECODES_PER_STRESS_GUARD) == 0)
            add_stress_guard(b);
        build_bytecode(b);
    }
    dispatch_thrown(b);
}

/* A region's predecessors have all been built before it, apart from those that loop back. */
void build_regions(Builder *b)
{
    Activation *activation = b->activation;
    FrameState *before_call = b->checkpoint;
    go_to_region(b, activation->regions->order[0]);
    for (uint32_t index = 0; index < activation->regions->count; index++) {
        if (b->graph->node_count > MOST_NODES)
            refuse(b, "its graph is too large");
        if (safepoint_requested(b->self))
            safepoint_poll(b->self);
        if (!join_merge(b, &activation->joins[index], activation->values))
            continue;
        if (index == 0)
            b->checkpoint = before_call;
        build_region(b, activation->regions->order[index]);
    }
}
