/* natives/reflect/classes.c: a class's name, kind, modifiers, supertypes and credentials. */
#include "natives/reflect/classes.h"

#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "runtime/fill.h"
#include "runtime/intern.h"
#include "runtime/strings.h"

/* Set in a mirror's `knownModifiers`, so that a class without modifiers is also asked only once. */
#define MODIFIERS_KNOWN 0x10000

Object *class_name_string(Thread *self, const Class *klass)
{
    Object *name = object_load_ref(self, class_mirror(klass), KNOWN_OFFSET(Class, name));
    if (name != NULL)
        return name;

    ROOT_SCOPE(self);
    Text text = {0};
    class_print_name(&text, klass);
    name = string_from_utf8(self, text_chars(&text), text.length);
    text_release(&text);
    if (name != NULL)
        name = intern_string(self, roots_push(self, name));
    if (name != NULL)
        object_store_ref(self, class_mirror(klass), KNOWN_OFFSET(Class, name), name);
    return name;
}

static int32_t modifiers_of(Thread *self, Object *mirror)
{
    int32_t known = object_load_int(self, mirror, KNOWN_OFFSET(Class, knownModifiers));
    if (known == 0) {
        known = class_modifiers(mirror_class(mirror)) | MODIFIERS_KNOWN;
        object_store_int(self, mirror, KNOWN_OFFSET(Class, knownModifiers), known);
    }
    return known & ~MODIFIERS_KNOWN;
}

static int32_t access_flags_of(const Class *klass)
{
    return klass->shape == SHAPE_PRIMITIVE ? class_modifiers(klass) : klass->access & CLASS_FLAG_BITS;
}

static bool is_assignable(const Class *target, const Class *source)
{
    if (target->shape == SHAPE_PRIMITIVE || source->shape == SHAPE_PRIMITIVE)
        return target == source;
    return class_is_subtype(source, target);
}

/* ---- The queries that programs make all the time, which do not go through JNI */

static Class *class_argument(Slot *arguments)
{
    return mirror_class(object_argument(arguments, 0));
}

static Slot is_instance(Thread *self, Slot *arguments)
{
    const Object *object = object_argument(arguments, 1);
    return slot_of_int(object != NULL && is_assignable(class_argument(arguments), object_class(object)));
}

static Slot is_assignable_from(Thread *self, Slot *arguments)
{
    const Object *other = object_argument(arguments, 1);
    if (other == NULL) {
        throw_plain(self, ERROR_NullPointerException);
        return NO_VALUE;
    }
    return slot_of_int(is_assignable(class_argument(arguments), mirror_class(other)));
}

static Slot is_interface(Thread *self, Slot *arguments)
{
    return slot_of_int(class_is_interface(class_argument(arguments)));
}

static Slot is_array(Thread *self, Slot *arguments)
{
    return slot_of_int(class_is_array(class_argument(arguments)));
}

static Slot is_primitive(Thread *self, Slot *arguments)
{
    return slot_of_int(class_argument(arguments)->shape == SHAPE_PRIMITIVE);
}

static Slot is_hidden(Thread *self, Slot *arguments)
{
    return slot_of_int((class_argument(arguments)->traits & CLASS_HIDDEN) != 0);
}

static Slot get_modifiers(Thread *self, Slot *arguments)
{
    return slot_of_int(modifiers_of(self, object_argument(arguments, 0)));
}

static Slot get_access_flags(Thread *self, Slot *arguments)
{
    return slot_of_int(access_flags_of(class_argument(arguments)));
}

static Slot get_superclass(Thread *self, Slot *arguments)
{
    const Class *klass = class_argument(arguments);
    return slot_of_object(class_is_interface(klass) ? NULL : mirror_or_null(klass->super));
}

const VmMethod class_methods[] = {
    {"java/lang/Class", "isInstance", "(Ljava/lang/Object;)Z", is_instance, NULL},
    {"java/lang/Class", "isAssignableFrom", "(Ljava/lang/Class;)Z", is_assignable_from, NULL},
    {"java/lang/Class", NAME_IF(!JDK_CLASS_DESCRIBES_ITSELF, "isInterface"), "()Z", is_interface, NULL},
    {"java/lang/Class", NAME_IF(!JDK_CLASS_DESCRIBES_ITSELF, "isArray"), "()Z", is_array, NULL},
    {"java/lang/Class", NAME_IF(!JDK_CLASS_DESCRIBES_ITSELF, "isPrimitive"), "()Z", is_primitive, NULL},
    {"java/lang/Class", "isHidden", "()Z", is_hidden, NULL},
    {"java/lang/Class", NAME_IF(!JDK_CLASS_DESCRIBES_ITSELF, "getModifiers"), "()I", get_modifiers, NULL},
    {"java/lang/Class", "getSuperclass", "()Ljava/lang/Class;", get_superclass, NULL},
    {"jdk/internal/reflect/Reflection", "getClassAccessFlags", "(Ljava/lang/Class;)I", get_access_flags,
     NULL},
    {0},
};

/* ---- libjava's way in */

JNIEXPORT jboolean JVM_IsInterface(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return class_is_interface(mirror_class(jobject_get(mirror)));
}

JNIEXPORT jboolean JVM_IsArrayClass(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return class_is_array(mirror_class(jobject_get(mirror)));
}

JNIEXPORT jboolean JVM_IsPrimitiveClass(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return mirror_class(jobject_get(mirror))->shape == SHAPE_PRIMITIVE;
}

JNIEXPORT jboolean JVM_IsHiddenClass(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return (mirror_class(jobject_get(mirror))->traits & CLASS_HIDDEN) != 0;
}

JNIEXPORT jint JVM_GetClassModifiers(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return modifiers_of(self, jobject_get(mirror));
}

JNIEXPORT jint JVM_GetClassAccessFlags(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return access_flags_of(mirror_class(jobject_get(mirror)));
}

/* The minor version is in the high half. A primitive class has the newest version. */
JNIEXPORT jint JVM_GetClassFileVersion(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    const Class *klass = mirror_class(jobject_get(mirror));
    return klass->shape == SHAPE_PRIMITIVE
               ? JDK_CLASS_VERSION
               : (jint)((uint32_t)klass->minor_version << 16 | klass->major_version);
}

JNIEXPORT jstring JVM_InitClassName(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return jni_local(self, class_name_string(self, mirror_class(jobject_get(mirror))));
}

JNIEXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    const Class *klass = mirror_class(jobject_get(mirror));
    return jni_local(self, mirror_array_new(self, klass->interfaces, klass->interface_count));
}

JNIEXPORT jobjectArray JVM_GetClassSigners(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    Object *signers = object_load_ref(self, jobject_get(mirror), KNOWN_OFFSET(Class, signers));
    return signers == NULL ? NULL : jni_local(self, object_clone(self, roots_push(self, signers)));
}

JNIEXPORT void JVM_SetClassSigners(JNIEnv *env, jclass mirror, jobjectArray signers)
{
    ENTER_VM(env);
    const Class *klass = mirror_class(jobject_get(mirror));
    if (klass->shape != SHAPE_PRIMITIVE && !class_is_array(klass))
        object_store_ref(self, class_mirror(klass), KNOWN_OFFSET(Class, signers), jobject_get(signers));
}

JNIEXPORT jobject JVM_GetProtectionDomain(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    if (jobject_get(mirror) == NULL) {
        throw_plain(self, ERROR_NullPointerException);
        return NULL;
    }
    return jni_local(self, object_load_ref(self, jobject_get(mirror), KNOWN_OFFSET(Class, protectionDomain)));
}
