/* loader/derive/derive.h: the steps by which a class file becomes a class (JVMS 5.3.5).
 * A function May GC and fails with an exception pending unless it says otherwise. */
#pragma once

#include "loader/classfile/class_file.h"
#include "loader/records.h"

/* ---- define.c */

typedef enum Provenance {
    FROM_PROGRAM,   /* Through defineClass, where a second definition of a name is an error. */
    FROM_BOOT_PATH, /* Found by the VM, where racing threads all get the winner's class. */
    FROM_JIMAGE,    /* The same, and known to be well formed. */
} Provenance;

Class *class_derive(Thread *self, const ClassDefinition *definition, Provenance provenance);

/* The last step before other threads can find the class. It needs LOCK_METHOD_AREA. No GC. */
void class_mark_defined(Class *klass);

/* ---- supertypes.c */

/* Loads the draft's direct supertypes, and checks that it may have them. */
bool supertypes_load(Thread *self, Loader *loader, ClassFile *file);

/* Fills in the display and the secondary supertypes of a class that is no array. No GC. */
void supertypes_index(Class *klass);

/* ---- vtable.c. No GC. */

/* Gives the draft's methods their slots, and returns its vtable in `scratch`. */
Method **vtable_plan(Thread *self, Class *draft, Scratch *scratch);

/* ---- layout.c. No GC. */

void layout_instance(Class *klass);
void layout_statics(Class *klass); /* Once java.lang.Class is loaded. */

/* ---- mirrors.c */

/* Makes the mirror, and leaves it in `mirror`. Before java.lang.Class is loaded, it does nothing. */
bool mirror_create(Thread *self, Class *klass, Handle protection_domain, Handle mirror);

/* Gives the boot loader's mirrors the java.lang.Module that they were made too early for. No GC. */
void mirrors_set_boot_module(Thread *self, Module *module, uint32_t anchor);

/* ---- arrays.c. No GC. */

Class *primitive_class_create(Thread *self, JavaType type);

/* ---- known.c. No GC. */

void known_names_create(void);

/* KNOWN_CLASS_COUNT if the boot class is not in core/known.def. */
KnownClass known_id_of(const Symbol *name);

void known_inject_fields(KnownClass id, Class *draft, Scratch *scratch);

/* Notes the class and its fields' offsets in `vm->known`. */
void known_record(KnownClass id, Class *klass);
