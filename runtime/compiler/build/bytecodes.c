/* runtime/compiler/build/bytecodes.c: building one bytecode. */
#include "runtime/arithmetic.h"
#include "runtime/compiler/build/builder.h"
#include "runtime/compiler/helpers.h"

#include <math.h>

/* The opcodes that come in families list the types in this order. */
static const JavaType family_types[] = {TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE, TYPE_REFERENCE};

static IrNode *literal(Builder *b, const Bytecode *bytecode)
{
    int opcode = (int)bytecode->opcode;
    switch (opcode) {
    case BC_aconst_null:
        return null_constant(b);
    case BC_iconst_m1 ... BC_iconst_5:
        return int_constant(b, opcode - BC_iconst_0);
    case BC_lconst_0 ... BC_lconst_1:
        return long_constant(b, opcode - BC_lconst_0);
    case BC_fconst_0 ... BC_fconst_2:
        return ir_constant(b->graph, TYPE_FLOAT, slot_of_float((float)(opcode - BC_fconst_0)).j);
    case BC_dconst_0 ... BC_dconst_1:
        return ir_constant(b->graph, TYPE_DOUBLE, slot_of_double(opcode - BC_dconst_0).j);
    default:
        return int_constant(b, bytecode->operand);
    }
}

static IrNode *build_division(Builder *b, IrOperation operation, JavaType type, IrNode *dividend,
                              IrNode *divisor)
{
    if (!type_is_real(type)) {
        IrTest test = {IF_NOT_EQUAL, divisor, ir_constant(b->graph, type, 0)};
        if (may_speculate(b))
            speculate(b, test);
        else
            require(b, test, helper_zero_divisor, 0, NULL);
    } else if (operation == IR_REM) {
        IrNode *call = make(b, IR_CALL_PURE, type, dividend, divisor);
        call->function = type == TYPE_FLOAT ? (void (*)(void))fmodf : (void (*)(void))java_drem;
        return add(b, call);
    }
    return emit(b, operation, type, dividend, divisor);
}

static IrNode *build_arithmetic(Builder *b, Opcode opcode)
{
    static const IrOperation for_numbers[] = {IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_REM, IR_NEG};
    static const IrOperation for_integers[] = {IR_SHL, IR_SHR, IR_USHR, IR_AND, IR_OR, IR_XOR};
    bool is_bitwise = opcode >= BC_ishl;
    IrOperation operation =
        is_bitwise ? for_integers[(opcode - BC_ishl) / 2] : for_numbers[(opcode - BC_iadd) / 4];
    JavaType type = family_types[is_bitwise ? (opcode - BC_ishl) % 2 : (opcode - BC_iadd) % 4];
    IrNode *right = pop(b, is_bitwise && opcode < BC_iand ? TYPE_INT : type);
    if (operation == IR_NEG)
        return emit(b, IR_NEG, type, right);
    IrNode *left = pop(b, type);
    if (operation == IR_DIV || operation == IR_REM)
        return build_division(b, operation, type, left, right);
    return emit(b, operation, type, left, right);
}

static IrNode *build_conversion(Builder *b, Opcode opcode)
{
    static const JavaType narrow_types[] = {TYPE_BYTE, TYPE_CHAR, TYPE_SHORT};
    if (opcode >= BC_i2b)
        return emit_narrow(b, pop(b, TYPE_INT), narrow_types[opcode - BC_i2b]);
    IrNode *value = pop(b, family_types[(opcode - BC_i2l) / 3]);
    return emit(b, IR_CONVERT, bytecode_effect(b->activation->method, &b->activation->bytecode).pushes,
                value);
}

static IrNode *build_comparison(Builder *b, Opcode opcode)
{
    JavaType type = opcode == BC_lcmp ? TYPE_LONG : opcode <= BC_fcmpg ? TYPE_FLOAT : TYPE_DOUBLE;
    IrNode *right = pop(b, type), *left = pop(b, type), *compare = make(b, IR_COMPARE, TYPE_INT, left, right);
    compare->bits = opcode == BC_fcmpl || opcode == BC_dcmpl ? -1 : 1;
    return add(b, compare);
}

