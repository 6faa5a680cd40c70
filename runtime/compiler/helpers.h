/* runtime/compiler/helpers.h: VmFunctions for the bytecodes that compiled code does not do itself. A Class *
 * is passed as a long. They May GC. */
#pragma once

#include "runtime/native_methods.h"

/* These return the exception that their bytecode must throw. */
VmFunction helper_null_pointer;
VmFunction helper_bad_index; /* (index, length) */
VmFunction helper_bad_cast;  /* (object, Class *) */
VmFunction helper_bad_store; /* (value) */
VmFunction helper_zero_divisor;

VmFunction helper_call_jni;        /* Of the native method that is the site's scope. */
VmFunction helper_new_multi_array; /* (Class *, dimensions, lengths...) */
