/* loader/verifier/operands.c: the static constraints on an instruction's operands (JVMS 4.9.1). */
#include "loader/verifier/state.h"

/* The first class file versions that allow these. */
#define CLASS_CONSTANT_VERSION 49
#define FREE_PADDING_VERSION 51
#define INTERFACE_CALL_VERSION 52

#define MOST_ARGUMENT_SLOTS 255

#define TAG(name) (1U << CONSTANT_##name)

static bool refuse_entry(Verifier *verifier, const char *format, int32_t index)
{
    Text name = {0};
    class_print_name(&name, verifier->types.klass);
    verifier_refuse(verifier, &(Fault){.cause = CAUSE_POOL_INDEX, .found = {.index = index}}, format, index,
                    text_chars(&name));
    text_release(&name);
    return false;
}

/* `tags` has a bit for each ConstantTag that will do. */
static bool check_entry(Verifier *verifier, int32_t index, unsigned tags)
{
    const ConstantPool *pool = &verifier->types.klass->pool;
    if (unlikely(index == 0 || index >= pool->count))
        return refuse_entry(verifier, "Illegal constant pool index %d in class %s", index);
    if (unlikely((tags & 1U << pool->tags[index]) == 0))
        return refuse_entry(verifier, "Illegal type at constant pool entry %d in class %s", index);
    return true;
}

static bool check_constant(Verifier *verifier, const Bytecode *instruction)
{
    const Class *klass = verifier->types.klass;
    bool two_slots = verifier->method->bytecode[instruction->bci] == BC_ldc2_w;
    unsigned tags = TAG(INTEGER) | TAG(FLOAT) | TAG(STRING) | TAG(METHOD_HANDLE) | TAG(METHOD_TYPE);
    if (klass->major_version >= CLASS_CONSTANT_VERSION)
        tags |= TAG(CLASS);
    if (two_slots)
        tags = TAG(LONG) | TAG(DOUBLE);

    int32_t index = instruction->operand;
    if (index < klass->pool.count && klass->pool.tags[index] == CONSTANT_DYNAMIC &&
        is_category_2(types_pool_signature(&verifier->types, index)->result) == two_slots)
        return true;
    return check_entry(verifier, index, tags);
}

static Type member_holder(Verifier *verifier, const Bytecode *instruction)
{
    return types_pool_class(&verifier->types,
                            verifier->types.klass->pool.entries[instruction->operand].first);
}

static bool check_instance_field(Verifier *verifier, const Bytecode *instruction)
{
    if (!check_entry(verifier, instruction->operand, TAG(FIELDREF)))
        return false;
    if (verifier->types.inferring || dimensions_of(member_holder(verifier, instruction)) == 0)
        return true;
    return refuse_entry(verifier, "Expecting reference to class at constant pool index %d in class %s",
                        instruction->operand);
}

static bool is_direct_supertype(const Verifier *verifier, Type type)
{
    const Types *types = &verifier->types;
    for (unsigned index = 0; index < types->klass->interface_count; index++) {
        if (types_is_named(types, type, types->klass->interfaces[index]->name))
            return true;
    }
    return types->klass->super != NULL && types_is_named(types, type, types->klass->super->name);
}

/* A call without dispatch may only reach this class, a superclass or a direct superinterface. */
static bool check_special_holder(Verifier *verifier, const Bytecode *instruction)
{
    Types *types = &verifier->types;
    Type holder = member_holder(verifier, instruction);
    if (holder == types->this_type || (!types->inferring && is_direct_supertype(verifier, holder)))
        return true;
    if (types->inferring ? verifier_superclass_named(verifier, holder) == NULL
                         : !types_assignable(types, types->this_type, holder))
        return verifier_refuse(
            verifier, BAD_BYTECODE,
            "Bad invokespecial instruction: current class isn't assignable to reference class.");
    if (types->klass->pool.tags[instruction->operand] == CONSTANT_INTERFACE_METHODREF)
        return verifier_refuse(verifier, BAD_BYTECODE,
                               "Bad invokespecial instruction: interface method %s superinterface.",
                               JDK_INDIRECT_SUPERINTERFACE);
    return true;
}

static unsigned callable_tags(const Class *klass, Opcode opcode)
{
    if (opcode == BC_invokedynamic)
        return TAG(INVOKE_DYNAMIC);
    if (opcode == BC_invokeinterface)
        return TAG(INTERFACE_METHODREF);
    if (opcode == BC_invokevirtual || klass->major_version < INTERFACE_CALL_VERSION)
        return TAG(METHODREF);
    return TAG(METHODREF) | TAG(INTERFACE_METHODREF);
}

