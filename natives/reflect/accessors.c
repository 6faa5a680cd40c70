/* natives/reflect/accessors.c: reflection without method handles, for the releases that build it from them.
 *
 * The library would give each accessor a graph of handles, which takes milliseconds to make and a chain of
 * calls to run. Here an accessor is made without them, and the one method that would call them is replaced.
 * The rest of the library's code runs as it is, so its checks and its stack frames stay. An accessor gets its
 * handles only when it is misused, and then the library's bytecode throws the library's own exception. A hot
 * accessor gets an adapter: see runtime/invoke/direct/adapters.h. */
#include "core/jdk/field_accessors.h"
#include "core/options.h"
#include "natives/natives.h"
#include "natives/reflect/invocation.h"
#include "natives/reflect/members.h"
#include "runtime/bindings.h"
#include "runtime/boxing.h"
#include "runtime/calls.h"
#include "runtime/compiler/compiler.h"
#include "runtime/dispatch.h"
#include "runtime/fill.h"
#include "runtime/initialize.h"
#include "runtime/interpreter/code.h"
#include "runtime/invoke/direct/adapters.h"

#define PACKAGE "jdk/internal/reflect/"
#define FACTORY PACKAGE "MethodHandleAccessorFactory"
#define OBJECT "Ljava/lang/Object;"
#define HANDLE "Ljava/lang/invoke/MethodHandle;"
#define METHOD "Ljava/lang/reflect/Method;"
#define CONSTRUCTOR "Ljava/lang/reflect/Constructor;"
#define FIELD "Ljava/lang/reflect/Field;"

#define NEW_METHOD_ACCESSOR "newMethodAccessor", "(" METHOD "Z)L" PACKAGE "MethodAccessorImpl;"
#define NEW_CONSTRUCTOR_ACCESSOR \
    "newConstructorAccessor", "(" CONSTRUCTOR ")L" PACKAGE "ConstructorAccessorImpl;"
#define NEW_SERIAL_ACCESSOR               \
    "newSerializableConstructorAccessor", \
        "(Ljava/lang/Class;" CONSTRUCTOR ")L" PACKAGE "ConstructorAccessorImpl;"
#define NEW_FIELD_ACCESSOR "newFieldAccessor", "(" FIELD "Z)L" PACKAGE "FieldAccessorImpl;"

/* MethodHandleFieldAccessorImpl.fieldFlags */
#define READ_ONLY 1

/* The library gives no handle to a method with this many slots of arguments. */
#define TOO_MANY_SLOTS 254

/* ---- Falling back on the library */

/* Runs the factory's own bytecode. May GC. */
static Slot make_in_library(Thread *self, const char *name, const char *descriptor, const Argument *arguments)
{
    Method *factory =
        class_declared_method(LOADED_CLASS(AccessorFactory), symbol_of(name), symbol_of(descriptor));
    return call_method(self, binding_replaced_method(factory), arguments);
}

static void copy_field(Thread *self, const Object *from, Handle to, size_t offset)
{
    access_store(self, handle_get(to), offset, TYPE_REFERENCE, ACCESS_RELEASE,
                 slot_of_object(object_load_ref(self, from, offset)));
}

/* For a trampoline: passes its arguments on to a method that takes the same. No GC. */
static Method *forward_to(Method *method, Slot *arguments, Slot *outgoing)
{
    for (unsigned i = 0; i < method->argument_slots; i++)
        ARGUMENT(outgoing, i) = ARGUMENT(arguments, i);
    return method;
}

/* The same for the bytecode that it stands in for. */
static Method *forward(Thread *self, Slot *arguments, Slot *outgoing)
{
    return forward_to(binding_replaced_method(running_method(self->frame, self->pc)), arguments, outgoing);
}

/* ---- Hot calls */

/* Writing an adapter takes about as long as this many calls without one. */
#define CALLS_BEFORE_ADAPTING 200

/* Where each of the two kinds of accessor keeps the count of its calls, its adapter and that one's mirror. */
typedef struct AdapterFields {
    uint32_t calls, method, mirror;
} AdapterFields;

