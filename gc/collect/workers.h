/* gc/collect/workers.h: sharing one phase of a collection between threads.
 *
 * The thread that stopped the world is worker 0, and starts each phase alone, with no atomic instruction.
 * Only a phase that turns out to be long, or is expected to, recruits helpers. It never waits for one to wake
 * up. Each worker has a private, growing stack of items, and gives half of it away when another has none. */
#pragma once

#include "core/atomics.h"
#include "core/scratch.h"

#define MAX_WORKERS 32

/* Its meaning is the phase's own. */
typedef uint64_t WorkItem;

typedef struct Worker {
    WorkItem *top, *bottom, *end;
    unsigned index;
    bool in_company; /* Other workers may be running, so what they share needs atomic updates. */
    size_t effort;   /* Items done in this phase, since helpers were recruited if they were. */
    VECTOR(WorkItem) set_aside;
} __attribute__((aligned(CACHE_LINE))) Worker;

/* What workers_run remembers of a phase that recurs. It starts zeroed. */
typedef struct PhaseHistory {
    size_t effort;             /* Last time. */
    double nanos_per_effort;   /* When worker 0 last recruited after working alone. */
    unsigned head_starts_left; /* Until that is measured again. */
} PhaseHistory;

typedef struct Phase {
    /* Tasks are numbered from zero, and each runs once. A task may leave items on the worker's stack. */
    size_t task_count;
    void (*run_task)(Worker *worker, size_t task);

    /* Empties the worker's stack, calling worker_cooperate now and then. May be NULL if no task pushes. */
    void (*drain)(Worker *worker);

    /* If given, the items that workers in company set aside are done last in this same phase, while the
     * helpers are still awake. It is called first, with their number, when no worker is busy. */
    void (*before_set_aside)(size_t count);

    PhaseHistory *history; /* If given, a phase that was long last time may recruit from its start. */
} Phase;

/* How many items to do between calls of worker_cooperate. */
#define COOPERATION_INTERVAL 128

/* Does every task and item, and returns the effort. Unless the phase has a history, worker 0 runs task 0,
 * alone until it calls worker_cooperate. */
size_t workers_run(const Phase *phase);

/* Worker 0, whose stack may be filled before a phase. */
Worker *workers_leader(void);

/* No phase has used a worker whose index is this or more. */
unsigned workers_started(void);

/* Accounts for `effort` items' worth of work; may recruit helpers, and may give away items. */
void worker_cooperate(Worker *worker, size_t effort);

void worker_grow(Worker *worker, size_t room);

/* Makes room for `count` more items, to be stored at `top`. */
ALWAYS_INLINE void worker_reserve(Worker *worker, size_t count)
{
    if (unlikely((size_t)(worker->end - worker->top) < count))
        worker_grow(worker, count);
}

ALWAYS_INLINE void worker_push(Worker *worker, WorkItem item)
{
    worker_reserve(worker, 1);
    *worker->top++ = item;
}

/* An item that is set aside is on worker 0's stack when the phase has ended, unless the phase takes it up. */
ALWAYS_INLINE void worker_set_aside(Worker *worker, WorkItem item)
{
    vector_push(&worker->set_aside, item);
}

void worker_set_all_aside(Worker *worker);

/* A long array is traced in slices, which different workers can take. A slice is an item with bit 0 set. */
#define SLICE_LENGTH 256

void worker_push_slices(Worker *worker, uint32_t array, int32_t length);

ALWAYS_INLINE bool item_is_slice(WorkItem item)
{
    return (item & 1) != 0;
}

ALWAYS_INLINE uint32_t slice_array(WorkItem slice)
{
    return (uint32_t)(slice >> 32);
}

ALWAYS_INLINE int32_t slice_start(WorkItem slice)
{
    return (int32_t)((uint32_t)slice >> 1);
}
