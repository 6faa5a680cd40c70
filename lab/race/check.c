/* lab/race/check.c: checking one access against the stamps of its location, and leaving its own (FastTrack).
 *
 * A location keeps its last write, and either its last read or, while reads are concurrent, one for each
 * lane. Two accesses conflict if one writes, one is plain, and the earlier one is not covered by this
 * thread's clock. */
#include "core/lock.h"
#include "lab/happens_before.h"
#include "lab/jdk_rules.h"
#include "lab/race/race.h"

bool race_watches_access(const Method *method, const Field *field)
{
    /* A final field cannot race. A final reference is watched for the sake of what it leads to. */
    if (field != NULL && (field->access & ACC_FINAL) != 0 &&
        (field->type != TYPE_REFERENCE || (field->access & ACC_STATIC) != 0))
        return false;
    if (jdk_rule_applies(RULE_STRONG, method->holder, method->name))
        return field == NULL || (field->access & ACC_FINAL) == 0;
    return !jdk_rule_applies(RULE_RACY_CODE, method->holder, method->name) &&
           (field == NULL || !jdk_rule_applies(RULE_RACY_FIELD, field->holder, field->name));
}

typedef struct Check {
    Thread *self;
    const Clock *clock;
    Object *object;
    Shadow *shadow;
    Stamp stamp;
    bool writes;
} Check;

ALWAYS_INLINE bool is_covered(const Check *check, Stamp earlier)
{
    return earlier == 0 || clock_covers(check->clock, earlier);
}

ALWAYS_INLINE void compare(const Check *check, size_t offset, Stamp earlier, bool earlier_writes)
{
    if (unlikely(!is_covered(check, earlier)) && (earlier & check->stamp & STAMP_IS_ATOMIC) == 0)
        race_conflict(check->self, &(Conflict){check->object, offset, check->stamp, earlier, check->writes,
                                               earlier_writes});
}

/* An atomic access cannot take the place of a plain one, which other atomic accesses may still
 * conflict with. */
ALWAYS_INLINE bool can_replace(const Check *check, Stamp earlier)
{
    return earlier == 0 || (is_covered(check, earlier) && (check->stamp & ~earlier & STAMP_IS_ATOMIC) == 0);
}

static bool take_reader_place(const Check *check, Readers *readers)
{
    for (uint32_t index = 0; index < readers->capacity; index++) {
        Stamp earlier = load_relaxed(&readers->stamps[index]);
        if ((earlier ^ check->stamp) >> STAMP_SHIFT == 0)
            return true;
    }
    for (uint32_t index = 0; index < readers->capacity; index++) {
        Stamp earlier = load_relaxed(&readers->stamps[index]);
        if (can_replace(check, earlier) && compare_and_swap(&readers->stamps[index], &earlier, check->stamp))
            return true;
    }
    return false;
}

static NOINLINE void add_reader(const Check *check, Stamps *stamps)
{
    Detail *detail = detail_in(load_acquire(&stamps->read));
    if (detail != NULL && take_reader_place(check, load_acquire(&detail->readers)))
        return;
    lock_acquire_stripe(LOCK_RACE_LOCATIONS, location_stripe(stamps));
    detail = shadow_detail(check->shadow, stamps);
    Readers *full = detail->readers;
    if (!take_reader_place(check, full)) {
        Readers *larger = native_allocate(sizeof(Readers) + sizeof(Stamp) * 2 * full->capacity);
        *larger = (Readers){2 * full->capacity, full};
        for (uint32_t index = 0; index < full->capacity; index++)
            larger->stamps[index] = load_relaxed(&full->stamps[index]);
        larger->stamps[full->capacity] = check->stamp;
        store_volatile(&detail->readers, larger);
    }
    lock_release_stripe(LOCK_RACE_LOCATIONS, location_stripe(stamps));
}

static NOINLINE void compare_readers(const Check *check, size_t offset, const Detail *detail)
{
    Readers *readers = load_volatile(&detail->readers);
    for (uint32_t index = 0; index < readers->capacity; index++) {
        Stamp earlier = load_volatile(&readers->stamps[index]);
        compare(check, offset, earlier, false);
        if (earlier != 0 && can_replace(check, earlier))
            compare_and_swap(&readers->stamps[index], &earlier, 0);
    }
}

ALWAYS_INLINE void compare_reads(const Check *check, const Stamps *stamps, size_t offset)
{
    uint64_t read = load_volatile(&stamps->read);
    if (unlikely(detail_in(read) != NULL))
        compare_readers(check, offset, detail_in(read));
    else
        compare(check, offset, read, false);
}

/* Each kind of access leaves its stamp before it looks at the other kind's, so of two at once, one
 * sees both. */
ALWAYS_INLINE void check_location(const Check *check, Stamps *stamps, size_t offset)
{
    Stamp written = load_relaxed(&stamps->write);
    if ((written ^ check->stamp) >> STAMP_SHIFT == 0)
        return;
    if (!check->writes) {
        uint64_t read = load_relaxed(&stamps->read);
        if ((read ^ check->stamp) >> STAMP_SHIFT == 0)
            return;
        if (detail_in(read) != NULL || !can_replace(check, read) ||
            !compare_and_swap(&stamps->read, &read, check->stamp))
            add_reader(check, stamps);
        compare(check, offset, load_volatile(&stamps->write), true);
        return;
    }
    compare(check, offset, exchange(&stamps->write, check->stamp), true);
    compare_reads(check, stamps, offset);
}

