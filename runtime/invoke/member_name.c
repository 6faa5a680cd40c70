/* runtime/invoke/member_name.c: resolving MemberNames. It never initialises a class: the library does. */
#include "runtime/invoke/member_name.h"

#include "runtime/dispatch.h"
#include "runtime/fill.h"
#include "runtime/intern.h"
#include "runtime/invoke/method_type.h"
#include "runtime/invoke/primitives.h"
#include "runtime/linkage_errors.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"

/* MemberName.flags, above the modifiers. */
enum {
    MEMBER_IS_METHOD = 0x10000,
    MEMBER_IS_CONSTRUCTOR = 0x20000,
    MEMBER_IS_FIELD = 0x40000,
    MEMBER_CALLER_SENSITIVE = 0x100000,
    MEMBER_TRUSTED_FINAL = 0x200000,
    MEMBER_HIDDEN = 0x400000,
};

#define KIND_SHIFT 24
#define KIND_MASK 0xf

/* A symbolic reference. Its symbols are NULL if no class has such a name, and last until a safepoint. */
typedef struct Query {
    ReferenceKind kind;
    Class *klass;
    const Symbol *name, *descriptor;
} Query;

ReferenceKind member_name_kind(Thread *self, const Object *member)
{
    return object_load_int(self, member, KNOWN_OFFSET(MemberName, flags)) >> KIND_SHIFT & KIND_MASK;
}

static void set_target(Thread *self, Object *member, const Class *klass, const void *target, int32_t flags,
                       ReferenceKind kind)
{
    object_store_ref(self, member, KNOWN_OFFSET(MemberName, clazz), class_mirror(klass));
    object_store_pointer(self, member, KNOWN_OFFSET(MemberName, vmtarget), target);
    object_store_int(self, member, KNOWN_OFFSET(MemberName, flags), flags | (int32_t)kind << KIND_SHIFT);
}

void member_name_set_field(Thread *self, Object *member, const Field *field, bool is_setter)
{
    int32_t flags = field->access | MEMBER_IS_FIELD;
    if (field_is_trusted_final(field))
        flags |= MEMBER_TRUSTED_FINAL;
    if ((field->access & ACC_STATIC) != 0)
        set_target(self, member, field->holder, field, flags, is_setter ? REF_PUT_STATIC : REF_GET_STATIC);
    else
        set_target(self, member, field->holder, field, flags, is_setter ? REF_PUT_FIELD : REF_GET_FIELD);
}

/* The kind says how the call is made, so any call that needs no selection is "special". */
static ReferenceKind kind_of_call(const Method *method, const Class *named)
{
    if ((method->access & ACC_STATIC) != 0)
        return REF_INVOKE_STATIC;
    if ((method->traits & METHOD_CONSTRUCTOR) != 0 || (method->access & ACC_PRIVATE) != 0 ||
        ((method->access | method->holder->access) & ACC_FINAL) != 0)
        return REF_INVOKE_SPECIAL;
    return class_is_interface(method->holder) && class_is_interface(named) ? REF_INVOKE_INTERFACE
                                                                           : REF_INVOKE_VIRTUAL;
}

int32_t member_flags_of_method(const Method *method)
{
    int32_t flags = method->access;
    flags |= (method->traits & METHOD_CONSTRUCTOR) != 0 ? MEMBER_IS_CONSTRUCTOR : MEMBER_IS_METHOD;
    if ((method->traits & METHOD_CALLER_SENSITIVE) != 0)
        flags |= MEMBER_CALLER_SENSITIVE;
    if (JDK_FLAGS_HIDDEN_MEMBERS && (method->traits & METHOD_HIDDEN) != 0)
        flags |= MEMBER_HIDDEN;
    return flags;
}

static void set_method(Thread *self, Object *member, const Method *method, const Class *named,
                       ReferenceKind kind)
{
    /* The library takes a virtual call to mean that `clazz` is no interface. */
    bool inherited = kind == REF_INVOKE_VIRTUAL && class_is_interface(method->holder);
    set_target(self, member, inherited ? named : method->holder, method, member_flags_of_method(method),
               kind);
}

