/* runtime/calls.h: calling Java from C. Everything here May GC, and leaves an exception pending on failure.
 * A reference in the result is not a root. */
#pragma once

#include "core/class.h"
#include "threads/handles.h"

/* One argument, the receiver first. Booleans, bytes, chars and shorts are widened into `i`. */
typedef union Argument {
    int32_t i;
    int64_t j;
    float f;
    double d;
    Handle l;
} Argument;

/* Calls exactly `method`. Its class is linked, but not initialised. */
Slot call_method(Thread *self, Method *method, const Argument *arguments);

/* Selects by the receiver first. */
Slot call_virtual(Thread *self, Method *method, const Argument *arguments);

/* Finds a method by name in a boot class, which is initialised first, or in the receiver's class. */
Slot call_static_named(Thread *self, const char *class_name, const char *name, const char *descriptor,
                       const Argument *arguments);
Slot call_virtual_named(Thread *self, const char *name, const char *descriptor, const Argument *arguments);

/* Initialises `klass` and allocates an instance, as `new` does. */
Object *instance_new(Thread *self, Class *klass);

/* The same, and runs a constructor. `arguments[0]` is left for the new object. */
Object *instance_construct(Thread *self, Class *klass, const char *descriptor, Argument *arguments);
