/* natives/vm/exit.c: the end of the VM, after the library has run its shutdown hooks. */
#include "natives/vm/exit.h"

#include "natives/jni_entry.h"

#include <stdlib.h>

ExitHooks exit_hooks;

static bool shut_down;

void vm_shut_down(Thread *self)
{
    void (*before_exit)(Thread *) = exchange(&exit_hooks.before_exit, NULL);
    if (before_exit != NULL)
        before_exit(self);

    /* The world never resumes, so daemon threads cannot run while the C library takes itself apart. */
    world_stop(self, "Exit");
    store_release(&shut_down, true);
}

bool vm_is_shut_down(void)
{
    return load_acquire(&shut_down);
}

void vm_exit_process(int status)
{
    if (exit_hooks.exit != NULL)
        exit_hooks.exit(status);
    exit(status);
}

/* HotSpot's flight recorder notes the event here; Heddle has nothing to do until the halt itself. */
JNIEXPORT void JVM_BeforeHalt(void)
{
}

JNIEXPORT void JVM_Halt(jint status)
{
    Thread *self = thread_of_this_os_thread();
    native_code_leave(self);
    vm_shut_down(self);
    vm_exit_process(status);
}
