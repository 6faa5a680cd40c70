/* gc/collect/mark.h: the first half of a full collection, which finds the live objects of every space.
 * The world must be stopped. */
#pragma once

#include "gc/bitmap.h"

/* Compaction hands out the heap in regions of this many words. */
#define REGION_WORDS ((size_t)16384)

typedef struct Marks {
    /* Indexed by Ref: a bit for each word of the heap, set for all the words of a live object. */
    uint64_t *bits;

    /* By region: the end of the live object that reaches into it from below, or 0. */
    uint32_t *overhang;
} Marks;

/* Both tables are clear except between marks_find_live and marks_clear. */
extern HIDDEN Marks marks;

void marks_create(void);

/* Marks from the roots, and processes the references that it discovers. */
void marks_find_live(void);

/* Call it while the spaces' tops are still as they were when marking. */
void marks_clear(void);
