/* runtime/compiler/build/analysis.h: what the builder must know of a method before it reads it in one pass.
 */
#pragma once

#include "runtime/interpreter/profile.h"
#include "runtime/interpreter/translator/flow.h"

/* A block of bytecode that is worth compiling. Where a loop is entered in the middle, the blocks that its
 * first turn still has to run get regions of their own, so that every loop keeps a single way in. */
typedef struct Region {
    const Block *block;
    uint64_t first_turns; /* A bit for each loop that is still in such a turn. */
    struct Region *next_copy;
    uint32_t index; /* In reverse postorder. */
    uint32_t successor_count, predecessor_count;
    struct Region **successors, **predecessors;
    struct Region *loop; /* The header of the innermost loop that it is in, which may be itself. */

    /* For a header. */
    struct Region *outer;
    uint64_t *written; /* A bit for each local. */
    float turns;       /* For each time that the loop is entered. */

    uint8_t visit;
    bool is_header;
} Region;

typedef struct Regions {
    Region **order;
    uint32_t count;
} Regions;

typedef struct Analysis {
    Method *method;
    Flow flow;
    uint32_t live_words;
    uint64_t *live;  /* For each bci, a bit for each local that may yet be read. */
    Regions *called; /* The regions from its start; NULL until they are wanted. */
    int warm_bytes;  /* Of the blocks that have run. */
    bool is_unfit;
} Analysis;

/* Sets `is_unfit` if the method has subroutines, or is too large. */
Analysis *analyze(Method *method, Scratch *scratch);
void find_liveness(Analysis *analysis, Scratch *scratch);

/* From `start` on. Returns NULL if copying blocks cannot give each loop a single way in. */
Regions *find_regions(const Analysis *analysis, int32_t start, bool keeps_cold, Scratch *scratch);

/* NULL if that edge has been left out. */
const Region *region_successor(const Region *region, int32_t bci);

bool region_is_in_loop(const Region *region, const Region *header);

/* How often the block at `bci` has run, on a scale that serves to compare the successors of `from`. */
float block_weight(const Analysis *analysis, const Block *from, int32_t bci);

static inline const uint64_t *live_locals(const Analysis *analysis, int32_t bci)
{
    return analysis->live + (size_t)bci * analysis->live_words;
}

static inline bool has_local(const uint64_t *set, int local)
{
    return (set[local / 64] >> (local % 64) & 1) != 0;
}
