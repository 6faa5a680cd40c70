/* loader/modules.h: run-time packages and modules (JVMS 5.3.6).
 *
 * Lock: LOCK_MODULES, taken inside these calls. Records live as long as their loader. */
#pragma once

#include "loader/loader.h"

typedef struct Module Module;
typedef struct Package Package;

/* An array class is in the package and module of its element type, and a primitive one in java.lang.
 * None of these collects. */
const Symbol *class_module_name(const Class *klass);    /* NULL in an unnamed module. */
const Symbol *class_module_version(const Class *klass); /* NULL if there is none. */

/* The java.lang.Module; NULL until the library has defined java.base. No GC. */
Object *class_module_object(Thread *self, const Class *klass);

/* The java.lang.ClassLoader that defined `klass`; NULL for the boot loader. No GC. */
static inline Object *class_loader_object(const Class *klass)
{
    return loader_object(klass->space->loader);
}

/* Whether `accessor` may use `target` (JVMS 5.4.4). It throws nothing. No GC. */
bool class_is_accessible(Thread *self, const Class *accessor, const Class *target);

typedef struct ModuleDefinition {
    Handle object; /* The java.lang.Module, which knows its loader. */
    const char *name;
    const char *version, *location; /* Either may be NULL. */
    const char *const *packages;    /* With slashes. */
    size_t package_count;
    bool open;
} ModuleDefinition;

/* These take java.lang.Module objects, and return false with an exception pending. May GC. */
bool module_define(Thread *self, const ModuleDefinition *definition);
bool module_set_boot_unnamed(Thread *self, Handle module);

/* A null `to` stands for every unnamed module. */
bool module_add_reads(Thread *self, Handle from, Handle to);

typedef enum ExportTarget { EXPORT_TO_MODULE, EXPORT_TO_ALL_UNNAMED, EXPORT_TO_ALL } ExportTarget;

/* `package` has slashes. `to` is used only with EXPORT_TO_MODULE. */
bool module_add_exports(Thread *self, Handle from, const char *package, ExportTarget target, Handle to);

/* Where the boot loader found the classes of a package, or NULL if it has loaded none. No GC. */
const Symbol *boot_package_location(const char *name);

/* Returns the names of the packages that have such a location, in an array that the caller frees. No GC. */
const Symbol **boot_package_names(size_t *count);
