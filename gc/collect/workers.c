/* gc/collect/workers.c: the collector's helper threads, and the pool through which workers pass items.
 *
 * Helpers are OS threads that no program can see. They are started when first needed, and never end.
 *
 * Lock: `crew.lock` guards the fields of `crew`; idle workers peek at some without it. A phase is over when
 * no worker is busy and the pool is empty. A worker that is not busy touches nothing of the phase. */
#include "gc/collect/workers.h"

#include "core/options.h"
#include "gc/prefault.h"
#include "threads/os.h"

#include <string.h>

/* About 50 microseconds of work, which is what waking a helper takes. */
#define LEAST_PATIENCE 4096
#define MOST_PATIENCE (256 * LEAST_PATIENCE)

/* A phase that took this much effort last time recruits at once, but only so many times in a row. */
#define EFFORT_FOR_HEAD_START (4 * LEAST_PATIENCE)
#define HEAD_STARTS_IN_A_ROW 7

/* Fewer items than this are shared only once in that much effort. They may be the heads of long lists, but
 * are more often the leaves along one, which cost more to hand over than to trace. */
#define FEW_ITEMS 16
#define EFFORT_BETWEEN_SMALL_GIFTS 2048

#define THREAD_START_NANOS 200000
#define FIRST_STACK_ITEMS 4096
#define SPINS_BEFORE_YIELD 2000
#define HELPER_STACK_SIZE (256 * KIB)

static Worker workers[MAX_WORKERS];

static struct {
    OsMutex lock;
    unsigned started;
    const Phase *phase;
    size_t next_task;
    uint32_t open_phase; /* The number of the phase that helpers may join, or 0. */
    uint32_t phases;
    unsigned busy, hungry;
    VECTOR(WorkItem) pool;
    bool pool_filled;
} crew = {.started = 1};

/* Only worker 0 uses these. */
static size_t patience = LEAST_PATIENCE; /* The effort after which it recruits. */
static int64_t began_at;
static size_t effort_alone;
static PhaseHistory *history; /* Of the running phase. */

Worker *workers_leader(void)
{
    return &workers[0];
}

unsigned workers_started(void)
{
    return crew.started;
}

void worker_grow(Worker *worker, size_t room)
{
    size_t count = (size_t)(worker->top - worker->bottom);
    size_t capacity = MAX_OF(2 * (count + room), FIRST_STACK_ITEMS);
    worker->bottom = native_resize(worker->bottom, capacity * sizeof(WorkItem));
    worker->top = worker->bottom + count;
    worker->end = worker->bottom + capacity;
}

void worker_push_slices(Worker *worker, uint32_t array, int32_t length)
{
    /* The first slice comes off the stack first. */
    for (int32_t start = (length - 1) / SLICE_LENGTH * SLICE_LENGTH; start >= 0; start -= SLICE_LENGTH)
        worker_push(worker, (WorkItem)array << 32 | (WorkItem)start << 1 | 1);
}

void worker_set_all_aside(Worker *worker)
{
    for (const WorkItem *item = worker->bottom; item < worker->top; item++)
        worker_set_aside(worker, *item);
    worker->top = worker->bottom;
}

static void take_items(Worker *worker, const WorkItem *items, size_t count)
{
    if (count == 0)
        return;
    worker_reserve(worker, count);
    memcpy(worker->top, items, count * sizeof(WorkItem));
    worker->top += count;
}

/* The caller holds the lock. */
static void pool_items(const WorkItem *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        vector_push(&crew.pool, items[i]);
    store_relaxed(&crew.pool_filled, crew.pool.count != 0);
}

/* The oldest items are given away, since in a depth-first trace they stand for the most work. */
static void give_half(Worker *worker)
{
    size_t count = (size_t)(worker->top - worker->bottom), given = count / 2;
    os_mutex_lock(&crew.lock);
    pool_items(worker->bottom, given);
    os_mutex_unlock(&crew.lock);
    memmove(worker->bottom, worker->bottom + given, (count - given) * sizeof(WorkItem));
    worker->top -= given;
}

/* The caller holds the lock, and is counted as hungry. */
static void take_share(Worker *worker)
{
    size_t share = (crew.pool.count + crew.hungry - 1) / crew.hungry;
    crew.pool.count -= share;
    store_relaxed(&crew.pool_filled, crew.pool.count != 0);
    take_items(worker, crew.pool.items + crew.pool.count, share);
}

static void spin_until_news(uint32_t phase_number)
{
    for (unsigned spins = 0;
         !load_relaxed(&crew.pool_filled) && load_relaxed(&crew.open_phase) == phase_number; spins++) {
        if (spins < SPINS_BEFORE_YIELD)
            spin_pause();
        else
            os_yield();
    }
}

/* The caller holds the lock, and was the last busy worker. */
static void take_up_set_aside_or_close(void)
{
    if (crew.phase->before_set_aside != NULL) {
        for (Worker *worker = workers; worker < workers + crew.started; worker++) {
            pool_items(worker->set_aside.items, worker->set_aside.count);
            worker->set_aside.count = 0;
        }
    }
    if (crew.pool.count != 0)
        crew.phase->before_set_aside(crew.pool.count);
    else
        store_relaxed(&crew.open_phase, 0);
}

