/* threads/blocking.h: every way to wait and to wake, apart from monitors. threads/os.h has the clocks. */
#pragma once

#include "core/lock.h"
#include "threads/handles.h"

/* Releases `lock`, sleeps in the safe state until someone calls wake_all(key), and takes `lock` again.
 * `key` is any address that does not move. It may return early, so callers loop. May GC. */
void wait_for_key(Thread *self, const void *key, LockId lock);
void wake_all(const void *key);

/* Unsafe.park. May GC. */
void thread_park(Thread *self, int64_t nanos);

/* Thread.sleep. Returns false with InterruptedException pending. May GC. */
bool thread_sleep(Thread *self, int64_t nanos);
void thread_yield(Thread *self);

/* These take a java.lang.Thread, which may be unstarted or ended. No GC. */
void thread_unpark(Thread *self, Object *target);
void thread_wake_interrupted(Thread *self, Object *target);

/* Thread.suspend, resume and stop. May GC. */
void thread_suspend(Thread *self, Handle target);
void thread_resume(Thread *self, Handle target);
void thread_stop(Thread *self, Handle target, Handle throwable);
