/* runtime/compiler/build/intrinsics.c: the library's methods that become a few nodes. */
#include "loader/loader.h"
#include "runtime/arithmetic.h"
#include "runtime/bindings.h"
#include "runtime/callers.h"
#include "runtime/compiler/build/builder.h"

#include <math.h>

typedef struct Intrinsic Intrinsic;

/* Returns DECLINED, the result, or NULL for void. */
typedef IrNode *Expansion(Builder *b, const Call *call, const Intrinsic *intrinsic);

static IrNode declined;
#define DECLINED (&declined)

struct Intrinsic {
    const char *holder, *name;
    const char *parameters; /* How its descriptor begins. */
    Expansion *expand;
    uint8_t operation, detail;
    void (*function)(void);
};

static IrNode *as_operation(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *node = node_new(b, intrinsic->operation, call->result, call->count, call->arguments);
    node->detail = intrinsic->detail;
    node->function = intrinsic->function;
    node = add(b, node);
    return call->result == TYPE_VOID ? NULL : node;
}

static IrNode *rotate_right(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *distance = emit(b, IR_NEG, TYPE_INT, call->arguments[1]);
    return emit(b, IR_ROTATE_LEFT, call->result, call->arguments[0], distance);
}

static IrNode *fence(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    add(b, node_new(b, intrinsic->operation, TYPE_VOID, 0, NULL))->mode = intrinsic->detail;
    if (intrinsic->operation == IR_FENCE)
        watch_fence(b, intrinsic->detail);
    return NULL;
}

static IrNode *boolean_of(Builder *b, IrTest test)
{
    return emit_select(b, test, int_constant(b, 1), int_constant(b, 0));
}

/* The interpreter registers the objects that have a finalizer. */
static IrNode *construct_object(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *exact = exact_class(call->arguments[0]);
    if (exact != NULL || !may_speculate(b))
        return exact != NULL && (exact->traits & CLASS_HAS_FINALIZER) == 0 ? NULL : DECLINED;
    IrNode *klass = emit(b, IR_CLASS_OF, TYPE_LONG, call->arguments[0]);
    IrNode *traits = emit_native_load(b, klass, offsetof(Class, traits), TYPE_CHAR, true);
    IrNode *finalizes = emit(b, IR_AND, TYPE_INT, traits, int_constant(b, CLASS_HAS_FINALIZER));
    speculate(b, (IrTest){IF_EQUAL, finalizes, int_constant(b, 0)});
    return NULL;
}

static IrNode *get_class(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *exact = exact_class(call->arguments[0]);
    if (exact != NULL)
        return mirror_constant(b, exact);
    IrNode *klass = emit(b, IR_CLASS_OF, TYPE_LONG, call->arguments[0]);
    IrNode *mirror = emit_native_load(b, klass, offsetof(Class, mirror), TYPE_REFERENCE, true);
    mirror->flags |= IR_NONNULL;
    mirror->klass = LOADED_CLASS(Class);
    return mirror;
}

static IrNode *load_word(Builder *b, IrNode *object, size_t offset, JavaType type)
{
    return emit_raw_load(b, object, long_constant(b, (int64_t)offset), type, ACCESS_PLAIN);
}

/* Only the first call for an object has to draw its hash. */
static IrNode *identity_hash(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    Join join = {0};
    Otherwise is_null = branch_on(b, (IrTest){IF_NOT_EQUAL, call->arguments[0], null_constant(b)}, USUALLY);
    IrNode *object = known(b, call->arguments[0]);
    IrNode *upper = load_word(b, object, HEADER_HASH_SHIFT / 8, TYPE_INT);
    IrNode *hash = emit(b, IR_AND, TYPE_INT, upper, int_constant(b, INT32_MAX));
    Otherwise undrawn = branch_on(b, (IrTest){IF_NOT_EQUAL, hash, int_constant(b, 0)}, 0.98F);
    result_arrive(b, &join, hash);
    resume(b, undrawn);
    result_arrive(
        b, &join,
        call_vm_function(b, bindings[call->target->profile->binding].function, TYPE_INT, NODES(object)));
    resume(b, is_null);
    result_arrive(b, &join, int_constant(b, 0));
    return result_merge(b, &join);
}

