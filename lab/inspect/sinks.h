/* lab/inspect/sinks.h: the three tools that draw on the stream. Opening fails with the reason in
 * `problem`. */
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

/* ---- terminal/commands.c: -Xstep. It reads the model. */

void terminal_open(void);
bool terminal_has_quit(void);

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
