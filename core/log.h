/* core/log.h: -Xlog. A topic is one of HotSpot's tag sets. */
#pragma once

#include "core/atomics.h"
#include "core/text.h"

typedef enum LogTopic {
#define LOG_TOPIC(id, tags) LOG_##id,
#include "core/log.def"
    LOG_TOPIC_COUNT
} LogTopic;

typedef enum LogLevel {
    LEVEL_OFF,
    LEVEL_ERROR,
    LEVEL_WARNING,
    LEVEL_INFO,
    LEVEL_DEBUG,
    LEVEL_TRACE
} LogLevel;

/* The finest level that any output wants, by topic. */
extern HIDDEN uint8_t log_levels[LOG_TOPIC_COUNT];

static inline bool log_enabled(LogTopic topic, LogLevel level)
{
    return unlikely(load_relaxed(&log_levels[topic]) >= level);
}

/* Writes one line. No GC. */
void log_write(LogTopic topic, LogLevel level, const char *format, ...) PRINTF_LIKE(3, 4);

/* The arguments are evaluated only if the line is wanted. */
#define log_at(topic, level, ...) (log_enabled(topic, level) ? log_write(topic, level, __VA_ARGS__) : (void)0)

/* Applies one -Xlog option; `spec` is what follows "-Xlog:", and empty for a bare -Xlog. Returns false,
 * having changed nothing, with HotSpot's reason in `problem`. It may be called while other threads log. */
bool log_configure(const char *spec, Text *problem);

/* Appends the text of -Xlog:help. */
void log_print_help(Text *out);

/* Appends a line for each output, with its topics and decorators. */
void log_print_configuration(Text *out);
