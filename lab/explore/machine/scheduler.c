/* lab/explore/machine/scheduler.c: running the program once: steps, choices, virtual time and verdicts.
 *
 * The actor that reaches a scheduling point asks the chooser itself and switches straight to the one chosen,
 * so a step that stays with the same thread switches nothing. */
#include "lab/explore/explore.h"
#include "lab/explore/machine/lessons.h"
#include "lab/explore/machine/order.h"
#include "lab/explore/settings.h"
#include "lab/lab.h"
#include "threads/safepoint.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>

/* Deadlines this close to each other race. */
#define TIMER_SLACK NANOS_PER_MILLI

/* Threads that never block must not hold up the clock for ever. It creeps on after each such number of
 * steps. */
#define STEPS_PER_CREEP 2048

/* A thread that has had this many steps in a row is probably waiting for another. */
#define LONG_STREAK 256

/* A run that some timer keeps going is searched for a deadlock this often. */
#define STEPS_PER_CYCLE_CHECK 4096

#define ALARM_REPEAT_MICROS 250000

Machine machine;
Lessons lessons;
Text lesson_notes;

static size_t step_of_last_timeout;
static int64_t deadline;
static volatile sig_atomic_t alarms;

static struct {
    bool (*perform)(const void *argument);
    const void *argument;
} errand;

/* ---- Switching */

static void enter_actor(Context *from, Actor *next)
{
    next->thread->tlab_top = machine.allocation_top;
    next->thread->tlab_end = machine.allocation_end;
    machine.actor = next;
    context_switch(from, &next->context);
}

static void enter_driver(void)
{
    Actor *actor = machine.actor;
    machine.allocation_top = actor->thread->tlab_top;
    machine.actor = NULL;
    context_switch(&actor->context, &machine.driver_context);
}

void scheduler_call_driver(bool (*perform)(const void *argument), const void *argument)
{
    accesses_settle();
    errand.perform = perform;
    errand.argument = argument;
    enter_driver();
}

static void clear_text(Text *text)
{
    if (text->length != 0)
        text->chars[text->length = 0] = '\0';
}

void scheduler_end(Verdict verdict, const char *format, ...)
{
    Run *run = &machine.run;
    va_list arguments;
    va_start(arguments, format);
    if (verdict != VERDICT_PASSED)
        text_vprintf(&run->message, format, arguments);
    va_end(arguments);
    run->verdict = verdict;
    if (machine.actor == NULL) { /* Hoisted work cannot be left half done. */
        explore_fail("%s", text_chars(&run->message));
    }
    if (verdict == VERDICT_EXCEPTION || verdict == VERDICT_EXIT || verdict == VERDICT_UNSUPPORTED)
        run->failed_thread = machine.actor->index;
    accesses_settle();
    enter_driver();
    __builtin_unreachable();
}

/* ---- Steps */

static Event event_here(const Actor *actor, EventKind kind, Location location, uint32_t code)
{
    return (Event){.location = location,
                   .code = code,
                   .site = machine.detailed ? site_here(actor->thread) : 0,
                   .thread = actor->index,
                   .kind = (uint8_t)kind};
}

static Event *append_event(Event event)
{
    Run *run = &machine.run;
    event.step = (uint32_t)run->steps.count - 1;
    vector_push(&run->events, event);
    return &run->events.items[run->events.count - 1];
}

Event *scheduler_trace(Actor *actor, EventKind kind, Location location, uint32_t code)
{
    return append_event(event_here(actor, kind, location, code));
}

static void list_candidates(void)
{
    Run *run = &machine.run;
    unsigned enabled = 0, wakeable = 0;
    for (unsigned index = 0; index < run->thread_count; index++) {
        RunThread *thread = &run->threads[index];
        if (thread->readiness == THREAD_ENDED)
            continue;
        Actor *actor = machine.actors[index];
        if (thread->readiness == THREAD_SPINNING) {
            if (spin_reads_are_current(&actor->spin))
                continue;
            spin_note_change(&actor->spin);
        }
        thread->readiness = waiting_readiness(actor);
        if (thread->readiness == THREAD_ENABLED)
            run->enabled[enabled++] = (ThreadIndex)index;
        else if (thread->readiness == THREAD_WAKEABLE)
            run->wakeable[wakeable++] = (ThreadIndex)index;
    }
    run->enabled_count = enabled;
    run->wakeable_count = wakeable;
}

