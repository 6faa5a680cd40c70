/* runtime/invoke/member_name.h: java.lang.invoke.MemberName, the library's name for a method or a field.
 *
 * Once it is resolved, its injected `vmtarget` is the Method * or Field *. Its `clazz` is the target's class
 * or a subclass, which keeps the target loaded. */
#pragma once

#include "core/vm.h"
#include "gc/access.h"
#include "threads/handles.h"

/* Whether not even reflection may change the field. */
static inline bool field_is_trusted_final(const Field *field)
{
    return (field->access & ACC_FINAL) != 0 && ((field->access & ACC_STATIC) != 0 ||
                                                (field->holder->traits & (CLASS_HIDDEN | CLASS_RECORD)) != 0);
}

/* None of these collects. */
static inline void *member_name_target(Thread *self, const Object *member)
{
    return object_load_pointer(self, member, KNOWN_OFFSET(MemberName, vmtarget));
}

ReferenceKind member_name_kind(Thread *self, const Object *member);
void member_name_set_field(Thread *self, Object *member, const Field *field, bool is_setter);

/* As if the method were named through its own class, by the instruction that suits it. */
void member_name_set_method(Thread *self, Object *member, const Method *method);

/* Makes the checks of the instruction that `kind` stands for, and throws its error. No GC. */
bool method_fits_kind(Thread *self, const Method *method, const Class *named, ReferenceKind kind);

/* Finds the member that `clazz`, `name` and `type` describe, on behalf of `caller` unless that is NULL.
 * Returns false with an exception pending; but if `speculative`, a miss leaves none. May GC. */
bool member_name_resolve(Thread *self, Handle member, Class *caller, bool public_lookup, bool speculative);

/* Fills in `clazz`, `name` and `type` from the target, where they are null. May GC. */
void member_name_expand(Thread *self, Handle member);

/* MemberName.flags for `method`, without a kind of reference. */
int32_t member_flags_of_method(const Method *method);
