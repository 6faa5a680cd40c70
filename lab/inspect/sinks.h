/* lab/inspect/sinks.h: the three tools that draw on the stream. Opening fails with the reason in `problem`.
 */
#pragma once

#include "core/text.h"

#include <stdio.h>

/* Creates the file of a tool, with the process id for each "%p" in its name. Returns NULL on failure. */
FILE *sink_create_file(const char *pattern, Text *problem);

/* Writes out what is buffered, and warns once if that fails. */
void sink_flush(FILE *file, const char *pattern);

/* ---- page.c: -Xrecord */

bool page_open(Text *problem);
void page_flush(void);
size_t page_size(void);

/* ---- timeline.c: -Xtimeline */

bool timeline_open(Text *problem);
void timeline_close(void);

/* ---- terminal.c: -Xstep. It reads the model. */

/* These two need no stop: whether the thread must wait for the chosen one, and whether its step may be one to
 * stop at. */
bool terminal_holds_back(const Thread *thread);
bool terminal_wants_step(const Thread *thread);

/* Shows the thread's step, and takes commands until one goes on. The world is stopped. */
void terminal_stop_at_step(const Thread *thread);

/* No thread has taken a step for a while. The world is stopped. */
void terminal_notice_lull(bool is_newly_stuck);

/* The schedule of -Xexplore or -Xreplay has taken its last step. */
void terminal_stop_at_end_of_schedule(void);

/* ---- terminal_views.c */

/* Takes a thread's name or number. Returns 0 if there is no such thread. */
uint64_t view_find_thread(const char *name);

void view_position(uint64_t thread);
void view_stack(uint64_t thread);
void view_code(uint64_t thread);
void view_threads(void);
void view_heap(void);
void view_object(const char *number);
void view_classes(void);
void view_pool(const char *class_name);
void view_monitors(void);
