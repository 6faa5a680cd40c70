/* threads/thread.c: making, listing, starting and ending threads. */
#include "threads/thread.h"

#include "core/hash.h"
#include "core/log.h"
#include "core/run_state.h"
#include "core/vm.h"
#include "threads/error.h"
#include "threads/internal.h"
#include "threads/scheduler.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Guarded by LOCK_THREAD_LIST. */
static Thread *first_thread, *last_thread;
static Thread *unused_threads;
static ThreadEvents events_of_ended_threads;

static size_t threads_created;

const Scheduler *scheduler;

/* Only for entry points that are given no thread. */
static _Thread_local Thread *thread_on_this_os_thread;

static Thread *take_unused_thread(void)
{
    lock_acquire(LOCK_THREAD_LIST);
    Thread *thread = unused_threads;
    if (thread != NULL)
        unused_threads = thread->next;
    lock_release(LOCK_THREAD_LIST);

    if (thread != NULL) {
        store_relaxed(&thread->permit, 0);
        return memset(thread, 0, offsetof(Thread, state));
    }
    thread = aligned_alloc(_Alignof(Thread), sizeof(Thread));
    return thread == NULL ? NULL : memset(thread, 0, sizeof(Thread));
}

static void keep_unused_thread(Thread *thread)
{
    lock_acquire(LOCK_THREAD_LIST);
    thread->next = unused_threads;
    unused_threads = thread;
    lock_release(LOCK_THREAD_LIST);
}

/* This is SplitMix64's mixing. */
void thread_seed_hashes(Thread *thread, uint64_t seed)
{
    for (unsigned i = 0; i < COUNT_OF(thread->hash_state); i++) {
        uint64_t bits = (seed * COUNT_OF(thread->hash_state) + i) * HASH_MULTIPLIER;
        bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
        bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
        thread->hash_state[i] = (uint32_t)(bits >> 32) | 1;
    }
}

Thread *thread_create(size_t stack_size)
{
    Thread *thread = take_unused_thread();
    if (thread == NULL)
        return NULL;
    if (!stacks_create(thread, stack_size)) {
        keep_unused_thread(thread);
        return NULL;
    }
    thread->id = counter_add(&threads_created, 1) + 1;
    thread->spin.skips = 1; /* Most threads that wait at once are services with nothing to do. */
    thread_seed_hashes(thread, thread->id); /* So that a run repeats. */
    lock_stack_create(thread);
    return thread;
}

void thread_rewind(Thread *thread)
{
    error_clear(thread);
    thread->stack_limit = (uintptr_t)thread->stack_low;
    thread->frame = thread->mount = thread->virtual_mount = NULL;
    thread->mounted = thread->scoped_value_cache = 0;
    thread->pc = NULL;
    thread->locks_top = thread->locks;
    thread->roots_top = thread->roots;
    thread->loading_task = NULL;
    thread->jni.fault_recovery = NULL;
    thread->is_in_native_code = false;
    thread->jni.critical_depth = 0;
    thread->blocked_on = thread->status = thread->state = 0;
}

static void destroy(Thread *thread)
{
    PROBE(thread_destroyed, thread);
    error_clear(thread);
    lock_stack_release(thread);
    stacks_release(thread);
    keep_unused_thread(thread);
}

static void list(Thread *thread)
{
    lock_acquire(LOCK_THREAD_LIST);
    thread->previous = last_thread;
    *(last_thread == NULL ? &first_thread : &last_thread->next) = thread;
    last_thread = thread;
    safepoint_admit(thread);
    lock_release(LOCK_THREAD_LIST);
}

/* LOCK_THREAD_LIST is held. */
static void unlist(Thread *thread)
{
    *(thread->previous == NULL ? &first_thread : &thread->previous->next) = thread->next;
    *(thread->next == NULL ? &last_thread : &thread->next->previous) = thread->previous;
}

static void begin_running(Thread *self, char *c_stack_end)
{
    thread_on_this_os_thread = self;
    safe_state_leave(self);
    stacks_begin_use(self, c_stack_end);
}

void thread_attach(Thread *self)
{
    safepoints_exclude();
    list(self);
    safepoints_allow();
    begin_running(self, os_thread_stack_end());
    log_at(LOG_OS_THREAD, LEVEL_INFO, "Thread attached (tid: %d).", self->os.id);
}

