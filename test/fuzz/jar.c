/* test/fuzz/jar.c: libFuzzer target for the jar reader. It reads every entry. Run it with scripts/fuzz. */
#include "loader/sources/jar.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Of a central directory record. */
enum { NAME_LENGTH_OFFSET = 28, NAME_OFFSET = 46 };

char *heap_base; /* There is no heap. */

static volatile uLong checksum;

static void read_entry(const Jar *jar, uint64_t record)
{
    char *name = strndup((const char *)jar->file.data + record + NAME_OFFSET,
                         file_number(&jar->file, record + NAME_LENGTH_OFFSET, 2));
    Resource resource;
    if (jar_read(jar, name, &resource)) {
        vm_check(resource.allocation != NULL ||
                 file_holds(&jar->file, (uint64_t)(resource.data - jar->file.data), resource.size));
        checksum = adler32(0, resource.data, (uInt)resource.size);
        free(resource.allocation);
    }
    free(name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Jar jar;
    if (!jar_open(&jar, (MappedFile){data, size}))
        return 0;
    for (size_t slot = 0; slot <= jar.mask; slot++) {
        if (jar.records[slot] != 0)
            read_entry(&jar, jar.records[slot] - 1);
    }
    jar_close(&jar);
    return 0;
}
