/* runtime/continuations/chunk.c: freezing and thawing frames, which are opaque bytes here. */
#include "runtime/continuations/chunk.h"

#include "core/scratch.h"
#include "runtime/compiler/compiled.h"
#include "runtime/compiler/transfer.h"
#include "runtime/fill.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/stack_walk.h"
#include "threads/monitor.h"

#include <stdlib.h>

#define CHUNK(field) KNOWN_OFFSET(StackChunk, field)

/* About the frames between a blocking call in the library and its yield. A longer run of compiled frames is
 * parted. */
#define THAWED_BYTES 320

/* About the most that one thaw reads. */
#define PREFETCHED_BYTES 768

/* An array that is this long, and more than three quarters empty, is replaced. */
#define LEAST_SHRUNK_LENGTH 512

/* The mount frame's own slot, just below it, is not stored. */
#define UNSTORED_BYTES ((uint32_t)sizeof(Slot))

/* A million parked threads have one each, so it is packed. It counts down from the mount frame. */
typedef struct Frozen {
    const Instruction *pc;    /* The newest frame's. */
    uint32_t newest : 27;     /* In slots. */
    uint32_t widest_log2 : 5; /* No frame's operands reach as many bytes below it as this power of two. */
    uint32_t first_cell : 31; /* Of the chain, in bytes; or 0. */
    uint32_t has_luggage : 1;
} Frozen;

ALWAYS_INLINE uint32_t *frozen_bytes(const Object *chunk)
{
    return access_address(chunk, CHUNK(sp));
}

ALWAYS_INLINE uint32_t *reference_count(const Object *chunk)
{
    return access_address(chunk, CHUNK(size));
}

Object *chunk_of(const Object *continuation)
{
    Object *chunk = peek_reference(continuation, KNOWN_OFFSET(Continuation, tail));
    return chunk != NULL && *frozen_bytes(chunk) != 0 ? chunk : NULL;
}

ALWAYS_INLINE Frozen *chunk_frozen(const Object *chunk)
{
    return array_data(peek_reference(chunk, CHUNK(frames)));
}

Luggage *chunk_luggage(const Object *chunk)
{
    Frozen *frozen = chunk_frozen(chunk);
    return frozen->has_luggage ? (Luggage *)(frozen + 1) : NULL;
}

struct VirtualWaiter *chunk_waiter(const Object *chunk)
{
    const Luggage *luggage = chunk_luggage(chunk);
    return luggage == NULL ? NULL : luggage->waiter;
}

/* Copies what lies between two distances below the mount frame, given where that is at each end. */
ALWAYS_INLINE void copy_frames(void *to, const void *from, uint32_t deeper, uint32_t shallower)
{
    memcpy((char *)to - deeper, (const char *)from - deeper, deeper - MAX_OF(shallower, UNSTORED_BYTES));
}

/* Where the mount frame would be. */
ALWAYS_INLINE char *end_of_array(const Object *frames)
{
    return (char *)((Slot *)array_data(frames) + array_length(frames)) + UNSTORED_BYTES;
}

ALWAYS_INLINE char *end_of_frames(const Object *chunk)
{
    return end_of_array(peek_reference(chunk, CHUNK(frames)));
}

ALWAYS_INLINE Ref *newest_reference(const Object *chunk)
{
    const Object *references = peek_reference(chunk, CHUNK(references));
    return (Ref *)array_data(references) + array_length(references) - *reference_count(chunk);
}

Object *chunk_lock_object(const Object *chunk, uint32_t index)
{
    return ref_decode(newest_reference(chunk)[index]);
}

size_t chunk_room_needed(const Object *chunk)
{
    return (size_t)*frozen_bytes(chunk) + ((size_t)1 << chunk_frozen(chunk)->widest_log2);
}

/* The newest frozen frame, if the mount frame is at `origin`. */
ALWAYS_INLINE StackTop frozen_top(const Object *chunk, char *origin)
{
    const Frozen *frozen = chunk_frozen(chunk);
    return (StackTop){(Frame *)((Slot *)origin - frozen->newest), frozen->pc,
                      (Slot *)(origin - *frozen_bytes(chunk)) - 1};
}

/* A continuation's frames all have callers. */
ALWAYS_INLINE StackTop caller_of(const Frame *frame)
{
    return (StackTop){(Frame *)((char *)frame + frame->caller_distance), frame->caller_pc,
                      frame_arguments(frame)};
}

void frame_link(Frame *frame, StackTop caller)
{
    frame->caller_pc = caller.pc;
    frame->caller_distance = (int32_t)((char *)caller.frame - (char *)frame);
}