void member_name_set_method(Thread *self, Object *member, const Method *method)
{
    set_method(self, member, method, method->holder, kind_of_call(method, method->holder));
}

/* ---- Resolution */

/* `type` is a MethodType, a Class or a descriptor. No GC. */
static void print_type(Thread *self, Text *out, const Object *type, bool basic)
{
    if (object_class(type) == LOADED_CLASS(MethodType))
        method_type_print(self, out, type, basic);
    else if (object_class(type) == LOADED_CLASS(Class))
        class_print_descriptor(out, mirror_class(type), basic);
    else
        string_print(self, out, type);
}

/* The symbol for the text of a MemberName's `name` or `type`. No GC. */
static const Symbol *find_symbol(Thread *self, const Object *member, size_t offset)
{
    Text text = {0};
    print_type(self, &text, object_load_ref(self, member, offset), false);
    const Symbol *symbol = text.length > UINT16_MAX ? NULL : symbol_find(text_chars(&text), text.length);
    text_release(&text);
    return symbol;
}

/* Returns NULL unless the query is for invokeBasic or a linkTo method. No GC. */
static Method *find_primitive(Thread *self, const Object *member, const Query *query)
{
    if (query->klass != LOADED_CLASS(MethodHandle) || query->name == NULL)
        return NULL;
    const Method *declared = class_declared_method(query->klass, query->name,
                                                   symbol_of("([Ljava/lang/Object;)Ljava/lang/Object;"));
    if (declared == NULL ||
        (invoke_primitive_of(declared) == PRIMITIVE_NONE && !invoke_is_downcall(declared)))
        return NULL;

    Text descriptor = {0};
    print_type(self, &descriptor, object_load_ref(self, member, KNOWN_OFFSET(MemberName, type)), true);
    Method *method = invoke_primitive_method(declared, symbol_of(text_chars(&descriptor)));
    text_release(&descriptor);
    return method;
}

bool method_fits_kind(Thread *self, const Method *method, const Class *named, ReferenceKind kind)
{
    if (kind == (class_is_interface(named) ? REF_INVOKE_VIRTUAL : REF_INVOKE_INTERFACE))
        throw_wrong_class_kind(self, named);
    else if ((kind == REF_INVOKE_STATIC) != ((method->access & ACC_STATIC) != 0))
        throw_wrong_method_kind(self, method,
                                kind == REF_INVOKE_STATIC    ? BC_invokestatic
                                : kind == REF_INVOKE_VIRTUAL ? BC_invokevirtual
                                                             : BC_invokespecial);
    else if ((method->traits & METHOD_CONSTRUCTOR) != 0 && method->holder != named)
        throw_no_such_method(self, named, method->name, method->descriptor);
    return !error_pending(self);
}

static void throw_missing_method(Thread *self, const Query *query)
{
    if (query->name == NULL || query->descriptor == NULL)
        throw_new(self, ERROR_NoSuchMethodError, "method resolution failed");
    else
        throw_no_such_method(self, query->klass, query->name, query->descriptor);
}

/* Returns NULL on a miss, and also with an exception pending. May GC. */
static Method *find_method(Thread *self, const Query *query, Class *caller, bool public_lookup)
{
    if (query->name == NULL || query->descriptor == NULL || symbol_is(query->name, "<clinit>"))
        return NULL;
    Method *method = lookup_method(query->klass, query->name, query->descriptor);
    if (method == NULL || (method->traits & METHOD_SIGNATURE_POLYMORPHIC) != 0)
        return NULL;

    /* The public lookup belongs to no loader, so it must not constrain one. */
    if (caller == NULL || (public_lookup && (method->access & ACC_PUBLIC) != 0))
        return method;
    return resolve_named_method(self, caller, query->klass, method->name, method->descriptor);
}

