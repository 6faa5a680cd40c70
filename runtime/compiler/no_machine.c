/* runtime/compiler/no_machine.c: machine.h for a processor that has no back end. Nothing is compiled, so only
 * the first two of these can be reached. */
#include "runtime/compiler/machine.h"

#define UNLESS_BUILT __attribute__((weak))
#define UNREACHABLE(declaration)                                  \
    UNLESS_BUILT declaration                                      \
    {                                                             \
        vm_fatal("%s: this processor has no compiler", __func__); \
    }

UNLESS_BUILT bool machine_prepare(size_t cache_size)
{
    return false;
}

UNLESS_BUILT bool machine_recover_fault(void *context)
{
    return false;
}

UNREACHABLE(bool machine_compile(const MachineJob *job, MachineCode *code))
UNREACHABLE(void machine_release(const MachineCode *code))
UNREACHABLE(Exit machine_call(Thread *self, Frame *frame, const uint8_t *entry))
UNREACHABLE(Exit machine_resume(Thread *self, void *stack, const void *pc, uint64_t value))
UNREACHABLE(void machine_redirect_call(const void *pc, const uint8_t *entry))
UNREACHABLE(void machine_forbid_entry(const MachineCode *code))
UNREACHABLE(void machine_forbid_return(const void *pc))
UNREACHABLE(size_t machine_cache_used(void))
