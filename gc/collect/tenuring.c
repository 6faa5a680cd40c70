/* gc/collect/tenuring.c: the table of ages, and the rules that choose the tenuring threshold from it. */
#include "gc/collect/tenuring.h"

#include "core/log.h"
#include "core/options.h"
#include "gc/spaces.h"

/* The Survivors are bypassed for this many collections, if at least that fraction of Eden enters them. */
#define BYPASS_COLLECTIONS 14
#define BYPASS_EDEN_FRACTION 32

static AgeTable ages;
static unsigned chosen = MAX_AGE + 1;
static unsigned bypasses_left;

unsigned tenuring_threshold(void)
{
    unsigned threshold = chosen > MAX_AGE ? options.InitialTenuringThreshold : chosen;
    return options.NeverTenure ? MAX_AGE + 1
                               : MIN_OF(threshold, MIN_OF(options.MaxTenuringThreshold, MAX_AGE));
}

AgeTable heap_age_table(void)
{
    ages.threshold = tenuring_threshold();
    return ages;
}

/* The dynamic age rule: promote from the age at which the survivors, youngest first, exceed their target. */
static unsigned dynamic_age(void)
{
    unsigned age = 1;
    for (size_t sum = ages.bytes[1]; sum <= ages.target && age < MAX_AGE;)
        sum += ages.bytes[++age];
    return age;
}

/* If two thirds of what enters the Survivors is promoted in the end, they do little but copy it again.
 * Someone who sizes the young generation expects the textbook's rules alone. */
static bool survivors_are_in_vain(const Copies *copies)
{
    size_t entered = MAX_OF(ages.bytes[1], copies->kept_by_age[1]);
    return options.NewSize == 0 && entered >= space_capacity(EDEN) / BYPASS_EDEN_FRACTION &&
           3 * copies->promoted_from_survivor >= 2 * entered;
}

static void log_ages(void)
{
    log_at(LOG_GC_AGE, LEVEL_DEBUG,
           "GC(%zu) Desired survivor size %zu bytes, new threshold %u (max threshold %u)", heap.collections,
           ages.target, chosen, options.MaxTenuringThreshold);
    if (JDK_AGE_TABLE_NAMES_THRESHOLD)
        log_at(LOG_GC_AGE, LEVEL_TRACE, "GC(%zu) Age table with threshold %u (max threshold %u)",
               heap.collections, chosen, options.MaxTenuringThreshold);
    else
        log_at(LOG_GC_AGE, LEVEL_TRACE, "GC(%zu) Age table:", heap.collections);
    for (size_t age = 1, sum = 0; age <= MAX_AGE; age++) {
        sum += ages.bytes[age];
        if (ages.bytes[age] != 0)
            log_at(LOG_GC_AGE, LEVEL_TRACE, "GC(%zu) - age %3zu: %10zu bytes, %10zu total", heap.collections,
                   age, ages.bytes[age], sum);
    }
}

void tenuring_adapt(const Copies *copies)
{
    if (bypasses_left != 0)
        bypasses_left--;
    else if (survivors_are_in_vain(copies))
        bypasses_left = BYPASS_COLLECTIONS;

    memcpy(ages.bytes, copies->kept_by_age, sizeof ages.bytes);
    ages.target = space_capacity(heap.to) * options.TargetSurvivorRatio / 100;
    unsigned age = bypasses_left != 0 ? 0 : dynamic_age();
    chosen = options.NeverTenure ? MAX_AGE + 1 : MIN_OF(age, options.MaxTenuringThreshold);
    log_ages();
}
