/* gc/collect/roots.h: the roots of the heap, in parts that different workers can take.
 * The world must be stopped. */
#pragma once

#include "core/object.h"

typedef enum RootPurpose {
    ROOTS_FOR_YOUNG,   /* Leaves out metadata, which refers only to old objects. */
    ROOTS_FOR_MARKING, /* Everything. */
    ROOTS_FOR_UPDATE,  /* Leaves out the mirrors of running methods, whose cells are in metadata. */
} RootPurpose;

/* Returns the number of parts. */
size_t roots_divide(void);
void roots_visit_part(size_t part, RootPurpose purpose, RefVisitor *visit, void *context);

/* Updates or drops every weak root. The live objects must be at their new addresses. */
void roots_sweep_weak(bool full, WeakResolver *resolve);
