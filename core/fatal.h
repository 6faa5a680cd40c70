/* core/fatal.h: how the VM ends when it cannot go on. vm_fatal itself is in core/base.h. */
#pragma once

#include "core/base.h"

/* `print_stacks` runs once, on the failing thread, after vm_fatal has printed its message. */
void fatal_set_hook(void (*print_stacks)(void));

/* The machine ran out of `what`. That is no fault of the VM, so it exits with a message and no stacks. */
__attribute__((noreturn, cold)) void fatal_out_of_memory(const char *what, size_t size);
