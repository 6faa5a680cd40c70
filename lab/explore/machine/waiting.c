/* lab/explore/machine/waiting.c: monitors, parking, sleeping, joining and the clock, for threads/scheduler.h.
 *
 * There are no queues. A monitor is held exactly if its object's header has the thin bit, and a thread waits
 * for whatever its pending event names. Hoisted work comes here too, as the driver, and must never block. */
#include "core/jdk/thread_fields.h"
#include "core/run_state.h"
#include "core/vm.h"
#include "gc/access.h"
#include "lab/explore/machine/order.h"
#include "lab/lab.h"
#include "threads/error.h"
#include "threads/scheduler.h"
#include "threads/status.h"
#include "threads/thin_lock.h"

/* The clocks at the checkpoint. The second is 2024-01-01T00:00:00Z. */
#define FIRST_MONOTONIC_NANOS (1000 * NANOS_PER_SECOND)
#define FIRST_WALL_NANOS (1704067200 * NANOS_PER_SECOND)

/* A thread that has read the clock this often is waiting for it to move. */
#define PATIENT_CLOCK_READS 1000

/* A wait that would end after this never does. It is 146 years on, which leaves room for the clocks' first
 * values. */
#define LATEST_DEADLINE (WAIT_FOREVER / 2)

static Object *pending_object(const Actor *actor)
{
    return ref_decode(location_object(run_thread_of(actor)->pending.location));
}

static bool is_free(const Object *object)
{
    return (object->header & HEADER_THIN) == 0;
}

/* ---- What ends a wait */

static bool is_roused(const Actor *actor)
{
    return actor->timed_out || actor->deadline <= machine.run.now || status_is_interrupted(actor->thread);
}

static Readiness enabled_if(bool condition)
{
    return condition ? THREAD_ENABLED : THREAD_BLOCKED;
}

static Readiness enabled_or_wakeable(bool is_enabled)
{
    return is_enabled ? THREAD_ENABLED : machine.spurious_left > 0 ? THREAD_WAKEABLE : THREAD_BLOCKED;
}

static Readiness readiness_to_lock(Actor *actor)
{
    if (is_free(pending_object(actor)))
        return THREAD_ENABLED;
    status_set(actor->thread, actor->thread, STATUS_BLOCKED);
    return THREAD_BLOCKED;
}

Readiness waiting_readiness(Actor *actor)
{
    switch (run_thread_of(actor)->pending.kind) {
    case EVENT_LOCK:
    case EVENT_END:
        return readiness_to_lock(actor);
    case EVENT_WAKE:
        if (actor->is_notified)
            return readiness_to_lock(actor);
        return is_free(pending_object(actor)) ? enabled_or_wakeable(is_roused(actor)) : THREAD_BLOCKED;
    case EVENT_PARK:
        return enabled_or_wakeable(actor->has_permit || is_roused(actor));
    case EVENT_SLEEP:
        return enabled_if(is_roused(actor));
    case EVENT_JOIN:
        return enabled_if(thread_of_object(pending_object(actor)) == NULL || is_roused(actor));
    case EVENT_INITIALIZE:
        return enabled_if(mirror_class(pending_object(actor))->state != CLASS_INITIALIZING);
    default:
        return THREAD_ENABLED;
    }
}

static Location interrupt_location(const Actor *actor)
{
    return location_of(actor->thread->object, KNOWN_OFFSET(Thread, interrupted));
}

/* Whether a wait happens, and how it ends, depends on the flag: so the trace must show it being read. */
static bool observe_interrupt(Actor *actor)
{
    bool interrupted = status_is_interrupted(actor->thread);
    if (!machine_is_solo()) {
        Event *event = scheduler_trace(actor, EVENT_READ, interrupt_location(actor), 0);
        event->value.bits = interrupted;
        event->size = 1;
        event->is_implicit = true;
    }
    return interrupted;
}

static bool throw_if_interrupted(Actor *actor, const char *message)
{
    if (!observe_interrupt(actor))
        return false;
    spin_note_change(&actor->spin);
    return status_throw_if_interrupted(actor->thread, message);
}

/* It differs after anything that a poller could see, Thread.getState included. */
static uint64_t hash_changes(void)
{
    uint64_t changes = 0;
    for (unsigned i = 0; i < machine.run.thread_count; i++) {
        const Object *thread = ref_decode(machine.run.threads[i].object);
        Slot status = access_peek(thread_fields(thread), THREAD_FIELD(threadStatus), TYPE_INT, ACCESS_PLAIN);
        changes = hash_mix(hash_mix(changes, machine.actors[i]->spin.changes), (uint32_t)status.i);
    }
    return changes;
}

