/* lab/statistics.h: -XX:+PrintVMStatistics and -XX:VMStatisticsFile, which show what sharing costs the VM. */
#pragma once

#include "core/base.h"

/* Starts counting, if either flag is set. Call it before the first thread is created. */
void statistics_start(void);

/* Prints the table and writes the JSON file, as the flags ask. May GC. */
void statistics_report(Thread *self);
