/* loader/load.c: from a name to a class (JVMS 5.3.1 to 5.3.3).
 *
 * The static functions here tell a missing class from a failure: both give NULL, but only a failure leaves an
 * exception pending. What a missing class is called depends on who asked. */
#include "core/probes.h"
#include "loader/derive/derive.h"
#include "loader/sources/boot_path.h"

#define SYMBOL_OVERHEAD 48 /* Its header, and its share of the table. */

static Class *find_or_load(Thread *self, Loader *loader, const Symbol *name);

static const Module *boot_module_of(const Symbol *name)
{
    /* In this order, a package cannot slip through while java.base is being defined. */
    const Module *fallback = module_of_new_packages(loader_boot());
    const Package *package = package_find(loader_boot(), name);
    return package != NULL ? package->module : fallback;
}

/* JVMS 5.3.1 */
static Class *load_from_boot_path(Thread *self, const Module *module, const Symbol *name, Handle domain)
{
    BootClass found;
    if (!boot_path_find(module->name == NULL ? NULL : module->name->text, name->text, &found))
        return NULL;

    const Symbol *location = load_acquire(&module->location);
    ClassDefinition definition = {
        .loader = module->loader,
        .name = name->text,
        .bytes = found.bytes,
        .source = found.origin != NULL ? found.origin
                  : location != NULL   ? location->text
                                       : "jrt:/java.base",
        .protection_domain = domain,
    };
    Class *klass = class_derive(self, &definition, found.origin == NULL ? FROM_JIMAGE : FROM_BOOT_PATH);
    if (klass != NULL && load_acquire(&klass->package->location) == NULL)
        store_release(&klass->package->location, symbol_of(definition.source));
    boot_path_release(&found);
    return klass;
}

bool security_manager_is_set(Thread *self)
{
    const Class *system = LOADED_CLASS(System);
    return JDK_HAS_SECURITY_MANAGER &&
           object_load_ref(self, class_mirror(system), KNOWN_OFFSET(System, security)) != NULL;
}

/* The platform and application loaders share a map from the JDK's packages to their modules, and read those
 * from the jimage. The VM does the same many times faster, and nothing but a security manager can tell. */
static Class *load_jdk_class(Thread *self, const Symbol *name)
{
    for (LoaderKind kind = LOADER_BOOT; kind <= LOADER_APPLICATION; kind++) {
        Loader *owner = load_acquire(&vm->method_area->built_in_loaders[kind]);
        const Package *package = owner == NULL ? NULL : package_find(owner, name);
        if (package == NULL || package->module->name == NULL)
            continue;
        if (kind == LOADER_BOOT)
            return find_or_load(self, owner, name);
        Class *klass = class_find_loaded(owner, name);
        const Class *model = load_acquire(&package->first_from_jimage);
        if (klass != NULL || model == NULL)
            return klass;
        Object *domain = object_load_ref(self, class_mirror(model), KNOWN_OFFSET(Class, protectionDomain));
        return load_from_boot_path(self, package->module, name, roots_push(self, domain));
    }
    return NULL;
}

/* A loader may return null, or a class of another name. */
static Class *call_loader(Thread *self, Loader *loader, Handle object, const Symbol *name)
{
    LoadingTask task = {.kind = TASK_CALL_LOADER, .loader = loader, .name = name};
    if (!loader->parallel_capable && !loading_task_begin(self, &task))
        return NULL;
    Object *mirror = loader_upcalls.load_class(self, object, name);
    if (!loader->parallel_capable)
        loading_task_end(self, &task);
    if (mirror == NULL || error_pending(self))
        return NULL;
    Class *klass = mirror_class(mirror);
    if (klass->name != name || klass->shape == SHAPE_PRIMITIVE || (klass->traits & CLASS_HIDDEN))
        return NULL;
    roots_push(self, mirror);
    return class_table_record(self, loader, klass);
}

/* JVMS 5.3.2 */
static Class *load_by_user_loader(Thread *self, Loader *loader, const Symbol *name)
{
    ROOT_SCOPE(self);
    if (loader->kind <= LOADER_APPLICATION && !security_manager_is_set(self)) {
        Class *klass = load_jdk_class(self, name);
        if (klass != NULL || error_pending(self))
            return klass == NULL ? NULL : class_table_record(self, loader, klass);
    }
    Handle object = roots_push(self, loader_object(loader));
    loader_lock(self, loader, object);
    Class *klass = class_find_loaded(loader, name);
    if (klass == NULL)
        klass = call_loader(self, loader, object, name);
    loader_unlock(self, loader, object);
    return klass;
}

