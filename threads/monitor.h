/* threads/monitor.h: the monitor of every object (JLS 17.1, 17.2). */
#pragma once

#include "threads/handles.h"

/* The uncontended cases, for the interpreter to inline. They return false, having changed nothing, if the
 * full call is needed. `frame` is as in HeldLock. No GC. */
ALWAYS_INLINE bool monitor_try_enter(Thread *self, Object *object, Ref ref, uint32_t frame);
ALWAYS_INLINE bool monitor_try_exit(Thread *self, Object *object, Ref ref);

/* May GC. */
void monitor_enter(Thread *self, Handle object, uint32_t frame);

/* These return false with an exception pending. Only waiting May GC. */
bool monitor_exit(Thread *self, Object *object);
bool monitor_wait(Thread *self, Handle object, int64_t nanos);
bool monitor_notify(Thread *self, Object *object, bool all);

bool monitor_is_held(const Thread *thread, const Object *object);

/* Updates the table of inflated monitors after objects moved. The world must be stopped. */
void monitors_sweep(WeakResolver *resolve, void *context, bool young_only);

#include "threads/thin_lock.h"
