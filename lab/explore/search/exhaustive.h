/* lab/explore/search/exhaustive.h: the search that can cover every schedule, one run at a time. */
#pragma once

#include "lab/explore/run.h"

typedef enum Coverage {
    COVERAGE_OPEN,
    COVERAGE_COMPLETE,
    COVERAGE_OUT_OF_REACH, /* A run had too many threads or steps, or could not be traced whole. */
} Coverage;

#define EXHAUSTIVE_STEP_LIMIT 4096

/* Runs the next schedule. The search starts again whenever the epoch changes. */
const Run *exhaustive_run(void);

/* As of `epoch`, which is that of the newest run by any strategy. */
Coverage exhaustive_coverage(uint32_t epoch);

/* The thread that ran last if it can go on, else the next in turn. */
unsigned choose_without_preempting(const Run *run);
