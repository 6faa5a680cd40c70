/* lab/explore/run.h: one execution of the program, as a strategy sees it and steers it.
 *
 * Every run starts from the same checkpoint. It is a sequence of steps: the chosen thread performs its
 * pending event, and goes on alone until just before its next scheduling point. Within one epoch, the same
 * choices give the same run, down to every Ref. Nothing is collected while exploring, so a Ref and the object
 * behind it stay good until the next run begins. */
#pragma once

#include "core/text.h"
#include "lab/sites.h"

/* Threads are numbered in the order in which this run started them. Main is 0. */
typedef uint16_t ThreadIndex;

#define RUN_THREAD_LIMIT 1024
#define NO_THREAD ((ThreadIndex)UINT16_MAX)

/* A Ref and the offset of a field or element. Offsets inside the header name what else an object has. */
typedef uint64_t Location;

enum {
    PART_MONITOR,
    PART_PERMIT,         /* Of a java.lang.Thread. */
    PART_LIFE,           /* Of a java.lang.Thread: whether it has started or ended. */
    PART_INITIALIZATION, /* Of a class's mirror. */
    PART_CLOCK,          /* Of Ref 0. */
    PART_FENCES,         /* Likewise. */
};

static inline Location location_of(Ref object, size_t offset)
{
    return (Location)object << 32 | (uint32_t)offset;
}

static inline Ref location_object(Location location)
{
    return (Ref)(location >> 32);
}

static inline uint32_t location_offset(Location location)
{
    return (uint32_t)location;
}

/* Those marked * are scheduling points, so they can be pending. The rest only occur inside a step. */
typedef enum EventKind {
    EVENT_BEGIN,  /* * A thread's first step, on its own PART_LIFE. It follows the EVENT_START there. */
    EVENT_READ,   /* * Volatile and atomic accesses, and plain ones that have been seen to race. */
    EVENT_WRITE,  /* * */
    EVENT_UPDATE, /* * Atomic. It is pending as this, and traced as a read if its comparison fails. */
    EVENT_LOCK,   /* * Enabled only while the monitor is free. Entering it again is no event. */
    EVENT_UNLOCK,
    EVENT_WAIT,       /*   Frees the monitor and ends the step. */
    EVENT_WAKE,       /* * Takes the monitor again: notified, interrupted, timed out, or spuriously. */
    EVENT_NOTIFY,     /*   `value.i` is the thread that it picked, or -1 for all or none. */
    EVENT_PARK,       /* * Returns from park, on its own PART_PERMIT, after a permit, interrupt or timeout. */
    EVENT_UNPARK,     /* * */
    EVENT_SLEEP,      /* * Returns from sleep, on PART_CLOCK. */
    EVENT_YIELD,      /* * Thread.yield, or a long stretch with no other scheduling point. No location. */
    EVENT_FENCE,      /* * A full fence under memory=weak, on PART_FENCES. */
    EVENT_START,      /*   On the child's PART_LIFE; `value.i` is its index. */
    EVENT_END,        /* * On its own PART_LIFE. */
    EVENT_JOIN,       /* * On the other's PART_LIFE, after its end, an interrupt or a timeout. */
    EVENT_INITIALIZE, /* * A use of an uninitialised class. Disabled while another thread is at it. */
    EVENT_INITIALIZED, /*   Its initialiser has ended. */
    EVENT_EXIT,        /* * System.exit, or the end of the last non-daemon. It ends all threads. */
} EventKind;

typedef struct Event {
    Location location; /* Or 0. */
    Slot value;        /* Read or written, zero-extended, once it is traced. */
    uint32_t step;     /* Its index in `steps`, once it is traced. */
    uint32_t code;     /* Names the instruction, the same way in every run of this process. */
    Site site;         /* In a detailed run only. */
    ThreadIndex thread;
    uint8_t kind;     /* An EventKind. */
    uint8_t size;     /* Of an access in bytes, or 0 for one that spans several elements. */
    bool is_implicit; /* The program did not spell it out, as when a wait looks at the interrupt flag. */
} Event;

/* Whether the order of two events of different threads can matter. */
static inline bool events_conflict(const Event *a, const Event *b)
{
    if (a->kind == EVENT_EXIT || b->kind == EVENT_EXIT)
        return true;
    bool a_reads = a->kind == EVENT_READ || a->kind == EVENT_JOIN || a->kind == EVENT_SLEEP;
    bool b_reads = b->kind == EVENT_READ || b->kind == EVENT_JOIN || b->kind == EVENT_SLEEP;
    return a->location == b->location && a->location != 0 && !(a_reads && b_reads);
}

typedef enum Readiness {
    THREAD_ENABLED,
    THREAD_WAKEABLE, /* In wait or park, and may be chosen as a spurious wake-up. */
    THREAD_BLOCKED,
    THREAD_SPINNING, /* Back in a state, having changed nothing; enabled when what it read changes. */
    THREAD_ENDED,
} Readiness;

typedef struct RunThread {
    Event pending;
    uint8_t readiness;
    bool is_daemon;
    bool yields; /* It yielded, or has been looping: a strategy with priorities should lower its own. */
    ThreadIndex parent;
    uint64_t name;  /* From its parent's name and its place among the siblings, so alike in every run. */
    Ref object;     /* The java.lang.Thread. */
    Thread *thread; /* Stopped with its `frame` and `pc` current; NULL once it has ended. */
} RunThread;

typedef struct Step {
    ThreadIndex thread;
    bool is_spurious;     /* The thread was only THREAD_WAKEABLE. */
    bool preempts;        /* The thread of the step before was another, and was still enabled. */
    bool follows_timeout; /* No thread could run, so time advanced: all earlier steps precede it. */
    uint32_t first_event; /* The pending one. The step's events end where the next step's begin. */
} Step;

