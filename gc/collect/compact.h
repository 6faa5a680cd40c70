/* gc/collect/compact.h: the full collection, which slides every live object to the bottom of the old
 * generation. */
#pragma once

#include "core/base.h"

void compaction_create(void);

/* Empties the young spaces of live objects, and returns the size of those. The world must be stopped, and no
 * thread may have a TLAB. */
size_t collect_full(void);
