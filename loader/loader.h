/* loader/loader.h: finding, defining and linking classes (JVMS 5.3, 5.4).
 * Unless it says otherwise, a function here May GC, and returns NULL or false with an exception pending. */
#pragma once

#include "core/class.h"
#include "core/vm.h"
#include "threads/handles.h"

/* The VM's record of one class loader. The caller keeps it alive, by a handle or a class of it. */
typedef struct Loader Loader;

/* What loading needs from the runtime; boot/ supplies it. */
typedef struct LoaderHooks {
    /* Calls loader.loadClass(name), with the slashes in `name` turned into dots. */
    Object *(*load_class)(Thread *self, Handle loader, const Symbol *name);

    /* Appends a java.lang.String as modified UTF-8. No GC. */
    void (*print_string)(Thread *self, Text *out, const Object *string);

    /* Wraps a pending ClassNotFoundException in a NoClassDefFoundError, and leaves any other alone. */
    void (*wrap_not_found)(Thread *self, const Symbol *name);

    /* Called with the world stopped, before the class's memory is released. */
    void (*class_unloading)(Class *klass);
} LoaderHooks;

/* Opens the JDK's jimage and loads Object, Class, String, the primitive classes and their arrays.
 * Returns false with the reason in `problem`. */
bool method_area_create(Thread *self, const LoaderHooks *hooks, Text *problem);

/* For a process whose Metaspace holds a method area already: sets up what belongs to the process. No GC. */
bool method_area_reopen(const LoaderHooks *hooks, Text *problem);

Loader *loader_boot(void); /* No GC. */

bool security_manager_is_set(Thread *self); /* Once java.lang.System is loaded. No GC. */

/* The record of a java.lang.ClassLoader, made at the first call. A null handle is the boot loader. */
Loader *loader_of_object(Thread *self, Handle object);
Loader *loader_of_object_or_null(const Object *object); /* NULL if it has none yet. No GC. */
Object *loader_object(const Loader *loader);            /* NULL for the boot loader. No GC. */
bool loader_is_privileged(const Loader *loader);        /* The boot or the platform loader. No GC. */

/* Loads a class or array class by its class file name, with `loader` as the initiating loader. A missing one
 * gives NoClassDefFoundError; or with class_load_by_name, which takes any text, ClassNotFoundException. */
Class *class_load(Thread *self, Loader *loader, const Symbol *name);
Class *class_load_by_name(Thread *self, Loader *loader, const char *name);

/* Returns NULL with nothing pending if the boot loader has no such class. */
Class *class_load_boot_or_null(Thread *self, const char *name);

/* Loads the type, perhaps primitive or void, that starts at `type` in a descriptor. */
Class *class_load_descriptor(Thread *self, Loader *loader, const char *type);

/* Returns NULL if `loader` has not recorded the name, and for every array class. No GC. */
Class *class_find_loaded(Loader *loader, const Symbol *name);

Class *known_class(Thread *self, KnownClass id);
Class *class_array_of(Thread *self, Class *component);

typedef struct ClassDefinition {
    Loader *loader;
    const char *name; /* With slashes, or NULL to accept any. */
    Bytes bytes;      /* Outside the heap; they are copied. */
    const char *source;
    Handle protection_domain;

    /* For Lookup.defineHiddenClass. */
    bool hidden, strong, privileged_annotations;
    Class *lookup_class, *nest_host;
    Handle class_data;
} ClassDefinition;

/* A hidden class that is not strong lives only through its mirror: root that before the next collection. */
Class *class_define(Thread *self, const ClassDefinition *definition);

/* Verifies and prepares a class and its supertypes (JVMS 5.4.1, 5.4.2). ConstantValue is not applied. */
bool class_link(Thread *self, Class *klass);

/* JVMS 5.4.4. A class whose host cannot be validated is its own. NULL only for a VirtualMachineError. */
Class *class_nest_host(Thread *self, Class *klass);
bool class_same_package(const Class *a, const Class *b); /* No GC. */

/* Throws IllegalAccessError, with HotSpot's words, if `accessor` may not use `target`. */
bool class_check_access(Thread *self, const Class *accessor, const Class *target);

/* Records that the two loaders must agree on every class in `descriptor` (JVMS 5.3.4). Returns false with
 * nothing pending, and the class's name in `conflict`, if they do not. No GC. */
bool loader_constrain(Loader *a, Loader *b, const Symbol *descriptor, Text *conflict);

/* Append "'app'" or "a.MyLoader @1f2e"; and "a.B is in unnamed module of loader 'app'", or the same for two
 * classes as ClassCastException has it. No GC. */
void loader_print(Thread *self, Text *out, const Loader *loader);
void class_print_origin(Thread *self, Text *out, const Class *klass);
void class_print_origins(Thread *self, Text *out, const Class *a, const Class *b);

/* The origin followed by ", parent loader 'platform'", as the errors of loader constraints have it. No GC. */
void class_print_lineage(Thread *self, Text *out, const Class *klass);

/* "class", "abstract class" or "interface". */
const char *class_kind(const Class *klass);

/* For the collector's hooks. The world must be stopped. */
void method_area_visit_roots(RefVisitor *visit, void *context);
void method_area_sweep(WeakResolver *resolve, void *context);
void method_area_release_dead(void);

/* Visits every class. The world must be stopped. */
void classes_each(void (*visit)(Class *klass, void *context), void *context);

/* What the ClassLoadingMXBean reports. Array and primitive classes do not count. */
typedef struct ClassCounts {
    uint64_t loaded, unloaded;
    uint64_t loaded_bytes, unloaded_bytes;
} ClassCounts;

ClassCounts class_counts(void); /* No GC. */

/* The flags of a class file that reflection reports. */
#define CLASS_FLAG_BITS 0x7fff

/* What Class.getModifiers returns. */
uint16_t class_modifiers(const Class *klass);
