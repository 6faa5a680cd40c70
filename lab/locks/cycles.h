/* lab/locks/cycles.h: finding the cycles of the lock graph that could be a deadlock. */
#pragma once

#include "lab/locks/graph.h"

/* Reports one such cycle through a new nesting, if there is any. The caller holds LOCK_LOCK_ORDER. No GC. */
void cycles_check(const LockEdge *edge, const Nesting *nesting);
