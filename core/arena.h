/* core/arena.h: Metaspace, the memory outside the heap that holds the VM's lasting state.
 *
 * Metaspace is one reserved range of at most 2 GiB, so any two addresses in it are a 32-bit offset apart.
 * It holds no address of C code, C static data, malloc memory or an OS resource.
 * Every call here is thread-safe, and none is a safepoint. */
#pragma once

#include "core/base.h"

/* Memory that is released all at once. A zeroed Arena is empty and ready. */
typedef struct Arena {
    struct ArenaChunk *chunk;
    size_t committed;
} Arena;

/* Reserves Metaspace and creates `vm` in it. Returns false if the address space is not to be had. */
bool metaspace_create(void);

/* Returns zeroed, 8-byte aligned memory. It does not fail: -XX:MaxMetaspaceSize is enforced where classes
 * are defined, which is the only unbounded source of growth. */
void *arena_allocate(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *source, size_t size);
void arena_release(Arena *arena);

/* Zeroed blocks with their own lifetime, for tables that grow and shrink. */
void *metaspace_allocate(size_t size);
void metaspace_free(void *block, size_t size);

/* A zeroed range for good, for a sparse table. `size` is a power of two, and does not count as used. */
void *metaspace_reserve(size_t size);

size_t metaspace_used(void);
size_t metaspace_committed(void);

/* What counts against -XX:MaxMetaspaceSize: the use beyond that at the first metaspace_start_charging. The
 * JDK's start-up is free, as its shared archive is on HotSpot. */
void metaspace_start_charging(void);
size_t metaspace_charged(void);

/* Leaves `size` more bytes, or fewer if it is negative, out of the charge: they have nothing to do with
 * classes. */
void metaspace_exempt(ptrdiff_t size);

/* For boot images, which hold addresses: whether Metaspace has its usual place and size, and how many bytes
 * from `vm` on are accessible. */
bool metaspace_is_at_home(void);
size_t metaspace_extent(void);
