/* lab/virtual_threads.h: a virtual thread is a thread of its own to -Xrace and -Xlockorder.
 *
 * It has its own LabThread, which takes the place of its carrier's while it is mounted. So nothing that a
 * carrier or its pool does can order two virtual threads. These are listeners: see core/probes.h. No GC. */
#pragma once

#include "core/probes.h"

void virtual_thread_resumed(Thread *self);
void virtual_thread_yielding(Thread *self);

/* The library's methods that mark a virtual thread's start and end. The second returns false for any
 * other. */
bool virtual_threads_watch_returns(const Method *method);
bool virtual_threads_method_returning(Thread *self, const Method *method, Slot *arguments, Slot result);

/* Like threads_each, but it also visits a stand-in for each virtual thread that is not mounted. That has only
 * `lab` and `object`. The world must be stopped. */
void lab_threads_each(void (*visit)(Thread *thread, void *context), void *context);

/* Forgets the virtual threads that were collected before they ended. */
void virtual_threads_sweep(WeakResolver *resolve, void *context);
