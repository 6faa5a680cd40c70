/* natives/jni/arrays.c: arrays for native code. */
#include "core/output.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "loader/loader.h"
#include "natives/jni/functions.h"
#include "natives/jni/locals.h"
#include "runtime/initialize.h"

#include <stdlib.h>

static jsize get_array_length(JNIEnv *env, jarray array)
{
    ENTER_VM_WITH_EXCEPTION(env);
    return array_length(jobject_get(array));
}

static jobjectArray new_object_array(JNIEnv *env, jsize length, jclass component, jobject initial)
{
    ENTER_VM(env);
    Class *array_class = class_array_of(self, class_of_jclass(component));
    if (array_class == NULL || !class_initialize(self, array_class->component))
        return NULL;
    Object *array = array_new(self, array_class, length);
    const Object *value = jobject_get(initial);
    for (jsize i = 0; array != NULL && value != NULL && i < length; i++)
        array_store_ref(self, array, i, value);
    return jni_local(self, array);
}

static bool check_index(Thread *self, const Object *array, jsize index)
{
    if (index >= 0 && index < array_length(array))
        return true;
    throw_bad_index(self, index, array_length(array));
    return false;
}

static jobject get_object_array_element(JNIEnv *env, jobjectArray reference, jsize index)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *array = jobject_get(reference);
    return check_index(self, array, index) ? jni_local(self, array_load_ref(self, array, index)) : NULL;
}

static COLD void throw_store_mismatch(Thread *self, const Class *value, const Class *array, jsize index)
{
    unsigned dimensions = 0;
    for (; class_is_array(array); array = array->component)
        dimensions++;

    Text message = {0};
    text_printf(&message, "type mismatch: can not store ");
    class_print_name(&message, value);
    text_printf(&message, " to ");
    class_print_name(&message, array);
    text_printf(&message, "[%d]", index);
    while (--dimensions > 0)
        text_printf(&message, "[]");
    throw_new(self, ERROR_ArrayStoreException, "%s", text_chars(&message));
    text_release(&message);
}

static void set_object_array_element(JNIEnv *env, jobjectArray reference, jsize index, jobject element)
{
    ENTER_VM_WITH_EXCEPTION(env);
    Object *array = jobject_get(reference);
    const Object *value = jobject_get(element);
    if (!check_index(self, array, index))
        return;
    if (value == NULL || class_is_subtype(object_class(value), object_class(array)->component))
        array_store_ref(self, array, index, value);
    else
        throw_store_mismatch(self, object_class(value), object_class(array), index);
}

static jarray new_primitive_array(JNIEnv *env, JavaType type, jsize length)
{
    ENTER_VM(env);
    return jni_local(self, array_new(self, vm->known.arrays[type], length));
}

static size_t elements_size(const Object *array, jsize count)
{
    return (size_t)count << object_class(array)->element_size_log2;
}

/* The address of some elements, which the caller is about to read or write. No GC. */
static void *touch_elements(Thread *self, const Object *array, jsize start, jsize count, bool writes)
{
    size_t offset = ARRAY_DATA_OFFSET + elements_size(array, start);
    access_probe(self, array, offset, elements_size(array, count), ACCESS_PLAIN, !writes, writes);
    return (char *)array + offset;
}

static bool check_region(Thread *self, const Object *array, jsize start, jsize count)
{
    if (count < 0)
        throw_new(self, ERROR_ArrayIndexOutOfBoundsException, "Length %d is negative", count);
    else if (start < 0 || start > array_length(array) - count)
        throw_new(self, ERROR_ArrayIndexOutOfBoundsException,
                  "Array region %d..%lld out of bounds for length %d", start, (long long)start + count,
                  array_length(array));
    else
        return true;
    return false;
}

static void get_region(JNIEnv *env, jarray reference, jsize start, jsize count, void *out)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *array = jobject_get(reference);
    if (check_region(self, array, start, count) && count > 0)
        memcpy(out, touch_elements(self, array, start, count, false), elements_size(array, count));
}

static void set_region(JNIEnv *env, jarray reference, jsize start, jsize count, const void *values)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *array = jobject_get(reference);
    if (check_region(self, array, start, count) && count > 0)
        memcpy(touch_elements(self, array, start, count, true), values, elements_size(array, count));
}

