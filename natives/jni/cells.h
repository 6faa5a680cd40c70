/* natives/jni/cells.h: a growing stack of roots that never move, behind every kind of JNI reference. */
#pragma once

#include "core/object.h"
#include "core/scratch.h"

/* Each chunk is twice as large as the one before, so there are few. */
typedef struct CellChunk {
    struct CellChunk *previous;
    Ref *end;
    Ref cells[];
} CellChunk;

/* A zeroed one is empty and ready. Every chunk but the newest is full, and a deleted cell is null. */
typedef struct Cells {
    Ref *top, *end;
    CellChunk *chunk;
    VECTOR(Ref *) deleted;
    size_t deleted_floor; /* The deleted cells below this index are not to be used again yet. */
} Cells;

void cells_grow(Cells *cells);

/* Frees the chunks that are newer than `chunk`, which may be NULL. */
void cells_shrink(Cells *cells, CellChunk *chunk);

ALWAYS_INLINE Ref *cells_add(Cells *cells, Ref ref)
{
    Ref *cell;
    if (cells->deleted.count > cells->deleted_floor) {
        cell = cells->deleted.items[--cells->deleted.count];
    } else {
        if (unlikely(cells->top == cells->end))
            cells_grow(cells);
        cell = cells->top++;
    }
    *cell = ref;
    return cell;
}

bool cells_contain(const Cells *cells, const Ref *cell);

/* Ignores a cell that is not one of these. */
void cells_delete(Cells *cells, Ref *cell);

/* Visits the cells that are not null. */
void cells_visit(const Cells *cells, RefVisitor *visit, void *context);
