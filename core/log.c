/* core/log.c: decorating log lines and writing them out. */
#include "core/log.h"

#include "core/lock.h"
#include "core/log_output.h"
#include "core/output.h"
#include "core/system.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define EVERY_TOPIC_AT(level)                 \
    {                                         \
        [0 ... LOG_TOPIC_COUNT - 1] = (level) \
    }

uint8_t log_levels[LOG_TOPIC_COUNT] = EVERY_TOPIC_AT(LEVEL_WARNING);

const char *const log_topic_tags[LOG_TOPIC_COUNT] = {
#define LOG_TOPIC(id, tags) tags,
#include "core/log.def"
};

const char *const log_level_names[LEVEL_TRACE + 1] = {"off", "error", "warning", "info", "debug", "trace"};

static LogOutput standard_error = {.name = "stderr", .decorators = DEFAULT_DECORATORS};
static LogOutput standard_output = {
    .name = "stdout",
    .levels = EVERY_TOPIC_AT(LEVEL_WARNING),
    .decorators = DEFAULT_DECORATORS,
    .next = &standard_error,
};

LogOutput *const log_outputs = &standard_output;

/* The log reads the real clocks, whatever time the program is shown. */
static long long read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (long long)now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

static long long start_nanos;

__attribute__((constructor)) static void note_start(void)
{
    start_nanos = read_clock(CLOCK_MONOTONIC);
}

typedef struct LogLine {
    LogTopic topic;
    LogLevel level;
    long long wall_nanos, monotonic_nanos;
    Text message;
} LogLine;

static void print_date(Text *out, long long wall_nanos, struct tm *(*convert)(const time_t *, struct tm *))
{
    time_t seconds = wall_nanos / NANOS_PER_SECOND;
    struct tm fields;
    char date[32], zone[8];
    convert(&seconds, &fields);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", &fields);
    strftime(zone, sizeof zone, "%z", &fields);
    text_printf(out, "%s.%03lld%s", date, wall_nanos % NANOS_PER_SECOND / NANOS_PER_MILLI, zone);
}

static void print_host_name(Text *out)
{
    char name[256] = "";
    gethostname(name, sizeof name - 1);
    text_printf(out, "%s", name);
}

static void print_decoration(Text *out, Decorator decorator, const LogLine *line)
{
    long long uptime = line->monotonic_nanos - start_nanos, uptime_millis = uptime / NANOS_PER_MILLI;
    switch (decorator) {
    case DECORATE_TIME:
    case DECORATE_UTC_TIME:
        print_date(out, line->wall_nanos, decorator == DECORATE_TIME ? localtime_r : gmtime_r);
        break;
    case DECORATE_UPTIME:
        text_printf(out, "%lld.%03llds", uptime_millis / 1000, uptime_millis % 1000);
        break;
    case DECORATE_TIME_MILLIS:
        text_printf(out, "%lldms", line->wall_nanos / NANOS_PER_MILLI);
        break;
    case DECORATE_UPTIME_MILLIS:
        text_printf(out, "%lldms", uptime_millis);
        break;
    case DECORATE_TIME_NANOS:
        text_printf(out, "%lldns", line->monotonic_nanos);
        break;
    case DECORATE_UPTIME_NANOS:
        text_printf(out, "%lldns", uptime);
        break;
    case DECORATE_HOSTNAME:
        print_host_name(out);
        break;
    case DECORATE_PID:
        text_printf(out, "%d", getpid());
        break;
    case DECORATE_TID:
        text_printf(out, "%d", system_thread_id());
        break;
    case DECORATE_LEVEL:
        text_printf(out, "%s", log_level_names[line->level]);
        break;
    default:
        text_printf(out, "%s", log_topic_tags[line->topic]);
        break;
    }
}

static void print_decorations(Text *out, LogOutput *output, const LogLine *line)
{
    for (Decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if ((output->decorators & 1U << decorator) == 0)
            continue;
        text_append(out, "[", 1);
        size_t start = out->length;
        print_decoration(out, decorator, line);
        int width = (int)(out->length - start);
        output->widths[decorator] = MAX_OF(output->widths[decorator], width);
        text_printf(out, "%*s]", output->widths[decorator] - width, "");
    }
    if (output->decorators != 0)
        text_append(out, " ", 1);
}

static void print_archive_path(Text *out, const LogOutput *output, unsigned archive)
{
    int digits = snprintf(NULL, 0, "%u", output->archive_count - 1);
    text_printf(out, "%s.%0*u", output->path, digits, archive);
}

/* The first number that is free, or else that of the oldest archive. */
static unsigned first_archive(const LogOutput *output)
{
    unsigned oldest = 0;
    time_t oldest_time = 0;
    for (unsigned archive = 0; archive < output->archive_count; archive++) {
        Text path = {0};
        print_archive_path(&path, output, archive);
        struct stat status;
        bool exists = stat(text_chars(&path), &status) == 0;
        text_release(&path);
        if (!exists)
            return archive;
        if (archive == 0 || status.st_mtime < oldest_time) {
            oldest = archive;
            oldest_time = status.st_mtime;
        }
    }
    return oldest;
}

bool log_output_open(LogOutput *output)
{
    /* A device or a pipe is only ever written to. */
    struct stat status;
    if (output->archive_count > 0 && stat(output->path, &status) == 0 && S_ISREG(status.st_mode)) {
        if (output->file == NULL)
            output->next_archive = first_archive(output);
        Text path = {0};
        print_archive_path(&path, output, output->next_archive);
        rename(output->path, text_chars(&path));
        text_release(&path);
        output->next_archive = (output->next_archive + 1) % output->archive_count;
    }

    FILE *file = fopen(output->path, "we");
    if (file == NULL)
        return false;
    if (output->file != NULL)
        fclose(output->file);
    output->file = file;
    output->size = 0;
    return true;
}

static void write_line(LogOutput *output, const LogLine *line)
{
    Text text = {0};
    print_decorations(&text, output, line);
    text_printf(&text, "%s\n", text_chars(&line->message));

    FILE *stream = output == &standard_output ? stdout : output == &standard_error ? stderr : output->file;
    output_printf(stream, "%s", text_chars(&text));
    output->size += text.length;
    text_release(&text);

    /* If no new file can be made, the old one goes on growing. */
    bool rotates = output->archive_count > 0 && output->size_limit > 0;
    if (rotates && output->size >= output->size_limit && !log_output_open(output))
        output->size_limit = 0;
}

void log_write(LogTopic topic, LogLevel level, const char *format, ...)
{
    LogLine line = {topic, level, read_clock(CLOCK_REALTIME), read_clock(CLOCK_MONOTONIC), {0}};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&line.message, format, arguments);
    va_end(arguments);

    lock_acquire(LOCK_LOG);
    for (LogOutput *output = log_outputs; output != NULL; output = output->next) {
        if (output->levels[topic] >= level)
            write_line(output, &line);
    }
    lock_release(LOCK_LOG);
    text_release(&line.message);
}