static uint32_t depth_below(const void *origin, const void *address)
{
    return (uint32_t)((const char *)origin - (const char *)address);
}

/* ---- Freezing */

/* Marks the depth of a frame, in place of a cell's, where the frame's code_keeper goes. */
#define IS_KEEPER 1
#define USUAL_REFERENCES 128

/* What a freeze has to store. Depths stay true when a collection changes the cells. */
typedef struct Survey {
    char *origin;
    Frame *oldest;
    uint32_t widest;
    uint32_t count, capacity;
    uint32_t *depths; /* Of the cells that hold a reference; in `usual` if they fit. */
    uint32_t usual[USUAL_REFERENCES];
} Survey;

static void survey_release(Survey *survey)
{
    if (survey->depths != survey->usual)
        free(survey->depths);
}

static NOINLINE void survey_grow(Survey *survey, uint32_t count, uint32_t more)
{
    survey->capacity = 2 * (count + more);
    uint32_t *larger = native_resize(NULL, sizeof(uint32_t) * survey->capacity);
    memcpy(larger, survey->depths, sizeof(uint32_t) * count);
    survey_release(survey);
    survey->depths = larger;
}

/* The part of a Survey that stays in registers during one frame. */
typedef struct Notes {
    const char *origin;
    uint32_t *depths;
    uint32_t count;
} Notes;

ALWAYS_INLINE void note_cell(Ref *cell, void *context)
{
    Notes *notes = context;
    if (*cell != 0)
        notes->depths[notes->count++] = depth_below(notes->origin, cell);
}

/* Returns false if C code called one of the frames. */
ALWAYS_INLINE bool survey_frames(Survey *survey, StackTop top)
{
    Notes notes = {survey->origin, survey->depths, 0};
    uint32_t widest = 0;
    for (; (char *)top.frame != notes.origin; top = caller_of(top.frame)) {
        if (frame_is_entry(top.frame))
            return false;
        survey->oldest = top.frame;
        const Code *code = frame_code(top.frame);
        uint32_t length;
        const uint32_t *words = code_root_words(code, code_info(code, top.pc), &length);
        uint32_t most = length * 32 + 1;
        if (unlikely(notes.count + most > survey->capacity)) {
            survey_grow(survey, notes.count, most);
            notes.depths = survey->depths;
        }
        frame_visit_slots(top.frame, words, length, top.callee_arguments, note_cell, &notes);
        if (code->tier == TIER_COMPILED && !load_relaxed(&code->compiled->may_be_parked))
            store_relaxed(&code->compiled->may_be_parked, true);
        if (code_keeper(code) != 0)
            notes.depths[notes.count++] = depth_below(notes.origin, top.frame) | IS_KEEPER;
        widest = MAX_OF(widest, (uint32_t)code->operand_bytes);
    }
    survey->count = notes.count;
    survey->widest = widest;
    return true;
}

ALWAYS_INLINE bool suits(const Object *array, size_t needed)
{
    size_t length = array == NULL ? 0 : (size_t)array_length(array);
    return length >= needed && (length < LEAST_SHRUNK_LENGTH || length / 4 <= needed);
}

/* Most threads stop at the same depth each time, so only a deep stack gets room to grow into. */
static int32_t length_for(size_t needed)
{
    return (int32_t)(needed < LEAST_SHRUNK_LENGTH / 4 ? needed : needed + needed / 2);
}

/* The write barrier for a run of cells. Many threads' chunks share a cache line of cards, which carriers
 * would take from each other if they wrote what is there already. */
ALWAYS_INLINE void mark_cards(const Ref *cells, uint32_t count)
{
    size_t start = (size_t)((const char *)cells - heap_base), end = start + sizeof(Ref) * count;
    for (size_t card = start >> CARD_SHIFT; card << CARD_SHIFT < end; card++) {
        if (load_relaxed(&card_table[card]) != CARD_DIRTY)
            card_mark(card << CARD_SHIFT);
    }
}

/* These two return false with an exception pending. May GC. */
static bool replace_frames(Thread *self, Handle chunk, size_t needed)
{
    Object *frames = array_new(self, vm->known.arrays[TYPE_LONG], length_for(needed));
    uint32_t bytes = *frozen_bytes(handle_get(chunk));
    if (frames != NULL && bytes != 0) {
        *(Frozen *)array_data(frames) = *chunk_frozen(handle_get(chunk));
        copy_frames(end_of_array(frames), end_of_frames(handle_get(chunk)), bytes, 0);
    }
    return fill_field(self, chunk, CHUNK(frames), frames);
}

