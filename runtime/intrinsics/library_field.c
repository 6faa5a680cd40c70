/* runtime/intrinsics/library_field.c: finding the private fields that shortcuts use. */
#include "core/vm.h"
#include "runtime/intrinsics/intrinsics.h"

const Field *library_field_find(LibraryField *wanted, const Class *klass)
{
    while (klass != NULL &&
           (klass->space != vm->boot_space || strcmp(klass->name->text, wanted->holder) != 0))
        klass = klass->super;
    for (unsigned index = 0; klass != NULL && index < klass->field_count; index++) {
        const Field *field = &klass->fields[index];
        if (strcmp(field->name->text, wanted->name) == 0 &&
            strcmp(field->descriptor->text, wanted->descriptor) == 0) {
            store_release(&wanted->found, field);
            return field;
        }
    }
    return NULL;
}