#define ADAPTER_FIELDS(kind)                                                     \
    ((AdapterFields){KNOWN_OFFSET(kind, vmCalls), KNOWN_OFFSET(kind, vmAdapter), \
                     KNOWN_OFFSET(kind, vmAdapterClass)})

/* If it fails, calls go on without an adapter. May GC. */
static COLD void give_adapter(Thread *self, Handle accessor, AdapterFields fields, ReflectiveCall call,
                              const Object *parameters)
{
    Class *classes[TOO_MANY_SLOTS];
    call.parameters = classes;
    call.invoke_impl = running_method(self->frame, self->pc);
    for (; call.parameter_count < (unsigned)array_length(parameters); call.parameter_count++)
        classes[call.parameter_count] =
            mirror_class(array_load_ref(self, parameters, (int32_t)call.parameter_count));
    const Method *adapter = adapter_define(self, &call);
    error_clear(self);
    if (adapter != NULL) {
        object_store_ref(self, handle_get(accessor), fields.mirror, class_mirror(adapter->holder));
        access_store(self, handle_get(accessor), fields.method, TYPE_LONG, ACCESS_RELEASE,
                     slot_of_long((intptr_t)adapter));
    }
}

/* It counts the call, and is true for only one. An adapter pays only in compiled code, and would hide from a
 * tool who makes the call. It could outlive a hidden class. No GC. */
static bool has_become_hot(Thread *self, Object *accessor, AdapterFields fields, const Class *named)
{
    return compiler_is_enabled() && probes.access == NULL && (named->traits & CLASS_HIDDEN) == 0 &&
           access_peek(accessor, fields.calls, TYPE_INT, ACCESS_OPAQUE).i <= CALLS_BEFORE_ADAPTING &&
           access_fetch_add(self, accessor, fields.calls, TYPE_INT, ACCESS_VOLATILE, slot_of_int(1)).i ==
               CALLS_BEFORE_ADAPTING;
}

/* Returns the adapter, if there is one that will not hand these values back. The library has counted them. */
static Method *adapter_for(Thread *self, const Object *accessor, AdapterFields fields,
                           const Object *parameters, const Object *values)
{
    Method *adapter = (Method *)(intptr_t)access_peek(accessor, fields.method, TYPE_LONG, ACCESS_ACQUIRE).j;
    for (int32_t i = 0; adapter != NULL && i < array_length(parameters); i++) {
        const Class *parameter = mirror_class(array_load_ref(self, parameters, i));
        const Object *value = array_load_ref(self, values, i);
        JavaType type = variable_type_of(parameter);
        if (type == TYPE_REFERENCE ? value != NULL && !class_is_subtype(object_class(value), parameter)
                                   : value == NULL || box_type_of(object_class(value)) != type)
            return NULL;
    }
    return adapter;
}

/* ---- Methods */

/* The library has other kinds of accessor for these, or needs its handles to name the caller. */
static bool is_left_to_library(const Method *method)
{
    return !options.DirectLinking || method->argument_slots >= TOO_MANY_SLOTS ||
           (method->access & ACC_NATIVE) != 0 || (method->traits & METHOD_CALLER_SENSITIVE) != 0;
}

/* (method, is it caller sensitive) */
static Slot new_method_accessor(Thread *self, Slot *arguments)
{
    Handle reflected = handle_argument(arguments, 0);
    const Method *method = reflect_method_of(self, handle_get(reflected));
    if (is_left_to_library(method))
        return make_in_library(self, NEW_METHOD_ACCESSOR,
                               (Argument[]){{.l = reflected}, {.i = ARGUMENT(arguments, 1).i}});

    Class *klass = class_initialize(self, method->holder) ? known_class(self, KNOWN_MethodAccessor) : NULL;
    Argument parts[] = {{0}, {.l = reflected}, {.l = NULL_HANDLE}, {.i = false}};
    Object *accessor = klass == NULL ? NULL : instance_construct(self, klass, "(" METHOD HANDLE "Z)V", parts);
    if (accessor != NULL)
        object_store_ref(self, accessor, KNOWN_OFFSET(MethodAccessor, vmMember), handle_get(reflected));
    return slot_of_object(accessor);
}

