/* runtime/interpreter/translator/bytecodes.c: translating one bytecode. */
#include "runtime/interpreter/translator/translator.h"
#include "runtime/resolve.h"

static void translate_literal(Translator *t, const Bytecode *bytecode, JavaType type)
{
    int opcode = (int)bytecode->opcode;
    Slot value = slot_of_long(bytecode->operand);
    if (opcode >= BC_iconst_m1 && opcode <= BC_iconst_5)
        value.j = opcode - BC_iconst_0;
    else if (type == TYPE_LONG)
        value.j = opcode - BC_lconst_0;
    else if (type == TYPE_FLOAT)
        value = slot_of_float((float)(opcode - BC_fconst_0));
    else if (type == TYPE_DOUBLE)
        value.d = opcode - BC_dconst_0;
    push_constant(t, type, value.j);
}

static void translate_element(Translator *t, Opcode opcode, Effect effect)
{
    /* In the order of the opcodes: int, long, float, double, reference, byte, char, short. */
    static const Operation loads[] = {OP_load_32, OP_load_64, OP_load_32,   OP_load_64,
                                      OP_load_32, OP_load_8,  OP_load_char, OP_load_short};
    static const Operation stores[] = {OP_store_32,        OP_store_64, OP_store_32, OP_store_64,
                                       OP_store_reference, OP_store_8,  OP_store_16, OP_store_16};
    bool is_store = opcode >= BC_iastore;
    int first = t->top - effect.pops, array = operand_slot(t, first), index = operand_slot(t, first + 1);
    int value = is_store ? operand_slot(t, first + 2) : 0;
    Operation operation = is_store ? stores[opcode - BC_iastore] : loads[opcode - BC_iaload];
    if (elements_are_watched(t->activation->method))
        operation += is_store ? OP_watch_store_8 - OP_store_8 : OP_watch_load_8 - OP_load_8;

    Node *node;
    if (is_store) {
        const Class *special = vm->known.arrays[opcode == BC_aastore ? TYPE_REFERENCE : TYPE_BOOLEAN];
        node = emit_plan(t, (Plan){.operation = operation, .x = index, .y = (int32_t)special->index}, array,
                         value);
    } else {
        node = emit_operation(t, operation, 0, array, index);
    }
    push_result(t, node, first, opcode == BC_caload ? TYPE_CHAR : effect.pushes);
}

/* Emits the prelude, and returns the plan of the instruction itself. */
static Plan begin_linked(Translator *t, const Bytecode *bytecode)
{
    const Method *method = t->activation->method;
    Linkage linkage = {{.operation = link_has_prelude(bytecode->opcode) ? OP_link : OP_nop},
                       {.operation = OP_link}};
    if (profile_is_linked(method->profile, bytecode->bci))
        linkage = link_plan(method, bytecode, t->tier);
    if (linkage.prelude.operation != OP_nop)
        emit_plan(t, linkage.prelude, 0, 0);
    return linkage.main;
}

/* A field of an inlined getter's or setter's receiver is null-checked anyway, so the call's own check can go.
 * The access then reports the call as its place. */
static void absorb_null_check(Translator *t, Node *access, int object)
{
    Node *check = access->previous;
    if (check != NULL && check->plan.operation == OP_null_check && check->b == object &&
        access->plan.operation != OP_link && probes.access == NULL) {
        access->info.scope = check->info.scope;
        access->info.bci = check->info.bci;
        node_remove(t->run, check);
    }
}

/* For the bytecodes that name the pool, calls apart. Their operands are placed before it is known what they
 * will become, so nothing may be emitted between a prelude and its instruction. */
