/* threads/unblocker.c: the queue of heirs, and when to wake the unblocker. Lock: LOCK_UNBLOCKED. */
#include "threads/unblocker.h"

#include "core/lock.h"
#include "core/scratch.h"
#include "threads/wakeup.h"

#include <string.h>

#define DOZE_NANOS 500000
#define LONG_WAIT_NANOS 100000
#define PROMPT_WAKEUPS 256

/* Those from `first` on are waiting. */
static VECTOR(Ref) heirs;
static size_t first, waiting;

static Thread *unblocker;
static bool is_dozing;
static bool any_was_left; /* For a carrier, since the unblocker last went to sleep. */
static int64_t left_at;   /* When the oldest was, or 0. */
static unsigned prompt_wakeups;

static void append(Ref heir)
{
    if (first > waiting) {
        memmove(heirs.items, heirs.items + first, sizeof(Ref) * waiting);
        heirs.count = waiting;
        first = 0;
    }
    vector_push(&heirs, heir);
    store_relaxed(&waiting, waiting + 1);
}

void unblocker_add(Thread *self, Ref heir)
{
    lock_acquire(LOCK_UNBLOCKED);
    bool is_left = self->virtual_mount != NULL && prompt_wakeups == 0;
    prompt_wakeups -= prompt_wakeups != 0;
    any_was_left |= is_left;
    if (is_left && waiting == 0)
        left_at = clock_monotonic_nanos();
    append(heir);
    Thread *sleeper = is_left && is_dozing ? NULL : unblocker;
    lock_release(LOCK_UNBLOCKED);
    if (sleeper != NULL)
        wakeup_send(sleeper);
}

Ref unblocker_take(void)
{
    if (load_relaxed(&waiting) == 0)
        return 0;
    Ref heir = 0;
    lock_acquire(LOCK_UNBLOCKED);
    if (waiting != 0) {
        heir = heirs.items[first++];
        store_relaxed(&waiting, waiting - 1);
        if (left_at != 0 && clock_has_passed(left_at + LONG_WAIT_NANOS))
            prompt_wakeups = PROMPT_WAKEUPS;
        left_at = 0;
    }
    lock_release(LOCK_UNBLOCKED);
    return heir;
}

void unblocker_await(Thread *self)
{
    lock_acquire(LOCK_UNBLOCKED);
    unblocker = self;
    bool sleeps = waiting == 0, dozes = is_dozing = any_was_left;
    any_was_left = false;
    lock_release(LOCK_UNBLOCKED);
    if (sleeps && dozes)
        wakeup_await_without_spinning(self, clock_deadline_after(DOZE_NANOS));
    else if (sleeps)
        wakeup_await(self, WAIT_FOREVER);
}

void unblocker_visit_roots(RefVisitor *visit, void *context)
{
    for (size_t i = first; i < heirs.count; i++)
        visit(&heirs.items[i], context);
}
