/* gc/layout.h: how large an object is and where its references are, in one word per class.
 *
 * The collectors ask this of every object that they meet, so the answer is kept beside the class index
 * instead of three loads away in the Class. Private to gc/. No GC.
 *
 *  63                                    8 7               3       2      1    0
 * | a bit per 4 bytes after the header     | size in words,  | unloadable | kind |
 * | that holds a reference                 | or element log2 |            |      | */
#pragma once

#include "core/class.h"
#include "core/vm.h"

typedef uint64_t Layout;

typedef enum LayoutKind {
    LAYOUT_SMALL,   /* An instance that the word describes in full. */
    LAYOUT_GENERAL, /* A large instance, a mirror or a Reference: its Class tells the rest. */
    LAYOUT_PRIMITIVE_ARRAY,
    LAYOUT_REFERENCE_ARRAY,
} LayoutKind;

#define LAYOUT_KIND_MASK 3
#define LAYOUT_UNLOADABLE 4
#define LAYOUT_SIZE_SHIFT 3
#define LAYOUT_SIZE_MASK 0xf8
#define LAYOUT_CELLS_SHIFT 8
#define LAYOUT_SMALL_CELLS (64 - LAYOUT_CELLS_SHIFT)
#define LAYOUT_SMALL_SIZE (sizeof(Object) + LAYOUT_SMALL_CELLS * sizeof(Ref))

/* By class index; zero until first asked for. */
extern HIDDEN Layout *layouts;

void layouts_create(void);

/* Call it when classes were unloaded, since their indexes will be used again. */
void layouts_forget(void);
COLD Layout layout_compute(uint32_t class_index);

ALWAYS_INLINE Class *header_class(uint64_t header)
{
    return classes_by_index[(uint32_t)header >> HEADER_CLASS_SHIFT];
}

ALWAYS_INLINE Layout header_layout(uint64_t header)
{
    uint32_t index = (uint32_t)header >> HEADER_CLASS_SHIFT;
    Layout layout = load_relaxed(&layouts[index]);
    return likely(layout != 0) ? layout : layout_compute(index);
}

ALWAYS_INLINE LayoutKind layout_kind(Layout layout)
{
    return (LayoutKind)(layout & LAYOUT_KIND_MASK);
}

/* For LAYOUT_SMALL: bit n stands for small_cells(object)[n]. */
ALWAYS_INLINE uint64_t layout_cell_bits(Layout layout)
{
    return layout >> LAYOUT_CELLS_SHIFT;
}

ALWAYS_INLINE Ref *small_cells(Object *object)
{
    return (Ref *)(object + 1);
}

ALWAYS_INLINE Ref *cell_at(const Object *object, size_t offset)
{
    return (Ref *)((char *)object + offset);
}

ALWAYS_INLINE size_t array_size(int32_t length, unsigned element_size_log2)
{
    return align_up(ARRAY_DATA_OFFSET + ((size_t)length << element_size_log2), OBJECT_ALIGNMENT);
}

ALWAYS_INLINE size_t layout_array_size(Layout layout, const Object *array)
{
    return array_size(array_length(array), (layout & LAYOUT_SIZE_MASK) >> LAYOUT_SIZE_SHIFT);
}

/* Describes an array that is short enough as if it were a small instance. Other layouts stay as they are. */
ALWAYS_INLINE Layout layout_as_small(Layout layout, const Object *object)
{
    if (likely(layout_kind(layout) == LAYOUT_SMALL) || layout_kind(layout) == LAYOUT_GENERAL)
        return layout;
    size_t size = layout_array_size(layout, object);
    if (size > LAYOUT_SMALL_SIZE)
        return layout;
    int32_t cell_count = layout_kind(layout) == LAYOUT_REFERENCE_ARRAY ? array_length(object) : 0;
    Layout cells = (((Layout)1 << cell_count) - 1) << (ARRAY_DATA_OFFSET - sizeof(Object)) / sizeof(Ref);
    return LAYOUT_SMALL | (layout & LAYOUT_UNLOADABLE) | size | cells << LAYOUT_CELLS_SHIFT;
}

/* `header` is passed in because a young collection overwrites the object's own. */
ALWAYS_INLINE size_t layout_object_size(Layout layout, const Object *object, uint64_t header)
{
    if (likely(layout_kind(layout) == LAYOUT_SMALL))
        return layout & LAYOUT_SIZE_MASK;
    if (likely(layout_kind(layout) != LAYOUT_GENERAL))
        return layout_array_size(layout, object);
    const Class *klass = header_class(header);
    return klass->shape == SHAPE_MIRROR ? mirror_class(object)->mirror_size : klass->instance_size;
}

ALWAYS_INLINE Ref *referent_cell(const Object *reference)
{
    return cell_at(reference, KNOWN_OFFSET(Reference, referent));
}

/* Visits the cells of an instance or mirror, but not the referent of a Reference. */
ALWAYS_INLINE void instance_each_cell(Object *object, const Class *klass, RefVisitor *visit, void *context)
{
    for (uint32_t i = 0; i < klass->reference_count; i++)
        visit(cell_at(object, klass->reference_offsets[i]), context);
    if (klass->shape == SHAPE_MIRROR) {
        const Class *mirrored = mirror_class(object);
        Ref *statics = cell_at(object, mirrored->static_references_offset);
        for (uint32_t i = 0; i < mirrored->static_reference_count; i++)
            visit(&statics[i], context);
    }
}

/* Visits every cell of any object, the referent of a Reference too. */
ALWAYS_INLINE void object_each_cell(Object *object, Layout layout, RefVisitor *visit, void *context)
{
    if (layout_kind(layout) == LAYOUT_SMALL) {
        for (uint64_t bits = layout_cell_bits(layout); bits != 0; bits &= bits - 1)
            visit(&small_cells(object)[__builtin_ctzll(bits)], context);
    } else if (layout_kind(layout) == LAYOUT_REFERENCE_ARRAY) {
        Ref *cell = array_data(object), *end = cell + array_length(object);
        for (; cell < end; cell++)
            visit(cell, context);
    } else if (layout_kind(layout) == LAYOUT_GENERAL) {
        const Class *klass = object_class(object);
        instance_each_cell(object, klass, visit, context);
        if (klass->shape == SHAPE_REFERENCE)
            visit(referent_cell(object), context);
    }
}
