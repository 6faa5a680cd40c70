/* gc/inspect.h: looking at the whole heap, for dumps, histograms and checks. The world must be stopped. */
#pragma once

#include "core/object.h"

/* Visits each object that a root reaches, through references of any strength, once. `visit` must not collect.
 */
void heap_each_object(void (*visit)(Object *object, void *context), void *context);

/* Checks every reference that a root reaches, with its card and its bit in the cell map. A fault is fatal. */
void heap_verify(void);
