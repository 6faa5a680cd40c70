/* runtime/intern.c: the intern table.
 *
 * A string's hash picks one of the segments, each with its own stripe of LOCK_INTERN_TABLE. A segment has two
 * open-addressed sets, of young strings and of old ones, so that a young collection reads only the first.
 *
 * Readers:   need no lock. While the program runs, entries are only added, and a set that grows is replaced
 *            whole. A reader that misses looks again under the lock before it adds.
 * Lifetime:  a replaced set is freed at the next collection, when no reader can still be inside it.
 * Invariant: no two entries have the same text, and every set is at most half full. */
#include "runtime/intern.h"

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

/* The hash in the high half and the String's Ref in the low one; zero in an empty slot. */
typedef uint64_t Entry;

typedef struct StringSet {
    uint32_t capacity; /* What fits in a block whose size is a power of two. */
    struct StringSet *next_replaced;
    Entry slots[];
} StringSet;

typedef struct Generation {
    StringSet *set;
    uint32_t count;
} Generation;

typedef struct Segment {
    Generation young, old;
    StringSet *replaced;
    char padding[CACHE_LINE - 2 * sizeof(Generation) - sizeof(StringSet *)];
} Segment;

typedef struct InternTable {
    Segment segments[SEGMENT_COUNT];
} InternTable;

/* ---- Sets */

static size_t set_size(uint32_t capacity)
{
    return sizeof(StringSet) + capacity * sizeof(Entry);
}

static StringSet *set_create(uint32_t capacity)
{
    StringSet *set = metaspace_allocate(set_size(capacity));
    metaspace_exempt((ptrdiff_t)set_size(capacity));
    set->capacity = capacity;
    return set;
}

static void set_free(StringSet *set)
{
    metaspace_exempt(-(ptrdiff_t)set_size(set->capacity));
    metaspace_free(set, set_size(set->capacity));
}

static uint32_t capacity_for(size_t count)
{
    size_t size = SMALLEST_SET_BYTES;
    while (size < sizeof(StringSet) + 2 * count * sizeof(Entry))
        size *= 2;
    return (uint32_t)((size - sizeof(StringSet)) / sizeof(Entry));
}

/* Scales the bits that did not pick the segment. Entries thus lie in about the same order in a set of any
 * size. */
static uint32_t first_index(const StringSet *set, uint32_t hash)
{
    return (uint32_t)((uint64_t)(hash << SEGMENT_BITS) * set->capacity >> 32);
}

static uint32_t next_index(const StringSet *set, uint32_t index)
{
    return index + 1 == set->capacity ? 0 : index + 1;
}

static Entry *free_slot(StringSet *set, Entry entry)
{
    uint32_t index = first_index(set, (uint32_t)(entry >> 32));
    while (set->slots[index] != 0)
        index = next_index(set, index);
    return &set->slots[index];
}

static bool has_text(Thread *self, const Object *string, StringValue text)
{
    StringValue value = string_value(self, string);
    return value.size == text.size && value.coder == text.coder &&
           memcmp(value.bytes, text.bytes, text.size) == 0;
}

static Object *generation_find(Thread *self, const Generation *generation, StringValue text, uint32_t hash)
{
    const StringSet *set = load_acquire(&generation->set);
    Entry entry;
    for (uint32_t index = first_index(set, hash); (entry = load_acquire(&set->slots[index])) != 0;
         index = next_index(set, index))
        if (entry >> 32 == hash && has_text(self, ref_decode_nonnull((Ref)entry), text))
            return ref_decode_nonnull((Ref)entry);
    return NULL;
}

/* Returns a larger copy of the generation's set if `more` entries would overfill it, and otherwise NULL. */
static StringSet *grown_set(const Generation *generation, size_t more)
{
    const StringSet *set = generation->set;
    if (generation->count + more <= set->capacity / 2)
        return NULL;
    StringSet *grown = set_create(capacity_for(generation->count + more));
    for (uint32_t i = 0; i < set->capacity; i++)
        if (set->slots[i] != 0)
            *free_slot(grown, set->slots[i]) = set->slots[i];
    return grown;
}

static Generation *generation_for(Segment *segment, Ref string)
{
    return heap_is_young(string) ? &segment->young : &segment->old;
}

