/* lab/report/report.h: what the tools found, on standard error, in -Xreport's files and in the exit status.
 *
 * Lock: LOCK_REPORT, taken inside these calls. Texts are modified UTF-8, and are copied. No GC. */
#pragma once

#include "core/text.h"
#include "lab/sites.h"

#define STATUS_FOUND_SOMETHING 66

/* What one thread did. */
typedef struct FindingThread {
    const char *name;   /* NULL if it is not known. */
    const char *action; /* Follows the thread's name: "writes it". */
    Stack stack;
    bool knows_locks;
    LockSet locks;
    Site started; /* Or 0. */
} FindingThread;

typedef struct Finding {
    const char *kind;     /* "race", "lock-order", "exception", "deadlock" or "livelock" */
    const char *location; /* Or NULL. */
    const char *summary;  /* One line. */
    const char *advice;   /* One sentence, or NULL. */
    const FindingThread *threads;
    size_t thread_count;

    /* Findings that share a key are one fault, and only the first is shown. Either may be NULL. */
    const char *keys[2];
} Finding;

/* Reads the suppressions and creates the files. Returns false with the reason in `problem`. */
bool report_open(Text *problem);

/* Returns a file's name with the process id for each "%p". The caller frees it. */
char *report_expand_process_id(const char *pattern);

/* Prints and keeps a finding. Returns false if it was suppressed, or merged into an earlier one. */
bool report_finding(const Finding *finding);

/* `listener` hears of each finding that is shown, under LOCK_REPORT. Call it during start-up. */
void report_listen(void (*listener)(const Finding *finding));

/* Sets a member of the JSON report's outermost object, such as "schedules". `json` is its value. */
void report_set_member(const char *name, const char *json);
