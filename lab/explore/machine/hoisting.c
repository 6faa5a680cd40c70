/* lab/explore/machine/hoisting.c: moving lasting work before the checkpoint, and the initialisers that stay.
 *
 * Loading, linking and the JDK's initialisers leave objects in metadata, which no reset undoes; and they
 * would dominate every schedule. So when a run first needs such work, the driver does it on the checkpoint's
 * state, and the run then finds it done. That run goes on only to discover more of the same. */
#include "lab/explore/machine/lessons.h"
#include "lab/explore/machine/order.h"
#include "lab/lab.h"
#include "loader/loader.h"
#include "runtime/calls.h"
#include "runtime/initialize.h"
#include "runtime/resolve.h"
#include "threads/error.h"

#include <stdlib.h>

/* Work that failed is not hoisted twice: each run repeats the failure for itself. */
static struct {
    uint64_t *keys;
    size_t capacity, count;
} tried;

static uint64_t *slot_of_key(uint64_t *keys, size_t capacity, uint64_t key)
{
    size_t index = key >> 1 & (capacity - 1);
    while (keys[index] != 0 && keys[index] != key)
        index = (index + 1) & (capacity - 1);
    return &keys[index];
}

static void make_room_to_try(void)
{
    if (tried.count < tried.capacity / 2)
        return;
    size_t capacity = MAX_OF(2 * tried.capacity, KIB);
    uint64_t *keys = native_allocate(capacity * sizeof *keys);
    for (size_t i = 0; i < tried.capacity; i++) {
        if (tried.keys[i] != 0)
            *slot_of_key(keys, capacity, tried.keys[i]) = tried.keys[i];
    }
    free(tried.keys);
    tried.keys = keys;
    tried.capacity = capacity;
}

/* Each one that is hoisted alone could cost a run, as the intern table is often among the run's changes. */
static void resolve_strings(Thread *driver, Class *klass)
{
    Slot ignored;
    for (unsigned i = 1; i < klass->pool.count && !error_pending(driver); i++) {
        if (klass->pool.tags[i] == CONSTANT_STRING)
            resolve_constant(driver, klass, i, &ignored);
    }
}

/* The JDK finds its locale data lazily, outside any initialiser, and takes many milliseconds over it. */
static void warm_locale_data(Thread *driver)
{
    static bool is_warm;
    const Class *trigger =
        is_warm
            ? NULL
            : class_find_loaded(loader_boot(), symbol_of("sun/util/locale/provider/LocaleProviderAdapter"));
    if (trigger == NULL || !class_is_initialized(trigger))
        return;
    is_warm = true;
    call_static_named(driver, "java/text/DecimalFormatSymbols", "getInstance",
                      "()Ljava/text/DecimalFormatSymbols;", NULL);
    error_clear(driver);
    call_static_named(driver, "java/text/DateFormatSymbols", "getInstance", "()Ljava/text/DateFormatSymbols;",
                      NULL);
}

static bool perform_at_checkpoint(const void *argument)
{
    const LastingWork *work = argument;
    Thread *driver = machine.driver;
    bool had_changed = machine.checkpoint_changed;
    machine.checkpoint_changed = false;
    checkpoint_suspend_run();
    work->perform(driver, work);
    error_clear(driver);
    if (machine.checkpoint_changed && work->code != NULL)
        resolve_strings(driver, work->klass);
    else if (machine.checkpoint_changed)
        warm_locale_data(driver);
    error_clear(driver);
    bool can_go_on = checkpoint_resume_run();
    if (machine.checkpoint_changed && work->verb != NULL)
        text_printf(&lesson_notes, "%s %s\n", work->verb,
                    (work->name != NULL ? work->name : work->klass->name)->text);
    machine.checkpoint_changed |= had_changed;
    return can_go_on;
}

static bool belongs_to_run(const LastingWork *work)
{
    if (work->klass != NULL)
        return checkpoint_class_is_new(work->klass);
    const Object *loader = loader_object(work->loader);
    return loader != NULL && run_object_is_new(ref_encode(loader));
}

void hoisting_lasting_work(Thread *self, const LastingWork *work)
{
    if (machine.actor == NULL || belongs_to_run(work))
        return;
    uint64_t key =
        hash_mix(hash_mix((uintptr_t)work->perform, (uintptr_t)work->klass), (uintptr_t)work->subject);
    if (work->name != NULL)
        key = hash_bytes(hash_mix(key, (uintptr_t)work->loader), work->name->text, work->name->length);
    make_room_to_try();
    uint64_t *slot = slot_of_key(tried.keys, tried.capacity, key | 1);
    if (*slot != 0)
        return;
    if (machine.frozen)
        scheduler_end(VERDICT_ABANDONED, "it reaches code that no earlier schedule did");
    *slot = key | 1;
    tried.count++;
    scheduler_call_driver(perform_at_checkpoint, work);
}

/* ---- Initialisation */

/* Whether initialising it would run any of the user's code. */
static bool has_users_initializer(const Class *klass)
{
    if (klass == NULL || lab_is_jdk_class(klass))
        return false;
    if (class_initializer(klass) != NULL)
        return true;
    for (unsigned i = 0; !class_is_interface(klass) && i < klass->secondary_count; i++) {
        const Class *super = klass->secondary_supers[i];
        if ((super->traits & CLASS_DECLARES_DEFAULTS) != 0 && has_users_initializer(super))
            return true;
    }
    return has_users_initializer(klass->super);
}

bool hoisting_watches_class(const Class *klass)
{
    return has_users_initializer(klass);
}

static void initialize(Thread *self, const LastingWork *work)
{
    class_initialize(self, work->klass);
}

static Location initialization_of(const Class *klass)
{
    return location_of(klass->mirror, PART_INITIALIZATION);
}

static Channel *channel_of(const Class *klass)
{
    return &cell_of(class_mirror(klass), sizeof(uint32_t))->channel;
}

void hoisting_initializing(Thread *self, Class *klass)
{
    Actor *actor = machine.actor;
    if (actor == NULL || klass->initializing_thread == self->id)
        return;
    if (!has_users_initializer(klass))
        hoisting_lasting_work(self, &(LastingWork){initialize, "initialised", .klass = klass});
    if (!class_is_initialized(klass) && !machine_is_solo())
        scheduler_point(actor, EVENT_INITIALIZE, initialization_of(klass), place_name(place_here(self)), 0);
}

void hoisting_class_state_changing(Thread *self, Class *klass, unsigned state)
{
    Actor *actor = machine.actor;
    if (actor == NULL || state == CLASS_LINKED)
        return;
    spin_note_change(&actor->spin);
    machine.class_states += hash_mix(hash_mix(klass->name->hash, 0), state);
    if (state != CLASS_INITIALIZING && !machine_is_solo()) {
        scheduler_trace(actor, EVENT_INITIALIZED, initialization_of(klass), 0);
        order_release(actor, channel_of(klass));
    }
}

/* A thread that finds a class initialised by another could also have come first, so the trace must
 * show it. */
void hoisting_class_used(Thread *self, const Class *klass)
{
    Actor *actor = machine.actor;
    if (actor == NULL || order_has_acquired(actor, *channel_of(klass)))
        return;
    scheduler_trace(actor, EVENT_READ, initialization_of(klass), 0)->is_implicit = true;
    order_acquire(actor, *channel_of(klass));
}
