/* natives/reflect/members.c: Methods, Constructors, Fields and Parameters. The `slot` of each is its index
 * in its class, so members are reported in the class file's order. */
#include "natives/reflect/members.h"

#include "natives/jni_entry.h"
#include "natives/reflect/attributes.h"
#include "runtime/fill.h"
#include "runtime/intern.h"
#include "runtime/invoke/member_name.h"
#include "runtime/invoke/method_type.h"

/* Method and Constructor each declare these fields for themselves. */
typedef struct ExecutableLayout {
    uint32_t clazz, slot, modifiers, parameter_types, exception_types;
    uint32_t signature, annotations, parameter_annotations;
} ExecutableLayout;

#define EXECUTABLE_LAYOUT(holder)                                                              \
    ((ExecutableLayout){KNOWN_OFFSET(holder, clazz), KNOWN_OFFSET(holder, slot),               \
                        KNOWN_OFFSET(holder, modifiers), KNOWN_OFFSET(holder, parameterTypes), \
                        KNOWN_OFFSET(holder, exceptionTypes), KNOWN_OFFSET(holder, signature), \
                        KNOWN_OFFSET(holder, annotations), KNOWN_OFFSET(holder, parameterAnnotations)})

static ExecutableLayout layout_of(const Object *executable)
{
    return object_class(executable) == LOADED_CLASS(Constructor) ? EXECUTABLE_LAYOUT(Constructor)
                                                                 : EXECUTABLE_LAYOUT(ReflectMethod);
}

Method *reflect_method_of(Thread *self, const Object *executable)
{
    ExecutableLayout layout = layout_of(executable);
    const Class *holder = object_load_class(self, executable, layout.clazz);
    return &holder->methods[object_load_int(self, executable, layout.slot)];
}

Field *reflect_field_of(Thread *self, const Object *field)
{
    const Class *holder = object_load_class(self, field, KNOWN_OFFSET(ReflectField, clazz));
    return &holder->fields[object_load_int(self, field, KNOWN_OFFSET(ReflectField, slot))];
}

static Object *type_mirror(Thread *self, const Class *holder, const char *type)
{
    return mirror_or_null(class_load_descriptor(self, holder->space->loader, type));
}

static Object *exception_types(Thread *self, const Method *method)
{
    ROOT_SCOPE(self);
    const Class *holder = method->holder;
    AttributeList list = attribute_list(holder, method->attributes, "Exceptions", 1);
    Handle types = roots_push(self, known_array_new(self, KNOWN_Class, (int32_t)list.count));
    for (unsigned i = 0; i < list.count && !error_pending(self); i++) {
        const Symbol *name = pool_text(&holder->pool, attribute_item(list, i, 0));
        fill_element(self, types, (int32_t)i, mirror_or_null(class_load(self, holder->space->loader, name)));
    }
    return error_pending(self) ? NULL : handle_get(types);
}

static bool fill_executable(Thread *self, Handle object, const Method *method)
{
    const Class *holder = method->holder;
    const uint8_t *table = method->attributes;
    ExecutableLayout layout = layout_of(handle_get(object));
    object_store_int(self, handle_get(object), layout.slot, (int32_t)(method - holder->methods));
    object_store_int(self, handle_get(object), layout.modifiers, method->access);
    return fill_field(self, object, layout.clazz, class_mirror(holder)) &&
           fill_field(self, object, layout.parameter_types,
                      parameter_types_new(self, holder, method->descriptor)) &&
           fill_field(self, object, layout.exception_types, exception_types(self, method)) &&
           fill_field(self, object, layout.signature, attribute_signature(self, holder, table)) &&
           fill_field(self, object, layout.annotations, attribute_bytes(self, holder, table, ANNOTATIONS)) &&
           fill_field(self, object, layout.parameter_annotations,
                      attribute_bytes(self, holder, table, "RuntimeVisibleParameterAnnotations"));
}

static bool fill_method(Thread *self, Handle object, const Method *method)
{
    return fill_field(self, object, KNOWN_OFFSET(ReflectMethod, name), intern_symbol(self, method->name)) &&
           fill_field(self, object, KNOWN_OFFSET(ReflectMethod, returnType),
                      type_mirror(self, method->holder, descriptor_result(method->descriptor->text))) &&
           fill_field(self, object, KNOWN_OFFSET(ReflectMethod, annotationDefault),
                      attribute_bytes(self, method->holder, method->attributes, "AnnotationDefault"));
}

Object *reflect_method_new(Thread *self, Method *method)
{
    ROOT_SCOPE(self);
    bool is_constructor = (method->traits & METHOD_CONSTRUCTOR) != 0;
    Handle object =
        roots_push(self, known_instance_new(self, is_constructor ? KNOWN_Constructor : KNOWN_ReflectMethod));
    if (error_pending(self) || !fill_executable(self, object, method))
        return NULL;
    return is_constructor || fill_method(self, object, method) ? handle_get(object) : NULL;
}

