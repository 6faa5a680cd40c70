/* loader/verifier/instructions.c: what each instruction needs in a frame, and leaves there (JVMS 4.10.1.9).
 * Where it goes next is the business of type_checking.c and type_inference.c. */
#include "loader/verifier/state.h"

/* The letters of core/opcodes.def. */
static Type type_of_effect(char letter)
{
    static const uint8_t kinds[] = {
        ['A' - 'A'] = KIND_ANY_REFERENCE, ['D' - 'A'] = KIND_DOUBLE, ['F' - 'A'] = KIND_FLOAT,
        ['I' - 'A'] = KIND_INT,           ['J' - 'A'] = KIND_LONG,
    };
    return kinds[letter - 'A'];
}

bool verifier_pop_other(Verifier *verifier, Type expected)
{
    TypeFrame *frame = &verifier->frame;
    if (frame->depth == 0)
        return verifier_refuse(verifier, &(Fault){.cause = CAUSE_UNDERFLOW}, "Operand stack underflow");
    return types_assignable(&verifier->types, frame->stack[--frame->depth], expected) ||
           verifier_refuse_type(verifier, popped(verifier), (Located){.type = expected},
                                "Bad type on operand stack");
}

/* Refuses the slot that was popped last. `expected` is top if no one type describes what would do. */
static COLD bool refuse_operand(Verifier *verifier, Opcode opcode, Type expected)
{
    Fault fault = {.cause = expected == KIND_TOP ? CAUSE_INVALID_TYPE : CAUSE_WRONG_TYPE,
                   .found = popped(verifier),
                   .expected = {.type = expected}};
    return verifier_refuse(verifier, &fault, "Bad type on operand stack in %s", opcode_info[opcode].name);
}

/* Like pop_value, but if both halves are wrong the message is about the first, as HotSpot's is. */
static bool pop_operand(Verifier *verifier, Type expected)
{
    bool second_fits = !is_category_2(expected) || pop_slot(verifier, second_half_of(expected));
    return pop_slot(verifier, expected) && second_fits;
}

static bool apply_listed_effect(Verifier *verifier, Opcode opcode)
{
    const OpcodeInfo *info = &opcode_info[opcode];
    for (int at = (int)sizeof info->pops - 2; at >= 0; at--) {
        if (info->pops[at] != '\0' && !pop_operand(verifier, type_of_effect(info->pops[at])))
            return false;
    }
    return info->pushes[0] == '\0' || push_value(verifier, type_of_effect(info->pushes[0]));
}

/* ---- Locals */

static COLD bool refuse_local_index(Verifier *verifier, int32_t index, const char *headline)
{
    return verifier_refuse(verifier, &(Fault){.cause = CAUSE_LOCAL_INDEX, .found = {.index = index}}, "%s",
                           headline);
}

static bool check_local(Verifier *verifier, int32_t index, Type expected)
{
    Type found = frame_local(&verifier->frame, index);
    if (likely(types_assignable(&verifier->types, found, expected)))
        return true;
    if (index >= verifier->method->max_locals)
        return refuse_local_index(verifier, index, "Local variable table overflow");
    return verifier_refuse_type(verifier, (Located){found, IN_LOCAL, index}, (Located){.type = expected},
                                "Bad local variable type");
}

static bool load_local(Verifier *verifier, int32_t index, Type expected)
{
    if (is_category_2(expected) && index + 1 >= verifier->frame.local_count)
        return refuse_local_index(verifier, index, "get long/double overflows locals");
    return check_local(verifier, index, expected) &&
           (!is_category_2(expected) || check_local(verifier, index + 1, second_half_of(expected))) &&
           push_value(verifier, verifier->frame.locals[index]);
}

static void set_local(Verifier *verifier, int32_t index, Type type)
{
    TypeFrame *frame = &verifier->frame;
    while (frame->local_count <= index)
        frame->locals[frame->local_count++] = KIND_TOP;

    /* Overwriting half of a long or double spoils the other half. */
    Type old = frame->locals[index];
    if (is_category_2(old) && frame_local(frame, index + 1) == second_half_of(old))
        frame->locals[index + 1] = KIND_TOP;
    if (is_second_half(old) && !is_second_half(type) && second_half_of(frame->locals[index - 1]) == old)
        frame->locals[index - 1] = KIND_TOP;
    frame->locals[index] = type;
    verifier->locals_changed |= type != old;
}

static bool store_local(Verifier *verifier, int32_t index, Type expected)
{
    TypeFrame *frame = &verifier->frame;
    if (expected == KIND_ANY_REFERENCE && frame->depth > 0 &&
        kind_of(frame->stack[frame->depth - 1]) == KIND_RETURN_ADDRESS)
        frame->depth--;
    else if (!pop_operand(verifier, expected))
        return false;

    if (index + is_category_2(expected) >= verifier->method->max_locals)
        return refuse_local_index(verifier, index, "Local variable table overflow");
    set_local(verifier, index, popped(verifier).type);
    if (is_category_2(expected))
        set_local(verifier, index + 1, second_half_of(expected));
    return true;
}

