/* runtime/compiler/x86/reals.c: arithmetic on floats and doubles. */
#include "runtime/compiler/x86/generator.h"

#define ROUND_QUIETLY 8

static void select_real_binary(Generator *g, const IrNode *node)
{
    const IrNode *left = node->inputs[0], *right = node->inputs[1];
    bool swaps = ir_has(node, IR_COMMUTES) &&
                 (ir_is_constant(left) || (can_fold_load(g, left) && !ir_is_constant(right)));
    use_register(g, swaps ? right : left);
    use_or_fold(g, swaps ? left : right);
}

Opcode real_opcode(IrOperation operation)
{
    static const Opcode opcodes[] = {
        [IR_ADD] = REAL_ADD, [IR_SUB] = REAL_SUB, [IR_MUL] = REAL_MUL, [IR_DIV] = REAL_DIV};
    return opcodes[operation];
}

static void emit_real_binary(Generator *g, const IrNode *node)
{
    Operand left = operand_of(g, node->inputs[0]), right = operand_of(g, node->inputs[1]);
    asm_vex(g->a, scalar(real_opcode(node->operation), type_width(node->type)), false, result_of(g),
            is_memory(left) ? right.base : left.base, is_memory(left) ? left : right);
}

const Rule real_binary_rule = {select_real_binary, emit_real_binary};

static void emit_real_unary(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    Register input = register_of(g, node->inputs[0]), result = result_of(g);
    Width width = type_width(node->type);
    uint64_t sign = UINT64_C(1) << (8 * width - 1);
    if (node->operation == IR_NEG)
        asm_vex(a, VEX_XORPS, false, result, input, asm_literal(a, sign));
    else if (node->operation == IR_ABS)
        asm_vex(a, VEX_ANDPS, false, result, input, asm_literal(a, sign - 1));
    else if (node->operation == IR_SQRT)
        asm_vex(a, scalar(REAL_SQRT, width), false, result, input, in_register(input));
    else
        asm_vex_immediate(a, VEX_ROUNDSD, false, result, input, in_register(input),
                          ROUND_QUIETLY | node->detail);
}

const Rule real_unary_rule = {use_all_in_registers, emit_real_unary};

static void emit_fma(Generator *g, const IrNode *node)
{
    Register left = register_of(g, node->inputs[0]), right = register_of(g, node->inputs[1]),
             result = result_of(g);
    Operand addend = operand_of(g, node->inputs[2]);
    bool is_wide = node->type == TYPE_DOUBLE;
    if (result == left || result == right) {
        asm_vex(g->a, VEX_FMADD213, is_wide, result, result == left ? right : left, addend);
    } else {
        emit_move(g, node->type, in_register(result), addend);
        asm_vex(g->a, VEX_FMADD231, is_wide, result, left, in_register(right));
    }
}

const Rule fma_rule = {use_all_in_registers, emit_fma};

static void emit_half(Generator *g, const IrNode *node)
{
    Register input = register_of(g, node->inputs[0]), result = result_of(g);
    if (node->type == TYPE_FLOAT) {
        asm_vex(g->a, VEX_MOVD_IN, false, result, NO_REGISTER, in_register(input));
        asm_vex(g->a, VEX_CVTPH2PS, false, result, NO_REGISTER, in_register(result));
    } else {
        asm_vex_immediate(g->a, VEX_CVTPS2PH, false, input, NO_REGISTER, in_register(REAL_SCRATCH),
                          ROUND_NEAREST);
        asm_vex(g->a, VEX_MOVD_OUT, false, REAL_SCRATCH, NO_REGISTER, in_register(result));
    }
}

const Rule half_rule = {use_all_in_registers, emit_half};

/* For NaN and for what is out of range the processor gives the least integer, where Java has 0 or the nearest
 * one (JVMS 2.8). */
static void emit_truncation(Generator *g, Width from, Width to, Register input)
{
    Assembler *a = g->a;
    Register result = result_of(g);
    Label doubtful = asm_label(a);
    asm_vex(a, scalar(REAL_TRUNCATE, from), to == QWORD, result, NO_REGISTER, in_register(input));
    asm_compute(a, ALU_CMP, to, result, immediate(1));
    asm_jump(a, CC_OVERFLOW, doubtful);
    Label done = asm_here(a);

    asm_enter(a, SECTION_SLOW);
    asm_bind(a, doubtful);
    asm_vex(a, from == QWORD ? VEX_UCOMISD : VEX_UCOMISS, false, input, NO_REGISTER, asm_literal(a, 0));
    asm_op(a, X86_LEA, to, SCRATCH, at(result, -1));
    asm_op(a, X86_CMOV + CC_ABOVE, to, result, in_register(SCRATCH));
    asm_op(a, X86_CMOV + CC_PARITY, to, result, asm_literal(a, 0));
    asm_jump(a, CC_ALWAYS, done);
    asm_enter(a, SECTION_MAIN);
}

void emit_real_conversion(Generator *g, const IrNode *node)
{
    const IrNode *input = node->inputs[0];
    Width from = type_width(input->type), to = type_width(node->type);
    Operand operand = operand_of(g, input);
    Register result = result_of(g);
    if (!type_is_real(node->type)) {
        emit_truncation(g, from, to, operand.base);
    } else if (type_is_real(input->type)) {
        asm_vex(g->a, scalar(REAL_RESIZE, from), false, result, operand.base, operand);
    } else {
        /* The conversion keeps the upper part of a register, and would wait for whatever last wrote that. */
        emit_move(g, node->type, in_register(result), immediate(0));
        asm_vex(g->a, scalar(REAL_FROM_INTEGER, to), from == QWORD, result, result, operand);
    }
}
