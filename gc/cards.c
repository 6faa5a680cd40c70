/* gc/cards.c: the card table and the cell map. */
#include "gc/cards.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* So low that the address fits in the barrier's one instruction in compiled code. */
#define PREFERRED_CARD_TABLE ((void *)0x40000000)

uint8_t *card_table;
uint64_t *cell_map;

void cards_create(void)
{
    /* The young spaces have cards too, which nothing reads, so that the barrier needs no test. */
    card_table = side_table_create_near(PREFERRED_CARD_TABLE, heap.span / CARD_SIZE);
    cell_map = side_table_create(heap_distance(OLD->limit) / CARD_SIZE * sizeof(uint64_t));
}

void cards_reset(void)
{
    size_t span = align_up(heap_distance(OLD->top), CARD_SIZE);
    memset(card_table, CARD_CLEAN, span / CARD_SIZE);
    memory_clear(cell_map, span / CARD_SIZE * sizeof(uint64_t));
}

void cards_dirty(const void *start, size_t size)
{
    size_t distance = heap_distance(start);
    for (size_t card = distance & ~(CARD_SIZE - 1); card < distance + size; card += CARD_SIZE)
        card_mark(card);
}

typedef struct Placement {
    ptrdiff_t shift;
    bool contended;
} Placement;

static void add_cell(Ref *cell, void *context)
{
    const Placement *placement = context;
    bitmap_set_bits(cell_map, cell_index((char *)cell + placement->shift), 1, placement->contended);
}

void cell_map_add_large(Object *object, Layout layout, const char *place, bool contended)
{
    if (layout_kind(layout) == LAYOUT_REFERENCE_ARRAY)
        bitmap_set_range(cell_map, cell_index(place + ARRAY_DATA_OFFSET), (size_t)array_length(object),
                         contended);
    else
        object_each_cell(object, layout, add_cell, &(Placement){place - (char *)object, contended});
}

uint64_t words_at_least(const Ref *words, Ref lowest)
{
    uint64_t bits = 0;
#ifdef __SSE2__
    /* SSE2 compares only signed numbers; flipping the top bits gives the unsigned order. */
    __m128i flip = _mm_set1_epi32(INT32_MIN), below = _mm_xor_si128(_mm_set1_epi32((int)(lowest - 1)), flip);
    for (int i = 0; i < WORD_BITS; i += 16) {
        const __m128i *four = (const __m128i *)&words[i];
        __m128i a = _mm_cmpgt_epi32(_mm_xor_si128(four[0], flip), below);
        __m128i b = _mm_cmpgt_epi32(_mm_xor_si128(four[1], flip), below);
        __m128i c = _mm_cmpgt_epi32(_mm_xor_si128(four[2], flip), below);
        __m128i d = _mm_cmpgt_epi32(_mm_xor_si128(four[3], flip), below);
        bits |= (uint64_t)_mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d)))
                << i;
    }
#else
    for (int i = 0; i < WORD_BITS; i++)
        bits |= (uint64_t)(words[i] >= lowest) << i;
#endif
    return bits;
}
