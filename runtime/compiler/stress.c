/* runtime/compiler/stress.c: the thread behind -Xstress:deopt. */
#include "runtime/compiler/stress.h"

#include "runtime/compiler/compiled.h"
#include "threads/safepoint.h"
#include "threads/wakeup.h"

#define TICK_NANOS (NANOS_PER_MILLI / 5)
#define TICKS_PER_STOP 25

/* Each stop invalidates this many methods, on average. */
#define INVALIDATED_PER_STOP 2

int32_t stress_choice;

uint32_t stress_random(uint32_t limit)
{
    static uint64_t sequence;
    uint64_t bits = (fetch_add(&sequence, 1) + (uint64_t)clock_real_nanos()) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(bits >> 32) % limit;
}

void stress_notice_trap(void)
{
    store_relaxed(&stress_choice, 0);
}

static bool is_unlucky(const Compiled *compiled)
{
    return stress_random((uint32_t)compiled_count() + 16) < INVALIDATED_PER_STOP;
}

static void evict_waiting_frame(Thread *thread, void *context)
{
    thread->must_leave_code |= thread->frame != NULL && frame_is_compiled(thread->frame);
}

static void *run_stress(void *argument)
{
    Thread *self = argument;
    thread_attach(self);
    os_thread_set_name("Deoptimiser");
    for (unsigned tick = 1;; tick++) {
        wakeup_await_without_spinning(self, clock_deadline_after(TICK_NANOS));
        store_relaxed(&stress_choice, 1 + (int32_t)stress_random(STRESS_CHOICES));
        if (tick % TICKS_PER_STOP == 0) {
            world_stop(self, "Deoptimize");
            compiled_invalidate(is_unlucky, "-Xstress:deopt");
            threads_each(evict_waiting_frame, NULL);
            world_resume(self);
            compiled_reclaim(self);
        }
    }
    return NULL;
}

void stress_start(void)
{
    Thread *thread = thread_create(0);
    vm_check(thread != NULL && os_thread_start(run_stress, thread, MIB));
}
