/* lab/printable.h: the program's names and strings, in a form that cannot steer a terminal. */
#pragma once

#include "core/text.h"

#define NO_CONTROL (-1)

/* Appends the modified UTF-8 at `*text` as plain UTF-8, up to the next control character. Returns that, and
 * moves `*text` past it; or returns NO_CONTROL at the end. */
int printable_append(Text *out, const char **text);

/* Appends all of `text`, with each control character but the tab as in Java source. */
void printable_append_escaped(Text *out, const char *text);
