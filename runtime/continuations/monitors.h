/* runtime/continuations/monitors.h: a virtual thread that blocks on a monitor leaves its carrier (JEP 491).
 *
 * Its frames freeze at the instruction that blocks, with its stack of locks. A carrier that resumes it
 * competes for the monitor first, and thaws nothing unless it wins. A thread that is pinned, or has no memory
 * to freeze into, blocks its carrier instead.
 *
 * Each of these leaves the thread at an instruction that is to count as completed, which may be its
 * carrier's, or leaves an exception pending. */
#pragma once

#include "threads/handles.h"
#include "threads/virtual_waiters.h"

/* monitorenter, for the thread's newest frame. May GC. */
void monitor_enter_or_unmount(Thread *self, Handle object);

/* The same for compiled code. It returns false, and stays where it is, if the thread should unmount.
 * May GC. */
bool monitor_enter_unless_unmounting(Thread *self, Handle object);

/* Object.wait, for a Trampoline with these `outgoing` arguments. Zero `millis` is no timeout. May GC. */
void monitor_wait_or_unmount(Thread *self, Handle object, int64_t millis, Slot *outgoing);

/* For a continuation that was frozen by one of those, and has just been mounted. No GC. */
void monitor_resume_waiter(Thread *self, VirtualWaiter *waiter);
