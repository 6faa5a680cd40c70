/* loader/anchors.c: the growing Object[] through which a space's metadata holds objects.
 *
 * Lock: LOCK_ANCHORS covers every store, so none is lost while the array is copied. Readers take none: an
 *       outgrown array still has each anchor that they can know of. */
#include "loader/anchors.h"

#include "core/lock.h"
#include "loader/records.h"

#define FIRST_CAPACITY 8

static Object *anchors_of(const ClassSpace *space)
{
    return ref_decode_nonnull(space->anchors);
}

static Object *anchors_new(Thread *self, int32_t capacity)
{
    return array_new_old(self, vm->known.arrays[TYPE_REFERENCE], capacity);
}

Object *anchors_create(Thread *self, ClassSpace *space)
{
    Object *anchors = anchors_new(self, FIRST_CAPACITY);
    space->anchors = ref_encode(anchors);
    space->anchor_count = 1;
    return anchors;
}

static void hand_anchors_to(Thread *self, const ClassSpace *space, Object *owner)
{
    bool is_mirror = object_class(owner)->shape == SHAPE_MIRROR;
    size_t offset = is_mirror ? KNOWN_OFFSET(Class, anchors) : KNOWN_OFFSET(ClassLoader, anchors);
    object_store_ref(self, owner, offset, anchors_of(space));
}

void space_set_owner(Thread *self, ClassSpace *space, Object *owner)
{
    lock_acquire(LOCK_ANCHORS);
    object_store_ref(self, anchors_of(space), anchor_offset(OWNER_ANCHOR), owner);
    hand_anchors_to(self, space, owner);
    lock_release(LOCK_ANCHORS);
}

/* Another thread may have grown the array while this one allocated. */
static void adopt_if_larger(Thread *self, ClassSpace *space, Object *grown)
{
    if (array_length(grown) <= array_length(anchors_of(space)))
        return;
    for (uint32_t anchor = 0; anchor < space->anchor_count; anchor++)
        object_store_ref(self, grown, anchor_offset(anchor), anchor_get(space, anchor));
    store_release(&space->anchors, ref_encode(grown));
    if (!space->permanent)
        hand_anchors_to(self, space, anchor_get(space, OWNER_ANCHOR));
}

uint32_t anchor_add(Thread *self, ClassSpace *space, Handle object)
{
    lock_acquire(LOCK_ANCHORS);
    while ((int32_t)space->anchor_count == array_length(anchors_of(space))) {
        int32_t capacity = 2 * (int32_t)space->anchor_count;
        lock_release(LOCK_ANCHORS);
        Object *grown = anchors_new(self, capacity);
        if (grown == NULL)
            return 0;
        lock_acquire(LOCK_ANCHORS);
        adopt_if_larger(self, space, grown);
    }
    uint32_t anchor = space->anchor_count++;
    object_store_ref(self, anchors_of(space), anchor_offset(anchor), handle_get(object));
    lock_release(LOCK_ANCHORS);
    return anchor;
}

void anchor_set(Thread *self, ClassSpace *space, uint32_t anchor, Object *object)
{
    lock_acquire(LOCK_ANCHORS);
    object_store_ref(self, anchors_of(space), anchor_offset(anchor), object);
    lock_release(LOCK_ANCHORS);
}

bool anchor_class(Thread *self, ClassSpace *space, Class *klass)
{
    if (klass->space->permanent || klass->space == space || klass->space == space->loader->space)
        return true;
    ROOT_SCOPE(self);
    return anchor_add(self, space, roots_push(self, class_mirror(klass))) != 0;
}
