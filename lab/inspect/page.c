/* lab/inspect/page.c: -Xrecord, the stream as one HTML file.
 *
 * The viewer comes first, and the rows follow it in a script element that is never closed. So the file is a
 * whole page at every flush, and a run that is killed leaves one too. */
#include "core/lock.h"
#include "core/options.h"
#include "core/output.h"
#include "lab/inspect/sinks.h"
#include "lab/inspect/stream.h"
#include "lab/report/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define VIEWER_FILE(name) ".incbin \"lab/inspect/viewer/" name "\"\n"

/* clang-format off */
__asm__(".pushsection .rodata\n"
        "viewer:\n"
        VIEWER_FILE("page.html")
        ".ascii \"<style>\"\n"
        VIEWER_FILE("page.css")
        ".ascii \"</style><script>\"\n"
        VIEWER_FILE("recording.js")
        VIEWER_FILE("widgets.js")
        VIEWER_FILE("thread_views.js")
        VIEWER_FILE("heap_views.js")
        VIEWER_FILE("class_views.js")
        VIEWER_FILE("memory_views.js")
        VIEWER_FILE("compiler_views.js")
        VIEWER_FILE("player.js")
        ".asciz \"</script><script id=rows type=text/plain>\\n\"\n"
        ".popsection");
/* clang-format on */

extern HIDDEN const char viewer[];

static FILE *page;
static size_t size;

FILE *sink_create_file(const char *pattern, Text *problem)
{
    char *path = report_expand_process_id(pattern);
    FILE *file = fopen(path, "we");
    if (file == NULL)
        text_printf(problem, "Cannot write %s: %s", path, strerror(errno));
    free(path);
    return file;
}

void sink_flush(FILE *file, const char *pattern)
{
    static bool has_warned;
    lock_acquire(LOCK_STREAM);
    if ((fflush(file) != 0 || ferror(file)) && !has_warned) {
        has_warned = true;
        output_printf(stderr, "heddle: Cannot write %s: %s\n", pattern, strerror(errno));
    }
    lock_release(LOCK_STREAM);
}

/* A line of JSON. With every "<" escaped, no text of the program can end the element. */
static void write_row(const Row *row)
{
    if (row->chars[0] == KEY_STATUS || row->chars[0] == KEY_PAUSE || row->chars[0] == KEY_COMPILER_SPAN)
        return;
    Text line = {0};
    for (const char *cell = row->chars; cell < row->chars + row->length; cell += strlen(cell) + 1) {
        text_append(&line, cell == row->chars ? "[" : ",", 1);
        text_append_json(&line, cell);
    }
    text_append(&line, "],\n", 3);
    const char *rest = line.chars;
    for (const char *angle; (angle = strchr(rest, '<')) != NULL; rest = angle + 1)
        fprintf(page, "%.*s\\u003c", (int)(angle - rest), rest);
    fputs(rest, page);
    size += line.length;
    text_release(&line);
}

bool page_open(Text *problem)
{
    page = sink_create_file(options.record, problem);
    if (page == NULL)
        return false;
    fputs(viewer, page);
    page_flush();
    stream_add_sink(write_row);
    return true;
}

void page_flush(void)
{
    if (page != NULL)
        sink_flush(page, options.record);
}

size_t page_size(void)
{
    return size;
}
