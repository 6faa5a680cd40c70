/* threads/os.h: all that threads ask of the operating system: to start, sleep, wake and tell the time.
 *
 * Nothing else in threads/ blocks for longer than a VM lock is held, so a scheduler that replaces these calls
 * decides every interleaving. */
#pragma once

#include "core/base.h"

/* As a duration or a deadline. */
#define WAIT_FOREVER INT64_MAX

int64_t clock_monotonic_nanos(void);
int64_t clock_wall_nanos(void);

/* The monotonic clock, even while threads/scheduler.h makes the two above virtual. */
int64_t clock_real_nanos(void);

/* These saturate at WAIT_FOREVER. A deadline is on the monotonic clock. */
int64_t clock_deadline_after(int64_t nanos);
int64_t clock_nanos_of_millis(int64_t millis);
bool clock_has_passed(int64_t deadline);

/* Sleeps while `*word` is `expected`, until it is woken or the deadline comes. It may return early. */
void os_wait(uint32_t *word, uint32_t expected, int64_t deadline);
void os_wake_one(uint32_t *word);
void os_wake_all(uint32_t *word);
void os_yield(void);

/* Whether the thread that a busy wait depends on can be running meanwhile. */
bool os_spinning_can_help(void);

/* Whether the call below exists. It acts as a full fence in every other thread, wherever that has got to. */
extern HIDDEN bool os_can_fence_others;
void os_fence_others(void);

/* A lock that may be held for long, and awaited only in the safe state. A zeroed one is free. */
typedef struct OsMutex {
    uint32_t word;
} OsMutex;

void os_mutex_lock(OsMutex *mutex);
void os_mutex_unlock(OsMutex *mutex);

typedef struct OsThread {
    int32_t id;        /* See system_thread_id; 0 until the thread runs. */
    int32_t cpu_clock; /* A clockid_t; CLOCK_REALTIME if the thread has none. */
    bool owns_signal_stack;
} OsThread;

/* Returns false, with errno set, if the OS refuses. */
bool os_thread_start(void *(*entry)(void *), void *argument, size_t stack_size);

/* Describes the calling OS thread in `os`, and lends it a stack for signal handlers unless it has one. */
void os_thread_begin(OsThread *os, void *signal_stack, size_t size);
void os_thread_end(OsThread *os);

/* The lowest address of the calling OS thread's stack, or NULL if that is unknown. */
char *os_thread_stack_end(void);

/* Names the calling OS thread for ps, top and debuggers. */
void os_thread_set_name(const char *name);
int64_t os_thread_cpu_nanos(const OsThread *os, bool user_only);
