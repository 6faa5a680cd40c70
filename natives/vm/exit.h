/* natives/vm/exit.h: the end of the VM, after the library has run its shutdown hooks. */
#pragma once

#include "core/base.h"

typedef struct ExitHooks {
    /* Last reports and tidying, while the other threads still run. May GC. */
    void (*before_exit)(Thread *self);

    /* The invocation API's "exit" and "abort" options, or NULL. */
    void (*exit)(int status);
    void (*abort)(void);
} ExitHooks;

extern HIDDEN ExitHooks exit_hooks;

/* Stops every other thread for good. May GC. */
void vm_shut_down(Thread *self);

/* True once that has happened. No thread may enter the VM from then on. */
bool vm_is_shut_down(void);

__attribute__((noreturn)) void vm_exit_process(int status);
