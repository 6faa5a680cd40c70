/* runtime/intern.c: the intern table.
 *
 * A string's hash picks one of the segments, each with its own stripe of LOCK_INTERN_TABLE. A segment lists
 * its strings in the order of their arrival, and finds them through an open-addressed index:
 *
 *     slots      a place in the list, and a tag from the hash   unchanged when the strings move
 *     entries    hash and Ref, oldest first                     a young collection reads only the last ones
 *
 * So in a table far larger than the processor's cache, a new string costs one miss and a collection few: the
 * entries are in about the order of the strings' addresses.
 *
 * Readers:   need no lock. While the program runs, entries are only added, and a set that is full is replaced
 *            whole, without its dead entries. A reader that misses looks again under the lock before it adds.
 * Lifetime:  a replaced set is freed at the next collection, when no reader can still be inside it.
 * Invariant: no two live entries have the same text, and the index has every live entry. */
#include "runtime/intern.h"

#include "core/hash.h"
#include "core/lock.h"
#include "core/log.h"
#include "core/options.h"
#include "core/run_state.h"
#include "core/vm.h"
#include "gc/heap.h"
#include "runtime/strings.h"

#define SEGMENT_BITS 4
#define SEGMENT_COUNT (1 << SEGMENT_BITS)
#define SMALLEST_SET_BYTES 1024
#define SWEEP_LOOKAHEAD 16
#define EMPTY_SLOT 0
#define COPY_LOOKAHEAD 16

typedef struct Entry {
    uint32_t hash;
    Ref string; /* Zero once it has died. */
} Entry;

/* The arrays follow this header, in a block whose size is a power of two. */
typedef struct StringSet {
    uint32_t slot_count, capacity;
    uint32_t position_bits; /* Of a slot, which holds an entry's position plus one below its tag. */
    uint32_t *slots;
    size_t size;
    struct StringSet *next_replaced;
    uint32_t length __attribute__((aligned(CACHE_LINE))); /* Of `entries`, with the dead ones. */
    uint32_t dead;
    uint32_t first_young; /* The entries before it are old or dead. */
    Entry entries[];
} StringSet;

typedef struct Segment {
    StringSet *set, *replaced;
} Segment;

typedef struct InternTable {
    Segment segments[SEGMENT_COUNT];
} InternTable;

/* ---- Sets */

/* Four slots serve three entries. */
static uint32_t capacity_of(size_t size)
{
    size_t group = 3 * sizeof(Entry) + 4 * sizeof(uint32_t);
    return (uint32_t)((size - sizeof(StringSet)) / group * 3);
}

/* With room for half as many again, so that copying a set takes constant time for each addition. */
static size_t size_for(uint32_t count)
{
    size_t size = SMALLEST_SET_BYTES;
    while (capacity_of(size) <= count + count / 2)
        size *= 2;
    return size;
}

static StringSet *set_create(size_t size)
{
    StringSet *set = metaspace_allocate(size);
    metaspace_exempt((ptrdiff_t)size);
    set->size = size;
    set->capacity = capacity_of(size);
    set->slot_count = set->capacity / 3 * 4;
    set->position_bits = 32 - (uint32_t)__builtin_clz(set->capacity);
    set->slots = (uint32_t *)(set->entries + set->capacity);
    return set;
}

static void set_free(StringSet *set)
{
    metaspace_exempt(-(ptrdiff_t)set->size);
    metaspace_free(set, set->size);
}

static uint32_t live_count(const StringSet *set)
{
    return load_relaxed(&set->length) - set->dead;
}

static uint32_t tag_of(const StringSet *set, uint32_t hash)
{
    return hash << set->position_bits;
}

/* Returns the entry that a slot holds, or NULL if the tag shows that its hash is another. */
ALWAYS_INLINE const Entry *tagged_entry(const StringSet *set, uint32_t content, uint32_t hash)
{
    uint32_t position = (content ^ tag_of(set, hash)) - 1;
    return position < set->capacity ? &set->entries[position] : NULL;
}

/* Scales the bits that did not pick the segment. */
static uint32_t first_slot(const StringSet *set, uint32_t hash)
{
    return (uint32_t)((uint64_t)(hash << SEGMENT_BITS) * set->slot_count >> 32);
}

