/* runtime/fill.c: allocating the library's objects that C code fills in. */
#include "runtime/fill.h"

#include "runtime/calls.h"
#include "runtime/strings.h"

Object *known_instance_new(Thread *self, KnownClass id)
{
    Class *klass = known_class(self, id);
    return klass == NULL ? NULL : instance_new(self, klass);
}

Object *known_array_new(Thread *self, KnownClass component, int32_t length)
{
    Class *klass = known_class(self, component);
    Class *array_class = klass == NULL ? NULL : class_array_of(self, klass);
    return array_class == NULL ? NULL : array_new(self, array_class, length);
}

Object *string_array_new(Thread *self, const Symbol *const *texts, int32_t count)
{
    ROOT_SCOPE(self);
    Handle strings = roots_push(self, known_array_new(self, KNOWN_String, count));
    for (int32_t i = 0; i < count && !error_pending(self); i++)
        fill_element(self, strings, i, string_from_utf8(self, texts[i]->text, texts[i]->length));
    return error_pending(self) ? NULL : handle_get(strings);
}

Object *mirror_array_new(Thread *self, Class *const *classes, int32_t count)
{
    Object *array = known_array_new(self, KNOWN_Class, count);
    for (int32_t i = 0; array != NULL && i < count; i++)
        array_store_ref(self, array, i, class_mirror(classes[i]));
    return array;
}