ALWAYS_INLINE Stamps *stamps_at(const Check *check, const Class *klass, size_t offset)
{
    if (class_is_array(klass))
        return &check->shadow->stamps[(offset - ARRAY_DATA_OFFSET) >> klass->element_size_log2];
    return likely(offset % sizeof(uint32_t) == 0) ? &check->shadow->stamps[field_stamps_index(offset)]
                                                  : shadow_odd_field(check->shadow, offset);
}

/* A clone copies every field, and a field is known by the offset at which it starts. */
static void check_all_fields(const Check *check, const Class *klass)
{
    for (const Class *holder = klass; holder != NULL; holder = holder->super) {
        for (const Field *field = holder->fields; field != holder->fields + holder->field_count; field++) {
            if ((field->access & (ACC_STATIC | ACC_VOLATILE)) == 0)
                check_location(check, stamps_at(check, klass, field->offset), field->offset);
        }
    }
}

ALWAYS_INLINE void check_range(const Check *check, const Class *klass, const HeapAccess *access)
{
    if (class_is_array(klass)) {
        size_t step = (size_t)1 << klass->element_size_log2, offset = access->offset & ~(step - 1);
        for (Stamps *stamps = stamps_at(check, klass, offset); offset < access->offset + access->size;
             offset += step)
            check_location(check, stamps++, offset);
    } else if (unlikely(access->size >= klass->instance_size - sizeof(Object))) {
        check_all_fields(check, klass);
    } else {
        check_location(check, stamps_at(check, klass, access->offset), access->offset);
    }
}

/* Unsafe takes any offset. One outside the fields or the elements has no stamps. */
ALWAYS_INLINE bool is_inside(const Shadow *shadow, const Class *klass, const HeapAccess *access)
{
    size_t first = class_is_array(klass) ? ARRAY_DATA_OFFSET : sizeof(Object);
    size_t size = (size_t)shadow->count << (class_is_array(klass) ? klass->element_size_log2 : 2);
    return access->offset >= first && access->size <= size && access->offset - first <= size - access->size;
}

/* Memory outside the heap is not checked, but all of it together passes on what is released through it. */
static Shadow outside_heap;
static Stamps outside_stamps;

/* The library updates a narrow variable through the int around it, so that int is what synchronises. */
static Stamps *synchronizing_stamps(const Check *check, const HeapAccess *access)
{
    if (access->object == NULL)
        return &outside_stamps;
    return stamps_at(check, object_class(access->object), access->offset & ~(sizeof(uint32_t) - 1));
}

/* An opaque access orders nothing by itself, but carries what the fences around it need. */
static void take_in(RaceThread *race, Stamps *stamps, AccessMode mode)
{
    const Detail *detail = detail_in(load_acquire(&stamps->read));
    Stamp summary = detail == NULL ? 0 : load_acquire(&detail->channel.summary);
    if (detail == NULL || (summary != 0 && clock_covers(&race->clock, summary)))
        return;
    lock_acquire_stripe(LOCK_RACE_LOCATIONS, location_stripe(stamps));
    clock_join(mode_acquires(mode) ? &race->clock : &race->observed, &detail->channel.clock);
    lock_release_stripe(LOCK_RACE_LOCATIONS, location_stripe(stamps));
}

static void pass_on(const Check *check, const RaceThread *race, Stamps *stamps, AccessMode mode)
{
    if (!mode_releases(mode) && race->fenced.count == 0)
        return;
    lock_acquire_stripe(LOCK_RACE_LOCATIONS, location_stripe(stamps));
    Channel *channel = &shadow_detail(check->shadow, stamps)->channel;
    if (mode_releases(mode)) {
        channel_release(check->self, channel);
    } else {
        store_release(&channel->summary, 0);
        clock_join(&channel->clock, &race->fenced);
    }
    lock_release_stripe(LOCK_RACE_LOCATIONS, location_stripe(stamps));
    if (mode_releases(mode))
        lane_advance(check->self);
}

static NOINLINE void check_atomic(Check *check, const HeapAccess *access, AccessMode mode, bool is_checked)
{
    RaceThread *race = race_thread(check->self);
    Stamps *stamps = synchronizing_stamps(check, access);
    /* An opaque access is not ordered with its channel, so these two fences order it. */
    if (access->reads) {
        fence_acquire();
        take_in(race, stamps, mode);
    }
    check->stamp |= STAMP_IS_ATOMIC;
    if (is_checked)
        check_range(check, object_class(access->object), access);
    if (access->writes) {
        pass_on(check, race, stamps, mode);
        fence_release();
    }
}