/* The caller holds the segment's lock. */
static void segment_add(Thread *self, Segment *segment, Entry entry)
{
    Generation *generation = generation_for(segment, (Ref)entry);
    StringSet *grown = grown_set(generation, 1);
    if (grown != NULL) {
        generation->set->next_replaced = segment->replaced;
        run_state_store(self, &segment->replaced, generation->set);
        run_state_store(self, &generation->set, grown);
    }
    Entry *slot = free_slot(generation->set, entry);
    run_state_store(self, slot, entry);
    run_state_store(self, &generation->count, generation->count + 1);
}

static Object *segment_find(Thread *self, const Segment *segment, StringValue text, uint32_t hash)
{
    Object *found = generation_find(self, &segment->young, text, hash);
    return found != NULL ? found : generation_find(self, &segment->old, text, hash);
}

/* ---- Interning */

static uint64_t mix(uint64_t hash, uint64_t word)
{
    __uint128_t product = (__uint128_t)(hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Not String.hashCode, whose collisions are so easy to make that real programs meet them by the thousand. */
static uint32_t hash_of(StringValue text)
{
    uint64_t hash = mix(1, text.size), word;
    size_t at = 0;
    for (; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, text.bytes + at, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; at < text.size; at++)
        word = word << 8 | text.bytes[at];
    return (uint32_t)mix(mix(hash, word), 0);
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
        segment_add(self, segment, (Entry)hash << 32 | ref_encode(candidate));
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
    for (int i = 0; i < SEGMENT_COUNT; i++) {
        vm->intern_table->segments[i].young.set = set_create(capacity_for(0));
        vm->intern_table->segments[i].old.set = set_create(capacity_for(0));
    }
}

/* ---- Sweeping */

typedef VECTOR(Entry) Entries;

/* Empties the generation, and appends its live entries to `survivors`. */
static void take_survivors(Generation *generation, Entries *survivors, WeakResolver *resolve, void *context)
{
    StringSet *set = generation->set;
    for (uint32_t i = 0, left = generation->count; left > 0; i++) {
        Entry entry = set->slots[i];
        if (entry == 0)
            continue;
        set->slots[i] = 0;
        left--;
        Ref moved = resolve((Ref)entry, context);
        if (moved != 0)
            vector_push(survivors, (entry >> 32 << 32) | moved);
    }
    generation->count = 0;
}

/* Gives an emptied generation a set of about the size for `count` entries. */
static void generation_fit(Generation *generation, size_t count)
{
    uint32_t capacity = capacity_for(count);
    if (capacity > generation->set->capacity || 4 * capacity <= generation->set->capacity) {
        set_free(generation->set);
        generation->set = set_create(capacity);
    }
}

static void put_back(Segment *segment, const Entries *survivors)
{
    size_t old_count = 0;
    for (size_t i = 0; i < survivors->count; i++)
        old_count += !heap_is_young((Ref)survivors->items[i]);
    StringSet *grown = grown_set(&segment->old, old_count);
    if (grown != NULL) {
        set_free(segment->old.set);
        segment->old.set = grown;
    }
    for (size_t i = 0; i < survivors->count; i++) {
        Generation *generation = generation_for(segment, (Ref)survivors->items[i]);
        *free_slot(generation->set, survivors->items[i]) = survivors->items[i];
        generation->count++;
    }
}

static void segment_sweep(Segment *segment, bool full, WeakResolver *resolve, void *context)
{
    static Entries survivors;
    while (segment->replaced != NULL) {
        StringSet *set = segment->replaced;
        segment->replaced = set->next_replaced;
        set_free(set);
    }

    /* The next young strings are likely to be as many as the last. */
    size_t young_count = segment->young.count;
    survivors.count = 0;
    take_survivors(&segment->young, &survivors, resolve, context);
    generation_fit(&segment->young, young_count);
    if (full) {
        take_survivors(&segment->old, &survivors, resolve, context);
        generation_fit(&segment->old, survivors.count);
    }
    put_back(segment, &survivors);
}

InternStatistics intern_table_statistics(void)
{
    InternStatistics sum = {0};
    for (int i = 0; i < SEGMENT_COUNT; i++) {
        const Segment *segment = &vm->intern_table->segments[i];
        sum.entries += (size_t)load_relaxed(&segment->young.count) + load_relaxed(&segment->old.count);
        sum.slots +=
            (size_t)load_acquire(&segment->young.set)->capacity + load_acquire(&segment->old.set)->capacity;
    }
    sum.bytes = sum.slots * sizeof(Entry);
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
