/* gc/report.h: keeping the statistics and the log of collections. Private to gc/. */
#pragma once

#include "gc/statistics.h"

void report_heap_created(void);

/* Around each collection, with the world stopped. */
void report_collection_start(Collector collector, const char *cause);
int64_t report_pause_so_far(Collector collector);
void report_collection_end(Thread *self, Collector collector);
