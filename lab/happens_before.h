/* lab/happens_before.h: what the race detector and the explorer agree on about order (JLS 17.4.5).
 *
 * A vector clock has, for each thread, the latest of its times that happens before some point. The two tools
 * keep theirs differently. The detector's grow and are freed one by one, for a run of any length; the
 * explorer's lie in one array, which it empties for each schedule. */
#pragma once

#include "core/probes.h"

static inline bool mode_acquires(AccessMode mode)
{
    return mode == ACCESS_ACQUIRE || mode == ACCESS_VOLATILE;
}

static inline bool mode_releases(AccessMode mode)
{
    return mode == ACCESS_RELEASE || mode == ACCESS_VOLATILE;
}

/* Puts all that happens before `other` before `into` too. Both have at least `count` times. */
static inline void times_join(uint32_t *into, const uint32_t *other, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++)
        into[index] = MAX_OF(into[index], other[index]);
}

/* Whether that would change nothing. */
static inline bool times_cover(const uint32_t *times, const uint32_t *other, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++) {
        if (other[index] > times[index])
            return false;
    }
    return true;
}
