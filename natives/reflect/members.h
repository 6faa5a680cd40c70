/* natives/reflect/members.h: the VM's methods and fields, to and from their java.lang.reflect objects. */
#pragma once

#include "core/class.h"
#include "threads/handles.h"

/* Return a new Method, Constructor or Field, or NULL with an exception pending. May GC. */
Object *reflect_method_new(Thread *self, Method *method);
Object *reflect_field_new(Thread *self, Field *field);

/* `executable` is a Method or a Constructor. No GC. */
Method *reflect_method_of(Thread *self, const Object *executable);
Field *reflect_field_of(Thread *self, const Object *field);
