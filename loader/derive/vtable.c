/* loader/derive/vtable.c: which methods override which (JVMS 5.4.5), as a table for invokevirtual.
 *
 * A class starts with its superclass's slots and takes over each one that it overrides. A method may take
 * over several, since package-private methods of one name can coexist in a hierarchy. */
#include "loader/derive/derive.h"

static bool is_virtual(const Method *method)
{
    return !(method->access & (ACC_STATIC | ACC_PRIVATE)) && !(method->traits & METHOD_CONSTRUCTOR);
}

static bool is_package_private(const Method *method)
{
    return !(method->access & (ACC_PUBLIC | ACC_PROTECTED));
}

static bool can_override(const Class *draft, const Method *other)
{
    return !is_package_private(other) || class_same_package(draft, other->holder);
}

/* Overriding is transitive, so any of the slot's holders will do. Returns the nearest, or NULL. */
static const Method *overridden_in_slot(const Class *draft, uint32_t slot)
{
    for (const Class *above = draft->super; above != NULL && slot < above->vtable_length;
         above = above->super) {
        if (can_override(draft, above->vtable[slot]))
            return above->vtable[slot];
    }
    return NULL;
}

/* A call of `method` may go through a slot only if whatever takes that slot over also overrides `method`. */
static bool can_share_slot(const Class *draft, const Method *method, uint32_t slot)
{
    const Method *holder = draft->super->vtable[slot];
    return !is_package_private(method) ||
           (is_package_private(holder) && holder->vtable_index == (int32_t)slot &&
            class_same_package(draft, holder->holder));
}

static COLD void throw_final_overridden(Thread *self, const Class *draft, const Method *final)
{
    Text message = {0};
    class_print_name(&message, draft);
    text_printf(&message, " overrides final method ");
    class_print_name(&message, final->holder);
    throw_new(self, ERROR_IncompatibleClassChangeError, "class %s.%s%s", text_chars(&message),
              final->name->text, final->descriptor->text);
    text_release(&message);
}

static bool take_over_slots(Thread *self, Class *draft, Method **vtable)
{
    for (uint32_t slot = 0; slot < draft->vtable_length; slot++) {
        Method *inherited = vtable[slot] = draft->super->vtable[slot];
        Method *method = class_declared_method(draft, inherited->name, inherited->descriptor);
        const Method *overridden =
            method != NULL && is_virtual(method) ? overridden_in_slot(draft, slot) : NULL;
        if (overridden == NULL)
            continue;
        if (overridden->access & ACC_FINAL) {
            throw_final_overridden(self, draft, overridden);
            return false;
        }
        vtable[slot] = method;
        if (method->vtable_index == NO_VTABLE_INDEX && !class_is_interface(draft) &&
            can_share_slot(draft, method, slot))
            method->vtable_index = (int32_t)slot;
    }
    return true;
}

Method **vtable_plan(Thread *self, Class *draft, Scratch *scratch)
{
    draft->vtable_length = draft->super == NULL ? 0 : draft->super->vtable_length;
    Method **vtable = scratch_array(scratch, Method *, draft->vtable_length + draft->method_count + 1);
    if (!take_over_slots(self, draft, vtable))
        return NULL;
    if (class_is_interface(draft)) {
        draft->vtable_length = 0;
        return vtable;
    }
    for (Method *method = draft->methods; method < draft->methods + draft->method_count; method++) {
        if (is_virtual(method) && method->vtable_index == NO_VTABLE_INDEX) {
            method->vtable_index = (int32_t)draft->vtable_length;
            vtable[draft->vtable_length++] = method;
        }
    }
    return vtable;
}
