/* gc/collect/tenuring.h: the age at which a young collection promotes an object. The world must be
 * stopped. */
#pragma once

#include "gc/inspect.h"

/* The bytes that a young collection copied. */
typedef struct Copies {
    size_t kept_by_age[MAX_AGE + 1];
    size_t promoted_from_survivor;
} Copies;

/* Objects of this age or more are promoted. */
unsigned tenuring_threshold(void);

/* Chooses the next collection's threshold. Call it before the Survivors change roles. */
void tenuring_adapt(const Copies *copies);
