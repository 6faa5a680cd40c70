/* loader/records.h: the method area's own records, and what the files of this folder ask of each other.
 * As in loader/loader.h, a function May GC and fails with an exception pending unless it says otherwise. */
#pragma once

#include "gc/heap.h"
#include "loader/anchors.h"
#include "loader/modules.h"
#include "loader/name_table.h"
#include "threads/error.h"

/* Guarded by LOCK_MODULES. A module that is unloaded leaves every list. */
typedef struct ModuleList {
    Module **items;
    uint32_t count, capacity;
} ModuleList;

struct Module {
    const Symbol *name; /* NULL if unnamed. */
    const Symbol *version, *location;
    Loader *loader;
    uint32_t anchor; /* Of the java.lang.Module; 0 until there is one, and for a loader's unnamed module. */
    bool open, reads_all_unnamed;
    ModuleList reads;
};

/* A run-time package (JVMS 5.3): a name together with a loader. */
struct Package {
    const Symbol *name;
    Module *module;
    const Symbol *location; /* Where the VM first found a class of it. */

    /* The first class that the platform or application loader read from the jimage, unless the module is
     * patched. The package's other classes need no more of the library, and share its protection domain. */
    const Class *first_from_jimage;

    bool exported_to_all, exported_to_all_unnamed;
    ModuleList exported_to;
};

typedef enum LoaderKind {
    LOADER_BOOT,
    LOADER_PLATFORM,
    LOADER_APPLICATION,
    LOADER_REFLECTION, /* Defines one accessor for reflection, and resolves names in its parent. */
    LOADER_CUSTOM,
} LoaderKind;

struct Loader {
    ClassSpace *space;
    LoaderKind kind;
    bool parallel_capable;
    Loader *resolves_in; /* Itself, unless it is a LOADER_REFLECTION. */

    /* Changed under LOCK_METHOD_AREA. */
    NameTable classes; /* Those of which it is an initiating loader, apart from arrays. */
    NameTable constraints;

    /* Changed under LOCK_MODULES. */
    NameTable packages, modules;
    Module unnamed_module;
};

/* Changed under LOCK_METHOD_AREA, or while the world is stopped. */
typedef struct MethodArea {
    ClassSpace *spaces;
    ClassSpace *dead_spaces; /* Between method_area_sweep and method_area_release_dead. */
    Loader boot_loader;
    Loader *built_in_loaders[LOADER_APPLICATION + 1]; /* By kind; NULL until the VM has met it. */
    Module java_base;
    Class *array_interfaces[2]; /* Cloneable and Serializable. */
    NameTable known_classes;    /* A KnownClass plus one for each name. */
    int32_t finalize_slot;      /* In every vtable. */
    uint32_t lowest_free_index; /* No class index below it is free. */
    uint64_t hidden_classes;    /* How many names were given out. */
    size_t used_after_collection;
    size_t unloadable_growth; /* Since then, roughly. Changed atomically. */
    ClassCounts counts;
} MethodArea;

extern HIDDEN LoaderHooks loader_upcalls; /* Belongs to the process. */

/* ---- spaces.c */

/* In a space other than the boot loader's, this anchor is the object that keeps the space alive: the loader,
 * or the mirror of the hidden class. */
#define OWNER_ANCHOR 1

/* Makes an empty space. Until space_set_owner, only `anchors`, which this sets, keeps it alive. */
ClassSpace *space_create(Thread *self, bool permanent, Handle anchors);
void space_set_owner(Thread *self, ClassSpace *space, Object *owner); /* No GC. */

/* Makes sure that Metaspace may grow by about `size`, unloading classes if need be. */
bool metaspace_make_room(Thread *self, size_t size, bool unloadable);

/* Copies `draft`, with room for its vtable, into `space` and gives it an index. It stays until the space
 * goes. No GC. */
Class *space_add_class(Thread *self, ClassSpace *space, const Class *draft);

/* The holder for a symbol that `space` needs. No GC. */
static inline SymbolSet *space_symbols(ClassSpace *space)
{
    return space->permanent ? NULL : &space->symbols;
}

/* Roughly what a class takes in Metaspace. No GC. */
size_t class_footprint(const Class *klass);

/* ---- anchors.c */

/* Gives `space` its first anchors, and returns them. */
Object *anchors_create(Thread *self, ClassSpace *space);

/* ---- class_table.c */

/* Records `candidate` under its name unless the loader has a class by that name, and returns the one it has
 * from now on. Fails if a loader constraint forbids it. */
Class *class_table_record(Thread *self, Loader *loader, Class *candidate);

/* ---- constraints.c. No GC. */

/* Whether it names a class that two loaders could disagree on. */
bool descriptor_needs_constraints(const Symbol *descriptor);

/* The class that constraints require `loader` to give for `name`, or NULL. Both need LOCK_METHOD_AREA. */
Class *constraint_required(Loader *loader, const Symbol *name);
void constraint_satisfy(Loader *loader, Class *klass);

/* The world must be stopped. */
void constraints_forget_dead(Loader *survivor);
void constraints_release(Loader *dead);

/* ---- modules.c. No GC. */

/* The package that `loader` would put a class called `name` in. */
Package *package_of_class(Loader *loader, const Symbol *name);
Package *package_find(const Loader *loader, const Symbol *class_name); /* NULL if there is none yet. */

/* The unnamed module; but for the boot loader java.base, until the library has defined that. */
Module *module_of_new_packages(Loader *loader);

Object *module_object(Thread *self, const Module *module);
bool module_reads(const Module *from, const Module *to);
bool package_is_exported(const Package *package, const Module *to);

/* The world must be stopped. */
void modules_forget_dead(Loader *survivor);
void modules_release(Loader *dead);

/* Whether the last collection found the space dead. No GC. */
static inline bool space_is_dead(const ClassSpace *space)
{
    return space->anchors == 0 && !space->permanent;
}

/* ---- loaders.c */

/* What a thread is in the middle of, so that it notices when it comes round to the same thing again. */
typedef enum TaskKind { TASK_CALL_LOADER, TASK_LOAD_SUPERTYPES } TaskKind;

typedef struct LoadingTask {
    TaskKind kind;
    const Loader *loader;
    const Symbol *name;
    struct LoadingTask *outer;
} LoadingTask;

/* The first two throw ClassCircularityError if the thread is at this task already (JVMS 5.3.5). No GC. */
bool loading_task_is_new(Thread *self, const LoadingTask *task);
bool loading_task_begin(Thread *self, LoadingTask *task);
void loading_task_end(Thread *self, LoadingTask *task);

/* Enter and leave the monitor of a loader that is not parallel capable. */
void loader_lock(Thread *self, const Loader *loader, Handle object);
void loader_unlock(Thread *self, const Loader *loader, Handle object);

/* ---- access.c. No GC. */

/* Appends why `accessor`'s module may not use the public class `target`. */
void class_print_module_refusal(Thread *self, Text *out, const Class *accessor, const Class *target);

/* Whether the attribute, a count followed by indices of Class entries, names `member`. */
bool class_lists(const Class *klass, const char *attribute, const Class *member);
