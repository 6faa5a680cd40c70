/* lab/explore/search/shrink.c: removing switches from a failing schedule.
 *
 * A schedule is a list of turns. Each attempt joins two turns of one thread, by moving one to the other, and
 * is kept if the run fails in the same way and is simpler. Turns that can no longer be taken are
 * passed over. */
#include "lab/explore/search/shrink.h"

#include "core/class.h"
#include "lab/explore/search/exhaustive.h"

#include <stdlib.h>

#define SHRINKING_NANOS (2 * NANOS_PER_SECOND)

typedef struct Turn {
    uint64_t thread_name;
    uint32_t steps;
    bool is_spurious;
} Turn;

typedef VECTOR(Turn) Turns;

typedef struct Schedule {
    Turns turns;
    Choices choices, values;
    size_t cost;
} Schedule;

typedef struct Follower {
    Chooser chooser;
    Turns turns;
    const Choices *values;
    Choices values_taken;
    size_t turn;
    uint32_t steps_taken;
} Follower;

static unsigned find_named(const Run *run, const ThreadIndex *threads, unsigned count, uint64_t name)
{
    for (unsigned index = 0; index < count; index++) {
        if (run->threads[threads[index]].name == name)
            return threads[index];
    }
    return ABANDON_RUN;
}

static unsigned follow_turns(Chooser *chooser, const Run *run)
{
    Follower *follower = (Follower *)chooser;
    for (; follower->turn < follower->turns.count; follower->turn++, follower->steps_taken = 0) {
        const Turn *turn = &follower->turns.items[follower->turn];
        unsigned thread = find_named(run, run->enabled, run->enabled_count, turn->thread_name);
        if (thread == ABANDON_RUN && turn->is_spurious && follower->steps_taken == 0)
            thread = find_named(run, run->wakeable, run->wakeable_count, turn->thread_name);
        if (thread != ABANDON_RUN && follower->steps_taken++ < turn->steps)
            return thread;
    }
    return choose_without_preempting(run);
}

static unsigned follow_values(Chooser *chooser, const Run *run, ChoiceKind kind, unsigned count)
{
    Follower *follower = (Follower *)chooser;
    size_t index = follower->values_taken.count;
    unsigned value = index < follower->values->count ? MIN_OF(follower->values->items[index], count - 1) : 0;
    vector_push(&follower->values_taken, (uint16_t)value);
    return value;
}

/* Preemptions are what a reader has to think about, so they weigh most. */
static size_t cost_of(const Run *run, const Choices *values)
{
    size_t cost = run->steps.count;
    for (size_t index = 1; index < run->steps.count; index++) {
        const Step *step = &run->steps.items[index];
        cost += (step->thread != step[-1].thread ? 1000U : 0) + (step->preempts ? 1000U : 0) +
                (step->is_spurious ? 10000U : 0);
    }
    for (size_t index = 0; index < values->count; index++)
        cost += values->items[index] != 0 ? 500 : 0;
    return cost;
}

static void adopt(Schedule *best, const Run *run, const Choices *values)
{
    best->cost = cost_of(run, values);
    choices_copy(&best->choices, &run->choices);
    choices_copy(&best->values, values);
    best->turns.count = 0;
    for (const Step *step = run->steps.items; step != run->steps.items + run->steps.count; step++) {
        if (step == run->steps.items || step->thread != step[-1].thread || step->is_spurious)
            vector_push(&best->turns, (Turn){run->threads[step->thread].name, 0, step->is_spurious});
        best->turns.items[best->turns.count - 1].steps++;
    }
}

typedef struct Failure {
    Verdict verdict;
    const Class *exception;
} Failure;

static Failure failure_of(const Run *run)
{
    return (Failure){run->verdict,
                     run->verdict == VERDICT_EXCEPTION ? object_class(ref_decode(run->exception)) : NULL};
}

typedef struct Shrinker {
    Schedule best;
    Follower follower;
    Failure wanted;
} Shrinker;

