/* natives/reflect/attributes.c: raw attributes as Java objects. The library parses them itself. */
#include "natives/reflect/attributes.h"

#include "natives/jni_entry.h"
#include "natives/reflect/members.h"
#include "runtime/fill.h"
#include "runtime/strings.h"

/* Annotations and generic signatures mean nothing in older class files. */
#define GENERICS_VERSION 49

AttributeList attribute_list(const Class *klass, const uint8_t *table, const char *name, unsigned width)
{
    Bytes body = class_attribute(klass, table, name);
    if (body.data == NULL)
        return (AttributeList){0};
    return (AttributeList){body.data + 2, read_u2(body.data), width};
}

Object *attribute_bytes(Thread *self, const Class *klass, const uint8_t *table, const char *name)
{
    Bytes body = class_attribute(klass, table, name);
    if (body.data == NULL || klass->major_version < GENERICS_VERSION)
        return NULL;
    Object *array = array_new(self, vm->known.arrays[TYPE_BYTE], (int32_t)body.length);
    if (array != NULL)
        memcpy(array_data(array), body.data, body.length);
    return array;
}

Object *attribute_signature(Thread *self, const Class *klass, const uint8_t *table)
{
    Bytes body = class_attribute(klass, table, "Signature");
    if (body.data == NULL || klass->major_version < GENERICS_VERSION)
        return NULL;
    const Symbol *signature = pool_utf8(&klass->pool, read_u2(body.data));
    return string_from_utf8(self, signature->text, signature->length);
}

bool reflect_check_constant(Thread *self, const ConstantPool *pool, int64_t index, uint32_t tags)
{
    if (index < 1 || index >= pool->count)
        throw_new(self, ERROR_IllegalArgumentException, "Constant pool index out of bounds");
    else if ((tags >> pool->tags[index] & 1) == 0)
        throw_new(self, ERROR_IllegalArgumentException, "Wrong type at constant pool index");
    return !error_pending(self);
}

JNIEXPORT jstring JVM_GetClassSignature(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    const Class *klass = mirror_class(jobject_get(mirror));
    return jni_local(self, attribute_signature(self, klass, klass->attributes));
}

JNIEXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    const Class *klass = mirror_class(jobject_get(mirror));
    return jni_local(self, attribute_bytes(self, klass, klass->attributes, ANNOTATIONS));
}

JNIEXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    const Class *klass = mirror_class(jobject_get(mirror));
    return jni_local(self, attribute_bytes(self, klass, klass->attributes, TYPE_ANNOTATIONS));
}

JNIEXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject executable)
{
    ENTER_VM(env);
    const Method *method = reflect_method_of(self, jobject_get(executable));
    return jni_local(self, attribute_bytes(self, method->holder, method->attributes, TYPE_ANNOTATIONS));
}

JNIEXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject reflected)
{
    ENTER_VM(env);
    const Field *field = reflect_field_of(self, jobject_get(reflected));
    return jni_local(self, attribute_bytes(self, field->holder, field->attributes, TYPE_ANNOTATIONS));
}
