/* gc/collect/compact.h: the full collection, which slides every live object to the bottom of the old
 * generation. */
#pragma once

#include "core/base.h"

void compaction_create(void);

/* Leaves nothing alive in the young spaces. The world must be stopped, and no thread may have a TLAB. */
void collect_full(void);
