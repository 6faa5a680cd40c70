/* lab/explore/search/shrink.h: making a failing schedule as simple as it can be. */
#pragma once

#include "lab/explore/run.h"

/* Returns a detailed run that fails in the same way as `failed`, which is the newest, with as few switches as
 * could be found. */
const Run *shrink_failure(const Run *failed);
