/* lab/explore/search/summary.c: the progress line, the table of outcomes and the closing words. */
#include "lab/explore/search/summary.h"

#include "core/output.h"
#include "lab/explore/search/random.h"
#include "lab/explore/search/tree.h"
#include "lab/explore/search/workers.h"
#include "lab/explore/settings.h"
#include "lab/report/report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROGRESS_NANOS (200 * NANOS_PER_MILLI)
#define CLEAR_LINE "\r\033[K"

static bool shows_progress;

void summary_count_outcome(const Run *run)
{
    uint64_t hash = hash_bytes(0, run->out.chars, run->out.length) | 1;
    for (size_t tries = 0; tries < MOST_OUTCOMES; tries++) {
        Outcome *outcome = &tally->outcomes[((hash >> 1) + tries) % MOST_OUTCOMES];
        uint64_t present = 0;
        if (compare_and_swap(&outcome->hash, &present, hash))
            snprintf(outcome->text, sizeof outcome->text, "%s", text_chars(&run->out));
        else if (present != hash)
            continue;
        fetch_add(&outcome->count, 1);
        return;
    }
    fetch_add(&tally->unlisted_outcomes, 1);
}

static double seconds_of(int64_t nanos)
{
    return (double)nanos / (double)NANOS_PER_SECOND;
}

void summary_show_progress(int64_t elapsed)
{
    static int64_t next = PROGRESS_NANOS;
    if (elapsed < next || worker_number != 0)
        return;
    next = elapsed + PROGRESS_NANOS;
    shows_progress = isatty(STDERR_FILENO);
    if (shows_progress)
        output_printf(stderr, CLEAR_LINE "Exploring: %" PRIu64 " schedules in %.1f s",
                      load_relaxed(&tally->schedules), seconds_of(elapsed));
}

static int compare_outcomes(const void *a, const void *b)
{
    return strcmp(((const Outcome *)a)->text, ((const Outcome *)b)->text);
}

/* An outcome's lines are shown on one. */
static void print_outcome(Text *out, const Outcome *outcome)
{
    text_printf(out, "%12" PRIu64 "  %s", outcome->count, outcome->text[0] == '\0' ? "(no output)" : "");
    for (const char *at = outcome->text; *at != '\0'; at++) {
        if (*at == '\n')
            text_printf(out, "%s", at[1] == '\0' ? "" : " | ");
        else if ((unsigned char)*at >= ' ')
            text_append(out, at, 1);
    }
    text_printf(out, "%s\n", strlen(outcome->text) == OUTCOME_SIZE - 1 ? "..." : "");
}

static void report_outcomes(Text *out)
{
    static Outcome sorted[MOST_OUTCOMES];
    memcpy(sorted, tally->outcomes, sizeof sorted);
    qsort(sorted, MOST_OUTCOMES, sizeof(Outcome), compare_outcomes);
    Text json = {0};
    text_printf(out, "%12s  Outcome\n", "Schedules");
    text_printf(&json, "[");
    for (const Outcome *outcome = sorted; outcome < sorted + MOST_OUTCOMES; outcome++) {
        if (outcome->count == 0)
            continue;
        print_outcome(out, outcome);
        text_printf(&json, "%s{\"schedules\": %" PRIu64 ", \"output\": ", json.length > 1 ? ", " : "",
                    outcome->count);
        text_append_json(&json, outcome->text);
        text_printf(&json, "}");
    }
    if (tally->unlisted_outcomes != 0)
        text_printf(out, "%12" PRIu64 "  (others, beyond the first %d)\n", tally->unlisted_outcomes,
                    MOST_OUTCOMES);
    text_printf(&json, "]");
    report_set_member("outcomes", text_chars(&json));
    text_release(&json);
}

static void print_coverage(Text *out, Coverage coverage)
{
    static const char sampler_names[SAMPLER_COUNT][16] = {"random", "by POS", "by PCT", "holding a site"};
    if (coverage == COVERAGE_COMPLETE) {
        text_printf(out, "Covered: every schedule, with up to %u spurious wake-up%s in each.\n",
                    explore_settings.spurious, explore_settings.spurious == 1 ? "" : "s");
    } else {
        text_printf(out, "Covered: a sample, so a rare failure may remain. %" PRIu64 " systematic",
                    tally->searched);
        for (unsigned kind = 0; kind < SAMPLER_COUNT; kind++)
            text_printf(out, ", %" PRIu64 " %s", tally->sampled[kind], sampler_names[kind]);
        text_printf(out, ".\n");
    }
    if (coverage == COVERAGE_OUT_OF_REACH)
        text_printf(out,
                    "The exhaustive search stops at %d threads or %d steps, and this program has more.\n",
                    TREE_THREAD_LIMIT, EXHAUSTIVE_STEP_LIMIT);
    if (tally->cut_short != 0)
        text_printf(out, "%" PRIu64 " more runs were cut off after %u steps; the key steps= raises that.\n",
                    tally->cut_short, explore_settings.steps);
    text_printf(out,
                "Not covered: other inputs, timeouts that expire while a thread can still run, and %s.\n",
                explore_settings.weak_memory ? "reads that see a later write (load buffering)"
                                             : "stale reads (try memory=weak)");
}

void summary_print(int64_t elapsed, Coverage coverage, bool passed)
{
    uint64_t schedules = load_relaxed(&tally->schedules);
    Text out = {0}, number = {0};
    text_printf(&out, "%s",
                shows_progress || (worker_number != 0 && isatty(STDERR_FILENO)) ? CLEAR_LINE : "");
    if (explore_settings.outcomes)
        report_outcomes(&out);
    text_printf(&out, "Explored %" PRIu64 " schedule%s in %.2f s%s\n", schedules, schedules == 1 ? "" : "s",
                seconds_of(elapsed), passed ? ", and none failed." : ".");
    if (passed)
        print_coverage(&out, coverage);
    output_printf(stderr, "%s", text_chars(&out));

    text_printf(&number, "%" PRIu64, schedules);
    report_set_member("schedules", text_chars(&number));
    report_set_member("exhausted", passed && coverage == COVERAGE_COMPLETE ? "true" : "false");
    text_release(&out);
    text_release(&number);
}
