/* runtime/intrinsics/intrinsics.h: the library methods that the VM does itself, because JNI or bytecode would
 * be many times slower, and how they read their arguments.
 *
 * A shortcut declines unless its arguments are in range, and leaves the exception to the library's own code.
 * It reads each length and field once, so a racing thread can spoil its result but not the heap. */
#pragma once

#include "core/class.h"
#include "runtime/bindings.h"
#include "runtime/faults.h"

/* Each list ends with a zeroed binding. */
extern HIDDEN const Binding core_intrinsics[], math_intrinsics[], text_intrinsics[], array_intrinsics[],
    big_integer_intrinsics[], digest_intrinsics[], hash_intrinsics[], memory_intrinsics[],
    sorting_intrinsics[];
#ifdef HAVE_X86_64_ASSEMBLY
extern HIDDEN const Binding aes_intrinsics[], base64_intrinsics[], chacha_intrinsics[], crc_intrinsics[],
    ghash_intrinsics[];
#endif

/* The compiler also builds other methods out of these: System.arraycopy, and StringUTF16.putChars. */
Shortcut array_copy_shortcut, utf16_put_chars;

/* Arrays.equals. The first compares strings too. */
Shortcut bytes_equal, chars_equal, ints_equal, longs_equal;

#define DECLINED ((ShortcutResult){.done = false})
#define DONE ((ShortcutResult){.done = true})

ALWAYS_INLINE ShortcutResult int_result(int32_t value)
{
    return (ShortcutResult){slot_of_int(value), true};
}

ALWAYS_INLINE int32_t int_argument(const Slot *arguments, unsigned index)
{
    return ARGUMENT(arguments, index).i;
}

/* Returns the address of `count` elements from `first`, or NULL if the array is null or has no such range.
 * Its own elements have `stored_size` bytes; a String's array of bytes may be read with a `size` of two. No
 * GC. */
ALWAYS_INLINE void *array_range(const Object *array, size_t stored_size, int64_t first, int64_t count,
                                size_t size)
{
    if (array == NULL || (first | count) < 0 ||
        (uint64_t)(first + count) * size > (uint64_t)array_length(array) * stored_size)
        return NULL;
    return (char *)array_data(array) + (size_t)first * size;
}

#define ELEMENTS(Type, array, first, count) \
    ((Type *)array_range(array, sizeof(Type), first, count, sizeof(Type)))

/* For the usual pair of arguments: an array at `index`, and then an offset into it. */
#define ELEMENTS_FROM(Type, arguments, index, count) \
    ELEMENTS(Type, object_argument(arguments, index), int_argument(arguments, (index) + 1), count)

/* For a direct buffer: an address at `index`, and then an offset from it. */
ALWAYS_INLINE const uint8_t *address_from(Slot *arguments, unsigned index)
{
    return (const uint8_t *)(intptr_t)(ARGUMENT(arguments, index).j + int_argument(arguments, index + 2));
}

/* Whether a copy of an instance's fields is all that Object.clone has to make. */
static inline bool class_is_plainly_cloneable(const Class *klass)
{
    return klass->shape == SHAPE_INSTANCE &&
           (klass->traits & (CLASS_CLONEABLE | CLASS_HAS_FINALIZER)) == CLASS_CLONEABLE;
}

ALWAYS_INLINE bool ranges_overlap(const void *one, size_t one_size, const void *other, size_t other_size)
{
    return (uintptr_t)one < (uintptr_t)other + other_size && (uintptr_t)other < (uintptr_t)one + one_size;
}

/* A field of a boot class that few programs load. It is looked up at first use, so that start-up pays
 * nothing, and a release that lacks it merely runs its own code. */
typedef struct LibraryField {
    const char *holder, *name, *descriptor;
    const Field *found;
} LibraryField;

/* Looks in the class and its superclasses, and remembers what it finds. */
const Field *library_field_find(LibraryField *wanted, const Class *klass);

/* Returns the field's address, or NULL if the object is null or has no such field. No GC. */
ALWAYS_INLINE void *library_field_address(LibraryField *field, const Object *object)
{
    if (object == NULL)
        return NULL;
    const Class *klass = object_class(object);
    const Field *found = load_acquire(&field->found);
    if (unlikely(found == NULL))
        found = library_field_find(field, klass);
    return found != NULL && class_is_subtype(klass, found->holder) ? (char *)object + found->offset : NULL;
}

ALWAYS_INLINE Object *library_field_object(LibraryField *field, const Object *object)
{
    const Ref *cell = library_field_address(field, object);
    return cell == NULL ? NULL : ref_decode(load_relaxed(cell));
}

/* CRC-32, in the fastest way that the processor has. */
int32_t crc32_of(int32_t crc, const uint8_t *bytes, int32_t count);
