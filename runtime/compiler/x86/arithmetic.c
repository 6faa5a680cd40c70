/* runtime/compiler/x86/arithmetic.c: arithmetic on ints and longs. The optimiser has expanded any division by
 * a constant. */
#include "runtime/compiler/x86/generator.h"

typedef struct Inputs {
    const IrNode *left, *right;
} Inputs;

bool alu_of(const IrNode *node, Alu *operation)
{
    static const uint8_t operations[IR_XOR + 1] = {[IR_ADD] = 1 + ALU_ADD,
                                                   [IR_SUB] = 1 + ALU_SUB,
                                                   [IR_AND] = 1 + ALU_AND,
                                                   [IR_OR] = 1 + ALU_OR,
                                                   [IR_XOR] = 1 + ALU_XOR};
    if (node->operation > IR_XOR || operations[node->operation] == 0 || type_is_real(node->type))
        return false;
    *operation = operations[node->operation] - 1;
    return true;
}

static Inputs inputs_of(const IrNode *node, bool swaps)
{
    swaps = swaps && ir_has(node, IR_COMMUTES);
    return (Inputs){node->inputs[swaps ? 1 : 0], node->inputs[swaps ? 0 : 1]};
}

static bool is_scaling(const IrNode *node)
{
    return node->operation == IR_SHL && ir_is_constant(node->inputs[1]) && node->inputs[1]->bits >= 1 &&
           node->inputs[1]->bits <= 3;
}

static bool is_complement(const IrNode *node)
{
    return node->operation == IR_XOR && is_constant_of(node->inputs[1], -1);
}

/* Whether `input` can be the right operand of `node` without an instruction of its own. */
static bool absorbs(const Generator *g, const IrNode *node, const IrNode *input)
{
    return can_fold(g, input) && ((node->operation == IR_ADD && is_scaling(input)) ||
                                  (node->operation == IR_AND && is_complement(input)));
}

/* The mask of an AND that a load can do by itself, as the type to load. */
static JavaType masked_type(const IrNode *node)
{
    if (node->operation != IR_AND)
        return TYPE_VOID;
    if (is_constant_of(node->inputs[1], UINT8_MAX))
        return TYPE_BYTE;
    if (is_constant_of(node->inputs[1], UINT16_MAX))
        return TYPE_CHAR;
    return is_constant_of(node->inputs[1], UINT32_MAX) ? TYPE_INT : TYPE_VOID;
}

static void select_mask(Generator *g, const IrNode *input, Width width)
{
    if (input->operation == IR_CONVERT && input->inputs[0]->type == TYPE_INT && can_fold(g, input)) {
        fold(g, input);
        input = input->inputs[0];
    }
    if (can_fold_load(g, input) && type_width(type_in_memory(input)) >= width) {
        fold(g, input);
        use_address(g, input);
    } else {
        use_value(g, input, ir_is_constant(input) ? NEED_REGISTER : NEED_OPERAND);
    }
}

static void emit_mask(Generator *g, const IrNode *input, Width width)
{
    if (input->operation == IR_CONVERT && is_folded(g, input))
        input = input->inputs[0];
    Opcode opcode = width == BYTE ? X86_MOVZX_BYTE : width == WORD ? X86_MOVZX_WORD : X86_LOAD;
    asm_op(g->a, opcode, DWORD, result_of(g), operand_of(g, input));
}

static void select_pair(Generator *g, const IrNode *node)
{
    Inputs in = inputs_of(node, can_fold_load(g, node->inputs[0]) && !ir_is_constant(node->inputs[1]));
    use_operand(g, in.left);
    use_or_fold(g, in.right);
}

static void select_binary(Generator *g, const IrNode *node)
{
    Inputs in = inputs_of(node, absorbs(g, node, node->inputs[0]));
    if (type_is_real(node->type)) {
        real_binary_rule.select(g, node);
    } else if (masked_type(node) != TYPE_VOID) {
        select_mask(g, node->inputs[0], type_width(masked_type(node)));
    } else if (absorbs(g, node, in.right)) {
        fold(g, in.right);
        use_register(g, in.right->inputs[0]);
        if (node->operation == IR_AND || !is_immediate(in.left))
            use_register(g, in.left);
    } else {
        select_pair(g, node);
    }
}

/* Puts one operand in the result's register, and returns the other. */
static Operand prepare_pair(Generator *g, const IrNode *node, Operand left, Operand right)
{
    Register result = result_of(g);
    if (!is_register(left, result) && depends_on(right, result)) {
        if (ir_has(node, IR_COMMUTES) && !depends_on(left, result)) {
            emit_move(g, node->type, in_register(result), right);
            return left;
        }
        emit_move(g, node->type, in_register(SCRATCH), right);
        right = in_register(SCRATCH);
    }
    emit_move(g, node->type, in_register(result), left);
    return right;
}