/* The name is held only for the call, so a collection can drop those of missing classes. */
static Class *find_or_load_text(Thread *self, Loader *loader, const char *text, size_t length)
{
    if (length > UINT16_MAX)
        return NULL;
    const Symbol *name = symbol_find(text, length);
    if (name != NULL && load_relaxed(&name->holders) == SYMBOL_PERMANENT)
        return find_or_load(self, loader, name);
    if (name == NULL && !metaspace_make_room(self, SYMBOL_OVERHEAD + length, true))
        return NULL;
    SymbolSet holder = {0};
    Class *klass = find_or_load(self, loader, symbol_intern(&holder, text, length));
    symbol_set_release(&holder);
    return klass;
}

/* JVMS 5.3.3. `type` may be malformed, but its element is no array. */
static Class *load_element(Thread *self, Loader *loader, const char *type, size_t length)
{
    if (length == 1)
        return type_of_letter(*type) <= TYPE_LONG ? vm->known.primitives[type_of_letter(*type)] : NULL;
    if (length < 3 || type[0] != 'L' || type[1] == '[' || type[length - 1] != ';')
        return NULL;
    return find_or_load_text(self, loader, type + 1, length - 2);
}

static Class *load_type(Thread *self, Loader *loader, const char *type, size_t length)
{
    size_t dimensions = strspn(type, "[");
    if (dimensions > MOST_DIMENSIONS)
        return NULL;
    Class *klass = load_element(self, loader, type + dimensions, length - dimensions);
    for (; klass != NULL && dimensions > 0; dimensions--)
        klass = class_array_of(self, klass);
    return klass;
}

static void load_lastingly(Thread *self, const LastingWork *work)
{
    find_or_load(self, work->loader, work->name);
}

static Class *find_or_load(Thread *self, Loader *loader, const Symbol *name)
{
    Class *klass = class_find_loaded(loader, name);
    if (likely(klass != NULL))
        return klass;
    if (name->text[0] == '[')
        return load_type(self, loader, name->text, name->length);
    if (loader->resolves_in != loader)
        return find_or_load(self, loader->resolves_in, name);
    if (unlikely(probes.lasting_work != NULL)) {
        probes.lasting_work(self, &(LastingWork){load_lastingly, "loaded", .loader = loader, .name = name});
        klass = class_find_loaded(loader, name);
        if (klass != NULL)
            return klass;
    }
    if (!loading_task_is_new(self,
                             &(LoadingTask){.kind = TASK_LOAD_SUPERTYPES, .loader = loader, .name = name}))
        return NULL;
    return loader->kind == LOADER_BOOT ? load_from_boot_path(self, boot_module_of(name), name, NULL_HANDLE)
                                       : load_by_user_loader(self, loader, name);
}

static COLD void throw_no_definition(Thread *self, const char *text, size_t length)
{
    if (!error_pending(self)) {
        throw_new(self, ERROR_NoClassDefFoundError, "%.*s", (int)length, text);
        return;
    }
    SymbolSet holder = {0};
    loader_upcalls.wrap_not_found(self, symbol_intern(&holder, text, length));
    symbol_set_release(&holder);
}

Class *class_load(Thread *self, Loader *loader, const Symbol *name)
{
    Class *klass = find_or_load(self, loader, name);
    if (klass == NULL)
        throw_no_definition(self, name->text, name->length);
    return klass;
}

Class *class_load_by_name(Thread *self, Loader *loader, const char *name)
{
    Class *klass = find_or_load_text(self, loader, name, strlen(name));
    if (klass == NULL && !error_pending(self))
        throw_new(self, ERROR_ClassNotFoundException, "%s", name);
    return klass;
}

Class *class_load_boot_or_null(Thread *self, const char *name)
{
    return find_or_load_text(self, loader_boot(), name, strlen(name));
}

Class *class_load_descriptor(Thread *self, Loader *loader, const char *type)
{
    if (*type != 'L' && *type != '[')
        return vm->known.primitives[type_of_letter(*type)];
    size_t length = (size_t)(descriptor_skip(type) - type);
    Class *klass = load_type(self, loader, type, length);
    if (klass == NULL && *type == 'L')
        throw_no_definition(self, type + 1, length - 2);
    else if (klass == NULL)
        throw_no_definition(self, type, length);
    return klass;
}
