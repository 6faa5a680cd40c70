/* runtime/arrays.c: the operations on whole arrays. */
#include "runtime/arrays.h"

#include "runtime/fill.h"

static Object *nested_array_new(Thread *self, Class *array_class, int dimensions, const int32_t *lengths)
{
    Object *outer = array_new(self, array_class, lengths[0]);
    if (outer == NULL || dimensions == 1)
        return outer;
    ROOT_SCOPE(self);
    Handle array = roots_push(self, outer);
    for (int32_t index = 0; index < lengths[0]; index++) {
        if (!fill_element(self, array, index,
                          nested_array_new(self, array_class->component, dimensions - 1, lengths + 1)))
            return NULL;
    }
    return handle_get(array);
}

Object *multi_array_new(Thread *self, Class *array_class, int dimensions, const int32_t *lengths)
{
    /* A negative length is an error even behind a zero, where no such array would be made. */
    for (int dimension = 0; dimension < dimensions; dimension++) {
        if (lengths[dimension] < 0) {
            throw_new(self, ERROR_NegativeArraySizeException, "%d", lengths[dimension]);
            return NULL;
        }
    }
    return nested_array_new(self, array_class, dimensions, lengths);
}

static const char *element_kind(const Class *array_class)
{
    return array_class->element_type == TYPE_REFERENCE ? "object array"
                                                       : type_name(array_class->element_type);
}

COLD static void explain_types(Thread *self, const Class *from, const Class *to)
{
    if (class_is_array(from) && class_is_array(to)) {
        throw_new(self, ERROR_ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                  element_kind(from), element_kind(to));
        return;
    }
    Text name = {0};
    class_print_name(&name, class_is_array(from) ? to : from);
    throw_new(self, ERROR_ArrayStoreException, "arraycopy: %s type %s is not an array",
              class_is_array(from) ? "destination" : "source", text_chars(&name));
    text_release(&name);
}

static void throw_bounds(Thread *self, const char *which, int64_t index, const Object *array)
{
    throw_new(self, ERROR_ArrayIndexOutOfBoundsException, "arraycopy: %s index %lld out of bounds for %s[%d]",
              which, (long long)index, element_kind(object_class(array)), array_length(array));
}

COLD static void explain_bounds(Thread *self, const Object *from, int64_t from_index, const Object *to,
                                int64_t to_index, int32_t count)
{
    if (from_index < 0)
        throw_bounds(self, "source", from_index, from);
    else if (to_index < 0)
        throw_bounds(self, "destination", to_index, to);
    else if (count < 0)
        throw_new(self, ERROR_ArrayIndexOutOfBoundsException, "arraycopy: length %d is negative", count);
    else if (from_index + count > array_length(from))
        throw_bounds(self, "last source", from_index + count, from);
    else
        throw_bounds(self, "last destination", to_index + count, to);
}

COLD static void explain_element(Thread *self, const Class *from, const Class *to)
{
    Text from_name = {0}, to_name = {0};
    class_print_name(&from_name, from);
    class_print_name(&to_name, to);
    if (class_is_subtype(to, from))
        throw_new(
            self, ERROR_ArrayStoreException,
            "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
            "destination array, %s",
            text_chars(&from_name), text_chars(&to_name));
    else
        throw_new(self, ERROR_ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                  text_chars(&from_name), text_chars(&to_name));
    text_release(&from_name);
    text_release(&to_name);
}

/* The elements before one that does not fit stay copied. The arrays' classes differ, so they do not overlap.
 */
static bool copy_checking_each(Thread *self, const Object *from, int32_t from_index, Object *to,
                               int32_t to_index, int32_t count)
{
    const Class *wanted = object_class(to)->component;
    for (int32_t copied = 0; copied < count; copied++) {
        const Object *element = array_load_ref(self, from, from_index + copied);
        if (element != NULL && !class_is_subtype(object_class(element), wanted)) {
            explain_element(self, object_class(from)->component, wanted);
            return false;
        }
        array_store_ref(self, to, to_index + copied, element);
    }
    return true;
}

bool array_copy(Thread *self, Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count)
{
    if (unlikely(from == NULL || to == NULL)) {
        throw_plain(self, ERROR_NullPointerException);
        return false;
    }
    const Class *from_class = object_class(from), *to_class = object_class(to);
    if (unlikely(!class_is_array(from_class) || !class_is_array(to_class) ||
                 from_class->element_type != to_class->element_type)) {
        explain_types(self, from_class, to_class);
        return false;
    }
    if (unlikely((from_index | to_index | count) < 0 || (int64_t)from_index + count > array_length(from) ||
                 (int64_t)to_index + count > array_length(to))) {
        explain_bounds(self, from, from_index, to, to_index, count);
        return false;
    }
    if (!class_is_subtype(from_class->component, to_class->component))
        return copy_checking_each(self, from, from_index, to, to_index, count);
    access_copy_elements(self, from, from_index, to, to_index, count);
    return true;
}
