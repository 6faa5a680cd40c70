/* core/symbol.c: the symbol table, an open-addressed hash table.
 *
 * Lock:      LOCK_SYMBOL_TABLE covers every change, also to a SymbolSet. Readers take none.
 * Invariant: a filled slot changes, and an outgrown array of slots is freed, only while the world is
 *            stopped. So the worst that can happen to a reader is to miss a symbol that is being added.
 */
#include "core/symbol.h"

#include "core/atomics.h"
#include "core/hash.h"
#include "core/lock.h"
#include "core/vm.h"

#define FIRST_CAPACITY (1u << 16) /* Enough for start-up. */
#define BLOCK_SIZE (32 * KIB)

/* A slot holds a symbol's hash above its distance from `vm`, so a probe touches only likely matches. */
typedef struct Slots {
    struct Slots *outgrown;
    uint32_t mask;
    uint64_t *slots;
} Slots;

typedef struct SymbolTable {
    Slots *current;
    uint32_t count;
    bool has_unheld;
    char *block_top, *block_end; /* Room for symbols that are permanent from the start. */
} SymbolTable;

static Symbol *slot_symbol(uint64_t slot)
{
    return (Symbol *)((char *)vm + (uint32_t)slot);
}

static size_t symbol_size(size_t length)
{
    return align_up(offsetof(Symbol, text) + length + 1, _Alignof(Symbol));
}

static Slots *slots_new(uint32_t capacity)
{
    Slots *slots = metaspace_allocate(sizeof(Slots));
    slots->slots = metaspace_allocate(capacity * sizeof(uint64_t));
    slots->mask = capacity - 1;
    return slots;
}

static Symbol *slots_find(const Slots *slots, const char *text, size_t length, uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        uint64_t slot = load_acquire(&slots->slots[at & slots->mask]);
        if (slot == 0)
            return NULL;
        Symbol *symbol = slot_symbol(slot);
        if (slot >> 32 == hash && symbol->length == length && memcmp(symbol->text, text, length) == 0)
            return symbol;
    }
}

static void slots_add(Slots *slots, uint64_t slot)
{
    uint32_t at = (uint32_t)(slot >> 32);
    while (slots->slots[at & slots->mask] != 0)
        at++;
    store_release(&slots->slots[at & slots->mask], slot);
}

static SymbolTable *symbol_table(void)
{
    SymbolTable *table = load_acquire(&vm->symbols);
    if (likely(table != NULL))
        return table;
    lock_acquire(LOCK_SYMBOL_TABLE);
    if (vm->symbols == NULL) {
        table = arena_allocate(&vm->arena, sizeof(SymbolTable));
        table->current = slots_new(FIRST_CAPACITY);
        store_release(&vm->symbols, table);
    }
    lock_release(LOCK_SYMBOL_TABLE);
    return vm->symbols;
}

static void table_grow(SymbolTable *table)
{
    Slots *old = table->current, *grown = slots_new(2 * (old->mask + 1));
    for (uint32_t at = 0; at <= old->mask; at++) {
        if (old->slots[at] != 0)
            slots_add(grown, old->slots[at]);
    }
    grown->outgrown = old;
    store_release(&table->current, grown);
}

static Symbol *allocate_permanent(SymbolTable *table, size_t size)
{
    if (size > BLOCK_SIZE / 8)
        return arena_allocate(&vm->arena, size);
    if (size > (size_t)(table->block_end - table->block_top)) {
        table->block_top = arena_allocate(&vm->arena, BLOCK_SIZE);
        table->block_end = table->block_top + BLOCK_SIZE;
    }
    table->block_top += size;
    return (Symbol *)(table->block_top - size);
}

static Symbol *table_add(SymbolTable *table, const SymbolRequest *request, bool permanent)
{
    size_t size = symbol_size(request->length);
    Symbol *symbol = permanent ? allocate_permanent(table, size) : metaspace_allocate(size);
    symbol->hash = request->hash;
    symbol->length = (uint16_t)request->length;
    memcpy(symbol->text, request->text, request->length);
    if (++table->count > table->current->mask / 8 * 5)
        table_grow(table);
    slots_add(table->current, (uint64_t)request->hash << 32 | (uint32_t)((char *)symbol - (char *)vm));
    return symbol;
}

/* A SymbolSet is open-addressed too. Returns where `symbol` is, or belongs. */
static const Symbol **set_place(const SymbolSet *set, const Symbol *symbol)
{
    for (uint32_t at = symbol->hash;; at++) {
        const Symbol **place = &set->items[at & (set->capacity - 1)];
        if (*place == NULL || *place == symbol)
            return place;
    }
}

