/* runtime/interpreter/translator/arithmetic.c: translating arithmetic and conversions. */
#include "runtime/arithmetic.h"
#include "runtime/interpreter/translator/translator.h"

typedef struct Arithmetic {
    Operation on_slots;
    Operation with_constant; /* On the right; OP_nop if there is no such form. */
} Arithmetic;

static const Arithmetic arithmetic[BC_i2s + 1] = {
    [BC_iadd] = {OP_iadd, OP_iadd_k},    [BC_ladd] = {OP_ladd, OP_ladd_k},
    [BC_fadd] = {OP_fadd, OP_nop},       [BC_dadd] = {OP_dadd, OP_dadd_k},
    [BC_isub] = {OP_isub, OP_iadd_k},    [BC_lsub] = {OP_lsub, OP_ladd_k},
    [BC_fsub] = {OP_fsub, OP_nop},       [BC_dsub] = {OP_dsub, OP_dadd_k},
    [BC_imul] = {OP_imul, OP_imul_k},    [BC_lmul] = {OP_lmul, OP_lmul_k},
    [BC_fmul] = {OP_fmul, OP_nop},       [BC_dmul] = {OP_dmul, OP_dmul_k},
    [BC_idiv] = {OP_idiv, OP_idiv_k},    [BC_ldiv] = {OP_ldiv, OP_ldiv_k},
    [BC_fdiv] = {OP_fdiv, OP_nop},       [BC_ddiv] = {OP_ddiv, OP_ddiv_k},
    [BC_irem] = {OP_irem, OP_irem_k},    [BC_lrem] = {OP_lrem, OP_lrem_k},
    [BC_frem] = {OP_frem, OP_nop},       [BC_drem] = {OP_drem, OP_nop},
    [BC_ishl] = {OP_ishl, OP_ishl_k},    [BC_lshl] = {OP_lshl, OP_lshl_k},
    [BC_ishr] = {OP_ishr, OP_ishr_k},    [BC_lshr] = {OP_lshr, OP_lshr_k},
    [BC_iushr] = {OP_iushr, OP_iushr_k}, [BC_lushr] = {OP_lushr, OP_lushr_k},
    [BC_iand] = {OP_iand, OP_iand_k},    [BC_land] = {OP_land, OP_land_k},
    [BC_ior] = {OP_ior, OP_ior_k},       [BC_lor] = {OP_lor, OP_lor_k},
    [BC_ixor] = {OP_ixor, OP_ixor_k},    [BC_lxor] = {OP_lxor, OP_lxor_k},
};

/* Several are another operation with a fixed constant. Negating a floating-point number flips its
 * sign bit. */
static const Plan unary[BC_i2s + 1] = {
    [BC_ineg] = {.operation = OP_isub_from_k},
    [BC_lneg] = {.operation = OP_lmul_k, .x = -1},
    [BC_fneg] = {.operation = OP_ixor_k, .x = INT32_MIN},
    [BC_dneg] = {.operation = OP_lxor_k, .x = INT64_MIN},
    [BC_i2l] = {.operation = OP_i2l},
    [BC_i2f] = {.operation = OP_i2f},
    [BC_i2d] = {.operation = OP_i2d},
    [BC_l2f] = {.operation = OP_l2f},
    [BC_l2d] = {.operation = OP_l2d},
    [BC_f2i] = {.operation = OP_f2i},
    [BC_f2l] = {.operation = OP_f2l},
    [BC_f2d] = {.operation = OP_f2d},
    [BC_d2i] = {.operation = OP_d2i},
    [BC_d2l] = {.operation = OP_d2l},
    [BC_d2f] = {.operation = OP_d2f},
    [BC_i2b] = {.operation = OP_i2b},
    [BC_i2c] = {.operation = OP_iand_k, .x = UINT16_MAX},
    [BC_i2s] = {.operation = OP_i2s},
};

/* For the conversions that change no bit that matters: an int is the low half of its slot. */
void retype_operand(Translator *t, int position, JavaType type)
{
    Value value = t->values[position];
    pop_to(t, position);
    value.type = type;
    if (value.whereabouts == AS_CONSTANT)
        push_constant(t, type, value.bits);
    else
        push_value(t, value);
}

/* Adjusts `*constant` for the operation's form with a constant, and returns whether that form applies. */
static bool suits_constant(Opcode opcode, int64_t *constant)
{
    switch (opcode) {
    case BC_isub:
    case BC_lsub:
        *constant = java_lsub(0, *constant);
        return true;
    case BC_dsub:
        *constant ^= INT64_MIN;
        return true;
    case BC_idiv:
    case BC_irem:
    case BC_ldiv:
    case BC_lrem:
        return *constant > 0;
    default:
        return arithmetic[opcode].with_constant != OP_nop;
    }
}

static Node *emit_binary(Translator *t, Opcode opcode, int left, int right)
{
    const Arithmetic *forms = &arithmetic[opcode];
    if (is_constant(t, left) && !is_constant(t, right)) {
        if (opcode == BC_isub)
            return emit_operation(t, OP_isub_from_k, 0, operand_slot(t, right), t->values[left].bits);
        if (operation_has(forms->on_slots, COMMUTES))
            return emit_binary(t, opcode, right, left);
    }
    int64_t constant = t->values[right].bits;
    int b = operand_slot(t, left);
    if (is_constant(t, right) && suits_constant(opcode, &constant))
        return emit_operation(t, forms->with_constant, 0, b, constant);
    return emit_operation(t, forms->on_slots, 0, b, operand_slot(t, right));
}

void translate_arithmetic(Translator *t, Effect effect)
{
    Opcode opcode = t->activation->bytecode.opcode;
    int first = t->top - effect.pops;
    if (opcode == BC_l2i || (opcode == BC_i2l && is_constant(t, first)))
        retype_operand(t, first, effect.pushes);
    else if (unary[opcode].operation != OP_nop)
        push_result(t, emit_plan(t, unary[opcode], 0, operand_slot(t, first)), first, effect.pushes);
    else
        push_result(t, emit_binary(t, opcode, first, first + (int)type_slots(effect.pushes)), first,
                    effect.pushes);
}