static void translate_linked(Translator *t, const Bytecode *bytecode, Effect effect)
{
    Opcode opcode = bytecode->opcode;
    int first = t->top - effect.pops, a = 0, b = 0;
    if (opcode == BC_multianewarray)
        bring_range_home(t, first, t->top);
    if (opcode == BC_putfield)
        a = operand_slot(t, first);
    if (effect.pops != 0)
        b = operand_slot(t, opcode == BC_putfield ? first + 1 : first);

    Plan plan = begin_linked(t, bytecode);
    if (plan.operation == OP_constant) {
        push_constant(t, effect.pushes, plan.x);
        return;
    }
    if (opcode == BC_checkcast) {
        const Class *exact = exact_class(t, first);
        if (plan.operation == OP_link || exact == NULL || !class_is_subtype(exact, plan.address))
            emit_plan(t, plan, b, b);
        return;
    }

    Node *node = emit_plan(t, plan, a, b);
    if (opcode == BC_getfield || opcode == BC_putfield)
        absorb_null_check(t, node, opcode == BC_getfield ? b : a);
    push_result(t, node, first, effect.pushes);
    if (opcode == BC_new) {
        t->values[first].nonnull = true;
        t->values[first].exact = plan.address;
    }
}

static void translate_constant(Translator *t, const Bytecode *bytecode, Effect effect)
{
    const ConstantPool *pool = &t->activation->method->holder->pool;
    if (pool->tags[bytecode->operand] <= CONSTANT_DOUBLE)
        push_constant(t, effect.pushes, (int64_t)pool->entries[bytecode->operand].bits);
    else
        translate_linked(t, bytecode, effect);
}

static void translate_unary(Translator *t, Plan plan, JavaType result)
{
    int first = t->top - 1, b = operand_slot(t, first);
    push_result(t, emit_plan(t, plan, 0, b), first, result);
}

static bool fits(int64_t bits, JavaType type)
{
    int32_t value = (int32_t)bits;
    switch (type) {
    case TYPE_BOOLEAN:
        return value == 0 || value == 1;
    case TYPE_BYTE:
        return value == (int8_t)value;
    case TYPE_CHAR:
        return value == (uint16_t)value;
    default:
        return value == (int16_t)value;
    }
}

static bool is_known_to_fit(const Translator *t, int position, JavaType type)
{
    if (t->values[position].type == type)
        return true;
    if (is_constant(t, position))
        return fits(t->values[position].bits, type);
    if (t->values[position].whereabouts != AT_HOME || t->producers.nodes == NULL ||
        t->producers.position != position)
        return false;
    for (const Node *node = t->producers.nodes; node != NULL; node = node->next_producer) {
        if (node->plan.operation != OP_constant || !fits(node->plan.x, type))
            return false;
    }
    return true;
}

/* ireturn narrows to the declared type (JVMS 6.5). The JDK's own classes never depend on it. */
static void narrow_result(Translator *t, const Method *method)
{
    JavaType type = method->result_type;
    if (type == TYPE_INT || method->holder->space == vm->boot_space || is_known_to_fit(t, t->top - 1, type))
        return;
    Plan plan = {.operation = OP_iand_k, .x = type == TYPE_BOOLEAN ? 1 : UINT16_MAX};
    if (type == TYPE_BYTE || type == TYPE_SHORT)
        plan.operation = type == TYPE_BYTE ? OP_i2b : OP_i2s;
    translate_unary(t, plan, type);
}

static void return_from_inlined(Translator *t, int position, JavaType type)
{
    Activation *activation = t->activation;
    /* The result takes the place of the first parameters, which the callee's other blocks still need. */
    Value displaced[] = {t->values[activation->base], t->values[activation->base + 1]};
    if (type != TYPE_VOID) {
        Value value = t->values[position];
        bool outlives_callee = value.whereabouts == AS_CONSTANT ||
                               (value.whereabouts == AS_ALIAS && value.source < activation->base);
        if (activation->result_may_be_lazy && outlives_callee)
            activation->result = value;
        else
            value_assign(t, activation->base, position);
    }
    jump_to(t, activation->exit, false);
    value_set(t, activation->base, displaced[0]);
    value_set(t, activation->base + 1, displaced[1]);
}

