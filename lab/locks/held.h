/* lab/locks/held.h: one thread's locks, oldest first. Only that thread changes them, or the collector.
 * No GC. */
#pragma once

#include "lab/lab.h"
#include "lab/locks/segments.h"

typedef struct Held {
    Ref lock;        /* The monitor's object, or the synchronizer; 0 once that has died. */
    bool is_monitor; /* An object's monitor is not the lock that the object may itself be. */
    bool is_shared;
    Site taken; /* 0 if the tools ignore it: it was held already, or is the JDK's own bookkeeping. */
    Segment segment;
    const Class *klass;
    LockSet older; /* The thread's LockSet without this lock and the newer ones. */
} Held;

#define REMEMBERED_ACQUISITIONS 64

typedef struct LockThread {
    VECTOR(Held) held;

    /* For -Xlockorder. */
    Segment segment;
    uint64_t recorded[REMEMBERED_ACQUISITIONS]; /* Digests of acquisitions that the graph has. */
} LockThread;

LockThread *lock_thread(Thread *thread);

/* `lock` has its first three fields and `klass`. An acquisition that can give up cannot be part of a
 * deadlock. */
void held_add(Thread *self, Held lock, bool can_give_up);

/* Takes off the newest entry for that lock in that mode. Returns false if there is none. */
bool held_remove(Thread *self, Held lock);

/* Makes the lock the newest, however often it is held, as if it had been released and taken again. */
void held_retake(Thread *self, Held lock);