static void emit_absorbing(Generator *g, const IrNode *node, Inputs in)
{
    Register inner = register_of(g, in.right->inputs[0]);
    Width width = type_width(node->type);
    unsigned scale_log2 = (unsigned)in.right->inputs[1]->bits;
    if (node->operation == IR_AND)
        asm_vex(g->a, VEX_ANDN, width == QWORD, result_of(g), inner, operand_of(g, in.left));
    else if (!is_immediate(in.left))
        asm_op(g->a, X86_LEA, width, result_of(g), at_index(register_of(g, in.left), inner, scale_log2, 0));
    else if (scale_log2 == 1)
        asm_op(g->a, X86_LEA, width, result_of(g), at_index(inner, inner, 0, in.left->bits));
    else
        asm_op(g->a, X86_LEA, width, result_of(g), at_index(NO_REGISTER, inner, scale_log2, in.left->bits));
}

static void emit_alu(Generator *g, const IrNode *node, Operand left, Operand right)
{
    Register result = result_of(g);
    Width width = type_width(node->type);
    if (node->operation == IR_ADD && left.kind == OPERAND_REGISTER && left.base != result &&
        !is_memory(right) && !is_register(right, result)) {
        asm_op(g->a, X86_LEA, width, result, at_index(left.base, right.base, 0, right.value));
        return;
    }
    if (node->operation == IR_SUB && is_register(right, result) && !depends_on(left, result) &&
        fits_32_bits(left.value)) {
        asm_unary(g->a, UNARY_NEG, width, right);
        asm_compute(g->a, ALU_ADD, width, result, left);
        return;
    }
    Alu operation = ALU_ADD;
    alu_of(node, &operation);
    asm_compute(g->a, operation, width, result, prepare_pair(g, node, left, right));
}

static void emit_binary(Generator *g, const IrNode *node)
{
    Inputs in = inputs_of(node, is_folded(g, node->inputs[0]));
    if (type_is_real(node->type)) {
        real_binary_rule.emit(g, node);
    } else if (masked_type(node) != TYPE_VOID) {
        emit_mask(g, node->inputs[0], type_width(masked_type(node)));
    } else if ((is_scaling(in.right) || is_complement(in.right)) && is_folded(g, in.right)) {
        emit_absorbing(g, node, in);
    } else {
        Operand left = source_of(g, in.left), right = operand_of(g, in.right);
        if (left.kind == OPERAND_IMMEDIATE && ir_has(node, IR_COMMUTES))
            left = operand_of(g, in.left);
        emit_alu(g, node, left, right);
    }
}

const Rule binary_rule = {select_binary, emit_binary};

/* A shift and an addition have their result a cycle or two before a multiplication does. */
static bool is_cheap_factor(const IrNode *factor)
{
    return is_immediate(factor) && factor->bits > 2 &&
           (is_power_of_two(factor->bits - 1) || is_power_of_two(factor->bits + 1));
}

static void select_multiply(Generator *g, const IrNode *node)
{
    if (type_is_real(node->type))
        real_binary_rule.select(g, node);
    else if (is_cheap_factor(node->inputs[1]) ||
             (ir_is_constant(node->inputs[0]) && is_immediate(node->inputs[1])))
        use_register(g, node->inputs[0]);
    else if (is_immediate(node->inputs[1]))
        use_or_fold(g, node->inputs[0]);
    else if (is_immediate(node->inputs[0]))
        use_all_in_registers(g, node);
    else
        select_pair(g, node);
}

static void emit_shift_and_add(Generator *g, Width width, Register input, int64_t factor)
{
    bool adds = is_power_of_two(factor - 1);
    unsigned distance = (unsigned)__builtin_ctzll((uint64_t)(adds ? factor - 1 : factor + 1));
    Register result = result_of(g);
    if (adds && distance <= 3) {
        asm_op(g->a, X86_LEA, width, result, at_index(input, input, distance, 0));
        return;
    }
    asm_load(g->a, width, result == input ? SCRATCH : result, in_register(input));
    asm_shift(g->a, SHIFT_SHL, width, result, distance);
    asm_compute(g->a, adds ? ALU_ADD : ALU_SUB, width, result,
                in_register(result == input ? SCRATCH : input));
}

