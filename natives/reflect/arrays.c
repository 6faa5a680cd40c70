/* natives/reflect/arrays.c: java.lang.reflect.Array. A failure leaves an exception pending. */
#include "natives/reflect/arrays.h"

#include "natives/jni_entry.h"
#include "runtime/arrays.h"
#include "runtime/boxing.h"
#include "runtime/fill.h"

static bool check_array(Thread *self, const Object *array)
{
    if (array == NULL)
        throw_plain(self, ERROR_NullPointerException);
    else if (!class_is_array(object_class(array)))
        throw_new(self, ERROR_IllegalArgumentException, "Argument is not an array");
    else
        return true;
    return false;
}

static bool check_primitive_array(Thread *self, const Object *array)
{
    if (array != NULL && object_class(array)->shape == SHAPE_REFERENCE_ARRAY) {
        throw_new(self, ERROR_IllegalArgumentException, "Argument is not an array of primitive type");
        return false;
    }
    return check_array(self, array);
}

static bool check_index(Thread *self, const Object *array, int32_t index)
{
    if (index >= 0 && index < array_length(array))
        return true;
    throw_plain(self, ERROR_ArrayIndexOutOfBoundsException);
    return false;
}

static bool check_widening(Thread *self, JavaType from, JavaType to, Slot *value)
{
    if (widen_value(from, to, value))
        return true;
    throw_new(self, ERROR_IllegalArgumentException, "argument type mismatch");
    return false;
}

static JavaType element_type(const Object *array)
{
    return variable_type_of(object_class(array)->component);
}

static size_t element_offset(const Object *array, int32_t index)
{
    return ARRAY_DATA_OFFSET + ((size_t)index << object_class(array)->element_size_log2);
}

static Slot load_element(Thread *self, const Object *array, int32_t index)
{
    return access_load(self, array, element_offset(array, index), element_type(array), ACCESS_PLAIN);
}

static void store_primitive(Thread *self, Object *array, int32_t index, JavaType type, Slot value)
{
    if (check_index(self, array, index) && check_widening(self, type, element_type(array), &value))
        access_store(self, array, element_offset(array, index), element_type(array), ACCESS_PLAIN, value);
}

static void store_reference(Thread *self, Object *array, int32_t index, const Object *value)
{
    if (!check_index(self, array, index))
        return;
    if (value != NULL && !class_is_subtype(object_class(value), object_class(array)->component))
        throw_new(self, ERROR_IllegalArgumentException, "array element type mismatch");
    else
        array_store_ref(self, array, index, value);
}

static int32_t get_length(Thread *self, const Object *array)
{
    return check_array(self, array) ? array_length(array) : 0;
}

/* May GC. */
static Object *get_boxed(Thread *self, const Object *array, int32_t index)
{
    if (!check_array(self, array) || !check_index(self, array, index))
        return NULL;
    return box_value(self, element_type(array), load_element(self, array, index));
}

static void set_boxed(Thread *self, Object *array, int32_t index, const Object *value)
{
    if (!check_array(self, array))
        return;
    if (element_type(array) == TYPE_REFERENCE) {
        store_reference(self, array, index, value);
    } else if (value == NULL) {
        throw_plain(self, ERROR_IllegalArgumentException);
    } else {
        Slot unboxed = NO_VALUE;
        JavaType type = unbox_value(self, value, &unboxed);
        store_primitive(self, array, index, type, unboxed);
    }
}

/* The class of an array with these lengths, once they are found valid. May GC. */
static Class *array_class_for(Thread *self, Class *klass, int32_t dimensions, const int32_t *lengths)
{
    for (int32_t i = 0; i < dimensions; i++) {
        if (lengths[i] < 0) {
            throw_new(self, ERROR_NegativeArraySizeException, "%d", lengths[i]);
            return NULL;
        }
    }
    int32_t total = dimensions;
    for (const Class *inner = klass; class_is_array(inner); inner = inner->component)
        total++;
    if (total > MOST_DIMENSIONS || variable_type_of(klass) == TYPE_VOID) {
        throw_plain(self, ERROR_IllegalArgumentException);
        return NULL;
    }
    for (int32_t i = 0; i < dimensions && klass != NULL; i++)
        klass = class_array_of(self, klass);
    return klass;
}

