/* runtime/invoke/direct/adapters.h: a class for each hot reflective call, which the compiler can see through.
 *
 * Its one method has the arguments of the accessor's `invokeImpl`, and takes only values that need no
 * widening:
 *
 *     static Object invoke(Accessor accessor, Object receiver, Object[] values) {
 *         if (!(values[0] instanceof Integer) || values[1] != null && !(values[1] instanceof String))
 *             return accessor.invokeImpl(receiver, values);
 *         return Long.valueOf(((Holder) receiver).method((Integer) values[0], (String) values[1]));
 *     } */
#pragma once

#include "core/class.h"

typedef struct ReflectiveCall {
    Method *target;
    Class *instantiated;      /* For a constructor, else NULL. */
    Class *const *parameters; /* The target's. */
    unsigned parameter_count;
    Method *invoke_impl;
} ReflectiveCall;

/* The library's own accessors have the first trait too, up to JDK 21. */
static inline bool class_is_adapter(const Class *klass)
{
    return (klass->traits & CLASS_REFLECTION_ACCESSOR) != 0 && (klass->traits & CLASS_HIDDEN) != 0;
}

/* Returns the method, or NULL with an exception pending. Only its class's mirror keeps it loaded. May GC. */
Method *adapter_define(Thread *self, const ReflectiveCall *call);
