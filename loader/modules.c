/* loader/modules.c: each loader's packages and modules, as the library defines them (JVMS 5.3.6).
 * The library has checked the module graph; the VM keeps what it needs for access checks. */
#include "loader/modules.h"

#include "core/lock.h"
#include "core/log.h"
#include "loader/derive/derive.h"

/* ---- Lists of modules */

static bool list_contains(const ModuleList *list, const Module *module)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i] == module)
            return true;
    }
    return false;
}

static void list_release(ModuleList *list)
{
    metaspace_free(list->items, list->capacity * sizeof(Module *));
}

static void list_add(ModuleList *list, Module *module)
{
    lock_acquire(LOCK_MODULES);
    if (!list_contains(list, module)) {
        if (list->count == list->capacity) {
            ModuleList grown = {.count = list->count, .capacity = MAX_OF(2 * list->capacity, 4)};
            grown.items = metaspace_allocate(grown.capacity * sizeof(Module *));
            for (uint32_t i = 0; i < list->count; i++)
                grown.items[i] = list->items[i];
            list_release(list);
            *list = grown;
        }
        list->items[list->count++] = module;
    }
    lock_release(LOCK_MODULES);
}

static bool list_has(const ModuleList *list, const Module *module)
{
    lock_acquire(LOCK_MODULES);
    bool found = list_contains(list, module);
    lock_release(LOCK_MODULES);
    return found;
}

static void list_forget_dead(ModuleList *list)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!space_is_dead(list->items[i]->loader->space))
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

static void each_list(Loader *loader, void (*visit)(ModuleList *list))
{
    uint32_t position = 0;
    for (Module *module; (module = name_table_next(&loader->modules, &position)) != NULL;)
        visit(&module->reads);
    position = 0;
    for (Package *package; (package = name_table_next(&loader->packages, &position)) != NULL;)
        visit(&package->exported_to);
}

void modules_forget_dead(Loader *survivor)
{
    each_list(survivor, list_forget_dead);
}

void modules_release(Loader *dead)
{
    each_list(dead, list_release);
}

/* ---- Packages */

static size_t package_name_length(const Symbol *class_name)
{
    const char *slash = strrchr(class_name->text, '/');
    return slash == NULL ? 0 : (size_t)(slash - class_name->text);
}

static Package *package_named(const Loader *loader, const char *text, size_t length)
{
    const Symbol *name = symbol_find(text, length);
    return name == NULL ? NULL : name_table_find(&loader->packages, name);
}

Package *package_find(const Loader *loader, const Symbol *class_name)
{
    return package_named(loader, class_name->text, package_name_length(class_name));
}

/* Does nothing if the loader has the package already. It needs LOCK_MODULES. */
static Package *package_add(Module *module, const char *text, size_t length)
{
    Loader *loader = module->loader;
    const Symbol *name = symbol_intern(space_symbols(loader->space), text, length);
    Package *package = name_table_find(&loader->packages, name);
    if (package == NULL) {
        package = arena_allocate(&loader->space->state, sizeof(Package));
        *package = (Package){.name = name, .module = module};
        name_table_add(&loader->packages, &loader->space->state, name, package);
    }
    return package;
}

Module *module_of_new_packages(Loader *loader)
{
    Module *java_base = &vm->method_area->java_base;
    return loader->kind == LOADER_BOOT && load_acquire(&java_base->anchor) == 0 ? java_base
                                                                                : &loader->unnamed_module;
}

Package *package_of_class(Loader *loader, const Symbol *name)
{
    Package *package = package_find(loader, name);
    if (package != NULL)
        return package;
    lock_acquire(LOCK_MODULES);
    package = package_add(module_of_new_packages(loader), name->text, package_name_length(name));
    lock_release(LOCK_MODULES);
    return package;
}

const Symbol *boot_package_location(const char *name)
{
    const Package *package = name[0] == '\0' ? NULL : package_named(loader_boot(), name, strlen(name));
    if (package == NULL || load_acquire(&package->location) == NULL)
        return NULL;
    return package->module->location != NULL ? package->module->location : package->location;
}

const Symbol **boot_package_names(size_t *count)
{
    VECTOR(const Symbol *) names = {0};
    uint32_t position = 0;
    lock_acquire(LOCK_MODULES);
    for (const Package *package; (package = name_table_next(&loader_boot()->packages, &position)) != NULL;) {
        if (package->name->length > 0 && load_acquire(&package->location) != NULL)
            vector_push(&names, package->name);
    }
    lock_release(LOCK_MODULES);
    *count = names.count;
    return names.items;
}

/* ---- Questions */

const Symbol *class_module_name(const Class *klass)
{
    return klass->package->module->name;
}

const Symbol *class_module_version(const Class *klass)
{
    return klass->package->module->version;
}

Object *module_object(Thread *self, const Module *module)
{
    uint32_t anchor = load_acquire(&module->anchor);
    if (anchor != 0)
        return anchor_get(module->loader->space, anchor);
    Object *loader = loader_object(module->loader);
    return loader == NULL ? NULL : object_load_ref(self, loader, KNOWN_OFFSET(ClassLoader, unnamedModule));
}

Object *class_module_object(Thread *self, const Class *klass)
{
    return module_object(self, klass->package->module);
}

bool module_reads(const Module *from, const Module *to)
{
    return from->name == NULL || from == to || to == &vm->method_area->java_base ||
           (to->name == NULL && load_relaxed(&from->reads_all_unnamed)) || list_has(&from->reads, to);
}

bool package_is_exported(const Package *package, const Module *to)
{
    const Module *from = package->module;
    return from->name == NULL || from == to || from->open || load_relaxed(&package->exported_to_all) ||
           (to->name == NULL && load_relaxed(&package->exported_to_all_unnamed)) ||
           list_has(&package->exported_to, to);
}

