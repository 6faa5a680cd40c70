/* threads/internal.h: what the files of threads/ share with each other alone. */
#pragma once

#include "threads/safepoint.h"

/* The list of threads changes under LOCK_THREAD_LIST, and never while the world is stopped. */
Thread *threads_first(void);

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument names a new variable. */
#define FOR_EACH_THREAD(thread) \
    for (Thread *thread = threads_first(); (thread) != NULL; (thread) = (thread)->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* With LOCK_THREAD_LIST held: gives a thread that joins the list its first state, which is safe. */
void safepoint_admit(Thread *thread);

/* With LOCK_THREAD_LIST held: a stop waits no longer for `self`, which leaves the list. */
void safepoint_dismiss(Thread *self);

/* No stop begins in between. For an OS thread that is not in the list. */
void safepoints_exclude(void);
void safepoints_allow(void);

/* Like safe_state_leave, except that a suspension waits for the next poll. */
void safe_state_leave_unsuspended(Thread *self);

/* Gives `thread` its Java stack, handles and signal stack. Returns false if memory ran out. */
bool stacks_create(Thread *thread, size_t stack_size);
void stacks_release(Thread *thread);

/* The size of the C stack for a thread that the VM starts. */
size_t stacks_c_size(const Thread *thread);

/* About where the C stack ends, for a thread that the VM has just started. */
char *stacks_guess_c_end(const Thread *self);

/* On the thread itself, whose C stack ends at `c_stack_end`. */
void stacks_begin_use(Thread *self, char *c_stack_end);

void lock_stack_create(Thread *thread);
void lock_stack_release(Thread *thread);

/* Turns every monitor that nobody holds or awaits back into two bits. The world must be stopped. */
void monitors_deflate_idle(Thread *self);