/* A poller that waits inside a monitor may be keeping out, by mere luck, the thread that would end
 * its loop. */
static void note_timed_wait(Actor *actor)
{
    const Thread *thread = actor->thread;
    bool keeps_monitor = false;
    for (const HeldLock *held = thread->locks; held < thread->locks_top; held++)
        keeps_monitor |= held->object != thread->blocked_on;
    if (machine.detailed) /* This caches sites in the frames, which must not make the first wait differ. */
        site_here(actor->thread);
    uint64_t frames = spin_hash_frames(thread), state = hash_mix(frames, actor->stale_reads);
    uint64_t changes = hash_changes();
    actor->only_polls =
        frames != 0 && !keeps_monitor && state == actor->waited_in && changes == actor->changes_at_wait;
    actor->waited_in = state;
    actor->changes_at_wait = changes;
}

bool waiting_is_all_polling(void)
{
    uint64_t changes = hash_changes();
    for (unsigned i = 0; i < machine.run.thread_count; i++) {
        const Actor *actor = machine.actors[i];
        if (actor->deadline != WAIT_FOREVER && !(actor->only_polls && actor->changes_at_wait == changes))
            return false;
    }
    return true;
}

/* Returns NULL unless the actor is kept out of a monitor. */
static const Actor *owner_awaited_by(const Actor *actor)
{
    if (actor->has_ended || run_thread_of(actor)->pending.kind != EVENT_LOCK)
        return NULL;
    Ref wanted = ref_encode(pending_object(actor));
    for (unsigned i = 0; i < machine.run.thread_count; i++) {
        const Thread *other = machine.actors[i]->thread;
        for (const HeldLock *held = other->locks; held < other->locks_top; held++) {
            if (held->object == wanted && other->blocked_on != wanted && i != actor->index)
                return machine.actors[i];
        }
    }
    return NULL;
}

bool waiting_has_monitor_cycle(void)
{
    for (unsigned i = 0; i < machine.run.thread_count; i++) {
        const Actor *actor = machine.actors[i];
        for (unsigned length = 1; (actor = owner_awaited_by(actor)) != NULL; length++) {
            if (length == machine.run.thread_count)
                return true;
        }
    }
    return false;
}

/* Waiting ends a spin, but is no change that a poller could be waiting for. */
static void set_status_and_end_spin(Actor *actor, ThreadStatus status)
{
    accesses_settle();
    uint64_t changes = actor->spin.changes;
    status_set(actor->thread, actor->thread, status);
    spin_note_change(&actor->spin);
    actor->spin.changes = changes;
}

/* `nanos` may be WAIT_FOREVER. */
static void await(Actor *actor, EventKind kind, Location location, int64_t nanos, ThreadStatus status)
{
    Run *run = &machine.run;
    set_status_and_end_spin(actor, status);
    if (nanos <= LATEST_DEADLINE - run->now) {
        note_timed_wait(actor);
        actor->deadline = run->now + nanos;
        actor->clock_reads = 0;
    }
    scheduler_point(actor, kind, location, place_name(place_here(actor->thread)), 0);
    set_status_and_end_spin(actor, STATUS_RUNNABLE);
    if (actor->timed_out)
        run->now = MAX_OF(run->now, actor->deadline);
    actor->timed_out = false;
    actor->deadline = WAIT_FOREVER;
}

static Actor *actor_that_may_block(void)
{
    if (machine.actor == NULL)
        scheduler_end(VERDICT_UNSUPPORTED,
                      "loading, linking or initialising a class waits for another thread");
    return machine.actor;
}

/* ---- Monitors */

static bool is_bookkeeping(Place place, const Object *object)
{
    bool is_group = object_class(object) == LOADED_CLASS(ThreadGroup);
    if ((place & PLACE_QUIET) != 0)
        return !is_group || !place_is_racy(PLACE_OF_THREAD_GROUPS);
    if (is_group)
        place_suspect(PLACE_OF_THREAD_GROUPS);
    return false;
}

static void take(Actor *actor, Object *object, bool is_traced)
{
    run_state_store(actor->thread, &object->header, object->header | HEADER_THIN);
    if (is_traced)
        order_acquire(actor, cell_of(object, 0)->channel);
}

