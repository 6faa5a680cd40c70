/* lab/explore/schedule_file.h: a run's choices, with all else that decides its course, as a file. */
#pragma once

#include "lab/explore/run.h"

/* Saves the newest run as heddle-PROGRAM.schedule in the working directory. Returns the path, which lasts, or
 * NULL having printed why not. */
const char *schedule_save(const Run *run);

/* What is being explored. `arguments` is main's String[], or NULL. */
void schedule_name_program(const Class *klass, const Method *method, const Object *arguments);

/* Reads a file, and takes the settings from it. Returns false with the reason in `problem`. */
bool schedule_load(const char *path, Text *problem);

/* Runs the schedule that was loaded, and reports. Returns the status for the process. */
int schedule_replay(void);
