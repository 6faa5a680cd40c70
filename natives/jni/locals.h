/* natives/jni/locals.h: a thread's local references. Only that thread changes them, in the Java state.
 *
 * Most native methods make none, so a method gets its frame of references only when it first needs one.
 * JniState.locals_owner tells whether it has: it is the Java frame that called the newest method that did. */
#pragma once

#include "natives/jni/cells.h"
#include "threads/thread.h"

/* The state to go back to when a frame of references ends. */
typedef struct LocalFrame {
    Ref *top;
    CellChunk *chunk;
    size_t outer_deleted_floor;
    const Frame *outer_owner;
    uint32_t outer_critical_depth;
} LocalFrame;

typedef struct JniLocals {
    Cells cells;
    VECTOR(LocalFrame) frames; /* Those of native methods, each followed by its own from PushLocalFrame. */
} JniLocals;

void local_frame_begin(Thread *self);

/* Gives the running native method its frame, unless it has one. */
ALWAYS_INLINE void local_frame_ensure(Thread *self)
{
    if (self->jni.locals_owner != self->frame)
        local_frame_begin(self);
}

/* Ends every frame of the native method that has just returned, and any critical section that it
 * left open. */
void local_frames_end(Thread *self);

/* Whether it is a local reference, or a native method's argument. */
bool is_local_reference(const Thread *self, const Ref *cell);
