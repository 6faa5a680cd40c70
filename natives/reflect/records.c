/* natives/reflect/records.c: the components of a record class (JVMS 4.7.30). */
#include "natives/jni_entry.h"
#include "natives/reflect/attributes.h"
#include "natives/reflect/members.h"
#include "runtime/fill.h"
#include "runtime/intern.h"

/* A component is a name, a descriptor and then its attributes. */
#define COMPONENT_ATTRIBUTES 4

static const uint8_t *skip_component(const uint8_t *component)
{
    const uint8_t *at = component + COMPONENT_ATTRIBUTES + 2;
    for (unsigned left = read_u2(component + COMPONENT_ATTRIBUTES); left > 0; left--)
        at += 6 + read_u4(at + 2);
    return at;
}

/* Returns NULL with nothing pending if the class lacks the accessor. May GC. */
static Object *accessor_new(Thread *self, const Class *klass, const Symbol *name, const Symbol *type)
{
    Text text = {0};
    text_printf(&text, "()%s", type->text);
    const Symbol *descriptor = symbol_find(text_chars(&text), text.length);
    text_release(&text);
    Method *accessor = descriptor == NULL ? NULL : class_declared_method(klass, name, descriptor);
    return accessor == NULL ? NULL : reflect_method_new(self, accessor);
}

static Object *component_new(Thread *self, const Class *klass, const uint8_t *component)
{
    ROOT_SCOPE(self);
    const Symbol *name = pool_utf8(&klass->pool, read_u2(component));
    const Symbol *type = pool_utf8(&klass->pool, read_u2(component + 2));
    const uint8_t *table = component + COMPONENT_ATTRIBUTES;
    Handle object = roots_push(self, known_instance_new(self, KNOWN_RecordComponent));
    bool filled = fill_field(self, object, KNOWN_OFFSET(RecordComponent, clazz), class_mirror(klass)) &&
                  fill_field(self, object, KNOWN_OFFSET(RecordComponent, name), intern_symbol(self, name)) &&
                  fill_field(self, object, KNOWN_OFFSET(RecordComponent, type),
                             mirror_or_null(class_load_descriptor(self, klass->space->loader, type->text))) &&
                  fill_field(self, object, KNOWN_OFFSET(RecordComponent, accessor),
                             accessor_new(self, klass, name, type)) &&
                  fill_field(self, object, KNOWN_OFFSET(RecordComponent, signature),
                             attribute_signature(self, klass, table)) &&
                  fill_field(self, object, KNOWN_OFFSET(RecordComponent, annotations),
                             attribute_bytes(self, klass, table, ANNOTATIONS)) &&
                  fill_field(self, object, KNOWN_OFFSET(RecordComponent, typeAnnotations),
                             attribute_bytes(self, klass, table, TYPE_ANNOTATIONS));
    return filled ? handle_get(object) : NULL;
}

JNIEXPORT jboolean JVM_IsRecord(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return (mirror_class(jobject_get(mirror))->traits & CLASS_RECORD) != 0;
}

JNIEXPORT jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    const Class *klass = mirror_class(jobject_get(mirror));
    if ((klass->traits & CLASS_RECORD) == 0)
        return NULL;

    AttributeList list = attribute_list(klass, klass->attributes, "Record", 0);
    Handle components = roots_push(self, known_array_new(self, KNOWN_RecordComponent, (int32_t)list.count));
    const uint8_t *at = list.entries;
    for (unsigned i = 0; i < list.count && !error_pending(self); i++, at = skip_component(at))
        fill_element(self, components, (int32_t)i, component_new(self, klass, at));
    return error_pending(self) ? NULL : jni_local(self, handle_get(components));
}
