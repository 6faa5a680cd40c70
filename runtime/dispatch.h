/* runtime/dispatch.h: selecting the method that a call runs (JVMS 5.4.6). */
#pragma once

#include "core/class.h"
#include "core/vm.h"

typedef struct Selection {
    const Method *resolved; /* Written last, and once. */
    Method *selected;
} Selection;

/* The interface methods that have been called on one class, by open addressing. It is at most half full.
 * Changes take LOCK_CODE; a table that is outgrown stays in the arena for those who are reading it. */
typedef struct InterfaceTable {
    uint32_t mask, count;
    Selection selections[];
} InterfaceTable;

/* Methods lie side by side, so those of one interface get different places. */
ALWAYS_INLINE uint32_t interface_method_hash(const Method *method)
{
    return (uint32_t)((size_t)((const char *)method - (const char *)vm) / sizeof(Method));
}

ALWAYS_INLINE Method *interface_table_find(const Class *receiver, const Method *resolved, uint32_t hash)
{
    const InterfaceTable *table = load_acquire(&receiver->interface_table);
    if (unlikely(table == NULL))
        return NULL;
    for (;; hash++) {
        const Selection *selection = &table->selections[hash & table->mask];
        const Method *key = load_acquire(&selection->resolved);
        if (likely(key == resolved))
            return selection->selected;
        if (key == NULL)
            return NULL;
    }
}

/* The maximally specific superinterface methods of `klass` (JVMS 5.4.3.3). */
typedef struct InterfaceMethods {
    Method *any;      /* NULL if there are none. */
    Method *concrete; /* One that is not abstract, or NULL. */
    Method *rival;    /* Another such, or NULL. */
} InterfaceMethods;

InterfaceMethods find_interface_methods(const Class *klass, const Symbol *name, const Symbol *descriptor);

/* For invokevirtual and invokeinterface. Returns NULL with an exception pending if `receiver` lacks the
 * interface or has no single implementation. No GC. */
Method *select_method(Thread *self, Class *receiver, Method *resolved);

/* The same if the answer is at hand, else NULL. No GC. */
ALWAYS_INLINE Method *select_known_method(const Class *receiver, const Method *resolved)
{
    if (resolved->vtable_index != NO_VTABLE_INDEX)
        return receiver->vtable[resolved->vtable_index];
    return interface_table_find(receiver, resolved, interface_method_hash(resolved));
}

/* For invokespecial in `caller` of a method that it named through the class `named`. No GC. */
Method *select_special_method(Thread *self, const Class *caller, const Class *named, Method *resolved);
