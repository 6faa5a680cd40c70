/* loader/derive/layout.c: where each field lies in an object, and each static field in a mirror.
 *
 * Fields are placed largest first, in aligned 8-byte words. Half a word that is left over is remembered as a
 * gap and halved again as smaller fields need it, also by subclasses. So at most 7 bytes are ever wasted, and
 * the aligned int around a smaller field is inside the object, as Unsafe's sub-word atomics need. */
#include "loader/derive/derive.h"

#define WORD_LOG2 3

/* Keeps @Contended fields off the cache lines of their neighbours, allowing for prefetches in pairs. */
#define CONTENDED_PADDING 128

typedef struct Layout {
    uint32_t size;
    uint32_t gaps[WORD_LOG2];
} Layout;

static uint32_t place(Layout *layout, unsigned size_log2)
{
    if (size_log2 == WORD_LOG2) {
        layout->size += 1 << WORD_LOG2;
        return layout->size - (1 << WORD_LOG2);
    }
    uint32_t offset = layout->gaps[size_log2];
    if (offset != 0) {
        layout->gaps[size_log2] = 0;
        return offset;
    }
    offset = place(layout, size_log2 + 1);
    layout->gaps[size_log2] = offset + (1u << size_log2);
    return offset;
}

static void pad(Layout *layout)
{
    *layout = (Layout){.size = layout->size + CONTENDED_PADDING};
}

typedef enum FieldGroup { GROUP_STATIC, GROUP_PLAIN, GROUP_CONTENDED } FieldGroup;

static FieldGroup group_of(const Field *field)
{
    if (field->access & ACC_STATIC)
        return GROUP_STATIC;
    return field->traits & FIELD_CONTENDED ? GROUP_CONTENDED : GROUP_PLAIN;
}

/* References have a round of their own, which makes those of a fresh layout adjacent. */
static unsigned round_of(const Field *field)
{
    static const uint8_t round_by_size[] = {4, 3, 2, 0};
    return field->type == TYPE_REFERENCE ? 1 : round_by_size[type_size_log2(field->type)];
}

static void place_group(Layout *layout, Class *klass, FieldGroup group)
{
    for (unsigned round = 0; round < 5; round++) {
        for (Field *field = klass->fields; field < klass->fields + klass->field_count; field++) {
            if (group_of(field) == group && round_of(field) == round)
                field->offset = place(layout, type_size_log2(field->type));
        }
    }
}

static bool is_boot_class(const Class *klass, KnownClass id)
{
    return klass->space == vm->boot_space && known_id_of(klass->name) == id;
}

static void choose_shape(Class *klass)
{
    static const KnownClass by_strength[] = {
        [STRENGTH_NONE] = KNOWN_Reference,           [STRENGTH_SOFT] = KNOWN_SoftReference,
        [STRENGTH_WEAK] = KNOWN_WeakReference,       [STRENGTH_FINAL] = KNOWN_FinalReference,
        [STRENGTH_PHANTOM] = KNOWN_PhantomReference,
    };
    if (klass->super != NULL) {
        klass->shape = klass->super->shape;
        klass->strength = klass->super->strength;
    }
    if (is_boot_class(klass, KNOWN_Class))
        klass->shape = SHAPE_MIRROR;
    for (unsigned strength = 0; strength < COUNT_OF(by_strength); strength++) {
        if (is_boot_class(klass, by_strength[strength])) {
            klass->shape = SHAPE_REFERENCE;
            klass->strength = (uint8_t)strength;
        }
    }
}

static bool is_strong_reference(const Class *klass, const Field *field)
{
    if (field->type != TYPE_REFERENCE || (field->access & ACC_STATIC))
        return false;
    return klass->shape != SHAPE_REFERENCE || !is_boot_class(klass, KNOWN_Reference) ||
           !symbol_is(field->name, "referent");
}

static void list_references(Class *klass)
{
    const Field *end = klass->fields + klass->field_count;
    uint32_t added = 0;
    for (const Field *field = klass->fields; field < end; field++)
        added += is_strong_reference(klass, field);
    if (klass->super != NULL) {
        klass->reference_offsets = klass->super->reference_offsets;
        klass->reference_count = klass->super->reference_count;
    }
    if (added == 0)
        return;

    uint32_t *offsets =
        arena_allocate(&klass->space->definitions, (klass->reference_count + added) * sizeof *offsets);
    for (uint32_t i = 0; i < klass->reference_count; i++)
        offsets[i] = klass->reference_offsets[i];
    for (const Field *field = klass->fields; field < end; field++) {
        if (is_strong_reference(klass, field))
            offsets[klass->reference_count++] = field->offset;
    }
    klass->reference_offsets = offsets;
}

static bool has_contended_field(const Class *klass)
{
    for (const Field *field = klass->fields; field < klass->fields + klass->field_count; field++) {
        if (group_of(field) == GROUP_CONTENDED)
            return true;
    }
    return false;
}

void layout_instance(Class *klass)
{
    Layout layout = {.size = sizeof(Object)};
    if (klass->super != NULL) {
        layout.size = klass->super->instance_size;
        memcpy(layout.gaps, klass->super->gaps, sizeof layout.gaps);
    }
    bool contended_class = klass->traits & CLASS_CONTENDED, contended_fields = has_contended_field(klass);
    if (contended_class)
        pad(&layout);
    place_group(&layout, klass, GROUP_PLAIN);
    if (contended_fields) {
        pad(&layout);
        place_group(&layout, klass, GROUP_CONTENDED);
    }
    if (contended_class || contended_fields)
        pad(&layout);

    klass->instance_size = layout.size;
    memcpy(klass->gaps, layout.gaps, sizeof layout.gaps);
    choose_shape(klass);
    list_references(klass);
}

void layout_statics(Class *klass)
{
    Layout layout = {.size = LOADED_CLASS(Class)->instance_size};
    place_group(&layout, klass, GROUP_STATIC);
    klass->mirror_size = layout.size;
    for (const Field *field = klass->fields; field < klass->fields + klass->field_count; field++) {
        if (group_of(field) == GROUP_STATIC && field->type == TYPE_REFERENCE &&
            klass->static_reference_count++ == 0)
            klass->static_references_offset = field->offset;
    }
}
