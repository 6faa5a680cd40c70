/* lab/explore/schedule_file.h: a run's choices, with all else that decides its course, as a file. */
#pragma once

#include "lab/explore/run.h"

/* Saves the newest run as heddle-PROGRAM.schedule in the working directory. Returns the path, which lasts, or
 * NULL having printed why not. */
const char *schedule_save(const Run *run);

/* Appends the command that replays the file, quoted for a shell. */
void schedule_print_command(Text *out, const char *path);
