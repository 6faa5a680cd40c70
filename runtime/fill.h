/* runtime/fill.h: filling in objects from C, with values whose making may collect or fail.
 *
 * The value is made before the handle is read, and a failure stops a chain of calls:
 *     fill_field(self, method, name_offset, intern_symbol(self, name)) && fill_field(...) */
#pragma once

#include "gc/access.h"
#include "gc/heap.h"
#include "loader/loader.h"
#include "threads/error.h"

/* These return false if an exception is pending. No GC. */
static inline bool fill_field(Thread *self, Handle object, size_t offset, const Object *value)
{
    if (error_pending(self))
        return false;
    object_store_ref(self, handle_get(object), offset, value);
    return true;
}

static inline bool fill_element(Thread *self, Handle array, int32_t index, const Object *value)
{
    if (error_pending(self))
        return false;
    array_store_ref(self, handle_get(array), index, value);
    return true;
}

static inline Object *mirror_or_null(const Class *klass)
{
    return klass == NULL ? NULL : class_mirror(klass);
}

/* The class whose mirror is in a field or an element, or NULL. No GC. */
static inline Class *object_load_class(Thread *self, const Object *object, size_t offset)
{
    const Object *mirror = object_load_ref(self, object, offset);
    return mirror == NULL ? NULL : mirror_class(mirror);
}

/* These return NULL with an exception pending, and May GC. */
Object *known_instance_new(Thread *self, KnownClass id);
Object *known_array_new(Thread *self, KnownClass component, int32_t length);

/* A String[] of the symbols' texts. */
Object *string_array_new(Thread *self, const Symbol *const *texts, int32_t count);

/* A Class[] of classes that something else keeps loaded. */
Object *mirror_array_new(Thread *self, Class *const *classes, int32_t count);
