/* runtime/invoke/linkage.c: the upcalls to MethodHandleNatives that link constants and call sites. */
#include "runtime/invoke/linkage.h"

#include "core/options.h"
#include "loader/anchors.h"
#include "runtime/boxing.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/fill.h"
#include "runtime/initialize.h"
#include "runtime/intern.h"
#include "runtime/invoke/bootstrap.h"
#include "runtime/invoke/direct/direct.h"
#include "runtime/invoke/member_name.h"
#include "runtime/invoke/method_type.h"
#include "runtime/invoke/primitives.h"
#include "runtime/resolve.h"

#define NATIVES "java/lang/invoke/MethodHandleNatives"
#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"
#define STRING "Ljava/lang/String;"
#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"

/* More handles than one level of nested dynamic constants needs. */
#define ROOTS_HEADROOM 256

/* The entries vary in size, so they are found once. Racing threads make equal lists. */
static const uint8_t **bootstrap_methods(Class *holder)
{
    const uint8_t **entries = load_acquire(&holder->bootstrap_methods);
    if (entries != NULL)
        return entries;
    const uint8_t *at = class_attribute(holder, holder->attributes, "BootstrapMethods").data;
    unsigned count = read_u2(at);
    entries = arena_allocate(&holder->space->definitions, sizeof(*entries) * count);
    at += 2;
    for (unsigned i = 0; i < count; i++, at += 4 + 2 * (size_t)read_u2(at + 2))
        entries[i] = at;
    store_release(&holder->bootstrap_methods, entries);
    return entries;
}

static Bootstrap bootstrap_of(Class *holder, unsigned index)
{
    const ConstantPool *pool = &holder->pool;
    const uint8_t *entry = bootstrap_methods(holder)[pool->entries[index].first];
    return (Bootstrap){
        .holder = holder,
        .index = index,
        .name = pool_member_name(pool, index),
        .descriptor = pool_member_descriptor(pool, index),
        .method_index = read_u2(entry),
        .argument_count = read_u2(entry + 2),
        .arguments = entry + 4,
    };
}

/* A MethodType, or the Class of a field or a dynamic constant. */
static Object *type_of_descriptor(Thread *self, const Class *holder, const Symbol *descriptor)
{
    if (descriptor->text[0] == '(')
        return method_type_new(self, holder, descriptor);
    return mirror_or_null(descriptor_resolve_type(self, holder, descriptor->text));
}

/* Makes `value` an argument of an upcall. Returns false if making it failed. No GC. */
static bool pass(Thread *self, Argument *argument, Object *value)
{
    argument->l = roots_push(self, value);
    return !error_pending(self);
}

/* The first five arguments of the upcalls about a member: caller, kind, class, name and type. */
static bool pass_member(Thread *self, Argument *arguments, Class *holder, ReferenceKind kind, unsigned index)
{
    const ConstantPool *pool = &holder->pool;
    arguments[0].l = handle_of_mirror(holder);
    arguments[1].i = kind;
    return pass(self, &arguments[2],
                mirror_or_null(resolve_class(self, holder, pool->entries[index].first))) &&
           pass(self, &arguments[3], intern_symbol(self, pool_member_name(pool, index))) &&
           pass(self, &arguments[4], type_of_descriptor(self, holder, pool_member_descriptor(pool, index)));
}

Object *invoke_link_method_type(Thread *self, Class *holder, unsigned index)
{
    return method_type_new(self, holder, pool_text(&holder->pool, index));
}

/* Resolving a handle's member before the library does gives the errors that an instruction would get. */
static bool resolve_member(Thread *self, Class *holder, ReferenceKind kind, unsigned index)
{
    if (kind <= REF_PUT_STATIC)
        return resolve_field(self, holder, index) != NULL;
    const Method *method = resolve_method(self, holder, index);
    return method != NULL &&
           method_fits_kind(self, method, resolved_class(holder, holder->pool.entries[index].first), kind);
}

Object *invoke_link_method_handle(Thread *self, Class *holder, unsigned index)
{
    ROOT_SCOPE(self);
    ReferenceKind kind = holder->pool.entries[index].first;
    unsigned member = holder->pool.entries[index].second;
    Argument arguments[5];
    if (!resolve_member(self, holder, kind, member) || !pass_member(self, arguments, holder, kind, member))
        return NULL;
    return slot_object(call_static_named(self, NATIVES, "linkMethodHandleConstant",
                                         "(" CLASS "I" CLASS STRING OBJECT ")Ljava/lang/invoke/MethodHandle;",
                                         arguments));
}

/* ---- Bootstrap methods */

static Object *boxed_constant(Thread *self, Class *holder, unsigned index)
{
    Slot value;
    if (!resolve_constant(self, holder, index, &value))
        return NULL;
    return box_value(self, pool_constant_type(&holder->pool, index), value);
}

/* The library takes null, one object that is no array, or an Object[]. */
static Object *static_arguments(Thread *self, const Bootstrap *bootstrap)
{
    int32_t count = (int32_t)bootstrap->argument_count;
    if (count == 0)
        return NULL;
    Handle values = roots_push(self, known_array_new(self, KNOWN_Object, count));
    for (int32_t i = 0; i < count && !error_pending(self); i++)
        fill_element(self, values, i,
                     boxed_constant(self, bootstrap->holder, bootstrap_argument(bootstrap, i)));
    if (error_pending(self))
        return NULL;
    Object *first = array_load_ref(self, handle_get(values), 0);
    return count == 1 && first != NULL && !class_is_array(object_class(first)) ? first : handle_get(values);
}

