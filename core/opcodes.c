/* core/opcodes.c: decoding bytecode. */
#include "core/opcodes.h"

const OpcodeInfo opcode_info[OPCODE_COUNT] = {
#define OPCODE(name, value, operands, pops, pushes) [value] = {#name, pops, pushes, operands},
#include "core/opcodes.def"
};

/* The bytes that must be there before the operands can be read. */
static const uint8_t least_length[] = {
    [OPERANDS_NONE] = 1,   [OPERANDS_BYTE] = 2,          [OPERANDS_SHORT] = 3,
    [OPERANDS_LOCAL] = 2,  [OPERANDS_INCREMENT] = 3,     [OPERANDS_POOL_BYTE] = 2,
    [OPERANDS_POOL] = 3,   [OPERANDS_POOL_AND_BYTE] = 4, [OPERANDS_POOL_AND_SHORT] = 5,
    [OPERANDS_BRANCH] = 3, [OPERANDS_WIDE_BRANCH] = 5,   [OPERANDS_SWITCH] = 1,
    [OPERANDS_WIDE] = 4,
};

/* A wild offset wraps, and whoever checks the target refuses it. */
static int32_t wide_target(int32_t bci, const uint8_t *offset)
{
    return (int32_t)((uint32_t)bci + read_u4(offset));
}

static int32_t switch_operands_at(int32_t bci)
{
    return (bci + 4) & ~3;
}

static bool decode_switch(const Method *method, Bytecode *out)
{
    bool is_table = out->opcode == BC_tableswitch;
    int32_t start = switch_operands_at(out->bci), cases_at = start + (is_table ? 12 : 8);
    if (cases_at > method->bytecode_length)
        return false;

    const uint8_t *at = method->bytecode + start;
    int64_t count = (int32_t)read_u4(at + 4);
    if (is_table)
        count = (int32_t)read_u4(at + 8) - count + 1;
    int64_t end = cases_at + count * (is_table ? 4 : 8);
    if (count < (is_table ? 1 : 0) || end > method->bytecode_length)
        return false;
    out->operand = wide_target(out->bci, at);
    out->extra = (int32_t)count;
    out->next = (int32_t)end;
    return true;
}

static bool decode_wide(const Method *method, const uint8_t *at, Bytecode *out)
{
    if (at[1] >= OPCODE_COUNT)
        return false;
    out->opcode = at[1];
    out->operand = read_u2(at + 2);
    if (out->opcode != BC_iinc)
        return opcode_info[out->opcode].operands == OPERANDS_LOCAL;
    out->next += 2;
    if (out->next > method->bytecode_length)
        return false;
    out->extra = (int16_t)read_u2(at + 4);
    return true;
}

/* Turns iload_0 to aload_3, or the stores like them, into the form with an operand. */
static void expand_short_form(Bytecode *out, Opcode first_short, Opcode first_long)
{
    enum { SHORT_LOCALS = 4, TYPES = 5 };
    unsigned position = out->opcode - first_short;
    if (position < SHORT_LOCALS * TYPES) {
        out->opcode = first_long + position / SHORT_LOCALS;
        out->operand = (int32_t)(position % SHORT_LOCALS);
    }
}

