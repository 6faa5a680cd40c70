/* runtime/compiler/samples.c: sampling the calls of compiled code, in bursts. */
#include "runtime/compiler/samples.h"

#include "core/lock.h"
#include "core/options.h"
#include "runtime/compiler/queue.h"
#include "threads/safepoint.h"

#define BURST_POLLS 200
#define SHORTEST_INTERVAL (5 * NANOS_PER_MILLI)
#define LONGEST_BUSY_INTERVAL (50 * NANOS_PER_MILLI)
#define LONGEST_INTERVAL (2000 * NANOS_PER_MILLI)
#define NANOS_PER_THREAD 5000 /* A burst looks at every thread, so with many it must be rare. */

/* In samples. Code gets its table of edges only after the first few, and -Xstress:deopt divides the rest. */
#define UNRECORDED_SAMPLES 32
#define SAMPLES_TO_PROMOTE 480
#define SAMPLES_PER_EDGE 12
#define NODES_PER_SAMPLE 40
#define STRESS_HASTE 12U

static int32_t polls_left;
static bool has_seen_call;
static int64_t interval = SHORTEST_INTERVAL; /* Only the compiler's thread uses it. */

typedef struct Census {
    const Thread *sampler;
    int64_t threads, running;
} Census;

static void interrupt(Thread *thread, void *context)
{
    Census *census = context;
    census->threads++;
    if (thread != census->sampler && load_relaxed(&thread->state) == 0) {
        census->running++;
        safepoint_request_poll(thread);
    }
}

/* Bursts become rarer with time, and quickly so if the program is idle or only loops. */
int64_t samples_begin_burst(Thread *self)
{
    bool saw_only_loops = !exchange(&has_seen_call, false);
    saw_only_loops &= exchange(&polls_left, BURST_POLLS) <= 0;
    Census census = {.sampler = self};
    lock_acquire(LOCK_THREAD_LIST);
    threads_each(interrupt, &census);
    lock_release(LOCK_THREAD_LIST);
    if (census.running == 0 || saw_only_loops)
        interval = MIN_OF(interval + interval / 8, LONGEST_INTERVAL);
    else
        interval = MIN_OF(interval + interval / 64, LONGEST_BUSY_INTERVAL);
    return MAX_OF(interval, census.threads * NANOS_PER_THREAD);
}

void samples_hurry(void)
{
    interval = MAX_OF(interval - interval / 32, SHORTEST_INTERVAL);
}

void samples_go_on(Thread *self)
{
    int32_t left = load_relaxed(&polls_left);
    if (left <= 0)
        return;
    store_relaxed(&polls_left, left - 1);
    safepoint_request_poll(self);
}

static uint32_t bump(uint32_t *counter)
{
    uint32_t count = load_relaxed(counter) + 1;
    store_relaxed(counter, count);
    return count;
}

static CallEdges *edges_of(Compiled *compiled)
{
    CallEdges *edges = load_acquire(&compiled->edges);
    if (edges != NULL)
        return edges;
    CallEdges *made = arena_allocate(&compiled->code->method->holder->space->state, sizeof(CallEdges));
    return compare_and_swap(&compiled->edges, &edges, made) ? made : edges;
}

void samples_inherit(Compiled *compiled, const CallEdge *edges, size_t count)
{
    for (size_t index = 0; index < MIN_OF(count, MOST_EDGES / 2); index++)
        edges_of(compiled)->items[index] = edges[index];
}

static void count_edge(CallEdges *edges, CallEdge seen)
{
    CallEdge *rarest = edges->items;
    for (CallEdge *edge = edges->items; edge != edges->items + MOST_EDGES; edge++) {
        if (edge->callee == seen.callee && edge->origin.scope == seen.origin.scope &&
            edge->origin.bci == seen.origin.bci) {
            edge->count++;
            edge->receiver_count += edge->receiver == seen.receiver;
            return;
        }
        rarest = edge->count < rarest->count ? edge : rarest;
    }
    *rarest = seen;
}

static uint32_t receiver_index(const Thread *self, const Code *code, const void *pc)
{
    return site_at(code, pc)->kind == SITE_SELECTING_CALL
               ? object_class_index(slot_object(self->arguments[0]))
               : 0;
}

static unsigned haste(void)
{
    return options.StressDeoptimization ? STRESS_HASTE : 1;
}

void samples_note_call(const Thread *self, const Frame *callee_frame, const Method *callee)
{
    const Frame *frame = frame_caller(callee_frame);
    if (load_relaxed(&polls_left) <= 0 || !frame_is_compiled(frame))
        return;
    store_relaxed(&has_seen_call, true);
    Compiled *called = (Compiled *)compiled_for_calls(callee);
    if (called != NULL)
        bump(&called->sampled_entries);
    const Code *code = frame_code(frame);
    Compiled *caller = code->compiled;
    if ((called != NULL && called->nodes > MOST_SAMPLED_NODES) || caller->entry.bci != NO_LOOP ||
        load_relaxed(&caller->standing) != STANDING_CURRENT)
        return;

    uint32_t samples = bump(&caller->sampled_calls);
    if (samples <= UNRECORDED_SAMPLES)
        return;
    const InstructionInfo *info = code_info(code, callee_frame->caller_pc);
    count_edge(edges_of(caller), (CallEdge){{info->scope, info->bci},
                                            metadata_offset(callee),
                                            1,
                                            receiver_index(self, code, callee_frame->caller_pc),
                                            1});
    unsigned promotions = load_relaxed(&code->method->profile->compiler->promotions);
    if (samples == SAMPLES_TO_PROMOTE / haste() << (2 * promotions))
        queue_promote(code->method);
}

float samples_needed(uint32_t nodes)
{
    return (SAMPLES_PER_EDGE + (float)nodes / NODES_PER_SAMPLE) / (float)haste();
}
