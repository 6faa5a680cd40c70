/* natives/jni/methods.c: finding and calling Java methods and constructors from native code. */
#include "natives/jni/functions.h"
#include "natives/jni/objects.h"
#include "natives/reflect/members.h"
#include "runtime/calls.h"
#include "runtime/initialize.h"
#include "runtime/resolve.h"

static bool method_is_static(const Method *method)
{
    return (method->access & ACC_STATIC) != 0;
}

static jmethodID method_id(JNIEnv *env, jclass reference, const char *name, const char *descriptor,
                           bool is_static)
{
    ENTER_VM(env);
    Class *klass = class_of_jclass(reference);
    if (!class_initialize(self, klass))
        return NULL;
    if (name == NULL)
        name = "<init>";

    const Symbol *name_symbol = jni_find_symbol(name);
    const Symbol *descriptor_symbol = jni_find_symbol(descriptor);
    if (name_symbol == NULL || descriptor_symbol == NULL || klass->shape == SHAPE_PRIMITIVE) {
        throw_new(self, ERROR_NoSuchMethodError, "%s", name);
        return NULL;
    }
    Method *method = name[0] == '<' ? class_declared_method(klass, name_symbol, descriptor_symbol)
                                    : lookup_method(klass, name_symbol, descriptor_symbol);
    if (method != NULL && method_is_static(method) == is_static)
        return (jmethodID)method;

    bool is_array = class_is_array(klass);
    throw_new(self, ERROR_NoSuchMethodError, "%s%s%s%s.%s%s", is_static ? "static " : "", is_array ? "" : "L",
              klass->name->text, is_array ? "" : ";", name, descriptor);
    return NULL;
}

static jmethodID get_method_id(JNIEnv *env, jclass klass, const char *name, const char *descriptor)
{
    return method_id(env, klass, name, descriptor, false);
}

static jmethodID get_static_method_id(JNIEnv *env, jclass klass, const char *name, const char *descriptor)
{
    return method_id(env, klass, name, descriptor, true);
}

static jmethodID from_reflected_method(JNIEnv *env, jobject reflected)
{
    ENTER_VM(env);
    Method *method = reflect_method_of(self, jobject_get(reflected));
    return class_initialize(self, method->holder) ? (jmethodID)method : NULL;
}

static jobject to_reflected_method(JNIEnv *env, jclass klass, jmethodID id, jboolean is_static)
{
    ENTER_VM(env);
    return jni_local(self, reflect_method_new(self, (Method *)id));
}

typedef enum CallKind { CALL_VIRTUAL, CALL_EXACT, CALL_NEW } CallKind;

/* A call's arguments come in one of these two forms. */
typedef struct Source {
    const jvalue *array;
    va_list *list;
} Source;

static jvalue next_value(Source *source, JavaType type)
{
    if (source->list == NULL)
        return *source->array++;
    switch (type) {
    case TYPE_BOOLEAN:
        return (jvalue){.z = va_arg(*source->list, jint) != 0};
    case TYPE_BYTE:
        return (jvalue){.b = (jbyte)va_arg(*source->list, jint)};
    case TYPE_CHAR:
        return (jvalue){.c = (jchar)va_arg(*source->list, jint)};
    case TYPE_SHORT:
        return (jvalue){.s = (jshort)va_arg(*source->list, jint)};
    case TYPE_INT:
        return (jvalue){.i = va_arg(*source->list, jint)};
    case TYPE_LONG:
        return (jvalue){.j = va_arg(*source->list, jlong)};
    case TYPE_FLOAT:
        return (jvalue){.f = (jfloat)va_arg(*source->list, jdouble)};
    case TYPE_DOUBLE:
        return (jvalue){.d = va_arg(*source->list, jdouble)};
    default:
        return (jvalue){.l = va_arg(*source->list, jobject)};
    }
}

static void read_arguments(const Method *method, Source source, Argument *out)
{
    for (const char *at = method->descriptor->text + 1; *at != ')'; at = descriptor_skip(at), out++) {
        JavaType type = type_of_letter(*at);
        jvalue value = next_value(&source, type);
        if (type == TYPE_REFERENCE)
            out->l = handle_of_jobject(value.l);
        else
            out->j = slot_of_jvalue(type, value).j;
    }
}

