/* natives/vm/virtual_thread.c: the natives of Continuation and VirtualThread, and those of scoped values. */
#include "gc/access.h"
#include "natives/natives.h"
#include "runtime/calls.h"
#include "runtime/continuations/continuation.h"
#include "threads/error.h"
#include "threads/unblocker.h"

/* ---- Continuation */

/* It is asked each time, since a boot image holds the library's own answer. */
static Slot is_supported(Thread *self, Slot *arguments)
{
    return slot_of_int(!probes.wants_bound_virtual_threads);
}

static Slot pin(Thread *self, Slot *arguments)
{
    if (!continuation_add_pins(self, 1))
        throw_new(self, ERROR_IllegalStateException, "pin overflow");
    return NO_VALUE;
}

static Slot unpin(Thread *self, Slot *arguments)
{
    if (!continuation_add_pins(self, -1))
        throw_new(self, ERROR_IllegalStateException, "not pinned");
    return NO_VALUE;
}

static Slot is_pinned(Thread *self, Slot *arguments)
{
    return slot_of_int((int32_t)continuation_pinned(self, object_argument(arguments, 0)));
}

/* ---- Mounting */

static Slot current_carrier_thread(Thread *self, Slot *arguments)
{
    return (Slot){.bits = self->object};
}

static Slot set_current_thread(Thread *self, Slot *arguments)
{
    Ref thread = ARGUMENT(arguments, 1).ref;
    self->mounted = thread == self->object ? 0 : thread;
    return NO_VALUE;
}

/* Only the library's unblocker calls it. It takes a list, and gets one heir at a time. */
static Slot take_thread_to_unblock(Thread *self, Slot *arguments)
{
    Ref heir;
    while ((heir = unblocker_take()) == 0)
        unblocker_await(self);
    object_store_boolean(self, ref_decode(heir), KNOWN_OFFSET(VirtualThread, onWaitingList), true);
    return (Slot){.bits = heir};
}

/* It is called before and after each unmount. Afterwards the carrier is itself again, and can do the
 * unblocker's job. A scheduler that refuses an heir has failed that thread, and not this one. */
static Slot notice_unmount(Thread *self, Slot *arguments)
{
    static Method *unblock;
    Ref heir;
    while (self->mounted == 0 && (heir = unblocker_take()) != 0) {
        ROOT_SCOPE(self);
        if (load_acquire(&unblock) == NULL)
            store_release(&unblock, class_declared_method(LOADED_CLASS(VirtualThread), symbol_of("unblock"),
                                                          symbol_of("()V")));
        call_method(self, load_acquire(&unblock), &(Argument){.l = roots_push(self, ref_decode(heir))});
        error_clear(self);
    }
    return NO_VALUE;
}

/* ---- Scoped values */

static Slot scoped_value_cache(Thread *self, Slot *arguments)
{
    return (Slot){.bits = self->scoped_value_cache};
}

static Slot set_scoped_value_cache(Thread *self, Slot *arguments)
{
    self->scoped_value_cache = ARGUMENT(arguments, 0).ref;
    return NO_VALUE;
}

/* The library asks only when a Thread's own field is null. HotSpot clears that at a stack overflow, and then
 * searches the frames. Heddle never does, so null means that there are none. */
static Slot find_scoped_value_bindings(Thread *self, Slot *arguments)
{
    return slot_of_object(NULL);
}

#define CONTINUATION "jdk/internal/vm/Continuation"
#define THREAD "java/lang/Thread"
#define VIRTUAL_THREAD "java/lang/VirtualThread"

const VmMethod virtual_thread_methods[] = {
    {CONTINUATION "Support", "isSupported", "()Z", is_supported, NULL},
    {CONTINUATION, "registerNatives", "()V", natives_are_bound, NULL},
    {CONTINUATION, "enterSpecial", "(L" CONTINUATION ";ZZ)V", NULL, &continuation_enter},
    {CONTINUATION, "doYield", "()I", NULL, &continuation_yield},
    {CONTINUATION, "pin", "()V", pin, NULL},
    {CONTINUATION, "unpin", "()V", unpin, NULL},
    {CONTINUATION, "isPinned0", "(L" CONTINUATION "Scope;)I", is_pinned, NULL},
    {THREAD, "currentCarrierThread", "()L" THREAD ";", current_carrier_thread, NULL},
    {THREAD, "setCurrentThread", "(L" THREAD ";)V", set_current_thread, NULL},
    {THREAD, "scopedValueCache", "()[Ljava/lang/Object;", scoped_value_cache, NULL},
    {THREAD, "setScopedValueCache", "([Ljava/lang/Object;)V", set_scoped_value_cache, NULL},
    {THREAD, "findScopedValueBindings", "()Ljava/lang/Object;", find_scoped_value_bindings, NULL},
    {THREAD, "ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V", nothing_to_do, NULL},
    {VIRTUAL_THREAD, "takeVirtualThreadListToUnblock", "()L" VIRTUAL_THREAD ";", take_thread_to_unblock,
     NULL},
    {VIRTUAL_THREAD, "notifyJvmtiUnmount", "(Z)V", notice_unmount, NULL},
    {VIRTUAL_THREAD, "notifyJvmtiDisableSuspend", "(Z)V", nothing_to_do, NULL},
    {VIRTUAL_THREAD, "postPinnedEvent", "(Ljava/lang/String;)V", nothing_to_do, NULL},
    {0},
};
