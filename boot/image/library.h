/* boot/image/library.h: what the class library keeps of one particular run, and how an image is rid of it.
 * All that images know of the JDK's private fields is in library.c. Failure here ends the process. May GC. */
#pragma once

#include "boot/image/image.h"

/* A maker boots with this in each property that differs between runs, to see where the library keeps it. */
#define PLACEHOLDER "/<this run's>"

/* Sets `options.properties` for a maker. */
void library_use_placeholders(void);

/* Before a maker runs any Java code: keeps the translator from treating per-run constants as settled. */
void library_protect_constants(Thread *self);

/* Whether System.initPhase1 has yet to end. */
bool library_is_in_first_phase(Thread *self);

/* Keeps the later phases from warning about the placeholders. */
void library_end_first_phase(Thread *self);

/* Takes away the properties, and all that came from them. */
void library_forget_run(Thread *self, Stage stage);

/* The classes of boot/image/pure_classes.def are loaded before that, and initialised after it. */
void library_load_pure_classes(Thread *self);
void library_initialize_pure_classes(Thread *self);

/* Those of core/jdk/configured_classes.def. Call it before library_forget_run. */
void library_initialize_configured_classes(Thread *self);

/* Last in a maker: lets System.initPhase1 run again. */
void library_rewind(Thread *self);

/* The library's half of resuming: properties, streams, signals, the class path and seeds. */
void library_adopt_run(Thread *self, Stage stage);

/* Loads a class of the JDK's modules, whichever built-in loader it belongs to, without opening a file from
 * Java. Returns NULL with nothing pending if there is no such class. */
Class *library_load_class(Thread *self, const char *name);
