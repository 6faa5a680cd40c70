/* runtime/invoke/primitives.c: invokeBasic and the linkTo methods, for any descriptor.
 *
 * Lock: LOCK_INVOKE. The table only grows, by one entry for each shape of call that a program's handles use.
 */
#include "runtime/invoke/primitives.h"

#include "core/lock.h"
#include "core/vm.h"

#define PRIMITIVE_BUCKETS 128

typedef struct PrimitiveEntry {
    Method method;
    struct PrimitiveEntry *next;
} PrimitiveEntry;

typedef struct InvokeState {
    PrimitiveEntry *buckets[PRIMITIVE_BUCKETS];
} InvokeState;

HandlePrimitive invoke_primitive_of(const Method *method)
{
    static const char names[][16] = {
        [PRIMITIVE_INVOKE_BASIC] = "invokeBasic",          [PRIMITIVE_LINK_TO_STATIC] = "linkToStatic",
        [PRIMITIVE_LINK_TO_SPECIAL] = "linkToSpecial",     [PRIMITIVE_LINK_TO_VIRTUAL] = "linkToVirtual",
        [PRIMITIVE_LINK_TO_INTERFACE] = "linkToInterface",
    };

    if (method->holder != LOADED_CLASS(MethodHandle))
        return PRIMITIVE_NONE;
    for (unsigned primitive = PRIMITIVE_INVOKE_BASIC; primitive < COUNT_OF(names); primitive++) {
        if (symbol_is(method->name, names[primitive]))
            return primitive;
    }
    return PRIMITIVE_NONE;
}

static Method specialize(const Method *declared, const Symbol *descriptor)
{
    unsigned slots = descriptor_parameter_slots(descriptor->text) + ((declared->access & ACC_STATIC) == 0);
    return (Method){
        .vtable_index = NO_VTABLE_INDEX,
        .holder = declared->holder,
        .name = declared->name,
        .descriptor = descriptor,
        .max_locals = slots,
        .access = (declared->access & ACC_STATIC) | ACC_NATIVE | ACC_FINAL | ACC_SYNTHETIC,
        .traits = METHOD_SIGNATURE_POLYMORPHIC | METHOD_HIDDEN | METHOD_LAMBDA_FORM,
        .argument_slots = slots,
        .result_type = type_of_letter(*descriptor_result(descriptor->text)),
    };
}

Method *invoke_primitive_method(const Method *declared, const Symbol *descriptor)
{
    lock_acquire(LOCK_INVOKE);
    if (vm->invoke == NULL)
        vm->invoke = arena_allocate(&vm->arena, sizeof(InvokeState));

    PrimitiveEntry **bucket = &vm->invoke->buckets[descriptor->hash % PRIMITIVE_BUCKETS];
    PrimitiveEntry *entry = *bucket;
    while (entry != NULL && (entry->method.name != declared->name || entry->method.descriptor != descriptor))
        entry = entry->next;
    if (entry == NULL) {
        entry = arena_allocate(&vm->arena, sizeof(PrimitiveEntry));
        *entry = (PrimitiveEntry){specialize(declared, descriptor), *bucket};
        *bucket = entry;
    }
    lock_release(LOCK_INVOKE);
    return &entry->method;
}
