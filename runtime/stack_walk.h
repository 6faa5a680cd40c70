/* runtime/stack_walk.h: a thread's frames as the program knows them, newest first.
 *
 *     for (StackWalk walk = stack_walk_begin(thread); stack_walk_next(&walk);)
 *
 * The thread is the current one, or stopped. Inlined calls appear as frames. A walk stays valid across
 * collections and calls, for as long as the frame it has reached is on the stack. No GC. */
#pragma once

#include "core/class.h"
#include "threads/thread.h"

typedef struct StackWalk {
    Method *method;
    int32_t bci;  /* -1 in a native method, whose PC is undefined (JVMS 2.5.1). */
    Frame *frame; /* Shared by a method and those inlined into it. */
    const Instruction *pc;
    int32_t scope;
    const Frame *end; /* The first frame that is left out, or NULL. */
} StackWalk;

/* While a virtual thread is mounted, it walks that thread's frames alone. */
StackWalk stack_walk_begin(const Thread *thread);

/* This goes on into the carrier's. */
StackWalk stack_walk_begin_whole(const Thread *thread);

bool stack_walk_next(StackWalk *walk);

/* Whether this is the frame of a method itself, and not of one inlined into it. */
static inline bool stack_walk_is_physical(const StackWalk *walk)
{
    return walk->scope == 0;
}

/* Whether its locals can be read, as they cannot if it is inlined or compiled. */
bool stack_walk_has_locals(const StackWalk *walk);

/* Whether it is AccessController.executePrivileged(action, context, caller). */
bool method_grants_privileges(const Method *method);

typedef enum PrivilegedArgument { PRIVILEGED_CONTEXT = 1, PRIVILEGED_CALLER } PrivilegedArgument;

/* These two can be read from a frame of that method even if it is compiled. */
Object *stack_walk_privileged_argument(const StackWalk *walk, PrivilegedArgument argument);

/* Whether this call entered `lock`, which is on the thread's stack of locks. */
bool stack_walk_holds(const StackWalk *walk, const Thread *thread, const HeldLock *lock);

/* A local of a frame that has them, and whether it holds a reference now. */
Slot *stack_walk_local(const StackWalk *walk, unsigned index);
bool stack_walk_local_is_reference(const StackWalk *walk, unsigned index);

/* HeapHooks.visit_frames */
void stack_visit_roots(Thread *thread, bool full, RefVisitor *visit, void *context);
