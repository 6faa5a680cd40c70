/* natives/reflect/arrays.h: the methods of java.lang.reflect.Array that do not go through JNI. */
#pragma once

#include "runtime/native_methods.h"

VmFunction reflect_array_length, reflect_array_new, reflect_array_get, reflect_array_set;
