/* lab/race/edges.c: the synchronizes-with edges (JLS 17.4.4) other than those of atomic accesses.
 * Seeing a thread's end, or an interrupt, is a volatile read of a field of its Thread. */
#include "core/lock.h"
#include "core/vm.h"
#include "gc/heap.h"
#include "lab/race/race.h"
#include "lab/virtual_threads.h"

/* Everything that ended threads did. Lock: LOCK_RACE_THREADS. */
static Clock ended;

static void channel_acquire(RaceThread *race, const Channel *channel)
{
    if (channel->summary == 0 || !clock_covers(&race->clock, channel->summary))
        clock_join(&race->clock, &channel->clock);
}

/* The thread's lane must advance before its next access. */
void channel_release(Thread *self, Channel *channel)
{
    const Clock *clock = &race_thread(self)->clock;
    bool knows_all =
        channel->clock.count == 0 || (channel->summary != 0 && clock_covers(clock, channel->summary));
    clock_join(&channel->clock, clock);
    if (!knows_all) {
        knows_all = channel->clock.count == clock->count &&
                    memcmp(channel->clock.times, clock->times, sizeof(uint32_t) * clock->count) == 0;
    }
    store_release(&channel->summary, knows_all ? self->stamp : 0);
}

static bool draws_edges(Thread *self)
{
    return lab_has_started() && !site_is_quiet(site_here(self));
}

void race_fence(Thread *self, bool acquires, bool releases)
{
    if (!draws_edges(self))
        return;
    RaceThread *race = race_thread(self);
    if (acquires)
        clock_join(&race->clock, &race->observed);
    if (releases) {
        clock_join(&race->fenced, &race->clock);
        lane_advance(self);
    }
}

/* The monitor itself guards its channel. */
void race_monitor_entered(Thread *self, Object *object)
{
    const Shadow *shadow = shadow_find(object);
    const Annex *annex = shadow == NULL ? NULL : load_acquire(&shadow->annex);
    if (annex != NULL && draws_edges(self))
        channel_acquire(race_thread(self), &annex->monitor);
}

void race_monitor_exiting(Thread *self, Object *object)
{
    /* An ending thread leaves its own monitor after its lane. */
    if (lab_thread(self)->has_ended || !draws_edges(self))
        return;
    channel_release(self, &shadow_annex(shadow_of(self, object))->monitor);
    lane_advance(self);
}

void race_thread_starting(Thread *self, Thread *child)
{
    if (!lab_has_started())
        return;
    lane_begin(self, child, &race_thread(self)->clock);
    lane_advance(self);
}

/* Thread.isAlive, and so join, reads `eetop`. The lane does not advance, so that a joiner covers all
 * of it. */
void race_thread_ending(Thread *self)
{
    if (lab_thread(self)->race == NULL)
        return;
    Shadow *shadow = shadow_of(self, ref_decode(self->object));
    Stamps *stamps = &shadow->stamps[field_stamps_index(KNOWN_OFFSET(Thread, eetop))];
    lock_acquire_stripe(LOCK_RACE_LOCATIONS, location_stripe(stamps));
    channel_release(self, &shadow_detail(shadow, stamps)->channel);
    lock_release_stripe(LOCK_RACE_LOCATIONS, location_stripe(stamps));

    lock_acquire(LOCK_RACE_THREADS);
    clock_join(&ended, &race_thread(self)->clock);
    lock_release(LOCK_RACE_THREADS);
    shadows_retire_thread(self);
    lane_end(self);
}

static void acquire_ended(Clock *clock)
{
    lock_acquire(LOCK_RACE_THREADS);
    clock_join(clock, &ended);
    lock_release(LOCK_RACE_THREADS);
}

/* Shutdown hooks run after the threads that the VM waited for. */
void race_last_thread_awaited(Thread *self)
{
    acquire_ended(&race_thread(self)->clock);
}

/* The JDK's initialisers are quiet, and a class without one has nothing to order. */
bool race_watches_class(const Class *klass)
{
    for (; klass != NULL && !lab_is_jdk_class(klass); klass = klass->super) {
        if (class_initializer(klass) != NULL)
            return true;
    }
    return false;
}

/* Nobody reads the channel until the class is initialised. */
void race_class_state_changing(Thread *self, Class *klass, unsigned state)
{
    if (state != CLASS_INITIALIZED || !lab_has_started() || lab_is_jdk_class(klass) ||
        class_initializer(klass) == NULL)
        return;
    channel_release(self, &shadow_annex(shadow_of(self, class_mirror(klass)))->initialization);
    lane_advance(self);
}

void race_class_used(Thread *self, const Class *klass)
{
    if (!lab_has_started() || lab_thread(self)->has_ended)
        return;
    RaceThread *race = race_thread(self);
    size_t word = klass->index / 64;
    uint64_t bit = UINT64_C(1) << (klass->index % 64);
    while (unlikely(race->classes_used.count <= word))
        vector_push(&race->classes_used, 0);
    if (!class_is_initialized(klass))
        return;
    self->lab->used_classes.indices[used_class_place(klass)] = klass->index;
    if (likely((race->classes_used.items[word] & bit) != 0))
        return;
    race->classes_used.items[word] |= bit;
    for (; klass != NULL && class_is_initialized(klass); klass = klass->super) {
        const Shadow *shadow = shadow_find(class_mirror(klass));
        const Annex *annex = shadow == NULL ? NULL : load_acquire(&shadow->annex);
        if (annex != NULL)
            channel_acquire(race, &annex->initialization);
    }
}

static RaceThread *followed(const Thread *thread)
{
    return thread->lab == NULL ? NULL : thread->lab->race;
}

static void forget_classes(Thread *thread, void *context)
{
    if (followed(thread) == NULL)
        return;
    followed(thread)->classes_used.count = 0;
    thread->lab->used_classes = (UsedClasses){0};
}

static void release_to(Thread *thread, void *clock)
{
    if (followed(thread) == NULL)
        return;
    clock_join(clock, &followed(thread)->clock);
    if (thread->stamp != 0)
        lane_advance(thread);
}

static void acquire_if_reference_handler(Thread *thread, void *clock)
{
    if (thread->object != 0 &&
        symbol_is(object_class(ref_decode(thread->object))->name, "java/lang/ref/Reference$ReferenceHandler"))
        clock_join(&race_thread(thread)->clock, clock);
}

/* A finalizer or a cleaner runs after every use of its object (JLS 12.6.2), by whichever thread. */
void race_collected(Thread *self, bool full)
{
    if (full) /* The indexes of unloaded classes will be used again. */
        lab_threads_each(forget_classes, NULL);
    if (!lab_has_started() || !heap_has_pending_references(self))
        return;
    Clock everything = {0};
    acquire_ended(&everything);
    lab_threads_each(release_to, &everything);
    threads_each(acquire_if_reference_handler, &everything);
    clock_release(&everything);
}