static bool replace_references(Thread *self, Handle chunk, size_t needed)
{
    Object *references = array_new(self, vm->known.arrays[TYPE_REFERENCE], length_for(needed));
    uint32_t count = *reference_count(handle_get(chunk));
    if (references != NULL && count != 0) {
        const Ref *from = newest_reference(handle_get(chunk));
        Ref *to = (Ref *)array_data(references) + array_length(references) - count;
        for (uint32_t i = 0; i < count; i++)
            store_plain_reference(to + i, from[i]);
        mark_cards(to, count);
    }
    return fill_field(self, chunk, CHUNK(references), references);
}

/* Returns false with an exception pending. May GC. */
static NOINLINE bool make_room(Thread *self, Handle continuation, size_t slots, size_t references)
{
    ROOT_SCOPE(self);
    Handle chunk =
        roots_push(self, peek_reference(handle_get(continuation), KNOWN_OFFSET(Continuation, tail)));
    if (handle_get(chunk) == NULL)
        handle_set(chunk, object_new(self, LOADED_CLASS(StackChunk)));
    return fill_field(self, continuation, KNOWN_OFFSET(Continuation, tail), handle_get(chunk)) &&
           (suits(peek_reference(handle_get(chunk), CHUNK(frames)), slots) ||
            replace_frames(self, chunk, slots)) &&
           (suits(peek_reference(handle_get(chunk), CHUNK(references)), references) ||
            replace_references(self, chunk, references));
}

static void pack_luggage(Thread *self, Luggage *luggage, uint32_t count, Ref *references)
{
    self->locks_top -= count;
    *luggage = (Luggage){.lock_count = count};
    for (uint32_t i = 0; i < count; i++) {
        HeldLock *lock = &luggage->locks[i];
        *lock = self->locks_top[i];
        lock->frame -= lock->frame == 0 ? 0 : frame_depth(self, self->mount);
        store_plain_reference(references + i, lock->object);
    }
}

/* Takes the references from the stack, and chains their cells in the copy of it that ends at `end`. */
ALWAYS_INLINE void save_references(const Survey *survey, Frozen *frozen, char *end, Ref *references)
{
    const char *origin = survey->origin;
    const uint32_t *depths = survey->depths;
    uint32_t chain = frozen->first_cell;
    for (uint32_t i = survey->count; i-- > 0;) {
        uint32_t depth = depths[i];
        if (unlikely(depth & IS_KEEPER)) {
            const Frame *frame = (const Frame *)(origin - (depth - IS_KEEPER));
            store_plain_reference(references + i, code_keeper(frame_code(frame)));
        } else {
            store_plain_reference(references + i, *(const Ref *)(origin - depth));
            *(Ref *)(end - depth) = chain;
            chain = depth;
        }
    }
    frozen->first_cell = chain;
}

ALWAYS_INLINE void push_frames(Thread *self, Object *chunk, StackTop top, const Survey *survey,
                               uint32_t lock_count)
{
    Frozen *frozen = chunk_frozen(chunk);
    char *origin = survey->origin, *end = end_of_frames(chunk);
    uint32_t before = *frozen_bytes(chunk), after = depth_below(origin, top.callee_arguments + 1);
    copy_frames(end, origin, after, before);
    if (before != 0)
        frame_link((Frame *)(end - depth_below(origin, survey->oldest)), frozen_top(chunk, end));

    *reference_count(chunk) += survey->count + lock_count;
    Ref *references = newest_reference(chunk);
    if (frozen->has_luggage)
        pack_luggage(self, chunk_luggage(chunk), lock_count, references);
    save_references(survey, frozen, end, references + lock_count);
    mark_cards(references, survey->count + lock_count);

    *frozen_bytes(chunk) = after;
    frozen->pc = top.pc;
    frozen->newest = depth_below(origin, top.frame) / sizeof(Slot);
    uint32_t widest_log2 = 32 - (uint32_t)__builtin_clz(survey->widest | 1);
    frozen->widest_log2 = MAX_OF(widest_log2, before == 0 ? 0 : (uint32_t)frozen->widest_log2);
}

