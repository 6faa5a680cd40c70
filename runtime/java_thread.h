/* runtime/java_thread.h: the life of a java.lang.Thread, from start to termination. */
#pragma once

#include "core/text.h"
#include "threads/handles.h"

/* They run on each thread that the VM starts, before its first Java code and after its last. */
typedef struct JavaThreadHooks {
    void (*begin)(Thread *self);
    void (*end)(Thread *self);
} JavaThreadHooks;

void java_threads_install(const JavaThreadHooks *hooks);

/* Thread.start0. Returns false with an exception pending. May GC. */
bool java_thread_start(Thread *self, Handle thread_object);

/* Starts a daemon of the system group that runs `body` in the Java state, in place of Thread.run. Returns
 * false with an exception pending. May GC. */
bool java_thread_start_daemon(Thread *self, const char *name, void (*body)(Thread *daemon));

/* Makes the system and main groups, and the first java.lang.Thread. Returns false with an exception pending.
 * May GC. */
bool java_thread_adopt_main(Thread *self);

/* Gives an attached OS thread its java.lang.Thread. `name` and `group` may be null. May GC. */
bool java_thread_adopt(Thread *self, const char *name, Handle group, bool daemon);

/* Makes `thread` the one that runs `thread_object`, which is alive from now on. No GC. */
void java_thread_bind(Thread *self, Thread *thread, Object *thread_object);

/* Appends its name; for a virtual thread that has none, "VirtualThread[#id]". No GC. */
void java_thread_print_name(Thread *self, Text *out, const Object *thread_object);

/* Gives the calling OS thread the name of its java.lang.Thread. No GC. */
void java_thread_name_os_thread(Thread *self);

/* Reports a pending exception, runs Thread.exit, wakes the joiners and gives back the TLAB. May GC. */
void java_thread_end(Thread *self);

/* Waits until no other non-daemon thread is alive. May GC. */
void java_threads_await_last(Thread *self);

/* A Thread[] of those that are alive, or NULL with an exception pending. May GC. */
Object *java_threads_all(Thread *self);

typedef struct JavaThreadCounts {
    int64_t started;
    int32_t live, daemons, peak;
} JavaThreadCounts;

JavaThreadCounts java_threads_counts(void);
void java_threads_reset_peak(void);
