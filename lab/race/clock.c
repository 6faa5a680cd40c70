/* lab/race/clock.c: vector clocks. */
#include "lab/race/clock.h"

#include "lab/happens_before.h"

#include <stdlib.h>
#include <string.h>

static void widen(Clock *clock, uint32_t count)
{
    if (count <= clock->count)
        return;
    clock->times = native_resize(clock->times, sizeof(uint32_t) * count);
    memset(clock->times + clock->count, 0, sizeof(uint32_t) * (count - clock->count));
    clock->count = count;
}

void clock_set(Clock *clock, uint32_t lane, uint32_t time)
{
    widen(clock, lane + 1);
    clock->times[lane] = time;
}

void clock_join(Clock *into, const Clock *other)
{
    widen(into, other->count);
    times_join(into->times, other->times, other->count);
}

void clock_release(Clock *clock)
{
    free(clock->times);
    *clock = (Clock){0};
}
