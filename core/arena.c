/* core/arena.c: Metaspace and its arenas.
 *
 * Three layers share LOCK_METASPACE:
 *   chunks  powers of two, aligned to their size; cut from a frontier, and merged with free buddies
 *   arenas  lists of chunks, filled by a lock-free bump
 *   blocks  small ones come from free lists over one arena; a large one is a chunk
 *
 * Invariant: free memory is zero, apart from the links of its list. */
#include "core/arena.h"

#include "core/atomics.h"
#include "core/fatal.h"
#include "core/lock.h"
#include "core/pages.h"
#include "core/vm.h"

#include <string.h>
#include <sys/mman.h>

#define PREFERRED_ADDRESS ((void *)0x4000000000)
#define LARGEST_RESERVATION (2 * GIB)
#define SMALLEST_RESERVATION (128 * MIB)
#define COMMIT_STEP (4 * MIB)

#define SMALLEST_ORDER 8
#define ORDER_LIMIT 32
#define DISCARD_ORDER 16 /* Free chunks from this size up go back to the OS. */
#define HUGE_PAGE_SIZE (2 * MIB)
#define LARGEST_ARENA_STEP (64 * KIB)
#define LARGEST_SMALL_BLOCK 512

typedef struct FreeChunk {
    struct FreeChunk *next, **link;
    unsigned order;
} FreeChunk;

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    uint32_t size, top; /* Both count this header. */
} ArenaChunk;

/* The start of the reserved range. */
typedef struct Metaspace {
    Vm vm;
    size_t reserved, accessible, frontier;
    size_t chunk_bytes, free_block_bytes, exempt_bytes;
    FreeChunk *free_chunks[ORDER_LIMIT];
    void *free_blocks[LARGEST_SMALL_BLOCK / 8 + 1];
    Arena small_blocks;
    uint8_t starts_free_chunk[]; /* One bit for each smallest chunk. */
} Metaspace;

#define metaspace ((Metaspace *)vm)

static char *address_at(size_t offset)
{
    return (char *)vm + offset;
}

static size_t offset_of(const void *address)
{
    return (size_t)((const char *)address - (char *)vm);
}

bool metaspace_create(void)
{
    for (size_t size = LARGEST_RESERVATION; size >= SMALLEST_RESERVATION; size /= 2) {
        void *start = pages_reserve_closed(PREFERRED_ADDRESS, size);
        if (start == NULL)
            continue;
        if (mprotect(start, COMMIT_STEP, PROT_READ | PROT_WRITE) != 0)
            return false;
        vm = start;
        metaspace->reserved = size;
        metaspace->accessible = COMMIT_STEP;
        metaspace->frontier = align_up(sizeof(Metaspace) + (size >> SMALLEST_ORDER) / 8, 1 << DISCARD_ORDER);
        return true;
    }
    return false;
}

/* ---- Chunks */

static unsigned order_for(size_t size)
{
    return size <= 1 << SMALLEST_ORDER ? SMALLEST_ORDER : 64 - (unsigned)__builtin_clzll(size - 1);
}

static void flip_free_bit(size_t offset)
{
    size_t bit = offset >> SMALLEST_ORDER;
    metaspace->starts_free_chunk[bit / 8] ^= (uint8_t)(1 << bit % 8);
}

static bool is_free_chunk(size_t offset, unsigned order)
{
    size_t bit = offset >> SMALLEST_ORDER;
    return (metaspace->starts_free_chunk[bit / 8] >> bit % 8 & 1) &&
           ((FreeChunk *)address_at(offset))->order == order;
}

static void list_free_chunk(size_t offset, unsigned order)
{
    FreeChunk *chunk = (FreeChunk *)address_at(offset), **head = &metaspace->free_chunks[order];
    *chunk = (FreeChunk){*head, head, order};
    if (chunk->next != NULL)
        chunk->next->link = &chunk->next;
    *head = chunk;
    flip_free_bit(offset);
}