static IrNode *current_thread(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *thread = emit_thread_load(b, offsetof(Thread, object), TYPE_REFERENCE);
    if (JDK_HAS_VIRTUAL_THREADS) {
        IrNode *mounted = emit_thread_load(b, offsetof(Thread, mounted), TYPE_REFERENCE);
        thread = emit_select(b, (IrTest){IF_EQUAL, mounted, null_constant(b)}, thread, mounted);
    }
    thread->flags |= IR_NONNULL;
    thread->klass = LOADED_CLASS(Thread);
    return thread;
}

static IrNode *carrier_thread(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *thread = emit_thread_load(b, offsetof(Thread, object), TYPE_REFERENCE);
    thread->klass = LOADED_CLASS(Thread);
    return thread;
}

static IrNode *scoped_value_cache(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return emit_thread_load(b, offsetof(Thread, scoped_value_cache), TYPE_REFERENCE);
}

static IrNode *emit_thread_store(Builder *b, size_t offset, IrNode *reference)
{
    IrNode *thread = add(b, node_new(b, IR_THREAD, TYPE_LONG, 0, NULL));
    IrNode *address = emit(b, IR_ADD, TYPE_LONG, thread, long_constant(b, (int64_t)offset));
    emit_raw_store(b, null_constant(b), address, TYPE_REFERENCE, ACCESS_PLAIN, reference);
    return NULL;
}

static IrNode *set_scoped_value_cache(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return emit_thread_store(b, offsetof(Thread, scoped_value_cache), call->arguments[0]);
}

static IrNode *set_current_thread(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrTest is_carrier = {IF_EQUAL, call->arguments[1], carrier_thread(b, call, intrinsic)};
    return emit_thread_store(b, offsetof(Thread, mounted),
                             emit_select(b, is_carrier, null_constant(b), call->arguments[1]));
}

static IrNode *supports_continuations(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return int_constant(b, !probes.wants_bound_virtual_threads);
}

/* For the natives that only serve agents, or HotSpot's own stack walks. */
static IrNode *nothing(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return NULL;
}

/* The VM has a use only for the call that follows an unmount, and only for the sake of monitors. */
static IrNode *notice_unmount(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    bool is_before = ir_is_constant(call->arguments[1]) && call->arguments[1]->bits != 0;
    return is_before || !JDK_UNMOUNTS_IN_MONITORS ? NULL : DECLINED;
}

static IrNode *refers_to(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *referent = load_word(b, call->arguments[0], KNOWN_OFFSET(Reference, referent), TYPE_REFERENCE);
    return boolean_of(b, (IrTest){IF_EQUAL, referent, call->arguments[1]});
}

static int32_t mirror_has_instance(Ref mirror, Ref object)
{
    return object != 0 && class_is_subtype(object_class(ref_decode_nonnull(object)),
                                           mirror_class(ref_decode_nonnull(mirror)));
}

static IrNode *is_instance(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = constant_class(b, call->arguments[0]);
    if (klass == NULL)
        return as_operation(b, call, intrinsic);
    return klass->shape == SHAPE_PRIMITIVE ? int_constant(b, 0)
                                           : emit_instance_of(b, call->arguments[1], klass);
}

/* Its bytecode would leave the optimiser nothing that says what the result is. */
static IrNode *cast(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = constant_class(b, call->arguments[0]);
    if (klass == NULL || klass->shape == SHAPE_PRIMITIVE || !may_speculate(b))
        return DECLINED;
    return guard_subtype(b, call->arguments[1], klass);
}