Object *reflect_field_new(Thread *self, Field *field)
{
    ROOT_SCOPE(self);
    const Class *holder = field->holder;
    Object *fresh = known_instance_new(self, KNOWN_ReflectField);
    if (fresh == NULL)
        return NULL;
    object_store_ref(self, fresh, KNOWN_OFFSET(ReflectField, clazz), class_mirror(holder));
    object_store_int(self, fresh, KNOWN_OFFSET(ReflectField, slot), (int32_t)(field - holder->fields));
    object_store_int(self, fresh, KNOWN_OFFSET(ReflectField, modifiers), field->access);
    object_store_boolean(self, fresh, KNOWN_OFFSET(ReflectField, trustedFinal),
                         field_is_trusted_final(field));

    Handle object = roots_push(self, fresh);
    bool filled =
        fill_field(self, object, KNOWN_OFFSET(ReflectField, name), intern_symbol(self, field->name)) &&
        fill_field(self, object, KNOWN_OFFSET(ReflectField, type),
                   type_mirror(self, holder, field->descriptor->text)) &&
        fill_field(self, object, KNOWN_OFFSET(ReflectField, signature),
                   attribute_signature(self, holder, field->attributes)) &&
        fill_field(self, object, KNOWN_OFFSET(ReflectField, annotations),
                   attribute_bytes(self, holder, field->attributes, ANNOTATIONS));
    return filled ? handle_get(object) : NULL;
}

/* Whether reflection reports member `index` of a class's fields, methods or constructors. */
static bool is_reported(const Class *klass, KnownClass kind, unsigned index, bool public_only)
{
    uint16_t required = public_only ? ACC_PUBLIC : 0;
    if (kind == KNOWN_ReflectField) {
        const Field *field = &klass->fields[index];
        return (field->traits & FIELD_INJECTED) == 0 && (field->access & required) == required;
    }
    const Method *method = &klass->methods[index];
    if ((method->traits & METHOD_INJECTED) != 0 || (method->access & required) != required)
        return false;
    return kind == KNOWN_Constructor ? (method->traits & METHOD_CONSTRUCTOR) != 0
                                     : method->name->text[0] != '<';
}

static Object *declared_members(Thread *self, Class *klass, KnownClass kind, bool public_only)
{
    unsigned declared = kind == KNOWN_ReflectField ? klass->field_count : klass->method_count;
    if (klass->shape != SHAPE_PRIMITIVE && !class_is_array(klass) && !class_link(self, klass))
        return NULL;

    int32_t count = 0;
    for (unsigned i = 0; i < declared; i++)
        count += is_reported(klass, kind, i, public_only);
    Handle members = roots_push(self, known_array_new(self, kind, count));

    int32_t filled = 0;
    for (unsigned i = 0; i < declared && !error_pending(self); i++) {
        if (is_reported(klass, kind, i, public_only))
            fill_element(self, members, filled++,
                         kind == KNOWN_ReflectField ? reflect_field_new(self, &klass->fields[i])
                                                    : reflect_method_new(self, &klass->methods[i]));
    }
    return error_pending(self) ? NULL : handle_get(members);
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass mirror, jboolean public_only)
{
    ENTER_VM(env);
    Class *klass = mirror_class(jobject_get(mirror));
    return jni_local(self, declared_members(self, klass, KNOWN_ReflectField, public_only));
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv *env, jclass mirror, jboolean public_only)
{
    ENTER_VM(env);
    Class *klass = mirror_class(jobject_get(mirror));
    return jni_local(self, declared_members(self, klass, KNOWN_ReflectMethod, public_only));
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass mirror, jboolean public_only)
{
    ENTER_VM(env);
    Class *klass = mirror_class(jobject_get(mirror));
    return jni_local(self, declared_members(self, klass, KNOWN_Constructor, public_only));
}

/* `entry` is in MethodParameters, whose names the parser leaves unchecked (JVMS 4.7.24). May GC. */
static Object *parameter_new(Thread *self, Handle executable, int32_t index, const uint8_t *entry)
{
    ROOT_SCOPE(self);
    const ConstantPool *pool = &reflect_method_of(self, handle_get(executable))->holder->pool;
    unsigned name = read_u2(entry);
    if (name != 0 && !reflect_check_constant(self, pool, name, 1U << CONSTANT_UTF8))
        return NULL;

    Object *fresh = known_instance_new(self, KNOWN_Parameter);
    if (fresh == NULL)
        return NULL;
    object_store_ref(self, fresh, KNOWN_OFFSET(Parameter, executable), handle_get(executable));
    object_store_int(self, fresh, KNOWN_OFFSET(Parameter, index), index);
    object_store_int(self, fresh, KNOWN_OFFSET(Parameter, modifiers), read_u2(entry + 2));
    Handle parameter = roots_push(self, fresh);
    if (name != 0 && !fill_field(self, parameter, KNOWN_OFFSET(Parameter, name),
                                 intern_symbol(self, pool_utf8(pool, name))))
        return NULL;
    return handle_get(parameter);
}

JNIEXPORT jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject executable)
{
    ENTER_VM(env);
    const Method *method = reflect_method_of(self, jobject_get(executable));
    Bytes body = class_attribute(method->holder, method->attributes, "MethodParameters");
    if (body.data == NULL)
        return NULL;
    int32_t count = body.data[0];
    Handle parameters = roots_push(self, known_array_new(self, KNOWN_Parameter, count));
    for (int32_t i = 0; i < count && !error_pending(self); i++)
        fill_element(self, parameters, i,
                     parameter_new(self, handle_of_jobject(executable), i, body.data + 1 + 4 * i));
    return error_pending(self) ? NULL : jni_local(self, handle_get(parameters));
}
