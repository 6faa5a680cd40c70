/* gc/layout.c: condensing a Class into a Layout. */
#include "gc/layout.h"

#include "gc/spaces.h"

#define TABLE_SIZE (CLASS_INDEX_LIMIT * sizeof(Layout))

Layout *layouts;

void layouts_create(void)
{
    layouts = side_table_create(TABLE_SIZE);
}

void layouts_forget(void)
{
    memory_clear(layouts, TABLE_SIZE);
}

static Layout describe(const Class *klass)
{
    if (klass->shape == SHAPE_PRIMITIVE_ARRAY || klass->shape == SHAPE_REFERENCE_ARRAY) {
        Layout kind = klass->shape == SHAPE_PRIMITIVE_ARRAY ? LAYOUT_PRIMITIVE_ARRAY : LAYOUT_REFERENCE_ARRAY;
        return kind | (Layout)klass->element_size_log2 << LAYOUT_SIZE_SHIFT;
    }
    if (klass->shape != SHAPE_INSTANCE || klass->instance_size > LAYOUT_SMALL_SIZE)
        return LAYOUT_GENERAL;

    Layout cells = 0;
    for (uint32_t i = 0; i < klass->reference_count; i++)
        cells |= (Layout)1 << (klass->reference_offsets[i] - sizeof(Object)) / sizeof(Ref);
    return LAYOUT_SMALL | klass->instance_size | cells << LAYOUT_CELLS_SHIFT;
}

/* Threads that race here store the same word. */
Layout layout_compute(uint32_t class_index)
{
    const Class *klass = classes_by_index[class_index];
    if (klass == NULL)
        vm_fatal("the heap holds an object of class %u, which does not exist", class_index);
    Layout layout = describe(klass) | ((klass->traits & CLASS_UNLOADABLE) != 0 ? LAYOUT_UNLOADABLE : 0);
    store_relaxed(&layouts[class_index], layout);
    return layout;
}

size_t object_size(const Object *object)
{
    uint64_t header = load_relaxed(&object->header);
    return layout_object_size(header_layout(header), object, header);
}
