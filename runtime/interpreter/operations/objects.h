/* runtime/interpreter/operations/objects.h: fields, arrays, allocation and type checks.
 *
 * The plain forms read the heap directly and share only the barrier with gc/access.h. While a tool listens,
 * the translator emits get_any, put_any and the forms in watched.h instead. */
#pragma once

#include "gc/access.h"
#include "gc/heap.h"
#include "runtime/arrays.h"
#include "runtime/interpreter/operations/arithmetic.h"

#define HEAP_CELL(Type, distance) ((Type *)(r->heap + (distance)))

/* Distances are from the heap's base, which is what the card table is indexed by. */
ALWAYS_INLINE size_t field_distance(const Registers *r, Ref ref)
{
    return (size_t)ref * OBJECT_ALIGNMENT + (uint32_t)r->pc->x;
}

ALWAYS_INLINE size_t static_distance(const Registers *r)
{
    return field_distance(r, load_acquire((const Ref *)instruction_address(r->pc)));
}

ALWAYS_INLINE size_t element_distance(Ref array, uint32_t index, size_t size)
{
    return (size_t)array * OBJECT_ALIGNMENT + ARRAY_DATA_OFFSET + index * size;
}

ALWAYS_INLINE bool has_element(const Registers *r, Ref array, uint32_t index)
{
    return likely(array != 0) && likely(index < (uint32_t)array_length(object_at(r, array)));
}

ALWAYS_INLINE Outcome set_wide(Registers *r, int64_t value)
{
    return set_any(r, slot_of_long(value));
}

ALWAYS_INLINE void store_reference(const Registers *r, size_t distance, Ref value)
{
    store_plain_reference(HEAP_CELL(Ref, distance), value);
    card_mark(distance);
}

#define GET_FIELD(name, Type, result, load)                                                                \
    DEFINE_OPERATION(name)                                                                                 \
    {                                                                                                      \
        Ref ref = ref_b(r, source);                                                                        \
        return unlikely(ref == 0) ? SLOW : set_##result(r, load(HEAP_CELL(Type, field_distance(r, ref)))); \
    }

GET_FIELD(get_8, int8_t, long, load_relaxed)
GET_FIELD(get_short, int16_t, long, load_relaxed)
GET_FIELD(get_char, uint16_t, long, load_relaxed)
GET_FIELD(get_32, uint32_t, long, load_relaxed)
GET_FIELD(get_64, int64_t, wide, load_relaxed)
GET_FIELD(get_volatile_32, uint32_t, long, load_volatile)
GET_FIELD(get_volatile_64, int64_t, long, load_volatile)

#define PUT_FIELD(name, Type, value)                                           \
    DEFINE_OPERATION(name)                                                     \
    {                                                                          \
        Ref ref = ref_a(r);                                                    \
        if (unlikely(ref == 0))                                                \
            return SLOW;                                                       \
        store_relaxed(HEAP_CELL(Type, field_distance(r, ref)), (Type)(value)); \
        return NEXT;                                                           \
    }

PUT_FIELD(put_boolean, int8_t, IB & 1)
PUT_FIELD(put_8, int8_t, IB)
PUT_FIELD(put_16, int16_t, IB)
PUT_FIELD(put_32, int32_t, IB)
PUT_FIELD(put_64, int64_t, LB)

DEFINE_OPERATION(put_reference)
{
    Ref ref = ref_a(r);
    if (unlikely(ref == 0))
        return SLOW;
    store_reference(r, field_distance(r, ref), ref_b(r, source));
    return NEXT;
}

/* Returns NULL if the field is an instance's, and that is null. */
ALWAYS_INLINE Object *field_owner(const Registers *r, const Field *field, int slot)
{
    return (field->access & ACC_STATIC) != 0 ? class_mirror(field->holder) : slot_object(r->fp[slot]);
}

DEFINE_OPERATION(get_any)
{
    const Field *field = instruction_address(r->pc);
    Object *owner = field_owner(r, field, r->pc->b);
    if (owner == NULL)
        return SLOW;
    publish_position(r);
    return set_any(r, access_load(r->self, owner, field->offset, field->type, field_mode(field)));
}

DEFINE_OPERATION(put_any)
{
    const Field *field = instruction_address(r->pc);
    Object *owner = field_owner(r, field, r->pc->a);
    if (owner == NULL)
        return SLOW;
    Slot value = r->fp[r->pc->b];
    publish_position(r);
    access_store(r->self, owner, field->offset, field->type, field_mode(field),
                 field->type == TYPE_BOOLEAN ? slot_of_int(value.i & 1) : value);
    return forget_accumulators(r);
}

/* These serve volatile fields too, whose loads cost no more on x86-64. */
COMPUTE(get_static_8, long, load_volatile(HEAP_CELL(int8_t, static_distance(r))))
COMPUTE(get_static_32, long, load_volatile(HEAP_CELL(uint32_t, static_distance(r))))
COMPUTE(get_static_64, wide, load_volatile(HEAP_CELL(int64_t, static_distance(r))))
COMPUTE(get_mirror, ref, ((const Class *)instruction_address(r->pc))->mirror)
COMPUTE(current_thread, ref, thread_current(r->self))
COMPUTE(get_class, ref, object_class(object_at(r, ref_b(r, source)))->mirror)

DEFINE_OPERATION(put_static_32)
{
    store_relaxed(HEAP_CELL(int32_t, static_distance(r)), IB);
    return NEXT;
}

DEFINE_OPERATION(put_static_64)
{
    store_relaxed(HEAP_CELL(int64_t, static_distance(r)), LB);
    return NEXT;
}

DEFINE_OPERATION(put_static_reference)
{
    store_reference(r, static_distance(r), ref_b(r, source));
    return NEXT;
}

