/* gc/access.h: the access layer. Every read and write of the heap comes through here, for the collector's
 * barrier and the probe. Nothing here collects. */
#pragma once

#include "core/class.h"
#include "core/frame.h"
#include "core/probes.h"

ALWAYS_INLINE AccessMode field_mode(const Field *field)
{
    return (field->access & ACC_VOLATILE) != 0 ? ACCESS_VOLATILE : ACCESS_PLAIN;
}

/* One byte for each 256 bytes of heap, indexed by the distance from `heap_base`. */
extern HIDDEN uint8_t *card_table;

#define CARD_SHIFT 8
#define CARD_DIRTY 1

/* The write barrier: a young collection will look for references at `distance` bytes from `heap_base`. */
ALWAYS_INLINE void card_mark(size_t distance)
{
    store_relaxed(&card_table[distance >> CARD_SHIFT], CARD_DIRTY);
}

ALWAYS_INLINE void access_probe(Thread *self, const Object *object, size_t offset, size_t size,
                                AccessMode mode, bool reads, bool writes)
{
    PROBE(access, self, &(HeapAccess){(Object *)object, offset, size, mode, reads, writes, false});
}

ALWAYS_INLINE void *access_address(const Object *object, size_t offset)
{
    return (void *)((uintptr_t)object + offset);
}

ALWAYS_INLINE void access_barrier(const Object *object, size_t offset, JavaType type)
{
    if (type == TYPE_REFERENCE && object != NULL)
        card_mark((size_t)((const char *)object - heap_base) + offset);
}

ALWAYS_INLINE void access_probe_typed(Thread *self, const Object *object, size_t offset, JavaType type,
                                      AccessMode mode, bool reads, bool writes)
{
    if (unlikely(probes.access != NULL))
        access_probe(self, object, offset, (size_t)1 << type_size_log2(type), mode, reads, writes);
}

ALWAYS_INLINE void access_announce_read(Thread *self, const Object *object, size_t offset, JavaType type,
                                        AccessMode mode, bool writes)
{
    PROBE(before_read, self,
          &(HeapAccess){(Object *)object, offset, (size_t)1 << type_size_log2(type), mode, true, writes,
                        false});
}

#define LOAD_IN_MODE(Type, address, mode) \
    ((mode) <= ACCESS_OPAQUE ? load_relaxed((const Type *)(address)) : load_volatile((const Type *)(address)))

/* A load that is no action of the program, and that no tool sees. */
ALWAYS_INLINE Slot access_peek(const Object *object, size_t offset, JavaType type, AccessMode mode)
{
    const void *address = access_address(object, offset);
    switch (type) {
    case TYPE_BOOLEAN:
        return slot_of_int(LOAD_IN_MODE(uint8_t, address, mode) != 0);
    case TYPE_BYTE:
        return slot_of_int(LOAD_IN_MODE(int8_t, address, mode));
    case TYPE_CHAR:
        return slot_of_int(LOAD_IN_MODE(uint16_t, address, mode));
    case TYPE_SHORT:
        return slot_of_int(LOAD_IN_MODE(int16_t, address, mode));
    case TYPE_LONG:
    case TYPE_DOUBLE:
        return slot_of_long(LOAD_IN_MODE(int64_t, address, mode));
    default:
        return slot_of_int(LOAD_IN_MODE(int32_t, address, mode));
    }
}

/* Any type in any mode. With a NULL `object`, `offset` is an address outside the heap. */
ALWAYS_INLINE Slot access_load(Thread *self, const Object *object, size_t offset, JavaType type,
                               AccessMode mode)
{
    if (likely(probes.access == NULL))
        return access_peek(object, offset, type, mode);
    access_announce_read(self, object, offset, type, mode, false);
    Slot value = access_peek(object, offset, type, mode);
    access_probe_typed(self, object, offset, type, mode, true, false);
    return value;
}

#define STORE_IN_MODE(Type, address, mode, value)             \
    do {                                                      \
        if ((mode) == ACCESS_VOLATILE)                        \
            store_volatile((Type *)(address), (Type)(value)); \
        else if ((mode) == ACCESS_RELEASE)                    \
            store_release((Type *)(address), (Type)(value));  \
        else                                                  \
            store_relaxed((Type *)(address), (Type)(value));  \
    } while (0)

ALWAYS_INLINE void access_store(Thread *self, Object *object, size_t offset, JavaType type, AccessMode mode,
                                Slot value)
{
    access_probe_typed(self, object, offset, type, mode, false, true);
    void *address = access_address(object, offset);
    switch (type) {
    case TYPE_BOOLEAN:
        STORE_IN_MODE(uint8_t, address, mode, value.i & 1);
        break;
    case TYPE_BYTE:
        STORE_IN_MODE(int8_t, address, mode, value.i);
        break;
    case TYPE_CHAR:
    case TYPE_SHORT:
        STORE_IN_MODE(int16_t, address, mode, value.i);
        break;
    case TYPE_LONG:
    case TYPE_DOUBLE:
        STORE_IN_MODE(int64_t, address, mode, value.j);
        break;
    default:
        if (type == TYPE_REFERENCE && mode <= ACCESS_OPAQUE)
            store_plain_reference((Ref *)address, value.ref);
        else
            STORE_IN_MODE(int32_t, address, mode, value.i);
    }
    access_barrier(object, offset, type);
}

ALWAYS_INLINE Slot access_end_update(Thread *self, Object *object, size_t offset, JavaType type,
                                     AccessMode mode, Slot found)
{
    access_barrier(object, offset, type);
    access_probe_typed(self, object, offset, type, mode, true, false);
    return found;
}