void race_access(Thread *self, const HeapAccess *access)
{
    if (access->by_vm || !lab_has_started() || lab_thread(self)->has_ended ||
        (access->object == NULL && access->mode == ACCESS_PLAIN))
        return;
    RaceThread *race = race_thread(self);
    Site site = site_here(self);
    bool is_strengthened = site_is_strengthened(site),
         is_plain = access->mode == ACCESS_PLAIN && !is_strengthened;
    if (site_is_quiet(site) || race->reporting || (is_plain && site_is_excused(site)))
        return;

    Check check = {self, &race->clock, access->object, &outside_heap, self->stamp | site, access->writes};
    if (access->object != NULL) {
        const Class *klass = object_class(access->object);
        check.shadow = shadow_of(self, access->object);
        if (unlikely(!is_inside(check.shadow, klass, access)))
            return;
        if (likely(is_plain)) {
            check_range(&check, klass, access);
            return;
        }
    }
    check_atomic(&check, access, is_strengthened ? ACCESS_VOLATILE : access->mode,
                 access->object != NULL && !is_strengthened && !site_is_excused(site));
}

/* ---- Compiled code names a location by the index of its Stamps. */

static HeapAccess access_at(Object *object, size_t index, bool writes)
{
    const Class *klass = object_class(object);
    size_t size = class_is_array(klass) ? (size_t)1 << klass->element_size_log2 : 1;
    size_t offset =
        class_is_array(klass) ? ARRAY_DATA_OFFSET + index * size : sizeof(Object) + index * sizeof(uint32_t);
    return (HeapAccess){object, offset, size, ACCESS_PLAIN, !writes, writes, false};
}

static NOINLINE void check_unusual(Thread *self, Ref ref, size_t index, bool writes)
{
    HeapAccess access = access_at(ref_decode_nonnull(ref), index, writes);
    race_access(self, &access);
}

/* The access has left its stamp, and found `written`. */
static NOINLINE void compare_with_others(Thread *self, Object *object, size_t index, Stamp stamp,
                                         Stamp written, bool writes)
{
    Check check = {self, &race_thread(self)->clock, object, shadow_find(object), stamp, writes};
    size_t offset = access_at(object, index, writes).offset;
    compare(&check, offset, written, true);
    if (writes)
        compare_reads(&check, &check.shadow->stamps[index], offset);
}

/* Whether the stamp is none, or of the thread's own lane, so that no clock need be looked at. */
ALWAYS_INLINE bool is_own_lane(uint64_t earlier, Stamp own)
{
    return earlier == 0 || (earlier ^ own) >> LANE_SHIFT == 0;
}

/* Returns the access's site, or 0 if it has been dealt with. Only a thread that is followed has a stamp. */
ALWAYS_INLINE Site site_to_stamp(Thread *self, Ref ref, size_t index, bool writes)
{
    bool is_followed = self->stamp != 0 && !self->lab->has_ended && lab_has_started();
    Site site = likely(is_followed) ? site_of_compiled_access(self) : SITE_SYNCHRONIZES;
    if (likely(site != SITE_SYNCHRONIZES))
        return site;
    check_unusual(self, ref, index, writes);
    return 0;
}

/* Most are first touches of a new object, or of one that no other thread has used. */
ALWAYS_INLINE void check_unstamped(Thread *self, Ref ref, size_t index, bool writes)
{
    Site site = site_to_stamp(self, ref, index, writes);
    if (site == 0)
        return;
    Object *object = ref_decode_nonnull(ref);
    Stamps *stamps = &shadow_of(self, object)->stamps[index];
    Stamp stamp = self->stamp | site, written;
    uint64_t read = load_relaxed(&stamps->read);
    if (writes) {
        written = exchange(&stamps->write, stamp);
        read = load_volatile(&stamps->read);
    } else if (likely(is_own_lane(read, stamp) && compare_and_swap(&stamps->read, &read, stamp))) {
        written = load_volatile(&stamps->write);
    } else {
        check_unusual(self, ref, index, false);
        return;
    }
    if (unlikely(!is_own_lane(written, stamp) || !is_own_lane(read, stamp)))
        compare_with_others(self, object, index, stamp, written, writes);
}

void race_unstamped_read(Thread *self, Ref object, size_t index)
{
    check_unstamped(self, object, index, false);
}

void race_unstamped_write(Thread *self, Ref object, size_t index)
{
    check_unstamped(self, object, index, true);
}

/* There is nothing to compare with, and nobody to compete with. */
ALWAYS_INLINE void stamp_private(Thread *self, Ref ref, size_t index, bool writes)
{
    Site site = site_to_stamp(self, ref, index, writes);
    if (site == 0)
        return;
    Stamps *stamps = probes.stamps[ref];
    stamps =
        (stamps != NULL ? stamps : shadow_create_privately(self, ref_decode_nonnull(ref))->stamps) + index;
    if (writes)
        stamps->write = self->stamp | site;
    else if (likely(detail_in(stamps->read) == NULL))
        stamps->read = self->stamp | site;
    else
        check_unusual(self, ref, index, false);
}

void race_private_read(Thread *self, Ref object, size_t index)
{
    stamp_private(self, object, index, false);
}

void race_private_write(Thread *self, Ref object, size_t index)
{
    stamp_private(self, object, index, true);
}
