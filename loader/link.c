/* loader/link.c: verifying and preparing a class (JVMS 5.4.1, 5.4.2).
 *
 * No lock is held meanwhile, since verification runs class loaders. Every step may be repeated, so threads
 * that race all do the work, and a class that failed fails again in the same way. */
#include "core/lock.h"
#include "core/options.h"
#include "core/probes.h"
#include "loader/records.h"
#include "loader/verifier/verifier.h"

static Loader *loader_of(const Method *method)
{
    return method->holder->space->loader;
}

static void print_loader_of(Thread *self, Text *out, const Method *method, const char *role)
{
    text_printf(out, "the class loader ");
    loader_print(self, out, loader_of(method));
    text_printf(out, " %s ", role);
    class_print_name(out, method->holder);
}

static COLD void throw_violation(Thread *self, const Class *klass, const Method *selected,
                                 const Method *inherited, const char *conflict)
{
    bool interface = class_is_interface(inherited->holder);
    Text text = {0};
    text_printf(&text, "loader constraint violation %sfor class ",
                interface ? "in interface itable initialization " : "");
    class_print_name(&text, klass);
    text_printf(&text, ": when selecting %smethod '", interface ? "" : "overriding ");
    method_print(&text, interface ? inherited : selected);
    text_printf(&text, "' ");
    if (interface) {
        Text role = {0};
        text_printf(&role, "of the selected method's %s,", class_kind(selected->holder));
        print_loader_of(self, &text, inherited, "for super interface");
        text_printf(&text, ", and ");
        print_loader_of(self, &text, selected, text_chars(&role));
        text_release(&role);
    } else {
        print_loader_of(self, &text, selected, "of the selected method's type");
        text_printf(&text, ", and ");
        print_loader_of(self, &text, inherited, "for its super type");
    }
    text_printf(&text, " have different Class objects for the type %s used in the signature (", conflict);
    class_print_lineage(self, &text, (interface ? inherited : selected)->holder);
    text_printf(&text, "; ");
    class_print_lineage(self, &text, (interface ? selected : inherited)->holder);
    throw_new(self, ERROR_LinkageError, "%s)", text_chars(&text));
    text_release(&text);
}

/* A call of `inherited` on an instance of `klass` runs `selected`, so both must mean the same types. */
static bool constrain(Thread *self, const Class *klass, const Method *selected, const Method *inherited)
{
    Text conflict = {0};
    if (loader_constrain(loader_of(selected), loader_of(inherited), selected->descriptor, &conflict))
        return true;
    throw_violation(self, klass, selected, inherited, text_chars(&conflict));
    text_release(&conflict);
    return false;
}

static bool constrain_overriding(Thread *self, const Class *klass)
{
    for (uint32_t slot = 0; slot < klass->super->vtable_length; slot++) {
        const Method *selected = klass->vtable[slot], *inherited = klass->super->vtable[slot];
        if (selected != inherited && !constrain(self, klass, selected, inherited))
            return false;
    }
    return true;
}

static bool is_overridable(const Method *method)
{
    return method != NULL && !(method->access & (ACC_STATIC | ACC_PRIVATE));
}

static const Method *namesake_in(const Class *klass, const Method *method)
{
    const Method *found = class_declared_method(klass, method->name, method->descriptor);
    return is_overridable(found) ? found : NULL;
}

/* JVMS 5.4.6, but for a choice among several default methods: a call then fails anyway. */
static const Method *find_implementation(const Class *klass, const Method *method)
{
    const Method *found = namesake_in(klass, method);
    for (const Class *above = klass->super; above != NULL && found == NULL; above = above->super)
        found = namesake_in(above, method);
    if (found != NULL)
        return found;
    for (uint32_t i = 0; i < klass->secondary_count; i++) {
        const Method *candidate = namesake_in(klass->secondary_supers[i], method);
        if (candidate != NULL && !(candidate->access & ACC_ABSTRACT) &&
            (found == NULL || class_is_subtype(candidate->holder, found->holder)))
            found = candidate;
    }
    return found;
}

static bool constrain_interface(Thread *self, const Class *klass, const Class *interface)
{
    /* If the class adds no interface, only its own methods can change what its superclass selected. */
    if (klass->secondary_supers == klass->super->secondary_supers) {
        for (unsigned i = 0; interface->space->loader != klass->space->loader && i < klass->method_count;
             i++) {
            const Method *selected = &klass->methods[i];
            const Method *inherited = is_overridable(selected) ? namesake_in(interface, selected) : NULL;
            if (inherited != NULL && !constrain(self, klass, selected, inherited))
                return false;
        }
        return true;
    }
    for (unsigned i = 0; i < interface->method_count; i++) {
        const Method *inherited = &interface->methods[i];
        if (!is_overridable(inherited) || !descriptor_needs_constraints(inherited->descriptor))
            continue;
        const Method *selected = find_implementation(klass, inherited);
        if (selected != NULL && !constrain(self, klass, selected, inherited))
            return false;
    }
    return true;
}

/* Static fields were made with the mirror, so only the loader constraints are left of preparation. */
static bool prepare(Thread *self, const Class *klass)
{
    if (klass->super == NULL || class_is_interface(klass) || klass->space->loader->kind == LOADER_BOOT)
        return true;
    for (uint32_t i = 0; i < klass->secondary_count; i++) {
        const Class *super = klass->secondary_supers[i];
        if (class_is_interface(super) && !constrain_interface(self, klass, super))
            return false;
    }
    return constrain_overriding(self, klass);
}

static bool needs_verification(const Class *klass)
{
    return options.verification != VERIFY_NONE &&
           !(klass->traits & (CLASS_TRUSTED | CLASS_REFLECTION_ACCESSOR));
}

bool class_link(Thread *self, Class *klass)
{
    if (likely(load_acquire(&klass->state) >= CLASS_LINKED))
        return true;
    if (!c_stack_has_room(self) || (klass->super != NULL && !class_link(self, klass->super)))
        return false;
    for (unsigned i = 0; i < klass->interface_count; i++) {
        if (!class_link(self, klass->interfaces[i]))
            return false;
    }
    if ((needs_verification(klass) && !verify_class(self, klass)) || !prepare(self, klass))
        return false;

    lock_acquire(LOCK_CLASS_STATE);
    if (klass->state == CLASS_LOADED) {
        PROBE(class_state_changing, self, klass, CLASS_LINKED);
        store_release(&klass->state, CLASS_LINKED);
    }
    lock_release(LOCK_CLASS_STATE);
    return true;
}