static uint32_t next_slot(const StringSet *set, uint32_t slot)
{
    return slot + 1 == set->slot_count ? 0 : slot + 1;
}

/* A dead entry gives up its slot, or a text that keeps coming back would make an ever longer run of them. */
ALWAYS_INLINE uint32_t *free_slot(const StringSet *set, uint32_t hash)
{
    uint32_t slot = first_slot(set, hash);
    for (; set->slots[slot] != EMPTY_SLOT; slot = next_slot(set, slot)) {
        const Entry *entry = set->dead == 0 ? NULL : tagged_entry(set, set->slots[slot], hash);
        if (entry != NULL && entry->string == 0)
            break;
    }
    return &set->slots[slot];
}

/* Returns a new set of the live entries. */
static StringSet *set_copy(const StringSet *original)
{
    StringSet *set = set_create(size_for(live_count(original)));
    for (uint32_t i = 0; i < original->length; i++) {
        set->entries[set->length] = original->entries[i];
        set->length += original->entries[i].string != 0;
        if (i < original->first_young)
            set->first_young = set->length;
    }
    for (uint32_t i = 0; i < set->length; i++) {
        if (i + COPY_LOOKAHEAD < set->length)
            __builtin_prefetch(&set->slots[first_slot(set, set->entries[i + COPY_LOOKAHEAD].hash)]);
        uint32_t hash = set->entries[i].hash;
        *free_slot(set, hash) = tag_of(set, hash) | (i + 1);
    }
    return set;
}

ALWAYS_INLINE bool entry_matches(Thread *self, const Entry *entry, StringValue text, uint32_t hash)
{
    if (entry->hash != hash || entry->string == 0)
        return false;
    StringValue value = string_value(self, ref_decode_nonnull(entry->string));
    return value.size == text.size && value.coder == text.coder &&
           memcmp(value.bytes, text.bytes, text.size) == 0;
}

static Object *segment_find(Thread *self, const Segment *segment, StringValue text, uint32_t hash)
{
    const StringSet *set = load_acquire(&segment->set);
    uint32_t slot = first_slot(set, hash);
    for (uint32_t content; (content = load_acquire(&set->slots[slot])) != EMPTY_SLOT;
         slot = next_slot(set, slot)) {
        const Entry *entry = tagged_entry(set, content, hash);
        if (entry != NULL && entry_matches(self, entry, text, hash))
            return ref_decode_nonnull(entry->string);
    }
    return NULL;
}

/* The caller holds the segment's lock. */
static void segment_add(Thread *self, Segment *segment, Entry entry)
{
    StringSet *set = segment->set;
    if (set->length == set->capacity) {
        set->next_replaced = segment->replaced;
        run_state_store(self, &segment->replaced, set);
        set = set_copy(set);
        run_state_store(self, &segment->set, set);
    }
    uint32_t length = set->length;
    uint32_t *slot = free_slot(set, entry.hash);
    set->entries[length] = entry;
    run_state_store(self, &set->length, length + 1);
    run_state_store(self, slot, tag_of(set, entry.hash) | (length + 1));
}

/* ---- Interning */

/* Not String.hashCode, whose collisions are so easy to make that real programs meet them by the thousand. */
static uint32_t hash_of(StringValue text)
{
    uint64_t hash = hash_fold(1, text.size), word;
    size_t at = 0;
    for (; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, text.bytes + at, sizeof word);
        hash = hash_fold(hash, word);
    }
    for (word = 0; at < text.size; at++)
        word = word << 8 | text.bytes[at];
    return (uint32_t)hash_fold(hash_fold(hash, word), 0);
}

static uint32_t segment_index(uint32_t hash)
{
    return hash >> (32 - SEGMENT_BITS);
}

static uint32_t stripe_of(uint32_t hash)
{
    return options.InternTableProtection == TABLE_ONE_LOCK ? 0 : segment_index(hash);
}

