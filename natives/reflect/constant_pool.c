/* natives/reflect/constant_pool.c: jdk.internal.reflect.ConstantPool, through which the library reads the
 * constants that annotations refer to. Its `constantPoolOop` is the class's mirror. */
#include "natives/jni_entry.h"
#include "natives/reflect/attributes.h"
#include "natives/reflect/members.h"
#include "runtime/fill.h"
#include "runtime/intern.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"

#define TAG(name) (1U << CONSTANT_##name)
#define METHOD_TAGS (TAG(METHODREF) | TAG(INTERFACE_METHODREF))
#define MEMBER_TAGS (TAG(FIELDREF) | METHOD_TAGS)
#define ANY_TAG UINT32_MAX

/* Returns the pool's class, or NULL with an exception pending if the entry is not as expected. No GC. */
static Class *checked_holder(Thread *self, jobject mirror, jint index, uint32_t tags)
{
    Class *holder = mirror_class(jobject_get(mirror));
    return reflect_check_constant(self, &holder->pool, index, tags) ? holder : NULL;
}

/* Returns a zeroed entry with an exception pending if it is not as expected. No GC. */
static Constant checked_entry(Thread *self, jobject mirror, jint index, uint32_t tags)
{
    const Class *holder = checked_holder(self, mirror, index, tags);
    return holder == NULL ? (Constant){.bits = 0} : holder->pool.entries[index];
}

static Class *class_at(Thread *self, Class *holder, unsigned index, bool load)
{
    if (load || index == holder->this_index)
        return resolve_class(self, holder, index);
    return class_find_loaded(holder->space->loader, pool_text(&holder->pool, index));
}

static jclass checked_class_at(Thread *self, jobject mirror, jint index, bool load)
{
    Class *holder = checked_holder(self, mirror, index, TAG(CLASS));
    return holder == NULL ? NULL : jni_local(self, mirror_or_null(class_at(self, holder, index, load)));
}

static jobject member_at(Thread *self, jobject mirror, jint index, uint32_t tags, bool load)
{
    Class *holder = checked_holder(self, mirror, index, tags);
    const Class *klass =
        holder == NULL ? NULL : class_at(self, holder, holder->pool.entries[index].first, load);
    if (klass == NULL)
        return NULL;

    const Symbol *name = pool_member_name(&holder->pool, index);
    const Symbol *descriptor = pool_member_descriptor(&holder->pool, index);
    if (tags == METHOD_TAGS) {
        Method *method = lookup_method(klass, name, descriptor);
        if (method != NULL)
            return jni_local(self, reflect_method_new(self, method));
    } else {
        Field *field = lookup_field(klass, name, descriptor);
        if (field != NULL)
            return jni_local(self, reflect_field_new(self, field));
    }
    throw_new(self, ERROR_RuntimeException, "Unable to look up %s in target class",
              tags == METHOD_TAGS ? "method" : "field");
    return NULL;
}

JNIEXPORT jobject JVM_GetClassConstantPool(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    if (mirror_class(jobject_get(mirror))->pool.count == 0)
        return NULL;
    Object *pool = known_instance_new(self, KNOWN_ReflectConstantPool);
    if (pool != NULL)
        object_store_ref(self, pool, KNOWN_OFFSET(ReflectConstantPool, constantPoolOop), jobject_get(mirror));
    return jni_local(self, pool);
}

JNIEXPORT jint JVM_ConstantPoolGetSize(JNIEnv *env, jobject pool, jobject mirror)
{
    ENTER_VM(env);
    return mirror_class(jobject_get(mirror))->pool.count;
}

JNIEXPORT jbyte JVM_ConstantPoolGetTagAt(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    const Class *holder = checked_holder(self, mirror, index, ANY_TAG);
    return holder == NULL ? 0 : (jbyte)holder->pool.tags[index];
}

