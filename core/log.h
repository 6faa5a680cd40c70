/* core/log.h: -Xlog. A topic is one of HotSpot's tag sets. */
#pragma once

#include "core/base.h"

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
    return unlikely(log_levels[topic] >= level);
}

/* Writes one line. No GC. */
void log_write(LogTopic topic, LogLevel level, const char *format, ...) PRINTF_LIKE(3, 4);

/* The arguments are evaluated only if the line is wanted. */
#define log_at(topic, level, ...) (log_enabled(topic, level) ? log_write(topic, level, __VA_ARGS__) : (void)0)
