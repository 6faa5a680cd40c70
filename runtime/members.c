/* runtime/members.c: resolving fields and methods by name (JVMS 5.4.3.2 to 5.4.3.4), with access control
 * (JVMS 5.4.4) and loader constraints (JVMS 5.3.4). */
#include "loader/loader.h"
#include "runtime/dispatch.h"
#include "runtime/linkage_errors.h"
#include "runtime/resolve.h"
#include "threads/error.h"

Field *lookup_field(const Class *klass, const Symbol *name, const Symbol *descriptor)
{
    Field *field = NULL;
    for (; klass != NULL && field == NULL; klass = klass->super) {
        field = class_declared_field(klass, name, descriptor);
        for (unsigned index = 0; field == NULL && index < klass->interface_count; index++)
            field = lookup_field(klass->interfaces[index], name, descriptor);
    }
    return field;
}

static Method *find_polymorphic(const Class *klass, const Symbol *name)
{
    if (klass != LOADED_CLASS(MethodHandle) && klass != LOADED_CLASS(VarHandle))
        return NULL;
    for (Method *method = klass->methods; method < klass->methods + klass->method_count; method++) {
        if (method->name == name && (method->traits & METHOD_SIGNATURE_POLYMORPHIC) != 0)
            return method;
    }
    return NULL;
}

Method *lookup_method(const Class *klass, const Symbol *name, const Symbol *descriptor)
{
    for (const Class *holder = klass; holder != NULL; holder = holder->super) {
        Method *method = class_declared_method(holder, name, descriptor);
        if (method == NULL)
            method = find_polymorphic(holder, name);
        /* An interface inherits only the public instance methods of Object. */
        if (method != NULL && (holder == klass || !class_is_interface(klass) ||
                               (method->access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC))
            return method;
    }
    InterfaceMethods found = find_interface_methods(klass, name, descriptor);
    return found.concrete != NULL && found.rival == NULL ? found.concrete : found.any;
}

/* `named` is the class through which the member was named. It may also return false with an error pending. */
static bool is_accessible(Thread *self, Class *accessor, const Class *named, Class *holder, unsigned access)
{
    if (accessor == holder || (access & ACC_PUBLIC) != 0 ||
        (accessor->traits & CLASS_REFLECTION_ACCESSOR) != 0)
        return true;
    if ((access & ACC_PRIVATE) != 0) {
        const Class *host = class_nest_host(self, accessor);
        return host != NULL && host == class_nest_host(self, holder);
    }
    if (class_same_package(accessor, holder))
        return true;
    return (access & ACC_PROTECTED) != 0 && !class_is_interface(accessor) &&
           class_is_subtype(accessor, holder) &&
           ((access & ACC_STATIC) != 0 || class_is_subtype(named, accessor) ||
            class_is_subtype(accessor, named));
}

static bool loaders_agree(const Class *accessor, const Class *holder, const Symbol *descriptor,
                          Text *conflict)
{
    return accessor->space->loader == holder->space->loader ||
           loader_constrain(accessor->space->loader, holder->space->loader, descriptor, conflict);
}

Field *resolve_named_field(Thread *self, Class *accessor, Class *klass, const Symbol *name,
                           const Symbol *descriptor)
{
    Field *field = lookup_field(klass, name, descriptor);
    if (field == NULL) {
        throw_new(self, ERROR_NoSuchFieldError, "%s", name->text);
        return NULL;
    }
    if (accessor == NULL)
        return field;
    if (!is_accessible(self, accessor, klass, field->holder, field->access)) {
        if (!error_pending(self))
            throw_inaccessible_field(self, accessor, field);
        return NULL;
    }
    Text conflict = {0};
    if (loaders_agree(accessor, field->holder, descriptor, &conflict))
        return field;
    throw_field_constraint(self, accessor, field, text_chars(&conflict));
    text_release(&conflict);
    return NULL;
}

Method *resolve_named_method(Thread *self, Class *accessor, Class *klass, const Symbol *name,
                             const Symbol *descriptor)
{
    Method *method = lookup_method(klass, name, descriptor);
    if (method == NULL) {
        throw_no_such_method(self, klass, name, descriptor);
        return NULL;
    }
    if (accessor == NULL)
        return method;
    bool is_array_clone = class_is_array(klass) && symbol_is(name, "clone"); /* It is public (JLS 10.7). */
    if (!is_array_clone && !is_accessible(self, accessor, klass, method->holder, method->access)) {
        if (!error_pending(self))
            throw_inaccessible_method(self, accessor, method);
        return NULL;
    }
    Text conflict = {0};
    if ((method->traits & METHOD_SIGNATURE_POLYMORPHIC) != 0 ||
        loaders_agree(accessor, method->holder, descriptor, &conflict))
        return method;
    throw_method_constraint(self, accessor, method, text_chars(&conflict));
    text_release(&conflict);
    return NULL;
}
