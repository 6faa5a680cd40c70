/* runtime/invoke/direct/conversions.h: adapting values between a functional interface's method and its
 * implementation, by the table in the documentation of LambdaMetafactory. */
#pragma once

#include "runtime/invoke/direct/class_writer.h"

/* Loads the wrapper classes, which the rest need. Returns false with an exception pending. May GC. */
bool conversions_prepare(Thread *self);

/* Whether an argument may be adapted. Neither type is void. */
bool argument_is_adaptable(const Class *from, const Class *to);

/* Whether a result may be adapted. It may also be discarded, or be cast at run time. */
bool result_is_adaptable(const Class *from, const Class *to);

/* Converts the value on top of the stack. A reference is first checked to be a `checked`. */
void emit_conversion(ClassWriter *writer, const Class *from, const Class *checked, const Class *to);

/* Wraps the value on top of the stack, if it is primitive. */
void emit_boxing(ClassWriter *writer, JavaType type);
