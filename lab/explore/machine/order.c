/* lab/explore/machine/order.c: vector clocks, and the records of accesses that hang from each Cell.
 *
 * A thread's own tick grows at each release. A cell keeps its newest write, and each thread's newest read
 * since. Under memory=weak a write links to the one before it, with the value that it overwrote. */
#include "lab/explore/machine/order.h"

#include "core/options.h"
#include "lab/explore/settings.h"
#include "lab/happens_before.h"

#include <string.h>

typedef struct Record {
    uint64_t overwritten;
    uint32_t next, tick, event;
    Place place;
    union {
        Channel released; /* By a write and those before it. */
        uint32_t seen;    /* The write that a read saw. */
    };
    ThreadIndex thread;
    uint8_t span; /* The size and the low bits of the offset, or 0 for a copy of several elements. */
    bool is_atomic;
} Record;

static VECTOR(Record) records; /* The first is none. */
static VECTOR(uint32_t) ticks; /* A Channel is the index of a width, which that many ticks follow. */
static Channel full_fences;

void order_reset(void)
{
    records.count = ticks.count = 0;
    vector_push(&records, (Record){0});
    vector_push(&ticks, 0);
    full_fences = 0;
}

/* ---- Clocks */

void order_start(Actor *parent, Actor *child)
{
    for (unsigned i = 0; i < child->index; i++) {
        machine.actors[i]->clock[child->index] = 0;
        child->clock[i] = parent->clock[i];
    }
    child->clock[child->index] = 1;
    if (parent != NULL)
        parent->clock[parent->index]++;
}

void order_acquire(Actor *actor, Channel channel)
{
    times_join(actor->clock, &ticks.items[channel + 1], ticks.items[channel]);
}

bool order_has_acquired(const Actor *actor, Channel channel)
{
    return times_cover(actor->clock, &ticks.items[channel + 1], ticks.items[channel]);
}

/* Returns the ticks of `*channel`, with room for every thread. Stores that may still be read share theirs. */
static uint32_t *writable_ticks(Channel *channel)
{
    uint32_t width = machine.run.thread_count, old_width = ticks.items[*channel];
    if (old_width < width || explore_settings.weak_memory) {
        while (ticks.capacity < ticks.count + 1 + width)
            ticks.items = vector_grow(ticks.items, &ticks.capacity, sizeof *ticks.items);
        uint32_t *copy = &ticks.items[ticks.count];
        copy[0] = width;
        for (uint32_t i = 1; i <= width; i++)
            copy[i] = i <= old_width ? ticks.items[*channel + i] : 0;
        *channel = (Channel)ticks.count;
        ticks.count += 1 + width;
    }
    return &ticks.items[*channel + 1];
}

void order_release(Actor *actor, Channel *channel)
{
    times_join(writable_ticks(channel), actor->clock, machine.run.thread_count);
    actor->clock[actor->index]++;
}

static void pass_on(Channel from, Channel *channel)
{
    if (from == 0)
        return;
    uint32_t *to = writable_ticks(channel);
    times_join(to, &ticks.items[from + 1], ticks.items[from]);
}

void order_fence(Actor *actor, bool acquires, bool releases)
{
    if (acquires)
        order_acquire(actor, actor->unfenced);
    if (acquires && releases && explore_settings.weak_memory) {
        order_acquire(actor, full_fences);
        order_release(actor, &full_fences);
    }
    if (releases)
        order_release(actor, &actor->fenced);
}

/* ---- Races */

static bool precedes(const Record *earlier, const Actor *actor)
{
    return earlier->tick <= actor->clock[earlier->thread];
}

/* A race is a verdict only once both accesses are in the trace, which takes one more run. */
static NOINLINE void note_race(const Record *earlier, const Record *now)
{
    if (!earlier->is_atomic)
        place_suspect(earlier->place);
    if (!now->is_atomic)
        place_suspect(now->place);
    bool overlap = earlier->span == now->span || earlier->span == 0 || now->span == 0;
    if (options.race && overlap && ((earlier->place | now->place) & PLACE_TRUSTED) == 0 &&
        earlier->event != NOT_TRACED && now->event != NOT_TRACED) {
        machine.run.race_events[0] = earlier->event;
        machine.run.race_events[1] = now->event;
        scheduler_end(VERDICT_RACE, "two accesses race");
    }
}

ALWAYS_INLINE void compare(const Actor *actor, uint32_t earlier_index, const Record *now)
{
    const Record *earlier = &records.items[earlier_index];
    if (!precedes(earlier, actor) && !(earlier->is_atomic && now->is_atomic))
        note_race(earlier, now);
}

static uint32_t add_record(Record record, uint32_t next)
{
    record.next = next;
    vector_push(&records, record);
    return (uint32_t)records.count - 1;
}

