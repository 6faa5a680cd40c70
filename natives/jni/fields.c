/* natives/jni/fields.c: finding, reading and writing fields from native code. */
#include "gc/access.h"
#include "natives/jni/functions.h"
#include "natives/reflect/members.h"
#include "runtime/initialize.h"
#include "runtime/resolve.h"

static bool field_is_static(const Field *field)
{
    return (field->access & ACC_STATIC) != 0;
}

/* A field of the other kind does not hide one in a superclass. */
static Field *find_field(const Class *klass, const char *name, const char *descriptor, bool is_static)
{
    const Symbol *name_symbol = jni_find_symbol(name);
    const Symbol *descriptor_symbol = jni_find_symbol(descriptor);
    if (name_symbol == NULL || descriptor_symbol == NULL)
        return NULL;
    for (; klass != NULL; klass = klass->super) {
        Field *field = lookup_field(klass, name_symbol, descriptor_symbol);
        if (field == NULL || field_is_static(field) == is_static)
            return field;
    }
    return NULL;
}

static jfieldID field_id(JNIEnv *env, jclass reference, const char *name, const char *descriptor,
                         bool is_static)
{
    ENTER_VM(env);
    Class *klass = class_of_jclass(reference);
    if (!class_initialize(self, klass))
        return NULL;
    Field *field = find_field(klass, name, descriptor, is_static);
    if (field == NULL && is_static) {
        throw_new(self, ERROR_NoSuchFieldError, "%s", name);
    } else if (field == NULL) {
        Text holder = {0};
        class_print_name(&holder, klass);
        throw_new(self, ERROR_NoSuchFieldError, "%s.%s %s", text_chars(&holder), name, descriptor);
        text_release(&holder);
    }
    return (jfieldID)field;
}

static jfieldID get_field_id(JNIEnv *env, jclass klass, const char *name, const char *descriptor)
{
    return field_id(env, klass, name, descriptor, false);
}

static jfieldID get_static_field_id(JNIEnv *env, jclass klass, const char *name, const char *descriptor)
{
    return field_id(env, klass, name, descriptor, true);
}

static jfieldID from_reflected_field(JNIEnv *env, jobject reflected)
{
    ENTER_VM(env);
    Field *field = reflect_field_of(self, jobject_get(reflected));
    return class_initialize(self, field->holder) ? (jfieldID)field : NULL;
}

static jobject to_reflected_field(JNIEnv *env, jclass klass, jfieldID id, jboolean is_static)
{
    ENTER_VM(env);
    return jni_local(self, reflect_field_new(self, (Field *)id));
}

/* The object that holds the field's value, or NULL with an exception pending. No GC. */
static Object *field_base(Thread *self, jobject reference, const Field *field)
{
    Object *base = field_is_static(field) ? class_mirror(field->holder) : jobject_get(reference);
    if (base == NULL)
        throw_plain(self, ERROR_NullPointerException);
    return base;
}

static jvalue get_field(JNIEnv *env, jobject reference, jfieldID id)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Field *field = (Field *)id;
    const Object *base = field_base(self, reference, field);
    if (base == NULL)
        return (jvalue){.j = 0};
    return jvalue_of_slot(self, field->type,
                          access_load(self, base, field->offset, field->type, field_mode(field)));
}

static void set_field(JNIEnv *env, jobject reference, jfieldID id, jvalue value)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Field *field = (Field *)id;
    Object *base = field_base(self, reference, field);
    if (field->type == TYPE_BOOLEAN)
        value.z &= 1; /* As putfield does. */
    if (base != NULL)
        access_store(self, base, field->offset, field->type, field_mode(field),
                     slot_of_jvalue(field->type, value));
}

/* A Field knows whether it is static, so one function serves both kinds. */
#define DEFINE_ACCESSORS(Name, Type, type, member)                               \
    static Type get_##Name(JNIEnv *env, jobject object, jfieldID id)             \
    {                                                                            \
        return get_field(env, object, id).member;                                \
    }                                                                            \
    static void set_##Name(JNIEnv *env, jobject object, jfieldID id, Type value) \
    {                                                                            \
        set_field(env, object, id, (jvalue){.member = value});                   \
    }

JNI_VALUE_TYPES(DEFINE_ACCESSORS)

#define INSTALL_ACCESSORS(Name, Type, type, member)                       \
    table->Get##Name##Field = table->GetStatic##Name##Field = get_##Name; \
    table->Set##Name##Field = table->SetStatic##Name##Field = set_##Name;

void jni_install_fields(JniFunctions *table)
{
    table->GetFieldID = get_field_id;
    table->GetStaticFieldID = get_static_field_id;
    table->FromReflectedField = from_reflected_field;
    table->ToReflectedField = to_reflected_field;
    JNI_VALUE_TYPES(INSTALL_ACCESSORS)
}
