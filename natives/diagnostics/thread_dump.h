/* natives/diagnostics/thread_dump.h: threads' stacks as text, in HotSpot's format, which many tools read. */
#pragma once

#include "core/text.h"

/* Appends the current thread's frames. No GC. */
void thread_dump_frames(Thread *self, Text *out);

/* Appends the dump of every thread. May GC. */
void thread_dump(Thread *self, Text *out);
