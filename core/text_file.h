/* core/text_file.h: reading the files that people write or edit. */
#pragma once

#include "core/text.h"

/* Reads a file into an empty Text, without a byte order mark, and with '\n' at the end of every line
 * whichever editor saved it. Returns NULL, or why it could not. */
const char *text_file_read(Text *text, const char *path);

/* Ends the line at `*rest` in place and returns it, or returns NULL if there are no more. */
char *text_file_next_line(char **rest);