static void unlist_free_chunk(FreeChunk *chunk)
{
    *chunk->link = chunk->next;
    if (chunk->next != NULL)
        chunk->next->link = chunk->link;
    memset(chunk, 0, sizeof *chunk);
    flip_free_bit(offset_of(chunk));
}

static void *chunk_from_frontier(size_t size)
{
    size_t start = align_up(metaspace->frontier, size), end = start + size;
    if (end > metaspace->accessible) {
        size_t extra = align_up(end, COMMIT_STEP) - metaspace->accessible;
        if (end > metaspace->reserved ||
            mprotect(address_at(metaspace->accessible), extra, PROT_READ | PROT_WRITE) != 0)
            fatal_out_of_memory("Metaspace", size);
        metaspace->accessible += extra;
    }
    /* The gap left by alignment is a run of ever larger chunks. */
    for (size_t gap = metaspace->frontier; gap < start; gap += gap & -gap)
        list_free_chunk(gap, (unsigned)__builtin_ctzll(gap));
    metaspace->frontier = end;
    return address_at(start);
}

static void *chunk_take(unsigned order)
{
    store_relaxed(&metaspace->chunk_bytes, metaspace->chunk_bytes + ((size_t)1 << order));
    for (unsigned larger = order; larger < ORDER_LIMIT; larger++) {
        FreeChunk *chunk = metaspace->free_chunks[larger];
        if (chunk == NULL)
            continue;
        unlist_free_chunk(chunk);
        while (larger-- > order)
            list_free_chunk(offset_of(chunk) + ((size_t)1 << larger), larger);
        return chunk;
    }
    return chunk_from_frontier((size_t)1 << order);
}

static void chunk_give_back(void *chunk, unsigned order)
{
    store_relaxed(&metaspace->chunk_bytes, metaspace->chunk_bytes - ((size_t)1 << order));
    if (order < DISCARD_ORDER)
        memset(chunk, 0, (size_t)1 << order);
    size_t offset = offset_of(chunk);
    for (size_t buddy; is_free_chunk(buddy = offset ^ (size_t)1 << order, order); order++) {
        unlist_free_chunk((FreeChunk *)address_at(buddy));
        offset &= buddy;
    }
    /* A boot image's file may be mapped there. */
    if (order >= DISCARD_ORDER && !pages_replace(address_at(offset), (size_t)1 << order))
        fatal_out_of_memory("memory mappings", (size_t)1 << order);
    list_free_chunk(offset, order);
}

/* ---- Arenas */

static void *bump(ArenaChunk *chunk, size_t size)
{
    if (chunk == NULL)
        return NULL;
    uint32_t top = load_relaxed(&chunk->top);
    while (size <= chunk->size - top) {
        if (compare_and_swap(&chunk->top, &top, top + (uint32_t)size))
            return (char *)chunk + top;
    }
    return NULL;
}

/* Chunks grow with the arena, so that a space with one tiny class stays small. The lock is held. */
static void *allocate_in_new_chunk(Arena *arena, size_t size)
{
    size_t needed = sizeof(ArenaChunk) + size;
    unsigned order = order_for(MAX_OF(needed, MIN_OF(arena->committed / 2, LARGEST_ARENA_STEP)));
    ArenaChunk *chunk = chunk_take(order), *current = arena->chunk;
    *chunk = (ArenaChunk){current, (uint32_t)1 << order, (uint32_t)needed};
    store_relaxed(&arena->committed, arena->committed + chunk->size);

    /* Later requests go to whichever of the two has more room. */
    if (current != NULL && current->size - load_relaxed(&current->top) > chunk->size - needed) {
        chunk->previous = current->previous;
        current->previous = chunk;
    } else {
        store_release(&arena->chunk, chunk);
    }
    return chunk + 1;
}

static void *allocate_locked(Arena *arena, size_t size)
{
    void *block = bump(arena->chunk, size);
    return block != NULL ? block : allocate_in_new_chunk(arena, size);
}

