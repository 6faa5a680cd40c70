/* lab/explore/search/story.h: a run told as a table, with a column for each thread. */
#pragma once

#include "lab/explore/run.h"

/* The run is a detailed one, and the newest. */
void story_print(Text *out, const Run *run);

/* Appends the thread's name, as UTF-8. */
void story_print_thread(Text *out, const Run *run, ThreadIndex thread);

/* Appends what a thread that has not ended is about to do, or is waiting for: "waits to lock Account#1". */
void story_print_pending(Text *out, const Run *run, ThreadIndex thread);
