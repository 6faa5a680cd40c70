/* gc/copy.h: copying part of an object, where no tool listens.
 *
 * memmove may copy byte by byte where it aligns its ends, so another thread could see half of an element.
 * Here every piece begins and ends on an element's boundary. */
#pragma once

#include "gc/cards.h"

#define MOST_SHORT_COPY 32

/* For more than MOST_SHORT_COPY bytes. */
void copy_long_range(char *to, const char *from, size_t size);

/* The first and the last piece may overlap, and both are read before either is written. */
#define COPY_BOTH_ENDS(Type)                                                                  \
    typedef __typeof__(Type) __attribute__((aligned(1))) Piece;                               \
    Piece first = *(const Piece *)from, last = *(const Piece *)(from + size - sizeof(Piece)); \
    *(volatile Piece *)to = first;                                                            \
    *(volatile Piece *)(to + size - sizeof(Piece)) = last

/* The ranges may overlap. No GC. */
ALWAYS_INLINE void copy_primitives(char *to, const char *from, size_t size)
{
    typedef uint64_t TwoWords __attribute__((vector_size(16)));
    if (size >= sizeof(TwoWords)) {
        if (size > MOST_SHORT_COPY) {
            copy_long_range(to, from, size);
            return;
        }
        COPY_BOTH_ENDS(TwoWords);
    } else if (size >= sizeof(uint64_t)) {
        COPY_BOTH_ENDS(uint64_t);
    } else if (size >= sizeof(uint32_t)) {
        COPY_BOTH_ENDS(uint32_t);
    } else if (size >= sizeof(uint16_t)) {
        COPY_BOTH_ENDS(uint16_t);
    } else if (size != 0) {
        *to = *from;
    }
}

/* No GC. */
ALWAYS_INLINE void copy_references(char *to, const char *from, size_t size)
{
    fence_release(); /* See Note [Java memory model]. */
    copy_primitives(to, from, size);
    if (to < OLD->limit && size != 0)
        cards_dirty(to, size);
}
