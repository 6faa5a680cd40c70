/* threads/statistics.h: what safepoints, monitors and parking have cost.
 *
 * Each thread counts its own events, and only on paths that are slow anyway. Entries into monitors and their
 * times are the exception: they are counted only while `lock_statistics_enabled`. */
#pragma once

#include "core/lock.h"

/* Every field is a uint64_t, so that totals can be summed as an array. */
typedef struct ThreadEvents {
    LockStatistics monitors; /* Entries by a thread that is already the owner are left out. */
    uint64_t monitors_held;  /* Holds whose end is still missing from `monitors.hold_nanos`. */
    uint64_t recursive_entries, entry_sleeps, inflations, deflations, waits, notifications;
    uint64_t parks, unparks, wakeups_by_spinning, kernel_sleeps;
} ThreadEvents;

/* The sums over all threads, ended ones too. The world must be stopped. */
ThreadEvents threads_total_events(void);

typedef struct SafepointStatistics {
    uint64_t count;
    uint64_t reach_nanos, longest_reach_nanos; /* From the request until the last thread arrived. */
    uint64_t stopped_nanos, longest_stopped_nanos;
} SafepointStatistics;

/* Of the stops that have ended. The caller is in the Java state. */
SafepointStatistics safepoint_statistics(void);
