/* gc/collect/roots.c: one part for each thread, and a last one for the global roots. */
#include "gc/collect/roots.h"

#include "core/scratch.h"
#include "gc/spaces.h"
#include "threads/monitor.h"
#include "threads/virtual_waiters.h"

static VECTOR(Thread *) stopped_threads;

static void list_thread(Thread *thread, void *context)
{
    vector_push(&stopped_threads, thread);
}

size_t roots_divide(void)
{
    stopped_threads.count = 0;
    threads_each(list_thread, NULL);
    return stopped_threads.count + 1;
}

void roots_visit_part(size_t part, RootPurpose purpose, RefVisitor *visit, void *context)
{
    if (part < stopped_threads.count) {
        thread_visit_roots(stopped_threads.items[part], visit, context);
        heap.hooks.visit_frames(stopped_threads.items[part], purpose == ROOTS_FOR_MARKING, visit, context);
    } else {
        visit(&heap.pending_references, context);
        virtual_waiters_visit_roots(visit, context);
        heap.hooks.visit_global_roots(purpose != ROOTS_FOR_YOUNG, visit, context);
    }
}

void roots_sweep_weak(bool full, WeakResolver *resolve)
{
    monitors_sweep(resolve, NULL);
    heap.hooks.sweep_weak_roots(full, resolve, NULL);
}
