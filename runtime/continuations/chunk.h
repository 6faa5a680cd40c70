/* runtime/continuations/chunk.h: the frames of a continuation while they are off the Java stack.
 *
 * A continuation has one StackChunk, which is a stack of its own: freezing pushes frames onto it, and thawing
 * pops a few. So a switch costs what ran since the last one, however deep the stack is. It has two arrays:
 *
 *     frames, a long[]         | Frozen |  Luggage  |  ...  | newest frame | ... | oldest frame |
 *     references, an Object[]  |  ...  | the locks' objects | the newest frame's | ... | the oldest's |
 *
 * The first has the frames' bytes, each at the distance from its end that it has from the mount frame, and
 * `sp` counts them. The second has every reference that the frames' maps name, and the mirrors that keep
 * their code loaded, and `size` counts those. So the collector sees two ordinary arrays. The cell that a
 * reference came from holds the distance of the next such cell meanwhile, and thawing follows that chain
 * without reading a map. */
#pragma once

#include "gc/access.h"
#include "runtime/interpreter/code.h"
#include "threads/handles.h"

/* A continuation is the VM's, like the stack that it stands for, so no tool sees it being read. No GC. */
static inline Object *peek_reference(const Object *object, size_t offset)
{
    return slot_object(access_peek(object, offset, TYPE_REFERENCE, ACCESS_PLAIN));
}

/* Where the newest of some frames stands. Its slots at and below `callee_arguments` are not its own. */
typedef struct StackTop {
    Frame *frame;
    const Instruction *pc;
    Slot *callee_arguments;
} StackTop;

/* What only a thread that holds or awaits a monitor takes along. */
typedef struct Luggage {
    struct VirtualWaiter *waiter; /* NULL if it stopped in a call of Continuation.yield. */
    uint32_t lock_count;
    HeldLock locks[]; /* Their `frame` counts from the mount frame, and their `object` is stale. */
} Luggage;

/* Moves the frames from `newest` up to the thread's mount frame into the chunk, and its newest `lock_count`
 * locks. With `waits`, there is Luggage even without locks. Returns false, having moved nothing, if C code
 * called one of the frames, or with OutOfMemoryError pending. May GC. */
bool chunk_freeze(Thread *self, Handle continuation, const StackTop *newest, uint32_t lock_count, bool waits);

/* The rest is No GC. */

/* Returns NULL unless the continuation has frozen frames. */
Object *chunk_of(const Object *continuation);

/* These two return NULL if there is none. */
Luggage *chunk_luggage(const Object *chunk);
struct VirtualWaiter *chunk_waiter(const Object *chunk);

/* The object of one of the frozen locks. */
Object *chunk_lock_object(const Object *chunk, uint32_t index);

/* The bytes of stack that its frames may use, below the mount frame. */
size_t chunk_room_needed(const Object *chunk);

/* Another processor may have frozen it. Then thawing would wait for one cache line after another, and the
 * next freeze for the right to write them, unless all are asked for at once. */
void chunk_prefetch(const Object *chunk);

/* Puts the locks back on the thread's stack of them, and drops the Luggage. It comes before any frame is
 * thawed. */
void chunk_thaw_locks(Thread *self, Object *chunk);

/* These put back the newest few frames, or all. The oldest of them then returns to the mount frame, as if
 * that had called it from `mount_pc`. */
StackTop chunk_thaw_some(Thread *self, Object *chunk, const Instruction *mount_pc);
StackTop chunk_thaw_all(Object *chunk, Frame *mount, const Instruction *mount_pc);

/* Makes `frame` return to `caller`. */
void frame_link(Frame *frame, StackTop caller);

/* Copies the frames, whose references are stale there, to C memory that ends at `*mount`. The caller frees
 * the block that is returned. */
void *chunk_copy_frames(const Object *chunk, StackTop *top, Frame **mount);
