/* threads/unblocker.h: the virtual heirs of monitors, on their way back to their scheduler.
 *
 * Rescheduling is Java code, which the exit of a monitor cannot run, so the library has a thread for it: the
 * unblocker. Waking that costs more than the rest of a hand-off. A virtual thread that frees a monitor often
 * unmounts a moment later, and then its carrier can do the job. So while such heirs keep coming the unblocker
 * only dozes, and is not woken for them. If one then waits long, it is woken for the next few hundred. */
#pragma once

#include "threads/thread.h"

/* `heir` is a VirtualThread. No GC. */
void unblocker_add(Thread *self, Ref heir);

/* Returns the oldest heir, or 0. No GC. */
Ref unblocker_take(void);

/* For the unblocker. It returns when there may be an heir. May GC. */
void unblocker_await(Thread *self);

void unblocker_visit_roots(RefVisitor *visit, void *context);
