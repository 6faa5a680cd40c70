/* runtime/interpreter/translator/branches.c: translating comparisons, branches and switches. */
#include "runtime/interpreter/translator/translator.h"

/* In the order of the opcodes, where each is followed by its negation. */
typedef enum Relation { EQUAL, LESS, GREATER } Relation;

typedef struct Condition {
    Relation relation;
    bool negated;
    int left, right; /* Positions. */
} Condition;

static Condition condition_of(int opcode_offset, int left, int right)
{
    return (Condition){(Relation)(opcode_offset / 2), opcode_offset % 2 != 0, left, right};
}

/* `left > right` is `right < left`. */
static void turn_round(Condition *condition)
{
    *condition = (Condition){condition->relation == EQUAL ? EQUAL : LESS, condition->negated,
                             condition->right, condition->left};
}

void jump_to_block(Translator *t, Block *block)
{
    bring_range_home(t, t->activation->stack_base, t->top);
    jump_to(t, run_of_block(t, block), false);
}

static Block *block_at(const Translator *t, int32_t bci)
{
    return flow_block(&t->activation->flow, t->activation->block, bci);
}

static void finish_branch(Translator *t, Node *node, int first, bool negated)
{
    const Bytecode *bytecode = &t->activation->bytecode;
    Block *taken = block_at(t, bytecode->operand), *next = block_at(t, bytecode->next);
    if (negated)
        node->plan.operation = negated_branch(node->plan.operation);
    pop_to(t, first);
    branch_to(t, node, run_of_block(t, taken), block_is_rare(t, taken));
    jump_to(t, run_of_block(t, next), block_is_rare(t, next));
}

static bool is_small_constant(const Translator *t, int position)
{
    int64_t bits = t->values[position].bits;
    return is_constant(t, position) && bits >= INT32_MIN && bits < INT32_MAX;
}

/* Returns whether the outcome is known, and puts it in `*holds`. */
static bool decide(const Translator *t, const Condition *condition, bool *holds)
{
    const Value *left = &t->values[condition->left], *right = &t->values[condition->right];
    if (!is_constant(t, condition->right))
        return false;
    if (is_constant(t, condition->left))
        *holds = condition->relation == EQUAL ? left->bits == right->bits : left->bits < right->bits;
    else if (left->type == TYPE_REFERENCE && left->nonnull)
        *holds = false; /* The only constant reference is null. */
    else
        return false;
    return t->tier != TIER_EXACT;
}

/* `equal` is the first of the eight operations for ints, or of those for longs. */
static void branch_on_integers(Translator *t, Condition condition, Operation equal, int first)
{
    enum { LESS_OFFSET = OP_if_lt - OP_if_eq, CONSTANT_OFFSET = OP_if_eq_k - OP_if_eq };
    if (condition.relation == GREATER || (condition.relation == EQUAL && is_constant(t, condition.left)))
        turn_round(&condition);

    bool holds;
    if (decide(t, &condition, &holds)) {
        const Bytecode *bytecode = &t->activation->bytecode;
        pop_to(t, first);
        jump_to_block(t, block_at(t, holds != condition.negated ? bytecode->operand : bytecode->next));
        return;
    }

    bring_range_home(t, t->activation->stack_base, first);
    Operation operation = equal + (condition.relation == LESS ? LESS_OFFSET : 0);
    int64_t adjustment = 0;
    if (condition.relation == LESS && is_small_constant(t, condition.left)) { /* k < v is !(v < k + 1) */
        turn_round(&condition);
        condition.negated = !condition.negated;
        adjustment = 1;
    }
    int b = operand_slot(t, condition.left);
    Node *node;
    if (is_small_constant(t, condition.right))
        node = emit_operation(t, operation + CONSTANT_OFFSET, 0, b,
                              t->values[condition.right].bits + adjustment);
    else
        node = emit_operation(t, operation, 0, b, operand_slot(t, condition.right));
    node->b_dies = t->values[condition.left].whereabouts == AT_HOME;
    finish_branch(t, node, first, condition.negated);
}

