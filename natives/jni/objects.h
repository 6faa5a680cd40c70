/* natives/jni/objects.h: making an object without running a constructor. */
#pragma once

#include "core/class.h"

/* For AllocObject, NewObject and Unsafe.allocateInstance. Returns NULL with an exception pending. May GC. */
Object *allocate_instance(Thread *self, Class *klass);

/* A ByteBuffer over memory that someone else owns, or NULL with an exception pending. May GC. */
Object *direct_buffer_new(Thread *self, const void *address, int64_t capacity);
