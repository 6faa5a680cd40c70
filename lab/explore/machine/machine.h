/* lab/explore/machine/machine.h: what runs the program for lab/explore/run.h. Private to this folder and to
 * the explorer's start-up.
 *
 * At the checkpoint the world stops for good. From then on one OS thread is, by turns, the driver and the
 * actors. The driver is the thread that reached the user's main: it resets, starts each run, and does hoisted
 * work. An actor is a Java thread of the run, with a C stack of its own. A run ends by never switching back
 * to its actors, wherever they are. Nothing collects, so raw object pointers stay good. */
#pragma once

#include "core/probes.h"
#include "lab/explore/hash.h"
#include "lab/explore/machine/context.h"
#include "lab/explore/machine/spin.h"
#include "lab/explore/run.h"
#include "runtime/native_methods.h"

/* An index into the run's vector clocks, or 0 for the clock that orders nothing: see order.h. */
typedef uint32_t Channel;

typedef struct Actor {
    Context context;
    char *c_stack;
    Thread *thread;
    ThreadIndex index;
    unsigned native_depth;

    /* All from here on starts as zero in each run. */
    uint32_t children;
    bool has_ended;

    /* What may end its wait. */
    bool has_permit, is_notified, timed_out;
    int64_t deadline;   /* Virtual; WAIT_FOREVER unless it is in a timed wait. */
    uint32_t wait_step; /* When it entered the wait set. */

    /* As of its last timed wait: its frames, and the changes that all threads had made. */
    uint64_t waited_in, changes_at_wait;
    bool only_polls; /* Neither differed from the wait before. */

    uint32_t stretch;     /* Accesses since its last scheduling point. */
    uint32_t streak;      /* Steps since another thread ran. */
    uint32_t clock_reads; /* Since its last timed wait. */
    uint32_t stale_reads;
    Channel fenced, unfenced; /* Released by its last fence, and to be acquired by its next. */

    /* These two are cleared by their owners. */
    Spin spin;
    uint32_t clock[RUN_THREAD_LIMIT];
} Actor;

typedef struct Machine {
    Actor *actor;   /* The one that is running, or NULL for the driver. */
    Thread *driver; /* NULL before the checkpoint. */
    Context driver_context;
    Actor *actors[RUN_THREAD_LIMIT];
    Chooser *chooser;
    bool detailed, frozen, inspected;
    bool precise; /* Whether happens-before decides outcomes, and does not merely find scheduling points. */

    /* Objects from here up were made since anything could last have published them. */
    char *private_from;
    char *allocation_top, *allocation_end; /* The running actor has the true top, in its TLAB. */

    bool checkpoint_changed; /* By hoisted work, since this run began. */
    bool clock_was_read, is_shutting_down;
    bool used_the_outside; /* A file, native memory or the collector: a loop may be waiting for those. */
    unsigned spurious_left;
    uint64_t class_states; /* A sum of hashes, one for each change in a class's initialisation. */
    Run run;
} Machine;

extern HIDDEN Machine machine;

static inline RunThread *run_thread_of(const Actor *actor)
{
    return &machine.run.threads[actor->index];
}

/* Until a second thread starts, nothing can be interleaved and nothing is traced. */
static inline bool machine_is_solo(void)
{
    return machine.run.thread_count == 1;
}

/* Says that the objects below `top` may now be known to other threads. */
static inline void machine_publish(char *top)
{
    if (!machine_is_solo())
        machine.private_from = machine.precise ? machine.allocation_end : top;
}

static inline void machine_note_outside_use(Actor *actor)
{
    machine.used_the_outside = true;
    spin_note_change(&actor->spin);
}

/* ---- scheduler.c */

/* Makes this the actor's pending event, and returns when it has been chosen and traced. */
void scheduler_point(Actor *actor, EventKind kind, Location location, uint32_t code, unsigned size);

/* Adds an event to the step that is going on, and returns it. */
Event *scheduler_trace(Actor *actor, EventKind kind, Location location, uint32_t code);