/* While it allocates, another thread may walk this stack and so thaw the rest: hence the loop. */
bool chunk_freeze(Thread *self, Handle continuation, const StackTop *newest, uint32_t lock_count, bool waits)
{
    StackTop top = *newest;
    __attribute__((cleanup(survey_release))) Survey survey;
    survey.origin = (char *)self->mount;
    survey.oldest = top.frame;
    survey.depths = survey.usual;
    survey.capacity = USUAL_REFERENCES;
    bool has_luggage = waits || lock_count != 0;
    size_t bytes = sizeof(Frozen) + (has_luggage ? sizeof(Luggage) + sizeof(HeldLock) * lock_count : 0) +
                   depth_below(self->mount, top.callee_arguments + 1) - UNSTORED_BYTES;
    while (survey_frames(&survey, top)) {
        Object *chunk = peek_reference(handle_get(continuation), KNOWN_OFFSET(Continuation, tail));
        uint32_t kept = chunk == NULL ? 0 : *frozen_bytes(chunk);
        size_t references = (size_t)(kept == 0 ? 0 : *reference_count(chunk)) + survey.count + lock_count;
        if (chunk == NULL || !suits(peek_reference(chunk, CHUNK(frames)), bytes / sizeof(Slot)) ||
            !suits(peek_reference(chunk, CHUNK(references)), references)) {
            if (!make_room(self, continuation, bytes / sizeof(Slot), references))
                return false;
            chunk = peek_reference(handle_get(continuation), KNOWN_OFFSET(Continuation, tail));
            if (*frozen_bytes(chunk) != kept)
                continue;
        }
        chunk_frozen(chunk)->has_luggage = has_luggage;
        push_frames(self, chunk, top, &survey, lock_count);
        return true;
    }
    return false;
}

/* ---- Thawing */

/* Asks for a cache line that is about to be written. Unless the build is for a newer processor, the x86
 * compilers would only ask to read it. */
ALWAYS_INLINE void prefetch_to_write(const char *address)
{
#ifdef __x86_64__
    __asm__ volatile("prefetchw %0" : : "m"(*address));
#else
    __builtin_prefetch(address, 1);
#endif
}

ALWAYS_INLINE void prefetch_array(const Object *array, size_t bytes)
{
    const char *start = (const char *)array, *last = start + ARRAY_DATA_OFFSET + bytes - 1;
    for (const char *line = start - (uintptr_t)start % CACHE_LINE; line <= last; line += CACHE_LINE)
        prefetch_to_write(line);
}

/* The arrays' lengths are among what has yet to come, so it takes them to be full, as a shallow
 * stack's are. */
void chunk_prefetch(const Object *chunk)
{
    prefetch_array(peek_reference(chunk, CHUNK(frames)),
                   sizeof(Frozen) + MIN_OF(*frozen_bytes(chunk), PREFETCHED_BYTES));
    prefetch_array(peek_reference(chunk, CHUNK(references)),
                   MIN_OF(sizeof(Ref) * *reference_count(chunk), PREFETCHED_BYTES / 4));
    prefetch_to_write((const char *)frozen_bytes(chunk));
}

/* The chunk must not keep alive what a frame goes on to drop. A null needs no barrier. */
ALWAYS_INLINE Ref take_reference(Ref **next)
{
    Ref value = **next;
    *(*next)++ = 0;
    return value;
}

void chunk_thaw_locks(Thread *self, Object *chunk)
{
    const Luggage *luggage = chunk_luggage(chunk);
    if (luggage == NULL)
        return;
    Ref *next = newest_reference(chunk);
    for (uint32_t i = 0; i < luggage->lock_count; i++) {
        HeldLock lock = luggage->locks[i];
        lock.frame += lock.frame == 0 ? 0 : frame_depth(self, self->mount);
        lock.object = take_reference(&next);
        lock_stack_push(self, lock);
    }
    *reference_count(chunk) -= luggage->lock_count;
    chunk_frozen(chunk)->has_luggage = false;
}

/* The frames that are being thawed, while they are still in the chunk. */
typedef struct Batch {
    char *end;
    Frame *oldest;
    StackTop rest;          /* What stays frozen. */
    uint32_t before, after; /* The chunk's frozen bytes. */
    uint32_t first_cell;
} Batch;

ALWAYS_INLINE Batch batch_begin(const Object *chunk)
{
    char *end = end_of_frames(chunk);
    uint32_t bytes = *frozen_bytes(chunk);
    return (Batch){.end = end,
                   .rest = frozen_top(chunk, end),
                   .before = bytes,
                   .after = bytes,
                   .first_cell = chunk_frozen(chunk)->first_cell};
}

