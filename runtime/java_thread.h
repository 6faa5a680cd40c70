/* runtime/java_thread.h: the life of a java.lang.Thread, from start to termination. */
#pragma once

#include "threads/handles.h"

/* Thread.start0. Returns false with an exception pending. May GC. */
bool java_thread_start(Thread *self, Handle thread_object);

/* Gives an attached OS thread its java.lang.Thread. `name` and `group` may be null. May GC. */
bool java_thread_adopt(Thread *self, const char *name, Handle group, bool daemon);

/* Reports a pending exception, runs Thread.exit and wakes the joiners. May GC. */
void java_thread_end(Thread *self);

/* Waits until no other non-daemon thread is alive. May GC. */
void java_threads_await_last(Thread *self);
