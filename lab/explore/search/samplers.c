/* lab/explore/search/samplers.c: the strategies that draw schedules at random. */
#include "lab/explore/search/samplers.h"

#include "lab/explore/search/random.h"

/* One run in this many may have spurious wake-ups, and takes one chance in this many. */
#define SPURIOUS_ODDS 4

#define MOST_PRIORITY_DROPS 6
#define MOST_SITES 1024

typedef struct Sampler {
    Chooser chooser;
    Random random;
    SamplerKind kind;
    bool wakes_spuriously;
    unsigned known_threads;
    int64_t priorities[RUN_THREAD_LIMIT];

    /* POS. A thread that meets no other keeps its priority, so a long private stretch costs it no chances. */
    bool redraws_lazily;

    /* PCT */
    uint32_t drops[MOST_PRIORITY_DROPS], drop_count;
    uint32_t decisions;       /* Steps of this run with more than one candidate. */
    uint32_t usual_decisions; /* The most that a run has had lately. */
    int64_t lowest;

    /* Holding. A thread's priority is 1 while it is held. */
    uint64_t held_site, sites[MOST_SITES];
    uint32_t site_count;
} Sampler;

static unsigned highest_priority(const Sampler *sampler, const Run *run)
{
    unsigned best = run->enabled[0];
    for (unsigned index = 1; index < run->enabled_count; index++) {
        if (sampler->priorities[run->enabled[index]] > sampler->priorities[best])
            best = run->enabled[index];
    }
    return best;
}

static unsigned choose_by_pos(Sampler *sampler, const Run *run)
{
    for (; sampler->known_threads < run->thread_count; sampler->known_threads++)
        sampler->priorities[sampler->known_threads] = random_next(&sampler->random);
    unsigned chosen = highest_priority(sampler, run);
    bool redraws = !sampler->redraws_lazily;
    for (unsigned index = 0; index < run->enabled_count; index++) {
        unsigned thread = run->enabled[index];
        if (thread != chosen &&
            (run->threads[chosen].yields ||
             events_conflict(&run->threads[thread].pending, &run->threads[chosen].pending))) {
            sampler->priorities[thread] = random_next(&sampler->random);
            redraws = true;
        }
    }
    if (redraws)
        sampler->priorities[chosen] = random_next(&sampler->random);
    return chosen;
}

static unsigned choose_by_pct(Sampler *sampler, const Run *run)
{
    for (; sampler->known_threads < run->thread_count; sampler->known_threads++)
        sampler->priorities[sampler->known_threads] = random_next(&sampler->random);
    if (run->steps.count != 0 && run->threads[run->current].yields)
        sampler->priorities[run->current] = --sampler->lowest;
    for (uint32_t drop = 0; run->enabled_count > 1 && drop < sampler->drop_count; drop++) {
        if (sampler->drops[drop] == sampler->decisions)
            sampler->priorities[highest_priority(sampler, run)] = --sampler->lowest;
    }
    return highest_priority(sampler, run);
}

/* Also collects the sites that later runs choose from, each once however often it is reached. */
static void note_site(Sampler *sampler, const Run *run, unsigned thread)
{
    sampler->priorities[thread] = 0;
    if (run->threads[thread].readiness == THREAD_ENDED)
        return;
    uint64_t site = hash_mix(run_stack_hash((ThreadIndex)thread), run->threads[thread].pending.kind) | 1;
    uint64_t *known = &sampler->sites[(site >> 32) % MOST_SITES];
    sampler->site_count += *known == 0;
    *known = site;
    sampler->priorities[thread] = site == sampler->held_site;
}

static unsigned choose_by_holding(Sampler *sampler, const Run *run)
{
    if (run->steps.count != 0)
        note_site(sampler, run, run->current);
    while (sampler->known_threads < run->thread_count)
        note_site(sampler, run, sampler->known_threads++);

    /* A thread that only loops must not keep the held ones waiting for ever. */
    unsigned chosen = run->enabled[random_below(&sampler->random, run->enabled_count)], unheld = 0;
    for (unsigned index = 0; index < run->enabled_count; index++) {
        unsigned thread = run->enabled[index];
        if (sampler->priorities[thread] == 0 && !run->threads[thread].yields &&
            random_below(&sampler->random, ++unheld) == 0)
            chosen = thread;
    }
    return chosen;
}

static unsigned choose_thread(Chooser *chooser, const Run *run)
{
    Sampler *sampler = (Sampler *)chooser;
    unsigned chosen;
    switch (sampler->kind) {
    case SAMPLE_POS:
        chosen = choose_by_pos(sampler, run);
        break;
    case SAMPLE_PCT:
        chosen = choose_by_pct(sampler, run);
        break;
    case SAMPLE_HOLD:
        chosen = choose_by_holding(sampler, run);
        break;
    default:
        chosen = run->enabled[random_below(&sampler->random, run->enabled_count)];
    }
    sampler->decisions += run->enabled_count > 1;
    if (sampler->wakes_spuriously && run->wakeable_count != 0 &&
        random_below(&sampler->random, SPURIOUS_ODDS) == 0)
        return run->wakeable[random_below(&sampler->random, run->wakeable_count)];
    return chosen;
}

/* Half the time a read sees the newest store, since most bugs need only one or two that do not. */
static unsigned choose_value(Chooser *chooser, const Run *run, ChoiceKind kind, unsigned count)
{
    Random *random = &((Sampler *)chooser)->random;
    return kind == CHOICE_STORE && random_below(random, 2) == 0 ? 0 : random_below(random, count);
}

static uint64_t pick_site(Sampler *sampler)
{
    uint32_t skips = random_below(&sampler->random, sampler->site_count);
    for (const uint64_t *site = sampler->sites; site < sampler->sites + MOST_SITES; site++) {
        if (*site != 0 && skips-- == 0)
            return *site;
    }
    return 0;
}

const Run *sample_run(SamplerKind kind, uint64_t seed)
{
    static Sampler sampler = {.chooser = {choose_thread, choose_value}};
    sampler.random = (Random){seed, 0};
    sampler.kind = kind;
    sampler.wakes_spuriously = random_below(&sampler.random, SPURIOUS_ODDS) == 0;
    sampler.redraws_lazily = random_below(&sampler.random, 2) == 0;
    sampler.known_threads = sampler.decisions = 0;
    if (kind == SAMPLE_PCT) {
        sampler.drop_count = random_below(&sampler.random, MOST_PRIORITY_DROPS + 1);
        for (uint32_t drop = 0; drop < sampler.drop_count; drop++)
            sampler.drops[drop] = random_below(&sampler.random, sampler.usual_decisions + 1);
    } else if (kind == SAMPLE_HOLD) {
        sampler.held_site = pick_site(&sampler);
    }
    const Run *run = run_program(&sampler.chooser, false);
    sampler.usual_decisions =
        MAX_OF(sampler.decisions, sampler.usual_decisions - sampler.usual_decisions / 8);
    return run;
}