#define LOAD_ELEMENT(name, Type, result)                                                       \
    DEFINE_OPERATION(name)                                                                     \
    {                                                                                          \
        Ref array = ref_b(r, source);                                                          \
        uint32_t index = (uint32_t)IX;                                                         \
        if (!has_element(r, array, index))                                                     \
            return SLOW;                                                                       \
        return set_##result(r, load_relaxed((Type *)array_data(object_at(r, array)) + index)); \
    }

LOAD_ELEMENT(load_8, int8_t, long)
LOAD_ELEMENT(load_short, int16_t, long)
LOAD_ELEMENT(load_char, uint16_t, long)
LOAD_ELEMENT(load_32, uint32_t, long)
LOAD_ELEMENT(load_64, int64_t, wide)

#define STORE_ELEMENT(name, Type, value)                                               \
    DEFINE_OPERATION(name)                                                             \
    {                                                                                  \
        Ref array = ref_a(r);                                                          \
        uint32_t index = (uint32_t)IX;                                                 \
        if (!has_element(r, array, index))                                             \
            return SLOW;                                                               \
        store_relaxed((Type *)array_data(object_at(r, array)) + index, (Type)(value)); \
        return NEXT;                                                                   \
    }

ALWAYS_INLINE bool has_class_y(const Registers *r, Ref ref)
{
    return object_class_index(object_at(r, ref)) == (uint32_t)r->pc->y;
}

STORE_ELEMENT(store_8, int8_t, has_class_y(r, array) ? IB & 1 : IB)
STORE_ELEMENT(store_16, int16_t, IB)
STORE_ELEMENT(store_32, int32_t, IB)
STORE_ELEMENT(store_64, int64_t, LB)

DEFINE_OPERATION(store_reference)
{
    Ref array = ref_a(r), value = ref_b(r, source);
    uint32_t index = (uint32_t)IX;
    if (!has_element(r, array, index))
        return SLOW;
    if (value != 0 && !has_class_y(r, array)) {
        const Class *klass = object_class(object_at(r, value));
        const Class *component = object_class(object_at(r, array))->component;
        if (klass != component) {
            if (unlikely(!class_is_subtype(klass, component)))
                return SLOW;
            /* Reading these again is cheaper than saving them around the call above. */
            array = ref_a(r);
            value = ref_b(r, FROM_SLOTS);
            index = (uint32_t)int_x(r, FROM_SLOTS);
        }
    }
    store_reference(r, element_distance(array, index, sizeof(Ref)), value);
    return forget_accumulators(r);
}

DEFINE_OPERATION(array_length)
{
    Ref array = ref_b(r, source);
    return unlikely(array == 0) ? SLOW : set_int(r, array_length(object_at(r, array)));
}

ALWAYS_INLINE Outcome publish_new_object(Registers *r, const Object *object)
{
    fence_store_store();
    return set_long(r, (int64_t)((size_t)((const char *)object - r->heap) / OBJECT_ALIGNMENT));
}

DEFINE_OPERATION(new)
{
    const Class *klass = instruction_address(r->pc);
    Object *object = tlab_try_allocate(r->self, klass->instance_size, (uint32_t)r->pc->x);
    return unlikely(object == NULL) ? SLOW : publish_new_object(r, object);
}

DEFINE_OPERATION(new_array)
{
    const Class *klass = instruction_address(r->pc);
    int32_t length = IB;
    if (unlikely(length < 0))
        return SLOW;
    size_t size =
        align_up(ARRAY_DATA_OFFSET + ((size_t)length << klass->element_size_log2), OBJECT_ALIGNMENT);
    Object *array = tlab_try_allocate(r->self, size, (uint32_t)r->pc->x);
    if (unlikely(array == NULL))
        return SLOW;
    *(int32_t *)((char *)array + ARRAY_LENGTH_OFFSET) = length;
    return publish_new_object(r, array);
}

DEFINE_OPERATION(new_multi_array)
{
    return SLOW;
}

/* Also remembers the first class that passes the slow test, in `x`. */
bool instruction_check_secondary(const Instruction *instruction, const Class *klass);

ALWAYS_INLINE bool passes_type_check(Registers *r, Ref ref)
{
    uint32_t index = object_class_index(object_at(r, ref));
    if (likely(index == (uint32_t)load_relaxed(&r->pc->x)))
        return true;
    const Class *klass = classes_by_index[index], *wanted = instruction_address(r->pc);
    if (likely(wanted->display_index < CLASS_DISPLAY_SIZE))
        return klass->display[wanted->display_index] == wanted;
    bool passes = instruction_check_secondary(r->pc, klass);
    r->real = 0;
    return passes;
}

DEFINE_OPERATION(check_cast)
{
    Ref ref = ref_b(r, source);
    r->word = ref;
    return ref == 0 || likely(passes_type_check(r, ref)) ? NEXT : SLOW;
}

DEFINE_OPERATION(instance_of)
{
    Ref ref = ref_b(r, source);
    return set_int(r, ref != 0 && passes_type_check(r, ref));
}

DEFINE_OPERATION(require_initialized)
{
    const Class *klass = instruction_address(r->pc);
    return likely(class_is_initialized(klass)) || load_relaxed(&klass->initializing_thread) == r->self->id
               ? NEXT
               : SLOW;
}

DEFINE_OPERATION(null_check)
{
    return unlikely(ref_b(r, source) == 0) ? SLOW : NEXT;
}

DEFINE_OPERATION(register_finalizer)
{
    const Class *klass = object_class(object_at(r, ref_b(r, source)));
    return unlikely((klass->traits & CLASS_HAS_FINALIZER) != 0) ? SLOW : NEXT;
}
