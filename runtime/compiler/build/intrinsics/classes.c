/* runtime/compiler/build/intrinsics/classes.c: what programs ask of a Class, and of their callers. */
#include "core/vm.h"
#include "loader/loader.h"
#include "runtime/callers.h"
#include "runtime/compiler/build/intrinsics/intrinsics.h"

static IrNode *mirrored_class(Builder *b, IrNode *mirror)
{
    const Class *klass = constant_class(b, mirror);
    return klass != NULL ? long_constant(b, (intptr_t)klass)
                         : load_word(b, mirror, MIRROR_CLASS_OFFSET, TYPE_LONG);
}

static IrNode *class_field(Builder *b, IrNode *mirror, size_t offset, JavaType type)
{
    return emit_native_load(b, mirrored_class(b, mirror), offset, type, true);
}

static int32_t is_secondary_subtype(const Class *sub, const Class *super)
{
    return class_is_subtype(sub, super);
}

/* As class_is_subtype() does. Each answer arrives at `join`. */
static void test_subtype(Builder *b, Join *join, IrNode *sub, IrNode *super)
{
    IrNode *place = emit_native_load(b, super, offsetof(Class, display_index), TYPE_BYTE, true);
    Otherwise is_secondary =
        branch_on(b, (IrTest){IF_BELOW, place, int_constant(b, CLASS_DISPLAY_SIZE)}, 0.6F);
    IrNode *distance =
        emit(b, IR_MUL, TYPE_LONG, emit(b, IR_CONVERT, TYPE_LONG, place), long_constant(b, sizeof(Class *)));
    IrNode *shown = emit_native_load(b, emit(b, IR_ADD, TYPE_LONG, sub, distance), offsetof(Class, display),
                                     TYPE_LONG, false);
    result_arrive(b, join, boolean_of(b, (IrTest){IF_EQUAL, shown, super}));
    resume(b, is_secondary);
    IrNode *search = make(b, IR_CALL_PURE, TYPE_INT, sub, super);
    search->function = (void (*)(void))is_secondary_subtype;
    result_arrive(b, join, add(b, search));
}

/* The `mirror` is not null. */
static IrNode *emit_is_instance(Builder *b, IrNode *mirror, IrNode *object)
{
    const Class *klass = constant_class(b, mirror);
    if (klass != NULL)
        return klass->shape == SHAPE_PRIMITIVE ? int_constant(b, 0) : emit_instance_of(b, object, klass);
    Join join = {0};
    Otherwise is_null = branch_on(b, (IrTest){IF_NOT_EQUAL, object, null_constant(b)}, 0.9F);
    test_subtype(b, &join, emit(b, IR_CLASS_OF, TYPE_LONG, known(b, object)), mirrored_class(b, mirror));
    resume(b, is_null);
    result_arrive(b, &join, int_constant(b, 0));
    return result_merge(b, &join);
}

void require_instance(Builder *b, Join *failed, IrNode *mirror, IrNode *object)
{
    require_or(b, failed, (IrTest){IF_NOT_EQUAL, mirror, null_constant(b)});
    if (b->block == NULL)
        return;
    IrNode *is_instance = emit_is_instance(b, assume(b, mirror, NULL, NULL, IR_NONNULL), object);
    require_or(b, failed, (IrTest){IF_NOT_EQUAL, is_instance, int_constant(b, 0)});
}

void require_instance_or_null(Builder *b, Join *failed, IrNode *mirror, IrNode *value)
{
    Join passed = {0};
    Otherwise is_null = branch_on(b, (IrTest){IF_NOT_EQUAL, value, null_constant(b)}, 0.9F);
    require_instance(b, failed, mirror, value);
    result_arrive(b, &passed, NULL);
    resume(b, is_null);
    result_arrive(b, &passed, NULL);
    result_merge(b, &passed);
}

static IrNode *is_instance(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return emit_is_instance(b, call->arguments[0], call->arguments[1]);
}

static IrNode *is_assignable_from(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *super = constant_class(b, call->arguments[0]), *sub = constant_class(b, call->arguments[1]);
    if (super != NULL && sub != NULL && sub->shape != SHAPE_PRIMITIVE)
        return int_constant(b, class_is_subtype(sub, super));
    if (!may_speculate(b))
        return NOT_EXPANDED;
    Join join = {0};
    IrNode *source = mirrored_class(b, check_null(b, call->arguments[1])),
           *target = mirrored_class(b, call->arguments[0]);
    IrNode *shape = emit_native_load(b, source, offsetof(Class, shape), TYPE_BYTE, true);
    Otherwise is_primitive =
        branch_on(b, (IrTest){IF_NOT_EQUAL, shape, int_constant(b, SHAPE_PRIMITIVE)}, 0.9F);
    test_subtype(b, &join, source, target);
    resume(b, is_primitive);
    result_arrive(b, &join, boolean_of(b, (IrTest){IF_EQUAL, source, target}));
    return result_merge(b, &join);
}

/* Its bytecode would leave the optimiser nothing that says what the result is. */
static IrNode *cast(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = constant_class(b, call->arguments[0]);
    if (klass == NULL || klass->shape == SHAPE_PRIMITIVE || !may_speculate(b))
        return NOT_EXPANDED;
    return guard_subtype(b, call->arguments[1], klass);
}

