/* gc/access.c: copying many elements or fields at once. */
#include "gc/access.h"

#include "gc/cards.h"

/* memmove may copy byte by byte where it aligns its ends, so another thread could see half of an element.
 * This moves 16 bytes at a time from an element's boundary, and then what is left in the largest pieces that
 * fit. */
static void copy_whole_elements(char *to, const char *from, size_t size)
{
    typedef uint64_t Block __attribute__((vector_size(16), aligned(1)));

/* The first and the last piece may overlap, and both are read before either is written. */
#define COPY_BOTH_ENDS(Type)                                                                  \
    typedef __typeof__(Type) __attribute__((aligned(1))) Piece;                               \
    Piece first = *(const Piece *)from, last = *(const Piece *)(from + size - sizeof(Piece)); \
    *(volatile Piece *)to = first;                                                            \
    *(volatile Piece *)(to + size - sizeof(Piece)) = last

    if (size >= sizeof(Block)) {
        Block first = *(const Block *)from, last = *(const Block *)(from + size - sizeof(Block));
        if ((size_t)(to - from) >= size) {
            for (size_t at = sizeof(Block); at + sizeof(Block) < size; at += sizeof(Block))
                *(volatile Block *)(to + at) = *(const Block *)(from + at);
        } else {
            for (size_t end = size - sizeof(Block); end > sizeof(Block); end -= sizeof(Block))
                *(volatile Block *)(to + end - sizeof(Block)) = *(const Block *)(from + end - sizeof(Block));
        }
        *(volatile Block *)to = first;
        *(volatile Block *)(to + size - sizeof(Block)) = last;
    } else if (size >= sizeof(uint64_t)) {
        COPY_BOTH_ENDS(uint64_t);
    } else if (size >= sizeof(uint32_t)) {
        COPY_BOTH_ENDS(uint32_t);
    } else if (size >= sizeof(uint16_t)) {
        COPY_BOTH_ENDS(uint16_t);
    }
}

static void copy_range(Thread *self, const Object *from, size_t from_offset, Object *to, size_t to_offset,
                       size_t size, bool of_bytes, bool with_references)
{
    if (size == 0)
        return;
    access_probe(self, from, from_offset, size, ACCESS_PLAIN, true, false);
    access_probe(self, to, to_offset, size, ACCESS_PLAIN, false, true);
    if (with_references)
        fence_release(); /* See Note [Java memory model]. */
    if (of_bytes)
        memmove(access_address(to, to_offset), access_address(from, from_offset), size);
    else
        copy_whole_elements(access_address(to, to_offset), access_address(from, from_offset), size);
    if (with_references && (char *)to < OLD->limit)
        cards_dirty(access_address(to, to_offset), size);
}

void access_copy_elements(Thread *self, const Object *from, int32_t from_index, Object *to, int32_t to_index,
                          int32_t count)
{
    const Class *klass = object_class(to);
    unsigned log2 = klass->element_size_log2;
    copy_range(self, from, ARRAY_DATA_OFFSET + ((size_t)from_index << log2), to,
               ARRAY_DATA_OFFSET + ((size_t)to_index << log2), (size_t)count << log2, log2 == 0,
               klass->shape == SHAPE_REFERENCE_ARRAY);
}

void access_copy_fields(Thread *self, const Object *from, Object *to)
{
    size_t size = object_class(to)->instance_size - sizeof(Object);
    copy_range(self, from, sizeof(Object), to, sizeof(Object), size, false, true);
}
