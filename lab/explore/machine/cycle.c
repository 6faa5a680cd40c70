/* lab/explore/machine/cycle.c: livelocks that are no plain spin, such as polling under a ReentrantLock.
 *
 * Such a loop changes things and changes them back. If the whole state comes round while there is never more
 * than one thing that can happen, it will for ever. Hashing a state is dear, so only a long run is watched,
 * for a while each time that its length doubles. */
#include "lab/explore/machine/machine.h"
#include "lab/explore/search/state_hash.h"

#define FIRST_WATCH 1024
#define WATCH_STEPS 256

static struct {
    uint64_t state; /* 0 if there is nothing to compare with. */
    size_t step, value_choices;
    uint32_t code, clock_reads;
} anchor;

static bool future_is_fixed(const Run *run)
{
    for (unsigned i = 0; i < run->thread_count; i++) {
        if (machine.actors[i]->deadline != WAIT_FOREVER)
            return false;
    }
    return run->enabled_count == 1 && !run->is_approximate && !machine.used_the_outside;
}

bool cycle_is_closed(const Run *run)
{
    static Refs objects;
    size_t step = run->steps.count;
    if (step < FIRST_WATCH)
        return false;
    uint32_t code = run->threads[run->enabled[0]].pending.code;
    uint32_t clock_reads = machine.actors[run->enabled[0]]->clock_reads;
    if ((step & (step - 1)) == 0) {
        anchor.state = future_is_fixed(run) ? state_hash(run, &objects) : 0;
        anchor.step = step;
        anchor.value_choices = run->choices.count - step;
        anchor.code = code;
        anchor.clock_reads = clock_reads;
        return false;
    }
    if (anchor.state != 0 &&
        (step > anchor.step + WATCH_STEPS || !future_is_fixed(run) ||
         anchor.value_choices != run->choices.count - step || anchor.clock_reads != clock_reads))
        anchor.state = 0;
    return anchor.state != 0 && code == anchor.code && state_hash(run, &objects) == anchor.state;
}
