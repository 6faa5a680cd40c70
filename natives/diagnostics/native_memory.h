/* natives/diagnostics/native_memory.h: where the process's memory goes (-XX:NativeMemoryTracking). */
#pragma once

#include "core/text.h"

/* Remembers the present figures, for later reports to compare with. May GC. */
void native_memory_set_baseline(Thread *self);

/* `scale` is "B", "KB", "MB" or "GB", in either case. May GC. */
void native_memory_print(Thread *self, Text *out, const char *scale, bool against_baseline);
