/* runtime/intrinsics/memory.c: making objects whose class is not a constant, and Unsafe's bulk operations.
 *
 * The first kind stand in front of functions in natives/, which do whatever needs a collection, a tool or an
 * exception.
 */
#include "gc/copy.h"
#include "gc/heap.h"
#include "runtime/intrinsics/intrinsics.h"

#include <string.h>

/* These return NULL if the TLAB has no room. No GC. */
ALWAYS_INLINE Object *quick_object(Thread *self, const Class *klass, size_t size)
{
    return probes.access != NULL
               ? NULL
               : tlab_try_allocate(self, size, (uint64_t)klass->index << HEADER_CLASS_SHIFT);
}

ALWAYS_INLINE Object *quick_array(Thread *self, const Class *klass, int32_t length)
{
    size_t size = ARRAY_DATA_OFFSET + ((size_t)length << klass->element_size_log2);
    Object *array = quick_object(self, klass, align_up(size, OBJECT_ALIGNMENT));
    if (array != NULL)
        *(int32_t *)access_address(array, ARRAY_LENGTH_OFFSET) = length;
    return array;
}

ALWAYS_INLINE ShortcutResult new_result(const Object *object)
{
    fence_store_store();
    return (ShortcutResult){slot_of_object(object), object != NULL};
}

/* unsafe.allocateInstance(class) */
static ShortcutResult allocate_instance(Thread *self, Slot *arguments)
{
    const Object *mirror = object_argument(arguments, 1);
    const Class *klass = mirror == NULL ? NULL : mirror_class(mirror);
    if (klass == NULL || klass->shape != SHAPE_INSTANCE ||
        (klass->access & (ACC_ABSTRACT | ACC_INTERFACE)) != 0 || !class_is_initialized(klass) ||
        probes.class_used != NULL)
        return DECLINED;
    return new_result(quick_object(self, klass, klass->instance_size));
}

/* Array.newArray(component, length) */
static ShortcutResult new_array(Thread *self, Slot *arguments)
{
    const Object *mirror = object_argument(arguments, 0);
    const Class *klass = mirror == NULL ? NULL : load_acquire(&mirror_class(mirror)->array_class);
    int32_t length = int_argument(arguments, 1);
    return klass == NULL || length < 0 ? DECLINED : new_result(quick_array(self, klass, length));
}

/* The copy is young, so its references need no barrier. */
static ShortcutResult clone_receiver(Thread *self, Slot *arguments)
{
    const Object *original = object_argument(arguments, 0);
    const Class *klass = object_class(original);
    size_t start = sizeof(Object), size = klass->instance_size - start;
    Object *copy = NULL;
    if (class_is_array(klass)) {
        start = ARRAY_DATA_OFFSET;
        size = (size_t)array_length(original) << klass->element_size_log2;
        copy = quick_array(self, klass, array_length(original));
    } else if (class_is_plainly_cloneable(klass)) {
        copy = quick_object(self, klass, klass->instance_size);
    }
    if (copy != NULL)
        copy_primitives(access_address(copy, start), access_address(original, start), size);
    return new_result(copy);
}

/* ---- The library has checked the arguments of these, and that a base is null or a primitive array. */

/* The bytes named by the base at `index` and the offset after it, which the caller is about to touch. */
static char *touch_bytes(Thread *self, Slot *arguments, unsigned index, size_t size, bool writes)
{
    const Object *base = object_argument(arguments, index);
    size_t offset = (size_t)ARGUMENT(arguments, index + 1).j;
    access_probe(self, base, offset, size, ACCESS_PLAIN, !writes, writes);
    return (char *)((uintptr_t)base + offset);
}

/* (base, offset, size, value) */
static Slot set_bytes(Thread *self, Slot *arguments)
{
    size_t size = (size_t)ARGUMENT(arguments, 4).j;
    memset(touch_bytes(self, arguments, 1, size, true), ARGUMENT(arguments, 6).i, size);
    return NO_VALUE;
}

/* (source base, source offset, target base, target offset, size) */
static Slot copy_bytes(Thread *self, Slot *arguments)
{
    size_t size = (size_t)ARGUMENT(arguments, 7).j;
    const char *from = touch_bytes(self, arguments, 1, size, false);
    copy_primitives(touch_bytes(self, arguments, 4, size, true), from, size);
    return NO_VALUE;
}

ALWAYS_INLINE void reverse_elements(char *at, size_t size, size_t element_size)
{
    for (const char *end = at + size; at < end; at += element_size) {
        uint64_t element = 0;
        memcpy(&element, at, element_size);
        element = __builtin_bswap64(element) >> (64 - 8 * element_size);
        memcpy(at, &element, element_size);
    }
}

/* The same, followed by the size of an element: 2, 4 or 8. */
static Slot copy_and_swap_bytes(Thread *self, Slot *arguments)
{
    size_t size = (size_t)ARGUMENT(arguments, 7).j;
    int64_t element_size = ARGUMENT(arguments, 9).j;
    copy_bytes(self, arguments);
    char *to = touch_bytes(self, arguments, 4, size, true);
    if (element_size == 2)
        reverse_elements(to, size, 2);
    else if (element_size == 4)
        reverse_elements(to, size, 4);
    else
        reverse_elements(to, size, 8);
    return NO_VALUE;
}

#define GUARDED_SHORTCUT(name, body)                                                       \
    static ShortcutResult name##_shortcut(Thread *self, Slot *arguments)                   \
    {                                                                                      \
        return probes.access != NULL ? DECLINED : decline_on_fault(self, arguments, body); \
    }

GUARDED_SHORTCUT(set_memory, set_bytes)
GUARDED_SHORTCUT(copy_memory, copy_bytes)

static Slot set_memory(Thread *self, Slot *arguments)
{
    return throw_on_fault(self, arguments, set_bytes);
}

static Slot copy_memory(Thread *self, Slot *arguments)
{
    return throw_on_fault(self, arguments, copy_bytes);
}

static Slot copy_swap_memory(Thread *self, Slot *arguments)
{
    return throw_on_fault(self, arguments, copy_and_swap_bytes);
}

#define UNSAFE "jdk/internal/misc/Unsafe"
#define OBJECT "Ljava/lang/Object;"

const Binding memory_intrinsics[] = {
    {UNSAFE, "allocateInstance", "(Ljava/lang/Class;)" OBJECT, .shortcut = allocate_instance},
    {"java/lang/reflect/Array", "newArray", "(Ljava/lang/Class;I)" OBJECT, .shortcut = new_array},
    {"java/lang/Object", "clone", "()" OBJECT, .shortcut = clone_receiver},
    {UNSAFE, "setMemory0", "(" OBJECT "JJB)V", .function = set_memory, .shortcut = set_memory_shortcut},
    {UNSAFE, "copyMemory0", "(" OBJECT "J" OBJECT "JJ)V", .function = copy_memory,
     .shortcut = copy_memory_shortcut},
    {UNSAFE, "copySwapMemory0", "(" OBJECT "J" OBJECT "JJJ)V", .function = copy_swap_memory},
    {0},
};