/* Returns false if no thread waits for a time. */
static bool advance_to_next_deadline(void)
{
    Run *run = &machine.run;
    int64_t earliest = WAIT_FOREVER;
    for (unsigned i = 0; i < run->thread_count; i++) {
        const Actor *actor = machine.actors[i];
        if (!actor->timed_out && actor->deadline > run->now)
            earliest = MIN_OF(earliest, actor->deadline);
    }
    if (earliest == WAIT_FOREVER)
        return false;
    run->now = earliest;
    step_of_last_timeout = run->steps.count;
    for (unsigned i = 0; i < run->thread_count; i++) {
        Actor *actor = machine.actors[i];
        actor->timed_out = actor->deadline != WAIT_FOREVER && actor->deadline - earliest <= TIMER_SLACK;
    }
    return true;
}

static __attribute__((noreturn)) void end_stuck(void)
{
    for (unsigned i = 0; i < machine.run.thread_count; i++) {
        if (machine.run.threads[i].readiness == THREAD_SPINNING)
            scheduler_end(VERDICT_LIVELOCK, "a thread spins for ever, and no other can run");
        if (machine.actors[i]->deadline != WAIT_FOREVER && !machine.run.threads[i].is_daemon)
            scheduler_end(VERDICT_LIVELOCK, "a thread polls for ever, and no other can change what it sees");
    }
    scheduler_end(VERDICT_DEADLOCK, "every thread waits for another");
}

/* Any OS thread may handle an alarm, and on a busy machine it may do so after the deadline has been moved. */
static bool has_been_alarmed(int times)
{
    return alarms >= times && run_real_nanos() >= deadline;
}

static void check_limits(void)
{
    Run *run = &machine.run;
    if (run->steps.count >= explore_settings.steps)
        scheduler_end(VERDICT_TOO_LONG, "it had not ended after %zu steps", run->steps.count);
    if (run->steps.count % STEPS_PER_CYCLE_CHECK == STEPS_PER_CYCLE_CHECK - 1 && waiting_has_monitor_cycle())
        scheduler_end(VERDICT_DEADLOCK, "threads wait for each other's monitors, while others run on");
    if (has_been_alarmed(1))
        scheduler_end(VERDICT_TOO_LONG, "the time ran out");
    size_t busy_steps = run->steps.count - step_of_last_timeout;
    if (busy_steps % STEPS_PER_CREEP == STEPS_PER_CREEP - 1)
        run->now += (int64_t)(busy_steps / STEPS_PER_CREEP + 1) * NANOS_PER_MILLI;
}

static void record_choice(unsigned choice, bool is_offered)
{
    if (!is_offered)
        scheduler_end(VERDICT_ABANDONED, "it was given up");
    vector_push(&machine.run.choices, (uint16_t)choice);
}

unsigned scheduler_choose(ChoiceKind kind, unsigned count)
{
    if (count < 2)
        return 0;
    unsigned choice = machine.chooser->choose_value(machine.chooser, &machine.run, kind, count);
    record_choice(choice, choice < count);
    return choice;
}

