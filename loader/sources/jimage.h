/* loader/sources/jimage.h: the JDK's lib/modules, which holds the classes of all its modules. */
#pragma once

#include "loader/sources/mapped_file.h"

/* Any number of threads may read an open image. Beyond its header it is trusted. */
typedef struct Jimage {
    MappedFile file;
    uint32_t count;
    const int32_t *redirects;
    const uint32_t *offsets;
    const uint8_t *locations, *resources;
    const char *strings;
} Jimage;

/* Returns false if `path` is not a jimage of version 1.0 in this machine's byte order. */
bool jimage_open(Jimage *image, const char *path);

/* Finds /`module`/`name`.class. Returns false if it is missing, or packed in a way other than zip. */
bool jimage_read_class(const Jimage *image, const char *module, const char *name, Resource *resource);

/* Calls `visit` with the module and the name of each class. */
void jimage_each_class(const Jimage *image,
                       void (*visit)(const char *module, const char *name, void *context), void *context);
