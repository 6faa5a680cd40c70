/* runtime/faults.c: leaving a body from the handler of SIGBUS. */
#include "runtime/faults.h"

#include "threads/error.h"

#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

/* A signal handler has no other way to skip the faulting instruction. Saving the signal mask would take a
 * system call for each access, so the handler restores that. */
ShortcutResult decline_on_fault(Thread *self, Slot *arguments, VmFunction *body)
{
    sigjmp_buf recovery;
    if (sigsetjmp(recovery, 0) != 0) {
        self->jni.fault_recovery = NULL;
        return (ShortcutResult){.done = false};
    }
    self->jni.fault_recovery = &recovery;
    Slot result = body(self, arguments);
    self->jni.fault_recovery = NULL;
    return (ShortcutResult){result, true};
}

Slot throw_on_fault(Thread *self, Slot *arguments, VmFunction *body)
{
    ShortcutResult result = decline_on_fault(self, arguments, body);
    if (!result.done)
        throw_new(self, ERROR_InternalError, "a fault occurred in an unsafe memory access operation");
    return result.value;
}

void abandon_faulting_body(void *signal_context)
{
    Thread *self = thread_of_this_os_thread();
    if (self == NULL || self->jni.fault_recovery == NULL)
        return;
    pthread_sigmask(SIG_SETMASK, &((ucontext_t *)signal_context)->uc_sigmask, NULL);
    siglongjmp(*(sigjmp_buf *)self->jni.fault_recovery, 1);
}
