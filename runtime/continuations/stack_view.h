/* runtime/continuations/stack_view.h: one part of a thread's stack, or a frozen one, dressed as a Thread.
 *
 * Whatever walks a thread's frames and locks can then read a carrier without its virtual thread, or a virtual
 * thread that has no carrier. Of the Thread, `frame`, `pc`, the locks, `object`, `status` and `blocked_on`
 * are its own. The frames stay valid while their code is loaded, and the references until the next
 * collection; those in frozen frames are stale already. No GC. */
#pragma once

#include "threads/thread.h"

typedef struct StackView {
    Thread thread;
    void *frames;    /* The copy of frozen frames, or NULL. */
    HeldLock *locks; /* Likewise. */
} StackView;

/* These two need `thread` stopped, or current. The first serves any platform thread, and the second one whose
 * `virtual_mount` is set. */
void stack_view_platform(StackView *view, const Thread *thread);
void stack_view_mounted(StackView *view, const Thread *thread);

/* The caller keeps the continuation from running. One that is mounted, unstarted or done has no frames. */
void stack_view_frozen(StackView *view, const Object *continuation);

/* A virtual thread, wherever it is. The world must be stopped. */
void stack_view_virtual(StackView *view, const Object *virtual_thread);

/* The same with the world running. Returns false if a carrier has the thread. */
bool stack_view_unmounted(StackView *view, const Object *virtual_thread);

void stack_view_release(StackView *view);

/* Whether it is a VirtualThread, and so runs on a continuation. */
bool thread_object_is_virtual(const Object *thread_object);

/* For a carrier that has claimed a continuation: waits until stack_view_unmounted is not copying any. */
void stack_views_await(void);
