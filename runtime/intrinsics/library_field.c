/* runtime/intrinsics/library_field.c: finding the private fields that shortcuts use. */
#include "core/vm.h"
#include "runtime/intrinsics/intrinsics.h"

static const Field *find_field(const LibraryField *wanted, const Class *klass)
{
    while (klass != NULL &&
           (klass->space != vm->boot_space || strcmp(klass->name->text, wanted->holder) != 0))
        klass = klass->super;
    for (unsigned index = 0; klass != NULL && index < klass->field_count; index++) {
        const Field *field = &klass->fields[index];
        if (strcmp(field->name->text, wanted->name) == 0 &&
            strcmp(field->descriptor->text, wanted->descriptor) == 0)
            return field;
    }
    return NULL;
}

void *library_field_address(LibraryField *field, const Object *object)
{
    if (object == NULL)
        return NULL;
    const Field *found = load_acquire(&field->found);
    if (found == NULL && (found = find_field(field, object_class(object))) != NULL)
        store_release(&field->found, found);
    if (found == NULL || !class_is_subtype(object_class(object), found->holder))
        return NULL;
    return (char *)object + found->offset;
}
