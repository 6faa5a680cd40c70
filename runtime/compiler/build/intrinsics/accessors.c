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
    if (sets && type == TYPE_REFERENCE && b->block != NULL) {
        IrNode *mirror =
            accessor_part(b, accessor, KNOWN_OFFSET(HandleFieldAccessor, vmType), TYPE_REFERENCE);
        require_instance_or_null(b, &failed, mirror, call->arguments[2]);
    }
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
