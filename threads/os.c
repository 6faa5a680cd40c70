/* threads/os.c: threads/os.h on Linux, with pthreads and futexes. */
#include "threads/os.h"

#include "core/atomics.h"
#include "core/options.h"
#include "threads/scheduler.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? now.tv_sec * NANOS_PER_SECOND + now.tv_nsec : -1;
}

int64_t clock_real_nanos(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t clock_monotonic_nanos(void)
{
    return unlikely(scheduler != NULL) ? scheduler->read_clock(false) : clock_real_nanos();
}

int64_t clock_wall_nanos(void)
{
    return unlikely(scheduler != NULL) ? scheduler->read_clock(true) : read_clock(CLOCK_REALTIME);
}

int64_t clock_deadline_after(int64_t nanos)
{
    int64_t deadline;
    if (nanos == WAIT_FOREVER || __builtin_add_overflow(clock_monotonic_nanos(), nanos, &deadline))
        return WAIT_FOREVER;
    return deadline;
}

int64_t clock_nanos_of_millis(int64_t millis)
{
    /* One short of WAIT_FOREVER, because however long it is, it is a timed wait. */
    return millis > WAIT_FOREVER / NANOS_PER_MILLI ? WAIT_FOREVER - 1 : millis * NANOS_PER_MILLI;
}

bool clock_has_passed(int64_t deadline)
{
    return deadline != WAIT_FOREVER && clock_monotonic_nanos() >= deadline;
}

/* Native code reads errno after calls into the VM that may have slept or woken someone. */
static void futex(uint32_t *word, int operation, uint32_t value, const struct timespec *deadline)
{
    int saved = errno;
    syscall(SYS_futex, word, operation, value, deadline, NULL, FUTEX_BITSET_MATCH_ANY);
    errno = saved;
}

void os_wait(uint32_t *word, uint32_t expected, int64_t deadline)
{
    struct timespec until = {deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
    futex(word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline == WAIT_FOREVER ? NULL : &until);
}

void os_wake_one(uint32_t *word)
{
    futex(word, FUTEX_WAKE_PRIVATE, 1, NULL);
}

void os_wake_all(uint32_t *word)
{
    futex(word, FUTEX_WAKE_PRIVATE, INT32_MAX, NULL);
}

void os_yield(void)
{
    sched_yield();
}

bool os_spinning_can_help(void)
{
    return options.ActiveProcessorCount > 1;
}

enum { MUTEX_FREE, MUTEX_LOCKED, MUTEX_AWAITED };

void os_mutex_lock(OsMutex *mutex)
{
    uint32_t word = MUTEX_FREE;
    if (compare_and_swap(&mutex->word, &word, MUTEX_LOCKED))
        return;
    while (exchange(&mutex->word, MUTEX_AWAITED) != MUTEX_FREE)
        os_wait(&mutex->word, MUTEX_AWAITED, WAIT_FOREVER);
}

void os_mutex_unlock(OsMutex *mutex)
{
    if (exchange(&mutex->word, MUTEX_FREE) == MUTEX_AWAITED)
        os_wake_one(&mutex->word);
}

bool os_thread_start(void *(*entry)(void *), void *argument, size_t stack_size)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t handle;
    int error = pthread_attr_setstacksize(&attributes, stack_size);
    if (error == 0)
        error = pthread_create(&handle, &attributes, entry, argument);
    pthread_attr_destroy(&attributes);
    errno = error;
    return error == 0;
}

void os_thread_begin(OsThread *os, void *signal_stack, size_t size)
{
    stack_t ours = {.ss_sp = signal_stack, .ss_size = size}, before;
    os->owns_signal_stack = sigaltstack(&ours, &before) == 0;
    if (os->owns_signal_stack && (before.ss_flags & SS_DISABLE) == 0) {
        sigaltstack(&before, NULL);
        os->owns_signal_stack = false;
    }
    store_release(&os->id, gettid());
}

void os_thread_end(OsThread *os)
{
    if (os->owns_signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

char *os_thread_stack_end(void)
{
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return NULL;
    void *lowest = NULL;
    size_t size;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return lowest;
}

void os_thread_set_name(const char *name)
{
    char shortened[16] = {0}; /* The kernel's limit. */
    memcpy(shortened, name, strnlen(name, sizeof shortened - 1));
    pthread_setname_np(pthread_self(), shortened);
}

/* pthread_getcpuclockid has no clock for user time, and faults on a thread that ended without detaching. So
 * this spells out Linux's number for a thread's clock. */
int64_t os_thread_cpu_nanos(const OsThread *os, bool user_only)
{
    enum { COUNTS_USER_TIME = 1, COUNTS_ALL_TIME = 2, OF_ONE_THREAD = 4, ID_SHIFT = 3 };
    uint32_t id = (uint32_t)load_acquire(&os->id);
    if (id == 0)
        return 0;
    return read_clock(
        (clockid_t)(~id << ID_SHIFT | OF_ONE_THREAD | (user_only ? COUNTS_USER_TIME : COUNTS_ALL_TIME)));
}