/* Called by a busy worker with an empty stack. Returns false when the phase is over. */
static bool await_items(Worker *worker)
{
    os_mutex_lock(&crew.lock);
    uint32_t phase_number = crew.open_phase;
    store_relaxed(&crew.hungry, crew.hungry + 1);
    if (--crew.busy == 0 && crew.pool.count == 0)
        take_up_set_aside_or_close();

    while (crew.open_phase == phase_number && crew.pool.count == 0) {
        os_mutex_unlock(&crew.lock);
        spin_until_news(phase_number);
        os_mutex_lock(&crew.lock);
    }
    bool found = crew.open_phase == phase_number;
    if (found) {
        take_share(worker);
        store_relaxed(&crew.hungry, crew.hungry - 1);
        crew.busy++;
    }
    os_mutex_unlock(&crew.lock);
    return found;
}

static size_t claim_task(const Worker *worker)
{
    return worker->in_company ? counter_add(&crew.next_task, 1) : crew.next_task++;
}

static void take_part(Worker *worker, const Phase *phase)
{
    for (size_t task = claim_task(worker); task < phase->task_count; task = claim_task(worker)) {
        phase->run_task(worker, task);
        if (worker->top != worker->bottom)
            phase->drain(worker);
    }
    do {
        if (worker->top != worker->bottom)
            phase->drain(worker);
    } while (worker->in_company && await_items(worker));
}

static void *help(void *argument)
{
    os_thread_set_name("GC Thread");
    for (;;) {
        os_wait(&crew.open_phase, 0, WAIT_FOREVER);
        os_mutex_lock(&crew.lock);
        const Phase *phase = crew.open_phase != 0 ? crew.phase : NULL;
        crew.busy += phase != NULL;
        os_mutex_unlock(&crew.lock);
        if (phase != NULL)
            take_part(argument, phase);
    }
    return NULL;
}

/* If the OS refuses a thread, the collection goes on with fewer. */
static void wake_helpers(void)
{
    for (unsigned i = 1; i < crew.started; i++)
        os_wake_one(&crew.open_phase);
    for (; crew.started < options.ParallelGCThreads; crew.started++) {
        workers[crew.started] = (Worker){.index = crew.started, .in_company = true};
        if (!os_thread_start(help, &workers[crew.started], HELPER_STACK_SIZE))
            break;
    }
}

static void recruit(Worker *leader)
{
    leader->in_company = true;
    effort_alone = leader->effort;
    for (unsigned i = 0; i < crew.started; i++)
        workers[i].effort = 0;
    os_mutex_lock(&crew.lock);
    store_relaxed(&crew.open_phase, ++crew.phases | 1U << 31);
    store_relaxed(&crew.hungry, 0);
    crew.busy = 1;
    os_mutex_unlock(&crew.lock);

    /* It would take the processor from a worker that holds items. */
    if (options.ParallelGCThreads >= options.ActiveProcessorCount)
        prefault_cancel();
    wake_helpers();
}

void worker_cooperate(Worker *worker, size_t effort)
{
    worker->effort += effort;
    bool small_gift_is_due = worker->effort % EFFORT_BETWEEN_SMALL_GIFTS < effort;
    bool has_spare_items = worker->top - worker->bottom >= (small_gift_is_due ? 2 : FEW_ITEMS);
    if (worker->in_company) {
        if (has_spare_items && load_relaxed(&crew.hungry) != 0 && !load_relaxed(&crew.pool_filled))
            give_half(worker);
        return;
    }
    bool has_spare_tasks = crew.next_task < crew.phase->task_count;
    if (worker->effort >= patience && options.ParallelGCThreads > 1 && (has_spare_items || has_spare_tasks)) {
        history->nanos_per_effort = (double)(clock_monotonic_nanos() - began_at) / (double)worker->effort;
        history->head_starts_left = HEAD_STARTS_IN_A_ROW;
        recruit(worker);
    }
}

static size_t total_effort(const Worker *leader)
{
    if (!leader->in_company)
        return leader->effort;
    size_t effort = effort_alone;
    for (unsigned i = 0; i < crew.started; i++)
        effort += workers[i].effort;
    return effort;
}

/* On a busy machine a worker may lose its processor while it holds items, and then everyone waits for it. */
static bool company_was_slower(size_t effort)
{
    double expected_alone = history->nanos_per_effort * (double)effort;
    return (double)(clock_monotonic_nanos() - began_at) > 1.5 * expected_alone + THREAD_START_NANOS;
}

static void adapt_patience(const Worker *leader, size_t effort)
{
    if (leader->in_company && company_was_slower(effort))
        patience = MIN_OF(16 * patience, MOST_PATIENCE);
    else if (leader->in_company || leader->effort >= LEAST_PATIENCE)
        patience = MAX_OF(patience - patience / 4, LEAST_PATIENCE);
}

static bool deserves_head_start(void)
{
    return history->effort >= EFFORT_FOR_HEAD_START && history->head_starts_left != 0 &&
           patience == LEAST_PATIENCE;
}

size_t workers_run(const Phase *phase)
{
    Worker *leader = workers_leader();
    crew.phase = phase;
    crew.next_task = 0;
    leader->effort = 0;
    began_at = clock_monotonic_nanos();
    static PhaseHistory forgotten;
    history = phase->history != NULL ? phase->history : &forgotten;
    if (phase->history != NULL && deserves_head_start()) {
        history->head_starts_left--;
        recruit(leader);
    }
    take_part(leader, phase);
    size_t effort = history->effort = total_effort(leader);
    adapt_patience(leader, effort);
    leader->in_company = false;
    for (Worker *worker = workers; worker < workers + crew.started; worker++) {
        take_items(leader, worker->set_aside.items, worker->set_aside.count);
        worker->set_aside.count = 0;
    }
    return effort;
}
