/* threads/status.c: a thread's status and interrupt flag, which live in its java.lang.Thread. */
#include "threads/status.h"

#include "core/jdk/thread_fields.h"
#include "core/run_state.h"
#include "threads/error.h"

#define STATUS_WAITING_BIT 0x080

static bool timing_contention;

static void *field_of(const Thread *thread, size_t offset)
{
    return (char *)ref_decode_nonnull(thread->object) + offset;
}

static WaitTotals *totals_for(Thread *thread, uint32_t status)
{
    if (status == STATUS_BLOCKED)
        return &thread->blocked;
    return status & STATUS_WAITING_BIT ? &thread->waited : NULL;
}

void status_set(Thread *self, Thread *thread, ThreadStatus status)
{
    if (thread->status == status)
        return;
    WaitTotals *ending = totals_for(thread, thread->status), *beginning = totals_for(thread, status);
    if (ending != NULL && ending->since != 0) {
        ending->nanos = wait_totals_nanos(ending);
        ending->since = 0;
    }
    if (beginning != NULL) {
        beginning->count++;
        if (threads_contention_is_timed())
            beginning->since = clock_monotonic_nanos();
    }
    thread->status = status;
    char *fields = thread->object == 0 ? NULL : (char *)thread_fields(ref_decode_nonnull(thread->object));
    if (fields != NULL)
        run_state_store(self, (uint32_t *)(fields + THREAD_FIELD(threadStatus)), status);
    PROBE(status_changed, thread);
}

void threads_time_contention(bool enabled)
{
    store_relaxed(&timing_contention, enabled);
}

bool threads_contention_is_timed(void)
{
    return load_relaxed(&timing_contention);
}

int64_t wait_totals_nanos(const WaitTotals *totals)
{
    return totals->nanos + (totals->since == 0 ? 0 : clock_monotonic_nanos() - totals->since);
}

bool status_is_interrupted(const Thread *self)
{
    return self->object != 0 && load_volatile((uint8_t *)field_of(self, KNOWN_OFFSET(Thread, interrupted)));
}

void status_set_interrupted(Thread *self, Thread *thread, bool interrupted)
{
    run_state_store(self, (uint8_t *)field_of(thread, KNOWN_OFFSET(Thread, interrupted)), interrupted);
    fence_full();
}

bool status_throw_if_interrupted(Thread *self, const char *message)
{
    if (!status_is_interrupted(self))
        return false;
    /* Seeing an interrupt is ordered after sending it (JLS 17.4.4). */
    PROBE(access, self,
          &(HeapAccess){ref_decode(self->object), KNOWN_OFFSET(Thread, interrupted), 1, ACCESS_VOLATILE,
                        .reads = true});
    status_set_interrupted(self, self, false);
    if (self->asynchronous_exception != 0) { /* The interrupt came from Thread.stop. */
        throw_object(self, ref_decode(self->asynchronous_exception));
        self->asynchronous_exception = 0;
    } else if (message == NULL) {
        throw_plain(self, ERROR_InterruptedException);
    } else {
        throw_new(self, ERROR_InterruptedException, "%s", message);
    }
    return true;
}
