/* gc/prefault.h: getting the heap's next pages from the OS on another processor. Private to gc/.
 *
 * The first touch of a page costs far more than copying into it, and would otherwise fall inside a pause. */
#pragma once

#include "core/base.h"

/* Asks for all of Eden, and for these many bytes of To and above the old generation's top. No GC. */
void prefault_request(size_t survivors, size_t promotion);