static void emit_multiply(Generator *g, const IrNode *node)
{
    Width width = type_width(node->type);
    if (type_is_real(node->type)) {
        real_binary_rule.emit(g, node);
    } else if (is_cheap_factor(node->inputs[1])) {
        emit_shift_and_add(g, width, register_of(g, node->inputs[0]), node->inputs[1]->bits);
    } else if (is_immediate(node->inputs[1])) {
        asm_multiply(g->a, width, result_of(g), operand_of(g, node->inputs[0]),
                     (int32_t)node->inputs[1]->bits);
    } else {
        Inputs in = inputs_of(node, is_folded(g, node->inputs[0]));
        Operand left = operand_of(g, in.left), right = operand_of(g, in.right);
        asm_op(g->a, X86_IMUL, width, result_of(g), prepare_pair(g, node, left, right));
    }
}

const Rule multiply_rule = {select_multiply, emit_multiply};

static void select_through_rdx(Generator *g, const IrNode *node)
{
    g->step->clobbered = register_bit(RDX);
    use_operand(g, node->inputs[0]);
    use_register(g, node->inputs[1]);
}

static void select_divide(Generator *g, const IrNode *node)
{
    if (type_is_real(node->type))
        real_binary_rule.select(g, node);
    else
        select_through_rdx(g, node);
}

/* Java wraps the quotient of the least value and -1, where the processor would trap. */
static void emit_divide(Generator *g, const IrNode *node)
{
    if (type_is_real(node->type)) {
        real_binary_rule.emit(g, node);
        return;
    }
    Assembler *a = g->a;
    Width width = type_width(node->type);
    Operand divisor = operand_of(g, node->inputs[1]);
    Label by_minus_one = asm_label(a);
    emit_move(g, node->type, in_register(RAX), source_of(g, node->inputs[0]));
    asm_alu(a, ALU_CMP, width, divisor, immediate(-1));
    asm_jump(a, CC_EQUAL, by_minus_one);
    asm_extend_into_rdx(a, width);
    asm_unary(a, UNARY_IDIV, width, divisor);
    Label done = asm_here(a);
    asm_load(a, width, result_of(g), in_register(node->operation == IR_DIV ? RAX : RDX));

    asm_enter(a, SECTION_SLOW);
    asm_bind(a, by_minus_one);
    asm_unary(a, UNARY_NEG, width, in_register(RAX));
    asm_compute(a, ALU_XOR, DWORD, RDX, in_register(RDX));
    asm_jump(a, CC_ALWAYS, done);
    asm_enter(a, SECTION_MAIN);
}

const Rule divide_rule = {select_divide, emit_divide};

static void select_multiply_high(Generator *g, const IrNode *node)
{
    g->step->clobbered = register_bit(RDX);
    use_register(g, node->inputs[0]);
    if (!ir_is_constant(node->inputs[1]))
        use_operand(g, node->inputs[1]);
}

static void emit_multiply_high(Generator *g, const IrNode *node)
{
    emit_move(g, TYPE_LONG, in_register(RAX), source_of(g, node->inputs[1]));
    asm_unary(g->a, node->detail == 1 ? UNARY_MUL : UNARY_IMUL, QWORD, operand_of(g, node->inputs[0]));
    asm_load(g->a, QWORD, result_of(g), in_register(RDX));
}

const Rule multiply_high_rule = {select_multiply_high, emit_multiply_high};

static void select_shift(Generator *g, const IrNode *node)
{
    use_value(g, node->inputs[0], ir_is_constant(node->inputs[0]) ? NEED_REGISTER : NEED_OPERAND);
    use_register_or_immediate(g, node->inputs[1]);
    if (node->operation == IR_ROTATE_LEFT && !ir_is_constant(node->inputs[1]))
        g->step->clobbered = register_bit(RCX);
}

static void emit_constant_shift(Generator *g, const IrNode *node, Operand input)
{
    Width width = type_width(node->type);
    unsigned mask = 8 * width - 1, distance = (unsigned)node->inputs[1]->bits & mask;
    Register result = result_of(g);
    if (node->operation == IR_ROTATE_LEFT) {
        asm_vex_immediate(g->a, VEX_RORX, width == QWORD, result, NO_REGISTER, input,
                          (uint8_t)(-distance & mask));
    } else if (node->operation == IR_SHL && distance == 1 && input.kind == OPERAND_REGISTER) {
        asm_op(g->a, X86_LEA, width, result, at_index(input.base, input.base, 0, 0));
    } else {
        emit_move(g, node->type, in_register(result), input);
        asm_shift(g->a,
                  node->operation == IR_SHL   ? SHIFT_SHL
                  : node->operation == IR_SHR ? SHIFT_SAR
                                              : SHIFT_SHR,
                  width, result, distance);
    }
}

