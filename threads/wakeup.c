/* threads/wakeup.c: a thread's wake-up word, and the spinning that comes before a sleep.
 *
 * A sleep and wake-up through the kernel costs tens of microseconds, and threads that hand work to each other
 * often answer within one. So a thread first spins for about as long as the sleep would cost, yielding so
 * that its partner can have the processor. Each time that is in vain, it skips twice as many spins. */
#include "threads/wakeup.h"

#include "threads/internal.h"

enum { WAKEUP_NONE, WAKEUP_SENT, WAKEUP_ASLEEP };

#define SPIN_NANOS 40000
#define PAUSES_PER_YIELD 32
#define LARGEST_PENALTY 255

static bool was_sent(const Thread *self)
{
    return load_relaxed(&self->wakeup) == WAKEUP_SENT;
}

/* Returns whether the wake-up came in time for the spin to pay. */
static bool spin_until(Thread *self, int64_t end)
{
    do {
        for (unsigned i = 0; i < PAUSES_PER_YIELD; i++) {
            if (was_sent(self))
                return true;
            spin_pause();
        }
        os_yield();
    } while (!clock_has_passed(end));
    return false;
}

static void spin_if_promising(Thread *self, int64_t deadline)
{
    SpinHistory *history = &self->spin;
    if (!os_spinning_can_help())
        return;
    if (history->skips > 0) {
        history->skips--;
        return;
    }
    int64_t end = clock_deadline_after(SPIN_NANOS);
    if (spin_until(self, MIN_OF(end, deadline))) {
        history->penalty /= 2;
    } else {
        history->skips = history->penalty;
        history->penalty = MIN_OF(2 * history->penalty + 1, LARGEST_PENALTY);
    }
}

/* Returns whether it slept. */
static bool sleep_unless_sent(Thread *self, int64_t deadline)
{
    uint32_t word = WAKEUP_NONE;
    bool sleeps = compare_and_swap(&self->wakeup, &word, WAKEUP_ASLEEP);
    if (sleeps)
        os_wait(&self->wakeup, WAKEUP_ASLEEP, deadline);
    exchange(&self->wakeup, WAKEUP_NONE);
    return sleeps;
}

static void await(Thread *self, int64_t deadline, bool may_spin)
{
    safe_state_enter(self);
    if (may_spin)
        spin_if_promising(self, deadline);
    bool slept = sleep_unless_sent(self, deadline);
    safe_state_leave_unsuspended(self);
    self->events.kernel_sleeps += slept;
    self->events.wakeups_by_spinning += !slept;
}

static void obey_suspension(Thread *self)
{
    if (unlikely(load_relaxed(&self->state) & STATE_SUSPENDED))
        safepoint_poll(self);
}

void wakeup_await(Thread *self, int64_t deadline)
{
    await(self, deadline, true);
    obey_suspension(self);
}

void wakeup_await_without_spinning(Thread *self, int64_t deadline)
{
    await(self, deadline, false);
    obey_suspension(self);
}

void wakeup_await_unsuspended(Thread *self, int64_t deadline)
{
    await(self, deadline, true);
}

void wakeup_send(Thread *target)
{
    if (exchange(&target->wakeup, WAKEUP_SENT) == WAKEUP_ASLEEP)
        os_wake_one(&target->wakeup);
}
