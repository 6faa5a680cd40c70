/* loader/sources/boot_path.c: searching the jimage, and the folders and jars beside it. */
#include "loader/sources/boot_path.h"

#include "core/options.h"
#include "core/scratch.h"
#include "loader/sources/jar.h"
#include "loader/sources/jimage.h"

#include <stdlib.h>

typedef struct PathEntry {
    const char *module; /* The one that it patches, or NULL if it is appended. */
    const char *path;
    bool is_jar;
    Jar jar;
} PathEntry;

static Jimage image;
static VECTOR(PathEntry) entries;

static char *copy_text(const char *text, size_t length)
{
    return memcpy(native_allocate(length + 1), text, length);
}

static void add_entry(const char *module, char *path)
{
    PathEntry entry = {.module = module, .path = path};
    MappedFile file;
    if (file_map(path, &file)) {
        entry.is_jar = jar_open(&entry.jar, file);
        if (!entry.is_jar)
            file_unmap(&file);
    }
    vector_push(&entries, entry);
}

static void add_entries(const char *module, const char *list)
{
    while (*list != '\0') {
        size_t length = strcspn(list, ":");
        if (length > 0)
            add_entry(module, copy_text(list, length));
        list += length + (list[length] == ':');
    }
}

bool boot_path_open(Text *problem)
{
    Text path = {0};
    text_printf(&path, "%s/lib/modules", options.java_home);
    bool opened = jimage_open(&image, text_chars(&path));
    if (!opened)
        text_printf(problem, "Cannot read the JDK's classes from %s", text_chars(&path));
    text_release(&path);
    if (!opened)
        return false;

    for (const char **patch = options.patch_modules; patch != NULL && *patch != NULL; patch++) {
        const char *list = strchr(*patch, '=');
        if (list != NULL && list[1] != '\0')
            add_entries(copy_text(*patch, (size_t)(list - *patch)), list + 1);
    }
    if (options.boot_class_path_append != NULL)
        add_entries(NULL, options.boot_class_path_append);
    return true;
}

static bool entry_serves(const PathEntry *entry, const char *module)
{
    return entry->module == NULL || module == NULL ? entry->module == module
                                                   : strcmp(entry->module, module) == 0;
}

static bool entry_read(const PathEntry *entry, const char *name, Resource *resource, MappedFile *mapping)
{
    Text file = {0};
    bool found;
    if (entry->is_jar) {
        text_printf(&file, "%s.class", name);
        found = jar_read(&entry->jar, text_chars(&file), resource);
    } else {
        text_printf(&file, "%s/%s.class", entry->path, name);
        found = file_map(text_chars(&file), mapping);
        *resource = (Resource){mapping->data, mapping->size, NULL};
    }
    text_release(&file);
    return found;
}

bool boot_path_find(const char *module, const char *name, BootClass *found)
{
    *found = (BootClass){0};
    Resource resource = {0};
    for (size_t i = 0; i < entries.count && found->origin == NULL; i++) {
        const PathEntry *entry = &entries.items[i];
        if (entry_serves(entry, module) && entry_read(entry, name, &resource, &found->mapping))
            found->origin = entry->path;
    }
    if (found->origin == NULL && (module == NULL || !jimage_read_class(&image, module, name, &resource)))
        return false;
    found->bytes = (Bytes){resource.data, (uint32_t)MIN_OF(resource.size, UINT32_MAX)};
    found->allocation = resource.allocation;
    return true;
}

void boot_path_release(BootClass *found)
{
    file_unmap(&found->mapping);
    free(found->allocation);
}

bool boot_path_is_patched(const char *module)
{
    for (size_t i = 0; i < entries.count; i++) {
        if (entry_serves(&entries.items[i], module))
            return true;
    }
    return false;
}

const MappedFile *boot_path_jimage(void)
{
    return &image.file;
}
