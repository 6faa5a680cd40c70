/* runtime/compiler/x86/host.h: what only works on x86-64 under Linux. The rest of this folder builds
 * anywhere. */
#pragma once

#include "core/base.h"

/* Whether this is such a system, and its processor has the level x86-64-v3. */
bool host_runs_machine_code(void);

/* Maps `code_size` bytes twice, to run and to write, and `data_size` writable bytes directly after the first.
 */
bool host_map_code(size_t code_size, size_t data_size, uint8_t **to_run, uint8_t **to_write);

/* Has pages of the writable mapping not counted as resident a second time. Their contents stay. */
void host_forget_alias(uint8_t *start, size_t size);

/* Where the registers are that a signal's handler will return with. */
typedef struct Interrupted {
    uintptr_t *pc, *stack_pointer, *rax;
} Interrupted;

Interrupted host_interrupted(void *context);
