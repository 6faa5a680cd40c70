/* loader/loaders.c: the VM's record of each class loader, and the rules for entering one (JVMS 5.3.2). */
#include "core/lock.h"
#include "core/options.h"
#include "loader/records.h"
#include "threads/monitor.h"

Loader *loader_boot(void)
{
    return &vm->method_area->boot_loader;
}

Object *loader_object(const Loader *loader)
{
    return loader->kind == LOADER_BOOT ? NULL : anchor_get(loader->space, OWNER_ANCHOR);
}

bool loader_is_privileged(const Loader *loader)
{
    return loader->kind <= LOADER_PLATFORM;
}

Loader *loader_of_object_or_null(const Object *object)
{
    if (object == NULL)
        return loader_boot();
    return load_acquire((Loader **)access_address(object, KNOWN_OFFSET(ClassLoader, vmLoader)));
}

static LoaderKind kind_of(const Class *klass)
{
    if (klass->space != vm->boot_space)
        return LOADER_CUSTOM;
    if (symbol_is(klass->name, "jdk/internal/loader/ClassLoaders$PlatformClassLoader"))
        return LOADER_PLATFORM;
    if (symbol_is(klass->name, "jdk/internal/loader/ClassLoaders$AppClassLoader"))
        return LOADER_APPLICATION;
    return klass == LOADED_CLASS(DelegatingClassLoader) ? LOADER_REFLECTION : LOADER_CUSTOM;
}

/* Returns the record that the object has from now on. The loser of a race is left to the collector. */
static Loader *attach(Thread *self, Object *object, Loader *candidate)
{
    lock_acquire(LOCK_METHOD_AREA);
    if (loader_of_object_or_null(object) == NULL) {
        space_set_owner(self, candidate->space, object);
        if (candidate->kind <= LOADER_APPLICATION)
            store_release(&vm->method_area->built_in_loaders[candidate->kind], candidate);
        store_release((Loader **)access_address(object, KNOWN_OFFSET(ClassLoader, vmLoader)), candidate);
    }
    lock_release(LOCK_METHOD_AREA);
    return loader_of_object_or_null(object);
}

static Loader *loader_create(Thread *self, Handle object)
{
    LoaderKind kind = kind_of(object_class(handle_get(object)));
    Loader *parent = NULL;
    if (kind == LOADER_REFLECTION) {
        Object *parent_object = object_load_ref(self, handle_get(object), KNOWN_OFFSET(ClassLoader, parent));
        parent = loader_of_object(self, roots_push(self, parent_object));
        if (parent == NULL)
            return NULL;
    }
    bool permanent = kind <= LOADER_APPLICATION || !options.ClassUnloading;
    ClassSpace *space = space_create(self, permanent, roots_push(self, NULL));
    if (space == NULL)
        return NULL;

    Loader *loader = space->loader = arena_allocate(&space->state, sizeof(Loader));
    loader->space = space;
    loader->kind = kind;
    loader->resolves_in = parent != NULL ? parent : loader;
    loader->parallel_capable =
        object_load_ref(self, handle_get(object), KNOWN_OFFSET(ClassLoader, parallelLockMap)) != NULL;
    loader->unnamed_module.loader = loader;
    return attach(self, handle_get(object), loader);
}

Loader *loader_of_object(Thread *self, Handle object)
{
    Loader *loader = loader_of_object_or_null(handle_get(object));
    if (likely(loader != NULL))
        return loader;
    ROOT_SCOPE(self);
    return loader_create(self, object);
}

void loader_lock(Thread *self, const Loader *loader, Handle object)
{
    if (!loader->parallel_capable)
        monitor_enter(self, object, 0);
}

void loader_unlock(Thread *self, const Loader *loader, Handle object)
{
    if (!loader->parallel_capable)
        monitor_exit(self, handle_get(object));
}

bool loading_task_is_new(Thread *self, const LoadingTask *task)
{
    for (const LoadingTask *outer = self->loading_task; outer != NULL; outer = outer->outer) {
        if (outer->name == task->name && outer->loader == task->loader && outer->kind == task->kind) {
            throw_new(self, ERROR_ClassCircularityError, "%s", task->name->text);
            return false;
        }
    }
    return true;
}

bool loading_task_begin(Thread *self, LoadingTask *task)
{
    if (!loading_task_is_new(self, task) || !c_stack_has_room(self))
        return false;
    task->outer = self->loading_task;
    self->loading_task = task;
    return true;
}

void loading_task_end(Thread *self, LoadingTask *task)
{
    self->loading_task = task->outer;
}
