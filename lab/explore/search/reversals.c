/* lab/explore/search/reversals.c: finding the pairs of steps whose other order must be searched too.
 *
 * This is source-DPOR (Abdulla, Aronis, Jonsson and Sagonas, 2014). Two conflicting steps race if nothing
 * else orders them. To reverse them, the node before the first must try a thread that can start what lies
 * between them and does not depend on the first. */
#include "core/hash.h"
#include "core/vm.h"
#include "lab/explore/search/tree.h"

#include <stdlib.h>

#define NO_STEP (-1)

/* For each thread, one more than the number of its last step that precedes. */
typedef struct StepClock {
    uint16_t after[TREE_THREAD_LIMIT];
} StepClock;

/* The steps that a further event on a location would conflict with. */
typedef struct History {
    Location location;
    uint32_t analysis;
    int32_t written, acquired;
    int32_t newest_read; /* In `reads`; those since `written` are linked. */
} History;

typedef struct Read {
    int32_t step, older;
} Read;

static struct {
    TreePath *path;
    const Run *run;
    uint32_t number;
    VECTOR(StepClock) clocks; /* By step. */
    VECTOR(Read) reads;
    History *histories;
    size_t history_count;
    int32_t last_step[TREE_THREAD_LIMIT];
    int32_t barrier; /* Time advanced before this step, so nothing races across it. */
    bool has_interrupts;
} analysis;

static History *history_of(Location location)
{
    size_t mask = analysis.history_count - 1, place = hash_of_word(location) & mask;
    while (analysis.histories[place].analysis == analysis.number &&
           analysis.histories[place].location != location)
        place = (place + 1) & mask;
    if (analysis.histories[place].analysis != analysis.number)
        analysis.histories[place] = (History){location, analysis.number, NO_STEP, NO_STEP, NO_STEP};
    return &analysis.histories[place];
}

static unsigned thread_of(int32_t step)
{
    return analysis.run->steps.items[step].thread;
}

static bool precedes(int32_t step, const StepClock *clock)
{
    return clock->after[thread_of(step)] > step;
}

static void join_step(StepClock *clock, int32_t step)
{
    for (unsigned thread = 0; step != NO_STEP && thread < TREE_THREAD_LIMIT; thread++)
        clock->after[thread] = MAX_OF(clock->after[thread], analysis.clocks.items[step].after[thread]);
}

static bool only_reads(EventKind kind)
{
    return !events_conflict(&(Event){.location = 1, .kind = kind},
                            &(Event){.location = 1, .kind = EVENT_READ});
}

/* A step that comes after the analysed ones: the next, or one somewhere in the future. */
typedef struct Later {
    Actors actor;
    const StepClock *clock; /* Of its thread so far. */
    bool is_next;
} Later;

static bool follows_any(const StepClock *clock, const int32_t *first_steps, uint64_t threads)
{
    for (; threads != 0; threads &= threads - 1) {
        if (precedes(first_steps[__builtin_ctzll(threads)], clock))
            return true;
    }
    return false;
}

static void reverse(int32_t earlier, const Later *later)
{
    if (earlier < analysis.barrier || precedes(earlier, later->clock))
        return;
    Actors initials = 0;
    /* The threads with a step between the two that does not follow from `earlier`. */
    uint64_t independent = 0;
    int32_t first_steps[TREE_THREAD_LIMIT];
    for (int32_t step = earlier + 1; step < (int32_t)analysis.clocks.count; step++) {
        const StepClock *clock = &analysis.clocks.items[step];
        unsigned thread = thread_of(step);
        if ((independent >> thread & 1) != 0 || precedes(earlier, clock))
            continue;
        if (!follows_any(clock, first_steps, independent))
            initials |= (Actors)1 << analysis.path->items[step].actor;
        independent |= UINT64_C(1) << thread;
        first_steps[thread] = step;
    }

    /* Which steps lead up to one in the future is not known, so any thread might be the one to start. */
    TreeNode *node = &analysis.path->items[earlier];
    if (independent == 0)
        initials = later->is_next ? later->actor : 0;
    if ((initials & node->enabled) == 0)
        node->wanted |= independent == 0 && later->is_next ? 0 : node->enabled;
    else if ((initials & (node->wanted | node->asleep)) == 0)
        node->wanted |= (Actors)1 << first_actor(initials & node->enabled);
}

