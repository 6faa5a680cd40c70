/* lab/explore/machine/lessons.h: the runs from which the explorer learnt something, one for each epoch.
 *
 * Repeating them in order, in a new process, rebuilds the same checkpoint and the same scheduling points. */
#pragma once

#include "lab/explore/run.h"

typedef struct Lesson {
    Choices choices;
    Text notes; /* What it taught, for people: a line for each thing. */
} Lesson;

typedef VECTOR(Lesson) Lessons;

extern HIDDEN Lessons lessons;

/* Of the run that is going on. */
extern HIDDEN Text lesson_notes;
