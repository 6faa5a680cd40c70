/* natives/unsafe/field_places.h: where a field lies, as the base and offset that Unsafe's accesses take.
 *
 * Each is a method of both Unsafe, which passes a java.lang.reflect.Field after its receiver, and
 * MethodHandleNatives, which passes a MemberName. They throw if the field is not of the sort in
 * their name. */
#pragma once

#include "runtime/native_methods.h"

Slot field_place_object_offset(Thread *self, Slot *arguments);
Slot field_place_static_offset(Thread *self, Slot *arguments);
Slot field_place_static_base(Thread *self, Slot *arguments);
