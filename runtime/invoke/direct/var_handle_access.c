/* runtime/invoke/direct/var_handle_access.c: running a call on a VarHandle. Everything is checked before the
 * variable is touched, so a call that fails a check can start again in the library, which throws. */
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/interpreter/code.h"
#include "runtime/invoke/direct/var_handle_site.h"

/* The variable that a call names, and the values that it passes. */
typedef struct Variable {
    Object *container;
    size_t offset;
    JavaType type;
    AccessMode mode;
    Slot values[2];
} Variable;

ALWAYS_INLINE const Class *class_in(Thread *self, const Object *handle, uint32_t offset)
{
    return mirror_class(ref_decode_nonnull((Ref)object_load_int(self, handle, offset)));
}

ALWAYS_INLINE bool is_instance_or_null(Slot value, const Class *klass)
{
    return value.ref == 0 || class_is_subtype(object_class(ref_decode_nonnull(value.ref)), klass);
}

/* Returns false if the coordinates name no variable. No GC. */
ALWAYS_INLINE bool locate(Thread *self, VariableKind kind, const HandleLayout *layout, const Object *handle,
                          Slot *arguments, Variable *out)
{
    if (kind == VARIABLE_STATIC) {
        out->container = object_load_ref(self, handle, layout->container);
        out->offset = (size_t)object_load_long(self, handle, layout->offset);
        return true;
    }
    out->container = object_argument(arguments, 1);
    if (out->container == NULL)
        return false;
    const Class *klass = object_class(out->container);
    if (kind == VARIABLE_INSTANCE) {
        out->offset = (size_t)object_load_long(self, handle, layout->offset);
        return class_is_subtype(klass, class_in(self, handle, layout->container));
    }
    int32_t index = ARGUMENT(arguments, 2).i;
    out->offset = ARRAY_DATA_OFFSET + ((size_t)index << klass->element_size_log2);
    bool fits = layout->type == TYPE_REFERENCE
                    ? class_is_subtype(klass, class_in(self, handle, layout->container))
                    : klass == vm->known.arrays[layout->type];
    return fits && (uint32_t)index < (uint32_t)array_length(out->container);
}

/* Returns false if a value may not be in the variable. No GC. */
ALWAYS_INLINE bool read_values(Thread *self, const VarHandleSite *site, VariableKind kind, unsigned count,
                               const HandleLayout *layout, const Object *handle, Slot *arguments,
                               Variable *out)
{
    unsigned slot = 1 + kind;
    for (unsigned i = 0; i < count; i++) {
        JavaType given = site->parameters[kind + i];
        Slot value = ARGUMENT(arguments, slot);
        slot += type_slots(given);
        out->values[i] = given == layout->type ? value : slot_of_long(value.i);
        if (given == TYPE_REFERENCE &&
            !is_instance_or_null(value, kind == VARIABLE_ELEMENT
                                            ? object_class(out->container)->component
                                            : class_in(self, handle, layout->value_type)))
            return false;
    }
    return true;
}

static bool same_value(JavaType type, Slot a, Slot b)
{
    return type == TYPE_LONG ? a.j == b.j : a.i == b.i;
}

ALWAYS_INLINE Slot compare_and_exchange(Thread *self, const Variable *variable, Slot expected, Slot desired)
{
    return access_compare_and_exchange(self, variable->container, variable->offset, variable->type,
                                       variable->mode, expected, desired);
}

#define FETCH_BITS(operation, address, mask)                          \
    ((operation) == VARIABLE_GET_AND_OR    ? fetch_or(address, mask)  \
     : (operation) == VARIABLE_GET_AND_AND ? fetch_and(address, mask) \
                                           : __atomic_fetch_xor(address, mask, __ATOMIC_SEQ_CST))

