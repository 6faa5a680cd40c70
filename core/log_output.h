/* core/log_output.h: where log lines go. Shared by core/log.c, which writes, and core/log_options.c.
 *
 * Lock: LOCK_LOG guards the list and every output in it. */
#pragma once

#include "core/log.h"

#include <stdio.h>

/* In the order in which they appear on a line. */
typedef enum Decorator {
    DECORATE_TIME,
    DECORATE_UTC_TIME,
    DECORATE_UPTIME,
    DECORATE_TIME_MILLIS,
    DECORATE_UPTIME_MILLIS,
    DECORATE_TIME_NANOS,
    DECORATE_UPTIME_NANOS,
    DECORATE_HOSTNAME,
    DECORATE_PID,
    DECORATE_TID,
    DECORATE_LEVEL,
    DECORATE_TAGS,
    DECORATOR_COUNT
} Decorator;

#define DEFAULT_DECORATORS (1U << DECORATE_UPTIME | 1U << DECORATE_LEVEL | 1U << DECORATE_TAGS)

typedef struct LogOutput {
    const char *name; /* "stdout", "stderr", or "file=" and the name as it was given. */
    uint8_t levels[LOG_TOPIC_COUNT];
    unsigned decorators;         /* A bit for each Decorator. */
    int widths[DECORATOR_COUNT]; /* The widest so far, which keeps the columns straight. */

    /* For files. One that reaches `size_limit` is renamed to the oldest of `archive_count` archives. */
    FILE *file;
    char *path;
    size_t size, size_limit;
    unsigned archive_count, next_archive;

    struct LogOutput *next;
} LogOutput;

/* Standard output, then standard error, then the files. */
extern HIDDEN LogOutput *const log_outputs;

extern HIDDEN const char *const log_topic_tags[LOG_TOPIC_COUNT];
extern HIDDEN const char *const log_level_names[LEVEL_TRACE + 1];

/* Archives any file that is in the way, and starts `output->path` afresh. Returns false with errno set. */
bool log_output_open(LogOutput *output);
