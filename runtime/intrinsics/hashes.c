/* runtime/intrinsics/hashes.c: hashing strings and primitive arrays. */
#include "core/vectors.h"
#include "runtime/intrinsics/intrinsics.h"

/* The hash of String and Arrays: each element is added to 31 times the hash so far. Since that is a
 * polynomial in 31, each of several lanes can hash every nth element, and the lanes are then hashed in their
 * turn. */
#define HASH_LANES 32
#define HASH_31_TO_THE_LANES 0x7dd7bc01U

#define DEFINE_HASH(name, Type)                                                                          \
    VECTOR_FUNCTION(uint32_t, name, (uint32_t hash, const Type *elements, size_t count),                 \
                    (hash, elements, count))                                                             \
    {                                                                                                    \
        size_t index = 0;                                                                                \
        if (count >= VECTOR_BLOCK) {                                                                     \
            uint32_t lanes[HASH_LANES] = {[HASH_LANES - 1] = hash};                                      \
            for (; index + HASH_LANES <= count; index += HASH_LANES) {                                   \
                for (size_t lane = 0; lane < HASH_LANES; lane++)                                         \
                    lanes[lane] = lanes[lane] * HASH_31_TO_THE_LANES + (uint32_t)elements[index + lane]; \
            }                                                                                            \
            hash = 0;                                                                                    \
            for (size_t lane = 0; lane < HASH_LANES; lane += 4)                                          \
                hash = HASH_FOUR(hash, lanes + lane);                                                    \
        }                                                                                                \
        for (; index + 4 <= count; index += 4)                                                           \
            hash = HASH_FOUR(hash, elements + index);                                                    \
        for (; index < count; index++)                                                                   \
            hash = hash * 31 + (uint32_t)elements[index];                                                \
        return hash;                                                                                     \
    }

#define HASH_FOUR(hash, next)                                                \
    ((hash) * (31U * 31 * 31 * 31) + (uint32_t)(next)[0] * (31U * 31 * 31) + \
     (uint32_t)(next)[1] * (31U * 31) + (uint32_t)(next)[2] * 31U + (uint32_t)(next)[3])

/* Hashes `count` elements from `first`. A String's array of bytes may be read as chars. */
#define HASH_OF_RANGE(name, Type)                                                                            \
    DEFINE_HASH(name##_elements, Type)                                                                       \
    ALWAYS_INLINE ShortcutResult name(const Object *array, size_t stored_size, int64_t first, int64_t count, \
                                      int32_t hash)                                                          \
    {                                                                                                        \
        const Type *elements = array_range(array, stored_size, first, count, sizeof(Type));                  \
        return elements == NULL                                                                              \
                   ? DECLINED                                                                                \
                   : int_result((int32_t)name##_elements((uint32_t)hash, elements, (size_t)count));          \
    }

HASH_OF_RANGE(hash_unsigned_bytes, uint8_t)
HASH_OF_RANGE(hash_bytes, int8_t)
HASH_OF_RANGE(hash_chars, uint16_t)
HASH_OF_RANGE(hash_shorts, int16_t)
HASH_OF_RANGE(hash_ints, int32_t)

#define HASH_OF_WHOLE(name, of_range, stored_size, size, start)                                              \
    static ShortcutResult name(Thread *self, Slot *arguments)                                                \
    {                                                                                                        \
        const Object *array = object_argument(arguments, 0);                                                 \
        return array == NULL                                                                                 \
                   ? DECLINED                                                                                \
                   : of_range(array, stored_size, 0, array_length(array) / ((size) / (stored_size)), start); \
    }

HASH_OF_WHOLE(latin1_hash, hash_unsigned_bytes, 1, 1, 0)
HASH_OF_WHOLE(utf16_hash, hash_chars, 1, 2, 0)
HASH_OF_WHOLE(byte_array_hash, hash_bytes, 1, 1, 1)
HASH_OF_WHOLE(char_array_hash, hash_chars, 2, 2, 1)
HASH_OF_WHOLE(short_array_hash, hash_shorts, 2, 2, 1)
HASH_OF_WHOLE(int_array_hash, hash_ints, 4, 4, 1)

/* vectorizedHashCode(array, first, count, the hash so far, a type as newarray numbers them). The type boolean
 * stands for unsigned bytes. */
static ShortcutResult range_hash(Thread *self, Slot *arguments)
{
    const Object *array = object_argument(arguments, 0);
    int32_t first = int_argument(arguments, 1), count = int_argument(arguments, 2),
            hash = int_argument(arguments, 3);
    if (array == NULL || object_class(array)->shape != SHAPE_PRIMITIVE_ARRAY)
        return DECLINED;
    size_t stored_size = (size_t)1 << object_class(array)->element_size_log2;
    switch (int_argument(arguments, 4)) {
    case TYPE_BOOLEAN:
        return hash_unsigned_bytes(array, stored_size, first, count, hash);
    case TYPE_BYTE:
        return hash_bytes(array, stored_size, first, count, hash);
    case TYPE_CHAR:
        return hash_chars(array, stored_size, first, count, hash);
    case TYPE_SHORT:
        return hash_shorts(array, stored_size, first, count, hash);
    case TYPE_INT:
        return hash_ints(array, stored_size, first, count, hash);
    default:
        return DECLINED;
    }
}

#define ARRAYS "java/util/Arrays"

const Binding hash_intrinsics[] = {
    {"java/lang/StringLatin1", "hashCode", "([B)I", .shortcut = latin1_hash, .only_reads = true},
    {"java/lang/StringUTF16", "hashCode", "([B)I", .shortcut = utf16_hash, .only_reads = true},
    {ARRAYS, "hashCode", "([B)I", .shortcut = byte_array_hash, .only_reads = true},
    {ARRAYS, "hashCode", "([C)I", .shortcut = char_array_hash, .only_reads = true},
    {ARRAYS, "hashCode", "([S)I", .shortcut = short_array_hash, .only_reads = true},
    {ARRAYS, "hashCode", "([I)I", .shortcut = int_array_hash, .only_reads = true},
    {"jdk/internal/util/ArraysSupport", "vectorizedHashCode", "(Ljava/lang/Object;IIII)I",
     .shortcut = range_hash, .only_reads = true},
    {0},
};
