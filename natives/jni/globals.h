/* natives/jni/globals.h: global references, for the rest of natives/. */
#pragma once

#include "threads/handles.h"

/* A strong one, for an object that is not null. No GC. */
Handle jni_global_new(const Object *object);
void jni_global_delete(Handle global);

/* How many global or weak global references are in use. The world must be stopped. */
size_t jni_global_count(bool weak);
