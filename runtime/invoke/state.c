/* runtime/invoke/state.c: what linking remembers: one entry for each shape of call that a program uses. */
#include "runtime/invoke/state.h"

#include "core/atomics.h"
#include "core/lock.h"
#include "core/vm.h"

#include <string.h>

#define BUCKET_BITS 9

typedef struct CacheEntry {
    const void *first, *second;
    struct CacheEntry *next;
    uint64_t value[];
} CacheEntry;

typedef struct InvokeState {
    uint32_t lambda_count;
    CacheEntry *buckets[1 << BUCKET_BITS];
} InvokeState;

static InvokeState *invoke_state(void)
{
    if (load_acquire(&vm->invoke) == NULL) {
        lock_acquire(LOCK_INVOKE);
        if (vm->invoke == NULL)
            store_release(&vm->invoke, (InvokeState *)arena_allocate(&vm->arena, sizeof(InvokeState)));
        lock_release(LOCK_INVOKE);
    }
    return vm->invoke;
}

/* It goes by the distance from `vm`, which stays the same wherever Metaspace is mapped. */
static CacheEntry **bucket_of(const void *first)
{
    uint32_t distance = (uint32_t)((const char *)first - (const char *)vm);
    return &invoke_state()->buckets[distance * 0x9e3779b9U >> (32 - BUCKET_BITS)];
}

void *invoke_cache_find(const void *first, const void *second)
{
    for (CacheEntry *entry = load_acquire(bucket_of(first)); entry != NULL; entry = entry->next) {
        if (entry->first == first && entry->second == second)
            return entry->value;
    }
    return NULL;
}

void *invoke_cache_record(const void *first, const void *second, const void *value, size_t size)
{
    CacheEntry **bucket = bucket_of(first);
    lock_acquire(LOCK_INVOKE);
    void *winner = invoke_cache_find(first, second);
    if (winner == NULL) {
        CacheEntry *entry = arena_allocate(&vm->arena, sizeof(CacheEntry) + size);
        *entry = (CacheEntry){first, second, *bucket};
        winner = memcpy(entry->value, value, size);
        store_release(bucket, entry);
    }
    lock_release(LOCK_INVOKE);
    return winner;
}

uint32_t invoke_next_lambda_number(void)
{
    return fetch_add(&invoke_state()->lambda_count, 1) + 1;
}
