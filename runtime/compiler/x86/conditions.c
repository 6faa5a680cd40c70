/* runtime/compiler/x86/conditions.c: comparisons, and the branches, guards and choices that depend on them.
 */
#include "runtime/compiler/x86/generator.h"

typedef struct Test {
    IrCondition condition;
    const IrNode *left, *right;
} Test;

static Test swapped(Test test)
{
    return (Test){ir_swapped(test.condition), test.right, test.left};
}

/* After comparing reals, the flags tell "above" from "below or unordered", so only those are asked. */
static Test test_of(IrCondition condition, const IrNode *left, const IrNode *right)
{
    Test test = {condition, left, right};
    if (!type_is_real(left->type))
        return ir_is_constant(left) ? swapped(test) : test;
    bool swaps = condition == IF_LESS || condition == IF_LESS_EQUAL || condition == IF_ABOVE ||
                 condition == IF_ABOVE_EQUAL;
    return swaps ? swapped(test) : test;
}

static Test own_test(const IrNode *node)
{
    return test_of(node->detail, node->inputs[0], node->inputs[1]);
}

static bool is_zero_test(Test test)
{
    return test.condition <= IF_NOT_EQUAL && is_constant_of(test.right, 0);
}

/* Whether comparing the narrow memory itself gives the same answer as comparing its extension. */
static bool fits_narrow_load(Test test)
{
    JavaType type = type_in_memory(test.left);
    int64_t value = test.right->bits;
    if (type_width(type) >= DWORD)
        return true;
    return is_immediate(test.right) && value >= 0 && value <= INT8_MAX &&
           (test.condition <= IF_NOT_EQUAL || type == TYPE_BYTE || type == TYPE_SHORT);
}

static void select_test(Generator *g, Test test)
{
    bool is_real = type_is_real(test.left->type);
    if (is_zero_test(test) && test.left->operation == IR_AND && can_fold(g, test.left)) {
        fold(g, test.left);
        if (is_immediate(test.left->inputs[1]) && !ir_is_constant(test.left->inputs[0])) {
            use_or_fold(g, test.left->inputs[0]);
        } else {
            use_register(g, test.left->inputs[0]);
            use_operand(g, test.left->inputs[1]);
        }
    } else if (!is_real && can_fold_load(g, test.left) && fits_narrow_load(test)) {
        fold(g, test.left);
        use_address(g, test.left);
        use_register_or_immediate(g, test.right);
    } else if (is_immediate(test.right) && !ir_is_constant(test.left)) {
        use_operand(g, test.left);
    } else {
        use_register(g, test.left);
        use_or_fold(g, test.right);
    }
}

static Flags emit_real_test(Generator *g, Test test)
{
    Width width = type_width(test.left->type);
    Register left = register_of(g, test.left);
    Operand right = operand_of(g, test.right);
    if (test.condition <= IF_NOT_EQUAL) {
        asm_vex_immediate(g->a, scalar(REAL_COMPARE, width), false, REAL_SCRATCH, left, right, 0);
        emit_move(g, TYPE_FLOAT, in_register(SCRATCH), in_register(REAL_SCRATCH));
        asm_test(g->a, DWORD, in_register(SCRATCH), in_register(SCRATCH));
        return test.condition == IF_EQUAL ? CC_NOT_EQUAL : CC_EQUAL;
    }
    asm_vex(g->a, width == QWORD ? VEX_UCOMISD : VEX_UCOMISS, false, left, NO_REGISTER, right);
    static const uint8_t flags[] = {[IF_GREATER] = CC_ABOVE,
                                    [IF_GREATER_EQUAL] = CC_ABOVE_EQUAL,
                                    [IF_BELOW] = CC_BELOW,
                                    [IF_BELOW_EQUAL] = CC_BELOW_EQUAL};
    return flags[test.condition];
}

/* Returns the flags under which the test holds. */
static Flags emit_test(Generator *g, Test test)
{
    static const uint8_t flags[] = {CC_EQUAL,   CC_NOT_EQUAL,  CC_LESS,  CC_GREATER_EQUAL,
                                    CC_GREATER, CC_LESS_EQUAL, CC_BELOW, CC_ABOVE_EQUAL,
                                    CC_ABOVE,   CC_BELOW_EQUAL};
    if (type_is_real(test.left->type))
        return emit_real_test(g, test);
    Width width = type_width(test.left->type);
    bool is_left_folded = is_folded(g, test.left);
    if (is_left_folded && test.left->operation == IR_AND) {
        Operand left = operand_of(g, test.left->inputs[0]), mask = operand_of(g, test.left->inputs[1]);
        asm_test(g->a, mask.kind == OPERAND_IMMEDIATE && mask.value == (uint8_t)mask.value ? BYTE : width,
                 left, mask);
        return flags[test.condition];
    }
    Operand left = operand_of(g, test.left), right = operand_of(g, test.right);
    if (left.kind == OPERAND_REGISTER && is_constant_of(test.right, 0))
        asm_test(g->a, width, left, left);
    else
        asm_alu(g->a, ALU_CMP, is_left_folded ? type_width(type_in_memory(test.left)) : width, left, right);
    return flags[test.condition];
}

void emit_fork(Generator *g, Flags flags, Label yes, Label no, Label next)
{
    if (yes == next) {
        asm_jump(g->a, flags ^ 1, no);
        return;
    }
    asm_jump(g->a, flags, yes);
    if (no != next)
        asm_jump(g->a, CC_ALWAYS, no);
}

