/* runtime/continuations/continuation.h: jdk.internal.vm.Continuation, which virtual threads run on.
 *
 * A continuation runs on its carrier's own Java stack, below the frame of Continuation.enterSpecial: the
 * mount frame. Yielding freezes the frames below that into the heap (chunk.h), and returns from enterSpecial.
 * Resuming thaws the newest few, and returns from the yield. When those frames return or throw into the mount
 * frame, it thaws the next few, and passes the result on.
 *
 *     |  carrier  | mount frame |  room for frames that are still frozen  |  thawed and new frames  ->
 *
 * Invariant: a frame keeps its distance from the mount frame, whichever carrier that is on, unless thawing
 * parts it from a compiled caller. */
#pragma once

#include "runtime/continuations/chunk.h"
#include "runtime/native_methods.h"

/* What keeps a continuation on its carrier. The library knows these numbers. */
typedef enum Pinned {
    NOT_PINNED = 0,
    PINNED_BY_CRITICAL_SECTION = 2,
    PINNED_BY_C_FRAME,
    PINNED_BY_MONITOR
} Pinned;

/* Continuation.enterSpecial and doYield. */
extern HIDDEN const Trampoline continuation_enter, continuation_yield;

/* Continuation.pin and unpin. Returns false if the count would leave its range. */
bool continuation_add_pins(Thread *self, int change);

/* Why the thread could not yield out of `scope` now. No GC. */
Pinned continuation_pinned(Thread *self, const Object *scope);

/* Freezes the innermost continuation, unless it is pinned or memory runs out. `waits` is as for chunk_freeze.
 * May GC. */
Pinned continuation_freeze(Thread *self, const StackTop *top, bool waits);

/* The chunk that was just frozen. No GC. */
Object *continuation_chunk(const Thread *self);

/* After a freeze one of these two follows. They move the thread to an
 * instruction that is to count as completed: the end of enterSpecial, or the one that was frozen. No GC. */
void continuation_leave(Thread *self);
void continuation_go_on(Thread *self);

/* For a Trampoline's `prepare` to return, once it has done the work of the thread's instruction. */
Method *trampoline_completed(Thread *self);

/* The `finish` of such a Trampoline. */
Slot trampoline_pass_result(Thread *self, Slot *arguments, Slot *kept, Slot result);

/* Thaws what is left of every continuation that the thread runs, so that its stack can be walked. The thread
 * is the current one, or stopped. No GC. */
void continuations_thaw_fully(const Thread *thread);

/* The mount frame of the innermost continuation in `scope` that the thread runs, or NULL. No GC. */
Frame *continuation_find_mount(const Thread *thread, const Object *scope);

/* The oldest of the locks that the thread has taken below this mount frame, or `locks_top`. */
HeldLock *continuation_first_lock(const Thread *thread, const Frame *mount);
