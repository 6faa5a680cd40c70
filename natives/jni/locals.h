/* natives/jni/locals.h: a thread's local references. Only that thread changes them, in the Java state. */
#pragma once

#include "natives/jni/cells.h"
#include "threads/thread.h"

/* The state to go back to when a frame of references ends. */
typedef struct LocalFrame {
    Ref *top;
    CellChunk *chunk;
    size_t outer_deleted_floor;
} LocalFrame;

typedef struct JniLocals {
    Cells cells;
    VECTOR(LocalFrame) pushed; /* By PushLocalFrame. */
    size_t pushed_floor;       /* Those below this index belong to older native methods. */
} JniLocals;

ALWAYS_INLINE LocalFrame local_frame_begin(Cells *cells)
{
    LocalFrame frame = {cells->top, cells->chunk, cells->deleted_floor};
    cells->deleted_floor = cells->deleted.count;
    return frame;
}

/* Frames end in the opposite order to that in which they began. */
ALWAYS_INLINE void local_frame_end(Cells *cells, LocalFrame frame)
{
    if (unlikely(cells->chunk != frame.chunk))
        cells_shrink(cells, frame.chunk);
    cells->top = frame.top;
    cells->deleted.count = cells->deleted_floor;
    cells->deleted_floor = frame.outer_deleted_floor;
}

/* Ends the frames that the running native method pushed and did not pop. */
ALWAYS_INLINE void local_frames_pop_all(JniLocals *locals)
{
    while (unlikely(locals->pushed.count > locals->pushed_floor))
        local_frame_end(&locals->cells, locals->pushed.items[--locals->pushed.count]);
}
