/* core/text_file.h: reading and writing the files that people keep and edit. */
#pragma once

#include "core/text.h"

/* Reads a file into an empty Text, without a byte order mark, and with '\n' at the end of every line
 * whichever editor saved it. Returns NULL, or why it could not. */
const char *text_file_read(Text *text, const char *path);

/* Ends the line at `*rest` in place and returns it, or returns NULL if there are no more. */
char *text_file_next_line(char **rest);

/* Creates or replaces a file. Returns false with errno set. */
bool text_file_write(const Text *text, const char *path);
