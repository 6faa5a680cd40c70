/* runtime/dispatch.c: selecting the method that a call runs (JVMS 5.4.6). */
#include "runtime/dispatch.h"

#include "core/lock.h"
#include "runtime/linkage_errors.h"

#define FIRST_TABLE_SIZE 8

static Method *instance_method(const Class *klass, const Symbol *name, const Symbol *descriptor,
                               unsigned excluded)
{
    Method *method = class_declared_method(klass, name, descriptor);
    return method != NULL && (method->access & (ACC_STATIC | excluded)) == 0 ? method : NULL;
}

static Method *interface_method(const Class *super, const Symbol *name, const Symbol *descriptor)
{
    return class_is_interface(super) ? instance_method(super, name, descriptor, ACC_PRIVATE) : NULL;
}

static bool is_overridden(const Class *klass, const Method *method)
{
    for (uint32_t index = 0; index < klass->secondary_count; index++) {
        const Class *other = klass->secondary_supers[index];
        if (other != method->holder && class_is_subtype(other, method->holder) &&
            interface_method(other, method->name, method->descriptor) != NULL)
            return true;
    }
    return false;
}

InterfaceMethods find_interface_methods(const Class *klass, const Symbol *name, const Symbol *descriptor)
{
    InterfaceMethods found = {0};
    for (uint32_t index = 0; index < klass->secondary_count; index++) {
        Method *method = interface_method(klass->secondary_supers[index], name, descriptor);
        if (method == NULL || is_overridden(klass, method))
            continue;
        if (found.any == NULL)
            found.any = method;
        if ((method->access & ACC_ABSTRACT) == 0)
            *(found.concrete == NULL ? &found.concrete : &found.rival) = method;
    }
    return found;
}

/* The last step of both kinds of selection. `receiver` is only for the message. */
static Method *select_default(Thread *self, const Class *klass, const Class *receiver, const Method *resolved)
{
    InterfaceMethods found = find_interface_methods(klass, resolved->name, resolved->descriptor);
    if (found.rival != NULL) {
        throw_conflicting_defaults(self, found.concrete, found.rival);
        return NULL;
    }
    if (found.concrete == NULL)
        throw_abstract_method(self, receiver, resolved, NULL);
    return found.concrete;
}

static Method *find_in_classes(const Class *klass, const Method *resolved, unsigned excluded)
{
    Method *method = NULL;
    for (; klass != NULL && method == NULL; klass = klass->super)
        method = instance_method(klass, resolved->name, resolved->descriptor, excluded);
    return method;
}

static Method *require_concrete(Thread *self, const Class *receiver, const Method *resolved, Method *selected)
{
    if ((selected->access & ACC_ABSTRACT) == 0)
        return selected;
    throw_abstract_method(self, receiver, resolved, selected);
    return NULL;
}

static void insert_selection(InterfaceTable *table, Selection selection)
{
    uint32_t index = interface_method_hash(selection.resolved) & table->mask;
    while (table->selections[index].resolved != NULL)
        index = (index + 1) & table->mask;
    table->selections[index].selected = selection.selected;
    store_release(&table->selections[index].resolved, selection.resolved);
    table->count++;
}

static InterfaceTable *larger_table(Class *receiver, const InterfaceTable *old)
{
    uint32_t size = old == NULL ? FIRST_TABLE_SIZE : (old->mask + 1) * 2;
    InterfaceTable *table =
        arena_allocate(&receiver->space->state, sizeof(InterfaceTable) + sizeof(Selection) * size);
    table->mask = size - 1;
    for (uint32_t index = 0; old != NULL && index <= old->mask; index++) {
        if (old->selections[index].resolved != NULL)
            insert_selection(table, old->selections[index]);
    }
    return table;
}

static void remember_selection(Class *receiver, const Method *resolved, Method *selected)
{
    lock_acquire(LOCK_CODE);
    if (select_known_method(receiver, resolved) == NULL) {
        InterfaceTable *table = receiver->interface_table;
        if (table == NULL || table->count > table->mask / 2)
            table = larger_table(receiver, table);
        insert_selection(table, (Selection){resolved, selected});
        store_release(&receiver->interface_table, table);
    }
    lock_release(LOCK_CODE);
}

static Method *select_interface_method(Thread *self, const Class *receiver, const Method *resolved)
{
    if (!class_is_subtype(receiver, resolved->holder)) {
        throw_missing_interface(self, receiver, resolved->holder);
        return NULL;
    }
    Method *selected = find_in_classes(receiver, resolved, ACC_PRIVATE);
    if (selected == NULL)
        return select_default(self, receiver, receiver, resolved);
    if ((selected->access & ACC_PUBLIC) != 0)
        return require_concrete(self, receiver, resolved, selected);
    throw_not_public(self, receiver, selected);
    return NULL;
}

Method *select_method(Thread *self, Class *receiver, Method *resolved)
{
    Method *selected = select_known_method(receiver, resolved);
    if (selected != NULL)
        return require_concrete(self, receiver, resolved, selected);
    if (!class_is_interface(resolved->holder) || (resolved->access & (ACC_PRIVATE | ACC_STATIC)) != 0)
        return resolved;
    selected = select_interface_method(self, receiver, resolved);
    if (selected != NULL)
        remember_selection(receiver, resolved, selected);
    return selected;
}

Method *select_special_method(Thread *self, const Class *caller, const Class *named, Method *resolved)
{
    if ((resolved->traits & METHOD_CONSTRUCTOR) != 0) {
        if (resolved->holder == named)
            return resolved;
        throw_inherited_constructor(self, named, resolved);
        return NULL;
    }
    /* A call of a superclass's method starts at the direct superclass, whichever one was named. */
    const Class *start = named;
    if (!class_is_interface(named) && named != caller && class_is_subtype(caller, named) &&
        (caller->traits & CLASS_REFLECTION_ACCESSOR) == 0)
        start = caller->super;

    Method *selected = find_in_classes(start, resolved, 0);
    if (selected != NULL && class_is_interface(start) && selected->holder != start &&
        (selected->access & ACC_PUBLIC) == 0)
        selected = NULL; /* An interface inherits only Object's public methods. */
    return selected != NULL ? require_concrete(self, NULL, selected, selected)
                            : select_default(self, start, NULL, resolved);
}
