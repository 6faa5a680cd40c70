/* natives/jni/cells.c: the storage of JNI references. */
#include "natives/jni/cells.h"

#include <stdlib.h>

#define FIRST_CHUNK_CELLS 128

void cells_grow(Cells *cells)
{
    CellChunk *previous = cells->chunk;
    size_t count = previous == NULL ? FIRST_CHUNK_CELLS : 2 * (size_t)(previous->end - previous->cells);
    CellChunk *chunk = native_allocate(sizeof(CellChunk) + count * sizeof(Ref));
    chunk->previous = previous;
    chunk->end = chunk->cells + count;
    cells->chunk = chunk;
    cells->top = chunk->cells;
    cells->end = chunk->end;
}

void cells_shrink(Cells *cells, CellChunk *chunk)
{
    while (cells->chunk != chunk) {
        CellChunk *newest = cells->chunk;
        cells->chunk = newest->previous;
        free(newest);
    }
    cells->top = cells->end = chunk == NULL ? NULL : chunk->end;
}

static Ref *used_end(const Cells *cells, const CellChunk *chunk)
{
    return chunk == cells->chunk ? cells->top : chunk->end;
}

bool cells_contain(const Cells *cells, const Ref *cell)
{
    for (const CellChunk *chunk = cells->chunk; chunk != NULL; chunk = chunk->previous) {
        if ((uintptr_t)cell >= (uintptr_t)chunk->cells && (uintptr_t)cell < (uintptr_t)used_end(cells, chunk))
            return true;
    }
    return false;
}

void cells_delete(Cells *cells, Ref *cell)
{
    if (!cells_contain(cells, cell))
        return;
    *cell = 0;
    vector_push(&cells->deleted, cell);
}

void cells_visit(const Cells *cells, RefVisitor *visit, void *context)
{
    for (CellChunk *chunk = cells->chunk; chunk != NULL; chunk = chunk->previous) {
        for (Ref *cell = chunk->cells, *end = used_end(cells, chunk); cell < end; cell++) {
            if (*cell != 0)
                visit(cell, context);
        }
    }
}
