/* runtime/invoke/primitives.c: native methods that are made for one descriptor, outside any class file. */
#include "runtime/invoke/primitives.h"

#include "core/vm.h"
#include "runtime/invoke/state.h"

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

bool invoke_is_downcall(const Method *method)
{
    return JDK_HAS_FOREIGN_LINKER && method->holder == LOADED_CLASS(MethodHandle) &&
           symbol_is(method->name, "linkToNative");
}

Method hidden_native_method(Class *holder, const Symbol *name, const Symbol *descriptor, uint16_t access)
{
    unsigned slots = descriptor_parameter_slots(descriptor->text) + ((access & ACC_STATIC) == 0);
    return (Method){
        .vtable_index = NO_VTABLE_INDEX,
        .holder = holder,
        .name = name,
        .descriptor = descriptor,
        .max_locals = slots,
        .access = access | ACC_NATIVE | ACC_FINAL | ACC_SYNTHETIC,
        .traits = METHOD_HIDDEN | METHOD_LAMBDA_FORM,
        .argument_slots = slots,
        .result_type = type_of_letter(*descriptor_result(descriptor->text)),
    };
}

Method *invoke_primitive_method(const Method *declared, const Symbol *descriptor)
{
    Method *known = invoke_cache_find(descriptor, declared);
    if (known != NULL)
        return known;
    Method method =
        hidden_native_method(declared->holder, declared->name, descriptor, declared->access & ACC_STATIC);
    method.traits |= METHOD_SIGNATURE_POLYMORPHIC;
    return invoke_cache_record(descriptor, declared, &method, sizeof(method));
}