static void record_read(Cell *cell, Record now)
{
    for (uint32_t index = cell->reads; index != 0; index = records.items[index].next) {
        Record *earlier = &records.items[index];
        if (earlier->thread == now.thread && earlier->is_atomic == now.is_atomic) {
            now.next = earlier->next;
            *earlier = now;
            return;
        }
    }
    cell->reads = add_record(now, cell->reads);
}

static void record_write(const Actor *actor, Cell *cell, Record now, const void *address, size_t size)
{
    for (uint32_t index = cell->reads; index != 0; index = records.items[index].next)
        compare(actor, index, &now);
    Record *last = &records.items[cell->write];
    if (!explore_settings.weak_memory) {
        cell->reads = now.is_atomic ? cell->reads : 0;
        if (cell->write != 0)
            *last = now;
        else
            cell->write = add_record(now, 0);
        return;
    }

    /* No other thread can have seen a store that the same step replaces, until its place is known to race. */
    if (last->event == NOT_TRACED && now.event == NOT_TRACED && last->thread == now.thread &&
        last->tick == now.tick && last->span == now.span && last->place == now.place)
        return;
    now.overwritten = now.span == 0 ? 0 : peek_bytes(address, size);
    cell->write = add_record(now, cell->write);
}

static uint8_t span_of(const HeapAccess *access)
{
    const Class *klass = object_class(access->object);
    bool is_single = class_is_array(klass) ? access->size == (size_t)1 << klass->element_size_log2
                                           : access->size <= sizeof(uint64_t);
    return is_single ? (uint8_t)(access->size << 2 | access->offset % sizeof(uint32_t)) : 0;
}

/* Reading a final reference shows what its object's constructor had done (JLS 17.5). */
static void access_final_field(Actor *actor, Cell *cell, const Record *now, bool writes)
{
    const Record *write = &records.items[cell->write];
    if (writes)
        cell->write = add_record(*now, 0);
    else if (write->thread != actor->index)
        actor->clock[write->thread] = MAX_OF(actor->clock[write->thread], write->tick);
}

void order_access(Actor *actor, const HeapAccess *access, Place place, uint32_t event, const Store *stale)
{
    AccessMode mode = (place & PLACE_STRONG) != 0 ? ACCESS_VOLATILE : access->mode;
    Cell *cell = cell_of(access->object, access->offset);
    Record now = {.tick = actor->clock[actor->index],
                  .event = event,
                  .place = place,
                  .thread = actor->index,
                  .span = span_of(access),
                  .is_atomic = mode != ACCESS_PLAIN};
    if ((place & PLACE_FINAL) != 0) {
        access_final_field(actor, cell, &now, access->writes);
        return;
    }

    if (access->reads) {
        Channel source = stale == NULL ? cell->channel : records.items[stale->record].released;
        if (mode_acquires(mode))
            order_acquire(actor, source);
        else if (machine.precise)
            pass_on(source, &actor->unfenced);
    }

    size_t end = now.span != 0 ? access->offset + 1 : access->offset + access->size;
    for (size_t at = access->offset; at < end; at = (at | (sizeof(uint32_t) - 1)) + 1) {
        Cell *each = cell_of(access->object, at);
        compare(actor, each->write, &now);
        if (access->writes) {
            record_write(actor, each, now, (char *)access->object + at, access->size);
        } else {
            now.seen = stale == NULL ? each->write : stale->record;
            record_read(each, now);
        }
    }

    if (access->writes) {
        if (mode_releases(mode))
            order_release(actor, &cell->channel);
        else
            pass_on(actor->fenced, &cell->channel);
        records.items[cell->write].released = cell->channel;
    }
}

/* ---- Weak memory */

/* All but plain reads are coherent: none goes back behind a store that an earlier one saw. */
static uint32_t oldest_coherent_store(const Actor *actor, const Cell *cell)
{
    uint32_t oldest = 0;
    for (uint32_t index = cell->reads; index != 0; index = records.items[index].next) {
        const Record *read = &records.items[index];
        if (read->is_atomic && precedes(read, actor))
            oldest = MAX_OF(oldest, read->seen);
    }
    return oldest;
}

/* A store that happens before the read hides all older ones. */
unsigned order_visible_stores(const Actor *actor, const HeapAccess *read, Store *stores)
{
    const Cell *cell = cell_of(read->object, read->offset);
    uint32_t oldest = read->mode == ACCESS_PLAIN ? 0 : oldest_coherent_store(actor, cell);
    uint8_t span = span_of(read);
    if (span == 0)
        return 1;
    uint64_t value = peek_bytes((char *)read->object + read->offset, read->size);
    unsigned count = 0;
    for (uint32_t index = cell->write; count < MOST_VISIBLE_STORES; index = records.items[index].next) {
        const Record *write = &records.items[index];
        if (write->span != span && write->span != 0)
            continue;
        if (count == 0 || read->mode != ACCESS_PLAIN || value != stores[count - 1].value)
            stores[count++] = (Store){index, value};
        if (index <= oldest || write->span == 0 || precedes(write, actor))
            break;
        value = write->overwritten;
    }
    return count;
}
