/* lab/explore/machine/spin.h: noticing that a thread only spins.
 *
 * A thread spins if it comes back to the same frames and locals having changed nothing, and all that it read
 * on the way is still there. It can only repeat itself until one of those values changes. */
#pragma once

#include "threads/thread.h"

#define SPIN_MOST_POINTS 32
#define SPIN_MOST_READS 64

typedef struct Spin {
    /* The scheduling points since the last change. Hashing begins when one comes round again. */
    struct {
        uint64_t state;
        uint32_t code, lock_count;
    } points[SPIN_MOST_POINTS];
    struct {
        const void *address;
        uint64_t value;
        unsigned size;
    } reads[SPIN_MOST_READS];
    unsigned point_count, read_count;
    bool is_looping, saw_change;
    bool sees_newest; /* It went round on stale values, which must not last for ever. */
    uint64_t changes; /* Only grows, from run to run. */
} Spin;

static inline void spin_note_change(Spin *spin)
{
    spin->changes++;
    spin->point_count = spin->read_count = 0;
    spin->is_looping = spin->saw_change = spin->sees_newest = false;
}

/* Call it just after the read, and only while `is_looping`. */
void spin_note_read(Spin *spin, const void *address, size_t size);

/* At a scheduling point. Returns whether the thread spins. One instruction can have several points, as a copy
 * does, and `action` tells them apart. */
bool spin_arrive(Spin *spin, const Thread *thread, uint32_t code, uint64_t action);

/* The thread's frames and locals, or 0 if it is not in Java code. */
uint64_t spin_hash_frames(const Thread *thread);

bool spin_reads_are_current(const Spin *spin);

/* Up to 8 bytes, zero-extended. */
static inline uint64_t peek_bytes(const void *address, size_t size)
{
    uint64_t value = 0;
    if (size == sizeof(uint32_t))
        __builtin_memcpy(&value, address, sizeof(uint32_t));
    else
        __builtin_memcpy(&value, address, size);
    return value;
}
