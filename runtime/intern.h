/* runtime/intern.h: the one weak table of interned strings (JLS 3.10.5). */
#pragma once

#include "core/class.h"
#include "threads/handles.h"

void intern_table_create(void);

/* Return the one String with this text, or NULL with an exception pending. May GC. */
Object *intern_string(Thread *self, Handle string);
Object *intern_symbol(Thread *self, const Symbol *text);

/* Whether this very String is the table's. No GC. */
bool intern_table_holds(Thread *self, const Object *string);

/* The world must be stopped. Unless `full`, it costs only as much as there are young entries. */
void intern_table_sweep(bool full, WeakResolver *resolve, void *context);

typedef struct InternStatistics {
    size_t entries, slots, bytes;
} InternStatistics;

/* No GC. */
InternStatistics intern_table_statistics(void);
