/* natives/unsafe/faults.c: turning a SIGBUS in Unsafe into an InternalError. */
#include "natives/natives.h"
#include "natives/unsafe/unsafe.h"
#include "threads/error.h"

#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

/* A signal handler has no other way to skip the faulting instruction. Saving the signal mask would take a
 * system call for each access, so the handler restores that. */
Slot unsafe_guarded(Thread *self, Slot *arguments, VmFunction *body)
{
    sigjmp_buf recovery;
    if (sigsetjmp(recovery, 0) != 0) {
        self->jni.fault_recovery = NULL;
        throw_new(self, ERROR_InternalError, "a fault occurred in an unsafe memory access operation");
        return NO_VALUE;
    }
    self->jni.fault_recovery = &recovery;
    Slot result = body(self, arguments);
    self->jni.fault_recovery = NULL;
    return result;
}

void unsafe_recover_from_fault(void *signal_context)
{
    Thread *self = thread_of_this_os_thread();
    if (self == NULL || self->jni.fault_recovery == NULL)
        return;
    pthread_sigmask(SIG_SETMASK, &((ucontext_t *)signal_context)->uc_sigmask, NULL);
    siglongjmp(*(sigjmp_buf *)self->jni.fault_recovery, 1);
}