/* May GC. */
static bool give_method_its_handle(Thread *self, Handle accessor)
{
    if (object_load_ref(self, handle_get(accessor), KNOWN_OFFSET(MethodAccessor, target)) != NULL)
        return true;
    ROOT_SCOPE(self);
    Handle reflected =
        roots_push(self, object_load_ref(self, handle_get(accessor), KNOWN_OFFSET(MethodAccessor, vmMember)));
    Slot target = call_static_named(self, FACTORY, "getDirectMethod", "(" METHOD "Z)" HANDLE,
                                    (Argument[]){{.l = reflected}, {.i = false}});
    return fill_field(self, accessor, KNOWN_OFFSET(MethodAccessor, target), slot_object(target));
}

/* NULL if the library made the accessor. */
static Object *reflected_method(Thread *self, Slot *arguments)
{
    return object_load_ref(self, object_argument(arguments, 0), KNOWN_OFFSET(MethodAccessor, vmMember));
}

static Object *method_parameters(Thread *self, Slot *arguments)
{
    return object_load_ref(self, reflected_method(self, arguments),
                           KNOWN_OFFSET(ReflectMethod, parameterTypes));
}

/* (accessor, receiver, values). The library has checked the receiver and counted the values. The Method is
 * kept if the result is still to be boxed. */
static Method *prepare_invoke(Thread *self, Slot *arguments, Slot *outgoing, Slot *kept)
{
    *kept = NO_VALUE;
    if (reflected_method(self, arguments) == NULL)
        return forward(self, arguments, outgoing);
    Method *method = reflect_method_of(self, reflected_method(self, arguments));
    bool is_static = (method->access & ACC_STATIC) != 0;
    if (is_static && !class_is_initialized(method->holder) && !class_initialize(self, method->holder))
        return NULL;
    AdapterFields fields = ADAPTER_FIELDS(MethodAccessor);
    if (has_become_hot(self, object_argument(arguments, 0), fields, method->holder))
        give_adapter(self, handle_argument(arguments, 0), fields, (ReflectiveCall){.target = method},
                     method_parameters(self, arguments));
    const Object *parameters = method_parameters(self, arguments);
    Method *adapter =
        adapter_for(self, object_argument(arguments, 0), fields, parameters, object_argument(arguments, 2));
    if (adapter != NULL)
        return forward_to(adapter, arguments, outgoing);
    if (reflect_pass_values(self, parameters, object_argument(arguments, 2),
                            &ARGUMENT(outgoing, !is_static)) != VALUES_FIT)
        return give_method_its_handle(self, handle_argument(arguments, 0))
                   ? forward(self, arguments, outgoing)
                   : NULL;

    *kept = slot_of_object(reflected_method(self, arguments));
    if (is_static)
        return method;
    *outgoing = ARGUMENT(arguments, 1);
    return select_method(self, object_class(object_argument(arguments, 1)), method);
}

static Slot finish_invoke(Thread *self, Slot *arguments, Slot *kept, Slot result)
{
    if (error_pending(self) || kept->ref == 0)
        return result;
    return slot_of_object(
        box_value_cached(self, reflect_method_of(self, slot_object(*kept))->result_type, result));
}

/* ---- Constructors */

/* May GC. */
static Slot make_constructor_accessor(Thread *self, Handle reflected, Class *instantiated)
{
    Class *klass = class_initialize(self, instantiated) ? known_class(self, KNOWN_ConstructorAccessor) : NULL;
    Argument parts[] = {{0}, {.l = reflected}, {.l = NULL_HANDLE}};
    Object *accessor =
        klass == NULL ? NULL : instance_construct(self, klass, "(" CONSTRUCTOR HANDLE ")V", parts);
    if (accessor != NULL) {
        object_store_ref(self, accessor, KNOWN_OFFSET(ConstructorAccessor, vmMember), handle_get(reflected));
        object_store_ref(self, accessor, KNOWN_OFFSET(ConstructorAccessor, vmClass),
                         class_mirror(instantiated));
    }
    return slot_of_object(accessor);
}

