/* loader/sources/jimage.c: the jimage format, a perfect hash table from paths to resources.
 *
 *     header | redirects | offsets | locations | strings | resources
 *
 * A path's hash picks a redirect, which gives either its place in `offsets` or the seed for a second hash.
 * Any path leads to some location, so the location's own path must be compared with it. */
#include "loader/sources/jimage.h"

#include "core/text.h"

#include <string.h>

#define MAGIC 0xcafedada
#define VERSION 0x00010000
#define HASH_PRIME 0x01000193

typedef struct Header {
    uint32_t magic, version, flags, resource_count, table_length, locations_size, strings_size;
} Header;

/* What precedes a compressed resource. */
typedef struct __attribute__((packed)) PackedHeader {
    uint32_t magic;
    uint64_t packed_size, size;
    uint32_t method, settings; /* Offsets of strings. */
    uint8_t is_last;
} PackedHeader;

/* The first four are offsets of strings: the path is /MODULE/PARENT/BASE.EXTENSION. */
enum { MODULE = 1, PARENT, BASE, EXTENSION, OFFSET, PACKED_SIZE, SIZE, PROPERTY_LIMIT };

typedef struct Location {
    uint64_t properties[PROPERTY_LIMIT];
} Location;

bool jimage_open(Jimage *image, const char *path)
{
    if (!file_map(path, &image->file))
        return false;
    const Header *header = (const Header *)image->file.data;
    if (!file_holds(&image->file, 0, sizeof *header) || header->magic != MAGIC ||
        header->version != VERSION || header->table_length == 0 ||
        !file_holds(&image->file, sizeof *header,
                    8 * (uint64_t)header->table_length + header->locations_size + header->strings_size)) {
        file_unmap(&image->file);
        return false;
    }
    image->count = header->table_length;
    image->redirects = (const int32_t *)(header + 1);
    image->offsets = (const uint32_t *)(image->redirects + image->count);
    image->locations = (const uint8_t *)(image->offsets + image->count);
    image->strings = (const char *)image->locations + header->locations_size;
    image->resources = (const uint8_t *)image->strings + header->strings_size;
    return true;
}

/* Each property is a byte with its kind and length, then a big-endian value. */
static Location read_location(const Jimage *image, uint32_t index)
{
    Location location = {0};
    const uint8_t *at = image->locations + image->offsets[index];
    for (unsigned kind; (kind = *at >> 3) != 0 && kind < PROPERTY_LIMIT;) {
        for (unsigned length = (*at++ & 7) + 1; length > 0; length--)
            location.properties[kind] = location.properties[kind] << 8 | *at++;
    }
    return location;
}

static const char *location_string(const Jimage *image, const Location *location, unsigned property)
{
    return image->strings + location->properties[property];
}

static uint32_t hash_path(uint32_t hash, const char *module, const char *name)
{
    const char *parts[] = {"/", module, "/", name, ".class"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (const char *at = parts[i]; *at != '\0'; at++)
            hash = hash * HASH_PRIME ^ (uint8_t)*at;
    }
    return hash & INT32_MAX;
}

static bool location_is(const Jimage *image, const Location *location, const char *module, const char *name)
{
    const char *parent = location_string(image, location, PARENT);
    size_t length = strlen(parent);
    if (length > 0 && (strncmp(name, parent, length) != 0 || name[length++] != '/'))
        return false;
    return strcmp(name + length, location_string(image, location, BASE)) == 0 &&
           strcmp(module, location_string(image, location, MODULE)) == 0 &&
           strcmp("class", location_string(image, location, EXTENSION)) == 0;
}

bool jimage_read_class(const Jimage *image, const char *module, const char *name, Resource *resource)
{
    int32_t redirect = image->redirects[hash_path(HASH_PRIME, module, name) % image->count];
    if (redirect == 0)
        return false;
    uint32_t index =
        redirect < 0 ? (uint32_t)(-1 - redirect) : hash_path((uint32_t)redirect, module, name) % image->count;
    Location location = read_location(image, index);
    if (!location_is(image, &location, module, name))
        return false;

    uint64_t start = (uint64_t)(image->resources - image->file.data) + location.properties[OFFSET];
    uint64_t packed_size = location.properties[PACKED_SIZE], size = location.properties[SIZE];
    if (!file_holds(&image->file, start, packed_size != 0 ? packed_size : size))
        return false;
    if (packed_size == 0) {
        *resource = (Resource){image->file.data + start, size, NULL};
        return true;
    }
    const PackedHeader *header = (const PackedHeader *)(image->file.data + start);
    return strcmp(image->strings + header->method, "zip") == 0 &&
           resource_inflate((const uint8_t *)(header + 1), header->packed_size, size, true, resource);
}

void jimage_each_class(const Jimage *image,
                       void (*visit)(const char *module, const char *name, void *context), void *context)
{
    for (uint32_t index = 0; index < image->count; index++) {
        Location location = read_location(image, index);
        const char *module = location_string(image, &location, MODULE);
        const char *parent = location_string(image, &location, PARENT);
        if (strcmp(location_string(image, &location, EXTENSION), "class") != 0 || parent[0] == '\0')
            continue;
        Text name = {0};
        text_printf(&name, "%s/%s", parent, location_string(image, &location, BASE));
        visit(module, text_chars(&name), context);
        text_release(&name);
    }
}