static void find_races(Touch touch, const Later *later)
{
    if (touch.kind == EVENT_EXIT) {
        for (unsigned thread = 0; thread < TREE_THREAD_LIMIT; thread++)
            reverse(analysis.last_step[thread], later);
        return;
    }
    /* These cannot come before what they follow. A join can, if an interrupt ends it. */
    if (touch.location == 0 || touch.kind == EVENT_BEGIN || touch.kind == EVENT_UNLOCK ||
        touch.kind == EVENT_WAIT || touch.kind == EVENT_NOTIFY ||
        (touch.kind == EVENT_JOIN && !analysis.has_interrupts))
        return;

    const History *history = history_of(touch.location);
    bool acquires = touch.kind == EVENT_LOCK || touch.kind == EVENT_WAKE ||
                    location_offset(touch.location) == PART_INITIALIZATION;
    reverse(acquires ? history->acquired : history->written, later);
    for (int32_t read = history->newest_read; read != NO_STEP && !only_reads(touch.kind);
         read = analysis.reads.items[read].older)
        reverse(analysis.reads.items[read].step, later);
}

static void record_event(const Event *event, int32_t step, StepClock *clock)
{
    if (event->location == 0)
        return;
    History *history = history_of(event->location);
    if (history->written != step)
        join_step(clock, history->written);
    if (only_reads(event->kind)) {
        vector_push(&analysis.reads, (Read){step, history->newest_read});
        history->newest_read = (int32_t)analysis.reads.count - 1;
        return;
    }
    for (int32_t read = history->newest_read; read != NO_STEP; read = analysis.reads.items[read].older) {
        if (analysis.reads.items[read].step != step)
            join_step(clock, analysis.reads.items[read].step);
    }
    history->written = step;
    history->newest_read = NO_STEP;
    if (event->kind == EVENT_LOCK || event->kind == EVENT_WAKE || event->kind == EVENT_INITIALIZE)
        history->acquired = step;
    analysis.has_interrupts |=
        event->kind == EVENT_WRITE && location_offset(event->location) == KNOWN_OFFSET(Thread, interrupted);
}

/* A thread that has not run yet still follows the step that started it. */
static StepClock clock_of_thread(unsigned thread)
{
    StepClock clock = {0};
    join_step(&clock, analysis.last_step[thread]);
    return clock;
}

static void analyze_step(int32_t number, bool is_new, bool others_remain)
{
    const Step *step = &analysis.run->steps.items[number];
    const Event *first = analysis.run->events.items + step->first_event,
                *end = first + run_step_length(analysis.run, (size_t)number);
    if (step->follows_timeout)
        analysis.barrier = number;
    StepClock clock = clock_of_thread(step->thread);
    Later later = {actor_of(step->thread, step->is_spurious), &clock, true};
    for (const Event *event = first; is_new && event < end; event++) {
        if (event->kind != EVENT_EXIT || others_remain)
            find_races((Touch){event->location, 0, event->kind}, &later);
    }
    if (is_new && run_step_precedes_timeout(analysis.run, (size_t)number))
        find_races((Touch){.kind = EVENT_EXIT}, &later);
    for (const Event *event = first; event < end; event++) {
        record_event(event, number, &clock);
        if (event->kind == EVENT_START && event->value.i < TREE_THREAD_LIMIT)
            analysis.last_step[event->value.i] = number;
    }
    clock.after[step->thread] = (uint16_t)(number + 1);
    vector_push(&analysis.clocks, clock);
    analysis.last_step[step->thread] = number;
}

static void begin_analysis(TreePath *path, const Run *run, size_t locations)
{
    if (analysis.history_count < 2 * locations) {
        free(analysis.histories);
        analysis.history_count = (size_t)4 << (63 - __builtin_clzll(locations));
        analysis.histories = native_allocate(sizeof(History) * analysis.history_count);
    }
    analysis.path = path;
    analysis.run = run;
    analysis.number++;
    analysis.clocks.count = analysis.reads.count = 0;
    analysis.barrier = 0;
    analysis.has_interrupts = false;
    for (unsigned thread = 0; thread < TREE_THREAD_LIMIT; thread++)
        analysis.last_step[thread] = NO_STEP;
}

void find_reversals(TreePath *path, const Run *run, size_t first_new, const Touches *later)
{
    begin_analysis(path, run, run->events.count + later->all.count + 1);
    for (size_t step = 0; step < path->count; step++)
        analyze_step((int32_t)step, step >= first_new, later->all.count != 0);

    for (size_t step = 0; later->is_unknown && step < path->count; step++)
        path->items[step].wanted |= path->items[step].enabled;
    for (const Touch *touch = later->all.items; touch != later->all.items + later->all.count; touch++)
        analysis.has_interrupts |= touch->kind == EVENT_WRITE &&
                                   location_offset(touch->location) == KNOWN_OFFSET(Thread, interrupted);
    for (const Touch *touch = later->all.items; touch != later->all.items + later->all.count; touch++) {
        StepClock clock = clock_of_thread(touch->actor % TREE_THREAD_LIMIT);
        find_races(*touch, &(Later){(Actors)1 << touch->actor, &clock, false});
    }
}