typedef enum Verdict {
    VERDICT_PASSED,
    VERDICT_EXCEPTION, /* Uncaught, in any thread. */
    VERDICT_EXIT,      /* With a status other than 0. */
    VERDICT_DEADLOCK,
    VERDICT_LIVELOCK,
    VERDICT_RACE,       /* Only with -Xrace. */
    VERDICT_ABANDONED,  /* The chooser gave it up. */
    VERDICT_TOO_LONG,   /* Cut off at the limit on steps, or at the deadline: nothing is known. */
    VERDICT_RESTARTED,  /* Cut off because the epoch changed. It is not a schedule: ask again. */
    VERDICT_UNSUPPORTED /* It did what cannot be rewound, as `message` says. The search must end. */
} Verdict;

static inline bool verdict_is_failure(Verdict verdict)
{
    return verdict >= VERDICT_EXCEPTION && verdict <= VERDICT_RACE;
}

typedef VECTOR(uint16_t) Choices;

static inline void choices_copy(Choices *to, const Choices *from)
{
    to->count = 0;
    for (size_t index = 0; index < from->count; index++)
        vector_push(to, from->items[index]);
}

typedef struct Run {
    /* It grows when the explorer learns something that changes what choices mean: a class or call site moved
     * before the checkpoint, or a new scheduling point. Whatever a strategy remembers of other epochs is
     * void. */
    uint32_t epoch;

    RunThread threads[RUN_THREAD_LIMIT];
    unsigned thread_count;
    ThreadIndex current; /* The thread of the newest step. */

    /* The candidates for the next step, in rising order. `enabled` is never empty when a chooser is asked. */
    ThreadIndex enabled[RUN_THREAD_LIMIT], wakeable[RUN_THREAD_LIMIT];
    unsigned enabled_count, wakeable_count;

    VECTOR(Step) steps;
    VECTOR(Event) events;
    Choices choices; /* Every answer of the chooser, of both kinds, in order. */
    int64_t now;     /* Virtual nanoseconds since the checkpoint. */

    /* Set when it has ended. */
    Verdict verdict;
    ThreadIndex failed_thread; /* For an exception, an exit or an unsupported call; else NO_THREAD. */
    Ref exception;
    int exit_status;
    uint32_t race_events[2]; /* For a race: the earlier and the later, in `events`. */
    bool is_approximate;     /* A shared file, native memory or a long copy may hide conflicts. */
    Text message;            /* One line for any verdict but VERDICT_PASSED. */
    Text out, error;         /* What it wrote to standard output and standard error. */
} Run;

typedef enum ChoiceKind {
    CHOICE_WAITER, /* Whom notify wakes: the waiters, longest waiting first. */
    CHOICE_STORE,  /* What a read returns under memory=weak: the stores that it may see, newest first. */
} ChoiceKind;

#define ABANDON_RUN UINT16_MAX

/* A strategy embeds this. The calls come on a Java thread's C stack, and must not run Java code or allocate
 * objects. Either may return ABANDON_RUN. */
typedef struct Chooser Chooser;
struct Chooser {
    /* Returns a member of `enabled` or of `wakeable`. It is asked before every step, even with one
     * candidate. */
    unsigned (*choose_thread)(Chooser *chooser, const Run *run);

    /* Returns a number below `count`, which is at least 2. It is asked in the middle of a step. */
    unsigned (*choose_value)(Chooser *chooser, const Run *run, ChoiceKind kind, unsigned count);
};

/* Resets to the checkpoint and runs the program once. The result, and the heap and stacks as the run left
 * them, last until the next call. A `detailed` run is slower but takes the same course; it gives each event,
 * pending ones too, its Site and value. */
const Run *run_program(Chooser *chooser, bool detailed);

/* Repeats the choices of an earlier run of this epoch, which must not be `run->choices` itself. A choice that
 * is not on offer, or the lack of one, abandons the run. */
const Run *run_choices(const Choices *choices, bool detailed);

/* Repeats `run`, the newest, in detail and with the inspector watching. */
const Run *run_record(const Run *run);

/* Ends learning, so that the epoch stays, and lifts the deadline. A run that would have to restart is
 * abandoned instead. */
void run_freeze(void);

/* Runs are cut off from this time on, by run_real_nanos. It starts as WAIT_FOREVER. */
void run_set_deadline(int64_t deadline);

/* The real monotonic clock: clock_monotonic_nanos is virtual while exploring. */
int64_t run_real_nanos(void);

/* A hash of the instruction and all callers at which a thread that has not ended is stopped. */
uint64_t run_stack_hash(ThreadIndex index);

/* ---- For hashing a state. It consists of the threads' frames, the cells below, and what those reach. */

/* Whether this run made the object. Any other has the same Ref in every run of the epoch, and differs from
 * the checkpoint only in the cells that run_each_change visits. */
bool run_object_is_new(Ref object);

/* Visits, once each and in no fixed order, the aligned 4-byte cells of older objects, statics included, that
 * now differ from the checkpoint. Headers and the JDK's thread bookkeeping are left out. */
void run_each_change(void (*visit)(Ref object, uint32_t offset, void *context), void *context);

/* A hash of what the scheduler knows beyond the heap and frames. The first is of one thread: its permit,
 * whether it was notified, the time left to its deadline, its next identity hash. The monitors that it holds
 * are in Thread.locks, and what it waits for is its pending event. The second is of the run: the state of the
 * user's classes, the spurious wake-ups left, and the clock once the program has read it. */
uint64_t run_thread_hash(ThreadIndex index);
uint64_t run_scheduler_hash(void);
