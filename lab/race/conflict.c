/* lab/race/conflict.c: deciding whether two unordered accesses are a race, and describing it. */
#include "core/hash.h"
#include "core/lock.h"
#include "gc/access.h"
#include "lab/jdk_rules.h"
#include "lab/race/race.h"
#include "lab/report/race_finding.h"

/* Pairs of sites that have been dealt with. Forgetting one only repeats work, since reports merge too. */
static uint64_t settled_pairs[4096];

/* Whoever reads a final field sees it as its constructor left it, and sees what it leads to at least as new
 * as that (JLS 17.5.1). So a read that is excused in this way passes the excuse on to the object that it
 * reads. */
static bool is_frozen_read(Thread *self, const Conflict *conflict, const Field *field)
{
    const Annex *annex = load_acquire(&shadow_find(conflict->object)->annex);
    bool is_final = field != NULL && (field->access & ACC_FINAL) != 0;
    if (conflict->now_writes || (annex == NULL && !is_final))
        return false;
    const Object *next = NULL;
    if ((field != NULL ? field->type : object_class(conflict->object)->element_type) == TYPE_REFERENCE)
        next = slot_object(access_peek(conflict->object, conflict->offset, TYPE_REFERENCE, ACCESS_PLAIN));

    lock_acquire(LOCK_RACE_THREADS);
    bool is_excused = is_final || clock_covers(&annex->frozen, conflict->earlier);
    if (is_excused && next != NULL) {
        Clock *passed_on = &shadow_annex(shadow_of(self, next))->frozen;
        uint32_t lane = stamp_lane(conflict->earlier);
        if (annex != NULL)
            clock_join(passed_on, &annex->frozen);
        clock_set(passed_on, lane, MAX_OF(clock_time(passed_on, lane), stamp_time(conflict->earlier)));
    }
    lock_release(LOCK_RACE_THREADS);
    return is_excused;
}

static bool is_deliberate(const Object *object, const Field *field)
{
    /* The JDK marks a field that it sets lazily, and only once, as @Stable. */
    return (field->traits & (FIELD_INJECTED | FIELD_STABLE)) != 0 ||
           jdk_rule_applies(RULE_RACY_FIELD, field->holder, field->name) ||
           ((field->access & ACC_STATIC) == 0 &&
            jdk_rule_applies(RULE_RACY_FIELD, object_class(object), field->name));
}

static bool is_settled(const Conflict *conflict, const Field *field)
{
    /* One pair of sites can meet on several fields, as a clone does, and on several classes. */
    uint64_t location = object_class_index(conflict->object) * 31 + (field == NULL ? 0 : field->offset);
    uint64_t pair =
        (location << SITE_BITS | stamp_site(conflict->now)) << SITE_BITS | stamp_site(conflict->earlier);
    uint64_t *entry = &settled_pairs[hash_of_word(pair) % COUNT_OF(settled_pairs)];
    return load_relaxed(entry) == pair || exchange(entry, pair) == pair;
}

static RacingAccess describe_access(Stamp stamp, bool writes, Text *name)
{
    RacingAccess access = {
        .site = stamp_site(stamp), .writes = writes, .is_atomic = (stamp & STAMP_IS_ATOMIC) != 0};
    if (lane_describe(stamp, name, &access.thread_started))
        access.thread_name = text_chars(name);
    return access;
}

void race_describe_location(Text *out, const Class *klass, const Field *field)
{
    if (field == NULL) {
        descriptor_print_type(out, klass->name->text);
        return;
    }
    class_print_name(out, field->holder);
    text_printf(out, ".%s", field->name->text);
}

void race_conflict(Thread *self, const Conflict *conflict)
{
    const Class *klass = object_class(conflict->object);
    const Field *field = class_is_array(klass) ? NULL : object_field_at(conflict->object, conflict->offset);
    if (is_frozen_read(self, conflict, field) || is_settled(conflict, field))
        return;
    if (!class_is_array(klass) && (field == NULL || is_deliberate(conflict->object, field)))
        return;

    Text location = {0}, name = {0}, earlier_name = {0};
    race_describe_location(&location, klass, field);
    RaceFinding race = {
        .location = text_chars(&location),
        .object = conflict->object,
        .field = field,
        .index =
            field != NULL ? 0 : (int32_t)((conflict->offset - ARRAY_DATA_OFFSET) >> klass->element_size_log2),
        .now = describe_access(conflict->now, conflict->now_writes, &name),
        .earlier = describe_access(conflict->earlier, conflict->earlier_writes, &earlier_name),
    };
    race_thread(self)->reporting = true;
    report_race(self, &race);
    race_thread(self)->reporting = false;
    text_release(&location);
    text_release(&name);
    text_release(&earlier_name);
}