/* Returns when `actor` is chosen. */
static void take_turns(Actor *actor)
{
    Run *run = &machine.run;
    check_limits();
    bool follows_timeout = false;
    for (list_candidates(); run->enabled_count == 0; list_candidates()) {
        if (waiting_is_all_polling() || !advance_to_next_deadline())
            end_stuck();
        follows_timeout = true;
    }

    if (cycle_is_closed(run))
        scheduler_end(VERDICT_LIVELOCK,
                      "a thread loops for ever through the same states, and no other can run");
    if (run->steps.count >= TRAP_FIRST_STEP && trap_is_closed(run))
        scheduler_end(VERDICT_LIVELOCK, "the same states come round for ever, whichever thread runs");

    unsigned choice = machine.chooser->choose_thread(machine.chooser, run);
    record_choice(choice, choice < run->thread_count && run->threads[choice].readiness <= THREAD_WAKEABLE);
    Actor *next = machine.actors[choice];
    bool is_spurious = run->threads[choice].readiness == THREAD_WAKEABLE;
    machine.spurious_left -= is_spurious;
    vector_push(&run->steps,
                (Step){.thread = next->index,
                       .is_spurious = is_spurious,
                       .preempts = next != actor && run_thread_of(actor)->readiness == THREAD_ENABLED,
                       .follows_timeout = follows_timeout,
                       .first_event = (uint32_t)run->events.count});
    append_event(run->threads[choice].pending);
    run->current = next->index;
    if (machine.inspected)
        recording_note_turn();

    machine.allocation_top = actor->thread->tlab_top;
    machine_publish(machine.allocation_top);
    if (next != actor) {
        actor->streak = 0;
        enter_actor(&actor->context, next);
    }
}

void scheduler_point(Actor *actor, EventKind kind, Location location, uint32_t code, unsigned size)
{
    accesses_settle();
    RunThread *thread = run_thread_of(actor);
    thread->pending = event_here(actor, kind, location, code);
    thread->pending.size = (uint8_t)size;
    actor->stretch = 0;
    bool spins = spin_arrive(&actor->spin, actor->thread, code, hash_mix(location, kind));
    thread->readiness = spins ? THREAD_SPINNING : THREAD_ENABLED;
    thread->yields = kind == EVENT_YIELD || ++actor->streak % LONG_STREAK == 0;
    take_turns(actor);
}

void scheduler_admit(Actor *actor)
{
    RunThread *thread = run_thread_of(actor);
    thread->readiness = THREAD_ENABLED;
    thread->pending = (Event){
        .location = location_of(thread->object, PART_LIFE), .thread = actor->index, .kind = EVENT_BEGIN};
}

void scheduler_leave(Actor *actor)
{
    run_thread_of(actor)->readiness = THREAD_ENDED;
    run_thread_of(actor)->thread = NULL;
    take_turns(actor);
    __builtin_unreachable();
}

/* ---- The real clock */

int64_t run_real_nanos(void)
{
    return clock_real_nanos();
}

static void on_alarm(int signal)
{
    const Actor *actor = load_relaxed(&machine.actor);
    if (++alarms > 1 && actor != NULL)
        safepoint_request_poll(actor->thread);
}

/* The first alarm ends a run at its next step, where a replay can end it too. The second is for a loop that
 * has no scheduling point at all. */
void scheduler_polled(Thread *self)
{
    if (machine.actor != NULL && has_been_alarmed(2))
        scheduler_end(VERDICT_TOO_LONG, "the time ran out in a loop that touches no field");
}

static void set_alarm(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    struct itimerval timer = {0};
    setitimer(ITIMER_REAL, &timer, NULL);
    alarms = 0;
    if (deadline == WAIT_FOREVER)
        return;
    int64_t micros = MAX_OF((deadline - run_real_nanos()) / 1000, 1);
    timer.it_value = (struct timeval){micros / 1000000, micros % 1000000};
    timer.it_interval.tv_usec = ALARM_REPEAT_MICROS;
    setitimer(ITIMER_REAL, &timer, NULL);
}

void run_set_deadline(int64_t new_deadline)
{
    if (deadline == 0) /* A child process inherits no timer. */
        pthread_atfork(NULL, NULL, set_alarm);
    deadline = new_deadline;
    set_alarm();
}

/* ---- Runs */

