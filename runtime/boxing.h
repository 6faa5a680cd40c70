/* runtime/boxing.h: primitive values to and from their wrapper objects (JLS 5.1.2, 5.1.7, 5.1.8). */
#pragma once

#include "core/descriptor.h"
#include "core/frame.h"

/* Returns a new wrapper, never one from valueOf's cache. A reference is returned as it is, and void is null.
 * On failure an exception is pending. May GC. */
Object *box_value(Thread *self, JavaType type, Slot value);

/* Returns the type of the value in a wrapper, or TYPE_REFERENCE if `object` is no wrapper. No GC. */
JavaType unbox_value(Thread *self, const Object *object, Slot *value);

/* The identity or a widening conversion between primitives. Returns false if there is none. */
bool widen_value(JavaType from, JavaType to, Slot *value);