void *arena_allocate(Arena *arena, size_t size)
{
    size = align_up(size, 8);
    void *block = bump(load_acquire(&arena->chunk), size);
    if (likely(block != NULL))
        return block;
    lock_acquire(LOCK_METASPACE);
    block = allocate_locked(arena, size);
    lock_release(LOCK_METASPACE);
    return block;
}

void *arena_copy(Arena *arena, const void *source, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return size == 0 ? copy : memcpy(copy, source, size);
}

void arena_release(Arena *arena)
{
    /* The arena may live in one of its own chunks. */
    ArenaChunk *chunk = arena->chunk;
    *arena = (Arena){0};
    lock_acquire(LOCK_METASPACE);
    while (chunk != NULL) {
        ArenaChunk *previous = chunk->previous;
        chunk_give_back(chunk, order_for(chunk->size));
        chunk = previous;
    }
    lock_release(LOCK_METASPACE);
}

/* ---- Blocks */

static size_t block_size(size_t size)
{
    return align_up(MAX_OF(size, 1), 8);
}

static void *small_block_take(size_t size)
{
    void **block = metaspace->free_blocks[size / 8];
    if (block == NULL)
        return allocate_locked(&metaspace->small_blocks, size);
    metaspace->free_blocks[size / 8] = *block;
    *block = NULL;
    store_relaxed(&metaspace->free_block_bytes, metaspace->free_block_bytes - size);
    return block;
}

static void small_block_give_back(void **block, size_t size)
{
    memset((void *)block, 0, size);
    *block = metaspace->free_blocks[size / 8];
    metaspace->free_blocks[size / 8] = (void *)block;
    store_relaxed(&metaspace->free_block_bytes, metaspace->free_block_bytes + size);
}

void *metaspace_allocate(size_t size)
{
    lock_acquire(LOCK_METASPACE);
    void *block =
        size <= LARGEST_SMALL_BLOCK ? small_block_take(block_size(size)) : chunk_take(order_for(size));
    lock_release(LOCK_METASPACE);

    /* So large a block is a hash table, whose accesses would otherwise miss the TLB. */
    if (size >= HUGE_PAGE_SIZE)
        pages_advise_huge(block, align_up(size, HUGE_PAGE_SIZE), true);
    return block;
}

void metaspace_free(void *block, size_t size)
{
    if (block == NULL)
        return;
    lock_acquire(LOCK_METASPACE);
    if (size <= LARGEST_SMALL_BLOCK)
        small_block_give_back((void **)block, block_size(size));
    else
        chunk_give_back(block, order_for(size));
    lock_release(LOCK_METASPACE);
}

void *metaspace_reserve(size_t size)
{
    lock_acquire(LOCK_METASPACE);
    void *range = chunk_from_frontier(size);
    lock_release(LOCK_METASPACE);
    return range;
}

size_t metaspace_used(void)
{
    size_t unused = load_relaxed(&metaspace->free_block_bytes), committed = metaspace_committed();
    return committed - MIN_OF(unused, committed);
}

size_t metaspace_committed(void)
{
    return load_relaxed(&metaspace->chunk_bytes);
}

bool metaspace_is_at_home(void)
{
    return vm == PREFERRED_ADDRESS && metaspace->reserved == LARGEST_RESERVATION;
}

size_t metaspace_extent(void)
{
    return metaspace->accessible;
}

static size_t free_of_charge = SIZE_MAX;

void metaspace_exempt(ptrdiff_t size)
{
    counter_add(&metaspace->exempt_bytes, (size_t)size);
}

static size_t chargeable(void)
{
    size_t used = metaspace_used(), exempt = load_relaxed(&metaspace->exempt_bytes);
    return used - MIN_OF(used, exempt);
}

void metaspace_start_charging(void)
{
    size_t unset = SIZE_MAX;
    if (unlikely(load_relaxed(&free_of_charge) == unset))
        compare_and_swap(&free_of_charge, &unset, chargeable());
}

size_t metaspace_charged(void)
{
    size_t used = chargeable(), start_up = load_relaxed(&free_of_charge);
    return used - MIN_OF(used, start_up);
}
