/* natives/unsafe/access.c: Unsafe's loads, stores and atomic updates.
 *
 * The library writes the weaker modes as calls of the volatile ones. They are bound here too, which saves a
 * frame and shows a probe the mode that the program named. */
#include "gc/access.h"
#include "natives/natives.h"
#include "natives/unsafe/unsafe.h"
#include "runtime/faults.h"

/* Each method takes (this, Object base, long offset, values...). With a null base, the offset is an
 * address. */
enum { BASE = 1, OFFSET = 2, VALUE = 4 };

#define PLACE(arguments) object_argument(arguments, BASE), (size_t)ARGUMENT(arguments, OFFSET).j

ALWAYS_INLINE Slot get(Thread *self, Slot *arguments, JavaType type, AccessMode mode)
{
    Slot value = access_load(self, PLACE(arguments), type, mode);
    return type == TYPE_BOOLEAN ? slot_of_int(value.i != 0) : value;
}

ALWAYS_INLINE Slot put(Thread *self, Slot *arguments, JavaType type, AccessMode mode)
{
    access_store(self, PLACE(arguments), type, mode, ARGUMENT(arguments, VALUE));
    return NO_VALUE;
}

ALWAYS_INLINE Slot compare_and_exchange(Thread *self, Slot *arguments, JavaType type, AccessMode mode)
{
    return access_compare_and_exchange(self, PLACE(arguments), type, mode, ARGUMENT(arguments, VALUE),
                                       ARGUMENT(arguments, VALUE + type_slots(type)));
}

ALWAYS_INLINE Slot compare_and_set(Thread *self, Slot *arguments, JavaType type, AccessMode mode)
{
    Slot expected = ARGUMENT(arguments, VALUE);
    Slot found = compare_and_exchange(self, arguments, type, mode);
    return slot_of_int(type == TYPE_LONG ? found.j == expected.j : found.i == expected.i);
}

ALWAYS_INLINE Slot get_and_set(Thread *self, Slot *arguments, JavaType type, AccessMode mode)
{
    return access_exchange(self, PLACE(arguments), type, mode, ARGUMENT(arguments, VALUE));
}

ALWAYS_INLINE Slot get_and_add(Thread *self, Slot *arguments, JavaType type, AccessMode mode)
{
    return access_fetch_add(self, PLACE(arguments), type, mode, ARGUMENT(arguments, VALUE));
}

ALWAYS_INLINE Slot swap_bytes(JavaType type, Slot value)
{
    switch (type) {
    case TYPE_CHAR:
        return slot_of_int(__builtin_bswap16((uint16_t)value.i));
    case TYPE_SHORT:
        return slot_of_int((int16_t)__builtin_bswap16((uint16_t)value.i));
    case TYPE_INT:
        return slot_of_int((int32_t)__builtin_bswap32((uint32_t)value.i));
    default:
        return (Slot){.bits = __builtin_bswap64(value.bits)};
    }
}

/* The last argument of these two says whether the memory is big-endian. */
ALWAYS_INLINE Slot get_ordered(Thread *self, Slot *arguments, JavaType type, AccessMode mode)
{
    Slot value = access_load(self, PLACE(arguments), type, mode);
    return ARGUMENT(arguments, VALUE).i != 0 ? swap_bytes(type, value) : value;
}

ALWAYS_INLINE Slot put_ordered(Thread *self, Slot *arguments, JavaType type, AccessMode mode)
{
    Slot value = ARGUMENT(arguments, VALUE);
    bool big_endian = ARGUMENT(arguments, VALUE + type_slots(type)).i != 0;
    access_store(self, PLACE(arguments), type, mode, big_endian ? swap_bytes(type, value) : value);
    return NO_VALUE;
}

