/* natives/reflect/invocation.h: passing the values of a reflective call as a method's arguments. */
#pragma once

#include "core/frame.h"

typedef enum ValuesFit { VALUES_FIT, VALUES_MISCOUNTED, VALUE_IS_NULL, VALUE_MISMATCHES } ValuesFit;

/* Converts `values`, an Object[] or null, to the types in the Class[] `parameters` as a method invocation
 * does (JLS 5.3), and writes them to the slots that start at `outgoing`. No GC. */
ValuesFit reflect_pass_values(Thread *self, const Object *parameters, const Object *values, Slot *outgoing);
