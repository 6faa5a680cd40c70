/* threads/queue.h: a first-in, first-out queue of waiting threads. Its user supplies the lock. A thread is in
 * at most one queue, and may read its own `queue` without the lock to learn that it was taken out. */
#pragma once

#include "threads/thread.h"

/* A zeroed queue is empty. */
typedef struct ThreadQueue {
    Thread *first, *last;
} ThreadQueue;

static inline void queue_append(ThreadQueue *queue, Thread *thread)
{
    thread->queue_next = NULL;
    thread->queue_previous = queue->last;
    store_relaxed(queue->last == NULL ? &queue->first : &queue->last->queue_next, thread);
    queue->last = thread;
    store_release(&thread->queue, queue);
}

static inline void queue_unlink(ThreadQueue *queue, Thread *thread)
{
    Thread *next = thread->queue_next, *previous = thread->queue_previous;
    store_relaxed(previous == NULL ? &queue->first : &previous->queue_next, next);
    *(next == NULL ? &queue->last : &next->queue_previous) = previous;
}

/* The thread may run on as soon as this returns, so nothing but a wake-up may touch it afterwards. */
static inline void queue_remove(ThreadQueue *queue, Thread *thread)
{
    queue_unlink(queue, thread);
    store_release(&thread->queue, NULL);
}

/* The thread never sees itself outside both. */
static inline void queue_move(ThreadQueue *from, ThreadQueue *to, Thread *thread)
{
    queue_unlink(from, thread);
    queue_append(to, thread);
}

/* Needs no lock, if the caller knows that whoever joins the queue does so before some event it has seen. */
static inline bool queue_is_empty(const ThreadQueue *queue)
{
    return load_relaxed(&queue->first) == NULL;
}
