/* runtime/interpreter/profile.h: what all translations of one method share: the outcome of linking each
 * bytecode, and counts. The counts are updated without a lock, and may lose increments. */
#pragma once

#include "core/class.h"

typedef enum CallKind {
    CALL_STATIC,
    CALL_DIRECT, /* It has a receiver, but only one possible target. */
    CALL_VIRTUAL,
    CALL_INTERFACE,
    CALL_LINKED,    /* By java.lang.invoke, to a static method with an appendix. */
    CALL_PRIMITIVE, /* invokeBasic and linkTo*. */
} CallKind;

#define PROFILED_RECEIVERS 4

/* One invoke instruction. The first fields are set once, under LOCK_CODE, before it is marked as linked. */
typedef struct CallSite {
    Method *target;
    Class *required;   /* An interface that the receiver must have, where selection would not check it. */
    uintptr_t failure; /* Of invokedynamic, as in a pool: see runtime/resolve.h. */
    uint32_t appendix; /* An anchor, or 0. */
    uint16_t bci;
    uint8_t kind;

    /* The first classes seen, for profile_class(), and how many calls had others. */
    uint32_t receivers[PROFILED_RECEIVERS], receiver_counts[PROFILED_RECEIVERS], other_count;
    uint32_t space; /* The caller's ClassSpace, as an offset from `vm`. */
} CallSite;

typedef struct MethodProfile {
    Code *interpreted; /* The newest translation, once it is not the first or the method is compiled. */
    struct CompilerRecord *compiler;
    uint64_t wide_arguments; /* A bit for each argument that takes two slots, among the first 64. */
    int32_t heat;            /* Calls and loop turns. */
    uint16_t block_count;
    uint8_t intrinsic; /* For the compiler. */
    bool is_settled;

    /* Optimised code counts only the blocks that were cold, which skews these. So a copy of them follows,
     * which is made before the first such translation. */
    uint32_t *block_counts;
    uint8_t *linked; /* A bit for each bci. */
    CallSite *sites; /* By bci. */
    uint16_t site_count;
    uint16_t binding; /* See runtime/bindings.h. */
    bool inlinable;   /* It has no loop, handler, subroutine or monitor. */
} MethodProfile;

static inline uint32_t *profile_settled_counts(const MethodProfile *profile)
{
    return profile->block_counts + profile->block_count;
}

static inline bool profile_is_linked(const MethodProfile *profile, int32_t bci)
{
    return (load_acquire(&profile->linked[bci / 8]) >> (bci % 8) & 1) != 0;
}

/* There must be an invoke instruction at `bci`. */
static inline CallSite *profile_site(const MethodProfile *profile, int32_t bci)
{
    unsigned low = 0, high = profile->site_count - 1U;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (profile->sites[middle].bci < bci)
            low = middle + 1;
        else
            high = middle;
    }
    return &profile->sites[low];
}

/* The class with a recorded index, or NULL. The one that was seen may have been unloaded, and this be
 * another. */
static inline const Class *profile_class(uint32_t index)
{
    const Class *klass = index == 0 ? NULL : load_acquire(&classes_by_index[index]);
    return klass != NULL && (load_acquire(&klass->traits) & CLASS_DEFINED) != 0 &&
                   load_acquire(&klass->state) >= CLASS_INITIALIZING
               ? klass
               : NULL;
}

static inline bool class_outlives(const Class *klass, const ClassSpace *space)
{
    return klass->space->permanent || klass->space == space;
}

void profile_record_receiver(CallSite *site, const Class *receiver);