static void give_up(Actor *actor, Object *object, EventKind kind, Place place)
{
    run_state_store(actor->thread, &object->header, object->header & ~(uint64_t)HEADER_THIN);
    if (is_bookkeeping(place, object) || (machine_is_solo() && kind == EVENT_UNLOCK))
        return;
    scheduler_trace(actor, kind, location_of(ref_encode(object), PART_MONITOR), place_name(place));
    order_release(actor, &cell_of(object, 0)->channel);
}

/* For the Sites of a detailed run. Monitors are almost always left newest first. */
static void note_held(Thread *self, const Object *entered)
{
    LabThread *lab = lab_thread(self);
    if (entered != NULL)
        lab->locks = lock_set_add(lab->locks, object_class(entered), site_here(self));
    else
        lab->locks = lock_set_newest(lab->locks).older;
}

static void lock(Thread *self, Object *object)
{
    Actor *actor = machine.actor;
    if (actor == NULL) {
        if (!is_free(object))
            actor_that_may_block();
        object->header |= HEADER_THIN;
        return;
    }
    Place place = place_here(self);
    bool is_traced = (!is_bookkeeping(place, object) && !machine_is_solo()) || !is_free(object);
    if (is_traced) {
        scheduler_point(actor, EVENT_LOCK, location_of(ref_encode(object), PART_MONITOR), place_name(place),
                        0);
        status_set(self, self, STATUS_RUNNABLE);
    }
    take(actor, object, is_traced);
    if (machine.detailed && (place & PLACE_QUIET) == 0)
        note_held(self, object);
}

static void unlock(Thread *self, Object *object)
{
    if (machine.actor == NULL) {
        object->header &= ~(uint64_t)HEADER_THIN;
        return;
    }
    Place place = place_here(self);
    give_up(machine.actor, object, EVENT_UNLOCK, place);
    if (machine.detailed && (place & PLACE_QUIET) == 0)
        note_held(self, NULL);
}

void waiting_trace_early_locks(Actor *actor, Ref except)
{
    for (const HeldLock *held = actor->thread->locks; held < actor->thread->locks_top; held++) {
        if (!held->recursive && held->object != except)
            scheduler_trace(actor, EVENT_LOCK, location_of(held->object, PART_MONITOR), 0)->is_implicit =
                true;
    }
}

static bool wait_on(Thread *self, Object *object, int64_t nanos)
{
    Actor *actor = actor_that_may_block();
    if (throw_if_interrupted(actor, NULL))
        return false;
    give_up(actor, object, EVENT_WAIT, place_here(self) & ~(Place)PLACE_QUIET);
    self->blocked_on = ref_encode(object);
    actor->wait_step = (uint32_t)machine.run.steps.count;
    await(actor, EVENT_WAKE, location_of(self->blocked_on, PART_MONITOR), nanos,
          nanos == WAIT_FOREVER ? STATUS_IN_OBJECT_WAIT : STATUS_IN_OBJECT_WAIT_TIMED);
    self->blocked_on = 0;
    take(actor, object, true);
    bool was_notified = actor->is_notified;
    actor->is_notified = false;
    return was_notified || !throw_if_interrupted(actor, NULL);
}

/* Longest waiting first. */
static unsigned list_waiters(Ref object, Actor **waiters)
{
    unsigned count = 0;
    for (unsigned i = 0; i < machine.run.thread_count; i++) {
        Actor *actor = machine.actors[i];
        if (actor->thread->blocked_on != object || actor->is_notified)
            continue;
        unsigned at = count++;
        for (; at > 0 && waiters[at - 1]->wait_step > actor->wait_step; at--)
            waiters[at] = waiters[at - 1];
        waiters[at] = actor;
    }
    return count;
}

static void notify(Thread *self, Object *object, bool all)
{
    Actor *actor = machine.actor, *waiters[RUN_THREAD_LIMIT];
    if (actor == NULL || machine_is_solo())
        return;
    unsigned count = list_waiters(ref_encode(object), waiters);
    if (!all && count > 0) {
        waiters[0] = waiters[scheduler_choose(CHOICE_WAITER, count)];
        count = 1;
    }
    for (unsigned i = 0; i < count; i++) {
        waiters[i]->is_notified = true;
        spin_note_change(&actor->spin);
    }
    Place place = place_here(self);
    if (count > 0 || (place & PLACE_QUIET) == 0) {
        Location location = location_of(ref_encode(object), PART_MONITOR);
        scheduler_trace(actor, EVENT_NOTIFY, location, place_name(place))->value.i =
            all || count == 0 ? -1 : waiters[0]->index;
    }
}

