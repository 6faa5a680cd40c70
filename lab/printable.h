/* lab/printable.h: the program's names and strings, in a form that cannot steer a terminal. */
#pragma once

#include "core/text.h"

#define NO_CONTROL (-1)

/* Appends the modified UTF-8 at `*text` as plain UTF-8, up to the next control character. Returns that, and
 * moves `*text` past it; or returns NO_CONTROL at the end. */
int printable_append(Text *out, const char **text);
