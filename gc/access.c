/* gc/access.c: copying many elements or fields at once. */
#include "gc/access.h"

#include "core/vectors.h"
#include "gc/copy.h"

/* The two ends are read first and written last, so that the stores between them can be aligned. */
#define COPY_IN_BLOCKS(bytes)                                                                            \
    typedef uint64_t Block __attribute__((vector_size(bytes), aligned(1)));                              \
    Block first = *(const Block *)from, last = *(const Block *)(from + count - sizeof(Block));           \
    if ((size_t)(to - from) >= count) {                                                                  \
        size_t at = sizeof(Block) - (uintptr_t)to % sizeof(Block);                                       \
        _Pragma("GCC unroll 2") for (; at + sizeof(Block) < count; at += sizeof(Block)) *                \
            (volatile Block *)(to + at) = *(const Block *)(from + at);                                   \
    } else {                                                                                             \
        size_t end = count - (uintptr_t)(to + count) % sizeof(Block);                                    \
        _Pragma("GCC unroll 2") for (; end > sizeof(Block); end -= sizeof(Block)) *                      \
            (volatile Block *)(to + end - sizeof(Block)) = *(const Block *)(from + end - sizeof(Block)); \
    }                                                                                                    \
    *(volatile Block *)to = first;                                                                       \
    *(volatile Block *)(to + count - sizeof(Block)) = last

VECTOR_FUNCTION(size_t, copy_blocks, (char *to, const char *from, size_t count), (to, from, count))
{
    COPY_IN_BLOCKS(MOST_SHORT_COPY);
    return count;
}

#ifdef HAVE_X86_64_ASSEMBLY
#define LINE_BYTES 64

/* Beyond this, memory is the limit whatever the width. */
#define MOST_BYTES_IN_LINES (256 * KIB)

USING(AVX512) static void copy_lines(char *to, const char *from, size_t count)
{
    COPY_IN_BLOCKS(LINE_BYTES);
}
#endif

void copy_long_range(char *to, const char *from, size_t size)
{
#ifdef HAVE_X86_64_ASSEMBLY
    if (size >= LINE_BYTES && size <= MOST_BYTES_IN_LINES && PROCESSOR_HAS_AVX512) {
        copy_lines(to, from, size);
        return;
    }
#endif
    /* With an odd address or size the elements are bytes, which cannot tear. */
    if ((((uintptr_t)to | (uintptr_t)from | size) & 1) != 0)
        memmove(to, from, size);
    else
        copy_blocks(to, from, size);
}

static void copy_range(Thread *self, const Object *from, size_t from_offset, Object *to, size_t to_offset,
                       size_t size, bool with_references)
{
    if (size == 0)
        return;
    access_probe(self, from, from_offset, size, ACCESS_PLAIN, true, false);
    access_probe(self, to, to_offset, size, ACCESS_PLAIN, false, true);
    if (with_references)
        copy_references(access_address(to, to_offset), access_address(from, from_offset), size);
    else
        copy_primitives(access_address(to, to_offset), access_address(from, from_offset), size);
}

void access_copy_elements(Thread *self, const Object *from, int32_t from_index, Object *to, int32_t to_index,
                          int32_t count)
{
    const Class *klass = object_class(to);
    unsigned log2 = klass->element_size_log2;
    copy_range(self, from, ARRAY_DATA_OFFSET + ((size_t)from_index << log2), to,
               ARRAY_DATA_OFFSET + ((size_t)to_index << log2), (size_t)count << log2,
               klass->shape == SHAPE_REFERENCE_ARRAY);
}

void access_copy_fields(Thread *self, const Object *from, Object *to)
{
    size_t size = object_class(to)->instance_size - sizeof(Object);
    copy_range(self, from, sizeof(Object), to, sizeof(Object), size, true);
}
