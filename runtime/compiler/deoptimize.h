/* runtime/compiler/deoptimize.h: turning the newest frame, a compiled one at a site, into interpreted frames.
 *
 * The objects that were never allocated may overdraw a full heap. If even that fails, the frames cannot
 * exist. They are dropped, and OutOfMemoryError is thrown at their caller. These May GC. */
#pragma once

#include "runtime/compiler/compiled.h"

/* `result` is that of the call that the site is after, if there is one. */
void deoptimize(Thread *self, Slot result);

/* The call has thrown. The error of a failed allocation takes the place of `exception`. */
void deoptimize_to_unwind(Thread *self, Handle exception);

uint64_t deoptimization_count(void);
