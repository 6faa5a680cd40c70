/* runtime/compiler/x86/host.c: what only works on x86-64 under Linux. */
#include "runtime/compiler/x86/host.h"

#if defined(HAVE_X86_64_ASSEMBLY) && defined(__linux__)

#include "core/pages.h"
#include "core/vectors.h"

#include <sys/mman.h>
#include <ucontext.h>

bool host_runs_machine_code(void)
{
    return PROCESSOR_HAS(AVX2) && PROCESSOR_HAS(BMI1) && PROCESSOR_HAS(BMI2) && PROCESSOR_HAS(FMA) &&
           PROCESSOR_HAS(F16C) && PROCESSOR_HAS(POPCNT) && PROCESSOR_HAS(LZCNT);
}

/* Remapping no bytes of a shared mapping makes a second one. A memfd would do too, but perf reads its map of
 * symbols only for anonymous memory. */
bool host_map_code(size_t code_size, size_t data_size, uint8_t **to_run, uint8_t **to_write)
{
    *to_run = pages_reserve(code_size + data_size);
    if (*to_run == NULL)
        return false;
    *to_write =
        mmap(NULL, code_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (*to_write != MAP_FAILED) {
        if (mremap(*to_write, 0, code_size, MREMAP_MAYMOVE | MREMAP_FIXED, *to_run) != MAP_FAILED &&
            mprotect(*to_run, code_size, PROT_READ | PROT_EXEC) == 0)
            return true;
        munmap(*to_write, code_size);
    }
    munmap(*to_run, code_size + data_size);
    return false;
}

void host_forget_alias(uint8_t *start, size_t size)
{
    madvise(start, size, MADV_DONTNEED);
}

Interrupted host_interrupted(void *context)
{
    uintptr_t *registers = (uintptr_t *)((ucontext_t *)context)->uc_mcontext.gregs;
    return (Interrupted){&registers[REG_RIP], &registers[REG_RSP], &registers[REG_RAX]};
}

#else

bool host_runs_machine_code(void)
{
    return false;
}

bool host_map_code(size_t code_size, size_t data_size, uint8_t **to_run, uint8_t **to_write)
{
    return false;
}

void host_forget_alias(uint8_t *start, size_t size)
{
    vm_fatal("this system has no code cache");
}

Interrupted host_interrupted(void *context)
{
    vm_fatal("this system runs no machine code");
}

#endif
