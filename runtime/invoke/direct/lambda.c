/* runtime/invoke/direct/lambda.c: reading a lambda's call site, and checking it by the rules in the
 * documentation of LambdaMetafactory. Here false means that it is not for us, or that an exception is
 * pending. */
#include "runtime/invoke/direct/lambda.h"

#include "loader/modules.h"
#include "runtime/boxing.h"
#include "runtime/invoke/direct/conversions.h"
#include "runtime/invoke/direct/direct.h"
#include "runtime/resolve.h"

#include <stdlib.h>

/* The static arguments. Only altMetafactory has flags, and more after them. */
enum { ARGUMENT_METHOD, ARGUMENT_IMPLEMENTATION, ARGUMENT_DYNAMIC, ARGUMENT_FLAGS };
enum { FLAG_SERIALIZABLE = 1, FLAG_MARKERS = 2, FLAG_BRIDGES = 4 };

static bool read_signature(Thread *self, const Bootstrap *site, unsigned position, Signature *out)
{
    unsigned index = bootstrap_tagged_argument(site, position, CONSTANT_METHOD_TYPE);
    if (index == 0)
        return false;
    out->descriptor = pool_text(&site->holder->pool, index);
    return descriptor_resolve(self, site->holder, out->descriptor, &out->types);
}

/* Returns -1 unless the argument is an int. */
static int32_t read_int(const Bootstrap *site, unsigned position)
{
    unsigned index = bootstrap_tagged_argument(site, position, CONSTANT_INTEGER);
    return index == 0 ? -1 : (int32_t)site->holder->pool.entries[index].bits;
}

/* Whether a nestmate of the caller can make the call with one ordinary instruction. No GC. */
static bool is_plain_call(Thread *self, const Lambda *lambda)
{
    const Class *caller = lambda->site->holder;
    const Method *method = lambda->implementation;
    if ((method->traits & METHOD_SIGNATURE_POLYMORPHIC) != 0 || class_is_array(lambda->named) ||
        ((method->access & ACC_PROTECTED) != 0 && !class_same_package(caller, method->holder)) ||
        ((method->access & ACC_STATIC) != 0) != (lambda->kind == REF_INVOKE_STATIC))
        return false;
    switch (lambda->kind) {
    case REF_INVOKE_STATIC:
        return class_is_accessible(self, caller, method->holder);
    case REF_NEW_INVOKE_SPECIAL:
        return method->holder == lambda->named;
    case REF_INVOKE_SPECIAL:
        return lambda->named == caller && method->holder == caller && (method->access & ACC_PRIVATE) != 0;
    default:
        return true;
    }
}

static bool read_implementation(Thread *self, Lambda *lambda)
{
    Class *caller = lambda->site->holder;
    unsigned index = bootstrap_tagged_argument(lambda->site, ARGUMENT_IMPLEMENTATION, CONSTANT_METHOD_HANDLE);
    if (index == 0 || caller->pool.entries[index].first < REF_INVOKE_VIRTUAL)
        return false;
    unsigned member = caller->pool.entries[index].second;
    lambda->kind = caller->pool.entries[index].first;
    lambda->implementation = resolve_method(self, caller, member);
    if (lambda->implementation == NULL)
        return false;
    lambda->named = resolve_class(self, caller, caller->pool.entries[member].first);

    ResolvedDescriptor *handle = &lambda->handle;
    if (!is_plain_call(self, lambda) || !class_link(self, lambda->named) ||
        !descriptor_resolve(self, caller, lambda->implementation->descriptor, handle))
        return false;
    if (lambda->kind == REF_INVOKE_STATIC) {
        lambda->named = lambda->implementation->holder;
    } else if (lambda->kind == REF_NEW_INVOKE_SPECIAL) {
        handle->result = lambda->named;
    } else {
        memmove(handle->parameters + 1, handle->parameters, sizeof(Class *) * handle->count++);
        handle->parameters[0] = lambda->named;
    }
    return true;
}

/* Leaves room for Serializable. */
static bool add_interface(Lambda *lambda, Class *interface)
{
    if (interface == NULL || !class_is_interface(interface) ||
        lambda->interface_count == LAMBDA_MAX_INTERFACES - 1)
        return false;
    for (unsigned i = 0; i < lambda->interface_count; i++) {
        if (lambda->interfaces[i] == interface)
            return true;
    }
    lambda->interfaces[lambda->interface_count++] = interface;
    return true;
}

static bool read_common_arguments(Thread *self, Lambda *lambda)
{
    const Bootstrap *site = lambda->site;
    return descriptor_resolve(self, site->holder, site->descriptor, &lambda->factory) &&
           add_interface(lambda, lambda->factory.result) &&
           read_signature(self, site, ARGUMENT_METHOD, &lambda->methods[lambda->method_count++]) &&
           read_implementation(self, lambda) &&
           read_signature(self, site, ARGUMENT_DYNAMIC, &lambda->dynamic);
}

