/* threads/sole_locker.c: appointing and dismissing the sole locker.
 *
 * Nothing watches the other threads beforehand. An appointment that ends too soon to have paid for its stops
 * just puts the next one further off, so the stops of a program that locks on many threads soon
 * become rare. */
#include "threads/sole_locker.h"

#include "threads/internal.h"

/* An appointment has paid if it lasted this many times as long as stopping the world for it took. */
#define STOPS_TO_PAY 200
#define LEAST_STOP_NANOS 20000

#define BACKOFF_FACTOR 8
#define MOST_ROUNDS 32768

Thread *sole_locker;

/* Completed by any thread since the last of those stops. */
static size_t rounds;

/* These change while the world is stopped. */
static size_t rounds_needed = 1;
static int64_t pays_at;

static void back_off(void)
{
    rounds_needed = MIN_OF(BACKOFF_FACTOR * rounds_needed, MOST_ROUNDS);
}

/* A virtual thread that is unmounting to wait for a monitor may meet a safepoint before it inflates that. */
static bool another_carries_virtual_thread(const Thread *self)
{
    FOR_EACH_THREAD (thread) {
        if (thread != self && thread->mounted != 0)
            return true;
    }
    return false;
}

static void appoint(Thread *self)
{
    int64_t start = clock_monotonic_nanos();
    world_stop(self, "AppointSoleLocker");
    if (load_acquire(&sole_locker) != NULL || another_carries_virtual_thread(self)) {
        back_off();
    } else {
        int64_t now = clock_monotonic_nanos();
        pays_at = now + STOPS_TO_PAY * MAX_OF(now - start, LEAST_STOP_NANOS);
        store_relaxed(&sole_locker, self);
    }
    rounds = 0;
    world_resume(self);
}

static void dismiss(Thread *self)
{
    world_stop(self, "DismissSoleLocker");
    if (exchange(&sole_locker, NULL) != NULL) {
        if (clock_has_passed(pays_at))
            rounds_needed = MAX_OF(rounds_needed / 2, 1);
        else
            back_off();
    }
    rounds = 0;
    world_resume(self);
}

void sole_locker_reconsider(Thread *self)
{
    if (self->lock_swaps >= LOCK_SWAPS_PER_ROUND) {
        self->lock_swaps = 0;
        if (counter_add(&rounds, 1) + 1 == rounds_needed)
            appoint(self);
    }
    const Thread *sole = load_acquire(&sole_locker);
    if (sole != NULL && sole != self)
        dismiss(self);
}

void sole_locker_resign(Thread *self)
{
    compare_and_swap(&sole_locker, &self, NULL);
}
