/* runtime/compiler/build/intrinsics/accessors.c: the accessors that natives/reflect/accessors.c makes, on the
 * releases whose own would use method handles. */
#include "core/jdk/field_accessors.h"
#include "core/vm.h"
#include "gc/access.h"
#include "runtime/compiler/build/intrinsics/intrinsics.h"
#include "runtime/invoke/direct/adapters.h"

/* One of the fields that the VM gives an accessor. None changes once it is set. */
static IrNode *accessor_part(Builder *b, IrNode *accessor, size_t offset, JavaType type)
{
    const Object *constant = constant_object(b, accessor);
    Slot value = constant == NULL ? NO_VALUE : access_peek(constant, offset, type, ACCESS_ACQUIRE);
    if (value.bits == 0)
        return load_word(b, accessor, offset, type);
    return type == TYPE_REFERENCE ? object_constant(b, slot_object(value), false)
                                  : ir_constant(b->graph, type, value.j);
}

/* Calls the adapter if there is one, unless this is an adapter's own call, with values that it cannot take.
 */
static IrNode *invoke(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (class_is_adapter(b->activation->method->holder))
        return NOT_EXPANDED;
    size_t offset = call->target->holder == LOADED_CLASS(MethodAccessor)
                        ? KNOWN_OFFSET(MethodAccessor, vmAdapter)
                        : KNOWN_OFFSET(ConstructorAccessor, vmAdapter);
    IrNode *adapter = accessor_part(b, call->arguments[0], offset, TYPE_LONG);
    if (ir_is_constant(adapter))
        return call_known_target(
            b, &(Call){(Method *)(intptr_t)adapter->bits, call->arguments, call->count, call->result});
    IrTest has_none = {IF_EQUAL, adapter, long_constant(b, 0)};
    return call_indirectly(
        b, call, emit_select(b, has_none, long_constant(b, (intptr_t)call->target), adapter), false);
}

/* Goes on where the test holds. The other path arrives at `failed`. */
static void require_or(Builder *b, Join *failed, IrTest test)
{
    Otherwise otherwise = branch_on(b, test, USUALLY);
    Join passed = {0};
    result_arrive(b, &passed, NULL);
    resume(b, otherwise);
    result_arrive(b, failed, NULL);
    result_merge(b, &passed);
}

/* A null `mirror` has no instances. */
static void require_instance(Builder *b, Join *failed, IrNode *mirror, IrNode *object)
{
    require_or(b, failed, (IrTest){IF_NOT_EQUAL, mirror, null_constant(b)});
    if (b->block == NULL)
        return;
    IrNode *is_instance = emit_is_instance(b, assume(b, mirror, NULL, NULL, IR_NONNULL), object);
    require_or(b, failed, (IrTest){IF_NOT_EQUAL, is_instance, int_constant(b, 0)});
}

static void require_storable(Builder *b, Join *failed, IrNode *accessor, IrNode *value)
{
    Join storable = {0};
    Otherwise is_null = branch_on(b, (IrTest){IF_NOT_EQUAL, value, null_constant(b)}, 0.9F);
    require_instance(b, failed,
                     accessor_part(b, accessor, KNOWN_OFFSET(HandleFieldAccessor, vmType), TYPE_REFERENCE),
                     value);
    result_arrive(b, &storable, NULL);
    resume(b, is_null);
    result_arrive(b, &storable, NULL);
    result_merge(b, &storable);
}

/* (accessor, object[, value]). The accessor names no class unless the access is a plain one that is allowed.
 */
static IrNode *access_field(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (probes.access != NULL)
        return NOT_EXPANDED;
    IrNode *accessor = call->arguments[0], *result = NULL;
    JavaType type = intrinsic->detail;
    bool sets = call->result == TYPE_VOID;
    size_t holder =
        sets ? KNOWN_OFFSET(HandleFieldAccessor, vmWritable) : KNOWN_OFFSET(HandleFieldAccessor, vmReadable);
    Join failed = {0}, done = {0};
    require_instance(b, &failed, accessor_part(b, accessor, holder, TYPE_REFERENCE), call->arguments[1]);
    if (sets && type == TYPE_REFERENCE && b->block != NULL)
        require_storable(b, &failed, accessor, call->arguments[2]);
    if (b->block != NULL) {
        IrNode *object = assume(b, call->arguments[1], NULL, NULL, IR_NONNULL);
        IrNode *offset = accessor_part(b, accessor, KNOWN_OFFSET(HandleFieldAccessor, vmOffset), TYPE_LONG);
        if (sets)
            emit_raw_store(b, object, offset, type, ACCESS_PLAIN, call->arguments[2]);
        else
            result = emit_raw_load(b, object, offset, type, ACCESS_PLAIN);
        result_arrive(b, &done, result);
    }
    result_merge(b, &failed);
    result_arrive(b, &done, call_without_shortcut(b, call));
    return result_merge(b, &done);
}

#define FIELD_ROWS(type, kind, getter, setter, descriptor)      \
    {FIELD_ACCESSOR(kind), getter, "(", access_field, 0, type}, \
        {FIELD_ACCESSOR(kind), setter, "(", access_field, 0, type},

const Intrinsic accessor_expansions[] = {
    {"jdk/internal/reflect/DirectMethodHandleAccessor", "invokeImpl",
     "(Ljava/lang/Object;[Ljava/lang/Object;)", invoke},
    {"jdk/internal/reflect/DirectConstructorHandleAccessor", "invokeImpl", "(", invoke},
    FIELD_ACCESSOR_KINDS(FIELD_ROWS){0},
};