static bool read_flagged_arguments(Thread *self, Lambda *lambda)
{
    const Bootstrap *site = lambda->site;
    unsigned position = ARGUMENT_FLAGS;
    int32_t flags = read_int(site, position++);
    if (flags < 0)
        return false;
    lambda->serializable = (flags & FLAG_SERIALIZABLE) != 0;

    int32_t markers = (flags & FLAG_MARKERS) != 0 ? read_int(site, position++) : 0;
    for (int32_t i = 0; i < markers; i++) {
        unsigned index = bootstrap_tagged_argument(site, position++, CONSTANT_CLASS);
        if (index == 0 || !add_interface(lambda, resolve_class(self, site->holder, index)))
            return false;
    }
    int32_t bridges = (flags & FLAG_BRIDGES) != 0 ? read_int(site, position++) : 0;
    for (int32_t i = 0; i < bridges; i++) {
        if (lambda->method_count == LAMBDA_MAX_METHODS ||
            !read_signature(self, site, position++, &lambda->methods[lambda->method_count++]))
            return false;
    }
    return markers >= 0 && bridges >= 0 && position == site->argument_count;
}

/* A lambda that inherits Serializable without asking for it must refuse to be written: the library's job. */
static bool settle_serialization(Lambda *lambda)
{
    bool inherits = false;
    for (unsigned i = 0; i < lambda->interface_count; i++)
        inherits |= class_is_subtype(lambda->interfaces[i], LOADED_CLASS(Serializable));
    if (lambda->serializable && !inherits)
        lambda->interfaces[lambda->interface_count++] = LOADED_CLASS(Serializable);
    return lambda->serializable || !inherits;
}

static bool is_same_or_subtype(const Class *sub, const Class *super)
{
    return sub == super ||
           (sub->shape != SHAPE_PRIMITIVE && super->shape != SHAPE_PRIMITIVE && class_is_subtype(sub, super));
}

static bool implementation_fits(const Lambda *lambda)
{
    const ResolvedDescriptor *captured = &lambda->factory, *dynamic = &lambda->dynamic.types;
    const ResolvedDescriptor *handle = &lambda->handle;
    if (handle->count != captured->count + dynamic->count)
        return false;
    bool has_receiver = lambda->kind != REF_INVOKE_STATIC && lambda->kind != REF_NEW_INVOKE_SPECIAL;
    for (int32_t i = 0; i < handle->count; i++) {
        const Class *to = handle->parameters[i];
        const Class *from =
            i < captured->count ? captured->parameters[i] : dynamic->parameters[i - captured->count];
        if (i == 0 && has_receiver ? !is_same_or_subtype(from, to)
            : i < captured->count  ? from != to
                                   : !argument_is_adaptable(from, to))
            return false;
    }
    return result_is_adaptable(handle->result, dynamic->result);
}

static bool methods_fit(const Lambda *lambda)
{
    const ResolvedDescriptor *dynamic = &lambda->dynamic.types;
    for (unsigned m = 0; m < lambda->method_count; m++) {
        const ResolvedDescriptor *method = &lambda->methods[m].types;
        if (method->count != dynamic->count || !is_same_or_subtype(dynamic->result, method->result))
            return false;
        for (int32_t i = 0; i < method->count; i++) {
            if (!is_same_or_subtype(dynamic->parameters[i], method->parameters[i]))
                return false;
        }
        for (unsigned earlier = 0; earlier < m; earlier++) {
            if (lambda->methods[earlier].descriptor == lambda->methods[m].descriptor)
                return false;
        }
    }
    return true;
}

static Method *link_lambda(Thread *self, const Bootstrap *site, bool has_flags, Handle appendix)
{
    /* No other class can name a hidden one, and the constructor needs one slot for its receiver. */
    if ((site->holder->traits & CLASS_HIDDEN) != 0 || site->name->text[0] == '<' ||
        descriptor_parameter_slots(site->descriptor->text) >= MAX_PARAMETERS - 1)
        return NULL;

    Lambda *lambda = native_allocate(sizeof(Lambda)); /* It is large for a stack that runs class loaders. */
    lambda->site = site;
    bool valid =
        conversions_prepare(self) && read_common_arguments(self, lambda) &&
        (has_flags ? read_flagged_arguments(self, lambda) : site->argument_count == ARGUMENT_FLAGS) &&
        settle_serialization(lambda) && implementation_fits(lambda) && methods_fit(lambda);
    Method *factory = valid ? lambda_class_define(self, lambda, appendix) : NULL;
    free(lambda);
    return factory;
}

Method *direct_link_lambda(Thread *self, const Bootstrap *site, Handle appendix)
{
    return link_lambda(self, site, false, appendix);
}

Method *direct_link_alternative_lambda(Thread *self, const Bootstrap *site, Handle appendix)
{
    return link_lambda(self, site, true, appendix);
}