/* IrCondition begins in the order of the opcodes. */
static IrTest pop_test(Builder *b, Opcode opcode)
{
    if (opcode >= BC_ifnull)
        return (IrTest){opcode - BC_ifnull, pop(b, TYPE_REFERENCE), null_constant(b)};
    IrNode *right = opcode <= BC_ifle ? int_constant(b, 0) : pop(b, TYPE_INT);
    return (IrTest){(opcode - BC_ifeq) % (BC_if_icmpeq - BC_ifeq), pop(b, TYPE_INT), right};
}

static void duplicate(Activation *activation, Duplication duplication)
{
    IrNode **top = activation->values + activation->top,
           **bottom = top - duplication.count - duplication.under;
    memmove(bottom + duplication.count, bottom,
            sizeof(IrNode *) * (size_t)(duplication.count + duplication.under));
    memcpy(bottom, top, sizeof(IrNode *) * (size_t)duplication.count);
    activation->top += duplication.count;
}

void enter_monitor(Builder *b, IrNode *object, int32_t next_bci)
{
    Activation *activation = b->activation;
    int place = activation->lock_base + lock_count(activation);
    if (place == activation->stack_base)
        refuse(b, "it holds too many monitors");
    if (b->block == NULL)
        return;
    activation->values[place] = object;
    IrNode *enter = emit(b, IR_MONITOR_ENTER, TYPE_VOID, object);
    enter->state = b->checkpoint = state_at(b, RESUME_BEFORE, next_bci, activation->top);
}

void exit_newest_monitor(Builder *b)
{
    IrNode **newest = &b->activation->values[b->activation->lock_base + lock_count(b->activation) - 1];
    emit(b, IR_MONITOR_EXIT, TYPE_VOID, *newest);
    *newest = NULL;
}

static bool is_synchronized(const Method *method)
{
    return (method->access & ACC_SYNCHRONIZED) != 0;
}

/* The interpreter deals with monitors that are not exited in the reverse of their order. */
static void build_monitor_exit(Builder *b)
{
    const Activation *activation = b->activation;
    int locks = lock_count(activation);
    if (locks == is_synchronized(activation->method)) {
        end_with_deoptimization(b, checkpoint(b));
        return;
    }
    IrNode *object = pop(b, TYPE_REFERENCE), *newest = activation->values[activation->lock_base + locks - 1];
    if (ir_unrefined(object) != ir_unrefined(newest))
        speculate(b, (IrTest){IF_EQUAL, object, newest});
    exit_newest_monitor(b);
}

static void build_return(Builder *b)
{
    Activation *activation = b->activation;
    const Method *method = activation->method;
    if (lock_count(activation) != is_synchronized(method)) {
        end_with_deoptimization(b, checkpoint(b));
        return;
    }
    IrNode *result = method->result_type == TYPE_VOID ? NULL : pop(b, method->result_type);
    if (result != NULL && method->holder->space != vm->boot_space)
        result = emit_narrow(b, result, method->result_type); /* JVMS 6.5 ireturn */
    if (is_synchronized(method))
        exit_newest_monitor(b);
    if (activation->caller != NULL) {
        result_arrive(b, &activation->returned, result);
    } else {
        add(b, node_new(b, IR_RETURN, TYPE_VOID, result != NULL, &result));
        b->block = NULL;
    }
}

static bool is_linked(const Method *method, const Bytecode *bytecode)
{
    return (bytecode->opcode == BC_ldc && method->holder->pool.tags[bytecode->operand] <= CONSTANT_DOUBLE) ||
           profile_is_linked(method->profile, bytecode->bci);
}

