/* lab/explore/machine/accesses.c: what the explorer does at each access of the heap.
 *
 * An access is approached, which may be a scheduling point, and then completed. A read is approached in
 * `before_read` and completed once it has its value; a write is both before it happens. */
#include "core/jdk/thread_fields.h"
#include "core/vm.h"
#include "gc/access.h"
#include "lab/explore/machine/order.h"
#include "lab/explore/settings.h"
#include "lab/lab.h"

#include <string.h>

/* A thread gets a scheduling point at least this often, so that a loop cannot keep the others out. */
#define LONGEST_STRETCH 10000

#define MOST_STALE_READS 64
#define MOST_TRACED_ELEMENTS 256

typedef enum Exposure {
    PRIVATE, /* No other thread can know the object. */
    UNTRACED,
    TRACED,
} Exposure;

/* The access that is under way. No switch comes between its approach and its completion. */
static struct {
    bool is_approached, awaits_echo, is_stale;
    Exposure exposure;
    Place place;
    Store stale;
    uint64_t newest;
} current;

static struct {
    const void *address; /* NULL if there is none. */
    uint64_t before;
    unsigned size;
    uint32_t event;
} unsettled;

/* A final field of an instance is written only while its object is new. */
bool accesses_watch(const Method *method, const Field *field)
{
    if (field == NULL || (field->access & ACC_FINAL) == 0)
        return true;
    if ((field->access & ACC_STATIC) != 0)
        return (method->traits & METHOD_CLASS_INITIALIZER) != 0;
    return machine.precise && field->type == TYPE_REFERENCE;
}

void accesses_settle(void)
{
    current.is_approached = current.awaits_echo = false;
    if (unsettled.address == NULL)
        return;
    uint64_t value = peek_bytes(unsettled.address, unsettled.size);
    machine.run.events.items[unsettled.event].value.bits = value;
    if (value != unsettled.before)
        spin_note_change(&machine.actor->spin);
    unsettled.address = NULL;
}

static void *address_of(const HeapAccess *access)
{
    return access_address(access->object, access->offset);
}

/* Thread.isAlive and getState read what the VM writes as a thread starts and ends. */
static bool reads_life(const HeapAccess *access)
{
    if (access->mode != ACCESS_VOLATILE)
        return false;
    const Class *klass = object_class(access->object);
    return (access->offset == KNOWN_OFFSET(Thread, eetop) && class_is_subtype(klass, LOADED_CLASS(Thread))) ||
           (access->offset == THREAD_FIELD(threadStatus) && class_is_subtype(klass, THREAD_FIELDS_CLASS));
}

static EventKind kind_of(const HeapAccess *access)
{
    return !access->writes ? EVENT_READ : access->reads ? EVENT_UPDATE : EVENT_WRITE;
}

static size_t element_size(const HeapAccess *access)
{
    const Class *klass = object_class(access->object);
    if (class_is_array(klass))
        return access->mode == ACCESS_PLAIN ? (size_t)1 << klass->element_size_log2 : access->size;
    return access->size <= sizeof(uint64_t) ? access->size : sizeof(uint32_t);
}

static NOINLINE void approach_shared(Actor *actor, const HeapAccess *access)
{
    Place place = machine_is_solo() && !access->writes ? 0 : place_here(actor->thread);
    bool is_point = !machine_is_solo() && (place & (PLACE_QUIET | PLACE_FINAL)) == 0 &&
                    (access->mode != ACCESS_PLAIN || (place & PLACE_STRONG) != 0 || place_is_racy(place));
    if (is_point) {
        Location location =
            location_of(ref_encode(access->object), reads_life(access) ? PART_LIFE : access->offset);
        unsigned size = access->size == element_size(access) ? (unsigned)access->size : 0;
        scheduler_point(actor, kind_of(access), location, place_name(place), size);
    }
    current.place = place;
    current.exposure = is_point ? TRACED : UNTRACED;
}

ALWAYS_INLINE void approach(Actor *actor, const HeapAccess *access)
{
    if (unlikely(unsettled.address != NULL))
        accesses_settle();
    if (unlikely(++actor->stretch >= LONGEST_STRETCH)) {
        Place place = place_here(actor->thread);
        if ((place & PLACE_QUIET) == 0)
            scheduler_point(actor, EVENT_YIELD, 0, place_name(place), 0);
    }
    if ((char *)access->object >= machine.private_from)
        current.exposure = PRIVATE;
    else
        approach_shared(actor, access);
}

/* The stale value stands in the heap for the moment that the read takes. */
static void choose_store(Actor *actor, const HeapAccess *read)
{
    if (read->writes || read->mode == ACCESS_VOLATILE || (current.place & PLACE_TRUSTED) != 0 ||
        actor->spin.sees_newest || actor->stale_reads == MOST_STALE_READS)
        return;
    Store stores[MOST_VISIBLE_STORES];
    unsigned choice = scheduler_choose(CHOICE_STORE, order_visible_stores(actor, read, stores));
    if (choice == 0)
        return;
    actor->stale_reads++;
    current.is_stale = true;
    current.stale = stores[choice];
    current.newest = stores[0].value;
    memcpy(address_of(read), &current.stale.value, read->size);
}

