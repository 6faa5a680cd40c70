/* natives/diagnostics/hprof.c: writing the records of an HPROF file.
 *
 * A segment's length comes before its entries. So a segment stays in the buffer until it is complete, unless
 * it is a single entry that is too large for that. The file is never read back, and may be compressed. */
#include "natives/diagnostics/hprof.h"

#include "core/scratch.h"
#include "threads/os.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define BUFFER_SIZE MIB
#define RECORD_HEADER_SIZE 9

struct Hprof {
    gzFile stream;
    int error;
    size_t used;
    size_t segment; /* Where the entries of the open segment start in the buffer, or 0. */
    uint8_t buffer[BUFFER_SIZE + sizeof(uint64_t)];
};

static void flush(Hprof *file)
{
    if (file->error == 0 && gzwrite(file->stream, file->buffer, (unsigned)file->used) != (int)file->used)
        file->error = errno != 0 ? errno : EIO;
    file->used = 0;
}

void hprof_number(Hprof *file, uint64_t value, size_t size)
{
    if (file->used + size > BUFFER_SIZE)
        flush(file);
    uint64_t reversed = __builtin_bswap64(value << (64 - 8 * size));
    memcpy(file->buffer + file->used, &reversed, sizeof reversed);
    file->used += size;
}

static void end_segment(Hprof *file)
{
    if (file->segment == 0)
        return;
    uint32_t length = __builtin_bswap32((uint32_t)(file->used - file->segment));
    memcpy(file->buffer + file->segment - sizeof length, &length, sizeof length);
    file->segment = 0;
}

void hprof_record(Hprof *file, HprofRecord tag, size_t size)
{
    end_segment(file);
    hprof_number(file, tag, 1);
    hprof_u4(file, 0); /* Microseconds since the file's time. */
    hprof_u4(file, (uint32_t)size);
}

void hprof_entry(Hprof *file, HprofEntry tag, size_t size)
{
    size_t whole = 1 + size;
    if (file->segment == 0 || file->used + whole > BUFFER_SIZE) {
        end_segment(file);
        flush(file);
        hprof_record(file, HPROF_SEGMENT, whole);
        if (RECORD_HEADER_SIZE + whole <= BUFFER_SIZE)
            file->segment = file->used;
    }
    hprof_number(file, tag, 1);
}

Hprof *hprof_create(const char *path, int gzip_level, bool overwrite)
{
    /* The heap may hold secrets, so only this user may read its dump. */
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (overwrite ? O_TRUNC : O_EXCL), 0600);
    if (descriptor < 0)
        return NULL;
    const char mode[] = {'w', gzip_level == 0 ? 'T' : (char)('0' + gzip_level), '\0'};
    gzFile stream = gzdopen(descriptor, mode);
    if (stream == NULL) {
        close(descriptor);
        errno = ENOMEM;
        return NULL;
    }

    static const char format[] = "JAVA PROFILE 1.0.2";
    Hprof *file = native_allocate(sizeof(Hprof));
    file->stream = stream;
    memcpy(file->buffer, format, sizeof format);
    file->used = sizeof format;
    hprof_u4(file, HPROF_ID_SIZE);
    hprof_number(file, (uint64_t)(clock_wall_nanos() / NANOS_PER_MILLI), 8);
    return file;
}

int hprof_close(Hprof *file)
{
    hprof_record(file, HPROF_END, 0);
    flush(file);
    int error = file->error;
    if (gzclose(file->stream) != Z_OK && error == 0)
        error = errno != 0 ? errno : EIO;
    free(file);
    return error;
}
