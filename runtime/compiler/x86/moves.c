/* runtime/compiler/x86/moves.c: where values are, and moving them about. */
#include "runtime/compiler/x86/generator.h"

static const Use *find_use(const Generator *g, const IrNode *node)
{
    for (unsigned index = 0; index < g->step->use_count; index++) {
        if (g->step->uses[index].value->node == node)
            return &g->step->uses[index];
    }
    return NULL;
}

bool is_folded(const Generator *g, const IrNode *node)
{
    return !ir_is_constant(node) && node->operation != IR_THREAD && find_use(g, node) == NULL;
}

Register register_of(const Generator *g, const IrNode *node)
{
    if (node->operation == IR_THREAD)
        return THREAD_REGISTER;
    const Use *use = find_use(g, node);
    vm_check(use != NULL && use->where != AT_HOME);
    return use->where;
}

Operand home_of(const Generator *g, const IrNode *node)
{
    if (node->operation == IR_THREAD)
        return in_register(THREAD_REGISTER);
    if (!ir_is_constant(node)) {
        vm_check(g->program.values[node->id]->slot != NO_SLOT);
        return at_position(g, g->first_position + g->program.values[node->id]->slot);
    }
    return node->type == TYPE_REFERENCE && node->bits != 0 ? at_address(&g->cells[node->bits - 1])
                                                           : immediate(node->bits);
}

static Operand place_of(const Generator *g, const Value *value, Register where)
{
    return where != AT_HOME ? in_register(where) : home_of(g, value->node);
}

Operand source_of(Generator *g, const IrNode *node)
{
    const Use *use = find_use(g, node);
    if (use != NULL)
        return place_of(g, use->value, use->where);
    return ir_is_constant(node) || node->operation == IR_THREAD ? home_of(g, node) : address_of(g, node);
}

Operand operand_of(Generator *g, const IrNode *node)
{
    Operand operand = source_of(g, node);
    return operand.kind == OPERAND_IMMEDIATE && !is_immediate(node) ? asm_literal(g->a, (uint64_t)node->bits)
                                                                    : operand;
}

static bool is_real_register(Operand operand)
{
    return operand.kind == OPERAND_REGISTER && operand.base >= XMM0;
}

static bool is_same_place(Operand first, Operand second)
{
    return first.kind == second.kind && first.base == second.base && first.index == second.index &&
           first.value == second.value;
}

static void load_real(Assembler *a, Width width, Register to, Operand from)
{
    if (from.kind == OPERAND_IMMEDIATE && from.value == 0)
        asm_vex(a, VEX_XORPS, false, to, to, in_register(to));
    else if (is_real_register(from))
        asm_vex(a, VEX_MOVAPS, false, to, NO_REGISTER, from);
    else if (from.kind == OPERAND_REGISTER)
        asm_vex(a, VEX_MOVD_IN, width == QWORD, to, NO_REGISTER, from);
    else
        asm_vex(a, scalar(REAL_LOAD, width), false, to, NO_REGISTER,
                is_memory(from) ? from : asm_literal(a, (uint64_t)from.value));
}

static void store_real(Assembler *a, Width width, Operand to, Register from)
{
    if (is_memory(to))
        asm_vex(a, scalar(REAL_STORE, width), false, from, NO_REGISTER, to);
    else
        asm_vex(a, VEX_MOVD_OUT, width == QWORD, from, NO_REGISTER, to);
}

void emit_move(Generator *g, JavaType type, Operand to, Operand from)
{
    Assembler *a = g->a;
    Width width = type_width(type);
    bool is_large = from.kind == OPERAND_IMMEDIATE && width == QWORD && !fits_32_bits(from.value);
    if (is_same_place(to, from))
        return;
    if (is_real_register(to)) {
        load_real(a, width, to.base, from);
    } else if (is_real_register(from)) {
        store_real(a, width, to, from.base);
    } else if (is_memory(to) && (is_memory(from) || is_large)) {
        load_real(a, width, REAL_SCRATCH, from);
        store_real(a, width, to, REAL_SCRATCH);
    } else if (!is_memory(to) && from.kind == OPERAND_IMMEDIATE && from.value == 0) {
        asm_alu(a, ALU_XOR, DWORD, to, to);
    } else {
        asm_move(a, width, to, from);
    }
}

static bool is_still_read(const Transfer *transfers, size_t count, size_t except)
{
    for (size_t index = 0; index < count; index++) {
        if (index != except && is_same_place(transfers[index].from, transfers[except].to))
            return true;
    }
    return false;
}

/* Only cycles are left, so each place is read by just one of the transfers. */
static void break_cycle(Generator *g, Transfer *transfer)
{
    emit_move(g, transfer->type, in_register(SCRATCH), transfer->from);
    transfer->from = in_register(SCRATCH);
}

static void emit_transfer(Generator *g, const Transfer *transfer)
{
    emit_move(g, transfer->type, transfer->to, transfer->from);
    if (transfer->decodes)
        asm_op(g->a, X86_LEA, QWORD, transfer->to.base, in_object(transfer->to.base, 0));
}

void emit_transfers(Generator *g, Transfer *transfers, size_t count)
{
    while (count > 0) {
        size_t before = count;
        for (size_t index = count; index-- > 0;) {
            Transfer *transfer = &transfers[index];
            if (is_same_place(transfer->to, transfer->from) || !is_still_read(transfers, count, index)) {
                emit_transfer(g, transfer);
                *transfer = transfers[--count];
            }
        }
        if (count == before)
            break_cycle(g, transfers);
    }
}

static Transfer transfer_of(const Generator *g, const Move *move)
{
    bool decodes = is_decoded(move->source->node) && move->from == AT_HOME;
    return (Transfer){place_of(g, move->target, move->to), place_of(g, move->source, move->from),
                      decodes ? TYPE_REFERENCE : move->target->node->type, decodes};
}

void emit_moves_in_turn(Generator *g, const Move *moves)
{
    for (; moves != NULL; moves = moves->next) {
        Transfer transfer = transfer_of(g, moves);
        emit_transfer(g, &transfer);
    }
}

void emit_moves_at_once(Generator *g, const Move *moves)
{
    size_t count = 0;
    for (const Move *move = moves; move != NULL; move = move->next)
        count++;
    if (count == 0)
        return;
    Transfer *transfers = scratch_array(&g->program.graph->scratch, Transfer, count);
    for (size_t index = 0; index < count; index++, moves = moves->next)
        transfers[index] = transfer_of(g, moves);
    emit_transfers(g, transfers, count);
}

void reload_addresses(Generator *g)
{
    const Holding *holding = g->step->holding;
    Value *const *next = holding->values;
    for (RegisterSet rest = holding->occupied; rest != 0; rest &= rest - 1, next++) {
        if (is_decoded((*next)->node))
            emit_moves_in_turn(g, &(Move){NULL, *next, *next, AT_HOME, lowest_register(rest)});
    }
}