void translate_branch(Translator *t, Effect effect)
{
    int opcode = (int)t->activation->bytecode.opcode, first = t->top - effect.pops;
    int offset = opcode >= BC_ifnull ? opcode - BC_ifnull : (opcode - BC_ifeq) % (BC_if_icmpeq - BC_ifeq);
    if (effect.pops == 1) { /* The zero is no operand of the bytecode, so it stays lazy in any translation. */
        value_set(t, t->top++, (Value){.type = TYPE_INT, .whereabouts = AS_CONSTANT});
    }
    branch_on_integers(t, condition_of(offset, first, first + 1), OP_if_eq, first);
}

/* With a NaN, dcmpl gives "less" and dcmpg gives "greater". C's comparisons are then false, so the relation
 * that a NaN satisfies is written as the negation of its opposite. */
static void branch_on_doubles(Translator *t, Condition condition, Relation unordered, int first)
{
    Operation operation = condition.relation == EQUAL ? OP_if_deq : OP_if_dlt;
    bool opposite = condition.relation == unordered;
    if (opposite)
        operation = OP_if_not_dle;
    if ((condition.relation == GREATER) != opposite)
        turn_round(&condition);
    bring_range_home(t, t->activation->stack_base, first);
    int b = operand_slot(t, condition.left), x = operand_slot(t, condition.right);
    finish_branch(t, emit_operation(t, operation, 0, b, x), first, condition.negated);
}

/* A comparison and the branch on its result become one instruction. */
void translate_comparison(Translator *t, Effect effect)
{
    static const Operation alone[] = {OP_lcmp, OP_fcmpl, OP_fcmpg, OP_dcmpl, OP_dcmpg};
    Activation *activation = t->activation;
    Opcode opcode = activation->bytecode.opcode;
    int32_t next = activation->bytecode.next;
    int first = t->top - effect.pops, second = first + effect.pops / 2;
    int following = next < activation->block->end ? activation->method->bytecode[next] : BC_nop;

    if (t->tier == TIER_EXACT || effect.pops == 2 || following < BC_ifeq || following > BC_ifle) {
        int b = operand_slot(t, first), x = operand_slot(t, second);
        push_result(t, emit_operation(t, alone[opcode - BC_lcmp], 0, b, x), first, TYPE_INT);
        return;
    }
    bytecode_decode(activation->method, next, &activation->bytecode);
    Condition condition = condition_of(following - BC_ifeq, first, second);
    if (opcode == BC_lcmp)
        branch_on_integers(t, condition, OP_if_leq, first);
    else
        branch_on_doubles(t, condition, opcode == BC_dcmpl ? LESS : GREATER, first);
}

void translate_switch(Translator *t)
{
    const Activation *activation = t->activation;
    const Bytecode *bytecode = &activation->bytecode;
    SwitchPlan *cases = scratch_array(&t->scratch, SwitchPlan, 1);
    *cases = (SwitchPlan){*bytecode, scratch_array(&t->scratch, int32_t, bytecode->extra + 1),
                          scratch_array(&t->scratch, Run *, bytecode->extra + 1)};

    bring_range_home(t, activation->stack_base, t->top - 1);
    Operation operation = bytecode->opcode == BC_tableswitch ? OP_table_switch : OP_lookup_switch;
    emit_operation(t, operation, 0, operand_slot(t, t->top - 1), 0)->cases = cases;
    for (int32_t index = 0; index <= bytecode->extra; index++) {
        SwitchCase one = {0, bytecode->operand};
        if (index < bytecode->extra)
            one = bytecode_switch_case(activation->method, bytecode, index);
        cases->keys[index] = one.key;
        cases->targets[index] = run_of_block(t, block_at(t, one.target));
        run_reach(t, cases->targets[index], false);
    }
}
