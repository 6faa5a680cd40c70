/* loader/sources/mapped_file.h: a whole file as read-only memory. */
#pragma once

#include "core/base.h"

typedef struct MappedFile {
    const uint8_t *data;
    size_t size;
} MappedFile;

/* Returns false if `path` is not a readable regular file. */
bool file_map(const char *path, MappedFile *file);
void file_unmap(MappedFile *file);

/* Whether `count` bytes from `offset` on lie inside the file. */
static inline bool file_holds(const MappedFile *file, uint64_t offset, uint64_t count)
{
    return offset <= file->size && count <= file->size - offset;
}

/* The little-endian number of `size` bytes at `offset`, which the caller has checked. */
static inline uint64_t file_number(const MappedFile *file, uint64_t offset, unsigned size)
{
    uint64_t value = 0;
    while (size-- > 0)
        value = value << 8 | file->data[offset + size];
    return value;
}

/* The bytes of one resource, inside a mapped file or in memory of their own. */
typedef struct Resource {
    const uint8_t *data;
    size_t size;
    void *allocation; /* For the caller to free. May be NULL. */
} Resource;

/* Inflates `packed` to exactly `size` bytes. `wrapped` says that it has zlib's header. False if damaged. */
bool resource_inflate(const uint8_t *packed, uint64_t packed_size, uint64_t size, bool wrapped,
                      Resource *resource);