#define BOOTSTRAP_ARGUMENTS (JDK_BOOTSTRAP_TAKES_INDEX ? 6 : 5)
#define BOOTSTRAP_DESCRIPTOR(rest)                                               \
    (JDK_BOOTSTRAP_TAKES_INDEX ? "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT rest \
                               : "(" OBJECT OBJECT OBJECT OBJECT OBJECT rest)

/* The first arguments of the upcalls that run a bootstrap method (JVMS 5.4.3.6). */
static bool pass_bootstrap(Thread *self, Argument *arguments, const Bootstrap *bootstrap)
{
    /* A constant that is its own argument recurses here, without ever calling Java. */
    if (!c_stack_has_room(self) || self->roots_end - self->roots_top < ROOTS_HEADROOM) {
        throw_plain(self, ERROR_StackOverflowError);
        return false;
    }
    Class *holder = bootstrap->holder;
    (arguments++)->l = handle_of_mirror(holder);
    if (JDK_BOOTSTRAP_TAKES_INDEX)
        (arguments++)->i = (int32_t)bootstrap->index;
    return pass(self, &arguments[0], boxed_constant(self, holder, bootstrap->method_index)) &&
           pass(self, &arguments[1], intern_symbol(self, bootstrap->name)) &&
           pass(self, &arguments[2], type_of_descriptor(self, holder, bootstrap->descriptor)) &&
           pass(self, &arguments[3], static_arguments(self, bootstrap));
}

/* Only Errors come out of linking. */
static void wrap_bootstrap_failure(Thread *self)
{
    const Class *thrown = object_class(exception_peek(self));
    if (LOADED_CLASS(Error) == NULL || !class_is_subtype(thrown, LOADED_CLASS(Error)))
        exception_wrap(self, ERROR_BootstrapMethodError, NULL);
}

bool invoke_link_dynamic_constant(Thread *self, Class *holder, unsigned index, Slot *value)
{
    ROOT_SCOPE(self);
    Bootstrap bootstrap = bootstrap_of(holder, index);
    Argument arguments[BOOTSTRAP_ARGUMENTS];
    if (pass_bootstrap(self, arguments, &bootstrap))
        *value = call_static_named(self, NATIVES, "linkDynamicConstant", BOOTSTRAP_DESCRIPTOR(")" OBJECT),
                                   arguments);
    if (error_pending(self)) {
        wrap_bootstrap_failure(self);
        return false;
    }

    /* The library has converted the result to the constant's type. */
    if (pool_constant_type(&holder->pool, index) != TYPE_REFERENCE)
        unbox_value(self, slot_object(*value), value);
    return true;
}

/* ---- Call sites */

/* Makes an upcall whose last argument, still to be filled in, is the array that receives the appendix. */
static Method *link_invoker(Thread *self, Class *holder, const char *name, const char *descriptor,
                            Argument *arguments, unsigned last, Handle appendix)
{
    if (!pass(self, &arguments[last], known_array_new(self, KNOWN_Object, 1)))
        return NULL;
    Handle member =
        roots_push(self, slot_object(call_static_named(self, NATIVES, name, descriptor, arguments)));
    if (error_pending(self))
        return NULL;
    Method *invoker = member_name_target(self, handle_get(member));
    if (!anchor_class(self, holder->space, invoker->holder) || !class_initialize(self, invoker->holder))
        return NULL;
    handle_set(appendix, array_load_ref(self, handle_get(arguments[last].l), 0));
    return invoker;
}

Method *invoke_link_call_site(Thread *self, Class *holder, unsigned index, Handle appendix)
{
    ROOT_SCOPE(self);
    Bootstrap bootstrap = bootstrap_of(holder, index);
    Argument arguments[BOOTSTRAP_ARGUMENTS + 1];
    Method *invoker = options.DirectLinking ? direct_link_call_site(self, &bootstrap, appendix) : NULL;
    if (invoker == NULL && !error_pending(self) && pass_bootstrap(self, arguments, &bootstrap))
        invoker = link_invoker(self, holder, "linkCallSite", BOOTSTRAP_DESCRIPTOR("[" OBJECT ")" MEMBER_NAME),
                               arguments, BOOTSTRAP_ARGUMENTS, appendix);
    if (invoker == NULL)
        wrap_bootstrap_failure(self);
    return invoker;
}

Method *invoke_link_in_library(Thread *self, Class *holder, unsigned index, Handle appendix)
{
    ROOT_SCOPE(self);
    const Method *declared = resolve_method(self, holder, index);
    Argument arguments[6];
    if (declared == NULL || !pass_member(self, arguments, holder, REF_INVOKE_VIRTUAL, index))
        return NULL;
    arguments[2].l = handle_of_mirror(declared->holder);
    return link_invoker(self, holder, "linkMethod",
                        "(" CLASS "I" CLASS STRING OBJECT "[" OBJECT ")" MEMBER_NAME, arguments, 5, appendix);
}

Method *invoke_link_polymorphic(Thread *self, Class *holder, unsigned index, Handle appendix)
{
    const Method *declared = resolved_method(holder, index);
    if (invoke_is_downcall(declared))
        return invoke_primitive_method(declared, pool_member_descriptor(&holder->pool, index));
    Method *invoker = options.DirectLinking ? direct_link_var_handle(self, holder, index) : NULL;
    return invoker != NULL || error_pending(self) ? invoker
                                                  : invoke_link_in_library(self, holder, index, appendix);
}
