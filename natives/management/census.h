/* natives/management/census.h: who holds which lock and who waits for it, at one moment.
 *
 * The world must be stopped from taking a census until releasing it. Nothing here collects. */
#pragma once

#include "natives/vm/stack_trace.h"
#include "threads/status.h"

/* One row of a table that is sorted by `key`. */
typedef struct CensusEntry {
    uint64_t key;
    void *value;
} CensusEntry;

typedef VECTOR(CensusEntry) CensusTable;

typedef struct Census {
    Thread *self;
    CensusTable threads;        /* Thread.getId to Thread *, for the live Java threads. */
    CensusTable monitor_owners; /* Ref to Thread *; filled at the first question. */
    CensusTable synchronizers;  /* The owning java.lang.Thread's Ref to Object *; likewise, from the heap. */
    bool knows_monitors, knows_synchronizers;
} Census;

/* If only threads are looked up, holding LOCK_THREAD_LIST is enough. */
Census census_take(Thread *self);
void census_release(Census *census);

/* Returns NULL if no live thread has this id. */
Thread *census_thread(const Census *census, int64_t id);

/* The object whose monitor `thread` is entering or waiting on, or that it is parked for; or NULL. */
Object *census_blocker(const Census *census, const Thread *thread);

/* The java.lang.Thread that owns that monitor or java.util.concurrent lock, or NULL. */
Object *census_blocker_owner(Census *census, const Thread *thread);

/* ---- Deadlocks */

/* Each thread waits for a lock that the next holds, and the last for one that some earlier thread holds. */
typedef VECTOR(Thread *) Deadlock;
typedef VECTOR(Deadlock) Deadlocks;

Deadlocks deadlocks_find(Census *census, bool monitors_only);
void deadlocks_release(Deadlocks *deadlocks);

/* ---- Snapshots, which outlast the census */

typedef struct EnteredMonitor {
    Handle object;
    int32_t depth; /* The index of the frame that entered it, or -1 if JNI did. */
    bool released; /* The thread is in Object.wait on it. */
} EnteredMonitor;

typedef struct SnapshotRequest {
    int32_t max_depth; /* Negative for the whole stack. */
    bool monitors, synchronizers;
    bool without_owner; /* Then it looks at no other thread, and the world may run. */
} SnapshotRequest;

typedef struct ThreadSnapshot {
    Handle object; /* The java.lang.Thread. */
    ThreadStatus status;
    bool suspended, in_native;
    Handle blocker, blocker_owner;
    WaitTotals blocked, waited;
    TraceFrames frames;
    VECTOR(EnteredMonitor) monitors; /* Newest first, and once for each time that one was entered. */
    VECTOR(Handle) synchronizers;
} ThreadSnapshot;

/* It pushes the handles, which the caller releases along with the snapshot. Locks are left out once half
 * of all handles are in use, which takes over 100,000 of them. */
ThreadSnapshot snapshot_take(Census *census, const Thread *thread, SnapshotRequest request);
void snapshot_release(ThreadSnapshot *snapshot);