/* Defines the method body operation_Type_MODE, in which the type and the mode are constants. */
#define DEFINE_BODY(operation, Name, type, MODE)                                              \
    static Slot operation##_##Name##_##MODE(Thread *self, Slot *arguments)                    \
    {                                                                                         \
        if (unlikely(ARGUMENT(arguments, BASE).ref == 0) && self->jni.fault_recovery == NULL) \
            return throw_on_fault(self, arguments, operation##_##Name##_##MODE);              \
        return operation(self, arguments, type, ACCESS_##MODE);                               \
    }

/* X(name in Unsafe's methods, JavaType, descriptor) */
#define NUMBER_TYPES(X) X(Int, TYPE_INT, "I") X(Long, TYPE_LONG, "J")
#define ATOMIC_TYPES(X) NUMBER_TYPES(X) X(Reference, TYPE_REFERENCE, OBJECT)
#define UNALIGNED_TYPES(X) NUMBER_TYPES(X) X(Char, TYPE_CHAR, "C") X(Short, TYPE_SHORT, "S")
#define ALL_TYPES(X)                     \
    UNALIGNED_TYPES(X)                   \
    X(Reference, TYPE_REFERENCE, OBJECT) \
    X(Boolean, TYPE_BOOLEAN, "Z")        \
    X(Byte, TYPE_BYTE, "B")              \
    X(Float, TYPE_FLOAT, "F")            \
    X(Double, TYPE_DOUBLE, "D")

#define DEFINE_ORDERING(operation, Name, type)  \
    DEFINE_BODY(operation, Name, type, ACQUIRE) \
    DEFINE_BODY(operation, Name, type, RELEASE) \
    DEFINE_BODY(operation, Name, type, VOLATILE)

#define DEFINE_LOADS_AND_STORES(Name, type, T) \
    DEFINE_BODY(get, Name, type, PLAIN)        \
    DEFINE_BODY(put, Name, type, PLAIN)        \
    DEFINE_BODY(get, Name, type, OPAQUE)       \
    DEFINE_BODY(put, Name, type, OPAQUE)       \
    DEFINE_BODY(get, Name, type, ACQUIRE)      \
    DEFINE_BODY(put, Name, type, RELEASE)      \
    DEFINE_BODY(get, Name, type, VOLATILE)     \
    DEFINE_BODY(put, Name, type, VOLATILE)

#define DEFINE_UNALIGNED(Name, type, T)         \
    DEFINE_BODY(get_ordered, Name, type, PLAIN) \
    DEFINE_BODY(put_ordered, Name, type, PLAIN)

#define DEFINE_UPDATES(Name, type, T)                 \
    DEFINE_BODY(compare_and_set, Name, type, OPAQUE)  \
    DEFINE_ORDERING(compare_and_set, Name, type)      \
    DEFINE_ORDERING(compare_and_exchange, Name, type) \
    DEFINE_ORDERING(get_and_set, Name, type)

#define DEFINE_ADDITIONS(Name, type, T) DEFINE_ORDERING(get_and_add, Name, type)

ALL_TYPES(DEFINE_LOADS_AND_STORES)
UNALIGNED_TYPES(DEFINE_UNALIGNED)
ATOMIC_TYPES(DEFINE_UPDATES)
NUMBER_TYPES(DEFINE_ADDITIONS)

/* `rest` is the descriptor after the base and the offset. */
#define BIND(name, rest, body) UNSAFE_METHOD(name, "(" OBJECT "J" rest, body),

#define BIND_ORDERING(name, rest, body)        \
    BIND(name, rest, body##_VOLATILE)          \
    BIND(name "Acquire", rest, body##_ACQUIRE) \
    BIND(name "Release", rest, body##_RELEASE)

#define BIND_LOADS_AND_STORES(Name, type, T)                   \
    BIND("get" #Name, ")" T, get_##Name##_PLAIN)               \
    BIND("put" #Name, T ")V", put_##Name##_PLAIN)              \
    BIND("get" #Name "Opaque", ")" T, get_##Name##_OPAQUE)     \
    BIND("put" #Name "Opaque", T ")V", put_##Name##_OPAQUE)    \
    BIND("get" #Name "Acquire", ")" T, get_##Name##_ACQUIRE)   \
    BIND("put" #Name "Release", T ")V", put_##Name##_RELEASE)  \
    BIND("get" #Name "Volatile", ")" T, get_##Name##_VOLATILE) \
    BIND("put" #Name "Volatile", T ")V", put_##Name##_VOLATILE)

#define BIND_UNALIGNED(Name, type, T)                                 \
    BIND("get" #Name "Unaligned", ")" T, get_##Name##_PLAIN)          \
    BIND("put" #Name "Unaligned", T ")V", put_##Name##_PLAIN)         \
    BIND("get" #Name "Unaligned", "Z)" T, get_ordered_##Name##_PLAIN) \
    BIND("put" #Name "Unaligned", T "Z)V", put_ordered_##Name##_PLAIN)

/* A "plain" update is atomic and orders nothing, which is what opaque means. */
#define BIND_UPDATES(Name, type, T)                                                    \
    BIND("compareAndSet" #Name, T T ")Z", compare_and_set_##Name##_VOLATILE)           \
    BIND("weakCompareAndSet" #Name "Plain", T T ")Z", compare_and_set_##Name##_OPAQUE) \
    BIND_ORDERING("weakCompareAndSet" #Name, T T ")Z", compare_and_set_##Name)         \
    BIND_ORDERING("compareAndExchange" #Name, T T ")" T, compare_and_exchange_##Name)  \
    BIND_ORDERING("getAndSet" #Name, T ")" T, get_and_set_##Name)

#define BIND_ADDITIONS(Name, type, T) BIND_ORDERING("getAndAdd" #Name, T ")" T, get_and_add_##Name)

/* clang-format off */
const VmMethod unsafe_access_methods[] = {
    ALL_TYPES(BIND_LOADS_AND_STORES)
    UNALIGNED_TYPES(BIND_UNALIGNED)
    ATOMIC_TYPES(BIND_UPDATES)
    NUMBER_TYPES(BIND_ADDITIONS)
    {0},
};
/* clang-format on */