/* `target` is the receiver, or for CALL_NEW the class. `wanted` is the type in the JNI function's name. */
static jvalue call_java(JNIEnv *env, CallKind kind, JavaType wanted, jobject target, jmethodID id,
                        Source source)
{
    ENTER_VM(env);
    const jvalue nothing = {.j = 0};
    Method *method = (Method *)id;
    bool is_static = method_is_static(method);
    Argument arguments[method->argument_slots + 1];
    read_arguments(method, source, is_static ? arguments : arguments + 1);

    if (kind == CALL_NEW) {
        arguments[0].l = roots_push(self, allocate_instance(self, class_of_jclass(target)));
    } else if (!is_static) {
        arguments[0].l = handle_of_jobject(target);
        if (jobject_get(target) == NULL)
            throw_plain(self, ERROR_NullPointerException);
    }
    if (error_pending(self))
        return nothing;

    Slot result = kind == CALL_VIRTUAL && !is_static ? call_virtual(self, method, arguments)
                                                     : call_method(self, method, arguments);
    if (error_pending(self))
        return nothing;
    if (kind == CALL_NEW)
        return (jvalue){.l = jni_local(self, handle_get(arguments[0].l))};
    bool agree = (wanted == TYPE_REFERENCE) == (method->result_type == TYPE_REFERENCE);
    return agree ? jvalue_of_slot(self, wanted, result) : nothing;
}

static jvalue call_with_list(JNIEnv *env, CallKind kind, JavaType wanted, jobject target, jmethodID id,
                             va_list list)
{
    va_list copy; /* A va_list parameter may have decayed to a pointer, so its address is of no use. */
    va_copy(copy, list);
    jvalue result = call_java(env, kind, wanted, target, id, (Source){.list = &copy});
    va_end(copy);
    return result;
}

/* Defines the three forms of one call. `take` turns the jvalue `result` into the function's own result, and
 * the last arguments are the parameters between the JNIEnv and the method. */
#define DEFINE_FORMS(function, Type, kind, type, take, ...)                                   \
    static Type function##_array(JNIEnv *env, __VA_ARGS__, jmethodID id, const jvalue *array) \
    {                                                                                         \
        jvalue result = call_java(env, kind, type, target, id, (Source){.array = array});     \
        return take;                                                                          \
    }                                                                                         \
    static Type function##_list(JNIEnv *env, __VA_ARGS__, jmethodID id, va_list list)         \
    {                                                                                         \
        jvalue result = call_with_list(env, kind, type, target, id, list);                    \
        return take;                                                                          \
    }                                                                                         \
    static Type function(JNIEnv *env, __VA_ARGS__, jmethodID id, ...)                         \
    {                                                                                         \
        va_list list;                                                                         \
        va_start(list, id);                                                                   \
        jvalue result = call_java(env, kind, type, target, id, (Source){.list = &list});      \
        va_end(list);                                                                         \
        return take;                                                                          \
    }

/* A Method knows whether it is static, so the virtual forms serve for static calls too. */
#define DEFINE_CALLS_TAKING(Name, Type, type, take)                           \
    DEFINE_FORMS(call_##Name, Type, CALL_VIRTUAL, type, take, jobject target) \
    DEFINE_FORMS(call_nonvirtual_##Name, Type, CALL_EXACT, type, take, jobject target, jclass klass)

#define DEFINE_CALLS(Name, Type, type, member) DEFINE_CALLS_TAKING(Name, Type, type, result.member)

JNI_VALUE_TYPES(DEFINE_CALLS)
DEFINE_CALLS_TAKING(Void, void, TYPE_VOID, (void)result)
DEFINE_FORMS(new_object, jobject, CALL_NEW, TYPE_REFERENCE, result.l, jclass target)

#define INSTALL_FORMS(Function, function) \
    table->Function = function;           \
    table->Function##V = function##_list; \
    table->Function##A = function##_array;

#define INSTALL_CALLS(Name, ...)                         \
    INSTALL_FORMS(Call##Name##Method, call_##Name)       \
    INSTALL_FORMS(CallStatic##Name##Method, call_##Name) \
    INSTALL_FORMS(CallNonvirtual##Name##Method, call_nonvirtual_##Name)

void jni_install_methods(JniFunctions *table)
{
    table->GetMethodID = get_method_id;
    table->GetStaticMethodID = get_static_method_id;
    table->FromReflectedMethod = from_reflected_method;
    table->ToReflectedMethod = to_reflected_method;
    JNI_VALUE_TYPES(INSTALL_CALLS)
    INSTALL_CALLS(Void, void)
    INSTALL_FORMS(NewObject, new_object)
}