static bool attempt(Shrinker *shrinker, const Choices *values)
{
    Follower *follower = &shrinker->follower;
    follower->values = values;
    follower->turn = follower->steps_taken = 0;
    follower->values_taken.count = 0;
    const Run *run = run_program(&follower->chooser, false);
    Failure failure = failure_of(run);
    if (failure.verdict != shrinker->wanted.verdict || failure.exception != shrinker->wanted.exception ||
        cost_of(run, &follower->values_taken) >= shrinker->best.cost)
        return false;
    adopt(&shrinker->best, run, &follower->values_taken);
    return true;
}

typedef enum Edit {
    DROP_THREAD,
    DROP_TURN,
    RUN_TO_BLOCK,
    PULL_NEXT_TURN,
    PUSH_TO_NEXT_TURN,
    EDIT_COUNT
} Edit;

/* Copies the best turns to the follower, with one edit of the turn at `place`. */
static void edit_turns(Shrinker *shrinker, size_t place, Edit edit)
{
    const Turns *turns = &shrinker->best.turns;
    const Turn *edited = &turns->items[place], *next = edited + 1, *end = turns->items + turns->count;
    while (next < end && next->thread_name != edited->thread_name)
        next++;
    shrinker->follower.turns.count = 0;
    for (const Turn *original = turns->items; original < end; original++) {
        Turn turn = *original;
        bool is_theirs = original >= edited && turn.thread_name == edited->thread_name;
        if ((edit == DROP_THREAD && is_theirs) ||
            (original == edited && (edit == DROP_TURN || edit == PUSH_TO_NEXT_TURN)) ||
            (original == next && edit == PULL_NEXT_TURN))
            continue;
        if (original == edited && edit == RUN_TO_BLOCK)
            turn.steps = UINT32_MAX;
        if (next < end && original == (edit == PULL_NEXT_TURN ? edited : next) && edit >= PULL_NEXT_TURN)
            turn.steps = edited->steps + next->steps;
        vector_push(&shrinker->follower.turns, turn);
    }
}

static bool shrink_once(Shrinker *shrinker, int64_t deadline)
{
    bool improved = false;
    for (Edit edit = 0; edit < EDIT_COUNT; edit++) {
        for (size_t place = 0; place < shrinker->best.turns.count && run_real_nanos() < deadline;) {
            edit_turns(shrinker, place, edit);
            bool is_better = attempt(shrinker, &shrinker->best.values);
            improved |= is_better;
            place += !is_better;
        }
    }
    return improved;
}

/* The machine lists all choices together. Repeating them tells the two kinds apart. */
typedef struct Sorter {
    Chooser chooser;
    const Choices *choices;
    Choices values;
} Sorter;

static unsigned repeat_choice(Chooser *chooser, const Run *run)
{
    const Choices *choices = ((Sorter *)chooser)->choices;
    return run->choices.count < choices->count ? choices->items[run->choices.count] : ABANDON_RUN;
}

static unsigned repeat_value(Chooser *chooser, const Run *run, ChoiceKind kind, unsigned count)
{
    unsigned value = repeat_choice(chooser, run);
    vector_push(&((Sorter *)chooser)->values, (uint16_t)value);
    return value;
}

const Run *shrink_failure(const Run *failed)
{
    static Shrinker shrinker = {.follower.chooser = {follow_turns, follow_values}};
    shrinker.wanted = failure_of(failed);
    choices_copy(&shrinker.best.choices, &failed->choices);
    run_freeze();

    Sorter sorter = {{repeat_choice, repeat_value}, &shrinker.best.choices, {0}};
    const Run *again = run_program(&sorter.chooser, false);
    if (again->verdict == shrinker.wanted.verdict) {
        adopt(&shrinker.best, again, &sorter.values);
        int64_t deadline = run_real_nanos() + SHRINKING_NANOS;
        run_set_deadline(deadline);
        while (shrink_once(&shrinker, deadline))
            continue;
        run_set_deadline(WAIT_FOREVER);
    }
    free(sorter.values.items);
    return run_choices(&shrinker.best.choices, true);
}
