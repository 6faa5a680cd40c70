/* runtime/backtrace.h: stack traces. A backtrace is the compact form that a Throwable keeps. */
#pragma once

#include "core/class.h"
#include "threads/handles.h"

/* Throwable.fillInStackTrace. If memory is short the trace stays empty, and nothing is thrown. May GC. */
void throwable_fill_backtrace(Thread *self, Handle throwable);

/* For errors that are made before they are needed. The first gives `throwable` room for a trace, and returns
 * false with an exception pending; it May GC. The second fills that room, and does not collect. */
bool throwable_reserve_backtrace(Thread *self, Handle throwable);
void throwable_fill_reserved_backtrace(Thread *self, Object *throwable);

typedef struct TraceFrame {
    Method *method;
    int32_t bci;
} TraceFrame;

/* Frame `index` of the Throwable's `depth`, newest first. No GC. */
TraceFrame backtrace_frame(Thread *self, const Object *backtrace, int32_t index);

/* Whether a hidden frame was left out above frame 0. No GC. */
bool backtrace_hides_top(Thread *self, const Object *backtrace);

/* Appends its class and message, as Throwable.toString would if nothing overrode it. No GC. */
void throwable_print(Thread *self, Text *out, const Object *throwable);