static Slot new_constructor_accessor(Thread *self, Slot *arguments)
{
    Handle reflected = handle_argument(arguments, 0);
    const Method *constructor = reflect_method_of(self, handle_get(reflected));
    return is_left_to_library(constructor)
               ? make_in_library(self, NEW_CONSTRUCTOR_ACCESSOR, &(Argument){.l = reflected})
               : make_constructor_accessor(self, reflected, constructor->holder);
}

/* (class, constructor). Deserialisation makes an instance of the class with a superclass's constructor. */
static Slot new_serial_accessor(Thread *self, Slot *arguments)
{
    Class *klass = mirror_class(object_argument(arguments, 0));
    Handle reflected = handle_argument(arguments, 1);
    const Method *constructor = reflect_method_of(self, handle_get(reflected));
    if (is_left_to_library(constructor) || klass->shape != SHAPE_INSTANCE ||
        (klass->access & ACC_ABSTRACT) != 0 || !class_is_subtype(klass, constructor->holder))
        return make_in_library(self, NEW_SERIAL_ACCESSOR,
                               (Argument[]){{.l = handle_of_mirror(klass)}, {.l = reflected}});
    return make_constructor_accessor(self, reflected, klass);
}

/* May GC. */
static bool give_constructor_its_handle(Thread *self, Handle accessor, Class *klass)
{
    if (object_load_ref(self, handle_get(accessor), KNOWN_OFFSET(ConstructorAccessor, target)) != NULL)
        return true;
    ROOT_SCOPE(self);
    Handle reflected = roots_push(
        self, object_load_ref(self, handle_get(accessor), KNOWN_OFFSET(ConstructorAccessor, vmMember)));
    Argument parts[] = {{.l = handle_of_mirror(klass)}, {.l = reflected}};
    const Object *made = slot_object(reflect_method_of(self, handle_get(reflected))->holder == klass
                                         ? make_in_library(self, NEW_CONSTRUCTOR_ACCESSOR, &parts[1])
                                         : make_in_library(self, NEW_SERIAL_ACCESSOR, parts));
    if (error_pending(self))
        return false;
    if (object_class(made) != LOADED_CLASS(ConstructorAccessor)) {
        throw_new(self, ERROR_ClassCastException, "argument type mismatch");
        return false;
    }
    copy_field(self, made, accessor, KNOWN_OFFSET(ConstructorAccessor, target));
    return true;
}

static Object *reflected_constructor(Thread *self, Slot *arguments)
{
    return object_load_ref(self, object_argument(arguments, 0), KNOWN_OFFSET(ConstructorAccessor, vmMember));
}

static Object *constructor_parameters(Thread *self, Slot *arguments)
{
    return object_load_ref(self, reflected_constructor(self, arguments),
                           KNOWN_OFFSET(Constructor, parameterTypes));
}

/* (accessor, values). The new object is kept. */
static Method *prepare_construct(Thread *self, Slot *arguments, Slot *outgoing, Slot *kept)
{
    *kept = NO_VALUE;
    Class *klass =
        object_load_class(self, object_argument(arguments, 0), KNOWN_OFFSET(ConstructorAccessor, vmClass));
    if (klass == NULL)
        return forward(self, arguments, outgoing);
    AdapterFields fields = ADAPTER_FIELDS(ConstructorAccessor);
    Method *adapter = adapter_for(self, object_argument(arguments, 0), fields,
                                  constructor_parameters(self, arguments), object_argument(arguments, 1));
    if (adapter != NULL)
        return forward_to(adapter, arguments, outgoing);

    *kept = slot_of_object(instance_new(self, klass));
    if (kept->ref == 0)
        return NULL;
    Method *constructor = reflect_method_of(self, reflected_constructor(self, arguments));
    if (has_become_hot(self, object_argument(arguments, 0), fields, klass))
        give_adapter(self, handle_argument(arguments, 0), fields,
                     (ReflectiveCall){.target = constructor, .instantiated = klass},
                     constructor_parameters(self, arguments));
    if (reflect_pass_values(self, constructor_parameters(self, arguments), object_argument(arguments, 1),
                            &ARGUMENT(outgoing, 1)) != VALUES_FIT) {
        *kept = NO_VALUE;
        return give_constructor_its_handle(self, handle_argument(arguments, 0), klass)
                   ? forward(self, arguments, outgoing)
                   : NULL;
    }
    *outgoing = *kept;
    return constructor;
}

