/* loader/class_table.c: the classes that each loader has recorded, by name (JVMS 5.3).
 *
 * Lock:      writers hold LOCK_METHOD_AREA, which makes recording a class and checking its constraints one
 *            step. Readers need no lock; -XX:ClassTableProtection makes them take one, to show its cost.
 * Invariant: once a name maps to a class, it maps to that class for the life of the loader.
 */
#include "core/lock.h"
#include "core/options.h"
#include "loader/derive/derive.h"

static uint32_t stripe_of(const Symbol *name)
{
    return options.ClassTableProtection == TABLE_STRIPED ? name->hash : 0;
}

static void table_lock(const Symbol *name)
{
    if (unlikely(options.ClassTableProtection != TABLE_LOCK_FREE_READS))
        lock_acquire_stripe(LOCK_CLASS_TABLE, stripe_of(name));
}

static void table_unlock(const Symbol *name)
{
    if (unlikely(options.ClassTableProtection != TABLE_LOCK_FREE_READS))
        lock_release_stripe(LOCK_CLASS_TABLE, stripe_of(name));
}

Class *class_find_loaded(Loader *loader, const Symbol *name)
{
    table_lock(name);
    Class *klass = name_table_find(&loader->classes, name);
    table_unlock(name);
    return klass;
}

static COLD void throw_constraint_violation(Thread *self, const Loader *loader, const Class *wanted,
                                            const Class *required)
{
    Text message = {0};
    text_printf(&message, "loader constraint violation: loader ");
    loader_print(self, &message, loader);
    text_printf(&message, " wants to load %s ", class_kind(wanted));
    class_print_name(&message, wanted);
    text_printf(&message, ". A different %s with the same name was previously loaded by ",
                class_kind(required));
    loader_print(self, &message, required->space->loader);
    text_printf(&message, ". (");
    class_print_lineage(self, &message, required);
    throw_new(self, ERROR_LinkageError, "%s)", text_chars(&message));
    text_release(&message);
}

Class *class_table_record(Thread *self, Loader *loader, Class *candidate)
{
    if (!anchor_class(self, loader->space, candidate))
        return NULL;

    const Symbol *name = candidate->name;
    lock_acquire(LOCK_METHOD_AREA);
    Class *winner = name_table_find(&loader->classes, name);
    Class *required = constraint_required(loader, name);
    if (winner == NULL && (required == NULL || required == candidate)) {
        if (!(candidate->traits & CLASS_DEFINED))
            class_mark_defined(candidate);
        constraint_satisfy(loader, candidate);
        table_lock(name);
        name_table_add(&loader->classes, &loader->space->state, name, candidate);
        table_unlock(name);
        winner = candidate;
    }
    lock_release(LOCK_METHOD_AREA);
    if (winner == NULL)
        throw_constraint_violation(self, loader, candidate, required);
    return winner;
}
