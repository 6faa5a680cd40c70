/* lab/explore/machine/recording.c: running a schedule once more for the inspector, which sees no
 * other run. */
#include "lab/explore/machine/machine.h"
#include "lab/inspect/inspect.h"
#include "threads/status.h"

#include <stdlib.h>

/* The scheduler leaves statuses alone, so they follow from what each thread is about to do. */
static ThreadSighting sighting_of(const Actor *actor)
{
    const RunThread *thread = run_thread_of(actor);
    ThreadSighting seen = {actor->thread, STATUS_RUNNABLE, 0};
    if (actor->has_ended)
        seen.status = STATUS_TERMINATED;
    if (actor->has_ended || (machine.actor != NULL && actor->index == machine.run.current) ||
        (thread->readiness != THREAD_BLOCKED && thread->readiness != THREAD_WAKEABLE))
        return seen;
    EventKind kind = thread->pending.kind;
    if (kind == EVENT_PARK || kind == EVENT_SLEEP) {
        seen.status = kind == EVENT_PARK ? STATUS_PARKED : STATUS_SLEEPING;
    } else {
        seen.status = kind == EVENT_LOCK || (kind == EVENT_WAKE && actor->is_notified)
                          ? STATUS_BLOCKED
                          : STATUS_IN_OBJECT_WAIT;
        seen.awaited = location_object(thread->pending.location);
    }
    return seen;
}

static void each_actor(void (*visit)(ThreadSighting seen, void *context), void *context)
{
    for (unsigned index = 0; index < machine.run.thread_count; index++)
        visit(sighting_of(machine.actors[index]), context);
}

void recording_note_turn(void)
{
    inspect_note_turn(machine.actors[machine.run.current]->thread);
}

const Run *run_record(const Run *run)
{
    Choices choices = {0};
    choices_copy(&choices, &run->choices);
    inspect_begin_schedule(machine.driver, each_actor);
    machine.inspected = true;
    run = run_choices(&choices, true);
    machine.inspected = false;
    inspect_end_schedule(run->verdict == VERDICT_DEADLOCK);
    free(choices.items);
    return run;
}
