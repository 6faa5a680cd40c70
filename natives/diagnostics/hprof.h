/* natives/diagnostics/hprof.h: writing the records of an HPROF file, version 1.0.2, with 8-byte
 * identifiers. */
#pragma once

#include "core/descriptor.h"

typedef struct Hprof Hprof;

typedef enum HprofRecord {
    HPROF_UTF8 = 0x01,
    HPROF_LOAD_CLASS = 0x02,
    HPROF_FRAME = 0x04,
    HPROF_TRACE = 0x05,
    HPROF_SEGMENT = 0x1c,
    HPROF_END = 0x2c,
} HprofRecord;

/* What a segment holds. */
typedef enum HprofEntry {
    HPROF_ROOT_JNI_GLOBAL = 0x01,
    HPROF_ROOT_JNI_LOCAL = 0x02,
    HPROF_ROOT_JAVA_FRAME = 0x03,
    HPROF_ROOT_STICKY_CLASS = 0x05,
    HPROF_ROOT_THREAD_BLOCK = 0x06,
    HPROF_ROOT_MONITOR = 0x07,
    HPROF_ROOT_THREAD = 0x08,
    HPROF_CLASS = 0x20,
    HPROF_INSTANCE = 0x21,
    HPROF_OBJECT_ARRAY = 0x22,
    HPROF_PRIMITIVE_ARRAY = 0x23,
    HPROF_ROOT_UNKNOWN = 0xff,
} HprofEntry;

#define HPROF_ID_SIZE 8

/* A record's length has 32 bits, and one byte of a segment is the entry's tag. */
#define HPROF_ENTRY_LIMIT ((size_t)UINT32_MAX - 1)

/* A zero `gzip_level` writes a plain file. Returns NULL with errno set. */
Hprof *hprof_create(const char *path, int gzip_level, bool overwrite);

/* Ends and frees the file. Returns 0, or the errno of the first failure. */
int hprof_close(Hprof *file);

/* These begin something whose next `size` bytes the caller writes. */
void hprof_record(Hprof *file, HprofRecord tag, size_t size);
void hprof_entry(Hprof *file, HprofEntry tag, size_t size);

/* The low `size` bytes of `value`, the most significant first. */
void hprof_number(Hprof *file, uint64_t value, size_t size);

static inline void hprof_u4(Hprof *file, uint32_t value)
{
    hprof_number(file, value, 4);
}

static inline void hprof_id(Hprof *file, const void *address)
{
    hprof_number(file, (uintptr_t)address, HPROF_ID_SIZE);
}

/* HPROF numbers the primitive types as newarray does. */
static inline void hprof_type(Hprof *file, JavaType type)
{
    hprof_number(file, type == TYPE_REFERENCE ? 2 : type, 1);
}

static inline size_t hprof_size_of(JavaType type)
{
    return type == TYPE_REFERENCE ? HPROF_ID_SIZE : (size_t)1 << type_size_log2(type);
}
