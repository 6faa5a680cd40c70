/* natives/vm/signals.h: delivering the process's signals to Java (jdk.internal.misc.Signal). */
#pragma once

#include "core/base.h"

/* Call it before any Java code runs. Signals are then counted until the dispatcher starts. */
void signals_prepare(void);

/* Starts the Signal Dispatcher, which also answers SIGQUIT. Returns false with an exception pending.
 * May GC. */
bool signals_start(Thread *self);

/* "INT" for SIGINT. */
const char *signal_name(int number);
