/* runtime/invoke/state.h: what linking remembers for the life of the VM.
 *
 * Lock: LOCK_INVOKE, for changes. Entries are never changed or removed, so readers need none. No GC. */
#pragma once

#include "core/base.h"

/* A key is two addresses of permanent metadata; the second may be NULL. Returns NULL on a miss. */
void *invoke_cache_find(const void *first, const void *second);

/* Records a copy of `value` unless another thread got there first, and returns the winner. */
void *invoke_cache_record(const void *first, const void *second, const void *value, size_t size);

/* 1, 2, 3... for the names of lambda classes. */
uint32_t invoke_next_lambda_number(void);
