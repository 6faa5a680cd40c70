/* lab/explore/search/search.c: running schedules until one fails, all are covered, or the budget ends. */
#include "lab/explore/search.h"

#include "core/output.h"
#include "lab/explore/schedule_file.h"
#include "lab/explore/search/random.h"
#include "lab/explore/search/shrink.h"
#include "lab/explore/search/summary.h"
#include "lab/explore/search/workers.h"
#include "lab/explore/settings.h"
#include "lab/report/report.h"

#include <stdlib.h>

/* The first process searches alone for this long. Most of what there is to learn is then learnt only once,
 * and a short search forks nothing. */
#define ALONE_NANOS (150 * NANOS_PER_MILLI)

/* `auto` samples first, since that finds most bugs and most scheduling points at once. */
#define FIRST_SAMPLES 256

/* After that the exhaustive search gets this many runs for each sample, until it seems hopeless. */
#define SEARCHES_PER_SAMPLE 7
#define HOPEFUL_RUNS 200000

typedef struct Search {
    int64_t started, deadline;
    uint64_t turns, samples;
    bool has_workers;
    Coverage coverage; /* As of the last run that the deadline did not cut off. */
} Search;

/* It cannot be divided, so it runs in one job of one shard. */
static bool does_exhaustive_search(const Search *search)
{
    return worker_number == 0 && explore_settings.shard <= 1 && search->coverage == COVERAGE_OPEN;
}

static bool is_only_exhaustive(void)
{
    return explore_settings.strategy == STRATEGY_EXHAUSTIVE ||
           explore_settings.strategy == STRATEGY_UNREDUCED;
}

static bool is_exhaustive_turn(const Search *search)
{
    if (is_only_exhaustive())
        return does_exhaustive_search(search);
    uint64_t period = search->turns < HOPEFUL_RUNS ? SEARCHES_PER_SAMPLE + 1 : 2;
    return explore_settings.strategy == STRATEGY_AUTO && search->turns >= FIRST_SAMPLES &&
           search->turns % period != 0 && does_exhaustive_search(search);
}

static SamplerKind next_sampler(const Search *search)
{
    switch (explore_settings.strategy) {
    case STRATEGY_RANDOM:
        return SAMPLE_RANDOM;
    case STRATEGY_POS:
        return SAMPLE_POS;
    case STRATEGY_PCT:
        return SAMPLE_PCT;
    default:
        return (SamplerKind)(search->samples % SAMPLER_COUNT);
    }
}

static const Run *run_next(Search *search)
{
    const Run *run;
    uint64_t *count = &tally->searched;
    if (is_exhaustive_turn(search)) {
        run = exhaustive_run();
    } else {
        SamplerKind kind = next_sampler(search);
        uint64_t stream =
            hash_mix(explore_settings.seed, (uint64_t)explore_settings.shard << 32 | worker_number);
        run = sample_run(kind, hash_mix(stream, search->samples++));
        count = &tally->sampled[kind];
    }
    search->turns++;
    if (run->verdict == VERDICT_PASSED || verdict_is_failure(run->verdict)) {
        fetch_add(count, 1);
        fetch_add(&tally->schedules, 1);
        if (explore_settings.outcomes)
            summary_count_outcome(run);
    }
    return run;
}

/* Returns the run that ended the search, or NULL if none did. */
static const Run *search_for_failure(Search *search)
{
    for (;;) {
        const Run *run = run_next(search);
        if (verdict_is_failure(run->verdict) || run->verdict == VERDICT_UNSUPPORTED)
            return run;
        int64_t now = run_real_nanos();
        if (now >= search->deadline)
            return NULL;
        search->coverage = exhaustive_coverage(run->epoch);
        if (run->verdict == VERDICT_TOO_LONG)
            fetch_add(&tally->cut_short, 1);
        if (load_relaxed(&tally->reporter) != 0 || search->coverage == COVERAGE_COMPLETE ||
            load_relaxed(&tally->schedules) + load_relaxed(&tally->cut_short) >= explore_settings.schedules)
            return NULL;

        summary_show_progress(now - search->started);
        if (!search->has_workers && now - search->started >= ALONE_NANOS &&
            !(is_only_exhaustive() && does_exhaustive_search(search))) {
            search->has_workers = true;
            workers_start(explore_settings.jobs);
        }
    }
}

int search_and_report(void)
{
    Search search = {.started = run_real_nanos(), .deadline = WAIT_FOREVER};
    if (explore_settings.nanos != WAIT_FOREVER)
        search.deadline = search.started + explore_settings.nanos;
    run_set_deadline(search.deadline);
    workers_prepare();

    const Run *last = search_for_failure(&search);
    workers_finish(last != NULL || search.coverage == COVERAGE_COMPLETE);
    bool has_passed = last == NULL && tally->schedules != 0;
    summary_print(run_real_nanos() - search.started, search.coverage, has_passed);
    if (has_passed)
        return EXIT_SUCCESS;
    if (last == NULL || last->verdict == VERDICT_UNSUPPORTED) {
        output_printf(stderr, "Cannot explore this program: %s\n",
                      last != NULL ? text_chars(&last->message)
                                   : "no run ended within the limits of time= and steps=");
        return EXIT_FAILURE;
    }

    const Run *simplest = shrink_failure(last);
    if (!verdict_is_failure(simplest->verdict))
        vm_fatal("a failing schedule did not fail when it was repeated (%zu steps: %s)",
                 simplest->steps.count, text_chars(&simplest->message));
    search_report_failure(simplest, schedule_save(simplest));
    return STATUS_FOUND_SOMETHING;
}
