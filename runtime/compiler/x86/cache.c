/* runtime/compiler/x86/cache.c: the memory that machine code and its cells live in. */
#include "runtime/compiler/x86/cache.h"

#include "core/lock.h"
#include "core/pages.h"
#include "runtime/compiler/x86/host.h"

#include <string.h>

#define LARGEST_CACHE GIB /* Any two addresses in it must be a 32-bit distance apart. */
#define CACHE_GRANULE (64 * KIB)
#define CODE_BYTES_PER_CELL 16
#define WRITES_PER_FORGETTING 64

typedef struct Gap {
    uint32_t start, end;
} Gap;

/* A range of units, handed out lowest first so that few pages are touched. */
typedef struct Pool {
    uint32_t top, limit;
    VECTOR(Gap) gaps; /* Below `top`, in order. No two touch. */
} Pool;

const uint8_t *code_cache;

static struct {
    uint8_t *alias;
    size_t size, used, writes;
    Pool code, cells; /* Code starts at a unit, and its header takes the end of the unit before. */
    uint64_t *starts; /* A bit for each unit that starts a piece of code. */
} cache;

static void remove_gap(Pool *pool, size_t index)
{
    memmove(&pool->gaps.items[index], &pool->gaps.items[index + 1],
            sizeof(Gap) * (--pool->gaps.count - index));
}

static bool pool_take(Pool *pool, uint32_t count, uint32_t *start)
{
    for (size_t index = 0; index < pool->gaps.count; index++) {
        Gap *gap = &pool->gaps.items[index];
        if (gap->end - gap->start >= count) {
            *start = gap->start;
            gap->start += count;
            if (gap->start == gap->end)
                remove_gap(pool, index);
            return true;
        }
    }
    if (pool->limit - pool->top < count)
        return false;
    *start = pool->top;
    pool->top += count;
    return true;
}

static void pool_give(Pool *pool, uint32_t start, uint32_t count)
{
    Gap given = {start, start + count};
    size_t index = 0;
    while (index < pool->gaps.count && pool->gaps.items[index].end < start)
        index++;
    while (index < pool->gaps.count && pool->gaps.items[index].start <= given.end) {
        given = (Gap){MIN_OF(given.start, pool->gaps.items[index].start),
                      MAX_OF(given.end, pool->gaps.items[index].end)};
        remove_gap(pool, index);
    }
    if (given.end == pool->top) {
        pool->top = given.start;
        return;
    }
    vector_push(&pool->gaps, given);
    memmove(&pool->gaps.items[index + 1], &pool->gaps.items[index],
            sizeof(Gap) * (pool->gaps.count - 1 - index));
    pool->gaps.items[index] = given;
}

bool cache_create(size_t size, size_t reserved)
{
    size = align_up(MIN_OF(MAX_OF(size, 2 * reserved), LARGEST_CACHE), CACHE_GRANULE);
    size_t cells = size / CODE_BYTES_PER_CELL, units = size / CODE_ALIGNMENT;
    uint8_t *start;
    if (!host_map_code(size, cells * sizeof(Ref) + units / 8, &start, &cache.alias))
        return false;
    cache.size = size;
    cache.code = (Pool){.top = (uint32_t)(reserved / CODE_ALIGNMENT + 2), .limit = (uint32_t)units};
    cache.cells = (Pool){.limit = (uint32_t)cells};
    cache.starts = (uint64_t *)(start + size + cells * sizeof(Ref));
    store_release(&code_cache, start);
    return true;
}

static uint32_t units_for(uint32_t size)
{
    return (uint32_t)(align_up(size + sizeof(CodeHeader), CODE_ALIGNMENT) / CODE_ALIGNMENT);
}

static void flip_start(uint32_t unit)
{
    store_relaxed(&cache.starts[unit / 64], cache.starts[unit / 64] ^ UINT64_C(1) << unit % 64);
}

const uint8_t *cache_take_code(uint32_t size)
{
    uint32_t unit;
    lock_acquire(LOCK_CODE_CACHE);
    bool found = pool_take(&cache.code, units_for(size), &unit);
    if (found) {
        flip_start(unit);
        store_relaxed(&cache.used, cache.used + (size_t)units_for(size) * CODE_ALIGNMENT);
    }
    lock_release(LOCK_CODE_CACHE);
    return found ? code_cache + (size_t)unit * CODE_ALIGNMENT : NULL;
}

static void give_all_but(uint32_t kept_units, const uint8_t *start, uint32_t size)
{
    uint32_t unit = (uint32_t)((start - code_cache) / CODE_ALIGNMENT), count = units_for(size) - kept_units;
    lock_acquire(LOCK_CODE_CACHE);
    if (kept_units == 0)
        flip_start(unit);
    pool_give(&cache.code, unit + kept_units, count);
    store_relaxed(&cache.used, cache.used - (size_t)count * CODE_ALIGNMENT);
    lock_release(LOCK_CODE_CACHE);
}

void cache_give_code(const uint8_t *start, uint32_t size)
{
    give_all_but(0, start, size);
}

uint32_t cache_shorten_code(const uint8_t *start, uint32_t size)
{
    uint32_t least = CODE_ALIGNMENT - sizeof(CodeHeader);
    if (size <= least)
        return size;
    ((CodeHeader *)cache_writable(code_header(start)))->size = least;
    give_all_but(1, start, size);
    return least;
}

static Ref *first_cell(void)
{
    return (Ref *)(code_cache + cache.size);
}

Ref *cache_take_cells(uint32_t count)
{
    uint32_t index = 0;
    lock_acquire(LOCK_CODE_CACHE);
    bool found = count == 0 || pool_take(&cache.cells, count, &index);
    lock_release(LOCK_CODE_CACHE);
    return found ? first_cell() + index : NULL;
}

void cache_give_cells(Ref *cells, uint32_t count)
{
    if (count == 0)
        return;
    memset(cells, 0, sizeof(Ref) * count);
    lock_acquire(LOCK_CODE_CACHE);
    pool_give(&cache.cells, (uint32_t)(cells - first_cell()), count);
    lock_release(LOCK_CODE_CACHE);
}

uint8_t *cache_writable(const void *address)
{
    if (counter_add(&cache.writes, 1) % WRITES_PER_FORGETTING == WRITES_PER_FORGETTING - 1)
        host_forget_alias(cache.alias, cache.size);
    return cache.alias + ((const uint8_t *)address - code_cache);
}

const uint8_t *cache_code_at(uintptr_t pc)
{
    const uint8_t *base = load_acquire(&code_cache);
    if (base == NULL || pc - (uintptr_t)base >= cache.size)
        return NULL;
    for (size_t unit = (pc - (uintptr_t)base) / CODE_ALIGNMENT; unit > 0; unit--) {
        if ((load_relaxed(&cache.starts[unit / 64]) >> unit % 64 & 1) != 0) {
            const uint8_t *start = base + unit * CODE_ALIGNMENT;
            return pc - (uintptr_t)start < code_header(start)->size ? start : NULL;
        }
    }
    return NULL;
}

size_t machine_cache_used(void)
{
    return load_relaxed(&cache.used);
}