void accesses_before_read(Thread *self, const HeapAccess *access)
{
    Actor *actor = machine.actor;
    if (actor == NULL || access->object == NULL)
        return;
    approach(actor, access);
    if (unlikely(current.exposure == TRACED && explore_settings.weak_memory))
        choose_store(actor, access);
    current.is_approached = true;
}

/* Returns the index of the access's event. */
static uint32_t complete_event(Actor *actor, const HeapAccess *access)
{
    uint32_t index = (uint32_t)machine.run.events.count - 1;
    Event *event = &machine.run.events.items[index];
    event->kind = kind_of(access);
    if (event->size == 0) {
        size_t step = element_size(access), end = MIN_OF(access->size, step * MOST_TRACED_ELEMENTS);
        Event first = *event;
        for (size_t at = step; at < end; at += step)
            scheduler_trace(actor, first.kind, first.location + at, first.code);
        machine.run.is_approximate |= end < access->size;
    } else if (access->writes) {
        unsettled.address = address_of(access);
        unsettled.before = peek_bytes(unsettled.address, access->size);
        unsettled.size = event->size;
        unsettled.event = index;
    } else {
        event->value.bits = peek_bytes(address_of(access), access->size);
        if (location_offset(event->location) == PART_LIFE)
            order_acquire(actor, cell_of(access->object, sizeof(uint32_t))->channel);
    }
    return index;
}

static NOINLINE void complete_shared(Actor *actor, const HeapAccess *access)
{
    Place place = current.place;
    uint32_t event = current.exposure == TRACED ? complete_event(actor, access) : NOT_TRACED;
    if (access->writes) {
        if ((place & PLACE_QUIET) != 0)
            checkpoint_log(address_of(access), access->size);
        else
            checkpoint_log_program_write(access->object, access->offset, access->size);
        if (unsettled.address == NULL)
            spin_note_change(&actor->spin);
        machine_publish(actor->thread->tlab_top);
    }
    if (access->reads && actor->spin.is_looping)
        spin_note_read(&actor->spin, address_of(access), access->size);

    bool is_stale = current.is_stale;
    if (is_stale)
        memcpy(address_of(access), &current.newest, access->size);
    current.is_stale = false;
    if (!machine_is_solo() && (place & PLACE_QUIET) == 0 &&
        ((place & PLACE_EXCUSED) == 0 || event != NOT_TRACED))
        order_access(actor, access, place, event, is_stale ? &current.stale : NULL);
}

static NOINLINE void write_unseen(Actor *actor, const HeapAccess *access)
{
    accesses_settle();
    checkpoint_log(address_of(access), access->size);
    if (access->object == NULL && !machine_is_solo() && (place_here(actor->thread) & PLACE_QUIET) == 0)
        machine.run.is_approximate = true;
    spin_note_change(&actor->spin);
    if ((char *)access->object < machine.private_from)
        machine_publish(actor->thread->tlab_top);
}

void accesses_access(Thread *self, const HeapAccess *access)
{
    Actor *actor = machine.actor;
    if (unlikely(actor == NULL)) {
        if (access->writes && self == machine.driver)
            machine.checkpoint_changed = true;
        return;
    }
    if (unlikely(access->by_vm || access->object == NULL)) {
        if (access->writes)
            write_unseen(actor, access);
        else if (access->object == NULL)
            machine_note_outside_use(actor);
        return;
    }
    if (unlikely(current.awaits_echo)) { /* An update is reported again, as a read. */
        current.awaits_echo = false;
        return;
    }
    if (!current.is_approached)
        approach(actor, access);
    current.is_approached = false;
    if (current.exposure != PRIVATE)
        complete_shared(actor, access);
    else if (access->writes)
        spin_note_change(&actor->spin);
    current.awaits_echo = access->reads && access->writes;
}

void accesses_fence(Thread *self, bool acquires, bool releases)
{
    Actor *actor = machine.actor;
    Place place = actor == NULL || machine_is_solo() ? PLACE_QUIET : place_here(self);
    if ((place & PLACE_QUIET) != 0)
        return;
    if (acquires && releases && explore_settings.weak_memory)
        scheduler_point(actor, EVENT_FENCE, location_of(0, PART_FENCES), place_name(place), 0);
    order_fence(actor, acquires, releases);
}

void accesses_run_state_changing(Thread *self, void *address, size_t size)
{
    if (machine.actor != NULL)
        checkpoint_log(address, size);
    else if (self == machine.driver && checkpoint_is_in_heap(address))
        machine.checkpoint_changed = true;
}
