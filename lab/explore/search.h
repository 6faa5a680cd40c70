/* lab/explore/search.h: what the explorer does with the program once it stands at its checkpoint. */
#pragma once

#include "lab/explore/run.h"

/* Runs schedules as explore_settings ask, and reports. Returns the status for the process. */
int search_and_report(void);

/* Explains a detailed run that failed, and adds its finding to the report. `schedule` is the path of its
 * file. */
void search_report_failure(const Run *run, const char *schedule);