static void set_reserve(SymbolSet *set, size_t extra)
{
    SymbolSet grown = {.count = set->count, .capacity = MAX_OF(set->capacity, 4)};
    while (set->count + extra > grown.capacity / 4 * 3)
        grown.capacity *= 2;
    if (grown.capacity == set->capacity)
        return;
    grown.items = metaspace_allocate(grown.capacity * sizeof(Symbol *));
    for (uint32_t i = 0; i < set->capacity; i++) {
        if (set->items[i] != NULL)
            *set_place(&grown, set->items[i]) = set->items[i];
    }
    if (set->items != NULL)
        metaspace_free(set->items, set->capacity * sizeof(Symbol *));
    *set = grown;
}

static void hold(SymbolSet *holder, Symbol *symbol)
{
    if (holder == NULL) {
        store_relaxed(&symbol->holders, SYMBOL_PERMANENT);
    } else if (symbol->holders != SYMBOL_PERMANENT) {
        const Symbol **place = set_place(holder, symbol);
        if (*place == NULL) {
            *place = symbol;
            holder->count++;
            store_relaxed(&symbol->holders, symbol->holders + 1);
        }
    }
}

void symbols_intern(SymbolSet *holder, SymbolRequest *requests, size_t count)
{
    SymbolTable *table = symbol_table();
    const Slots *slots = load_acquire(&table->current);
    for (size_t i = 0; i < count; i++) {
        requests[i].hash = hash_text(requests[i].text, requests[i].length);
        __builtin_prefetch(&slots->slots[requests[i].hash & slots->mask]);
    }

    /* A permanent symbol needs no lock. The requests for any other move to the front. */
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++) {
        Symbol *symbol = slots_find(slots, requests[i].text, requests[i].length, requests[i].hash);
        *requests[i].result = symbol;
        if (symbol == NULL || load_relaxed(&symbol->holders) != SYMBOL_PERMANENT)
            requests[waiting++] = requests[i];
    }
    if (waiting == 0)
        return;

    lock_acquire(LOCK_SYMBOL_TABLE);
    if (holder != NULL)
        set_reserve(holder, waiting);
    for (const SymbolRequest *request = requests; request < requests + waiting; request++) {
        Symbol *symbol = (Symbol *)*request->result;
        if (symbol == NULL)
            symbol = slots_find(table->current, request->text, request->length, request->hash);
        if (symbol == NULL)
            symbol = table_add(table, request, holder == NULL);
        hold(holder, symbol);
        *request->result = symbol;
    }
    lock_release(LOCK_SYMBOL_TABLE);
}

const Symbol *symbol_intern(SymbolSet *holder, const char *text, size_t length)
{
    vm_check(length <= UINT16_MAX);
    const Symbol *symbol;
    symbols_intern(holder, &(SymbolRequest){.text = text, .result = &symbol, .length = (uint32_t)length}, 1);
    return symbol;
}

const Symbol *symbol_find(const char *text, size_t length)
{
    return slots_find(load_acquire(&symbol_table()->current), text, length, hash_text(text, length));
}

void symbol_set_release(SymbolSet *set)
{
    if (set->items == NULL)
        return;
    lock_acquire(LOCK_SYMBOL_TABLE);
    for (uint32_t i = 0; i < set->capacity; i++) {
        Symbol *symbol = (Symbol *)set->items[i];
        if (symbol != NULL && symbol->holders != SYMBOL_PERMANENT) {
            store_relaxed(&symbol->holders, symbol->holders - 1);
            vm->symbols->has_unheld |= symbol->holders == 0;
        }
    }
    metaspace_free(set->items, set->capacity * sizeof(Symbol *));
    *set = (SymbolSet){0};
    lock_release(LOCK_SYMBOL_TABLE);
}

/* Emptying a slot would cut the probe sequences that pass it, so the survivors move to a new array. */
static void drop_unheld(SymbolTable *table)
{
    Slots *old = table->current;
    for (uint32_t at = 0; at <= old->mask; at++) {
        Symbol *symbol = slot_symbol(old->slots[at]);
        if (old->slots[at] != 0 && symbol->holders == 0) {
            metaspace_free(symbol, symbol_size(symbol->length));
            old->slots[at] = 0;
            table->count--;
        }
    }
    uint32_t capacity = FIRST_CAPACITY;
    while (table->count > capacity / 2)
        capacity *= 2;
    table->current = slots_new(capacity);
    table->current->outgrown = old;
    for (uint32_t at = 0; at <= old->mask; at++) {
        if (old->slots[at] != 0)
            slots_add(table->current, old->slots[at]);
    }
    table->has_unheld = false;
}

void symbol_table_sweep(void)
{
    SymbolTable *table = symbol_table();
    if (table->has_unheld)
        drop_unheld(table);
    while (table->current->outgrown != NULL) {
        Slots *old = table->current->outgrown;
        table->current->outgrown = old->outgrown;
        metaspace_free(old->slots, (old->mask + 1) * sizeof(uint64_t));
        metaspace_free(old, sizeof(Slots));
    }
}
