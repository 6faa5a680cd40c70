/* lab/inspect/timeline.c: -Xtimeline, the stream's timed events in the Trace Event Format that Perfetto
 * reads.
 *
 * A thread is a track of slices, one for each status. Pauses and compilations have tracks of their own. */
#include "core/lock.h"
#include "core/options.h"
#include "core/scratch.h"
#include "lab/inspect/sinks.h"
#include "lab/inspect/stream.h"

#include <stdlib.h>
#include <string.h>

#define MOST_EVENTS 2000000

/* Threads count from 1, and each one's "tid" is one more, as Perfetto takes 0 for the kernel's idle task. */
#define PAUSE_TRACK 0

/* A thread that has a slice begun. */
typedef struct Track {
    uint64_t id;
    char *name, *slice;
} Track;

static FILE *trace;
static int64_t start_nanos;
static size_t event_count;
static VECTOR(Track) open_tracks;

static double microseconds(int64_t nanos)
{
    return (double)(nanos - start_nanos) / 1000;
}

/* `members` is JSON that starts with a comma, or empty. */
static void write_event(char phase, uint64_t track, int64_t nanos, const char *name, const char *members)
{
    Text event = {0};
    text_printf(&event, "{\"ph\":\"%c\",\"pid\":1,\"tid\":%llu,\"ts\":%.3f,\"name\":", phase,
                (unsigned long long)track + 1, microseconds(nanos));
    text_append_json(&event, name);
    fprintf(trace, "%s%s%s}", event_count++ == 0 ? "" : ",\n", event.chars, members);
    text_release(&event);
}

static void name_track(uint64_t track, const char *name)
{
    Text members = {0};
    text_printf(&members, ",\"args\":{\"name\":");
    text_append_json(&members, name);
    text_printf(&members, "}");
    write_event('M', track, start_nanos, "thread_name", members.chars);
    text_release(&members);
}

/* Returns whether the text is another than `*kept`, which becomes a copy of it. */
static bool replace_text(char **kept, const char *text)
{
    if (*kept != NULL && strcmp(*kept, text) == 0)
        return false;
    free(*kept);
    *kept = strdup(text);
    return true;
}

static void write_status(const Row *row)
{
    uint64_t id = strtoull(row_cell(row, 1), NULL, 10);
    const char *name = row_cell(row, 2), *status = row_cell(row, 3);
    bool ends = strcmp(status, "ended") == 0;
    size_t index = 0;
    while (index < open_tracks.count && open_tracks.items[index].id != id)
        index++;
    bool is_new = index == open_tracks.count;
    if (is_new && ends)
        return;
    if (is_new)
        vector_push(&open_tracks, (Track){.id = id});

    Track *track = &open_tracks.items[index];
    if (replace_text(&track->name, name))
        name_track(id, name);
    if (!is_new && strcmp(track->slice, status) == 0)
        return;
    int64_t now = stream_now();
    if (!is_new)
        write_event('E', id, now, track->slice, "");
    replace_text(&track->slice, status);
    if (ends) {
        free(track->name);
        free(track->slice);
        *track = open_tracks.items[--open_tracks.count];
    } else {
        write_event('B', id, now, status, "");
    }
}

static void write_slice(uint64_t track, int64_t start, int64_t end, const char *name)
{
    Text members = {0};
    text_printf(&members, ",\"dur\":%.3f", (double)(end - start) / 1000);
    write_event('X', track, start, name, members.chars);
    text_release(&members);
}

static void write_pause(const Row *row)
{
    write_slice(PAUSE_TRACK, strtoll(row_cell(row, 2), NULL, 10), strtoll(row_cell(row, 3), NULL, 10),
                row_cell(row, 1));
}

static void write_compiler_span(const Row *row)
{
    static bool has_compiler_track;
    int64_t start = strtoll(row_cell(row, 2), NULL, 10);
    uint64_t track = strtoull(row_cell(row, 3), NULL, 10);
    if (start == 0) {
        write_event('i', track, stream_now(), row_cell(row, 1), "");
        return;
    }
    if (!has_compiler_track)
        name_track(track, "Compiler");
    has_compiler_track = true;
    write_slice(track, start, stream_now(), row_cell(row, 1));
}

static void end_trace(void)
{
    for (size_t index = 0; index < open_tracks.count; index++)
        write_event('E', open_tracks.items[index].id, stream_now(), open_tracks.items[index].slice, "");
    fputs("\n]\n", trace);
    event_count = SIZE_MAX;
}

static void write_row(const Row *row)
{
    if (event_count == SIZE_MAX)
        return;
    if (event_count >= MOST_EVENTS) {
        write_event('i', PAUSE_TRACK, stream_now(), "The trace is full: the rest is left out", "");
        end_trace();
    } else if (row->chars[0] == KEY_STATUS) {
        write_status(row);
    } else if (row->chars[0] == KEY_PAUSE) {
        write_pause(row);
    } else if (row->chars[0] == KEY_COMPILER_SPAN) {
        write_compiler_span(row);
    } else if (row->chars[0] == KEY_FINDING) {
        write_event('i', PAUSE_TRACK, stream_now(), row_cell(row, 2), "");
    }
}

bool timeline_open(Text *problem)
{
    trace = sink_create_file(options.timeline, problem);
    if (trace == NULL)
        return false;
    start_nanos = stream_now();
    fputs("[\n", trace);
    name_track(PAUSE_TRACK, "Safepoints and collections");
    sink_flush(trace, options.timeline); /* The explorer's workers must not inherit it unwritten. */
    stream_add_sink(write_row);
    return true;
}

void timeline_close(void)
{
    lock_acquire(LOCK_STREAM);
    if (event_count != SIZE_MAX)
        end_trace();
    lock_release(LOCK_STREAM);
    sink_flush(trace, options.timeline);
}
