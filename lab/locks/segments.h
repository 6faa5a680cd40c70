/* lab/locks/segments.h: the order that starting and joining threads force on every schedule.
 *
 * A segment is a stretch of one thread between two such events. No other synchronisation counts: that a lock
 * happened to order two threads in this run says nothing about the next. No GC. */
#pragma once

#include "lab/sites.h"

/* Zero is no segment. */
typedef uint32_t Segment;

/* These take LOCK_LOCK_ORDER. */
Segment segment_of(Thread *self);
void segments_fork(Thread *self, Thread *child);
void segments_join(Thread *self, Segment ended);

/* The caller of the rest holds that lock. */

/* Whether all of `earlier` must run before any of `later`. It spends from `*budget`, and says yes if that
 * runs out. */
bool segment_precedes(Segment earlier, Segment later, long *budget);
bool segments_share_thread(Segment a, Segment b);

/* Keeps the thread's name for segment_describe. */
void segment_note_name(Thread *self, Segment segment);

/* The name lasts for good, and may be NULL. */
const char *segment_describe(Segment segment, Site *started);