/* Adds one frame, and gives it back its references. */
ALWAYS_INLINE void batch_extend(Batch *batch, Ref **next)
{
    batch->oldest = batch->rest.frame;
    batch->rest = caller_of(batch->oldest);
    bool is_last = (char *)batch->rest.frame == batch->end;
    batch->after = is_last ? 0 : depth_below(batch->end, batch->rest.callee_arguments + 1);
    uint32_t depth = batch->first_cell;
    while (depth > batch->after) {
        Ref *cell = (Ref *)(batch->end - depth);
        depth = *cell;
        *cell = take_reference(next);
    }
    batch->first_cell = depth;
    if (code_keeper(frame_code(batch->oldest)) != 0)
        take_reference(next);
}

/* Whether the batch should end where it returns to the interpreter. What called compiled code from there is
 * most likely cold, and will not run before the next freeze. */
ALWAYS_INLINE bool is_enough(const Batch *batch)
{
    return frame_returns_to_interpreter(batch->oldest) &&
           (frame_is_plumbing(batch->oldest) || batch->before - batch->after >= THAWED_BYTES);
}

/* Whether the batch should end between two compiled frames, because there are many of those. */
ALWAYS_INLINE bool should_part(const Thread *self, const Object *chunk, const Batch *batch)
{
    return batch->before - batch->after >= THAWED_BYTES && batch->after >= THAWED_BYTES &&
           frame_is_compiled(batch->oldest) && frame_is_compiled(batch->rest.frame) &&
           (char *)self->mount - chunk_room_needed(chunk) - transfer_parting_bytes(batch->oldest) >
               self->stack_low;
}

/* The Frame of the oldest stays frozen, as a bridge. Returns how far the rest has moved down. */
ALWAYS_INLINE size_t copy_parted(Thread *self, Batch *batch, StackTop mount)
{
    size_t shift = transfer_parting_bytes(batch->oldest);
    batch->after = depth_below(batch->end, batch->oldest);
    char *origin = (char *)mount.frame - shift;
    copy_frames(origin, batch->end, batch->before, batch->after);
    frame_link(transfer_part(batch->oldest, (Frame *)(origin - batch->after)), mount);
    batch->rest.frame = batch->oldest;
    batch->rest.pc = transfer_bridge_to(batch->oldest, frame_code(batch->oldest)->method);

    uint32_t moved = frame_depth(self, mount.frame) + batch->after;
    for (HeldLock *lock = self->locks_top;
         lock-- != self->locks && (lock->frame == 0 || lock->frame >= moved);)
        lock->frame += lock->frame == 0 ? 0 : (uint32_t)shift;
    return shift;
}

/* With no `self` it thaws everything. */
ALWAYS_INLINE StackTop thaw(Thread *self, Object *chunk, StackTop mount)
{
    Frozen *frozen = chunk_frozen(chunk);
    Ref *first = newest_reference(chunk), *next = first;
    Batch batch = batch_begin(chunk);
    bool parts = false;
    do {
        batch_extend(&batch, &next);
        if (self != NULL && (is_enough(&batch) || (parts = should_part(self, chunk, &batch))))
            break;
    } while (batch.after != 0);

    size_t shift = 0;
    if (parts) {
        shift = copy_parted(self, &batch, mount);
    } else {
        frame_link(batch.oldest, (StackTop){.frame = (Frame *)batch.end, .pc = mount.pc});
        copy_frames(mount.frame, batch.end, batch.before, batch.after);
    }
    StackTop top = frozen_top(chunk, (char *)mount.frame - shift);
    *frozen_bytes(chunk) = batch.after;
    *reference_count(chunk) -= (uint32_t)(next - first);
    frozen->pc = batch.rest.pc;
    frozen->first_cell = batch.first_cell;
    frozen->newest = depth_below(batch.end, batch.rest.frame) / sizeof(Slot);
    return top;
}

StackTop chunk_thaw_some(Thread *self, Object *chunk, const Instruction *mount_pc)
{
    return thaw(self, chunk, (StackTop){.frame = self->mount, .pc = mount_pc});
}

StackTop chunk_thaw_all(Object *chunk, Frame *mount, const Instruction *mount_pc)
{
    return thaw(NULL, chunk, (StackTop){.frame = mount, .pc = mount_pc});
}

void *chunk_copy_frames(const Object *chunk, StackTop *top, Frame **mount)
{
    uint32_t bytes = *frozen_bytes(chunk);
    char *copy = native_resize(NULL, bytes);
    copy_frames(copy + bytes, end_of_frames(chunk), bytes, 0);
    *mount = (Frame *)(copy + bytes);
    *top = frozen_top(chunk, copy + bytes);
    return copy;
}
