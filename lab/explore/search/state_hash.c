/* lab/explore/search/state_hash.c: hashing the frames and the heap. */
#include "lab/explore/search/state_hash.h"

#include "gc/heap.h"
#include "lab/explore/search/random.h"
#include "lab/explore/settings.h"
#include "runtime/interpreter/code.h"

#include <stdlib.h>

#define MOST_OBJECTS 2048
#define MOST_BYTES (256 * KIB)

typedef struct Walk {
    uint64_t hash;
    Refs *objects;
    size_t bytes;
} Walk;

/* A place in `objects`, by open addressing. One that names another object is left over from an
 * earlier walk. */
static struct Numbering {
    uint32_t walk, number;
} numberings[2 * MOST_OBJECTS];
static uint32_t walk_count;

static VECTOR(Location) changes;

static bool is_too_large(const Walk *walk)
{
    return walk->objects->count >= MOST_OBJECTS || walk->bytes > MOST_BYTES;
}

static void add(Walk *walk, uint64_t word)
{
    walk->hash = hash_mix(walk->hash, word);
}

static void add_reference(Walk *walk, Ref ref)
{
    if (ref == 0 || !run_object_is_new(ref) || is_too_large(walk)) {
        add(walk, ref);
        return;
    }
    size_t place = hash_of_word(ref) % COUNT_OF(numberings);
    while (numberings[place].walk == walk_count && walk->objects->items[numberings[place].number] != ref)
        place = (place + 1) % COUNT_OF(numberings);
    if (numberings[place].walk != walk_count) {
        numberings[place] = (struct Numbering){walk_count, (uint32_t)walk->objects->count};
        vector_push(walk->objects, ref);
    }
    add(walk, UINT64_C(1) << 32 | numberings[place].number);
}

static bool holds_reference(const Object *object, size_t offset)
{
    const Class *klass = object_class(object);
    if (class_is_array(klass))
        return klass->element_type == TYPE_REFERENCE && offset >= ARRAY_DATA_OFFSET;
    for (uint32_t index = 0; index < klass->reference_count; index++) {
        if (klass->reference_offsets[index] == offset)
            return true;
    }
    if (klass->shape != SHAPE_MIRROR)
        return klass->shape == SHAPE_REFERENCE && offset == KNOWN_OFFSET(Reference, referent);
    const Class *mirrored = mirror_class(object);
    return offset - mirrored->static_references_offset < mirrored->static_reference_count * sizeof(Ref);
}

static void add_cell(Walk *walk, const Object *object, size_t offset)
{
    uint32_t cell = *(const uint32_t *)((const char *)object + offset);
    if (cell != 0 && holds_reference(object, offset))
        add_reference(walk, cell);
    else
        add(walk, cell);
}

static void add_object(Walk *walk, const Object *object)
{
    const Class *klass = object_class(object);
    size_t size = object_size(object);
    walk->bytes += size;
    add(walk, object->header >> HEADER_CLASS_SHIFT);
    if (is_too_large(walk))
        return;
    if (klass->shape == SHAPE_PRIMITIVE_ARRAY) {
        walk->hash = hash_bytes(walk->hash, object + 1, size - sizeof(Object));
        return;
    }
    /* A Thread's `eetop` is an address that differs from run to run. */
    size_t skipped = class_is_subtype(klass, LOADED_CLASS(Thread)) ? KNOWN_OFFSET(Thread, eetop) : size;
    for (size_t offset = sizeof(Object); offset < size; offset += sizeof(uint32_t)) {
        if (offset - skipped >= sizeof(int64_t))
            add_cell(walk, object, offset);
    }
}

static void add_reference_slot(Ref *cell, void *walk)
{
    add_reference(walk, *cell);
}

static void add_primitive_slot(Ref *cell, void *walk)
{
    add(walk, ((const Slot *)cell)->bits);
}

static void add_thread(Walk *walk, const RunThread *thread, ThreadIndex index)
{
    add(walk, thread->name + thread->readiness);
    if (thread->readiness == THREAD_ENDED)
        return;
    add(walk, run_thread_hash(index));
    add(walk, (uint64_t)thread->pending.kind << 32 | location_offset(thread->pending.location));
    add_reference(walk, location_object(thread->pending.location));
    add_reference(walk, thread->object);
    for (const HeldLock *lock = thread->thread->locks; lock < thread->thread->locks_top; lock++)
        add_reference(walk, lock->object);

    const Instruction *pc = thread->thread->pc;
    const Slot *callee_arguments = NULL;
    for (Frame *frame = thread->thread->frame; frame != NULL;
         pc = frame->caller_pc, frame = frame_caller(frame)) {
        if (!frame_is_entry(frame)) {
            add(walk, metadata_offset(pc));
            frame_visit_roots(frame, pc, callee_arguments, add_reference_slot, walk);
            frame_visit_primitives(frame, pc, callee_arguments, add_primitive_slot, walk);
        }
        callee_arguments = frame_is_entry(frame) ? NULL : frame_arguments(frame);
    }
}

static void note_change(Ref object, uint32_t offset, void *context)
{
    vector_push(&changes, location_of(object, offset));
}

static int compare_locations(const void *a, const void *b)
{
    return (*(const Location *)a > *(const Location *)b) - (*(const Location *)a < *(const Location *)b);
}

static void add_changes(Walk *walk)
{
    changes.count = 0;
    run_each_change(note_change, NULL);
    walk->bytes += changes.count * sizeof(Location);
    if (changes.count > 1)
        qsort(changes.items, changes.count, sizeof(Location), compare_locations);
    for (size_t index = 0; index < changes.count; index++) {
        Location location = changes.items[index];
        add(walk, location);
        add_cell(walk, ref_decode(location_object(location)), location_offset(location));
    }
}

uint64_t state_hash(const Run *run, Refs *objects)
{
    Walk walk = {run_scheduler_hash(), objects, 0};
    objects->count = 0;
    walk_count++;
    if (explore_settings.outcomes)
        walk.hash = hash_bytes(walk.hash, run->out.chars, run->out.length);
    for (unsigned index = 0; index < run->thread_count; index++)
        add_thread(&walk, &run->threads[index], (ThreadIndex)index);
    add_changes(&walk);
    for (size_t next = 0; next < objects->count && !is_too_large(&walk); next++)
        add_object(&walk, ref_decode(objects->items[next]));
    return is_too_large(&walk) ? 0 : walk.hash | 1;
}
