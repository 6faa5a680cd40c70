/* gc/access.c: accesses of any type and mode, and bulk copies. See Note [Java memory model] in
 * core/atomics.h.
 *
 * Unsafe may name a misaligned address, which the processors that Heddle runs on accept. */
#include "gc/access.h"

#include "gc/cards.h"

#define MAY_BE_MISALIGNED __attribute__((no_sanitize("alignment")))

static void *address_of(const Object *object, size_t offset)
{
    return (void *)((uintptr_t)object + offset);
}

static void after_store(const Object *object, size_t offset, JavaType type)
{
    if (type == TYPE_REFERENCE && object != NULL)
        card_mark(heap_distance(object) + offset);
}

static void probe(Thread *self, const Object *object, size_t offset, JavaType type, AccessMode mode,
                  bool reads, bool writes)
{
    if (unlikely(probes.access != NULL))
        access_probe(self, object, offset, (size_t)1 << type_size_log2(type), mode, reads, writes);
}

#define LOAD(Type, address, mode) \
    ((mode) <= ACCESS_OPAQUE ? load_relaxed((const Type *)(address)) : load_volatile((const Type *)(address)))

MAY_BE_MISALIGNED Slot access_load(Thread *self, const Object *object, size_t offset, JavaType type,
                                   AccessMode mode)
{
    probe(self, object, offset, type, mode, true, false);
    const void *address = address_of(object, offset);
    switch (type) {
    case TYPE_BOOLEAN:
        return slot_of_int(LOAD(uint8_t, address, mode) != 0);
    case TYPE_BYTE:
        return slot_of_int(LOAD(int8_t, address, mode));
    case TYPE_CHAR:
        return slot_of_int(LOAD(uint16_t, address, mode));
    case TYPE_SHORT:
        return slot_of_int(LOAD(int16_t, address, mode));
    case TYPE_LONG:
    case TYPE_DOUBLE:
        return slot_of_long(LOAD(int64_t, address, mode));
    default:
        return slot_of_int(LOAD(int32_t, address, mode));
    }
}

#define STORE(Type, address, mode, value)                     \
    do {                                                      \
        if ((mode) == ACCESS_VOLATILE)                        \
            store_volatile((Type *)(address), (Type)(value)); \
        else if ((mode) == ACCESS_ACQUIRE_RELEASE)            \
            store_release((Type *)(address), (Type)(value));  \
        else                                                  \
            store_relaxed((Type *)(address), (Type)(value));  \
    } while (0)

MAY_BE_MISALIGNED void access_store(Thread *self, Object *object, size_t offset, JavaType type,
                                    AccessMode mode, Slot value)
{
    probe(self, object, offset, type, mode, false, true);
    void *address = address_of(object, offset);
    switch (type) {
    case TYPE_BOOLEAN:
        STORE(uint8_t, address, mode, value.i & 1);
        break;
    case TYPE_BYTE:
        STORE(int8_t, address, mode, value.i);
        break;
    case TYPE_CHAR:
    case TYPE_SHORT:
        STORE(int16_t, address, mode, value.i);
        break;
    case TYPE_LONG:
    case TYPE_DOUBLE:
        STORE(int64_t, address, mode, value.j);
        break;
    default:
        STORE(int32_t, address, mode, value.i);
    }
    after_store(object, offset, type);
}

Slot access_compare_and_exchange(Thread *self, Object *object, size_t offset, JavaType type, Slot expected,
                                 Slot desired)
{
    probe(self, object, offset, type, ACCESS_VOLATILE, true, true);
    if (type == TYPE_LONG) {
        compare_and_swap((int64_t *)address_of(object, offset), &expected.j, desired.j);
        return expected;
    }
    int32_t found = expected.i;
    if (compare_and_swap((int32_t *)address_of(object, offset), &found, desired.i))
        after_store(object, offset, type);
    return slot_of_int(found);
}

Slot access_exchange(Thread *self, Object *object, size_t offset, JavaType type, Slot value)
{
    probe(self, object, offset, type, ACCESS_VOLATILE, true, true);
    if (type == TYPE_LONG)
        return slot_of_long(exchange((int64_t *)address_of(object, offset), value.j));
    int32_t found = exchange((int32_t *)address_of(object, offset), value.i);
    after_store(object, offset, type);
    return slot_of_int(found);
}

Slot access_fetch_add(Thread *self, Object *object, size_t offset, JavaType type, Slot amount)
{
    probe(self, object, offset, type, ACCESS_VOLATILE, true, true);
    if (type == TYPE_LONG)
        return slot_of_long(fetch_add((int64_t *)address_of(object, offset), amount.j));
    return slot_of_int(fetch_add((int32_t *)address_of(object, offset), amount.i));
}

/* memmove may copy byte by byte where it aligns its ends, so another thread could see half of an element.
 * This moves 16 bytes at a time from an element's boundary, and then what is left in the largest pieces that
 * fit. */
static void copy_whole_elements(char *to, const char *from, size_t size)
{
    typedef uint64_t Block __attribute__((vector_size(16), aligned(1)));
    typedef uint64_t __attribute__((aligned(1))) Long;
    typedef uint32_t __attribute__((aligned(1))) Int;
    typedef uint16_t __attribute__((aligned(1))) Short;

/* The first and the last piece may overlap, and both are read before either is written. */
#define COPY_BOTH_ENDS(Piece)                                   \
    Piece first = *(const Piece *)from;                         \
    Piece last = *(const Piece *)(from + size - sizeof(Piece)); \
    *(volatile Piece *)to = first;                              \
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
    } else if (size >= sizeof(Long)) {
        COPY_BOTH_ENDS(Long);
    } else if (size >= sizeof(Int)) {
        COPY_BOTH_ENDS(Int);
    } else if (size >= sizeof(Short)) {
        COPY_BOTH_ENDS(Short);
    }
}

static void copy_range(Thread *self, const Object *from, size_t from_offset, Object *to, size_t to_offset,
                       size_t size, bool of_bytes, bool with_references)
{
    if (size == 0)
        return;
    access_probe(self, from, from_offset, size, ACCESS_PLAIN, true, false);
    access_probe(self, to, to_offset, size, ACCESS_PLAIN, false, true);
    if (of_bytes)
        memmove(address_of(to, to_offset), address_of(from, from_offset), size);
    else
        copy_whole_elements(address_of(to, to_offset), address_of(from, from_offset), size);
    if (with_references && (char *)to < OLD->limit)
        cards_dirty(address_of(to, to_offset), size);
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
