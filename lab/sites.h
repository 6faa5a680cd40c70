/* lab/sites.h: a place in the program with the calls that led to it and the locks held there, as one number.
 *
 * Sites form a tree that all threads share, so remembering a stack costs a lookup and no copy. Recursion is
 * folded, which keeps the tree about as large as the program. Nothing here collects. */
#pragma once

#include "core/scratch.h"
#include "runtime/backtrace.h"
#include "runtime/compiler/compiler_probes.h"

#define SITE_BITS 23

/* Zero is no site. */
typedef uint32_t Site;

/* A list of held locks, each known by its class and by where it was taken. Zero is the empty one. */
typedef uint32_t LockSet;

void sites_create(void);

/* Where `self` is now, with the LockSet that it was last given. */
Site site_here(Thread *self);

/* The same, quickly, for a plain access in compiled code by a thread that has a LabThread. Returns 0 if the
 * site is quiet or excused, and SITE_SYNCHRONIZES if it is strengthened. */
#define SITE_SYNCHRONIZES UINT32_MAX
Site site_of_compiled_access(Thread *self);

/* Whether the site lies inside the JDK's own bookkeeping, where tools neither check nor draw edges. */
bool site_is_quiet(Site site);

/* Whether its races are deliberate ones of the JDK. */
bool site_is_excused(Site site);

/* Whether its plain accesses count as acquires and releases. */
bool site_is_strengthened(Site site);

/* What those three come to in a scope of compiled code. */
PlainAccesses site_plain_accesses_in(const struct Scope *scopes, unsigned scope);

typedef struct Stack {
    VECTOR(TraceFrame) frames; /* Newest first. The caller frees the items. */
    bool incomplete;           /* Recursion was folded, or older frames were dropped. */
} Stack;

Stack site_stack(Site site);
LockSet site_locks(Site site);

typedef struct LockInSet {
    const Class *klass; /* Of the monitor's object, or of the synchronizer; NULL once that is unloaded. */
    Site taken;
    LockSet older;
} LockInSet;

LockSet lock_set_add(LockSet older, const Class *klass, Site taken);
LockInSet lock_set_newest(LockSet locks);

/* Forgets the code of classes that died. Call it before the method area is swept. */
void sites_sweep(WeakResolver *resolve, void *context);
