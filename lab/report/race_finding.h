/* lab/report/race_finding.h: what the race detector tells the reports. */
#pragma once

#include "lab/sites.h"

typedef struct RacingAccess {
    Site site;
    bool writes, is_atomic;
    const char *thread_name; /* Modified UTF-8; NULL if the thread ended so long ago that it is forgotten. */
    Site thread_started;     /* 0 for a thread that the program did not start. */
} RacingAccess;

typedef struct RaceFinding {
    const char *location; /* As the report's "location": "a.B.field" or "int[]". */
    const Object *object; /* The mirror, for a static field. */
    const Field *field;   /* NULL for an element. */
    int32_t index;
    RacingAccess now, earlier;
} RaceFinding;

/* Appends a RaceFinding's `location`. `field` is NULL for an element. */
void race_describe_location(Text *out, const Class *klass, const Field *field);

/* Merges, suppresses or reports it. It is called once for each pair of sites, under no lock. No GC. */
void report_race(Thread *self, const RaceFinding *race);