/* These three are for int, long and reference, and return the value that was there. They are always volatile:
 * `mode` is for the probe. */
ALWAYS_INLINE Slot access_compare_and_exchange(Thread *self, Object *object, size_t offset, JavaType type,
                                               AccessMode mode, Slot expected, Slot desired)
{
    if (unlikely(probes.access != NULL)) {
        access_announce_read(self, object, offset, type, mode, true);
        Slot seen = access_peek(object, offset, type, ACCESS_VOLATILE);
        bool may_succeed = type == TYPE_LONG ? seen.j == expected.j : seen.i == expected.i;
        access_probe_typed(self, object, offset, type, mode, true, may_succeed);
        if (!may_succeed)
            return seen;
    }
    if (type == TYPE_LONG) {
        compare_and_swap((int64_t *)access_address(object, offset), &expected.j, desired.j);
        return access_end_update(self, object, offset, type, mode, expected);
    }
    int32_t found = expected.i;
    compare_and_swap((int32_t *)access_address(object, offset), &found, desired.i);
    return access_end_update(self, object, offset, type, mode, slot_of_int(found));
}

ALWAYS_INLINE Slot access_exchange(Thread *self, Object *object, size_t offset, JavaType type,
                                   AccessMode mode, Slot value)
{
    access_probe_typed(self, object, offset, type, mode, true, true);
    void *address = access_address(object, offset);
    Slot found = type == TYPE_LONG ? slot_of_long(exchange((int64_t *)address, value.j))
                                   : slot_of_int(exchange((int32_t *)address, value.i));
    return access_end_update(self, object, offset, type, mode, found);
}

ALWAYS_INLINE Slot access_fetch_add(Thread *self, Object *object, size_t offset, JavaType type,
                                    AccessMode mode, Slot amount)
{
    access_probe_typed(self, object, offset, type, mode, true, true);
    void *address = access_address(object, offset);
    Slot found = type == TYPE_LONG ? slot_of_long(fetch_add((int64_t *)address, amount.j))
                                   : slot_of_int(fetch_add((int32_t *)address, amount.i));
    return access_end_update(self, object, offset, type, mode, found);
}

/* Copies between arrays of one element size that the caller has checked; they may overlap. No element
 * tears. */
void access_copy_elements(Thread *self, const Object *from, int32_t from_index, Object *to, int32_t to_index,
                          int32_t count);

/* Copies every field of an instance to another of its class. */
void access_copy_fields(Thread *self, const Object *from, Object *to);

ALWAYS_INLINE void access_probe_by_vm(Thread *self, const Object *object, size_t offset, size_t size,
                                      bool writes)
{
    PROBE(access, self, &(HeapAccess){(Object *)object, offset, size, ACCESS_PLAIN, !writes, writes, true});
}

/* Plain accesses for the VM's own purposes: object_load_int, object_store_int and so on. */
#define PLAIN_ACCESSORS(name, Type)                                                                 \
    ALWAYS_INLINE Type object_load_##name(Thread *self, const Object *object, size_t offset)        \
    {                                                                                               \
        access_probe_by_vm(self, object, offset, sizeof(Type), false);                              \
        return load_relaxed((const Type *)((const char *)object + offset));                         \
    }                                                                                               \
    ALWAYS_INLINE void object_store_##name(Thread *self, Object *object, size_t offset, Type value) \
    {                                                                                               \
        access_probe_by_vm(self, object, offset, sizeof(Type), true);                               \
        store_relaxed((Type *)((char *)object + offset), value);                                    \
    }

PLAIN_ACCESSORS(boolean, uint8_t)
PLAIN_ACCESSORS(byte, int8_t)
PLAIN_ACCESSORS(int, int32_t)
PLAIN_ACCESSORS(long, int64_t)

ALWAYS_INLINE Object *object_load_ref(Thread *self, const Object *object, size_t offset)
{
    return ref_decode((Ref)object_load_int(self, object, offset));
}

ALWAYS_INLINE void object_store_ref(Thread *self, Object *object, size_t offset, const Object *value)
{
    access_probe_by_vm(self, object, offset, sizeof(Ref), true);
    store_plain_reference((Ref *)((char *)object + offset), ref_encode(value));
    card_mark((size_t)((char *)object - heap_base) + offset);
}

/* For an injected long field that holds the address of metadata. */
ALWAYS_INLINE void *object_load_pointer(Thread *self, const Object *object, size_t offset)
{
    return (void *)(intptr_t)object_load_long(self, object, offset);
}

ALWAYS_INLINE void object_store_pointer(Thread *self, Object *object, size_t offset, const void *pointer)
{
    object_store_long(self, object, offset, (intptr_t)pointer);
}

/* The caller has checked the index, and the type of `value`. */
ALWAYS_INLINE Object *array_load_ref(Thread *self, const Object *array, int32_t index)
{
    return slot_object(access_load(self, array, ARRAY_DATA_OFFSET + (size_t)index * sizeof(Ref),
                                   TYPE_REFERENCE, ACCESS_PLAIN));
}

ALWAYS_INLINE void array_store_ref(Thread *self, Object *array, int32_t index, const Object *value)
{
    vm_check(array != NULL);
    access_store(self, array, ARRAY_DATA_OFFSET + (size_t)index * sizeof(Ref), TYPE_REFERENCE, ACCESS_PLAIN,
                 slot_of_object(value));
}