static IrNode *is_assignable_from(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *super = constant_class(b, call->arguments[0]), *sub = constant_class(b, call->arguments[1]);
    if (super == NULL || sub == NULL || super->shape == SHAPE_PRIMITIVE || sub->shape == SHAPE_PRIMITIVE)
        return DECLINED;
    return int_constant(b, class_is_subtype(sub, super));
}

static IrNode *class_field(Builder *b, IrNode *mirror, size_t offset, JavaType type)
{
    return emit_native_load(b, load_word(b, mirror, MIRROR_CLASS_OFFSET, TYPE_LONG), offset, type, true);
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
        return DECLINED;
    return mirror_constant(b, caller->method->holder);
}

static IrNode *component_type(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = constant_class(b, call->arguments[0]);
    if (klass == NULL)
        return DECLINED;
    return class_is_array(klass) ? mirror_constant(b, klass->component) : null_constant(b);
}

static IrNode *new_array(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *component = constant_class(b, call->arguments[0]);
    const Class *klass = component == NULL ? NULL : load_acquire(&component->array_class);
    return klass == NULL ? DECLINED : emit_new_array(b, klass, call->arguments[call->count - 1]);
}

static IrNode *allocate_instance(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = constant_class(b, call->arguments[1]);
    if (klass == NULL || klass->shape != SHAPE_INSTANCE || !class_is_initialized(klass) ||
        (klass->access & (ACC_ABSTRACT | ACC_INTERFACE)) != 0)
        return DECLINED;
    return emit_allocation(b, node_new(b, IR_NEW, TYPE_REFERENCE, 0, NULL), klass);
}

static const Field *field_named(const Class *klass, const char *name)
{
    for (const Field *field = klass->fields; field < klass->fields + klass->field_count; field++) {
        if (symbol_is(field->name, name))
            return field;
    }
    return NULL;
}

/* Its bytecode would join the cached box with the new one, and so hide from the optimiser what either holds.
 */
static IrNode *box(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = call->target->holder;
    const Symbol *name = symbol_of(klass == LOADED_CLASS(Long) ? "java/lang/Long$LongCache"
                                                               : "java/lang/Integer$IntegerCache");
    const Class *holder = class_find_loaded(loader_boot(), name);
    const Field *field = holder == NULL ? NULL : field_named(holder, "cache");
    IrNode *cache = field == NULL ? NULL : fold_field(b, mirror_constant(b, holder), field);
    if (cache == NULL)
        return DECLINED;
    IrNode *node = make(b, IR_BOX, TYPE_REFERENCE, call->arguments[0], cache);
    node->field = field_named(klass, "value");
    return emit_allocation(b, node, klass);
}

static IrNode *check_index(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (!may_speculate(b))
        return DECLINED;
    speculate(b, (IrTest){IF_GREATER_EQUAL, call->arguments[1], int_constant(b, 0)});
    return emit(b, IR_CHECK_BOUNDS, TYPE_INT, call->arguments[0], call->arguments[1]);
}

/* StringUTF16's callers have checked the index. */
static IrNode *utf16_char(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (!may_speculate(b))
        return DECLINED;
    IrNode *bytes = check_null(b, call->arguments[0]);
    IrNode *index = emit(b, IR_CONVERT, TYPE_LONG, call->arguments[1]);
    IrNode *distance = emit(b, IR_SHL, TYPE_LONG, index, int_constant(b, 1));
    IrNode *offset = emit(b, IR_ADD, TYPE_LONG, distance, long_constant(b, ARRAY_DATA_OFFSET));
    if (call->result != TYPE_VOID)
        return emit_raw_load(b, bytes, offset, TYPE_CHAR, ACCESS_PLAIN);
    emit_raw_store(b, bytes, offset, TYPE_CHAR, ACCESS_PLAIN, call->arguments[2]);
    return NULL;
}

static IrNode *is_compile_constant(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return int_constant(b, ir_is_constant(ir_unrefined(call->arguments[0])));
}

