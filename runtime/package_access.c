/* runtime/package_access.c: asking a security manager about a class that a loader has found.
 *
 * A loader is asked for each name once, and its answer then serves every protection domain. So the VM has to
 * ask the manager on behalf of each class that uses the answer. */
#include "runtime/package_access.h"

#include "gc/access.h"
#include "runtime/calls.h"
#include "runtime/stack_walk.h"
#include "threads/error.h"

Object *class_protection_domain(Thread *self, const Class *klass)
{
    return object_load_ref(self, class_mirror(klass), KNOWN_OFFSET(Class, protectionDomain));
}

static bool is_running(const Thread *self, const Method *method)
{
    for (StackWalk walk = stack_walk_begin(self); stack_walk_next(&walk);) {
        if (walk.method == method)
            return true;
    }
    return false;
}

bool package_access_check(Thread *self, const Class *accessor, const Loader *loader, const Class *klass)
{
    if (loader == loader_boot() || likely(!security_manager_is_set(self)))
        return true;
    const Class *element = class_element(klass);
    const Object *domain = class_protection_domain(self, accessor);
    if (domain == NULL || element->shape == SHAPE_PRIMITIVE ||
        domain == class_protection_domain(self, element))
        return true;

    Method *check = class_declared_method(LOADED_CLASS(ClassLoader), symbol_of("checkPackageAccess"),
                                          symbol_of("(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"));
    /* The manager's own code has classes to resolve too. */
    if (is_running(self, check))
        return true;

    ROOT_SCOPE(self);
    Argument arguments[] = {{.l = roots_push(self, loader_object(loader))},
                            {.l = roots_push(self, class_mirror(element))},
                            {.l = roots_push(self, class_protection_domain(self, accessor))}};
    call_method(self, check, arguments);
    return !error_pending(self);
}