/* Only the interpreter resolves. It does not for checkcast and instanceof of null, though (JVMS 6.5). */
static void build_unlinked(Builder *b, Opcode opcode)
{
    if (opcode != BC_checkcast && opcode != BC_instanceof) {
        end_with_deoptimization(b, checkpoint(b));
        return;
    }
    speculate(b, (IrTest){IF_EQUAL, pop(b, TYPE_REFERENCE), null_constant(b)});
    push(b, opcode == BC_checkcast ? null_constant(b) : int_constant(b, 0));
}

static void build_linked(Builder *b, const Bytecode *bytecode)
{
    const Method *method = b->activation->method;
    if (!is_linked(method, bytecode))
        build_unlinked(b, bytecode->opcode);
    else if (bytecode->opcode == BC_ldc)
        push(b, pool_constant(b, method->holder, (unsigned)bytecode->operand));
    else if (bytecode->opcode <= BC_putfield)
        build_field_access(b);
    else if (bytecode->opcode <= BC_invokedynamic)
        build_call(b);
    else
        build_class_use(b);
}

void build_bytecode(Builder *b)
{
    Activation *activation = b->activation;
    const Bytecode *bytecode = &activation->bytecode;
    IrNode **locals = activation->values;
    Opcode opcode = bytecode->opcode;

    /* A guard on the result resumes here, so that the result itself need not be computed for its state. */
    if ((opcode >= BC_lcmp && opcode <= BC_dcmpg) || opcode == BC_instanceof)
        checkpoint(b);
    switch (opcode) {
    case BC_nop:
        break;
    case BC_aconst_null ... BC_sipush:
        push(b, literal(b, bytecode));
        break;
    case BC_iload ... BC_aload:
        push(b, locals[bytecode->operand]);
        break;
    case BC_istore ... BC_astore:
        activation->top -= (int)type_slots(family_types[opcode - BC_istore]);
        locals[bytecode->operand] = activation->values[activation->top];
        break;
    case BC_iinc:
        locals[bytecode->operand] =
            emit(b, IR_ADD, TYPE_INT, locals[bytecode->operand], int_constant(b, bytecode->extra));
        break;
    case BC_iaload ... BC_saload:
    case BC_iastore ... BC_sastore:
        build_element_access(b);
        break;
    case BC_pop:
    case BC_pop2:
        activation->top -= opcode == BC_pop ? 1 : 2;
        break;
    case BC_dup ... BC_dup2_x2:
        duplicate(activation, bytecode_duplication(opcode));
        break;
    case BC_swap:
        duplicate(activation, bytecode_duplication(BC_dup_x1));
        activation->top--;
        break;
    case BC_iadd ... BC_lxor:
        push(b, build_arithmetic(b, opcode));
        break;
    case BC_i2l ... BC_i2s:
        push(b, build_conversion(b, opcode));
        break;
    case BC_lcmp ... BC_dcmpg:
        push(b, build_comparison(b, opcode));
        break;
    case BC_ifeq ... BC_if_acmpne:
    case BC_ifnull:
    case BC_ifnonnull:
        build_conditional(b, pop_test(b, opcode));
        break;
    case BC_goto:
        go_to(b, bytecode->operand);
        break;
    case BC_tableswitch:
    case BC_lookupswitch:
        build_switch(b, pop(b, TYPE_INT));
        break;
    case BC_ireturn ... BC_return:
        build_return(b);
        break;
    case BC_newarray:
        push(b, emit_new_array(b, vm->known.arrays[bytecode->operand], pop(b, TYPE_INT)));
        break;
    case BC_arraylength:
        push(b, emit(b, IR_ARRAY_LENGTH, TYPE_INT, check_null(b, pop(b, TYPE_REFERENCE))));
        break;
    case BC_athrow:
        throw_value(b, check_null(b, pop(b, TYPE_REFERENCE)));
        break;
    case BC_monitorenter:
        enter_monitor(b, check_null(b, pop(b, TYPE_REFERENCE)), bytecode->next);
        break;
    case BC_monitorexit:
        build_monitor_exit(b);
        break;
    default:
        build_linked(b, bytecode);
    }
}
