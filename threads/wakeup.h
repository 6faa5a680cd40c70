/* threads/wakeup.h: the one way in which a Java thread sleeps. Monitors, parking and sleep are loops
 * over it. */
#pragma once

#include "threads/thread.h"

/* Sleeps in the safe state until a wake-up or the deadline; a wake-up sent since the last call counts. It may
 * return early. May GC. */
void wakeup_await(Thread *self, int64_t deadline);

/* The same, for a wait that only an interrupt can cut short. */
void wakeup_await_without_spinning(Thread *self, int64_t deadline);

/* The same, but it returns although the thread is suspended, so that the caller can hand on its duties. */
void wakeup_await_unsuspended(Thread *self, int64_t deadline);

/* `target` may have ended. No GC. */
void wakeup_send(Thread *target);
