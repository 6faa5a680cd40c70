/* runtime/invoke/direct/direct.c: recognising the bootstrap methods that the VM can stand in for. */
#include "runtime/invoke/direct/direct.h"

#include "core/vm.h"
#include "gc/access.h"
#include "loader/loader.h"
#include "runtime/invoke/direct/concatenate.h"
#include "runtime/invoke/direct/var_handle_site.h"
#include "runtime/invoke/linkage.h"
#include "runtime/invoke/member_name.h"

#define TYPE "Ljava/lang/invoke/MethodType;"
#define HANDLE "Ljava/lang/invoke/MethodHandle;"
#define LOOKUP_AND_NAME "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
#define RETURNS_SITE ")Ljava/lang/invoke/CallSite;"

typedef struct KnownBootstrap {
    const char *holder, *name, *descriptor;
    Method *(*link)(Thread *self, const Bootstrap *site, Handle appendix);
} KnownBootstrap;

/* Only the JDK's loaders may define classes under java/, so the names settle which methods these are. */
static const KnownBootstrap known_bootstraps[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory", LOOKUP_AND_NAME TYPE TYPE HANDLE TYPE RETURNS_SITE,
     direct_link_lambda},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory",
     LOOKUP_AND_NAME TYPE "[Ljava/lang/Object;" RETURNS_SITE, direct_link_alternative_lambda},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
     LOOKUP_AND_NAME TYPE "Ljava/lang/String;[Ljava/lang/Object;" RETURNS_SITE, direct_link_concatenation},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     LOOKUP_AND_NAME "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[" HANDLE
                     ")Ljava/lang/Object;",
     direct_link_record_method},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch",
     LOOKUP_AND_NAME TYPE "[Ljava/lang/Object;" RETURNS_SITE, direct_link_type_switch},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch",
     LOOKUP_AND_NAME TYPE "[Ljava/lang/Object;" RETURNS_SITE, direct_link_enum_switch},
};

Method *direct_link_call_site(Thread *self, const Bootstrap *site, Handle appendix)
{
    const ConstantPool *pool = &site->holder->pool;
    unsigned method = pool->entries[site->method_index].second;
    if (pool->entries[site->method_index].first != REF_INVOKE_STATIC ||
        pool->tags[method] != CONSTANT_METHODREF)
        return NULL;

    /* A security manager has a say in which methods a handle may name. */
    if (security_manager_is_set(self))
        return NULL;

    for (size_t i = 0; i < COUNT_OF(known_bootstraps); i++) {
        const KnownBootstrap *known = &known_bootstraps[i];
        if (symbol_is(pool_member_name(pool, method), known->name) &&
            symbol_is(pool_text(pool, pool->entries[method].first), known->holder) &&
            symbol_is(pool_member_descriptor(pool, method), known->descriptor))
            return known->link(self, site, appendix);
    }
    return NULL;
}

VmFunction *const invoke_injected_bodies[INJECTED_BODY_COUNT] = {
    [INJECTED_CONCATENATE] = concatenate,
    [INJECTED_VARIABLE_GET] = var_handle_get,
    [INJECTED_VARIABLE_SET] = var_handle_set,
    [INJECTED_VARIABLE_COMPARE_AND_SET] = var_handle_compare_and_set,
    [INJECTED_VARIABLE_UPDATE] = var_handle_update,
};

InjectedBody invoke_injected_body(const Method *method)
{
    if (symbol_is(method->name, CONCATENATE_NAME))
        return INJECTED_CONCATENATE;
    switch (((const VarHandleSite *)method)->operation) {
    case VARIABLE_GET:
        return INJECTED_VARIABLE_GET;
    case VARIABLE_SET:
        return INJECTED_VARIABLE_SET;
    case VARIABLE_COMPARE_AND_SET:
        return INJECTED_VARIABLE_COMPARE_AND_SET;
    default:
        return INJECTED_VARIABLE_UPDATE;
    }
}