void verifier_replace_type(Verifier *verifier, Type from, Type to)
{
    TypeFrame *frame = &verifier->frame;
    for (int32_t index = 0; index < frame->local_count; index++) {
        if (frame->locals[index] == from)
            set_local(verifier, index, to);
    }
    for (int32_t index = 0; index < frame->depth; index++) {
        if (frame->stack[index] == from)
            frame->stack[index] = to;
    }
}

/* ---- Shuffling the stack */

/* Pops up to two slots, without splitting a long or double. */
static bool pop_whole_slots(Verifier *verifier, Opcode opcode, int32_t count)
{
    if (count < 2)
        return count == 0 || pop_slot(verifier, KIND_ANY_CATEGORY_1);
    if (!pop_slot(verifier, KIND_TOP))
        return false;
    Type upper = popped(verifier).type;
    if (is_second_half(upper))
        return pop_slot(verifier, KIND_ANY_CATEGORY_2);
    if (!types_assignable(&verifier->types, upper, KIND_ANY_CATEGORY_1))
        return refuse_operand(verifier, opcode, KIND_TOP);
    return pop_slot(verifier, KIND_ANY_CATEGORY_1);
}

static bool duplicate(Verifier *verifier, Opcode opcode)
{
    int32_t copied = bytecode_duplication(opcode).count, skipped = bytecode_duplication(opcode).under;
    if (!pop_whole_slots(verifier, opcode, copied) || !pop_whole_slots(verifier, opcode, skipped))
        return false;

    Type *base = verifier->frame.stack + verifier->frame.depth;
    verifier->frame.depth += copied + skipped;
    for (int32_t slot = 0; slot < copied; slot++) {
        if (!push_slot(verifier, KIND_TOP))
            return false;
    }
    for (int32_t slot = copied + skipped - 1; slot >= 0; slot--)
        base[slot + copied] = base[slot];
    for (int32_t slot = 0; slot < copied; slot++)
        base[slot] = base[copied + skipped + slot];
    return true;
}

static bool swap(Verifier *verifier)
{
    if (!pop_slot(verifier, KIND_ANY_CATEGORY_1))
        return false;
    Type upper = popped(verifier).type;
    if (!pop_slot(verifier, KIND_ANY_CATEGORY_1))
        return false;
    Type lower = popped(verifier).type;
    return push_slot(verifier, upper) && push_slot(verifier, lower);
}

/* ---- Arrays */

static Type primitive_array(char letter)
{
    return make_type(KIND_PRIMITIVE_ARRAY, 1, (uint32_t)letter);
}

/* Pops the index and the array of a load or store. Both families list their element types in one order. */
static bool pop_element_address(Verifier *verifier, Opcode opcode, Opcode first_of_family)
{
    if (!pop_slot(verifier, KIND_INT) || !pop_slot(verifier, KIND_ANY_REFERENCE))
        return false;
    Type array = popped(verifier).type;
    char element = "IJFDABCS"[opcode - first_of_family];
    if (array == KIND_NULL || array == primitive_array(element))
        return true;
    if (element == 'A')
        return is_reference_array(array) || refuse_operand(verifier, opcode, KIND_ANY_REFERENCE);
    if (element == 'B')
        return array == primitive_array('Z') || refuse_operand(verifier, opcode, KIND_TOP);
    return refuse_operand(verifier, opcode, primitive_array(element));
}

static bool load_element(Verifier *verifier, Opcode opcode)
{
    if (!pop_element_address(verifier, opcode, BC_iaload))
        return false;
    if (opcode != BC_aaload)
        return push_value(verifier, type_of_effect(opcode_info[opcode].pushes[0]));
    Type array = popped(verifier).type;
    return push_slot(verifier, array == KIND_NULL ? KIND_NULL : array - ONE_DIMENSION);
}

static bool store_element(Verifier *verifier, Opcode opcode)
{
    Type value = opcode == BC_aastore ? verifier->types.object : type_of_effect(opcode_info[opcode].pops[2]);
    return pop_operand(verifier, value) && pop_element_address(verifier, opcode, BC_iastore);
}

static bool measure_array(Verifier *verifier)
{
    if (!pop_slot(verifier, KIND_ANY_REFERENCE))
        return false;
    Type array = popped(verifier).type;
    if (array != KIND_NULL && dimensions_of(array) == 0)
        return refuse_operand(verifier, BC_arraylength, KIND_TOP);
    return push_slot(verifier, KIND_INT);
}

static bool create_array(Verifier *verifier, int32_t lengths, Type array)
{
    for (int32_t length = 0; length < lengths; length++) {
        if (!pop_slot(verifier, KIND_INT))
            return false;
    }
    return push_slot(verifier, array);
}

/* ---- The rest */

