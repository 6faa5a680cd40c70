/* loader/derive/known.c: recognising the classes of core/known.def as the boot loader defines them. */
#include "loader/derive/derive.h"

static const char *const class_names[KNOWN_CLASS_COUNT] = {
#define KNOWN_CLASS(id, name) name,
#include "core/known.def"
};

typedef struct KnownField {
    KnownClass holder; /* KNOWN_CLASS_COUNT if this release lacks the field. */
    uint32_t place;    /* Of its offset, in Known. */
    const char *name;
    const char *descriptor; /* NULL unless it is injected. */
} KnownField;

static const KnownField fields[] = {
#define KNOWN_FIELD_IF(condition, holder, name) \
    {(condition) ? KNOWN_##holder : KNOWN_CLASS_COUNT, offsetof(Known, holder##_##name), #name, NULL},
#define INJECTED_FIELD_IF(condition, holder, name, descriptor) \
    {KNOWN_##holder, offsetof(Known, holder##_##name), #name, (condition) ? (descriptor) : NULL},
#include "core/known.def"
};

void known_names_create(void)
{
    for (uintptr_t id = 0; id < KNOWN_CLASS_COUNT; id++)
        name_table_add(&vm->method_area->known_classes, &vm->arena, symbol_of(class_names[id]),
                       (void *)(id + 1));
}

KnownClass known_id_of(const Symbol *name)
{
    uintptr_t found = (uintptr_t)name_table_find(&vm->method_area->known_classes, name);
    return found == 0 ? KNOWN_CLASS_COUNT : (KnownClass)(found - 1);
}

Class *known_class(Thread *self, KnownClass id)
{
    Class *klass = load_acquire(&vm->known.classes[id]);
    return likely(klass != NULL) ? klass : class_load(self, loader_boot(), symbol_of(class_names[id]));
}

void known_inject_fields(KnownClass id, Class *draft, Scratch *scratch)
{
    for (const KnownField *known = fields; known < fields + COUNT_OF(fields); known++) {
        if (known->holder != id || known->descriptor == NULL)
            continue;
        Field *grown = scratch_array(scratch, Field, draft->field_count + 1);
        draft->fields = memcpy(grown, draft->fields, draft->field_count * sizeof(Field));
        draft->fields[draft->field_count++] = (Field){
            .name = symbol_of(known->name),
            .descriptor = symbol_of(known->descriptor),
            .access = ACC_PRIVATE | ACC_SYNTHETIC,
            .type = type_of_letter(known->descriptor[0]),
            .traits = FIELD_INJECTED,
        };
    }
}

static uint32_t offset_of(const Class *klass, const KnownField *known)
{
    for (const Field *field = klass->fields; field < klass->fields + klass->field_count; field++) {
        bool injected = (field->traits & FIELD_INJECTED) != 0;
        if (injected == (known->descriptor != NULL) && strcmp(field->name->text, known->name) == 0)
            return field->offset;
    }
    vm_fatal("This JDK's %s lacks the field %s", klass->name->text, known->name);
}

void known_record(KnownClass id, Class *klass)
{
    for (const KnownField *known = fields; known < fields + COUNT_OF(fields); known++) {
        if (known->holder == id)
            *(uint32_t *)((char *)&vm->known + known->place) = offset_of(klass, known);
    }
    store_release(&vm->known.classes[id], klass);
}
