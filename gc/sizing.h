/* gc/sizing.h: how large each space is, and when the old generation must be collected. Private to gc/.
 * Unless they say otherwise, these are called with the world stopped. */
#pragma once

#include "core/text.h"

/* Settles the heap's options, reserves the spaces and gives them their first sizes. */
bool sizing_begin(Text *problem);

/* Whether an object of this size should start in the old generation. */
bool sizing_is_for_old(size_t size);

/* The promotion guarantee: whether the old generation is likely to hold what a young collection promotes. */
bool sizing_promotion_is_safe(void);

/* Told, while the program runs, of each TLAB before the first collection: `size` bytes after `used`
 * of Eden. */
void sizing_before_first(size_t used, size_t size);

/* `examined` is what the collected spaces held before. */
void sizing_after_young(size_t examined, size_t promoted, int64_t pause_nanos);

/* Leaves room for an object of `request` bytes, which may be zero. Returns false if the heap is exhausted. */
bool sizing_after_full(size_t request, size_t examined, size_t promoted, int64_t pause_nanos);

/* Lets the program use the heap's last reserve, to handle an OutOfMemoryError for `request` bytes. */
void sizing_release_reserve(size_t request);

/* How far the old generation's top may go for objects that the program is owed. The world may be running. */
char *sizing_overdraft_end(void);

/* The largest and the first capacities, for the memory pools. */
size_t sizing_limit(int space);
size_t sizing_initial(int space);
