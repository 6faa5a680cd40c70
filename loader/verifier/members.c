/* loader/verifier/members.c: the rules for fields, calls and constructors, with the protected check
 * (JVMS 4.10.1.8). */
#include "loader/loader.h"
#include "loader/verifier/state.h"

typedef struct Member {
    Type holder;
    int32_t index; /* In the pool. */
    const Symbol *name, *descriptor;
} Member;

static Member member_at(Verifier *verifier, int32_t index)
{
    const ConstantPool *pool = &verifier->types.klass->pool;
    return (Member){types_pool_class(&verifier->types, pool->entries[index].first), index,
                    pool_member_name(pool, index), pool_member_descriptor(pool, index)};
}

const Class *verifier_superclass_named(const Verifier *verifier, Type type)
{
    const Class *super = verifier->types.klass->super;
    while (super != NULL && !types_is_named(&verifier->types, type, super->name))
        super = super->super;
    return super;
}

/* Whether the nearest declaration of `member`, from `klass` upward, is protected and in another package. */
static bool is_foreign_protected(const Class *accessor, const Class *klass, const Member *member)
{
    for (; klass != NULL; klass = klass->super) {
        if (member->descriptor->text[0] == '(') {
            const Method *method = class_declared_method(klass, member->name, member->descriptor);
            if (method != NULL)
                return (method->access & ACC_PROTECTED) != 0 && !class_same_package(accessor, klass);
        } else {
            const Field *field = class_declared_field(klass, member->name, member->descriptor);
            if (field != NULL)
                return (field->access & ACC_PROTECTED) != 0 && !class_same_package(accessor, klass);
        }
    }
    return false;
}

/* A protected member that a superclass in another package declares may be used only on objects of the
 * current class. Returns false, with nothing recorded, if `object` is not known to be one. */
static bool passes_protected_check(Verifier *verifier, const Member *member, Type object)
{
    Types *types = &verifier->types;
    if (object == types->this_type || verifier_superclass_named(verifier, member->holder) == NULL)
        return true;
    const Class *holder = types_load(types, member->holder);
    if (holder == NULL)
        return false;
    if (!class_is_subtype(types->klass, holder) || !is_foreign_protected(types->klass, holder, member))
        return true;

    /* Arrays make Object.clone public. */
    if (member->holder == types->object && dimensions_of(object) > 0 && symbol_is(member->name, "clone"))
        return true;
    return (object != types->object || types->inferring) && types_assignable(types, object, types->this_type);
}

static bool check_protected(Verifier *verifier, const Member *member, Located object, const char *headline)
{
    return passes_protected_check(verifier, member, object.type) ||
           verifier_refuse_type(verifier, object, (Located){.type = verifier->types.this_type}, headline);
}

/* Whether the top of the stack is uninitializedThis, and `field` one that its class declares. */
static bool is_early_assignment(const Verifier *verifier, const Member *field)
{
    const TypeFrame *frame = &verifier->frame;
    return frame->depth > 0 && frame->stack[frame->depth - 1] == KIND_UNINITIALIZED_THIS &&
           field->holder == verifier->types.this_type &&
           class_declared_field(verifier->types.klass, field->name, field->descriptor) != NULL;
}

static bool put_field(Verifier *verifier, const Member *field, Type type)
{
    /* A constructor may set its own class's fields before it calls super(). HotSpot's type inference lets
     * it store `this` in them, too. */
    Types *types = &verifier->types;
    if (types->inferring && is_early_assignment(verifier, field))
        verifier->frame.stack[verifier->frame.depth - 1] = types->this_type;
    if (!pop_value(verifier, type))
        return false;
    if (is_early_assignment(verifier, field))
        return pop_slot(verifier, KIND_UNINITIALIZED_THIS);
    if (!pop_slot(verifier, KIND_TOP))
        return false;

    Located object = popped(verifier);
    if (!types_assignable(types, object.type, field->holder))
        return verifier_refuse_type(verifier, object, (Located){field->holder, IN_POOL, field->index},
                                    "Bad type on operand stack in putfield");
    return check_protected(verifier, field, object, "Bad access to protected data in putfield");
}