static Slot finish_construct(Thread *self, Slot *arguments, Slot *kept, Slot result)
{
    return kept->ref == 0 ? result : *kept;
}

/* ---- Fields */

/* Lets compiled code make a plain access by itself: see runtime/compiler/build/intrinsics/accessors.c. */
static void describe_field(Thread *self, Object *accessor, const Object *reflected, bool is_read_only)
{
    const Field *field = reflect_field_of(self, reflected);
    if ((field->access & (ACC_STATIC | ACC_VOLATILE)) != 0)
        return;
    object_store_long(self, accessor, KNOWN_OFFSET(HandleFieldAccessor, vmOffset), field->offset);
    object_store_ref(self, accessor, KNOWN_OFFSET(HandleFieldAccessor, vmType),
                     object_load_ref(self, reflected, KNOWN_OFFSET(ReflectField, type)));
    object_store_ref(self, accessor, KNOWN_OFFSET(HandleFieldAccessor, vmReadable),
                     class_mirror(field->holder));
    if (!is_read_only)
        object_store_ref(self, accessor, KNOWN_OFFSET(HandleFieldAccessor, vmWritable),
                         class_mirror(field->holder));
}

/* (field, is it read-only) */
static Slot new_field_accessor(Thread *self, Slot *arguments)
{
#define CLASS_NAME(type, kind, getter, setter, descriptor) [type] = FIELD_ACCESSOR(kind),
    static const char *const class_names[TYPE_LIMIT] = {FIELD_ACCESSOR_KINDS(CLASS_NAME)};

    Argument reflected = {.l = handle_argument(arguments, 0)}, read_only = {.i = ARGUMENT(arguments, 1).i};
    if (!options.DirectLinking)
        return make_in_library(self, NEW_FIELD_ACCESSOR, (Argument[]){reflected, read_only});
    const Field *field = reflect_field_of(self, handle_get(reflected.l));
    Class *klass = class_initialize(self, field->holder)
                       ? class_load_by_name(self, loader_boot(), class_names[field->type])
                       : NULL;
    Argument parts[] = {{0},
                        reflected,
                        {.l = NULL_HANDLE},
                        {.l = NULL_HANDLE},
                        read_only,
                        {.i = (field->access & ACC_STATIC) != 0}};
    Object *accessor =
        klass == NULL ? NULL : instance_construct(self, klass, "(" FIELD HANDLE HANDLE "ZZ)V", parts);
    if (accessor != NULL)
        describe_field(self, accessor, handle_get(reflected.l), read_only.i != 0);
    return slot_of_object(accessor);
}

static Object *reflected_field(Thread *self, const Object *accessor)
{
    return object_load_ref(self, accessor, KNOWN_OFFSET(FieldAccessor, field));
}

static bool is_read_only(Thread *self, const Object *accessor)
{
    return (object_load_int(self, accessor, KNOWN_OFFSET(HandleFieldAccessor, fieldFlags)) & READ_ONLY) != 0;
}

