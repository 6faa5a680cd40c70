/* runtime/compiler/build/intrinsics/threads.c: the current thread, and fences. */
#include "core/vm.h"
#include "runtime/compiler/build/intrinsics/intrinsics.h"

static IrNode *fence(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    add(b, node_new(b, intrinsic->operation, TYPE_VOID, 0, NULL))->mode = intrinsic->detail;
    if (intrinsic->operation == IR_FENCE)
        watch_fence(b, intrinsic->detail);
    return NULL;
}

static IrNode *current_thread(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *thread = emit_thread_load(b, offsetof(Thread, object), TYPE_REFERENCE);
    if (JDK_HAS_VIRTUAL_THREADS) {
        IrNode *mounted = emit_thread_load(b, offsetof(Thread, mounted), TYPE_REFERENCE);
        thread = emit_select(b, (IrTest){IF_EQUAL, mounted, null_constant(b)}, thread, mounted);
    }
    thread->flags |= IR_NONNULL;
    thread->klass = LOADED_CLASS(Thread);
    return thread;
}

static IrNode *carrier_thread(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *thread = emit_thread_load(b, offsetof(Thread, object), TYPE_REFERENCE);
    thread->klass = LOADED_CLASS(Thread);
    return thread;
}

static IrNode *scoped_value_cache(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return emit_thread_load(b, offsetof(Thread, scoped_value_cache), TYPE_REFERENCE);
}

static IrNode *emit_thread_store(Builder *b, size_t offset, IrNode *reference)
{
    IrNode *thread = add(b, node_new(b, IR_THREAD, TYPE_LONG, 0, NULL));
    IrNode *address = emit(b, IR_ADD, TYPE_LONG, thread, long_constant(b, (int64_t)offset));
    emit_raw_store(b, null_constant(b), address, TYPE_REFERENCE, ACCESS_PLAIN, reference);
    return NULL;
}

static IrNode *set_scoped_value_cache(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return emit_thread_store(b, offsetof(Thread, scoped_value_cache), call->arguments[0]);
}

static IrNode *set_current_thread(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrTest is_carrier = {IF_EQUAL, call->arguments[1], carrier_thread(b, call, intrinsic)};
    return emit_thread_store(b, offsetof(Thread, mounted),
                             emit_select(b, is_carrier, null_constant(b), call->arguments[1]));
}

static IrNode *supports_continuations(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return int_constant(b, !probes.wants_bound_virtual_threads);
}

/* For the natives that only serve agents, or HotSpot's own stack walks. */
static IrNode *nothing(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    return NULL;
}

/* The VM has a use only for the call that follows an unmount, and only for the sake of monitors. */
static IrNode *notice_unmount(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    bool is_before = ir_is_constant(call->arguments[1]) && call->arguments[1]->bits != 0;
    return is_before || !JDK_UNMOUNTS_IN_MONITORS ? NULL : NOT_EXPANDED;
}

#define VIRTUAL_THREAD "java/lang/VirtualThread"

const Intrinsic thread_expansions[] = {
    {"java/lang/Thread", "currentThread", "(", current_thread},
    {"java/lang/Thread", "currentCarrierThread", "(", carrier_thread},
    {"java/lang/Thread", "scopedValueCache", "(", scoped_value_cache},
    {"java/lang/Thread", "setScopedValueCache", "(", set_scoped_value_cache},
    {"java/lang/Thread", "setCurrentThread", "(", set_current_thread},
    {"java/lang/Thread", "ensureMaterializedForStackWalk", "(", nothing},
    {"jdk/internal/vm/ContinuationSupport", "isSupported", "(", supports_continuations},
    {VIRTUAL_THREAD, "notifyJvmtiStart", "(", nothing},
    {VIRTUAL_THREAD, "notifyJvmtiEnd", "(", nothing},
    {VIRTUAL_THREAD, "notifyJvmtiMount", "(", nothing},
    {VIRTUAL_THREAD, "notifyJvmtiUnmount", "(", notice_unmount},
    {VIRTUAL_THREAD, "notifyJvmtiHideFrames", "(", nothing},
    {VIRTUAL_THREAD, "notifyJvmtiDisableSuspend", "(", nothing},
    {"java/lang/Thread", "onSpinWait", "(", fence, IR_SPIN_WAIT},
    {UNSAFE, "loadFence", "(", fence, IR_FENCE, ACCESS_ACQUIRE},
    {UNSAFE, "storeFence", "(", fence, IR_FENCE, ACCESS_RELEASE},
    {UNSAFE, "storeStoreFence", "(", fence, IR_FENCE, ACCESS_RELEASE},
    {UNSAFE, "fullFence", "(", fence, IR_FENCE, ACCESS_VOLATILE},
    {0},
};
