/* core/lock.c: the VM's ranked locks, as pthread mutexes that spin briefly before they sleep. */
#include "core/lock.h"

#include "core/atomics.h"

#include <pthread.h>
#include <time.h>

typedef struct Stripe {
    _Alignas(CACHE_LINE) pthread_mutex_t mutex;
    LockStatistics statistics; /* Guarded by `mutex`, like `held_since`. */
    uint64_t held_since;
} Stripe;

#define VM_LOCK(id, stripes, name)                                                        \
    _Static_assert(((stripes) & ((stripes)-1)) == 0, "a mask picks the stripe of " name); \
    static Stripe stripes_of_##id[stripes] = {[0 ...(stripes) - 1] = {.mutex = PTHREAD_MUTEX_INITIALIZER}};
#include "core/locks.def"

static const struct {
    Stripe *stripes;
    uint32_t count;
    const char *name;
} locks[LOCK_COUNT] = {
#define VM_LOCK(id, stripes, name) {stripes_of_##id, stripes, name},
#include "core/locks.def"
};

bool lock_statistics_enabled;

#ifdef HEDDLE_DEBUG
/* No holder switches to another Java thread, so the locks held belong to the OS thread. */
static _Thread_local uint64_t held_ranks;

static void rank_enter(LockId lock)
{
    if (held_ranks >> lock != 0)
        vm_fatal("took the lock \"%s\" while holding \"%s\"", locks[lock].name,
                 locks[63 - __builtin_clzll(held_ranks)].name);
    held_ranks |= UINT64_C(1) << lock;
}

static void rank_leave(LockId lock)
{
    vm_check(held_ranks & UINT64_C(1) << lock);
    held_ranks &= ~(UINT64_C(1) << lock);
}

void lock_assert_none_held(void)
{
    if (held_ranks != 0)
        vm_fatal("reached a safepoint while holding the lock \"%s\"",
                 locks[__builtin_ctzll(held_ranks)].name);
}
#else
static void rank_enter(LockId lock)
{
}

static void rank_leave(LockId lock)
{
}

void lock_assert_none_held(void)
{
}
#endif

uint64_t lock_statistics_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* These locks are held briefly, so a short spin usually saves a sleep. */
static NOINLINE void acquire_contended(Stripe *stripe)
{
    for (unsigned pauses = 1; pauses <= 64; pauses *= 2) {
        for (unsigned i = 0; i < pauses; i++)
            spin_pause();
        if (pthread_mutex_trylock(&stripe->mutex) == 0)
            return;
    }
    pthread_mutex_lock(&stripe->mutex);
}

static COLD void acquire_and_count(Stripe *stripe)
{
    if (pthread_mutex_trylock(&stripe->mutex) == 0) {
        stripe->held_since = lock_statistics_now();
    } else {
        uint64_t start = lock_statistics_now();
        acquire_contended(stripe);
        stripe->held_since = lock_statistics_now();
        stripe->statistics.contended++;
        stripe->statistics.wait_nanos += stripe->held_since - start;
    }
    stripe->statistics.acquisitions++;
}

static void stripe_acquire(Stripe *stripe)
{
    if (unlikely(lock_statistics_enabled))
        acquire_and_count(stripe);
    else if (pthread_mutex_trylock(&stripe->mutex) != 0)
        acquire_contended(stripe);
}

static void stripe_release(Stripe *stripe)
{
    if (unlikely(lock_statistics_enabled))
        stripe->statistics.hold_nanos += lock_statistics_now() - stripe->held_since;
    pthread_mutex_unlock(&stripe->mutex);
}

void lock_acquire_stripe(LockId lock, uint32_t hash)
{
    rank_enter(lock);
    stripe_acquire(&locks[lock].stripes[hash & (locks[lock].count - 1)]);
}

void lock_release_stripe(LockId lock, uint32_t hash)
{
    stripe_release(&locks[lock].stripes[hash & (locks[lock].count - 1)]);
    rank_leave(lock);
}

void lock_acquire(LockId lock)
{
    rank_enter(lock);
    for (uint32_t i = 0; i < locks[lock].count; i++)
        stripe_acquire(&locks[lock].stripes[i]);
}

void lock_release(LockId lock)
{
    for (uint32_t i = locks[lock].count; i-- > 0;)
        stripe_release(&locks[lock].stripes[i]);
    rank_leave(lock);
}

LockStatistics lock_statistics(LockId lock)
{
    LockStatistics total = {0};
    for (uint32_t i = 0; i < locks[lock].count; i++) {
        Stripe *stripe = &locks[lock].stripes[i];
        pthread_mutex_lock(&stripe->mutex);
        total.acquisitions += stripe->statistics.acquisitions;
        total.contended += stripe->statistics.contended;
        total.wait_nanos += stripe->statistics.wait_nanos;
        total.hold_nanos += stripe->statistics.hold_nanos;
        pthread_mutex_unlock(&stripe->mutex);
    }
    return total;
}

const char *lock_name(LockId lock)
{
    return locks[lock].name;
}
