/* runtime/arrays.h: the operations on whole arrays. They return NULL or false with an exception pending. */
#pragma once

#include "core/class.h"

/* multianewarray (JVMS 6.5). May GC. */
Object *multi_array_new(Thread *self, Class *array_class, int dimensions, const int32_t *lengths);

/* System.arraycopy. No GC. */
bool array_copy(Thread *self, Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count);
