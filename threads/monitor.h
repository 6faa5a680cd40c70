/* threads/monitor.h: the monitor of every object (JLS 17.1, 17.2). */
#pragma once

#include "threads/handles.h"
#include "threads/thin_lock.h"

/* May GC. */
void monitor_enter(Thread *self, Handle handle, uint32_t frame);

/* Enters unless that would mean waiting. Call sole_locker_settle first. No GC. */
bool monitor_enter_if_free(Thread *self, Handle handle, uint32_t frame);

/* Adds an entry to the thread's stack of locks, and nothing else. No GC. */
void lock_stack_push(Thread *self, HeldLock lock);

/* Tell the statistics and the tools of an outermost hold that threads/virtual_waiters.h began or ends.
 * No GC. */
void monitor_note_taken(Thread *self, Object *object);
void monitor_note_wait(Thread *self, Object *object);

/* These return false with an exception pending. Only waiting May GC. */
bool monitor_exit(Thread *self, Object *object);
bool monitor_wait(Thread *self, Handle object, int64_t nanos);
bool monitor_notify(Thread *self, Object *object, bool all);

/* `thread` is the current one, or stopped. It does not hold a monitor while it waits on it. No GC. */
bool monitor_is_held(const Thread *thread, const Object *object);

/* Exits every monitor that an ending thread still holds. No GC. */
void monitors_exit_all(Thread *self);

/* Updates the table of inflated monitors after objects moved. Stopping the world deflated the idle ones, so
 * one dies only with an unreachable virtual thread that held it. */
void monitors_sweep(WeakResolver *resolve, void *context);
