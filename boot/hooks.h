/* boot/hooks.h: everything that a lower folder needs from a higher one. */
#pragma once

#include "gc/heap.h"
#include "loader/loader.h"

extern HIDDEN const HeapHooks heap_hooks;
extern HIDDEN const LoaderHooks loading_hooks;

/* Installs those that are not passed when their part is created. */
void hooks_install(void);
