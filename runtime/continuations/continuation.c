/* runtime/continuations/continuation.c: entering, yielding and resuming, as calls and returns. */
#include "runtime/continuations/continuation.h"

#include "runtime/continuations/monitors.h"
#include "runtime/continuations/stack_view.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/slow_path.h"
#include "threads/error.h"

enum { CONTINUATION, IS_CONTINUE, IS_VIRTUAL_THREAD };

/* A mount frame keeps this in place of its two boolean arguments. */
typedef struct Mount {
    uint32_t outer;      /* Bytes up to the mount frame of the enclosing continuation, or 0. */
    uint32_t lock_count; /* The thread's, when it was mounted. */
    uint32_t pins;
    bool is_virtual_thread;
} Mount;

_Static_assert(sizeof(Mount) <= 2 * sizeof(Slot), "a Mount takes the place of two arguments");

/* Set before any frame is frozen. */
static struct {
    Method *enter;
    const Instruction *enter_call; /* The one call in enterSpecial. */
    const Code *yield_code;
    const Instruction *yield_finish;
} library;

static Mount *mount_in(const Frame *frame)
{
    return (Mount *)&ARGUMENT(frame_arguments(frame), IS_VIRTUAL_THREAD);
}

static Frame *outer_mount(const Frame *frame)
{
    uint32_t outer = mount_in(frame)->outer;
    return outer == 0 ? NULL : (Frame *)((char *)frame + outer);
}

static Object *continuation_in(const Frame *mount)
{
    return object_argument(frame_arguments(mount), CONTINUATION);
}

static uint32_t count_locks(const Thread *self)
{
    return (uint32_t)(self->locks_top - self->locks);
}

HeldLock *continuation_first_lock(const Thread *thread, const Frame *mount)
{
    return thread->locks + MIN_OF(mount_in(mount)->lock_count, count_locks(thread));
}

Method *trampoline_completed(Thread *self)
{
    if (!error_pending(self))
        self->pc++;
    return NULL;
}

Slot trampoline_pass_result(Thread *self, Slot *arguments, Slot *kept, Slot result)
{
    return result;
}

/* ---- Mounting */

/* Returns false with an exception pending. Threads that race here store the same values. No GC. */
static COLD bool find_library(Thread *self)
{
    Class *klass = LOADED_CLASS(Continuation);
    const Code *code =
        method_code(self, class_declared_method(klass, symbol_of("doYield"), symbol_of("()I")));
    if (code == NULL)
        return false;
    const Instruction *finish = code->instructions;
    while (code_info(code, finish)->operation != OP_finish_trampoline)
        finish++;
    fetch_or(&frame_code(self->frame)->method->traits, METHOD_HIDDEN); /* No trace shows a mount frame. */
    store_relaxed(&library.enter_call, self->pc);
    store_relaxed(&library.yield_code, code);
    store_relaxed(&library.yield_finish, finish);
    store_release(&library.enter, class_declared_method(klass, symbol_of("enter"),
                                                        symbol_of("(Ljdk/internal/vm/Continuation;Z)V")));
    return true;
}

static void mount(Thread *self, bool is_virtual_thread)
{
    Frame *frame = self->frame;
    uint32_t outer = self->mount == NULL ? 0 : (uint32_t)((char *)self->mount - (char *)frame);
    *mount_in(frame) = (Mount){outer, count_locks(self), 0, is_virtual_thread};
    self->mount = frame;
    if (is_virtual_thread) {
        self->virtual_mount = frame;
        PROBE(virtual_thread_resumed, self);
    }
}

static void unmount(Thread *self)
{
    if (self->virtual_mount == self->mount)
        self->virtual_mount = NULL;
    self->mount = outer_mount(self->mount);
}

/* ---- Thawing */

/* A tool may cache, in each frame, something that it learns from the callers. */
ALWAYS_INLINE StackTop thaw(Thread *self, Object *chunk)
{
    return probes.wants_frame_slot ? chunk_thaw_all(chunk, self->mount, library.enter_call)
                                   : chunk_thaw_some(self, chunk, library.enter_call);
}

/* Gives `caller` a frame of doYield as its callee, which is about to return `result` or to throw. An ordinary
 * return is the one way into a frame that works whatever made the frame. */
ALWAYS_INLINE void return_into(Thread *self, StackTop caller, Slot result)
{
    Frame *frame = callee_frame(caller.callee_arguments, library.yield_code);
    ((Slot *)frame)[-1] = NO_VALUE; /* The kept slot. */
    if (probes.wants_frame_slot)
        *caller.callee_arguments = NO_VALUE;
    frame_initialize(frame, library.yield_code, caller.frame, caller.pc);
    ((Slot *)frame)[library.yield_finish->a] = result;
    self->frame = frame;
    self->pc = library.yield_finish;
}

Object *continuation_chunk(const Thread *self)
{
    return chunk_of(continuation_in(self->mount));
}

void continuation_go_on(Thread *self)
{
    Object *chunk = continuation_chunk(self);
    bool has_yielded = chunk_waiter(chunk) == NULL;
    chunk_thaw_locks(self, chunk);
    StackTop top = thaw(self, chunk);
    if (has_yielded) {
        return_into(self, top, slot_of_int(NOT_PINNED));
    } else {
        self->frame = top.frame;
        self->pc = top.pc;
    }
}

