/* threads/os.c: threads/os.h on pthreads. threads/futex.c has the sleeping and waking. */
#include "threads/os.h"

#include "core/atomics.h"
#include "core/options.h"
#include "core/system.h"
#include "threads/scheduler.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#ifdef HAVE_MEMBARRIER
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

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

void os_yield(void)
{
    sched_yield();
}

bool os_spinning_can_help(void)
{
    return options.ActiveProcessorCount > 1;
}

bool os_can_fence_others;

#ifdef HAVE_MEMBARRIER
/* This takes milliseconds once the process has a second thread, and the launcher loads the VM before that. */
static __attribute__((constructor)) void ask_to_fence_others(void)
{
    os_can_fence_others = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0) == 0;
}
#endif

void os_fence_others(void)
{
#ifdef HAVE_MEMBARRIER
    long status = syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0);
    vm_check(status == 0);
#endif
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
    clockid_t clock;
    os->cpu_clock = pthread_getcpuclockid(pthread_self(), &clock) == 0 ? clock : CLOCK_REALTIME;
    store_release(&os->id, system_thread_id());
}

void os_thread_end(OsThread *os)
{
    if (os->owns_signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

char *os_thread_stack_end(void)
{
    void *lowest = NULL;
#ifdef HAVE_PTHREAD_GETATTR_NP
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return NULL;
    size_t size;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
#endif
    return lowest;
}

void os_thread_set_name(const char *name)
{
#ifdef HAVE_PTHREAD_SETNAME_NP
    char shortened[16] = {0}; /* The kernel's limit. */
    memcpy(shortened, name, strnlen(name, sizeof shortened - 1));
    pthread_setname_np(pthread_self(), shortened);
#endif
}

int64_t os_thread_cpu_nanos(const OsThread *os, bool user_only)
{
    if (load_acquire(&os->id) == 0)
        return 0;
    clockid_t clock = os->cpu_clock;
    if (clock == CLOCK_REALTIME)
        return -1;
#ifdef HAVE_USER_TIME_CLOCKS
    enum { COUNTS_USER_TIME = 1, WHAT_IT_COUNTS = 3 }; /* The low bits of Linux's number for a CPU clock. */
    if (user_only)
        clock = (clock & ~WHAT_IT_COUNTS) | COUNTS_USER_TIME;
#endif
    return read_clock(clock);
}
