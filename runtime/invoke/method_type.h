/* runtime/invoke/method_type.h: descriptors to and from classes and MethodTypes.
 * What returns an Object * May GC, and gives NULL with an exception pending. */
#pragma once

#include "core/class.h"

/* JVMS 4.3.3 */
#define MAX_PARAMETERS 255

typedef struct ResolvedDescriptor {
    Class *result;
    int32_t count;
    Class *parameters[MAX_PARAMETERS];
} ResolvedDescriptor;

/* Loads a method descriptor's classes as `accessor` names them, and checks that it may use them
 * (JVMS 5.4.3.5). Returns false with an exception pending. May GC. */
bool descriptor_resolve(Thread *self, const Class *accessor, const Symbol *descriptor,
                        ResolvedDescriptor *out);

/* The same for one type. */
Class *descriptor_resolve_type(Thread *self, const Class *accessor, const char *type);

Object *method_type_new(Thread *self, const Class *accessor, const Symbol *descriptor);

/* The Class[] of a method's parameters, with no access check. */
Object *parameter_types_new(Thread *self, const Class *holder, const Symbol *descriptor);

/* Append a descriptor. With `basic`, references become Object and the small integers int. No GC. */
void class_print_descriptor(Text *out, const Class *klass, bool basic);
void method_type_print(Thread *self, Text *out, const Object *method_type, bool basic);