/* Returns a number below `count`. */
unsigned scheduler_choose(ChoiceKind kind, unsigned count);

/* Gives a new actor its first pending event. */
void scheduler_admit(Actor *actor);

/* Takes the run's first step. */
void scheduler_begin_main(Actor *actor);

/* Leaves an actor that has ended. */
__attribute__((noreturn)) void scheduler_leave(Actor *actor);

/* Ends the run, and gives it its message. */
__attribute__((noreturn)) void scheduler_end(Verdict verdict, const char *format, ...) PRINTF_LIKE(2, 3);

/* Lets the driver do something, and returns when it has, unless the errand ends the run by returning
 * false. */
void scheduler_call_driver(bool (*perform)(const void *argument), const void *argument);

void scheduler_polled(Thread *self);

/* ---- recording.c */

/* Tells the inspector of the step that has just been chosen. */
void recording_note_turn(void);

/* ---- cycle.c */

/* Call it before each choice of a thread. Returns whether the run can only go round for ever. */
bool cycle_is_closed(const Run *run);

/* ---- trap.c */

#define TRAP_FIRST_STEP 2048

void trap_reset(void);

/* Call it before each choice of a thread from TRAP_FIRST_STEP on. Returns whether no schedule can leave the
 * states that the run has been going through. To find out, it may strike out all candidates but one. */
bool trap_is_closed(Run *run);

/* Whether it has done so in this run, which keeps some schedules from the strategy. */
bool trap_has_steered(void);

/* ---- waiting.c */

/* Takes the place of the operating system in threads/. */
void waiting_install(void);

/* What the actor's pending event allows now. */
Readiness waiting_readiness(Actor *actor);

/* Whether every thread that waits for a time would only look again, see the same, and wait again. */
bool waiting_is_all_polling(void);

/* Whether some threads wait for each other's monitors, which nothing that the rest do can end. */
bool waiting_has_monitor_cycle(void);

/* Notifies all that wait on the Thread of an actor that is ending. */
void waiting_announce_end(Actor *actor);

/* Thread.join, with no timeout. */
void waiting_join(Actor *actor, Object *target);

/* Puts in the trace the monitors that main took while it was alone. */
void waiting_trace_early_locks(Actor *actor, Ref except);

/* ---- actors.c */

/* What main runs: a static method, or one of a new instance. `arguments` is main's String[], or 0. */
void actors_set_entry(Class *klass, Method *method, Ref arguments);
Actor *actors_prepare_main(void);
void actors_start(Thread *self, Object *thread_object);
__attribute__((noreturn)) void actors_exit(Actor *actor, int status);

/* Returns NULL unless that java.lang.Thread is alive in this run. */
Actor *actor_of_object(const Object *thread_object);

/* ---- accesses.c: listeners */

bool accesses_watch(const Method *method, const Field *field);
void accesses_before_read(Thread *self, const HeapAccess *access);
void accesses_access(Thread *self, const HeapAccess *access);
void accesses_fence(Thread *self, bool acquires, bool releases);
void accesses_run_state_changing(Thread *self, void *address, size_t size);

/* Looks at the value of the newest traced write, which was not there yet when that was reported. */
void accesses_settle(void);

/* ---- hoisting.c: listeners */

void hoisting_lasting_work(Thread *self, const LastingWork *work);
void hoisting_initializing(Thread *self, Class *klass);
bool hoisting_watches_class(const Class *klass);
void hoisting_class_state_changing(Thread *self, Class *klass, unsigned state);
void hoisting_class_used(Thread *self, const Class *klass);

/* ---- cached_calls.c */

/* If the thread is inside a call that can be hoisted whole, does that and ends the run. */
void cached_calls_hoist(Thread *self);

/* ---- natives.c */

void natives_adapt(NativeHooks *hooks);

/* Closes the files, and frees the native memory, that the last run left behind. */
void natives_reset(void);