/* ---- What the library tells the VM */

static Loader *loader_of_module(Thread *self, Handle object)
{
    ROOT_SCOPE(self);
    Handle loader_handle =
        roots_push(self, object_load_ref(self, handle_get(object), KNOWN_OFFSET(Module, loader)));
    return loader_of_object(self, loader_handle);
}

/* `complaint` is thrown for a named module that was never defined. */
static Module *module_of_object(Thread *self, Handle object, const char *complaint)
{
    Module *module = object_load_pointer(self, handle_get(object), KNOWN_OFFSET(Module, vmModule));
    if (module != NULL)
        return module;
    if (object_load_ref(self, handle_get(object), KNOWN_OFFSET(Module, name)) != NULL) {
        throw_new(self, ERROR_IllegalArgumentException, "%s", complaint);
        return NULL;
    }
    Loader *loader = loader_of_module(self, object);
    return loader == NULL ? NULL : &loader->unnamed_module;
}

static COLD void throw_package_clash(Thread *self, const Package *package, const char *module)
{
    if (package->module->name != NULL)
        throw_new(self, ERROR_IllegalStateException,
                  "Package %s for module %s is already in another module, %s, defined to the class loader",
                  package->name->text, module, package->module->name->text);
    else
        throw_new(self, ERROR_IllegalStateException,
                  "Package %s for module %s is already in the unnamed module defined to the class loader",
                  package->name->text, module);
}

/* It needs LOCK_MODULES. */
static bool check_is_new(Thread *self, const Module *module, const ModuleDefinition *definition)
{
    if (name_table_find(&module->loader->modules, module->name) != NULL) {
        throw_new(self, ERROR_IllegalStateException, "Module %s is already defined", definition->name);
        return false;
    }
    for (size_t i = 0; i < definition->package_count; i++) {
        const char *name = definition->packages[i];
        const Package *package = package_named(module->loader, name, strlen(name));
        if (package != NULL && package->module != module) {
            throw_package_clash(self, package, definition->name);
            return false;
        }
    }
    return true;
}

static const Symbol *symbol_for(Loader *loader, const char *text)
{
    return text == NULL ? NULL
                        : symbol_intern(space_symbols(loader->space), text, MIN_OF(strlen(text), UINT16_MAX));
}

bool module_define(Thread *self, const ModuleDefinition *definition)
{
    Loader *loader = loader_of_module(self, definition->object);
    uint32_t anchor = loader == NULL ? 0 : anchor_add(self, loader->space, definition->object);
    if (anchor == 0)
        return false;
    Module *java_base = &vm->method_area->java_base, *module = java_base;
    if (loader->kind != LOADER_BOOT || !symbol_is(java_base->name, definition->name)) {
        module = arena_allocate(&loader->space->state, sizeof(Module));
        *module = (Module){.name = symbol_for(loader, definition->name), .loader = loader, .anchor = anchor};
    }

    lock_acquire(LOCK_MODULES);
    bool is_new = check_is_new(self, module, definition);
    if (is_new) {
        module->version = symbol_for(loader, definition->version);
        store_release(&module->location, symbol_for(loader, definition->location));
        module->open = definition->open;
        name_table_add(&loader->modules, &loader->space->state, module->name, module);
        for (size_t i = 0; i < definition->package_count; i++)
            package_add(module, definition->packages[i], MIN_OF(strlen(definition->packages[i]), UINT16_MAX));
    }
    lock_release(LOCK_MODULES);
    if (!is_new)
        return false;

    object_store_pointer(self, handle_get(definition->object), KNOWN_OFFSET(Module, vmModule), module);
    if (module == java_base)
        mirrors_set_boot_module(self, module, anchor);
    log_at(LOG_MODULE, LEVEL_DEBUG, "defined module %s with %zu packages", definition->name,
           definition->package_count);
    return true;
}

bool module_set_boot_unnamed(Thread *self, Handle module)
{
    uint32_t anchor = anchor_add(self, vm->boot_space, module);
    if (anchor != 0)
        mirrors_set_boot_module(self, &loader_boot()->unnamed_module, anchor);
    return anchor != 0;
}

bool module_add_reads(Thread *self, Handle from, Handle to)
{
    Module *reader = module_of_object(self, from, "from_module is not valid");
    if (reader == NULL)
        return false;
    if (handle_get(to) == NULL) {
        store_relaxed(&reader->reads_all_unnamed, true);
        return true;
    }
    Module *target = module_of_object(self, to, "to_module is invalid");
    if (target != NULL && reader->name != NULL)
        list_add(&reader->reads, target);
    return target != NULL;
}

bool module_add_exports(Thread *self, Handle from, const char *package_name, ExportTarget target, Handle to)
{
    Module *exporter = module_of_object(self, from, "from_module is not valid");
    if (exporter == NULL || exporter->name == NULL || exporter->open)
        return exporter != NULL;
    Package *package = package_named(exporter->loader, package_name, strlen(package_name));
    if (package == NULL || package->module != exporter) {
        throw_new(self, ERROR_IllegalArgumentException, "Package %s not found in from_module %s",
                  package_name, exporter->name->text);
        return false;
    }
    if (target != EXPORT_TO_MODULE) {
        store_relaxed(target == EXPORT_TO_ALL ? &package->exported_to_all : &package->exported_to_all_unnamed,
                      true);
        return true;
    }
    Module *importer = module_of_object(self, to, "to_module is invalid");
    if (importer != NULL)
        list_add(&package->exported_to, importer);
    return importer != NULL;
}
