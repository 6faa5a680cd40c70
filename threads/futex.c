/* threads/futex.c: sleeping on a word of memory (threads/os.h), with Linux's futex or with POSIX's condition
 * variables. Both leave errno alone, for native code reads it after calls into the VM that may have slept. */
#include "core/atomics.h"
#include "core/hash.h"
#include "threads/os.h"

#include <errno.h>
#include <time.h>

static struct timespec timespec_of(int64_t deadline)
{
    return (struct timespec){deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
}

#ifdef HAVE_FUTEX

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

static void futex(uint32_t *word, int operation, uint32_t value, const struct timespec *deadline)
{
    int saved = errno;
    syscall(SYS_futex, word, operation, value, deadline, NULL, FUTEX_BITSET_MATCH_ANY);
    errno = saved;
}

void os_wait(uint32_t *word, uint32_t expected, int64_t deadline)
{
    struct timespec until = timespec_of(deadline);
    futex(word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline == WAIT_FOREVER ? NULL : &until);
}

static void wake(uint32_t *word, uint32_t most)
{
    futex(word, FUTEX_WAKE_PRIVATE, most, NULL);
}

#else

#include <pthread.h>

/* It lives on the sleeper's C stack. */
typedef struct Sleeper {
    const uint32_t *word; /* NULL once it has been woken. */
    pthread_cond_t woken;
    struct Sleeper *next;
} Sleeper;

/* As in the kernel, a word's address picks a queue, and the word is compared under that queue's lock. */
typedef struct Queue {
    _Alignas(CACHE_LINE) pthread_mutex_t lock;
    Sleeper *first;
} Queue;

#define QUEUE_BITS 8
static Queue queues[1 << QUEUE_BITS] = {[0 ...(1 << QUEUE_BITS) - 1] = {.lock = PTHREAD_MUTEX_INITIALIZER}};

static Queue *queue_of(const uint32_t *word)
{
    return &queues[(uintptr_t)word * HASH_MULTIPLIER >> (64 - QUEUE_BITS)];
}

static Sleeper **link_to(Queue *queue, const Sleeper *sleeper)
{
    Sleeper **link = &queue->first;
    while (*link != sleeper)
        link = &(*link)->next;
    return link;
}

/* The caller holds the queue's lock. */
static void sleep_in(Queue *queue, const uint32_t *word, int64_t deadline)
{
    Sleeper sleeper = {.word = word};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&sleeper.woken, &attributes);
    pthread_condattr_destroy(&attributes);

    *link_to(queue, NULL) = &sleeper;
    struct timespec until = timespec_of(deadline);
    if (deadline == WAIT_FOREVER)
        pthread_cond_wait(&sleeper.woken, &queue->lock);
    else
        pthread_cond_timedwait(&sleeper.woken, &queue->lock, &until);
    *link_to(queue, &sleeper) = sleeper.next;
    pthread_cond_destroy(&sleeper.woken);
}

void os_wait(uint32_t *word, uint32_t expected, int64_t deadline)
{
    int saved = errno;
    Queue *queue = queue_of(word);
    pthread_mutex_lock(&queue->lock);
    if (load_volatile(word) == expected)
        sleep_in(queue, word, deadline);
    pthread_mutex_unlock(&queue->lock);
    errno = saved;
}

static void wake(uint32_t *word, uint32_t most)
{
    int saved = errno;
    Queue *queue = queue_of(word);
    pthread_mutex_lock(&queue->lock);
    for (Sleeper *sleeper = queue->first; sleeper != NULL && most > 0; sleeper = sleeper->next) {
        if (sleeper->word == word) {
            sleeper->word = NULL;
            pthread_cond_signal(&sleeper->woken);
            most--;
        }
    }
    pthread_mutex_unlock(&queue->lock);
    errno = saved;
}

#endif

void os_wake_one(uint32_t *word)
{
    wake(word, 1);
}

void os_wake_all(uint32_t *word)
{
    wake(word, INT32_MAX);
}
