/* natives/unsafe/field_places.c: the bases and offsets of fields. */
#include "natives/unsafe/field_places.h"

#include "natives/reflect/members.h"
#include "runtime/invoke/member_name.h"
#include "threads/error.h"

/* Returns NULL with an exception pending unless the arguments name a resolved field of the wanted sort. */
static const Field *field_argument(Thread *self, Slot *arguments, bool is_static)
{
    const Object *first = object_argument(arguments, 0);
    bool is_member_name = object_class(first) == LOADED_CLASS(MemberName);
    const Field *field = NULL;
    if (!is_member_name)
        field = reflect_field_of(self, object_argument(arguments, 1));
    else if (member_name_kind(self, first) <= REF_PUT_STATIC)
        field = member_name_target(self, first);
    if (field != NULL && ((field->access & ACC_STATIC) != 0) == is_static)
        return field;

    if (is_member_name)
        throw_new(self, ERROR_InternalError, "%s field required", is_static ? "static" : "non-static");
    else
        throw_plain(self, ERROR_IllegalArgumentException);
    return NULL;
}

Slot field_place_object_offset(Thread *self, Slot *arguments)
{
    const Field *field = field_argument(self, arguments, false);
    return field == NULL ? NO_VALUE : slot_of_long(field->offset);
}

Slot field_place_static_offset(Thread *self, Slot *arguments)
{
    const Field *field = field_argument(self, arguments, true);
    return field == NULL ? NO_VALUE : slot_of_long(field->offset);
}

Slot field_place_static_base(Thread *self, Slot *arguments)
{
    const Field *field = field_argument(self, arguments, true);
    return field == NULL ? NO_VALUE : slot_of_object(class_mirror(field->holder));
}
