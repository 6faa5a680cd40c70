/* lab/explore/machine/trap.c: livelocks of several threads, or of one that sleeps.
 *
 * A state that comes round proves nothing while there are choices, since another may lead out. So a long run
 * that repeats a state is steered: it maps its states, and always heads for the nearest in which some thread
 * has not been tried. If there is none, no schedule leaves the map, and the run is trapped. Steering depends
 * on nothing but the run so far, so a replay is steered alike. */
#include "core/prefix.h"
#include "lab/explore/machine/machine.h"
#include "lab/explore/machine/places.h"
#include "lab/explore/search/state_hash.h"
#include "runtime/interpreter/code.h"

/* Hashing a state is dear, so a run is sampled for a while each time that its length doubles. */
#define WATCH_STEPS 1024
#define WATCH_SAMPLES 24

#define MOST_STATES 8192
#define MOST_CANDIDATES 8

/* A run that finds only new states for this long is getting somewhere. */
#define MOST_NEW_IN_A_ROW 512

/* An index into `states`, where 0 is none. */
typedef uint16_t StateIndex;

typedef struct State {
    uint64_t hash;
    StateIndex next[MOST_CANDIDATES]; /* For each place in `run->enabled`; 0 until it has been tried. */
    uint8_t candidate_count;
    uint8_t first_move; /* How the search below left its start to get here. */
    uint32_t search;    /* The last that got here. */
} State;

static State states[MOST_STATES];
static StateIndex by_hash[2 * MOST_STATES];

static struct {
    enum { IDLE, SAMPLING, STEERING } phase;
    bool has_steered;
    size_t first_step, value_choices;
    unsigned state_count, new_in_a_row, searches;
    uint32_t sampled_code;
    ThreadIndex thread; /* The one that is sampled, or that was steered to. */
    StateIndex *move;   /* The entry of `next` that is being tried. */
} watch;

void trap_reset(void)
{
    watch.phase = IDLE;
    watch.has_steered = false;
}

bool trap_has_steered(void)
{
    return watch.has_steered;
}

static void clear_map(void)
{
    memset(by_hash, 0, sizeof by_hash);
    watch.state_count = watch.new_in_a_row = watch.searches = 0;
    watch.move = NULL;
}

/* Returns 0 if the state or the map is too large. */
static StateIndex map_state(const Run *run)
{
    static Refs objects;
    uint64_t hash = state_hash(run, &objects);
    if (hash == 0 || watch.state_count == MOST_STATES - 1)
        return 0;
    size_t place = (hash >> 1) % COUNT_OF(by_hash);
    while (by_hash[place] != 0 && states[by_hash[place]].hash != hash)
        place = (place + 1) % COUNT_OF(by_hash);
    watch.new_in_a_row = by_hash[place] == 0 ? watch.new_in_a_row + 1 : 0;
    if (by_hash[place] == 0) {
        by_hash[place] = (StateIndex)++watch.state_count;
        states[by_hash[place]] = (State){.hash = hash, .candidate_count = (uint8_t)run->enabled_count};
    }
    return by_hash[place];
}

/* Returns the place in `run->enabled` that leads soonest to an untried move, or -1 if none can be reached. */
static int move_towards_untried(StateIndex start)
{
    static StateIndex queue[MOST_STATES];
    unsigned count = 0;
    queue[count++] = start;
    states[start].search = ++watch.searches;
    for (unsigned head = 0; head < count; head++) {
        const State *state = &states[queue[head]];
        for (uint8_t move = 0; move < state->candidate_count; move++) {
            uint8_t first_move = head == 0 ? move : state->first_move;
            if (state->next[move] == 0)
                return first_move;
            State *next = &states[state->next[move]];
            if (next->search != watch.searches) {
                next->search = watch.searches;
                next->first_move = first_move;
                queue[count++] = state->next[move];
            }
        }
    }
    return -1;
}

/* Whether the choice of a thread is all that decides the future. A timer that runs beside another thread
 * could fire at moments that virtual time never tries. */
static bool only_threads_decide(const Run *run)
{
    for (unsigned i = 0; i < run->thread_count; i++) {
        if (machine.actors[i]->deadline != WAIT_FOREVER && (run->enabled_count > 1 || run->enabled[0] != i))
            return false;
    }
    return run->enabled_count <= MOST_CANDIDATES &&
           run->choices.count - run->steps.count == watch.value_choices && !run->is_approximate &&
           !machine.used_the_outside && !machine.clock_was_read;
}

/* Queueing for one of the JDK's locks counts as one move. Its inner steps would multiply the states, and
 * offer no order of taking the lock that the moves around it do not. */
static bool is_queueing(const RunThread *thread)
{
    if (thread->readiness != THREAD_ENABLED)
        return false;
    for (const Frame *frame = thread->thread->frame; frame != NULL && !frame_is_entry(frame);
         frame = frame_caller(frame)) {
        const Method *method = frame_code(frame)->method;
        const Symbol *holder = method->holder->name;
        if (symbol_is(holder, "java/util/concurrent/locks/AbstractQueuedSynchronizer") &&
            symbol_is(method->name, "acquire"))
            return true;
        if (!starts_with(holder->text, "java/util/concurrent/locks/") &&
            !symbol_is(holder, "jdk/internal/misc/Unsafe"))
            return false;
    }
    return false;
}

static void offer_only(Run *run, ThreadIndex thread)
{
    run->enabled[0] = watch.thread = thread;
    run->enabled_count = 1;
    run->wakeable_count = 0;
}

static bool steer(Run *run)
{
    if (watch.move != NULL && is_queueing(&run->threads[run->current])) {
        offer_only(run, run->current);
        return false;
    }
    StateIndex here = map_state(run);
    if (here == 0 || watch.new_in_a_row > MOST_NEW_IN_A_ROW) {
        watch.phase = IDLE;
        return false;
    }
    if (watch.move != NULL)
        *watch.move = here;
    int move = move_towards_untried(here);
    if (move < 0) {
        watch.phase = IDLE;
        return !places_have_suspects(); /* A race that was just seen adds moves in the next epoch. */
    }
    watch.move = &states[here].next[move];
    offer_only(run, run->enabled[move]);
    return false;
}

static void sample(const Run *run)
{
    if (run->steps.count > watch.first_step + WATCH_STEPS || watch.state_count == WATCH_SAMPLES) {
        watch.phase = IDLE;
    } else if (run->current == watch.thread &&
               run->threads[run->current].pending.code == watch.sampled_code) {
        if (map_state(run) == 0) {
            watch.phase = IDLE;
        } else if (watch.new_in_a_row == 0) {
            clear_map();
            watch.phase = STEERING;
            watch.has_steered = true;
        }
    }
}

bool trap_is_closed(Run *run)
{
    size_t step = run->steps.count;
    if (watch.phase == IDLE) {
        if ((step & (step - 1)) != 0)
            return false;
        clear_map();
        watch.phase = SAMPLING;
        watch.first_step = step;
        watch.value_choices = run->choices.count - step;
        watch.thread = run->current;
        watch.sampled_code = run->threads[run->current].pending.code;
    }
    if (!only_threads_decide(run) || (watch.phase == STEERING && run->current != watch.thread))
        watch.phase = IDLE;
    if (watch.phase == SAMPLING)
        sample(run);
    return watch.phase == STEERING && steer(run);
}
