/* natives/diagnostics/heap_dump.h: the reachable heap as an HPROF file, for VisualVM, Eclipse MAT and the
 * like. */
#pragma once

#include "core/text.h"

typedef struct HeapDumpRequest {
    const char *path;
    int gzip_level; /* 1 to 9, or 0 for a plain file. */
    bool overwrite;
    bool collect_first; /* So that what only weak references reach is left out. */
} HeapDumpRequest;

/* Appends HotSpot's account of the dump to `report`. Returns 0 or an errno, and throws nothing. May GC. */
int heap_dump(Thread *self, const HeapDumpRequest *request, Text *report);
