/* lab/explore/explore.h: -Xexplore and -Xreplay, as start-up sees them. */
#pragma once

#include "core/options.h"
#include "core/text.h"
#include "runtime/native_methods.h"

static inline bool explore_is_wanted(void)
{
    return options.explore != NULL || options.replay != NULL;
}

/* Reads the settings or the schedule file, and sets the probes. Returns false with the reason in
 * `problem`. */
bool explore_install(Text *problem);
void explore_adapt_natives(NativeHooks *hooks);

/* With method=, exploring begins here and never returns. Otherwise it begins at the user's main. May GC. */
void explore_vm_started(Thread *self);

/* Says why the explorer cannot go on, and exits with status 1. */
__attribute__((noreturn)) void explore_fail(const char *format, ...) PRINTF_LIKE(1, 2);
