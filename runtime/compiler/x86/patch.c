/* runtime/compiler/x86/patch.c: changing the course of code that is already installed. */
#include "runtime/compiler/x86/cache.h"
#include "runtime/compiler/x86/host.h"
#include "runtime/compiler/x86/stubs.h"

#include <string.h>

void machine_redirect_call(const void *pc, const uint8_t *entry)
{
    int32_t distance = (int32_t)(entry - (const uint8_t *)pc);
    uint8_t *place = cache_writable(pc) - sizeof distance;
    size_t offset = (uintptr_t)place % sizeof(uint64_t);
    uint64_t *word = (uint64_t *)(place - offset), old = load_relaxed(word), changed;
    do {
        changed = old;
        memcpy((uint8_t *)&changed + offset, &distance, sizeof distance);
    } while (!compare_and_swap(word, &old, changed));
}

/* The first instruction is never shorter than the jump that replaces it. */
void machine_forbid_entry(const MachineCode *code)
{
    uint8_t distance = (uint8_t)(code_header(code->start)->refusal - (code->start + 2));
    store_release((uint16_t *)cache_writable(code->start), (uint16_t)(BYTE_SHORT_JUMP | distance << 8));
}

void machine_forbid_return(const void *pc)
{
    int32_t distance = (int32_t)(stubs.exit_invalid - ((const uint8_t *)pc + CALL_BYTES));
    uint8_t *place = cache_writable(pc);
    place[0] = BYTE_CALL;
    memcpy(place + 1, &distance, sizeof distance);
}

/* It makes the faulting instruction seem to have been a guard's call. */
bool machine_recover_fault(void *context)
{
    if (load_acquire(&code_cache) == NULL)
        return false;
    Interrupted interrupted = host_interrupted(context);
    if (*interrupted.pc >= (uintptr_t)stubs.shortcuts[0] && *interrupted.pc < (uintptr_t)stubs.decline) {
        *interrupted.pc = (uintptr_t)stubs.decline;
        return true;
    }
    const uint8_t *start = cache_code_at(*interrupted.pc), *site = (const uint8_t *)*interrupted.pc + 1;
    if (start == NULL || !site_is_raw_access(code_header(start)->code_offset, site))
        return false;
    const CodeHeader *header = code_header(start);
    ((Frame *)(*interrupted.stack_pointer + (uintptr_t)header->frame_bytes))->code = header->code_offset;
    *interrupted.stack_pointer -= sizeof site;
    *(const uint8_t **)*interrupted.stack_pointer = site;
    *interrupted.rax = (uintptr_t)header->frame_bytes;
    *interrupted.pc = (uintptr_t)stubs.frame[STUB_DEOPTIMIZE];
    return true;
}