/* A timed join waits on the Thread's monitor, and sees the end only there. */
void waiting_announce_end(Actor *actor)
{
    Actor *waiters[RUN_THREAD_LIMIT];
    Ref object = actor->thread->object;
    for (unsigned count = list_waiters(object, waiters); count > 0; count--)
        waiters[count - 1]->is_notified = true;
    Event *event = scheduler_trace(actor, EVENT_NOTIFY, location_of(object, PART_MONITOR), 0);
    event->value.i = -1;
    event->is_implicit = true;
}

/* ---- Parking, sleeping and joining */

static void park(Thread *self, int64_t nanos)
{
    Actor *actor = actor_that_may_block();
    ThreadStatus status = nanos == WAIT_FOREVER ? STATUS_PARKED : STATUS_PARKED_TIMED;
    await(actor, EVENT_PARK, location_of(self->object, PART_PERMIT), MAX_OF(nanos, 0),
          actor->has_permit ? STATUS_RUNNABLE : status);
    observe_interrupt(actor);
    actor->has_permit = false;
}

static void unpark(Thread *self, Object *target)
{
    Actor *actor = machine.actor;
    if (actor == NULL)
        return;
    if (!machine_is_solo())
        scheduler_point(actor, EVENT_UNPARK, location_of(ref_encode(target), PART_PERMIT),
                        place_name(place_here(self)), 0);
    Actor *parker = actor_of_object(target);
    if (parker != NULL && !parker->has_permit) {
        parker->has_permit = true;
        spin_note_change(&actor->spin);
    }
}

static void yield(Thread *self)
{
    if (machine.actor != NULL)
        scheduler_point(machine.actor, EVENT_YIELD, 0, place_name(place_here(self)), 0);
}

static bool sleep_for(Thread *self, int64_t nanos)
{
    Actor *actor = machine.actor;
    if (actor == NULL)
        return true;
    await(actor, EVENT_SLEEP, location_of(0, PART_CLOCK), nanos, STATUS_SLEEPING);
    return !throw_if_interrupted(actor, "sleep interrupted");
}

void waiting_join(Actor *actor, Object *target)
{
    await(actor, EVENT_JOIN, location_of(ref_encode(target), PART_LIFE), WAIT_FOREVER, STATUS_IN_OBJECT_WAIT);
    if (thread_of_object(target) == NULL)
        order_acquire(actor, cell_of(target, sizeof(uint32_t))->channel);
    if (observe_interrupt(actor) && thread_of_object(target) != NULL)
        status_throw_if_interrupted(actor->thread, NULL);
}

/* ---- The rest */

static int64_t read_clock(bool wall)
{
    int64_t first = wall ? FIRST_WALL_NANOS : FIRST_MONOTONIC_NANOS;
    Actor *actor = machine.actor;
    if (actor == NULL)
        return first;
    if ((place_here(actor->thread) & PLACE_QUIET) != 0)
        return first + machine.run.now;
    machine.clock_was_read = true;
    spin_note_change(&actor->spin);
    uint32_t reads = ++actor->clock_reads;
    if (reads > PATIENT_CLOCK_READS) {
        await(actor, EVENT_SLEEP, location_of(0, PART_CLOCK), (reads - PATIENT_CLOCK_READS) * NANOS_PER_MILLI,
              STATUS_RUNNABLE);
        actor->clock_reads = reads;
    }
    return first + machine.run.now;
}

static void wait_for_event(Thread *self)
{
    scheduler_end(VERDICT_UNSUPPORTED, "a thread waits inside the VM for a class that another is loading");
}

static Thread *current_thread(void)
{
    return machine.actor != NULL ? machine.actor->thread : machine.driver;
}

void waiting_install(void)
{
    static const Scheduler explorers = {
        .lock = lock,
        .unlock = unlock,
        .wait = wait_on,
        .notify = notify,
        .park = park,
        .unpark = unpark,
        .sleep = sleep_for,
        .yield = yield,
        .wait_for_key = wait_for_event,
        .read_clock = read_clock,
        .current_thread = current_thread,
    };
    scheduler = &explorers;
}
