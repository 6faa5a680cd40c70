/* lab/race/clock.h: vector clocks, and the stamps that accesses leave.
 *
 * Each thread runs in a lane, whose time advances at every release. A thread's clock says, for each lane, the
 * latest time that happens before the thread's next action (JLS 17.4.5). */
#pragma once

#include "core/probes.h"
#include "lab/sites.h"

/* A zeroed Clock knows nothing. */
typedef struct Clock {
    uint32_t *times;
    uint32_t count;
} Clock;

static inline uint32_t clock_time(const Clock *clock, uint32_t lane)
{
    return lane < clock->count ? clock->times[lane] : 0;
}

void clock_set(Clock *clock, uint32_t lane, uint32_t time);
void clock_join(Clock *into, const Clock *other);
void clock_release(Clock *clock);

/*  63  62      49 48      24    23    22     0
 * | 0 |   lane   |   time   | atomic |  site  |     Zero is no access, since times start at 1. */
typedef uint64_t Stamp;

#define STAMP_IS_ATOMIC (UINT64_C(1) << SITE_BITS)
#define TIME_SHIFT (SITE_BITS + 1)
#define TIME_LIMIT (1U << 25)
#define LANE_SHIFT 49
#define LANE_LIMIT (1U << 14)

_Static_assert(SITE_BITS == STAMP_SHIFT, "the interpreter must compare everything but the site");

static inline Stamp stamp_at(uint32_t lane, uint32_t time)
{
    return (Stamp)lane << LANE_SHIFT | (Stamp)time << TIME_SHIFT;
}

static inline uint32_t stamp_lane(Stamp stamp)
{
    return (uint32_t)(stamp >> LANE_SHIFT);
}

static inline uint32_t stamp_time(Stamp stamp)
{
    return (uint32_t)(stamp >> TIME_SHIFT) % TIME_LIMIT;
}

static inline Site stamp_site(Stamp stamp)
{
    return (Site)(stamp % STAMP_IS_ATOMIC);
}

/* Whether the stamped access happens before the clock's thread's next action. */
static inline bool clock_covers(const Clock *clock, Stamp stamp)
{
    return stamp_time(stamp) <= clock_time(clock, stamp_lane(stamp));
}
