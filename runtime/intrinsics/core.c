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

/* The usual copy: within range, and with no element to check. */
ShortcutResult copy_without_checks(Slot *arguments)
{
    Object *from = object_argument(arguments, 0), *to = object_argument(arguments, 2);
    int32_t from_index = int_argument(arguments, 1), to_index = int_argument(arguments, 3),
            count = int_argument(arguments, 4);
    if (from == NULL || to == NULL || (from_index | to_index | count) < 0 || probes.access != NULL)
        return DECLINED;
    const Class *klass = object_class(to);
    if (!class_is_array(klass) ||
        (object_class_index(from) != object_class_index(to) &&
         !class_is_subtype(object_class(from), klass)) ||
        (int64_t)from_index + count > array_length(from) || (int64_t)to_index + count > array_length(to))
        return DECLINED;
    unsigned log2 = klass->element_size_log2;
    const char *source = (const char *)array_data(from) + ((size_t)from_index << log2);
    char *destination = (char *)array_data(to) + ((size_t)to_index << log2);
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
     .function = system_arraycopy, .shortcut = copy_without_checks},
    {"java/lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;", .function = fill_in_stack_trace},
    {UNSAFE, "loadFence", "()V", .operation = OP_acquire_fence},
    {UNSAFE, "storeFence", "()V", .operation = OP_release_fence},
    {UNSAFE, "fullFence", "()V", .operation = OP_full_fence},
    {0},
};