static Type constant_type(Types *types, int32_t index)
{
    switch (types->klass->pool.tags[index]) {
    case CONSTANT_INTEGER:
        return KIND_INT;
    case CONSTANT_FLOAT:
        return KIND_FLOAT;
    case CONSTANT_LONG:
        return KIND_LONG;
    case CONSTANT_DOUBLE:
        return KIND_DOUBLE;
    case CONSTANT_STRING:
        return types_named(types, "java/lang/String");
    case CONSTANT_CLASS:
        return types_named(types, "java/lang/Class");
    case CONSTANT_METHOD_HANDLE:
        return types_named(types, "java/lang/invoke/MethodHandle");
    case CONSTANT_METHOD_TYPE:
        return types_named(types, "java/lang/invoke/MethodType");
    default:
        return types_pool_signature(types, index)->result;
    }
}

static bool return_value(Verifier *verifier, Type expected)
{
    if (!pop_value(verifier, expected))
        return false;
    Located result = {.type = verifier->result, .place = IN_SIGNATURE};
    if (result.type == KIND_NOTHING)
        return verifier_refuse_type(verifier, popped(verifier), result,
                                    "Method does not expect a return value");
    return types_assignable(&verifier->types, popped(verifier).type, result.type) ||
           verifier_refuse_type(verifier, popped(verifier), result, "Bad return type");
}

static bool return_nothing(Verifier *verifier)
{
    if (verifier->result != KIND_NOTHING)
        return verifier_refuse(verifier, BAD_BYTECODE, "Method expects a return value");
    if (verifier->frame.this_uninitialized && (verifier->method->traits & METHOD_CONSTRUCTOR) != 0)
        return verifier_refuse(verifier, BAD_BYTECODE,
                               "Constructor must call super() or this() before return");
    return true;
}

/* Only type checking lets an uninitialised object be compared or locked. */
static bool pop_identity(Verifier *verifier)
{
    return pop_slot(verifier, verifier->types.inferring ? verifier->types.object : KIND_ANY_REFERENCE);
}

bool verifier_execute(Verifier *verifier, const Bytecode *instruction)
{
    Types *types = &verifier->types;
    Opcode opcode = instruction->opcode;
    int32_t operand = instruction->operand;
    switch (opcode) {
    case BC_aconst_null:
        return push_slot(verifier, KIND_NULL);
    case BC_ldc:
        return push_value(verifier, constant_type(types, operand));
    case BC_iload ... BC_aload:
        return load_local(verifier, operand, type_of_effect(opcode_info[opcode].pushes[0]));
    case BC_istore ... BC_astore:
        return store_local(verifier, operand, type_of_effect(opcode_info[opcode].pops[0]));
    case BC_iinc:
        return check_local(verifier, operand, KIND_INT);
    case BC_iaload ... BC_saload:
        return load_element(verifier, opcode);
    case BC_iastore ... BC_sastore:
        return store_element(verifier, opcode);
    case BC_pop:
    case BC_pop2:
        return pop_whole_slots(verifier, opcode, opcode == BC_pop ? 1 : 2);
    case BC_dup ... BC_dup2_x2:
        return duplicate(verifier, opcode);
    case BC_swap:
        return swap(verifier);
    case BC_if_acmpeq:
    case BC_if_acmpne:
        if (!pop_identity(verifier))
            return false;
        return pop_identity(verifier);
    case BC_monitorenter:
    case BC_monitorexit:
        return pop_identity(verifier);
    case BC_jsr:
    case BC_ret:
        /* Type inference deals with these itself, and type checking has no rule for them. */
        return verifier_refuse(verifier, BAD_BYTECODE, "Bad instruction: %x",
                               verifier->method->bytecode[instruction->bci]);
    case BC_ireturn ... BC_areturn:
        return return_value(verifier, type_of_effect(opcode_info[opcode].pops[0]));
    case BC_return:
        return return_nothing(verifier);
    case BC_athrow:
        return pop_slot(verifier, types->throwable);
    case BC_getstatic ... BC_putfield:
        return verifier_access_field(verifier, instruction);
    case BC_invokevirtual ... BC_invokedynamic:
        return verifier_invoke(verifier, instruction);
    case BC_new:
        return push_slot(verifier, make_type(KIND_UNINITIALIZED, 0, (uint32_t)instruction->bci));
    case BC_newarray:
        return create_array(verifier, 1, primitive_array(type_letter(operand)));
    case BC_anewarray:
        return create_array(verifier, 1, types_pool_class(types, operand) + ONE_DIMENSION);
    case BC_multianewarray:
        return create_array(verifier, instruction->extra, types_pool_class(types, operand));
    case BC_arraylength:
        return measure_array(verifier);
    case BC_checkcast:
        return pop_slot(verifier, types->object) && push_slot(verifier, types_pool_class(types, operand));
    case BC_instanceof:
        return pop_slot(verifier, types->object) && push_slot(verifier, KIND_INT);
    default:
        return apply_listed_effect(verifier, opcode);
    }
}
