/* loader/sources/boot_path.h: where the boot loader finds class files.
 *
 * A class of a named module comes from that module's --patch-module path, or else from the JDK's jimage.
 * Any other comes from -Xbootclasspath/a. The open files belong to this process, not to Metaspace. */
#pragma once

#include "core/class.h"
#include "loader/sources/mapped_file.h"

typedef struct BootClass {
    Bytes bytes;
    const char *origin; /* The folder or jar, or NULL for the jimage. */
    MappedFile mapping;
    void *allocation;
} BootClass;

/* Opens what `options` names, once in each process. Returns false with the reason in `problem`. As on
 * HotSpot, a folder or jar that cannot be read is passed over. */
bool boot_path_open(Text *problem);

/* `module` is NULL for the unnamed one. Returns false if there is no such class. Thread-safe. */
bool boot_path_find(const char *module, const char *name, BootClass *found);
void boot_path_release(BootClass *found);

bool boot_path_is_patched(const char *module);

/* The whole of the JDK's lib/modules. */
const MappedFile *boot_path_jimage(void);
