/* runtime/intrinsics/core.c: objects, arrays, threads and fences. */
#include "runtime/arrays.h"
#include "runtime/backtrace.h"
#include "runtime/intrinsics/intrinsics.h"

static Slot system_arraycopy(Thread *self, Slot *arguments)
{
    array_copy(self, object_argument(arguments, 0), int_argument(arguments, 1), object_argument(arguments, 2),
               int_argument(arguments, 3), int_argument(arguments, 4));
    return NO_VALUE;
}

static Slot fill_in_stack_trace(Thread *self, Slot *arguments)
{
    throwable_fill_backtrace(self, handle_argument(arguments, 0));
    return ARGUMENT(arguments, 0);
}

#define UNSAFE "jdk/internal/misc/Unsafe"

const Binding core_intrinsics[] = {
    /* An object becomes finalizable when this constructor runs (JLS 12.6.1). */
    {"java/lang/Object", "<init>", "()V", .operation = OP_register_finalizer},
    {"java/lang/Object", "getClass", "()Ljava/lang/Class;", .operation = OP_get_class},
    {"java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", .operation = OP_current_thread},
    {"java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V",
     .function = system_arraycopy},
    {"java/lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;", .function = fill_in_stack_trace},
    {UNSAFE, "loadFence", "()V", .operation = OP_acquire_fence},
    {UNSAFE, "storeFence", "()V", .operation = OP_release_fence},
    {UNSAFE, "fullFence", "()V", .operation = OP_full_fence},
    {0},
};