void continuations_thaw_fully(const Thread *thread)
{
    Frame *frame = thread->frame;
    for (Frame *mount = thread->mount; mount != NULL; mount = outer_mount(mount)) {
        Object *chunk = chunk_of(continuation_in(mount));
        if (chunk == NULL || frame == mount)
            continue;
        while (frame_caller(frame) != mount)
            frame = frame_caller(frame);
        frame_link(frame, chunk_thaw_all(chunk, mount, library.enter_call));
    }
}

/* ---- Entering */

/* The reserve makes up for a carrier that is a little deeper than the last one. */
static bool has_room(Thread *self, const Object *chunk)
{
    if ((intptr_t)self->frame - (intptr_t)chunk_room_needed(chunk) >=
        (intptr_t)(self->stack_low - STACK_RESERVE))
        return true;
    throw_plain(self, ERROR_StackOverflowError);
    return false;
}

static Method *prepare_to_enter(Thread *self, Slot *arguments, Slot *outgoing, Slot *kept)
{
    if (unlikely(load_acquire(&library.enter) == NULL) && !find_library(self))
        return NULL;
    stack_views_await();
    const Object *chunk = chunk_of(object_argument(arguments, CONTINUATION));
    if (chunk != NULL) {
        chunk_prefetch(chunk);
        if (!has_room(self, chunk))
            return NULL;
    }
    mount(self, ARGUMENT(arguments, IS_VIRTUAL_THREAD).i != 0);
    if (chunk == NULL) {
        ARGUMENT(outgoing, 0) = ARGUMENT(arguments, CONTINUATION);
        ARGUMENT(outgoing, 1) = slot_of_int(false);
        return library.enter;
    }
    if (chunk_waiter(chunk) == NULL)
        continuation_go_on(self);
    else
        monitor_resume_waiter(self, chunk_waiter(chunk));
    return trampoline_completed(self);
}

/* The oldest frame on the stack has returned or thrown. */
static Slot finish_entering(Thread *self, Slot *arguments, Slot *kept, Slot result)
{
    Object *chunk = continuation_chunk(self);
    if (chunk == NULL)
        unmount(self);
    else
        return_into(self, thaw(self, chunk), result);
    return result;
}

const Trampoline continuation_enter = {prepare_to_enter, finish_entering};

/* ---- Pinning */

bool continuation_add_pins(Thread *self, int change)
{
    if (self->mount == NULL)
        return true;
    Mount *mount = mount_in(self->mount);
    if (mount->pins == (change < 0 ? 0 : UINT32_MAX))
        return false;
    mount->pins += (uint32_t)change;
    return true;
}

/* Only a virtual thread can take its monitors along, since they belong to a thread. */
static Pinned pinned_by_mount(const Mount *mount, uint32_t lock_count)
{
    if (mount->pins != 0)
        return PINNED_BY_CRITICAL_SECTION;
    bool locks_travel = JDK_UNMOUNTS_IN_MONITORS && mount->is_virtual_thread;
    return lock_count > mount->lock_count && !locks_travel ? PINNED_BY_MONITOR : NOT_PINNED;
}

Frame *continuation_find_mount(const Thread *thread, const Object *scope)
{
    Frame *mount = thread->mount;
    while (mount != NULL &&
           peek_reference(continuation_in(mount), KNOWN_OFFSET(Continuation, scope)) != scope)
        mount = outer_mount(mount);
    return mount;
}

Pinned continuation_pinned(Thread *self, const Object *scope)
{
    const Frame *last = continuation_find_mount(self, scope), *frame = self->frame;
    for (const Frame *mount = self->mount; mount != NULL; mount = mount == last ? NULL : outer_mount(mount)) {
        Pinned pinned = pinned_by_mount(mount_in(mount), count_locks(self));
        for (; pinned == NOT_PINNED && frame != mount; frame = frame_caller(frame))
            pinned = frame_is_entry(frame) ? PINNED_BY_C_FRAME : NOT_PINNED;
        if (pinned != NOT_PINNED)
            return pinned;
    }
    return NOT_PINNED;
}

/* ---- Yielding */

Pinned continuation_freeze(Thread *self, const StackTop *top, bool waits)
{
    const Mount *mount = mount_in(self->mount);
    Pinned pinned = pinned_by_mount(mount, count_locks(self));
    if (pinned != NOT_PINNED)
        return pinned;
    uint32_t own_locks = (uint32_t)(self->locks_top - continuation_first_lock(self, self->mount));
    Handle continuation = handle_argument(frame_arguments(self->mount), CONTINUATION);
    return chunk_freeze(self, continuation, top, own_locks, waits) ? NOT_PINNED : PINNED_BY_C_FRAME;
}

void continuation_leave(Thread *self)
{
    self->frame = self->mount;
    self->pc = library.enter_call + 1;
    if (self->mount == self->virtual_mount)
        PROBE(virtual_thread_yielding, self);
    unmount(self);
}

static Method *prepare_to_yield(Thread *self, Slot *arguments, Slot *outgoing, Slot *kept)
{
    StackTop caller = {frame_caller(self->frame), self->frame->caller_pc, arguments};
    Pinned pinned = continuation_freeze(self, &caller, false);
    if (pinned == NOT_PINNED)
        continuation_leave(self);
    else
        *outgoing = slot_of_int((int32_t)pinned);
    return trampoline_completed(self);
}

const Trampoline continuation_yield = {prepare_to_yield, trampoline_pass_result};
