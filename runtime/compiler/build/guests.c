/* runtime/compiler/build/guests.c: which of the receivers in a profile the code may name.
 *
 * Code may name whatever outlives it. The library's own code also serves the classes of other loaders, so a
 * method that is never unloaded may name those of one more space: its *guest*. Such code is invalidated when
 * the guest is unloaded, and only a frame that is working for the guest keeps it loaded. */
#include "runtime/compiler/build/builder.h"

/* Where loaders come and go, compiling for each would cost more than it gains. */
#define MOST_LOST_GUESTS 2

const Class *usable_receiver(Builder *b, uint32_t index)
{
    const Class *klass = profile_class(index), *guest = b->built->guest;
    const ClassSpace *own = b->graph->scopes.items[0].method->holder->space;
    if (klass == NULL || class_outlives(klass, own) ||
        class_outlives(klass, b->activation->method->holder->space) ||
        (guest != NULL && class_outlives(klass, guest->space)))
        return klass;
    if (guest != NULL || !own->permanent || class_is_array(klass) ||
        load_relaxed(&record_of(b->graph->scopes.items[0].method)->lost_guests) >= MOST_LOST_GUESTS)
        return NULL;
    roots_push(b->self, class_mirror(klass)); /* It must not be unloaded meanwhile. */
    return b->built->guest = klass;
}
