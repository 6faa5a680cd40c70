/* runtime/compiler/build/intrinsics/objects.c: making objects, and looking into them. */
#include "core/vm.h"
#include "runtime/compiler/build/intrinsics/intrinsics.h"

/* The interpreter registers the objects that have a finalizer. */
static IrNode *construct_object(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *exact = exact_class(call->arguments[0]);
    if (exact != NULL || !may_speculate(b))
        return exact != NULL && (exact->traits & CLASS_HAS_FINALIZER) == 0 ? NULL : NOT_EXPANDED;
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

/* Only the first call for an object has to draw its hash. */
static IrNode *identity_hash(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    Join join = {0};
    Otherwise is_null = branch_on(b, (IrTest){IF_NOT_EQUAL, call->arguments[0], null_constant(b)}, USUALLY);
    IrNode *object = known(b, call->arguments[0]);
    IrNode *upper = load_word(b, object, HEADER_HASH_SHIFT / 8, TYPE_INT);
    IrNode *hash = emit(b, IR_AND, TYPE_INT, upper, int_constant(b, INT32_MAX));
    result_arrive(b, &join, unless_zero(b, call, hash, -1));
    resume(b, is_null);
    result_arrive(b, &join, int_constant(b, 0));
    return result_merge(b, &join);
}

static IrNode *get_referent(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return load_word(b, call->arguments[0], KNOWN_OFFSET(Reference, referent), TYPE_REFERENCE);
}

static IrNode *refers_to(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return boolean_of(b, (IrTest){IF_EQUAL, get_referent(b, call, intrinsic), call->arguments[1]});
}

static IrNode *clear_referent(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (probes.access != NULL)
        return NOT_EXPANDED;
    emit_raw_store(b, call->arguments[0], long_constant(b, KNOWN_OFFSET(Reference, referent)), TYPE_REFERENCE,
                   ACCESS_PLAIN, null_constant(b));
    return NULL;
}

static IrNode *new_array(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *component = constant_class(b, call->arguments[0]);
    const Class *klass = component == NULL ? NULL : load_acquire(&component->array_class);
    return klass == NULL ? NOT_EXPANDED : emit_new_array(b, klass, call->arguments[call->count - 1]);
}

static IrNode *allocate_instance(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    const Class *klass = constant_class(b, call->arguments[1]);
    if (klass == NULL || klass->shape != SHAPE_INSTANCE || !class_is_initialized(klass) ||
        (klass->access & (ACC_ABSTRACT | ACC_INTERFACE)) != 0)
        return NOT_EXPANDED;
    return emit_allocation(b, node_new(b, IR_NEW, TYPE_REFERENCE, 0, NULL), klass);
}

static IrNode *check_index(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (!may_speculate(b))
        return NOT_EXPANDED;
    speculate(b, (IrTest){IF_GREATER_EQUAL, call->arguments[1], int_constant(b, 0)});
    return emit(b, IR_CHECK_BOUNDS, TYPE_INT, call->arguments[0], call->arguments[1]);
}

/* StringUTF16's callers have checked the index. */
static IrNode *utf16_char(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (!may_speculate(b))
        return NOT_EXPANDED;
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

const Intrinsic object_expansions[] = {
    {"java/lang/Object", "<init>", "(", construct_object},
    {"java/lang/Object", "getClass", "(", get_class},
    {"java/lang/Object", "hashCode", "(", identity_hash},
    {"java/lang/System", "identityHashCode", "(", identity_hash},
    {"java/lang/ref/Reference", "reachabilityFence", "(", as_operation, IR_KEEP_ALIVE},
    {"java/lang/ref/Reference", "get0", "(", get_referent},
    {"java/lang/ref/Reference", "refersTo0", "(", refers_to},
    {"java/lang/reflect/Array", "newArray", "(", new_array},
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", "(", is_compile_constant},
    {"java/lang/StringUTF16", "getChar", "([BI)", utf16_char},
    {"java/lang/StringUTF16", "putChar", "([BII)", utf16_char},
    {"jdk/internal/util/Preconditions", "checkIndex", "(II", check_index},
    {UNSAFE, "allocateInstance", "(", allocate_instance},
    {"java/lang/ref/Reference", "clear0", "(", clear_referent},
    {"java/lang/ref/PhantomReference", "clear0", "(", clear_referent},
    {"java/lang/ref/PhantomReference", "refersTo0", "(", refers_to},
    {"java/security/AccessController", "ensureMaterializedForStackWalk", "(", as_operation, IR_KEEP_ALIVE},
    {0},
};
