/* runtime/faults.h: touching memory outside the heap, which may be a mapped file that has been truncated.
 *
 * A body that faults there is abandoned. So it takes no lock, and does not collect. */
#pragma once

#include "runtime/bindings.h"

/* Declines if the body faults. No GC. */
ShortcutResult decline_on_fault(Thread *self, Slot *arguments, VmFunction *body);

/* Leaves an InternalError pending if the body faults. No GC. */
Slot throw_on_fault(Thread *self, Slot *arguments, VmFunction *body);

/* The handler of SIGBUS calls this with its ucontext_t. If such a body is running, it does not return. */
void abandon_faulting_body(void *signal_context);
