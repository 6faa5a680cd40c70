/* lab/explore/search/workers.h: the processes that search at once, and what they share.
 *
 * Each is a fork of the first, and goes on learning by itself, so one cannot repeat another's choices. The
 * one that first has something to report therefore makes the whole report, and the first process passes on
 * its status. */
#pragma once

#include "lab/explore/run.h"
#include "lab/explore/search/samplers.h"

#define MOST_OUTCOMES 256
#define OUTCOME_SIZE 240

typedef struct Outcome {
    uint64_t hash, count;
    char text[OUTCOME_SIZE];
} Outcome;

/* Changed by atomic operations. */
typedef struct Tally {
    uint64_t schedules, cut_short;
    uint64_t sampled[SAMPLER_COUNT], searched;
    uint64_t unlisted_outcomes;
    Outcome outcomes[MOST_OUTCOMES];
    uint32_t reporter; /* The worker's number plus one, or 0 while the search goes on. */
} Tally;

extern HIDDEN Tally *tally;
extern HIDDEN unsigned worker_number; /* The first is 0. */

void workers_prepare(void);

/* Returns in each of `count` processes. */
void workers_start(unsigned count);

/* Ends the search. Returns only in the process that is to report: the first to call it with `has_result`, or
 * if none does, the first process. */
void workers_finish(bool has_result);