/* The caller keeps the component's mirror alive. May GC. */
static Object *new_array(Thread *self, const Object *component, int32_t length)
{
    if (component == NULL) {
        throw_plain(self, ERROR_NullPointerException);
        return NULL;
    }
    Class *klass = load_acquire(&mirror_class(component)->array_class);
    if (klass == NULL || length < 0)
        klass = array_class_for(self, mirror_class(component), 1, &length);
    return klass == NULL ? NULL : array_new(self, klass, length);
}

Slot reflect_array_length(Thread *self, Slot *arguments)
{
    return slot_of_int(get_length(self, object_argument(arguments, 0)));
}

Slot reflect_array_new(Thread *self, Slot *arguments)
{
    return slot_of_object(new_array(self, object_argument(arguments, 0), ARGUMENT(arguments, 1).i));
}

Slot reflect_array_get(Thread *self, Slot *arguments)
{
    return slot_of_object(get_boxed(self, object_argument(arguments, 0), ARGUMENT(arguments, 1).i));
}

Slot reflect_array_set(Thread *self, Slot *arguments)
{
    set_boxed(self, object_argument(arguments, 0), ARGUMENT(arguments, 1).i, object_argument(arguments, 2));
    return NO_VALUE;
}

/* ---- libjava's way in */

JNIEXPORT jint JVM_GetArrayLength(JNIEnv *env, jobject array)
{
    ENTER_VM(env);
    return get_length(self, jobject_get(array));
}

JNIEXPORT jobject JVM_GetArrayElement(JNIEnv *env, jobject array, jint index)
{
    ENTER_VM(env);
    return jni_local(self, get_boxed(self, jobject_get(array), index));
}

JNIEXPORT void JVM_SetArrayElement(JNIEnv *env, jobject array, jint index, jobject value)
{
    ENTER_VM(env);
    set_boxed(self, jobject_get(array), index, jobject_get(value));
}

JNIEXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject reference, jint index, jint type)
{
    ENTER_VM(env);
    const Object *array = jobject_get(reference);
    jvalue result = {0};
    if (!check_primitive_array(self, array) || !check_index(self, array, index))
        return result;
    Slot value = load_element(self, array, index);
    if (check_widening(self, element_type(array), type, &value))
        access_store(self, NULL, (size_t)&result, type, ACCESS_PLAIN, value);
    return result;
}

JNIEXPORT void JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jvalue value,
                                            unsigned char type)
{
    ENTER_VM(env);
    if (check_primitive_array(self, jobject_get(array)))
        store_primitive(self, jobject_get(array), index, type,
                        access_load(self, NULL, (size_t)&value, type, ACCESS_PLAIN));
}

JNIEXPORT jobject JVM_NewArray(JNIEnv *env, jclass component, jint length)
{
    ENTER_VM(env);
    return jni_local(self, new_array(self, jobject_get(component), length));
}

JNIEXPORT jobject JVM_NewMultiArray(JNIEnv *env, jclass element, jintArray lengths_array)
{
    ENTER_VM(env);
    const Object *given = jobject_get(lengths_array);
    if (given == NULL || jobject_get(element) == NULL) {
        throw_plain(self, ERROR_NullPointerException);
        return NULL;
    }
    int32_t dimensions = array_length(given);
    if (dimensions == 0 || dimensions > MOST_DIMENSIONS) {
        throw_plain(self, ERROR_IllegalArgumentException);
        return NULL;
    }
    int32_t lengths[MOST_DIMENSIONS];
    for (int32_t i = 0; i < dimensions; i++)
        lengths[i] = load_element(self, given, i).i;
    Class *klass = array_class_for(self, mirror_class(jobject_get(element)), dimensions, lengths);
    return klass == NULL ? NULL : jni_local(self, multi_array_new(self, klass, dimensions, lengths));
}
