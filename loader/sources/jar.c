/* loader/sources/jar.c: the ZIP format (PKWARE's APPNOTE, section 4.3), with its 64-bit extension.
 *
 *     prefix | local header, data | ... | central directory | zip64 end, zip64 locator | end | comment */
#include "loader/sources/jar.h"

#include "core/scratch.h"

#include <stdlib.h>
#include <string.h>

/* For each kind of record: its signature, its fixed size, and the offsets of the fields that we read. */
enum { END_SIGNATURE = 0x06054b50, END_SIZE = 22, END_DIRECTORY_SIZE = 12, END_DIRECTORY_OFFSET = 16 };
enum { LOCATOR_SIGNATURE = 0x07064b50, LOCATOR_SIZE = 20, LOCATOR_END_OFFSET = 8 };
enum {
    END64_SIGNATURE = 0x06064b50,
    END64_SIZE = 56,
    END64_DIRECTORY_SIZE = 40,
    END64_DIRECTORY_OFFSET = 48
};
enum { LOCAL_SIGNATURE = 0x04034b50, LOCAL_SIZE = 30, LOCAL_NAME_LENGTH = 26, LOCAL_EXTRA_LENGTH = 28 };
enum {
    RECORD_SIGNATURE = 0x02014b50,
    RECORD_SIZE = 46,
    RECORD_METHOD = 10,
    RECORD_PACKED_SIZE = 20,
    RECORD_FULL_SIZE = 24,
    RECORD_NAME_LENGTH = 28,
    RECORD_EXTRA_LENGTH = 30,
    RECORD_COMMENT_LENGTH = 32,
    RECORD_LOCAL_OFFSET = 42,
};
enum { METHOD_STORED = 0, METHOD_DEFLATED = 8 };
enum { EXTRA_ZIP64 = 1 };

typedef struct Directory {
    uint64_t start, end, prefix;
} Directory;

static bool has_record(const MappedFile *file, uint64_t at, uint32_t signature, unsigned size)
{
    return file_holds(file, at, size) && file_number(file, at, 4) == signature;
}

/* The directory ends where the end records begin, which tells how long the prefix is. */
static bool read_end(const MappedFile *file, uint64_t end, Directory *directory)
{
    uint64_t size = file_number(file, end + END_DIRECTORY_SIZE, 4);
    uint64_t offset = file_number(file, end + END_DIRECTORY_OFFSET, 4);
    if (has_record(file, end - LOCATOR_SIZE, LOCATOR_SIGNATURE, LOCATOR_SIZE)) {
        uint64_t end64 = file_number(file, end - LOCATOR_SIZE + LOCATOR_END_OFFSET, 8);
        if (!has_record(file, end64, END64_SIGNATURE, END64_SIZE))
            end64 = end - LOCATOR_SIZE - END64_SIZE;
        if (has_record(file, end64, END64_SIGNATURE, END64_SIZE)) {
            size = file_number(file, end64 + END64_DIRECTORY_SIZE, 8);
            offset = file_number(file, end64 + END64_DIRECTORY_OFFSET, 8);
            end = end64;
        }
    }
    if (size > end || offset > end - size)
        return false;
    *directory = (Directory){end - size, end, end - size - offset};
    return size == 0 || has_record(file, directory->start, RECORD_SIGNATURE, RECORD_SIZE);
}

static bool find_directory(const MappedFile *file, Directory *directory)
{
    for (uint64_t back = END_SIZE; back <= file->size && back <= END_SIZE + UINT16_MAX; back++) {
        if (has_record(file, file->size - back, END_SIGNATURE, END_SIZE) &&
            read_end(file, file->size - back, directory))
            return true;
    }
    return false;
}

/* Returns the slot that holds the record called `name`, or the empty one where it belongs. */
static uint64_t *find_slot(const Jar *jar, const uint8_t *name, size_t length)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ name[i]) * 0x01000193;
    for (size_t at = hash ^ hash >> 16;; at++) {
        uint64_t *slot = &jar->records[at & jar->mask], record = *slot - 1;
        if (*slot == 0 || (file_number(&jar->file, record + RECORD_NAME_LENGTH, 2) == length &&
                           memcmp(jar->file.data + record + RECORD_SIZE, name, length) == 0))
            return slot;
    }
}

bool jar_open(Jar *jar, MappedFile file)
{
    Directory directory;
    if (!find_directory(&file, &directory))
        return false;

    /* The count in the end record may have wrapped, so the table is sized by the directory's bytes. */
    size_t capacity = 2;
    while (capacity < (directory.end - directory.start) / RECORD_SIZE * 5 / 4 + 2)
        capacity *= 2;
    *jar = (Jar){file, directory.prefix, native_allocate(capacity * sizeof(uint64_t)), capacity - 1};

    uint64_t at = directory.start;
    while (at < directory.end && has_record(&file, at, RECORD_SIGNATURE, RECORD_SIZE)) {
        uint64_t record = at, name_length = file_number(&file, at + RECORD_NAME_LENGTH, 2);
        at += RECORD_SIZE + name_length + file_number(&file, at + RECORD_EXTRA_LENGTH, 2) +
              file_number(&file, at + RECORD_COMMENT_LENGTH, 2);
        if (at <= directory.end)
            *find_slot(jar, file.data + record + RECORD_SIZE, name_length) = record + 1;
    }
    if (at != directory.end)
        jar_close(jar);
    return at == directory.end;
}

void jar_close(Jar *jar)
{
    free(jar->records);
    *jar = (Jar){0};
}

/* Replaces those of `values` that did not fit in 32 bits. They follow in the order of APPNOTE 4.5.3. */
static void widen(const MappedFile *file, uint64_t record, uint64_t *const values[3])
{
    uint64_t at = record + RECORD_SIZE + file_number(file, record + RECORD_NAME_LENGTH, 2);
    uint64_t end = at + file_number(file, record + RECORD_EXTRA_LENGTH, 2);
    while (at + 4 <= end && file_number(file, at, 2) != EXTRA_ZIP64)
        at += 4 + file_number(file, at + 2, 2);
    at += 4;
    for (int i = 0; i < 3 && at + 8 <= end; i++) {
        if (*values[i] == UINT32_MAX) {
            *values[i] = file_number(file, at, 8);
            at += 8;
        }
    }
}

bool jar_read(const Jar *jar, const char *name, Resource *resource)
{
    const MappedFile *file = &jar->file;
    uint64_t record = *find_slot(jar, (const uint8_t *)name, strlen(name));
    if (record-- == 0)
        return false;
    uint64_t size = file_number(file, record + RECORD_FULL_SIZE, 4);
    uint64_t packed_size = file_number(file, record + RECORD_PACKED_SIZE, 4);
    uint64_t local = file_number(file, record + RECORD_LOCAL_OFFSET, 4);
    widen(file, record, (uint64_t *const[]){&size, &packed_size, &local});

    local += jar->prefix;
    if (!has_record(file, local, LOCAL_SIGNATURE, LOCAL_SIZE))
        return false;
    uint64_t data = local + LOCAL_SIZE + file_number(file, local + LOCAL_NAME_LENGTH, 2) +
                    file_number(file, local + LOCAL_EXTRA_LENGTH, 2);
    if (!file_holds(file, data, packed_size))
        return false;
    switch (file_number(file, record + RECORD_METHOD, 2)) {
    case METHOD_STORED:
        *resource = (Resource){file->data + data, packed_size, NULL};
        return size == packed_size;
    case METHOD_DEFLATED:
        return resource_inflate(file->data + data, packed_size, size, false, resource);
    default:
        return false;
    }
}