bool verifier_access_field(Verifier *verifier, const Bytecode *instruction)
{
    Type type = types_pool_signature(&verifier->types, instruction->operand)->result;
    if (instruction->opcode == BC_getstatic)
        return push_value(verifier, type);
    if (instruction->opcode == BC_putstatic)
        return pop_value(verifier, type);

    Member field = member_at(verifier, instruction->operand);
    if (instruction->opcode == BC_putfield)
        return put_field(verifier, &field, type);
    return pop_slot(verifier, field.holder) &&
           check_protected(verifier, &field, popped(verifier), "Bad access to protected data in getfield") &&
           push_value(verifier, type);
}

static bool initialize_this(Verifier *verifier, const Member *constructor)
{
    const Types *types = &verifier->types;
    const Class *super = types->klass->super;
    if (constructor->holder != types->this_type &&
        (super == NULL || !types_is_named(types, constructor->holder, super->name)))
        return verifier_refuse_type(verifier, (Located){.type = constructor->holder},
                                    (Located){.type = types->this_type}, "Bad <init> method call");
    verifier_replace_type(verifier, KIND_UNINITIALIZED_THIS, types->this_type);
    verifier->frame.this_uninitialized = false;
    verifier->locals_changed = true;
    return true;
}

static bool initialize_new_object(Verifier *verifier, const Member *constructor, Located object)
{
    /* A stack map may name a `new` further on, whose operand has yet to be checked. */
    const Bytecode *creation = instruction_at(verifier, (int32_t)detail_of(object.type));
    if (!verifier_check_operands(verifier, creation))
        return false;
    Located created = {types_pool_class(&verifier->types, creation->operand), IN_POOL, creation->operand};
    if (created.type != constructor->holder)
        return verifier_refuse_type(verifier, created,
                                    (Located){constructor->holder, IN_POOL, constructor->index},
                                    "Call to wrong <init> method");
    if (!check_protected(verifier, constructor, created, "Bad access to protected <init> method"))
        return false;
    verifier_replace_type(verifier, object.type, created.type);
    return true;
}

static bool call_constructor(Verifier *verifier, const Member *constructor)
{
    if (!pop_slot(verifier, KIND_ANY_REFERENCE))
        return false;
    Located object = popped(verifier);
    if (object.type == KIND_UNINITIALIZED_THIS)
        return initialize_this(verifier, constructor);
    if (kind_of(object.type) == KIND_UNINITIALIZED)
        return initialize_new_object(verifier, constructor, object);
    return verifier_refuse(verifier, &(Fault){.cause = CAUSE_INVALID_TYPE, .found = object},
                           "Bad operand type when invoking <init>");
}

static bool pop_receiver(Verifier *verifier, const Bytecode *instruction)
{
    Member method = member_at(verifier, instruction->operand);
    if (method.name->text[0] == '<')
        return call_constructor(verifier, &method);
    if (instruction->opcode == BC_invokespecial)
        return pop_slot(verifier, verifier->types.this_type);
    if (!pop_slot(verifier, method.holder))
        return false;
    return instruction->opcode == BC_invokeinterface ||
           check_protected(verifier, &method, popped(verifier),
                           "Bad access to protected data in invokevirtual");
}

bool verifier_invoke(Verifier *verifier, const Bytecode *instruction)
{
    const Signature *signature = types_pool_signature(&verifier->types, instruction->operand);
    for (unsigned left = signature->parameter_count; left > 0; left--) {
        if (!pop_value(verifier, signature->parameters[left - 1]))
            return false;
    }
    bool has_receiver = instruction->opcode != BC_invokestatic && instruction->opcode != BC_invokedynamic;
    if (has_receiver && !pop_receiver(verifier, instruction))
        return false;
    return signature->result == KIND_NOTHING || push_value(verifier, signature->result);
}
