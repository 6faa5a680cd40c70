/* gc/collect/collect.h: the collections that allocation asks for. Private to gc/. */
#pragma once

#include "core/base.h"

/* Stops the world and collects, more and more thoroughly, until `size` bytes are free. Returns them, not yet
 * zeroed, or NULL if the heap is exhausted. They are in the old generation if `for_old`, and may be in any
 * case. It clears `*claim` as soon as the world has stopped. May GC. */
char *collect_and_take(Thread *self, size_t size, bool for_old, bool *claim);

/* One collection of -Xstress:gc. May GC. */
void collect_for_stress(Thread *self);