static bool check_call(Verifier *verifier, const Bytecode *instruction)
{
    const Class *klass = verifier->types.klass;
    Opcode opcode = instruction->opcode;
    if (!check_entry(verifier, instruction->operand, callable_tags(klass, opcode)))
        return false;

    const uint8_t *bytes = verifier->method->bytecode + instruction->bci;
    unsigned slots = types_pool_signature(&verifier->types, instruction->operand)->parameter_slots;
    if (opcode == BC_invokeinterface && bytes[3] != slots + 1)
        return verifier_refuse(verifier, BAD_BYTECODE, "Inconsistent args count operand in invokeinterface");
    if (opcode == BC_invokeinterface && bytes[4] != 0)
        return verifier_refuse(verifier, BAD_BYTECODE, "Fourth operand byte of invokeinterface must be zero");
    if (opcode == BC_invokedynamic && (bytes[3] != 0 || bytes[4] != 0))
        return verifier_refuse(verifier, BAD_BYTECODE,
                               "Third and fourth operand bytes of invokedynamic must be zero");
    if (slots > MOST_ARGUMENT_SLOTS)
        return verifier_refuse(verifier, BAD_BYTECODE, "Too many arguments in method signature");

    const Symbol *name = pool_member_name(&klass->pool, instruction->operand);
    if (name->text[0] == '<')
        return (opcode == BC_invokespecial && symbol_is(name, "<init>")) ||
               verifier_refuse(verifier, BAD_BYTECODE, "Illegal call to internal method");
    return opcode != BC_invokespecial || check_special_holder(verifier, instruction);
}

static bool check_allocation(Verifier *verifier, const Bytecode *instruction)
{
    int32_t index = instruction->operand;
    if (!check_entry(verifier, index, TAG(CLASS)))
        return false;
    Type type = types_pool_class(&verifier->types, index);
    int32_t dimensions = (int32_t)dimensions_of(type);
    Fault fault = {.cause = CAUSE_INVALID_TYPE, .found = {type, IN_POOL, index}};

    if (instruction->opcode == BC_new)
        return dimensions == 0 || verifier_refuse(verifier, &fault, "Illegal new instruction");
    if (instruction->opcode == BC_anewarray)
        return dimensions < MOST_DIMENSIONS ||
               verifier_refuse(verifier, BAD_BYTECODE,
                               "Illegal anewarray instruction, array has more than 255 dimensions");
    if (dimensions == 0)
        return verifier_refuse(verifier, &fault, "Illegal constant pool index in multianewarray instruction");
    return (instruction->extra > 0 && instruction->extra <= dimensions) ||
           verifier_refuse(verifier, BAD_BYTECODE, "Illegal dimension in multianewarray instruction: %d",
                           instruction->extra);
}

static bool check_switch(Verifier *verifier, const Bytecode *instruction)
{
    const Method *method = verifier->method;
    if (method->holder->major_version < FREE_PADDING_VERSION) {
        for (int32_t at = instruction->bci + 1; at % 4 != 0; at++) {
            if (method->bytecode[at] != 0)
                return verifier_refuse(verifier, BAD_BYTECODE,
                                       "Nonzero padding byte in lookupswitch or tableswitch");
        }
    }
    for (int32_t index = 1; instruction->opcode == BC_lookupswitch && index < instruction->extra; index++) {
        if (bytecode_switch_case(method, instruction, index - 1).key >=
            bytecode_switch_case(method, instruction, index).key)
            return verifier_refuse(verifier, BAD_BYTECODE, "Bad lookupswitch instruction");
    }
    return true;
}

bool verifier_check_operands(Verifier *verifier, const Bytecode *instruction)
{
    switch (instruction->opcode) {
    case BC_ldc:
        return check_constant(verifier, instruction);
    case BC_getstatic:
    case BC_putstatic:
        return check_entry(verifier, instruction->operand, TAG(FIELDREF));
    case BC_getfield:
    case BC_putfield:
        return check_instance_field(verifier, instruction);
    case BC_invokevirtual ... BC_invokedynamic:
        return check_call(verifier, instruction);
    case BC_new:
    case BC_anewarray:
    case BC_multianewarray:
        return check_allocation(verifier, instruction);
    case BC_newarray:
        return (instruction->operand >= TYPE_BOOLEAN && instruction->operand <= TYPE_LONG) ||
               verifier_refuse(verifier, BAD_BYTECODE, "Illegal newarray instruction");
    case BC_checkcast:
    case BC_instanceof:
        return check_entry(verifier, instruction->operand, TAG(CLASS));
    case BC_tableswitch:
    case BC_lookupswitch:
        return check_switch(verifier, instruction);
    default:
        return true;
    }
}
