/* loader/name_table.c: adding to a NameTable while others read it. */
#include "loader/name_table.h"

#define FIRST_CAPACITY 4

static void insert(NameEntries *entries, const Symbol *name, void *value)
{
    uint32_t at = name->hash;
    while (entries->at[at & entries->mask].name != NULL)
        at++;
    entries->at[at & entries->mask].value = value;
    store_release(&entries->at[at & entries->mask].name, name);
    entries->count++;
}

static void grow(NameTable *table, Arena *arena)
{
    const NameEntries *old = table->entries;
    uint32_t capacity = old == NULL ? FIRST_CAPACITY : 2 * (old->mask + 1);
    NameEntries *grown = arena_allocate(arena, sizeof(NameEntries) + capacity * sizeof(NameEntry));
    grown->mask = capacity - 1;
    for (uint32_t at = 0; old != NULL && at <= old->mask; at++) {
        if (old->at[at].name != NULL)
            insert(grown, old->at[at].name, old->at[at].value);
    }
    store_release(&table->entries, grown);
}

void name_table_add(NameTable *table, Arena *arena, const Symbol *name, void *value)
{
    if (table->entries == NULL || table->entries->count >= (table->entries->mask + 1) / 4 * 3)
        grow(table, arena);
    insert(table->entries, name, value);
}

void *name_table_next(const NameTable *table, uint32_t *position)
{
    while (table->entries != NULL && *position <= table->entries->mask) {
        const NameEntry *entry = &table->entries->at[(*position)++];
        if (entry->name != NULL)
            return entry->value;
    }
    return NULL;
}