#define MATH "java/lang/Math"
#define INTEGER "java/lang/Integer"
#define LONG "java/lang/Long"
#define CLASS "java/lang/Class"
#define UNSAFE "jdk/internal/misc/Unsafe"
#define VIRTUAL_THREAD "java/lang/VirtualThread"
#define IN_C(name) .operation = IR_CALL_PURE, .function = (void (*)(void))(name)

#define OF_BOTH_INTEGERS(name, ...)     \
    {INTEGER, name, "(I", __VA_ARGS__}, \
    {                                   \
        LONG, name, "(J", __VA_ARGS__   \
    }

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

static const Intrinsic intrinsics[] = {
    {"java/lang/Object", "<init>", "(", construct_object},
    {"java/lang/Object", "getClass", "(", get_class},
    {"java/lang/Object", "hashCode", "(", identity_hash},
    {"java/lang/System", "identityHashCode", "(", identity_hash},
    {"java/lang/Thread", "currentThread", "(", current_thread},
    {"java/lang/Thread", "currentCarrierThread", "(", carrier_thread},
    {"java/lang/Thread", "scopedValueCache", "(", scoped_value_cache},
    {"java/lang/Thread", "setScopedValueCache", "(", set_scoped_value_cache},
    {"java/lang/Thread", "setCurrentThread", "(", set_current_thread},
    {"java/lang/Thread", "ensureMaterializedForStackWalk", "(", nothing},
    {"jdk/internal/vm/ContinuationSupport", "isSupported", "(", supports_continuations},
    {VIRTUAL_THREAD, "notifyJvmtiStart", "(", nothing},
    {VIRTUAL_THREAD, "notifyJvmtiEnd", "(", nothing},
    {VIRTUAL_THREAD, "notifyJvmtiMount", "(", nothing},
    {VIRTUAL_THREAD, "notifyJvmtiUnmount", "(", notice_unmount},
    {VIRTUAL_THREAD, "notifyJvmtiHideFrames", "(", nothing},
    {VIRTUAL_THREAD, "notifyJvmtiDisableSuspend", "(", nothing},
    {"java/lang/Thread", "onSpinWait", "(", fence, IR_SPIN_WAIT},
    {"java/lang/ref/Reference", "reachabilityFence", "(", as_operation, IR_KEEP_ALIVE},
    {"java/lang/ref/Reference", "refersTo0", "(", refers_to},
    {"java/lang/reflect/Array", "newArray", "(", new_array},
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", "(", is_compile_constant},
    {"jdk/internal/reflect/Reflection", "getCallerClass", "()", caller_class},
    {"java/lang/StringUTF16", "getChar", "([BI)", utf16_char},
    {"java/lang/StringUTF16", "putChar", "([BII)", utf16_char},
    {"jdk/internal/util/Preconditions", "checkIndex", "(II", check_index},
    {CLASS, "isInstance", "(", is_instance, IN_C(mirror_has_instance)},
    {CLASS, "cast", "(", cast},
    {CLASS, "isAssignableFrom", "(", is_assignable_from},
    {CLASS, "isInterface", "(", is_interface},
    {CLASS, "isArray", "(", is_array},
    {CLASS, "isPrimitive", "(", is_primitive},
    {CLASS, "getComponentType", "(", component_type},
    {UNSAFE, "allocateInstance", "(", allocate_instance},
    {UNSAFE, "loadFence", "(", fence, IR_FENCE, ACCESS_ACQUIRE},
    {UNSAFE, "storeFence", "(", fence, IR_FENCE, ACCESS_RELEASE},
    {UNSAFE, "storeStoreFence", "(", fence, IR_FENCE, ACCESS_RELEASE},
    {UNSAFE, "fullFence", "(", fence, IR_FENCE, ACCESS_VOLATILE},
    {"java/lang/Float", "floatToRawIntBits", "(", as_operation, IR_BIT_CAST},
    {"java/lang/Float", "intBitsToFloat", "(", as_operation, IR_BIT_CAST},
    {"java/lang/Double", "doubleToRawLongBits", "(", as_operation, IR_BIT_CAST},
    {"java/lang/Double", "longBitsToDouble", "(", as_operation, IR_BIT_CAST},
    OF_BOTH_INTEGERS("valueOf", box),
    OF_BOTH_INTEGERS("numberOfLeadingZeros", as_operation, IR_LEADING_ZEROS),
    OF_BOTH_INTEGERS("numberOfTrailingZeros", as_operation, IR_TRAILING_ZEROS),
    OF_BOTH_INTEGERS("bitCount", as_operation, IR_BIT_COUNT),
    OF_BOTH_INTEGERS("reverseBytes", as_operation, IR_REVERSE_BYTES),
    OF_BOTH_INTEGERS("rotateLeft", as_operation, IR_ROTATE_LEFT),
    OF_BOTH_INTEGERS("rotateRight", rotate_right),
    {MATH, "min", "(I", as_operation, IR_MIN},
    {MATH, "min", "(J", as_operation, IR_MIN},
    {MATH, "max", "(I", as_operation, IR_MAX},
    {MATH, "max", "(J", as_operation, IR_MAX},
    {MATH, "abs", "(", as_operation, IR_ABS},
    {MATH, "sqrt", "(", as_operation, IR_SQRT},
    {"java/lang/StrictMath", "sqrt", "(", as_operation, IR_SQRT},
    {MATH, "fma", "(", as_operation, IR_FMA},
    {MATH, "multiplyHigh", "(", as_operation, IR_MULTIPLY_HIGH},
    {MATH, "unsignedMultiplyHigh", "(", as_operation, IR_MULTIPLY_HIGH, 1},
    {MATH, "floor", "(", as_operation, IR_ROUND, ROUND_DOWN},
    {MATH, "ceil", "(", as_operation, IR_ROUND, ROUND_UP},
    {MATH, "rint", "(", as_operation, IR_ROUND, ROUND_NEAREST},
    {MATH, "sin", "(", as_operation, IN_C(sin)},
    {MATH, "cos", "(", as_operation, IN_C(cos)},
    {MATH, "tan", "(", as_operation, IN_C(tan)},
    {MATH, "exp", "(", as_operation, IN_C(exp)},
    {MATH, "log", "(", as_operation, IN_C(log)},
    {MATH, "pow", "(", as_operation, IN_C(java_pow)},
};

/* A profile remembers the search, as the index plus two, or 1 if there is none. */
static const Intrinsic *intrinsic_of(const Method *method)
{
    MethodProfile *profile = method->profile;
    if (profile->intrinsic == 0) {
        profile->intrinsic = 1;
        for (size_t index = 0; index < COUNT_OF(intrinsics); index++) {
            const Intrinsic *intrinsic = &intrinsics[index];
            if (strcmp(method->name->text, intrinsic->name) == 0 &&
                symbol_is(method->holder->name, intrinsic->holder) &&
                strncmp(method->descriptor->text, intrinsic->parameters, strlen(intrinsic->parameters)) == 0)
                profile->intrinsic = (uint8_t)(index + 2);
        }
    }
    return profile->intrinsic == 1 ? NULL : &intrinsics[profile->intrinsic - 2];
}

bool try_intrinsic(Builder *b, const Call *call, IrNode **result)
{
    const Method *method = call->target;
    bool is_watched = probes.access != NULL; /* Then raw accesses are left to the access layer. */
    if (load_acquire(&method->profile) == NULL)
        return false;
    if ((method->traits & METHOD_INJECTED) != 0)
        return !is_watched && try_var_handle(b, call, result);
    if (method->holder->space != vm->boot_space)
        return false;
    const Intrinsic *intrinsic = intrinsic_of(method);
    if (intrinsic == NULL)
        return !is_watched && symbol_is(method->holder->name, UNSAFE) && try_unsafe_access(b, call, result);
    IrNode *value = intrinsic->expand(b, call, intrinsic);
    *result = value == DECLINED ? NULL : value;
    return value != DECLINED;
}
