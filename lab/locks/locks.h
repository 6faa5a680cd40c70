/* lab/locks/locks.h: the locks that each thread holds, for both tools, and -Xlockorder.
 * These are listeners: see core/probes.h. */
#pragma once

#include "core/probes.h"

void locks_monitor_entered(Thread *self, Object *object);
void locks_monitor_exiting(Thread *self, Object *object);

/* For the locks of java.util.concurrent, and for seeing that a thread has ended. */
bool locks_watch_returns(const Method *method);
void locks_method_returning(Thread *self, Method *method, Slot *arguments, Slot result);

void locks_thread_starting(Thread *self, Thread *child);
void locks_thread_ending(Thread *self);
void locks_thread_destroyed(Thread *thread);

/* After a safepoint poll. May GC. */
void locks_collect_if_wanted(Thread *self);

/* The world must be stopped. */
void locks_sweep(WeakResolver *resolve, void *context);