bool bytecode_decode(const Method *method, int32_t bci, Bytecode *out)
{
    const uint8_t *at = method->bytecode + bci;
    if (bci >= method->bytecode_length || at[0] >= OPCODE_COUNT)
        return false;
    Operands operands = opcode_info[at[0]].operands;
    *out = (Bytecode){.opcode = at[0], .bci = bci, .next = bci + least_length[operands]};
    if (out->next > method->bytecode_length)
        return false;

    switch (operands) {
    case OPERANDS_NONE:
        expand_short_form(out, BC_iload_0, BC_iload);
        expand_short_form(out, BC_istore_0, BC_istore);
        break;
    case OPERANDS_BYTE:
        out->operand = (int32_t)(int8_t)at[1];
        break;
    case OPERANDS_SHORT:
        out->operand = (int16_t)read_u2(at + 1);
        break;
    case OPERANDS_INCREMENT:
        out->extra = (int32_t)(int8_t)at[2];
        out->operand = at[1];
        break;
    case OPERANDS_LOCAL:
    case OPERANDS_POOL_BYTE:
        out->operand = at[1];
        break;
    case OPERANDS_POOL_AND_BYTE:
    case OPERANDS_POOL_AND_SHORT:
        out->extra = at[3];
        out->operand = read_u2(at + 1);
        break;
    case OPERANDS_POOL:
        out->operand = read_u2(at + 1);
        if (out->opcode == BC_ldc_w || out->opcode == BC_ldc2_w)
            out->opcode = BC_ldc;
        break;
    case OPERANDS_BRANCH:
        out->operand = bci + (int16_t)read_u2(at + 1);
        break;
    case OPERANDS_WIDE_BRANCH:
        out->opcode = out->opcode == BC_goto_w ? BC_goto : BC_jsr;
        out->operand = wide_target(bci, at + 1);
        break;
    case OPERANDS_SWITCH:
        return decode_switch(method, out);
    case OPERANDS_WIDE:
        return decode_wide(method, at, out);
    }
    return true;
}

SwitchCase bytecode_switch_case(const Method *method, const Bytecode *instruction, int32_t index)
{
    const uint8_t *at = method->bytecode + switch_operands_at(instruction->bci);
    if (instruction->opcode == BC_tableswitch) {
        int32_t lowest = (int32_t)read_u4(at + 4);
        return (SwitchCase){lowest + index, wide_target(instruction->bci, at + 12 + (size_t)index * 4)};
    }
    const uint8_t *pair = at + 8 + (size_t)index * 8;
    return (SwitchCase){(int32_t)read_u4(pair), wide_target(instruction->bci, pair + 4)};
}

bool bytecode_falls_through(const Bytecode *instruction)
{
    Opcode opcode = instruction->opcode;
    return !(opcode >= BC_goto && opcode <= BC_return) && opcode != BC_athrow;
}

static JavaType type_of_effect(char letter)
{
    switch (letter) {
    case 'I':
        return TYPE_INT;
    case 'J':
        return TYPE_LONG;
    case 'F':
        return TYPE_FLOAT;
    case 'D':
        return TYPE_DOUBLE;
    case 'A':
        return TYPE_REFERENCE;
    default:
        return TYPE_VOID;
    }
}

Effect bytecode_effect(const Method *method, const Bytecode *bytecode)
{
    const ConstantPool *pool = &method->holder->pool;
    Opcode opcode = bytecode->opcode;
    unsigned index = (unsigned)bytecode->operand;
    switch (opcode) {
    case BC_ldc:
        return (Effect){0, pool_constant_type(pool, index)};
    case BC_pop:
    case BC_pop2:
        return (Effect){opcode == BC_pop ? 1 : 2, TYPE_VOID};
    case BC_getstatic ... BC_putfield: {
        JavaType type = type_of_letter(pool_member_descriptor(pool, index)->text[0]);
        int object = opcode >= BC_getfield;
        if (opcode == BC_getstatic || opcode == BC_getfield)
            return (Effect){object, type};
        return (Effect){object + (int)type_slots(type), TYPE_VOID};
    }
    case BC_invokevirtual ... BC_invokedynamic: {
        const char *descriptor = pool_member_descriptor(pool, index)->text;
        int receiver = opcode != BC_invokestatic && opcode != BC_invokedynamic;
        return (Effect){receiver + (int)descriptor_parameter_slots(descriptor),
                        type_of_letter(*descriptor_result(descriptor))};
    }
    case BC_multianewarray:
        return (Effect){bytecode->extra, TYPE_REFERENCE};
    default: {
        Effect effect = {0, type_of_effect(opcode_info[opcode].pushes[0])};
        for (const char *letter = opcode_info[opcode].pops; *letter != '\0'; letter++)
            effect.pops += *letter == 'J' || *letter == 'D' ? 2 : 1;
        return effect;
    }
    }
}
