/* runtime/compiler/x86/cache.h: the memory that machine code and its cells live in.
 *
 * Lock:      LOCK_CODE_CACHE, taken inside these calls.
 * Invariant: no address is both writable and executable. Code is written through a second mapping. */
#pragma once

#include "runtime/compiler/machine.h"

#define CODE_ALIGNMENT 64

/* It lies directly before each piece of code. */
typedef struct CodeHeader {
    uint32_t size;
    int32_t frame_bytes;
    uint32_t code_offset;
    uint8_t refusal[12]; /* Instructions that send a call of this code to helper_call(). */
} CodeHeader;

/* The start of the cache. Its first `reserved` bytes are the caller's. */
extern HIDDEN const uint8_t *code_cache;

bool cache_create(size_t size, size_t reserved);

/* These return NULL if the cache is full. The code's header is there to be written too. */
const uint8_t *cache_take_code(uint32_t size);
Ref *cache_take_cells(uint32_t count);

void cache_give_code(const uint8_t *start, uint32_t size);
uint32_t cache_shorten_code(const uint8_t *start, uint32_t size); /* To the least size, which it returns. */
void cache_give_cells(Ref *cells, uint32_t count);

uint8_t *cache_writable(const void *address);

/* The start of the live code that contains `pc`, or NULL. Signal-safe. */
const uint8_t *cache_code_at(uintptr_t pc);

static inline const CodeHeader *code_header(const uint8_t *start)
{
    return (const CodeHeader *)start - 1;
}
