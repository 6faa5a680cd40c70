/* loader/name_table.h: a hash table from symbols to records.
 *
 * Lock:      one writer at a time, under a lock of the owner's choice. Readers need none.
 * Invariant: an entry is never changed or removed, and outgrown arrays stay until their arena is
 * released. */
#pragma once

#include "core/arena.h"
#include "core/atomics.h"
#include "core/symbol.h"

typedef struct NameEntry {
    const Symbol *name; /* Written last. */
    void *value;
} NameEntry;

typedef struct NameEntries {
    uint32_t mask, count;
    NameEntry at[];
} NameEntries;

/* A zeroed table is empty and ready. */
typedef struct NameTable {
    NameEntries *entries;
} NameTable;

/* Returns NULL on a miss. */
static inline void *name_table_find(const NameTable *table, const Symbol *name)
{
    const NameEntries *entries = load_acquire(&table->entries);
    if (entries == NULL)
        return NULL;
    for (uint32_t at = name->hash;; at++) {
        const NameEntry *entry = &entries->at[at & entries->mask];
        const Symbol *found = load_acquire(&entry->name);
        if (found == name)
            return entry->value;
        if (found == NULL)
            return NULL;
    }
}

/* `name` is not in the table yet, and lives as long as it. */
void name_table_add(NameTable *table, Arena *arena, const Symbol *name, void *value);

/* Returns the next value from `*position` on, which starts at 0, or NULL at the end. Writers are excluded. */
void *name_table_next(const NameTable *table, uint32_t *position);
