/* lab/explore/replay_command.h: the command that replays a saved schedule. */
#pragma once

#include "core/text.h"

/* Appends this run's command, with -Xreplay in place of the search, quoted for a shell. */
void replay_command_print(Text *out, const char *path);
