/* lab/explore/search/summary.h: telling the user how the search is going, and what it covered. */
#pragma once

#include "lab/explore/search/exhaustive.h"

/* Counts the run's standard output, for `outcomes`. */
void summary_count_outcome(const Run *run);

/* Rewrites one line now and then, on a terminal. */
void summary_show_progress(int64_t elapsed);

/* Prints the counts and the outcomes, and puts them in the JSON report. After a pass it says what was
 * covered. */
void summary_print(int64_t elapsed, Coverage coverage, bool passed);