/* Returns the entry with this text. If there is none, `candidate`, which may be NULL, becomes it. No GC. */
static Object *find_or_add(Thread *self, StringValue text, Object *candidate)
{
    uint32_t hash = hash_of(text);
    Segment *segment = &vm->intern_table->segments[segment_index(hash)];

    /* Without protection the look and the addition are two steps, and two threads can both miss. */
    bool unprotected = options.RemoveProtection == UNPROTECTED_INTERNING;
    if (options.InternTableProtection == TABLE_LOCK_FREE_READS || unprotected) {
        Object *found = segment_find(self, segment, text, hash);
        if (found != NULL || candidate == NULL)
            return found;
    }

    lock_acquire_stripe(LOCK_INTERN_TABLE, stripe_of(hash));
    Object *found = unprotected ? NULL : segment_find(self, segment, text, hash);
    if (found == NULL && candidate != NULL) {
        segment_add(self, segment, (Entry){hash, ref_encode(candidate)});
        found = candidate;
    }
    lock_release_stripe(LOCK_INTERN_TABLE, stripe_of(hash));
    return found;
}

Object *intern_string(Thread *self, Handle string)
{
    return find_or_add(self, string_value(self, handle_get(string)), handle_get(string));
}

bool intern_table_holds(Thread *self, const Object *string)
{
    return find_or_add(self, string_value(self, string), NULL) == string;
}

Object *intern_symbol(Thread *self, const Symbol *text)
{
    if (text_is_ascii(text->text, text->length)) {
        Object *found =
            find_or_add(self, (StringValue){(const uint8_t *)text->text, text->length, CODER_LATIN1}, NULL);
        if (found != NULL)
            return found;
    }
    Object *string = string_from_utf8(self, text->text, text->length);
    return string == NULL ? NULL : find_or_add(self, string_value(self, string), string);
}

void intern_table_create(void)
{
    vm->intern_table = arena_allocate(&vm->arena, sizeof(InternTable));
    for (int i = 0; i < SEGMENT_COUNT; i++)
        vm->intern_table->segments[i].set = set_create(SMALLEST_SET_BYTES);
}

/* ---- Sweeping */

static void set_sweep(StringSet *set, bool full, WeakResolver *resolve, void *context)
{
    uint32_t first_young = set->length;
    for (uint32_t i = full ? 0 : set->first_young; i < set->length; i++) {
        Ref string = set->entries[i].string;
        if (string == 0)
            continue;
        if (!full && i + SWEEP_LOOKAHEAD < set->length)
            __builtin_prefetch(ref_decode_nonnull(set->entries[i + SWEEP_LOOKAHEAD].string));
        Ref moved = resolve(string, context);
        if (moved == string)
            continue;
        set->entries[i].string = moved;
        set->dead += moved == 0;
        if (i < first_young && heap_is_young(moved))
            first_young = i;
    }
    set->first_young = first_young;
}

static void segment_sweep(Segment *segment, bool full, WeakResolver *resolve, void *context)
{
    while (segment->replaced != NULL) {
        StringSet *set = segment->replaced;
        segment->replaced = set->next_replaced;
        set_free(set);
    }

    StringSet *set = segment->set;
    set_sweep(set, full, resolve, context);
    if (full && 4 * size_for(live_count(set)) <= set->size) {
        segment->set = set_copy(set);
        set_free(set);
    }
}

InternStatistics intern_table_statistics(void)
{
    InternStatistics sum = {0};
    for (int i = 0; i < SEGMENT_COUNT; i++) {
        const StringSet *set = load_acquire(&vm->intern_table->segments[i].set);
        sum.entries += live_count(set);
        sum.slots += set->slot_count;
        sum.bytes += set->size;
    }
    return sum;
}

void intern_table_sweep(bool full, WeakResolver *resolve, void *context)
{
    if (vm->intern_table == NULL)
        return;
    bool logs = log_enabled(LOG_STRING_TABLE, LEVEL_INFO);
    size_t before = logs ? intern_table_statistics().entries : 0;
    for (int i = 0; i < SEGMENT_COUNT; i++)
        segment_sweep(&vm->intern_table->segments[i], full, resolve, context);
    if (logs) {
        InternStatistics after = intern_table_statistics();
        log_write(LOG_STRING_TABLE, LEVEL_INFO, "Cleaned %zu of %zu, size %zu, load factor %.2f",
                  before - after.entries, before, after.slots, (double)after.entries / (double)after.slots);
    }
}
