/* lab/inspect/timeline.c: -Xtimeline, the stream's timed events in the Trace Event Format that Perfetto
 * reads.
 *
 * A thread is a track of slices, one for each status. Pauses have a track of their own. */
#include "core/lock.h"
#include "core/options.h"
#include "core/scratch.h"
#include "lab/inspect/sinks.h"
#include "lab/inspect/stream.h"
#include "threads/os.h"

#include <stdlib.h>
#include <string.h>

#define MOST_EVENTS 2000000
#define PAUSE_TRACK 0

static FILE *trace;
static int64_t start_nanos;
static size_t event_count;
static VECTOR(uint64_t) open_tracks; /* The threads that have a slice begun. */

static double microseconds(int64_t nanos)
{
    return (double)(nanos - start_nanos) / 1000;
}

/* `members` is JSON that starts with a comma, or empty. */
static void write_event(char phase, uint64_t track, int64_t nanos, const char *name, const char *members)
{
    Text quoted = {0};
    text_append_json(&quoted, name);
    fprintf(trace, "%s{\"ph\":\"%c\",\"pid\":1,\"tid\":%llu,\"ts\":%.3f,\"name\":%s%s}",
            event_count++ == 0 ? "" : ",\n", phase, (unsigned long long)track, microseconds(nanos),
            quoted.chars, members);
    text_release(&quoted);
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

static void write_status(const Row *row)
{
    uint64_t track = strtoull(row_cell(row, 1), NULL, 10);
    int64_t now = clock_monotonic_nanos();
    size_t index = 0;
    while (index < open_tracks.count && open_tracks.items[index] != track)
        index++;
    if (index == open_tracks.count) {
        vector_push(&open_tracks, track);
        name_track(track, row_cell(row, 2));
    } else {
        write_event('E', track, now, "", "");
    }
    if (strcmp(row_cell(row, 3), "ended") == 0)
        open_tracks.items[index] = open_tracks.items[--open_tracks.count];
    else
        write_event('B', track, now, row_cell(row, 3), "");
}

static void write_pause(const Row *row)
{
    int64_t start = strtoll(row_cell(row, 2), NULL, 10), end = strtoll(row_cell(row, 3), NULL, 10);
    Text members = {0};
    text_printf(&members, ",\"dur\":%.3f", (double)(end - start) / 1000);
    write_event('X', PAUSE_TRACK, start, row_cell(row, 1), members.chars);
    text_release(&members);
}

static void end_trace(void)
{
    for (size_t index = 0; index < open_tracks.count; index++)
        write_event('E', open_tracks.items[index], clock_monotonic_nanos(), "", "");
    fputs("\n]\n", trace);
    event_count = SIZE_MAX;
}

static void write_row(const Row *row)
{
    if (event_count == SIZE_MAX)
        return;
    if (event_count >= MOST_EVENTS) {
        write_event('i', PAUSE_TRACK, clock_monotonic_nanos(), "The trace is full: the rest is left out", "");
        end_trace();
    } else if (row->chars[0] == KEY_STATUS) {
        write_status(row);
    } else if (row->chars[0] == KEY_PAUSE) {
        write_pause(row);
    } else if (row->chars[0] == KEY_FINDING) {
        write_event('i', PAUSE_TRACK, clock_monotonic_nanos(), row_cell(row, 2), "");
    }
}

bool timeline_open(Text *problem)
{
    trace = sink_create_file(options.timeline, problem);
    if (trace == NULL)
        return false;
    start_nanos = clock_monotonic_nanos();
    fputs("[\n", trace);
    name_track(PAUSE_TRACK, "Safepoints and collections");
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
