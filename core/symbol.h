/* core/symbol.h: names and descriptors, stored once so that equal text means equal address. */
#pragma once

#include "core/base.h"

#include <string.h>

struct Symbol {
    uint32_t hash;
    uint32_t holders; /* How many SymbolSets hold it, or SYMBOL_PERMANENT. */
    uint16_t length;
    char text[]; /* Modified UTF-8 (JVMS 4.4.7), followed by a NUL. */
};

#define SYMBOL_PERMANENT UINT32_MAX

/* The symbols that an unloadable owner keeps alive. A zeroed set is empty and ready. Thread-safe. */
typedef struct SymbolSet {
    const Symbol **items;
    uint32_t count, capacity;
} SymbolSet;

/* Returns the symbol for at most 65,535 bytes. `holder` keeps it alive; NULL keeps it for good. No GC. */
const Symbol *symbol_intern(SymbolSet *holder, const char *text, size_t length);

typedef struct SymbolRequest {
    const char *text;
    const Symbol **result;
    uint32_t length;
    uint32_t hash; /* For symbols_intern's own use. */
} SymbolRequest;

/* The same for many at once, which is quicker. It overwrites `requests`. No GC. */
void symbols_intern(SymbolSet *holder, SymbolRequest *requests, size_t count);

/* Returns NULL if there is no such symbol. Valid until the next safepoint, unless something holds it. */
const Symbol *symbol_find(const char *text, size_t length);

void symbol_set_release(SymbolSet *set);

/* Frees the symbols that nothing holds. The world must be stopped. */
void symbol_table_sweep(void);

/* A permanent symbol. */
static inline const Symbol *symbol_of(const char *text)
{
    return symbol_intern(NULL, text, strlen(text));
}

static inline bool symbol_is(const Symbol *symbol, const char *text)
{
    return symbol->length == strlen(text) && memcmp(symbol->text, text, symbol->length) == 0;
}