/* It is one access to the tools. A loop here would look to the explorer like a thread that spins. */
static Slot update_bits(Thread *self, VariableOperation operation, const Variable *variable)
{
    access_probe_typed(self, variable->container, variable->offset, variable->type, variable->mode, true,
                       true);
    void *address = access_address(variable->container, variable->offset);
    Slot mask = variable->values[0];
    Slot found = variable->type == TYPE_LONG ? slot_of_long(FETCH_BITS(operation, (int64_t *)address, mask.j))
                                             : slot_of_int(FETCH_BITS(operation, (int32_t *)address, mask.i));
    return access_end_update(self, variable->container, variable->offset, variable->type, variable->mode,
                             found);
}

ALWAYS_INLINE Slot operate(Thread *self, VariableOperation operation, const Variable *variable)
{
    Slot first = variable->values[0];
    switch (operation) {
    case VARIABLE_GET:
        return access_load(self, variable->container, variable->offset, variable->type, variable->mode);
    case VARIABLE_SET:
        access_store(self, variable->container, variable->offset, variable->type, variable->mode, first);
        return NO_VALUE;
    case VARIABLE_COMPARE_AND_SET:
        return slot_of_int(same_value(
            variable->type, compare_and_exchange(self, variable, first, variable->values[1]), first));
    case VARIABLE_COMPARE_AND_EXCHANGE:
        return compare_and_exchange(self, variable, first, variable->values[1]);
    case VARIABLE_GET_AND_SET:
        return access_exchange(self, variable->container, variable->offset, variable->type, variable->mode,
                               first);
    case VARIABLE_GET_AND_ADD:
        return access_fetch_add(self, variable->container, variable->offset, variable->type, variable->mode,
                                first);
    default:
        return update_bits(self, operation, variable);
    }
}

/* Throws the ClassCastException of Class.cast. May GC. */
static COLD Slot fail_cast(Thread *self, Slot value, Class *klass)
{
    ROOT_SCOPE(self);
    Argument arguments[] = {{.l = handle_of_mirror(klass)}, {.l = roots_push(self, slot_object(value))}};
    return call_virtual_named(self, "cast", "(Ljava/lang/Object;)Ljava/lang/Object;", arguments);
}

/* `value_count` is a constant in each caller. May GC. */
ALWAYS_INLINE Slot access_variable(Thread *self, Slot *arguments, VariableOperation operation,
                                   unsigned value_count)
{
    VarHandleSite *site = (VarHandleSite *)running_method(self->frame, self->pc);
    const Object *handle = object_argument(arguments, 0);
    if (unlikely(handle == NULL))
        return var_handle_site_delegate(self, site, arguments);
    const HandleLayout *layout = load_acquire(&site->layout);
    if (unlikely(layout == NULL || layout->class_index != object_class_index(handle)))
        layout = var_handle_site_learn(site, object_class(handle));

    Variable variable = {0};
    if (unlikely(layout == NULL || object_load_boolean(self, handle, layout->exact) ||
                 !locate(self, site->kind, layout, handle, arguments, &variable) ||
                 !read_values(self, site, site->kind, value_count, layout, handle, arguments, &variable)))
        return var_handle_site_delegate(self, site, arguments);

    variable.type = layout->type;
    variable.mode = site->mode;
    Slot result = operate(self, operation, &variable);
    if (site->method.result_type == TYPE_REFERENCE && unlikely(!is_instance_or_null(result, site->result)))
        return fail_cast(self, result, site->result);
    return result;
}

Slot var_handle_get(Thread *self, Slot *arguments)
{
    return access_variable(self, arguments, VARIABLE_GET, 0);
}

Slot var_handle_set(Thread *self, Slot *arguments)
{
    return access_variable(self, arguments, VARIABLE_SET, 1);
}

Slot var_handle_compare_and_set(Thread *self, Slot *arguments)
{
    return access_variable(self, arguments, VARIABLE_COMPARE_AND_SET, 2);
}

Slot var_handle_update(Thread *self, Slot *arguments)
{
    const VarHandleSite *site = (const VarHandleSite *)running_method(self->frame, self->pc);
    return access_variable(self, arguments, site->operation,
                           site->operation == VARIABLE_COMPARE_AND_EXCHANGE ? 2 : 1);
}
