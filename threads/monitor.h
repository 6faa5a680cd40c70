/* threads/monitor.h: the monitor of every object (JLS 17.1, 17.2). */
#pragma once

#include "threads/handles.h"
#include "threads/thin_lock.h"

/* May GC. */
void monitor_enter(Thread *self, Handle object, uint32_t frame);

/* These return false with an exception pending. Only waiting May GC. */
bool monitor_exit(Thread *self, Object *object);
bool monitor_wait(Thread *self, Handle object, int64_t nanos);
bool monitor_notify(Thread *self, Object *object, bool all);

bool monitor_is_held(const Thread *thread, const Object *object);

/* Updates the table of inflated monitors after objects moved. The world must be stopped. */
void monitors_sweep(WeakResolver *resolve, void *context, bool young_only);