void *jni_allocate_copy(Thread *self, size_t size, jboolean *is_copy)
{
    void *copy = malloc(MAX_OF(size, 1));
    if (copy == NULL)
        throw_new(self, ERROR_OutOfMemoryError, "Unable to allocate %zu bytes for a JNI copy", size);
    if (is_copy != NULL)
        *is_copy = JNI_TRUE;
    return copy;
}

static void *get_elements(JNIEnv *env, jarray reference, jboolean *is_copy)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *array = jobject_get(reference);
    jsize length = array_length(array);
    void *copy = jni_allocate_copy(self, elements_size(array, length), is_copy);
    if (copy != NULL)
        memcpy(copy, touch_elements(self, array, 0, length, false), elements_size(array, length));
    return copy;
}

static void release_elements(JNIEnv *env, jarray array, void *copy, jint mode)
{
    if (mode != JNI_ABORT)
        set_region(env, array, 0, get_array_length(env, array), copy);
    if (mode != JNI_COMMIT)
        free(copy);
}

/* See Note [Critical sections]. */
static void *get_primitive_array_critical(JNIEnv *env, jarray reference, jboolean *is_copy)
{
    ENTER_VM_WITH_EXCEPTION(env);
    local_frame_ensure(self);
    self->jni.critical_depth++;
    if (is_copy != NULL)
        *is_copy = JNI_FALSE;
    /* Not stale: the thread stays in the Java state. */
    return array_data(jobject_get(reference));
}

static void release_primitive_array_critical(JNIEnv *env, jarray reference, void *elements, jint mode)
{
    ENTER_VM_WITH_EXCEPTION(env);
    if (elements != array_data(jobject_get(reference)))
        vm_warning("An array moved during GetPrimitiveArrayCritical: native code broke JNI's rules, by "
                   "allocating or calling Java before it released the array");
    if (self->jni.critical_depth > 0)
        self->jni.critical_depth--;
}

#define DEFINE_FUNCTIONS(Name, Type, type, member)                                                           \
    typedef Type Name##Element;                                                                              \
    static jarray new_##Name##_array(JNIEnv *env, jsize length)                                              \
    {                                                                                                        \
        return new_primitive_array(env, type, length);                                                       \
    }                                                                                                        \
    static Name##Element *get_##Name##_elements(JNIEnv *env, jarray array, jboolean *is_copy)                \
    {                                                                                                        \
        return get_elements(env, array, is_copy);                                                            \
    }                                                                                                        \
    static void release_##Name##_elements(JNIEnv *env, jarray array, Name##Element *copy, jint mode)         \
    {                                                                                                        \
        release_elements(env, array, copy, mode);                                                            \
    }                                                                                                        \
    static void get_##Name##_region(JNIEnv *env, jarray array, jsize start, jsize count, Name##Element *out) \
    {                                                                                                        \
        get_region(env, array, start, count, out);                                                           \
    }                                                                                                        \
    static void set_##Name##_region(JNIEnv *env, jarray array, jsize start, jsize count, const Type *values) \
    {                                                                                                        \
        set_region(env, array, start, count, values);                                                        \
    }

JNI_PRIMITIVE_TYPES(DEFINE_FUNCTIONS)

#define INSTALL_FUNCTIONS(Name, Type, type, member)                  \
    table->New##Name##Array = new_##Name##_array;                    \
    table->Get##Name##ArrayElements = get_##Name##_elements;         \
    table->Release##Name##ArrayElements = release_##Name##_elements; \
    table->Get##Name##ArrayRegion = get_##Name##_region;             \
    table->Set##Name##ArrayRegion = set_##Name##_region;

void jni_install_arrays(JniFunctions *table)
{
    table->GetArrayLength = get_array_length;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_object_array_element;
    table->SetObjectArrayElement = set_object_array_element;
    table->GetPrimitiveArrayCritical = get_primitive_array_critical;
    table->ReleasePrimitiveArrayCritical = release_primitive_array_critical;
    JNI_PRIMITIVE_TYPES(INSTALL_FUNCTIONS)
}
