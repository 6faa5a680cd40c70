/* natives/vm/security.c: who is calling. Caller-sensitive methods, access control and deserialisation all
 * decide by the classes on the stack. */
#include "core/scratch.h"
#include "loader/modules.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "runtime/callers.h"
#include "runtime/fill.h"
#include "runtime/package_access.h"
#include "runtime/stack_walk.h"

#include <stdlib.h>

typedef VECTOR(Class *) Classes;

/* The newest frame is getCallerClass itself, and the next the method that asks. No GC. */
static Object *caller_class(Thread *self)
{
    StackWalk walk = stack_walk_begin(self);
    for (int depth = 0; depth < 2; depth++) {
        if (!stack_walk_next(&walk))
            return NULL;
    }
    if ((walk.method->traits & METHOD_CALLER_SENSITIVE) == 0) {
        throw_new(self, ERROR_InternalError, "CallerSensitive annotation expected at frame 1");
        return NULL;
    }
    while (stack_walk_next(&walk)) {
        if (!method_is_transparent(walk.method))
            return class_mirror(walk.method->holder);
    }
    return NULL;
}

/* Collects a class for each run of frames with one protection domain, down to the newest privileged frame.
 * Returns that frame's context, or a handle without a cell if there is no such frame. No GC. */
static Handle collect_domains(Thread *self, Classes *out)
{
    Handle privileged = NULL_HANDLE;
    const Object *previous = NULL;
    for (StackWalk walk = stack_walk_begin(self); privileged.cell == NULL && stack_walk_next(&walk);) {
        Class *klass = walk.method->holder;
        if (method_grants_privileges(walk.method)) {
            privileged = roots_push(self, stack_walk_privileged_argument(&walk, PRIVILEGED_CONTEXT));
            const Object *caller = stack_walk_privileged_argument(&walk, PRIVILEGED_CALLER);
            klass = caller == NULL ? klass : mirror_class(caller); /* Native code has no class. */
        }
        const Object *domain = class_protection_domain(self, klass);
        if (domain != NULL && domain != previous) {
            vector_push(out, klass);
            previous = domain;
        }
    }
    return privileged;
}

/* Returns NULL if there are no classes, or with an exception pending. May GC. */
static Object *domain_array(Thread *self, const Classes *classes)
{
    int32_t count = (int32_t)classes->count;
    Object *domains = count == 0 ? NULL : known_array_new(self, KNOWN_ProtectionDomain, count);
    for (int32_t i = 0; domains != NULL && i < count; i++)
        array_store_ref(self, domains, i, class_protection_domain(self, classes->items[i]));
    return domains;
}

/* Returns NULL for privileged system code, or with an exception pending. May GC. */
static Object *access_control_context(Thread *self)
{
    ROOT_SCOPE(self);
    Classes classes = {0};
    Handle privileged = collect_domains(self, &classes);
    bool is_privileged = privileged.cell != NULL;
    Handle domains = roots_push(self, domain_array(self, &classes));
    free(classes.items);
    if (error_pending(self) ||
        (is_privileged && handle_get(domains) == NULL && handle_get(privileged) == NULL))
        return NULL;

    Object *context = known_instance_new(self, KNOWN_AccessControlContext);
    if (context == NULL)
        return NULL;
    object_store_ref(self, context, KNOWN_OFFSET(AccessControlContext, context), handle_get(domains));
    object_store_ref(self, context, KNOWN_OFFSET(AccessControlContext, privilegedContext),
                     handle_get(privileged));
    object_store_boolean(self, context, KNOWN_OFFSET(AccessControlContext, isPrivileged), is_privileged);
    object_store_boolean(self, context, KNOWN_OFFSET(AccessControlContext, isAuthorized), true);
    return context;
}

static Slot get_caller_class(Thread *self, Slot *arguments)
{
    return slot_of_object(caller_class(self));
}

static Slot get_access_control_context(Thread *self, Slot *arguments)
{
    return slot_of_object(access_control_context(self));
}

/* Being its argument is what keeps a local of executePrivileged in its frame. */
static Slot ensure_materialized(Thread *self, Slot *arguments)
{
    return NO_VALUE;
}

const VmMethod stack_methods[] = {
    {"jdk/internal/reflect/Reflection", "getCallerClass", "()Ljava/lang/Class;", get_caller_class, NULL},
    {"java/security/AccessController", "getStackAccessControlContext",
     "()Ljava/security/AccessControlContext;", get_access_control_context, NULL},
    {"java/security/AccessController", "ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V",
     ensure_materialized, NULL},
    {0},
};

/* ---- libjava's way in */

JNIEXPORT jclass JVM_GetCallerClass(JNIEnv *env)
{
    ENTER_VM(env);
    return jni_local(self, caller_class(self));
}

JNIEXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, jclass controller)
{
    ENTER_VM(env);
    return jni_local(self, access_control_context(self));
}

JNIEXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, jclass controller)
{
    ENTER_VM(env);
    if (self->object == 0)
        return NULL;
    return jni_local(self, object_load_ref(self, ref_decode(thread_current(self)),
                                           KNOWN_OFFSET(Thread, inheritedAccessControlContext)));
}

JNIEXPORT jobjectArray JVM_GetClassContext(JNIEnv *env)
{
    ENTER_VM(env);
    Classes classes = {0};
    for (StackWalk walk = stack_walk_begin(self); stack_walk_next(&walk);) {
        if ((walk.method->access & ACC_NATIVE) == 0 && !method_is_transparent(walk.method))
            vector_push(&classes, walk.method->holder);
    }
    Object *context = mirror_array_new(self, classes.items, (int32_t)classes.count);
    free(classes.items);
    return jni_local(self, context);
}

/* The loader by which ObjectInputStream finds classes. Generated accessors have loaders of their own. */
JNIEXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv *env)
{
    ENTER_VM(env);
    for (StackWalk walk = stack_walk_begin(self); stack_walk_next(&walk);) {
        const Class *klass = walk.method->holder;
        if (!loader_is_privileged(klass->space->loader) && (klass->traits & CLASS_REFLECTION_ACCESSOR) == 0)
            return jni_local(self, class_loader_object(klass));
    }
    return NULL;
}
