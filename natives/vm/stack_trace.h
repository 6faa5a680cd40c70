/* natives/vm/stack_trace.h: java.lang.StackTraceElements for the frames of any thread. */
#pragma once

#include "core/scratch.h"
#include "runtime/backtrace.h"

typedef VECTOR(TraceFrame) TraceFrames;

/* Appends the newest `max_depth` frames of `thread`, hidden ones included; all of them if it is negative.
 * `thread` is `self`, or stopped. It pushes handles that keep the frames' classes loaded. No GC. */
void stack_trace_capture(Thread *self, const Thread *thread, int32_t max_depth, TraceFrames *out);

/* Returns a StackTraceElement[], or NULL with an exception pending. May GC. */
Object *stack_trace_new(Thread *self, const TraceFrame *frames, size_t count);

/* Whether a trace lists the method's frames. */
bool stack_trace_shows(const Method *method);

/* The same for the frames that are listed; it drops the others from `frames`. May GC. */
Object *stack_trace_of_shown(Thread *self, TraceFrames *frames);

/* The method of a StackFrameInfo that a StackWalker has filled. No GC. */
Method *frame_info_method(Thread *self, const Object *info);
