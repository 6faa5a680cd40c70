/* runtime/intrinsics/core.c: objects, arrays, threads and fences. */
#include "core/probes.h"
#include "gc/copy.h"
#include "runtime/arrays.h"
#include "runtime/backtrace.h"
#include "runtime/intrinsics/intrinsics.h"

static Slot system_arraycopy(Thread *self, Slot *arguments)
{
    array_copy(self, object_argument(arguments, 0), int_argument(arguments, 1), object_argument(arguments, 2),
               int_argument(arguments, 3), int_argument(arguments, 4));
    return NO_VALUE;
}

/* Between arrays of different classes. If an element does not fit, the native method copies those before it
 * once more, and throws. */
static ShortcutResult copy_checking_each(Ref *to, const Ref *from, size_t count, const Class *component)
{
    uint32_t accepted = component->index; /* Most elements have the class of the one before. */
    size_t index = 0;
    fence_release(); /* See Note [Java memory model]. */
    for (; index < count; index++) {
        Ref element = load_relaxed(&from[index]);
        if (element != 0 && unlikely(object_class_index(ref_decode_nonnull(element)) != accepted)) {
            accepted = object_class_index(ref_decode_nonnull(element));
            if (!class_is_subtype(classes_by_index[accepted], component))
                break;
        }
        store_relaxed(&to[index], element);
    }
    if ((char *)to < OLD->limit && index != 0)
        cards_dirty(to, index * sizeof(Ref));
    return index == count ? DONE : DECLINED;
}

/* The usual copy, which throws nothing. */
ShortcutResult array_copy_shortcut(Thread *self, Slot *arguments)
{
    Object *from = object_argument(arguments, 0), *to = object_argument(arguments, 2);
    int32_t from_index = int_argument(arguments, 1), to_index = int_argument(arguments, 3),
            count = int_argument(arguments, 4);
    if (from == NULL || to == NULL || (from_index | to_index | count) < 0 || probes.access != NULL)
        return DECLINED;
    const Class *klass = object_class(to), *other = object_class(from);
    if (!class_is_array(klass) ||
        (other != klass &&
         (other->shape != SHAPE_REFERENCE_ARRAY || klass->shape != SHAPE_REFERENCE_ARRAY)) ||
        (int64_t)from_index + count > array_length(from) || (int64_t)to_index + count > array_length(to))
        return DECLINED;
    unsigned log2 = klass->element_size_log2;
    const char *source = (const char *)array_data(from) + ((size_t)from_index << log2);
    char *destination = (char *)array_data(to) + ((size_t)to_index << log2);
    if (other != klass && !class_is_subtype(other->component, klass->component))
        return copy_checking_each((Ref *)destination, (const Ref *)source, (size_t)count, klass->component);
    if (klass->shape == SHAPE_REFERENCE_ARRAY)
        copy_references(destination, source, (size_t)count << log2);
    else
        copy_primitives(destination, source, (size_t)count << log2);
    return DONE;
}

static Slot fill_in_stack_trace(Thread *self, Slot *arguments)
{
    throwable_fill_backtrace(self, handle_argument(arguments, 0));
    return ARGUMENT(arguments, 0);
}

#define VIRTUAL_THREAD "java/lang/VirtualThread"
#define UNSAFE "jdk/internal/misc/Unsafe"

const Binding core_intrinsics[] = {
    /* An object becomes finalizable when this constructor runs (JLS 12.6.1). */
    {"java/lang/Object", "<init>", "()V", .operation = OP_register_finalizer},
    {"java/lang/Object", "getClass", "()Ljava/lang/Class;", .operation = OP_get_class},
    {"java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", .operation = OP_current_thread},
    /* These only serve agents, so nothing is left of a call but the check of its receiver. */
    {VIRTUAL_THREAD, "notifyJvmtiStart", "()V", .operation = OP_null_check},
    {VIRTUAL_THREAD, "notifyJvmtiEnd", "()V", .operation = OP_null_check},
    {VIRTUAL_THREAD, "notifyJvmtiMount", "(Z)V", .operation = OP_null_check},
    {VIRTUAL_THREAD, "notifyJvmtiHideFrames", "(Z)V", .operation = OP_null_check},
    {"java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V",
     .function = system_arraycopy, .shortcut = array_copy_shortcut},
    {"java/lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;", .function = fill_in_stack_trace},
    {UNSAFE, "loadFence", "()V", .operation = OP_acquire_fence},
    {UNSAFE, "storeFence", "()V", .operation = OP_release_fence},
    {UNSAFE, "fullFence", "()V", .operation = OP_full_fence},
    {0},
};
