/* loader/anchors.h: how metadata keeps objects alive. An anchor is an index into its space's `anchors`. */
#pragma once

#include "gc/access.h"
#include "threads/handles.h"

/* Keeps `object` for the life of `space`. Returns 0 with an exception pending. May GC. */
uint32_t anchor_add(Thread *self, ClassSpace *space, Handle object);

/* Keeps `klass` loaded for the life of `space`. Returns false with an exception pending. May GC. */
bool anchor_class(Thread *self, ClassSpace *space, Class *klass);

/* No GC. */
void anchor_set(Thread *self, ClassSpace *space, uint32_t anchor, Object *object);

static inline size_t anchor_offset(uint32_t anchor)
{
    return ARRAY_DATA_OFFSET + anchor * sizeof(Ref);
}

static inline Object *anchor_get(const ClassSpace *space, uint32_t anchor)
{
    const Ref *cells = array_data(ref_decode_nonnull(load_acquire(&space->anchors)));
    return ref_decode(load_relaxed(&cells[anchor]));
}