JNIEXPORT jclass JVM_ConstantPoolGetClassAt(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return checked_class_at(self, mirror, index, true);
}

JNIEXPORT jclass JVM_ConstantPoolGetClassAtIfLoaded(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return checked_class_at(self, mirror, index, false);
}

JNIEXPORT jobject JVM_ConstantPoolGetMethodAt(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return member_at(self, mirror, index, METHOD_TAGS, true);
}

JNIEXPORT jobject JVM_ConstantPoolGetMethodAtIfLoaded(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return member_at(self, mirror, index, METHOD_TAGS, false);
}

JNIEXPORT jobject JVM_ConstantPoolGetFieldAt(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return member_at(self, mirror, index, TAG(FIELDREF), true);
}

JNIEXPORT jobject JVM_ConstantPoolGetFieldAtIfLoaded(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return member_at(self, mirror, index, TAG(FIELDREF), false);
}

JNIEXPORT jint JVM_ConstantPoolGetClassRefIndexAt(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return checked_entry(self, mirror, index, MEMBER_TAGS).first;
}

JNIEXPORT jint JVM_ConstantPoolGetNameAndTypeRefIndexAt(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return checked_entry(self, mirror, index, MEMBER_TAGS | TAG(INVOKE_DYNAMIC)).second;
}

JNIEXPORT jobjectArray JVM_ConstantPoolGetMemberRefInfoAt(JNIEnv *env, jobject pool, jobject mirror,
                                                          jint index)
{
    ENTER_VM(env);
    const Class *holder = checked_holder(self, mirror, index, MEMBER_TAGS);
    if (holder == NULL)
        return NULL;
    const Symbol *parts[] = {pool_text(&holder->pool, holder->pool.entries[index].first),
                             pool_member_name(&holder->pool, index),
                             pool_member_descriptor(&holder->pool, index)};
    return jni_local(self, string_array_new(self, parts, COUNT_OF(parts)));
}

JNIEXPORT jobjectArray JVM_ConstantPoolGetNameAndTypeRefInfoAt(JNIEnv *env, jobject pool, jobject mirror,
                                                               jint index)
{
    ENTER_VM(env);
    const Class *holder = checked_holder(self, mirror, index, TAG(NAME_AND_TYPE));
    if (holder == NULL)
        return NULL;
    Constant entry = holder->pool.entries[index];
    const Symbol *parts[] = {pool_utf8(&holder->pool, entry.first), pool_utf8(&holder->pool, entry.second)};
    return jni_local(self, string_array_new(self, parts, COUNT_OF(parts)));
}

JNIEXPORT jint JVM_ConstantPoolGetIntAt(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return (jint)checked_entry(self, mirror, index, TAG(INTEGER)).bits;
}

JNIEXPORT jlong JVM_ConstantPoolGetLongAt(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return (jlong)checked_entry(self, mirror, index, TAG(LONG)).bits;
}

JNIEXPORT jfloat JVM_ConstantPoolGetFloatAt(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return (Slot){.bits = checked_entry(self, mirror, index, TAG(FLOAT)).bits}.f;
}

JNIEXPORT jdouble JVM_ConstantPoolGetDoubleAt(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    return (Slot){.bits = checked_entry(self, mirror, index, TAG(DOUBLE)).bits}.d;
}

JNIEXPORT jstring JVM_ConstantPoolGetStringAt(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    const Class *holder = checked_holder(self, mirror, index, TAG(STRING));
    return holder == NULL ? NULL : jni_local(self, intern_symbol(self, pool_text(&holder->pool, index)));
}

JNIEXPORT jstring JVM_ConstantPoolGetUTF8At(JNIEnv *env, jobject pool, jobject mirror, jint index)
{
    ENTER_VM(env);
    const Symbol *text = checked_entry(self, mirror, index, TAG(UTF8)).utf8;
    return text == NULL ? NULL : jni_local(self, string_from_utf8(self, text->text, text->length));
}
