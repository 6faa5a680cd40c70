/* natives/reflect/invocation.c: Method.invoke and Constructor.newInstance.
 *
 * Each is a trampoline: C checks and unboxes the arguments, the interpreter makes the call, and C boxes the
 * result. So recursion through reflection uses only the Java stack. */
#include "natives/reflect/invocation.h"

#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "natives/reflect/arrays.h"
#include "natives/reflect/members.h"
#include "runtime/boxing.h"
#include "runtime/calls.h"
#include "runtime/dispatch.h"
#include "runtime/exceptions.h"
#include "runtime/fill.h"
#include "runtime/initialize.h"

static ValuesFit pass_value(Thread *self, const Class *parameter, const Object *value, Slot *out)
{
    JavaType type = variable_type_of(parameter);
    if (type == TYPE_REFERENCE) {
        *out = slot_of_object(value);
        return value == NULL || class_is_subtype(object_class(value), parameter) ? VALUES_FIT
                                                                                 : VALUE_MISMATCHES;
    }
    if (value == NULL)
        return VALUE_IS_NULL;
    return widen_value(unbox_value(self, value, out), type, out) ? VALUES_FIT : VALUE_MISMATCHES;
}

ValuesFit reflect_pass_values(Thread *self, const Object *parameters, const Object *values, Slot *outgoing)
{
    int32_t count = values == NULL ? 0 : array_length(values);
    ValuesFit fit = count == array_length(parameters) ? VALUES_FIT : VALUES_MISCOUNTED;
    unsigned slot = 0;
    for (int32_t i = 0; i < count && fit == VALUES_FIT; i++) {
        const Class *parameter = mirror_class(array_load_ref(self, parameters, i));
        fit = pass_value(self, parameter, array_load_ref(self, values, i), &ARGUMENT(outgoing, slot));
        slot += type_slots(variable_type_of(parameter));
    }
    return fit;
}

/* Returns false with an exception pending. No GC. */
static bool convert_arguments(Thread *self, const Object *parameters, const Object *values, Slot *outgoing)
{
    ValuesFit fit = reflect_pass_values(self, parameters, values, outgoing);
    if (fit == VALUE_IS_NULL)
        throw_plain(self, ERROR_IllegalArgumentException);
    else if (fit == VALUE_MISMATCHES)
        throw_new(self, ERROR_IllegalArgumentException, "argument type mismatch");
    else if (fit == VALUES_MISCOUNTED && JDK_REFLECTS_WITH_HANDLES)
        throw_new(self, ERROR_IllegalArgumentException, "wrong number of arguments: %d expected: %d",
                  values == NULL ? 0 : array_length(values), array_length(parameters));
    else if (fit == VALUES_MISCOUNTED)
        throw_new(self, ERROR_IllegalArgumentException, "wrong number of arguments");
    return fit == VALUES_FIT;
}

static void wrap_target_exception(Thread *self)
{
    exception_wrap(self, ERROR_InvocationTargetException, NULL);
}

/* May GC, but only if it fails. */
static Method *select_for_receiver(Thread *self, Method *method, const Object *receiver)
{
    if (receiver == NULL) {
        throw_plain(self, ERROR_NullPointerException);
        return NULL;
    }
    if (!class_is_subtype(object_class(receiver), method->holder)) {
        throw_new(self, ERROR_IllegalArgumentException, "object is not an instance of declaring class");
        return NULL;
    }
    Method *selected = select_method(self, object_class(receiver), method);
    if (selected == NULL)
        wrap_target_exception(self);
    return selected;
}

/* The arguments are the Method, the receiver and the values. */
static Method *prepare_invoke(Thread *self, Slot *arguments, Slot *outgoing, Slot *kept)
{
    Method *method = reflect_method_of(self, object_argument(arguments, 0));
    if (!class_is_initialized(method->holder) && !class_initialize(self, method->holder))
        return NULL;
    if ((method->access & ACC_STATIC) == 0) {
        method = select_for_receiver(self, method, object_argument(arguments, 1));
        if (method == NULL)
            return NULL;
        *outgoing = ARGUMENT(arguments, 1);
        outgoing = &ARGUMENT(outgoing, 1);
    }
    const Object *parameters =
        object_load_ref(self, object_argument(arguments, 0), KNOWN_OFFSET(ReflectMethod, parameterTypes));
    return convert_arguments(self, parameters, object_argument(arguments, 2), outgoing) ? method : NULL;
}

static Slot finish_invoke(Thread *self, Slot *arguments, Slot *kept, Slot result)
{
    if (error_pending(self)) {
        wrap_target_exception(self);
        return NO_VALUE;
    }
    const Method *method = reflect_method_of(self, object_argument(arguments, 0));
    return slot_of_object(box_value(self, method->result_type, result));
}

/* The arguments are the Constructor and the values. The new object is `kept`. */
static Method *prepare_construct(Thread *self, Slot *arguments, Slot *outgoing, Slot *kept)
{
    Method *constructor = reflect_method_of(self, object_argument(arguments, 0));
    Object *instance = instance_new(self, constructor->holder);
    if (instance == NULL)
        return NULL;
    *outgoing = *kept = slot_of_object(instance);
    const Object *parameters =
        object_load_ref(self, object_argument(arguments, 0), KNOWN_OFFSET(Constructor, parameterTypes));
    bool converted =
        convert_arguments(self, parameters, object_argument(arguments, 1), &ARGUMENT(outgoing, 1));
    return converted ? constructor : NULL;
}

static Slot finish_construct(Thread *self, Slot *arguments, Slot *kept, Slot result)
{
    if (error_pending(self)) {
        wrap_target_exception(self);
        return NO_VALUE;
    }
    return *kept;
}

static const Trampoline invoke = {prepare_invoke, finish_invoke};
static const Trampoline construct = {prepare_construct, finish_construct};

#define ARRAY "java/lang/reflect/Array"

const VmMethod reflect_methods[] = {
    {JDK_NATIVE_METHOD_ACCESSOR, "invoke0",
     "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", NULL, &invoke},
    {JDK_NATIVE_CONSTRUCTOR_ACCESSOR, "newInstance0",
     "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;", NULL, &construct},
    {ARRAY, "getLength", "(Ljava/lang/Object;)I", reflect_array_length, NULL},
    {ARRAY, "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", reflect_array_new, NULL},
    {ARRAY, "get", "(Ljava/lang/Object;I)Ljava/lang/Object;", reflect_array_get, NULL},
    {ARRAY, "set", "(Ljava/lang/Object;ILjava/lang/Object;)V", reflect_array_set, NULL},
    {0},
};

/* ---- libjava's way in, which calls the same Java methods */

JNIEXPORT jobject JVM_InvokeMethod(JNIEnv *env, jobject method, jobject receiver, jobjectArray values)
{
    ENTER_VM(env);
    const VmMethod *bound = &reflect_methods[0];
    Argument arguments[] = {{.l = handle_of_jobject(method)},
                            {.l = handle_of_jobject(receiver)},
                            {.l = handle_of_jobject(values)}};
    Slot result = call_static_named(self, bound->holder, bound->name, bound->descriptor, arguments);
    return jni_local(self, slot_object(result));
}

JNIEXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv *env, jobject constructor, jobjectArray values)
{
    ENTER_VM(env);
    const VmMethod *bound = &reflect_methods[1];
    Argument arguments[] = {{.l = handle_of_jobject(constructor)}, {.l = handle_of_jobject(values)}};
    Slot result = call_static_named(self, bound->holder, bound->name, bound->descriptor, arguments);
    return jni_local(self, slot_object(result));
}