static void select_jump(Generator *g, const IrNode *node)
{
    Test test = own_test(node);
    if (test.left->operation == IR_INSTANCE_OF && is_zero_test(test) && can_fold(g, test.left)) {
        fold(g, test.left);
        select_instance_test(g, test.left);
    } else {
        select_test(g, test);
    }
}

static void emit_jump(Generator *g, Test test, Label yes, Label no, Label next, bool is_likely)
{
    if (test.left->operation == IR_INSTANCE_OF && is_folded(g, test.left)) {
        bool wants_instance = test.condition == IF_NOT_EQUAL;
        emit_instance_test(g, test.left, wants_instance ? yes : no, wants_instance ? no : yes, next);
    } else if (is_likely) {
        emit_fork(g, emit_test(g, test), yes, no, next);
    } else {
        emit_fork(g, emit_test(g, test) ^ 1, no, yes, next);
    }
}

static void emit_branch(Generator *g, const IrNode *node)
{
    const IrBlock *yes = node->block->successors[0], *no = node->block->successors[1];
    if (block_label(g, yes) == block_label(g, no))
        emit_jump_to_block(g, yes);
    else
        emit_jump(g, own_test(node), block_label(g, yes), block_label(g, no), next_label(g),
                  yes->frequency >= no->frequency);
}

const Rule branch_rule = {select_jump, emit_branch};

static void emit_check(Generator *g, const IrNode *node)
{
    Label passed = asm_label(g->a);
    emit_jump(g, own_test(node), passed, guard_exit(g), passed, true);
    asm_bind(g->a, passed);
}

const Rule check_rule = {select_jump, emit_check};

static void emit_check_null(Generator *g, const IrNode *node)
{
    guard_against_null(g, register_of(g, node->inputs[0]));
}

const Rule check_null_rule = {use_all_in_registers, emit_check_null};

static void select_check_bounds(Generator *g, const IrNode *node)
{
    select_test(g, test_of(IF_BELOW, node->inputs[0], node->inputs[1]));
}

static void emit_check_bounds(Generator *g, const IrNode *node)
{
    Flags in_bounds = emit_test(g, test_of(IF_BELOW, node->inputs[0], node->inputs[1]));
    asm_jump(g->a, in_bounds ^ 1, guard_exit(g));
}

const Rule check_bounds_rule = {select_check_bounds, emit_check_bounds};

static void select_select(Generator *g, const IrNode *node)
{
    for (unsigned index = 2; index < 4; index++) {
        if (type_is_real(node->type))
            use_register(g, node->inputs[index]);
        else
            use_operand(g, node->inputs[index]);
    }
    select_test(g, own_test(node));
}

static void emit_real_select(Generator *g, const IrNode *node, Flags flags)
{
    Assembler *a = g->a;
    asm_op(a, X86_SET + flags, DWORD, 0, in_register(SCRATCH));
    asm_shift(a, SHIFT_SHL, QWORD, SCRATCH, 8 * type_width(node->type) - 1);
    emit_move(g, node->type, in_register(REAL_SCRATCH), in_register(SCRATCH));
    asm_vex_immediate(a, node->type == TYPE_DOUBLE ? VEX_BLENDVPD : VEX_BLENDVPS, false, result_of(g),
                      register_of(g, node->inputs[3]), operand_of(g, node->inputs[2]),
                      (REAL_SCRATCH - XMM0) << 4);
}

static void emit_select(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    Flags flags = emit_test(g, own_test(node));
    if (type_is_real(node->type)) {
        emit_real_select(g, node, flags);
        return;
    }
    Register result = result_of(g);
    Width width = type_width(node->type);
    Operand yes = source_of(g, node->inputs[2]), no = source_of(g, node->inputs[3]);
    if (yes.kind == OPERAND_IMMEDIATE && no.kind == OPERAND_IMMEDIATE && (yes.value | no.value) == 1 &&
        yes.value != no.value) {
        asm_op(a, X86_SET + (yes.value == 1 ? flags : flags ^ 1), DWORD, 0, in_register(SCRATCH));
        asm_op(a, X86_MOVZX_BYTE, DWORD, result, in_register(SCRATCH));
        return;
    }
    if (is_register(yes, result) || (yes.kind == OPERAND_IMMEDIATE && !is_register(no, result))) {
        Operand other = yes;
        yes = no;
        no = other;
        flags ^= 1;
    }
    if (yes.kind == OPERAND_IMMEDIATE) {
        asm_load(a, width, SCRATCH, yes);
        yes = in_register(SCRATCH);
    }
    if (!is_register(no, result))
        asm_load(a, width, result, no);
    asm_op(a, X86_CMOV + flags, width, result, yes);
}

const Rule select_rule = {select_select, emit_select};

/* Unordered reals compare as below, so to get 1 for them it compares the other way round and negates. */
static void emit_compare(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    bool is_real = type_is_real(node->inputs[0]->type), swaps = is_real && node->bits > 0;
    Register result = result_of(g);
    emit_test(g, (Test){IF_GREATER, node->inputs[swaps ? 1 : 0], node->inputs[swaps ? 0 : 1]});
    asm_op(a, X86_SET + (is_real ? CC_ABOVE : CC_GREATER), DWORD, 0, in_register(swaps ? result : SCRATCH));
    asm_op(a, X86_SET + (is_real ? CC_BELOW : CC_LESS), DWORD, 0, in_register(swaps ? SCRATCH : result));
    asm_compute(a, ALU_SUB, BYTE, SCRATCH, in_register(result));
    asm_op(a, X86_MOVSX_BYTE, DWORD, result, in_register(SCRATCH));
}

const Rule compare_rule = {use_all_in_registers, emit_compare};
