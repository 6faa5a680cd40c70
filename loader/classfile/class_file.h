/* loader/classfile/class_file.h: parsing a class file and checking its format (JVMS 4, 4.8). */
#pragma once

#include "core/class.h"
#include "core/scratch.h"

#define NEWEST_CLASS_VERSION JDK_CLASS_VERSION

typedef enum FormatChecks {
    CHECK_STRUCTURE,     /* For the JDK's own classes: only what reading them needs. */
    CHECK_ALL_BUT_NAMES, /* HotSpot lets its built-in loaders have names that JVMS 4.2 forbids. */
    CHECK_ALL,
} FormatChecks;

typedef struct ClassFile {
    /* Set by the caller. */
    Bytes bytes;
    const char *expected_name; /* Or NULL. */
    FormatChecks checks;
    bool privileged;    /* Whether the VM's own annotations count. */
    SymbolSet *symbols; /* As for symbol_intern. */

    /* The draft lives in `scratch` and points into `body`, so a class that is refused leaves nothing in
     * Metaspace. It has what the file says by itself: no supertypes, offsets or holders yet. */
    Scratch scratch;
    Class *draft;
    Bytes body;               /* What follows the constant pool. */
    const Symbol *super_name; /* NULL for java.lang.Object. */
    const Symbol **interface_names;

    /* If the parser refuses the file: where it had read to by then, and the index of the constant that it was
     * checking, or 0. */
    const uint8_t *refused_at;
    unsigned refused_constant;
} ClassFile;

/* Returns false with a LinkageError pending. Either way the caller releases `scratch`. No GC. */
bool class_file_parse(Thread *self, ClassFile *file);

/* Whether `length` bytes are modified UTF-8 (JVMS 4.4.7). Old class files may use overlong forms. */
bool utf8_is_valid(const uint8_t *text, size_t length, bool allow_overlong);
