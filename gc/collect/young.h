/* gc/collect/young.h: the young collection, which copies what is alive out of Eden and From. */
#pragma once

#include "gc/inspect.h"

/* Returns the bytes that it promoted, which may have taken the old generation beyond its capacity.
 * The world must be stopped, and no thread may have a TLAB. */
size_t collect_young(void);
