/* lab/race/lanes.c: handing out lanes. Lock: LOCK_RACE_THREADS. */
#include "lab/race/lanes.h"

#include "core/lock.h"
#include "runtime/java_thread.h"

#include <stdlib.h>

/* More lanes than this are opened only for threads that are alive at once. */
#define USUAL_LANES 256

/* How many of a lane's threads a report can still name. */
#define REMEMBERED_THREADS 8

typedef struct Occupant {
    uint32_t first_time;
    Site started;
    Text name;
} Occupant;

typedef struct Lane {
    bool is_busy;
    uint32_t last_time;
    uint64_t idle_since;
    uint32_t occupant_count;
    Occupant occupants[REMEMBERED_THREADS];
} Lane;

static VECTOR(Lane) lanes;
static uint64_t endings;

static uint32_t choose_lane(const Clock *inherited)
{
    uint32_t longest_idle = LANE_LIMIT;
    for (uint32_t number = 0; number < lanes.count; number++) {
        const Lane *lane = &lanes.items[number];
        if (lane->is_busy || lane->last_time > TIME_LIMIT / 2)
            continue;
        if (lane->last_time <= clock_time(inherited, number))
            return number;
        if (longest_idle == LANE_LIMIT || lane->idle_since < lanes.items[longest_idle].idle_since)
            longest_idle = number;
    }
    if (longest_idle != LANE_LIMIT && lanes.count >= USUAL_LANES)
        return longest_idle;
    if (lanes.count == LANE_LIMIT)
        vm_fatal("-Xrace cannot follow more than %u threads at once", LANE_LIMIT);
    vector_push(&lanes, (Lane){0});
    return (uint32_t)lanes.count - 1;
}

static Occupant *newest_occupant(Lane *lane)
{
    return &lane->occupants[(lane->occupant_count - 1) % REMEMBERED_THREADS];
}

static void note_name(Thread *self, const Thread *thread, Occupant *occupant)
{
    text_release(&occupant->name);
    if (thread->object != 0)
        java_thread_print_name(self, &occupant->name, ref_decode(thread_current(thread)));
}

static void occupy_lane(Thread *self, Thread *thread, Clock *clock)
{
    lock_acquire(LOCK_RACE_THREADS);
    uint32_t number = choose_lane(clock);
    Lane *lane = &lanes.items[number];
    lane->is_busy = true;
    lane->occupant_count++;
    Occupant *occupant = newest_occupant(lane);
    occupant->first_time = lane->last_time + 1;
    occupant->started = lab_thread(thread)->started;
    note_name(self, thread, occupant);
    clock_set(clock, number, occupant->first_time);
    thread->stamp = stamp_at(number, occupant->first_time);
    lock_release(LOCK_RACE_THREADS);
}

static void vacate_lane(Thread *thread, bool is_running)
{
    lock_acquire(LOCK_RACE_THREADS);
    Lane *lane = &lanes.items[stamp_lane(thread->stamp)];
    if (is_running)
        note_name(thread, thread, newest_occupant(lane));
    lane->is_busy = false;
    lane->last_time = stamp_time(thread->stamp);
    lane->idle_since = endings++;
    lock_release(LOCK_RACE_THREADS);
}

RaceThread *lane_begin(Thread *self, Thread *thread, const Clock *inherited)
{
    RaceThread *race = lab_thread(thread)->race = native_allocate(sizeof(RaceThread));
    clock_join(&race->clock, inherited);
    occupy_lane(self, thread, &race->clock);
    return race;
}

void lane_end(Thread *self)
{
    RaceThread *race = lab_thread(self)->race;
    if (self->stamp != 0)
        vacate_lane(self, lab_thread(self)->has_ended);
    clock_release(&race->clock);
    clock_release(&race->fenced);
    clock_release(&race->observed);
    free(race->classes_used.items);
    free(race);
    lab_thread(self)->race = NULL;
    self->stamp = 0;
}

void lane_pause(Thread *thread)
{
    RaceThread *race = lab_thread(thread)->race;
    if (race == NULL)
        return;
    vacate_lane(thread, false);
    race->paused = thread->stamp;
    thread->stamp = 0;
}

/* Time moves on, since a collection may have passed on the paused thread's clock. */
void lane_resume(Thread *self)
{
    RaceThread *race = lab_thread(self)->race;
    if (race == NULL)
        return;
    lock_acquire(LOCK_RACE_THREADS);
    Lane *lane = &lanes.items[stamp_lane(race->paused)];
    bool is_untouched = !lane->is_busy && lane->last_time == stamp_time(race->paused);
    lane->is_busy |= is_untouched;
    lock_release(LOCK_RACE_THREADS);
    if (is_untouched) {
        self->stamp = race->paused;
        lane_advance(self);
    } else {
        occupy_lane(self, self, &race->clock);
    }
}

void lane_advance(Thread *thread)
{
    Clock *clock = &lab_thread(thread)->race->clock;
    uint32_t lane = stamp_lane(thread->stamp), time = stamp_time(thread->stamp) + 1;
    if (likely(time < TIME_LIMIT)) {
        clock->times[lane] = time;
        thread->stamp = stamp_at(lane, time);
        return;
    }
    vacate_lane(thread, true);
    occupy_lane(thread, thread, clock);
}

bool lane_describe(Stamp stamp, Text *name, Site *started)
{
    lock_acquire(LOCK_RACE_THREADS);
    const Lane *lane = &lanes.items[stamp_lane(stamp)];
    const Occupant *found = NULL;
    for (uint32_t age = 1; found == NULL && age <= MIN_OF(lane->occupant_count, REMEMBERED_THREADS); age++) {
        const Occupant *occupant = &lane->occupants[(lane->occupant_count - age) % REMEMBERED_THREADS];
        found = occupant->first_time <= stamp_time(stamp) ? occupant : NULL;
    }
    if (found != NULL) {
        text_append(name, text_chars(&found->name), found->name.length);
        *started = found->started;
    }
    lock_release(LOCK_RACE_THREADS);
    return found != NULL;
}