/* Runs the accessor's own bytecode, after giving it its handles. May GC. */
static COLD Slot access_in_library(Thread *self, Slot *arguments, JavaType value_type)
{
    ROOT_SCOPE(self);
    Handle accessor = handle_argument(arguments, 0);
    if (object_load_ref(self, handle_get(accessor), KNOWN_OFFSET(HandleFieldAccessor, getter)) == NULL) {
        Argument parts[] = {{.l = roots_push(self, reflected_field(self, handle_get(accessor)))},
                            {.i = is_read_only(self, handle_get(accessor))}};
        const Object *made = slot_object(make_in_library(self, NEW_FIELD_ACCESSOR, parts));
        if (error_pending(self))
            return NO_VALUE;
        copy_field(self, made, accessor, KNOWN_OFFSET(HandleFieldAccessor, setter));
        copy_field(self, made, accessor, KNOWN_OFFSET(HandleFieldAccessor, getter));
    }
    Argument forwarded[3] = {{.l = accessor}, {.l = handle_argument(arguments, 1)}};
    if (value_type == TYPE_REFERENCE)
        forwarded[2].l = handle_argument(arguments, 2);
    else if (value_type != TYPE_VOID)
        forwarded[2].j = ARGUMENT(arguments, 2).j;
    return call_method(self, binding_replaced_method(running_method(self->frame, self->pc)), forwarded);
}

/* The object that holds the field, or NULL if `given` is no such object or the class is not ready. No GC. */
static Object *container_of(const Field *field, Object *given)
{
    if ((field->access & ACC_STATIC) != 0)
        return class_is_initialized(field->holder) ? class_mirror(field->holder) : NULL;
    return given != NULL && class_is_subtype(object_class(given), field->holder) ? given : NULL;
}

/* (accessor, object) */
static Slot get_field(Thread *self, Slot *arguments)
{
    const Field *field = reflect_field_of(self, reflected_field(self, object_argument(arguments, 0)));
    const Object *container = container_of(field, object_argument(arguments, 1));
    if (container == NULL)
        return access_in_library(self, arguments, TYPE_VOID);
    return access_load(self, container, field->offset, field->type, field_mode(field));
}

/* (accessor, object, value) */
static Slot set_field(Thread *self, Slot *arguments)
{
    const Object *reflected = reflected_field(self, object_argument(arguments, 0));
    const Field *field = reflect_field_of(self, reflected);
    Object *container = container_of(field, object_argument(arguments, 1));
    Slot value = ARGUMENT(arguments, 2);
    if (container == NULL || is_read_only(self, object_argument(arguments, 0)) ||
        (field->type == TYPE_REFERENCE && value.ref != 0 &&
         !class_is_subtype(object_class(slot_object(value)),
                           object_load_class(self, reflected, KNOWN_OFFSET(ReflectField, type)))))
        return access_in_library(self, arguments, field->type);
    access_store(self, container, field->offset, field->type, field_mode(field), value);
    return NO_VALUE;
}

static const Trampoline invoke = {prepare_invoke, finish_invoke};
static const Trampoline construct = {prepare_construct, finish_construct};

#define FIELD_METHODS(type, kind, getter, setter, descriptor)                   \
    {FIELD_ACCESSOR(kind), getter, "(" OBJECT ")" descriptor, get_field, NULL}, \
        {FIELD_ACCESSOR(kind), setter, "(" OBJECT descriptor ")V", set_field, NULL},

const VmMethod accessor_methods[] = {
    {FACTORY, NEW_METHOD_ACCESSOR, new_method_accessor, NULL},
    {FACTORY, NEW_CONSTRUCTOR_ACCESSOR, new_constructor_accessor, NULL},
    {FACTORY, NEW_SERIAL_ACCESSOR, new_serial_accessor, NULL},
    {FACTORY, NEW_FIELD_ACCESSOR, new_field_accessor, NULL},
    {PACKAGE "DirectMethodHandleAccessor", "invokeImpl", "(" OBJECT "[" OBJECT ")" OBJECT, NULL, &invoke},
    {PACKAGE "DirectConstructorHandleAccessor", "invokeImpl", "([" OBJECT ")" OBJECT, NULL, &construct},
    FIELD_ACCESSOR_KINDS(FIELD_METHODS){0},
};