static IrNode *is_array(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = constant_class(b, call->arguments[0]);
    if (klass != NULL)
        return int_constant(b, class_is_array(klass));
    IrNode *component = class_field(b, call->arguments[0], offsetof(Class, component), TYPE_LONG);
    return boolean_of(b, (IrTest){IF_NOT_EQUAL, component, long_constant(b, 0)});
}

static IrNode *is_primitive(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = constant_class(b, call->arguments[0]);
    IrNode *shape = klass != NULL ? int_constant(b, klass->shape)
                                  : class_field(b, call->arguments[0], offsetof(Class, shape), TYPE_BYTE);
    return boolean_of(b, (IrTest){IF_EQUAL, shape, int_constant(b, SHAPE_PRIMITIVE)});
}

static IrNode *is_interface(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = constant_class(b, call->arguments[0]);
    IrNode *access = klass != NULL ? int_constant(b, klass->access)
                                   : class_field(b, call->arguments[0], offsetof(Class, access), TYPE_CHAR);
    IrNode *flag = emit(b, IR_AND, TYPE_INT, access, int_constant(b, ACC_INTERFACE));
    return boolean_of(b, (IrTest){IF_NOT_EQUAL, flag, int_constant(b, 0)});
}

/* Where the method that asks is inlined into its caller, there is no need to walk the stack. */
static IrNode *caller_class(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Activation *caller = b->activation->caller;
    while (caller != NULL && method_is_transparent(caller->method))
        caller = caller->caller;
    if (caller == NULL || (b->activation->method->traits & METHOD_CALLER_SENSITIVE) == 0)
        return NOT_EXPANDED;
    return mirror_constant(b, caller->method->holder);
}

static IrNode *component_type(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = constant_class(b, call->arguments[0]);
    if (klass == NULL)
        return NOT_EXPANDED;
    return class_is_array(klass) ? mirror_constant(b, klass->component) : null_constant(b);
}

static IrNode *is_hidden(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *traits = class_field(b, call->arguments[0], offsetof(Class, traits), TYPE_CHAR);
    IrNode *flag = emit(b, IR_AND, TYPE_INT, traits, int_constant(b, CLASS_HIDDEN));
    return boolean_of(b, (IrTest){IF_NOT_EQUAL, flag, int_constant(b, 0)});
}

static IrNode *modifiers(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (JDK_CLASS_DESCRIBES_ITSELF)
        return NOT_EXPANDED;
    IrNode *mirror = call->arguments[0];
    return unless_zero(b, call, load_word(b, mirror, KNOWN_OFFSET(Class, knownModifiers), TYPE_INT),
                       UINT16_MAX);
}

static IrNode *access_flags(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (!may_speculate(b))
        return NOT_EXPANDED;
    IrNode *mirror = check_null(b, call->arguments[0]);
    IrNode *shape = class_field(b, mirror, offsetof(Class, shape), TYPE_BYTE);
    speculate(b, (IrTest){IF_NOT_EQUAL, shape, int_constant(b, SHAPE_PRIMITIVE)});
    return emit(b, IR_AND, TYPE_INT, class_field(b, mirror, offsetof(Class, access), TYPE_CHAR),
                int_constant(b, CLASS_FLAG_BITS));
}

static IrNode *superclass(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    Join join = {0};
    IrTest is_class = {IF_EQUAL, is_interface(b, call, intrinsic), int_constant(b, 0)};
    IrNode *super =
        emit_select(b, is_class, class_field(b, call->arguments[0], offsetof(Class, super), TYPE_LONG),
                    long_constant(b, 0));
    Otherwise has_none = branch_on(b, (IrTest){IF_NOT_EQUAL, super, long_constant(b, 0)}, 0.7F);
    IrNode *mirror = emit_native_load(b, super, offsetof(Class, mirror), TYPE_REFERENCE, false);
    mirror->klass = LOADED_CLASS(Class);
    result_arrive(b, &join, mirror);
    resume(b, has_none);
    result_arrive(b, &join, null_constant(b));
    return result_merge(b, &join);
}

static IrNode *length_of_any_array(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (!may_speculate(b))
        return NOT_EXPANDED;
    IrNode *array = check_null(b, call->arguments[0]);
    IrNode *component = emit_native_load(b, emit(b, IR_CLASS_OF, TYPE_LONG, array),
                                         offsetof(Class, component), TYPE_LONG, true);
    speculate(b, (IrTest){IF_NOT_EQUAL, component, long_constant(b, 0)});
    return load_word(b, array, ARRAY_LENGTH_OFFSET, TYPE_INT);
}

#define CLASS "java/lang/Class"

const Intrinsic class_expansions[] = {
    {"jdk/internal/reflect/Reflection", "getCallerClass", "()", caller_class},
    {CLASS, "isInstance", "(", is_instance},
    {CLASS, "cast", "(", cast},
    {CLASS, "isAssignableFrom", "(", is_assignable_from},
    {CLASS, "isInterface", "(", is_interface},
    {CLASS, "isArray", "(", is_array},
    {CLASS, "isPrimitive", "(", is_primitive},
    {CLASS, "getComponentType", "(", component_type},
    {CLASS, "isHidden", "(", is_hidden},
    {CLASS, "getModifiers", "(", modifiers},
    {CLASS, "getSuperclass", "(", superclass},
    {"jdk/internal/reflect/Reflection", "getClassAccessFlags", "(", access_flags},
    {"java/lang/reflect/Array", "getLength", "(", length_of_any_array},
    {0},
};
