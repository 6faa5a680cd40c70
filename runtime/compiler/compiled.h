/* runtime/compiler/compiled.h: what the VM keeps about compiled code.
 *
 *                 it is replaced, or fails its guards too often          an assumption breaks
 *     CURRENT  ------------------------------------------------>  RETIRED  ------------------->  INVALID
 *
 * Retired code gets no new calls, but its frames go on. A frame of invalid code turns into interpreted frames
 * as soon as it would run again. Once neither has a frame, all but its entry may be reclaimed.
 *
 * Owner: the method's ClassSpace, since stack traces and other code's calls may name it for as long as that.
 * Lock:  LOCK_CODE. */
#pragma once

#include "runtime/compiler/assumptions.h"
#include "runtime/compiler/machine.h"
#include "runtime/interpreter/profile.h"

#define NO_LOOP (-1)

typedef enum Standing { STANDING_CURRENT, STANDING_RETIRED, STANDING_INVALID } Standing;

/* Where compiled code is entered. */
typedef struct EntryPoint {
    int32_t bci; /* NO_LOOP for a call. */
    uint8_t
        locks; /* How many monitors the frame holds at a loop. They follow its live locals as arguments. */
} EntryPoint;

typedef struct Compiled {
    /* A call through the gate reads only these and the start of `machine`, since it often misses the cache.
     */
    uint64_t wide_arguments; /* As in the profile. */
    uint32_t argument_slots;
    int32_t needed_bytes; /* Of stack, from its Frame down. */
    MachineCode machine;

    Code *code;
    SiteTable sites;
    const Class *guest; /* See build/guests.c. NULL if there is none, or it has been unloaded. */
    Assumption *assumptions;
    uint32_t assumption_count;
    uint32_t number; /* For -XX:+PrintCompilation. */

    uint32_t nodes; /* Of its graph, as it was built. */
    uint32_t traps;
    uint32_t sampled_entries, sampled_calls; /* See samples.h. */
    struct CallEdges *edges;                 /* Or NULL. */
    size_t footprint;                        /* In Metaspace. */
    uint8_t standing;
    bool has_frame;     /* For compiled_reclaim(). */
    bool may_be_parked; /* A continuation has frozen one of its frames, and may have it still. */

    EntryPoint entry;
    uint8_t loop_local_count;
    uint16_t *loop_locals; /* Twice the index of each, plus 1 if it has 64 bits. */
    struct Compiled *next_loop;
} Compiled;

/* One for each method that has been hot, or has been deoptimised as part of another. */
typedef struct CompilerRecord {

    Compiled *loops; /* The current ones. */
    Code *gate;      /* See transfer.h. Its `compiled` is the current code for calls, or NULL. */
    Code *resuming;  /* See translate_resuming(). */
    uint32_t loop_notices;
    uint16_t recompilations; /* Those that guards have caused. */
    uint8_t promotions, lost_guests;
    bool is_queued, loop_is_queued;
    bool is_refused, loops_are_refused;
    uint8_t trapped[]; /* A bit for each bci at which a guard has failed. */
} CompilerRecord;

/* The method has a profile. No GC. */
CompilerRecord *record_of(Method *method);

static inline bool method_has_trapped(const Method *method, int32_t bci)
{
    const CompilerRecord *record = load_acquire(&method->profile->compiler);
    return record != NULL && (load_relaxed(&record->trapped[bci / 8]) >> (bci % 8) & 1) != 0;
}

/* The code that calls of the method go to, or NULL. */
static inline const Compiled *compiled_for_calls(const Method *method)
{
    const CompilerRecord *record = load_acquire(&method->profile->compiler);
    const Code *gate = record == NULL ? NULL : load_acquire(&record->gate);
    return gate == NULL ? NULL : load_acquire(&gate->compiled);
}

/* The mirror that a frame of the code may need kept alive, so that all it has inlined stays loaded; or 0. */
static inline Ref code_keeper(const Code *code)
{
    const Class *holder = code->method->holder;
    if ((holder->traits & CLASS_UNLOADABLE) != 0)
        return holder->mirror;
    return code->tier == TIER_COMPILED && code->compiled->guest != NULL ? code->compiled->guest->mirror : 0;
}

static inline bool compiled_is_invalid(const Code *code)
{
    return load_relaxed(&code->compiled->standing) == STANDING_INVALID;
}

/* Makes the code current, unless one of its assumptions has broken meanwhile. Its cells are filled. No GC. */
bool compiled_install(Compiled *compiled);

void compiled_retire(Compiled *compiled, const char *why); /* No GC. */

/* Invalidates the code for which `is_wrong` holds. The world must be stopped. */
void compiled_invalidate(bool (*is_wrong)(const Compiled *compiled), const char *why);

/* Stops the world, and frees the code that can never run again. Returns whether there was any. May GC. */
bool compiled_reclaim(Thread *self);
bool compiled_is_mostly_waste(void); /* So much has been retired since then that it is worth doing. */

/* Invalidates the code that has this class as its guest. The world must be stopped. */
void compiled_lose_guest(const Class *klass);

/* Releases the machine code of a class that is being unloaded. */
void compiled_release(const Class *klass);

size_t compiled_count(void);

/* A line of -XX:+PrintCompilation. */
void compiled_print_event(const Method *method, EntryPoint entry, uint32_t number, const char *format, ...)
    PRINTF_LIKE(4, 5);