void translate_return(Translator *t, JavaType type)
{
    const Activation *activation = t->activation;
    const Method *method = activation->method;
    int position = t->top - (int)type_slots(type);
    if (activation->caller != NULL) {
        return_from_inlined(t, position, type);
        return;
    }

    if (returns_are_watched(method))
        emit_operation(t, OP_watch_return, 0, type == TYPE_VOID ? 0 : operand_slot(t, position), 0);
    bool is_synchronized = (method->access & ACC_SYNCHRONIZED) != 0;
    if (is_synchronized || activation->flow.has_monitors)
        emit_operation(t, OP_leave_monitors, 0, 0, is_synchronized);
    if (type == TYPE_VOID)
        emit_operation(t, OP_return_void, 0, 0, 0);
    else if (is_constant(t, position))
        emit_operation(t, OP_return_k, 0, 0, t->values[position].bits);
    else
        emit_operation(t, OP_return, 0, operand_slot(t, position), 0);
}

static void translate_increment(Translator *t, int local, int32_t amount)
{
    protect_aliases(t, local);
    emit_operation(t, OP_iadd_k, home_slot(t, local), home_slot(t, local), amount);
    value_set(t, local, (Value){.type = TYPE_INT});
}

void translate_bytecode(Translator *t)
{
    Activation *activation = t->activation;
    const Bytecode *bytecode = &activation->bytecode;
    Opcode opcode = bytecode->opcode;
    Effect effect = bytecode_effect(activation->method, bytecode);
    int local = activation->base + bytecode->operand;

    switch (opcode) {
    case BC_aconst_null ... BC_sipush:
        translate_literal(t, bytecode, effect.pushes);
        break;
    case BC_ldc:
        translate_constant(t, bytecode, effect);
        break;
    case BC_iload ... BC_aload:
        push_copy(t, local, effect.pushes);
        break;
    case BC_istore ... BC_astore:
        if (effect.pops == 2)
            protect_aliases(t, local + 1);
        value_assign(t, local, t->top - effect.pops);
        pop_to(t, t->top - effect.pops);
        break;
    case BC_iinc:
        translate_increment(t, local, bytecode->extra);
        break;
    case BC_iaload ... BC_saload:
    case BC_iastore ... BC_sastore:
        translate_element(t, opcode, effect);
        break;
    case BC_nop:
    case BC_pop:
    case BC_pop2:
        pop_to(t, t->top - effect.pops);
        break;
    case BC_dup ... BC_dup2_x2:
        operands_duplicate(t, bytecode_duplication(opcode));
        break;
    case BC_swap:
        operands_swap(t);
        break;
    case BC_iadd ... BC_lxor:
    case BC_i2l ... BC_i2s:
        translate_arithmetic(t, effect);
        break;
    case BC_lcmp ... BC_dcmpg:
        translate_comparison(t, effect);
        break;
    case BC_ifeq ... BC_if_acmpne:
    case BC_ifnull:
    case BC_ifnonnull:
        translate_branch(t, effect);
        break;
    case BC_goto:
        jump_to_block(t, flow_block(&activation->flow, activation->block, bytecode->operand));
        break;
    case BC_jsr:
        push_constant(t, TYPE_INT, bytecode->next);
        jump_to_block(t, activation->block->jump);
        break;
    case BC_ret:
        jump_to_block(t, activation->block->jump);
        break;
    case BC_tableswitch:
    case BC_lookupswitch:
        translate_switch(t);
        break;
    case BC_ireturn ... BC_return:
        if (opcode == BC_ireturn)
            narrow_result(t, activation->method);
        translate_return(t, activation->method->result_type);
        break;
    case BC_invokevirtual ... BC_invokedynamic:
        translate_call(t, effect);
        break;
    case BC_newarray:
        translate_unary(t, link_plan_allocation(OP_new_array, vm->known.arrays[bytecode->operand]),
                        TYPE_REFERENCE);
        break;
    case BC_arraylength:
        translate_unary(t, (Plan){.operation = OP_array_length}, TYPE_INT);
        break;
    case BC_athrow:
        translate_unary(t, (Plan){.operation = OP_throw}, TYPE_VOID);
        break;
    case BC_monitorenter:
    case BC_monitorexit:
        translate_unary(t,
                        (Plan){.operation = opcode == BC_monitorenter ? OP_monitor_enter : OP_monitor_exit},
                        TYPE_VOID);
        break;
    default:
        translate_linked(t, bytecode, effect);
    }
}
