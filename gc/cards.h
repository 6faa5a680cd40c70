/* gc/cards.h: finding the references from old objects to young ones. Private to gc/. No GC.
 *
 * The write barrier dirties the card of each cell that it stores to. The cell map then tells which words of a
 * dirty card are references: it has one bit for every 4 bytes of the old generation, set when an object
 * arrives there. So a card is scanned without finding or reading the header of any object in it.
 *
 * Invariant: between collections, an old cell that refers to a young object is on a dirty card, and the map's
 *            bits above the old generation's top are clear. */
#pragma once

#include "gc/access.h"
#include "gc/bitmap.h"
#include "gc/layout.h"
#include "gc/spaces.h"

#define CARD_SIZE ((size_t)1 << CARD_SHIFT)
#define CARD_CLEAN 0

_Static_assert(CARD_SIZE == WORD_BITS * sizeof(Ref), "the cell map has one word for each card");

extern HIDDEN uint64_t *cell_map;

void cards_create(void);

/* Cleans every card of the old generation and clears its cell map. */
void cards_reset(void);

void cards_dirty(const void *start, size_t size);

ALWAYS_INLINE size_t cell_index(const void *cell)
{
    return heap_distance(cell) / sizeof(Ref);
}

/* The uncommon layouts of cell_map_add. */
void cell_map_add_large(Object *object, Layout layout, const char *place, bool contended);

/* Enters the cells that `object` has, or will have, at `place` in the old generation. */
ALWAYS_INLINE void cell_map_add(Object *object, Layout layout, const char *place, bool contended)
{
    if (likely(layout_kind(layout) == LAYOUT_SMALL)) {
        if (layout_cell_bits(layout) != 0)
            bitmap_set_bits(cell_map, cell_index(place + sizeof(Object)), layout_cell_bits(layout),
                            contended);
    } else if (layout_kind(layout) != LAYOUT_PRIMITIVE_ARRAY) {
        cell_map_add_large(object, layout, place, contended);
    }
}

/* Returns a bit for each of the WORD_BITS words from `words` on whose value is at least `lowest`. */
uint64_t words_at_least(const Ref *words, Ref lowest);
