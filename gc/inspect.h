/* gc/inspect.h: looking at the whole heap, for dumps, histograms and checks. The world must be stopped. */
#pragma once

#include "core/object.h"
#include "gc/statistics.h"

#define MAX_AGE 15

/* What the last young collection left in the Survivor, and the age from which the next one will promote. */
typedef struct AgeTable {
    size_t bytes[MAX_AGE + 1], target;
    unsigned threshold;
} AgeTable;

AgeTable heap_age_table(void);

typedef struct HeapPlace {
    HeapPool pool;
    size_t offset; /* From the start of the space. */
} HeapPlace;

HeapPlace heap_place_of(const void *address);

/* Visits each object that a root reaches, through references of any strength, once. `visit` must not
 * collect. */
void heap_each_object(void (*visit)(Object *object, void *context), void *context);

/* Checks every reference that a root reaches, with its card and its bit in the cell map. A fault is fatal. */
void heap_verify(void);
