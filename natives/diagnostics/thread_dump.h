/* natives/diagnostics/thread_dump.h: threads' stacks as text, in HotSpot's format, which many tools read. */
#pragma once

#include "core/text.h"

/* Appends one frame, as "\tat a.B.name(B.java:12)" and a newline. */
void print_frame_line(Text *out, const Method *method, int32_t bci);

/* Appends the current thread's frames. No GC. */
void thread_dump_frames(Thread *self, Text *out);

/* Appends every thread and every deadlock. Listing the synchronizers takes a search of the heap. May GC. */
void thread_dump(Thread *self, Text *out, bool with_synchronizers);

/* Prints that and the sizes of the spaces, as SIGQUIT asks. May GC. */
void thread_dump_to_output(Thread *self);

/* Appends "java.base@17" between two texts, or nothing for an unnamed module. */
void print_module_of(Text *out, const Class *klass, const char *before, const char *after);