static void add_events(ThreadEvents *total, const ThreadEvents *events)
{
    for (size_t i = 0; i < sizeof *total / sizeof(uint64_t); i++)
        ((uint64_t *)total)[i] += ((const uint64_t *)events)[i];
}

ThreadEvents threads_total_events(void)
{
    ThreadEvents total = events_of_ended_threads;
    FOR_EACH_THREAD (thread)
        add_events(&total, &thread->events);
    total.monitors.hold_nanos += total.monitors_held * lock_statistics_now();
    return total;
}

void thread_detach(Thread *self)
{
    vm_assert(self->locks_top == self->locks);
    log_at(LOG_OS_THREAD, LEVEL_INFO, "Thread finished (tid: %d).", self->os.id);
    lock_acquire(LOCK_THREAD_LIST);
    unlist(self);
    add_events(&events_of_ended_threads, &self->events);
    safepoint_dismiss(self);
    lock_release(LOCK_THREAD_LIST);

    os_thread_end(&self->os);
    thread_on_this_os_thread = NULL;
    destroy(self);
}

static void *run_started_thread(void *argument)
{
    Thread *self = argument;
    begin_running(self, os_thread_stack_end() ?: stacks_guess_c_end(self));
    log_at(LOG_OS_THREAD, LEVEL_INFO, "Thread is alive (tid: %d).", self->os.id);
    self->body(self);
    thread_detach(self);
    return NULL;
}

bool thread_start(Thread *self, Thread *child, void (*body)(Thread *child))
{
    child->body = body;
    list(child);
    PROBE(thread_starting, self, child);
    if (os_thread_start(run_started_thread, child, stacks_c_size(child)))
        return true;

    log_at(LOG_OS_THREAD, LEVEL_WARNING, "Failed to start thread - pthread_create failed (%s).",
           strerror(errno));
    lock_acquire(LOCK_THREAD_LIST);
    unlist(child);
    lock_release(LOCK_THREAD_LIST);
    destroy(child);
    return false;
}

Thread *thread_of_this_os_thread(void)
{
    return unlikely(scheduler != NULL) ? scheduler->current_thread() : thread_on_this_os_thread;
}

Thread *threads_first(void)
{
    return first_thread;
}

void threads_each(void (*visit)(Thread *thread, void *context), void *context)
{
    FOR_EACH_THREAD (thread)
        visit(thread, context);
}

Thread *thread_of_object(const Object *thread_object)
{
    return load_volatile((Thread *const *)((const char *)thread_object + KNOWN_OFFSET(Thread, eetop)));
}

int64_t thread_cpu_nanos(const Thread *thread, bool user_only)
{
    return os_thread_cpu_nanos(&thread->os, user_only);
}

void thread_visit_roots(Thread *thread, RefVisitor *visit, void *context)
{
    for (Ref *cell = thread->roots; cell < thread->roots_top; cell++)
        visit(cell, context);
    for (HeldLock *lock = thread->locks; lock < thread->locks_top; lock++)
        visit(&lock->object, context);
    visit(&thread->object, context);
    visit(&thread->mounted, context);
    visit(&thread->scoped_value_cache, context);
    visit(&thread->exception, context);
    visit(&thread->asynchronous_exception, context);
    visit(&thread->blocked_on, context);
}

/* Marsaglia's xorshift128, cut to the 31 bits that a header holds. */
static uint32_t draw_hash(Thread *self)
{
    uint32_t *state = self->hash_state, hash;
    do {
        uint32_t oldest = state[0] ^ state[0] << 11, newest = state[3];
        memmove(state, state + 1, 3 * sizeof *state);
        state[3] = newest ^ newest >> 19 ^ oldest ^ oldest >> 8;
        hash = state[3] & INT32_MAX;
    } while (hash == 0);
    return hash;
}

int32_t thread_identity_hash(Thread *self, Object *object)
{
    uint64_t header = load_relaxed(&object->header);
    for (;;) {
        uint32_t hash = header >> HEADER_HASH_SHIFT & INT32_MAX;
        if (likely(hash != 0))
            return (int32_t)hash;
        hash = draw_hash(self);
        if (run_state_compare_and_swap(self, &object->header, &header,
                                       header | (uint64_t)hash << HEADER_HASH_SHIFT))
            return (int32_t)hash;
    }
}
