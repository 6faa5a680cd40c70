/* runtime/boxing.h: primitive values to and from their wrapper objects (JLS 5.1.2, 5.1.7, 5.1.8). */
#pragma once

#include "core/frame.h"
#include "core/known.h"

/* The wrapper class of a primitive type other than void. */
KnownClass box_class_of(JavaType type);

/* The type that `klass` wraps, or TYPE_REFERENCE if it is no wrapper. */
JavaType box_type_of(const Class *klass);

/* The type of a variable declared as `klass`, which may be int.class or void.class. */
JavaType variable_type_of(const Class *klass);

/* Returns a new wrapper, never one from valueOf's cache. A reference is returned as it is, and void is null.
 * On failure an exception is pending. May GC. */
Object *box_value(Thread *self, JavaType type, Slot value);

/* The same, but as `valueOf` does it: small values have one box each. */
Object *box_value_cached(Thread *self, JavaType type, Slot value);

/* Returns the type of the value in a wrapper, or TYPE_REFERENCE if `object` is no wrapper. No GC. */
JavaType unbox_value(Thread *self, const Object *object, Slot *value);

/* The identity or a widening conversion between primitives. Returns false if there is none. */
bool widen_value(JavaType from, JavaType to, Slot *value);
