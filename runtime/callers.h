/* runtime/callers.h: which frames count as the caller of a caller-sensitive method. */
#pragma once

#include "core/class.h"
#include "core/vm.h"
#include "runtime/invoke/direct/adapters.h"

static inline bool class_extends_loaded(const Class *klass, const Class *super_or_null)
{
    return super_or_null != NULL && class_is_subtype(klass, super_or_null);
}

/* Whether the method only passes on a call for someone else, by reflection or through a method handle. */
static inline bool method_is_transparent(const Method *method)
{
    return (method->traits & METHOD_LAMBDA_FORM) != 0 || class_is_adapter(method->holder) ||
           class_extends_loaded(method->holder, LOADED_CLASS(MethodAccessorImpl)) ||
           (method->holder == LOADED_CLASS(ReflectMethod) && symbol_is(method->name, "invoke"));
}
