/* lab/explore/search/state_hash.h: recognising a state that another schedule has reached before.
 *
 * Two schedules allocate in different orders, so new objects are known by the order in which a walk from the
 * frames meets them. Garbage is never met, and makes no difference. */
#pragma once

#include "lab/explore/run.h"

typedef VECTOR(Ref) Refs;

/* Between two steps. `objects` receives the new objects that are reachable, in the walk's order. Returns 0 if
 * the state is too large to be worth it. */
uint64_t state_hash(const Run *run, Refs *objects);
