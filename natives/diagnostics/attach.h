/* natives/diagnostics/attach.h: the socket through which jcmd, jstack, jmap and jinfo reach a running VM. */
#pragma once

#include "core/base.h"

/* Called at each SIGQUIT. Returns true if a tool sent that to ask for the listener. May GC. */
bool attach_start_if_asked(Thread *self);

/* Deletes the socket of this process, or one that a killed process with the same id left behind. */
void attach_remove_socket(void);
