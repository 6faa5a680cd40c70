/* runtime/compiler/assumptions.c: noticing that a new class overrides or extends. */
#include "runtime/compiler/assumptions.h"

#include "runtime/compiler/compiled.h"
#include "threads/safepoint.h"

enum {
    EXTENDED = 1, /* Overridden, or subclassed. */
    ASSUMED = 2,  /* Code may rely on the opposite. It is cleared only once that code is invalid. */
    ADMITTED = 4, /* Of a class: it and its superclasses have been through here. */
};

bool assumption_make(Assumption assumption)
{
    uint8_t seen = load_relaxed(assumption.hierarchy);
    while ((seen & EXTENDED) == 0) {
        if (compare_and_swap(assumption.hierarchy, &seen, seen | ASSUMED))
            return true;
    }
    return false;
}

bool assumptions_hold(const Assumption *assumptions, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++) {
        if ((load_acquire(assumptions[index].hierarchy) & EXTENDED) != 0)
            return false;
    }
    return true;
}

static bool relies_on_broken(const Compiled *compiled)
{
    return !assumptions_hold(compiled->assumptions, compiled->assumption_count);
}

/* Code is installed with no safepoint after its last check, so a stop of the world finds all that passed. */
static void mark_extended(Thread *self, uint8_t *hierarchy)
{
    if ((load_acquire(hierarchy) & (EXTENDED | ASSUMED)) == EXTENDED ||
        (fetch_or(hierarchy, EXTENDED) & ASSUMED) == 0)
        return;
    world_stop(self, "Deoptimize");
    compiled_invalidate(relies_on_broken, "a new class breaks an assumption");
    fetch_and(hierarchy, (uint8_t)~ASSUMED);
    world_resume(self);
}

/* A superclass's initialiser may make an instance of `klass`, so this cannot wait for their turn. */
void assumptions_admit_class(Thread *self, Class *klass)
{
    Class *super = klass->super;
    if (super == NULL || class_is_interface(klass) || (load_acquire(&klass->hierarchy) & ADMITTED) != 0)
        return;
    assumptions_admit_class(self, super);
    mark_extended(self, &super->hierarchy);
    for (uint32_t index = 0; index < super->vtable_length; index++) {
        if (klass->vtable[index] != super->vtable[index])
            mark_extended(self, &super->vtable[index]->hierarchy);
    }
    fetch_or(&klass->hierarchy, ADMITTED);
}