static void emit_shift(Generator *g, const IrNode *node)
{
    Operand input = operand_of(g, node->inputs[0]);
    Width width = type_width(node->type);
    if (ir_is_constant(node->inputs[1])) {
        emit_constant_shift(g, node, input);
    } else if (node->operation == IR_ROTATE_LEFT) {
        asm_load(g->a, DWORD, RCX, operand_of(g, node->inputs[1]));
        emit_move(g, node->type, in_register(result_of(g)), input);
        asm_rotate_left_by_cl(g->a, width, result_of(g));
    } else {
        Opcode opcode = node->operation == IR_SHL   ? VEX_SHLX
                        : node->operation == IR_SHR ? VEX_SARX
                                                    : VEX_SHRX;
        asm_vex(g->a, opcode, width == QWORD, result_of(g), register_of(g, node->inputs[1]), input);
    }
}

const Rule shift_rule = {select_shift, emit_shift};

static void emit_extreme(Generator *g, const IrNode *node)
{
    Width width = type_width(node->type);
    Operand other = prepare_pair(g, node, operand_of(g, node->inputs[0]), operand_of(g, node->inputs[1]));
    if (other.kind == OPERAND_IMMEDIATE) {
        emit_move(g, node->type, in_register(SCRATCH), other);
        other = in_register(SCRATCH);
    }
    asm_compute(g->a, ALU_CMP, width, result_of(g), other);
    asm_op(g->a, X86_CMOV + (node->operation == IR_MIN ? CC_GREATER : CC_LESS), width, result_of(g), other);
}

static void select_extreme(Generator *g, const IrNode *node)
{
    use_operand(g, node->inputs[0]);
    use_operand(g, node->inputs[1]);
}

const Rule extreme_rule = {select_extreme, emit_extreme};

static void emit_masked_bits(Generator *g, const IrNode *node)
{
    asm_vex(g->a, node->operation == IR_COMPRESS_BITS ? VEX_PEXT : VEX_PDEP, node->type == TYPE_LONG,
            result_of(g), register_of(g, node->inputs[0]), operand_of(g, node->inputs[1]));
}

const Rule masked_bits_rule = {use_all_in_registers, emit_masked_bits};

static void emit_unary(Generator *g, const IrNode *node)
{
    if (type_is_real(node->type)) {
        real_unary_rule.emit(g, node);
        return;
    }
    Assembler *a = g->a;
    Operand input = operand_of(g, node->inputs[0]), result = in_register(result_of(g));
    Width width = type_width(node->inputs[0]->type);
    switch (node->operation) {
    case IR_NEG:
        emit_move(g, node->type, result, input);
        asm_unary(a, UNARY_NEG, width, result);
        break;
    case IR_ABS:
        asm_load(a, width, SCRATCH, input);
        emit_move(g, node->type, result, input);
        asm_unary(a, UNARY_NEG, width, in_register(SCRATCH));
        asm_op(a, X86_CMOV + CC_NO_SIGN, width, result.base, in_register(SCRATCH));
        break;
    case IR_REVERSE_BYTES:
        emit_move(g, node->type, result, input);
        asm_swap_bytes(a, width, result.base);
        break;
    case IR_BIT_COUNT:
        asm_op(a, X86_POPCNT, width, result.base, input);
        break;
    default:
        asm_op(a, node->operation == IR_LEADING_ZEROS ? X86_LZCNT : X86_TZCNT, width, result.base, input);
    }
}

const Rule unary_rule = {use_all_in_registers, emit_unary};

static void select_convert(Generator *g, const IrNode *node)
{
    const IrNode *input = node->inputs[0];
    if (ir_is_constant(input) || (node->operation == IR_CONVERT && type_is_real(input->type)))
        use_register(g, input);
    else
        use_or_fold(g, input);
}

static void emit_convert(Generator *g, const IrNode *node)
{
    const IrNode *input = node->inputs[0];
    if (node->operation == IR_CONVERT && (type_is_real(node->type) || type_is_real(input->type))) {
        emit_real_conversion(g, node);
        return;
    }
    Operand operand = operand_of(g, input);
    if (node->operation == IR_BIT_CAST) {
        emit_move(g, node->type, in_register(result_of(g)), operand);
    } else if (node->operation == IR_NARROW) {
        Opcode opcode = node->detail == TYPE_BYTE   ? X86_MOVSX_BYTE
                        : node->detail == TYPE_CHAR ? X86_MOVZX_WORD
                                                    : X86_MOVSX_WORD;
        asm_op(g->a, opcode, DWORD, result_of(g), operand);
    } else {
        asm_op(g->a, node->type == TYPE_LONG ? X86_MOVSXD : X86_LOAD, type_width(node->type), result_of(g),
               operand);
    }
}

const Rule convert_rule = {select_convert, emit_convert};