static void begin_run(Chooser *chooser, bool detailed)
{
    checkpoint_reset();
    order_reset();
    natives_reset();
    trap_reset();
    machine.chooser = chooser;
    machine.detailed = detailed;
    machine.checkpoint_changed = machine.clock_was_read = machine.used_the_outside = false;
    machine.spurious_left = explore_settings.spurious;
    machine.private_from = machine.allocation_top;
    machine.class_states = step_of_last_timeout = 0;

    Run *run = &machine.run;
    run->thread_count = run->current = 0;
    run->steps.count = run->events.count = run->choices.count = 0;
    run->now = run->exit_status = 0;
    run->exception = 0;
    run->failed_thread = NO_THREAD;
    run->is_approximate = false;
    clear_text(&run->message);
    clear_text(&run->out);
    clear_text(&run->error);
}

void scheduler_begin_main(Actor *actor)
{
    take_turns(actor);
}

static void drive(void)
{
    Actor *actor = actors_prepare_main();
    for (enter_actor(&machine.driver_context, actor); errand.perform != NULL;) {
        bool (*perform)(const void *argument) = errand.perform;
        errand.perform = NULL;
        if (!perform(errand.argument))
            return;
        enter_actor(&machine.driver_context, machine.actors[machine.run.current]);
    }
}

/* A run that went on from a changed checkpoint has seen parts of two, so its verdict means nothing. */
static void learn_from_run(void)
{
    Run *run = &machine.run;
    if (machine.checkpoint_changed) {
        run->verdict = VERDICT_RESTARTED;
        clear_text(&run->message);
    }
    if (machine.checkpoint_changed || machine.frozen || verdict_is_failure(run->verdict) ||
        has_been_alarmed(2))
        places_drop_suspects();
    size_t racy_count = places_confirm_suspects();
    if (racy_count != 0)
        text_printf(&lesson_notes, "saw races at %zu more instructions\n", racy_count);
    if (!machine.checkpoint_changed && racy_count == 0) {
        clear_text(&lesson_notes);
        return;
    }
    Lesson lesson = {.notes = lesson_notes};
    choices_copy(&lesson.choices, &run->choices);
    vector_push(&lessons, lesson);
    lesson_notes = (Text){0};
    run->epoch++;
}

const Run *run_program(Chooser *chooser, bool detailed)
{
    begin_run(chooser, detailed);
    drive();
    machine.run.is_approximate |= trap_has_steered();
    learn_from_run();
    return &machine.run;
}

void run_freeze(void)
{
    machine.frozen = true;
    run_set_deadline(WAIT_FOREVER);
}

typedef struct Repeater {
    Chooser chooser;
    const Choices *choices;
} Repeater;

static unsigned repeat_thread(Chooser *chooser, const Run *run)
{
    const Choices *choices = ((const Repeater *)chooser)->choices;
    return run->choices.count < choices->count ? choices->items[run->choices.count] : ABANDON_RUN;
}

static unsigned repeat_value(Chooser *chooser, const Run *run, ChoiceKind kind, unsigned count)
{
    return repeat_thread(chooser, run);
}

const Run *run_choices(const Choices *choices, bool detailed)
{
    Repeater repeater = {{repeat_thread, repeat_value}, choices};
    return run_program(&repeater.chooser, detailed);
}

/* ---- Hashes of what only the scheduler knows */

uint64_t run_thread_hash(ThreadIndex index)
{
    const Actor *actor = machine.actors[index];
    uint64_t hash =
        hash_mix(actor->has_permit | actor->is_notified << 1 | actor->timed_out << 2, actor->children);
    hash =
        hash_mix(hash, (uint64_t)(actor->deadline == WAIT_FOREVER ? -1 : actor->deadline - machine.run.now));
    return hash_mix(hash, actor->thread->hash_state[3]);
}

uint64_t run_scheduler_hash(void)
{
    uint64_t hash = hash_mix(machine.class_states, machine.spurious_left);
    return hash_mix(hash, machine.clock_was_read ? (uint64_t)machine.run.now : 0);
}
