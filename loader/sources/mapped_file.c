/* loader/sources/mapped_file.c: mapping files, and inflating what is in them. */
#include "loader/sources/mapped_file.h"

#include "core/scratch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define BEST_DEFLATE_RATIO 1032

bool file_map(const char *path, MappedFile *file)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    struct stat status = {0};
    const void *data = MAP_FAILED;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        data = status.st_size == 0
                   ? ""
                   : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (data == MAP_FAILED)
        return false;
    *file = (MappedFile){data, (size_t)status.st_size};
    return true;
}

void file_unmap(MappedFile *file)
{
    if (file->size > 0)
        munmap((void *)file->data, file->size);
    *file = (MappedFile){0};
}

bool resource_inflate(const uint8_t *packed, uint64_t packed_size, uint64_t size, bool wrapped,
                      Resource *resource)
{
    if (packed_size > INT32_MAX || size > INT32_MAX || size > packed_size * BEST_DEFLATE_RATIO)
        return false;
    z_stream stream = {.next_in = (Bytef *)packed, .avail_in = (uInt)packed_size, .avail_out = (uInt)size};
    if (inflateInit2(&stream, wrapped ? MAX_WBITS : -MAX_WBITS) != Z_OK)
        return false;
    uint8_t *data = stream.next_out = native_allocate(size + 1);
    bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
    inflateEnd(&stream);
    if (!whole) {
        free(data);
        return false;
    }
    *resource = (Resource){data, size, data};
    return true;
}
