/* gc/prefault.h: getting the heap's next pages from the OS on another processor. Private to gc/.
 *
 * The first touch of a page costs far more than copying into it, and would otherwise fall inside a pause. */
#pragma once

#include "core/base.h"

/* Asks for these many bytes above the tops of Eden, To and the old generation. No GC. */
void prefault_request(size_t allocation, size_t survivors, size_t promotion);

/* Called by a worker that took these bytes to promote into. Now and then it maps the pages after them itself,
 * if nobody has been asked to: one call for many pages costs less than a fault for each. */
void prefault_beyond_promotion(char *start, size_t size);

/* Drops what has not been mapped yet, until it is asked for again. The world must be stopped. */
void prefault_cancel(void);