static bool resolve_method_query(Thread *self, Handle member, const Query *query, Class *caller,
                                 bool public_lookup)
{
    Method *method = find_primitive(self, handle_get(member), query);
    if (method == NULL)
        method = find_method(self, query, caller, public_lookup);
    if (method == NULL || !method_fits_kind(self, method, query->klass, query->kind))
        return false;

    ReferenceKind kind = kind_of_call(method, query->klass);
    if (query->kind == REF_INVOKE_SPECIAL && kind != REF_INVOKE_SPECIAL) {
        kind = REF_INVOKE_SPECIAL;
        method = select_special_method(self, caller != NULL ? caller : query->klass, query->klass, method);
        if (method == NULL)
            return false;
    }
    set_method(self, handle_get(member), method, query->klass, kind);
    return true;
}

/* The library checks access to fields itself. No GC. */
static bool resolve_field_query(Thread *self, Object *member, const Query *query)
{
    if (query->name == NULL || query->descriptor == NULL)
        return false;
    const Field *field = lookup_field(query->klass, query->name, query->descriptor);
    if (field != NULL)
        member_name_set_field(self, member, field, query->kind >= REF_PUT_FIELD);
    return field != NULL;
}

bool member_name_resolve(Thread *self, Handle member, Class *caller, bool public_lookup, bool speculative)
{
    if (member_name_target(self, handle_get(member)) != NULL)
        return true;
    Query query = {
        .kind = member_name_kind(self, handle_get(member)),
        .klass = object_load_class(self, handle_get(member), KNOWN_OFFSET(MemberName, clazz)),
    };
    if (query.klass == NULL ||
        object_load_ref(self, handle_get(member), KNOWN_OFFSET(MemberName, name)) == NULL ||
        object_load_ref(self, handle_get(member), KNOWN_OFFSET(MemberName, type)) == NULL) {
        throw_new(self, ERROR_IllegalArgumentException, "nothing to resolve");
        return false;
    }
    if (class_is_array(query.klass))
        query.klass = LOADED_CLASS(Object);
    if (query.klass->shape != SHAPE_PRIMITIVE) {
        if (!class_link(self, query.klass))
            return false;
        query.name = find_symbol(self, handle_get(member), KNOWN_OFFSET(MemberName, name));
        query.descriptor = find_symbol(self, handle_get(member), KNOWN_OFFSET(MemberName, type));
    }

    bool is_field = query.kind <= REF_PUT_STATIC;
    if (is_field ? resolve_field_query(self, handle_get(member), &query)
                 : resolve_method_query(self, member, &query, caller, public_lookup))
        return true;
    if (speculative)
        error_clear(self);
    else if (is_field)
        throw_new(self, ERROR_NoSuchFieldError, "%s",
                  query.name != NULL && query.descriptor != NULL ? query.name->text
                                                                 : "field resolution failed");
    else if (!error_pending(self))
        throw_missing_method(self, &query);
    return false;
}

static bool is_null(Thread *self, Handle member, size_t offset)
{
    return object_load_ref(self, handle_get(member), offset) == NULL;
}

static void expand(Thread *self, Handle member, const Class *holder, const Symbol *name, const Symbol *type)
{
    if (is_null(self, member, KNOWN_OFFSET(MemberName, clazz)))
        fill_field(self, member, KNOWN_OFFSET(MemberName, clazz), class_mirror(holder));
    if (is_null(self, member, KNOWN_OFFSET(MemberName, name)) &&
        !fill_field(self, member, KNOWN_OFFSET(MemberName, name), intern_symbol(self, name)))
        return;
    if (is_null(self, member, KNOWN_OFFSET(MemberName, type)))
        fill_field(self, member, KNOWN_OFFSET(MemberName, type),
                   string_from_utf8(self, type->text, type->length));
}

void member_name_expand(Thread *self, Handle member)
{
    const void *target = member_name_target(self, handle_get(member));
    if (target == NULL) {
        throw_new(self, ERROR_IllegalArgumentException, "nothing to expand");
    } else if (member_name_kind(self, handle_get(member)) <= REF_PUT_STATIC) {
        const Field *field = target;
        expand(self, member, field->holder, field->name, field->descriptor);
    } else {
        const Method *method = target;
        expand(self, member, method->holder, method->name, method->descriptor);
    }
}
