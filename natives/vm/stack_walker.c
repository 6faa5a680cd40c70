/* natives/vm/stack_walker.c: java.lang.StackWalker, which takes the frames in batches.
 *
 * The walk lives on the C stack of callStackWalk while the program's function runs. The library holds its
 * address as the "anchor", and checks that only this thread uses it, and only until that call returns. */
#include "core/options.h"
#include "natives/natives.h"
#include "natives/vm/stack_trace.h"
#include "runtime/calls.h"
#include "runtime/continuations/continuation.h"
#include "runtime/continuations/stack_view.h"
#include "runtime/fill.h"
#include "runtime/intern.h"
#include "runtime/invoke/member_name.h"
#include "runtime/stack_walk.h"
#include "runtime/strings.h"

/* The modes of java.lang.StackStreamFactory. */
enum {
    FILL_CLASS_REFS_ONLY = 0x2,
    GET_CALLER_CLASS = 0x4,
    SHOW_HIDDEN_FRAMES = 0x20,
    FILL_LIVE_STACK_FRAMES = 0x100,
};

/* LiveStackFrameInfo.mode */
#define MODE_INTERPRETED 1

typedef struct Cursor {
    StackWalk walk;
    bool has_frame;   /* Whether `walk` is at a frame, which is the next to report. */
    StackView frozen; /* If it walks a continuation that is not running. */
} Cursor;

static void advance(Cursor *cursor)
{
    cursor->has_frame = stack_walk_next(&cursor->walk);
}

/* No GC. */
static void walk_frozen(Cursor *cursor, const Object *continuation)
{
    stack_view_release(&cursor->frozen);
    stack_view_frozen(&cursor->frozen, continuation);
    cursor->walk = stack_walk_begin(&cursor->frozen.thread);
    advance(cursor);
}

static bool belongs_to_walker(const Class *klass)
{
    const Class *walker = LOADED_CLASS(AbstractStackWalker);
    return klass == LOADED_CLASS(StackWalker) || klass == walker || klass->super == walker;
}

/* A primitive local, wrapped by the library. May GC. */
static Object *primitive_slot(Thread *self, int64_t bits)
{
    return slot_object(call_static_named(self, "java/lang/LiveStackFrameInfo", "asPrimitive",
                                         "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;",
                                         &(Argument){.j = bits}));
}

/* An inlined or compiled method has no locals, and they read as null. So do a frozen frame's. May GC. */
static Object *live_locals(Thread *self, const Cursor *cursor)
{
    const StackWalk *walk = &cursor->walk;
    bool has_locals = stack_walk_has_locals(walk) && cursor->frozen.frames == NULL;
    ROOT_SCOPE(self);
    int32_t count = walk->bci < 0 ? 0 : walk->method->max_locals;
    Handle locals = roots_push(self, known_array_new(self, KNOWN_Object, count));
    for (int32_t i = 0; i < count && has_locals && !error_pending(self); i++) {
        Slot local = *stack_walk_local(walk, i);
        fill_element(self, locals, i,
                     stack_walk_local_is_reference(walk, i) ? slot_object(local)
                                                            : primitive_slot(self, local.j));
    }
    return handle_get(locals);
}

/* May GC. */
static Object *live_monitors(Thread *self, const StackWalk *walk)
{
    int32_t count = 0;
    for (const HeldLock *lock = self->locks; lock < self->locks_top; lock++)
        count += stack_walk_holds(walk, self, lock);
    Object *monitors = known_array_new(self, KNOWN_Object, count);
    int32_t filled = 0;
    for (const HeldLock *lock = self->locks; monitors != NULL && lock < self->locks_top; lock++) {
        if (stack_walk_holds(walk, self, lock))
            array_store_ref(self, monitors, filled++, ref_decode(lock->object));
    }
    return monitors;
}

Method *frame_info_method(Thread *self, const Object *info)
{
    if (!JDK_HAS_CLASS_FRAME_INFO)
        return member_name_target(self,
                                  object_load_ref(self, info, KNOWN_OFFSET(StackFrameInfo, memberName)));
    const Object *name = object_load_ref(self, info, KNOWN_OFFSET(ClassFrameInfo, classOrMemberName));
    return object_load_pointer(self, name, KNOWN_OFFSET(ResolvedMethodName, vmtarget));
}

/* The library keeps a flag of its own above those of the method. No GC. */
static void fill_class_frame_info(Thread *self, Object *info, const Method *method, const Object *name)
{
    int32_t flags = object_load_int(self, info, KNOWN_OFFSET(ClassFrameInfo, flags));
    object_store_int(self, info, KNOWN_OFFSET(ClassFrameInfo, flags), flags | member_flags_of_method(method));
    object_store_ref(self, info, KNOWN_OFFSET(ClassFrameInfo, classOrMemberName), name);
}

/* May GC. */
static bool set_frame_method(Thread *self, Handle info, const Method *method)
{
    if (!JDK_HAS_CLASS_FRAME_INFO) {
        member_name_set_method(
            self, object_load_ref(self, handle_get(info), KNOWN_OFFSET(StackFrameInfo, memberName)), method);
        return true;
    }
    Object *name = known_instance_new(self, KNOWN_ResolvedMethodName);
    if (name == NULL)
        return false;
    object_store_ref(self, name, KNOWN_OFFSET(ResolvedMethodName, vmholder), class_mirror(method->holder));
    object_store_pointer(self, name, KNOWN_OFFSET(ResolvedMethodName, vmtarget), method);
    fill_class_frame_info(self, handle_get(info), method, name);
    return true;
}

/* May GC. */
static bool fill_frame_info(Thread *self, Object *info, const Cursor *cursor, int64_t mode)
{
    const StackWalk *walk = &cursor->walk;
    ROOT_SCOPE(self);
    Handle live = roots_push(self, info);
    object_store_int(self, info, KNOWN_OFFSET(StackFrameInfo, bci), MAX_OF(walk->bci, 0));
    if (!set_frame_method(self, live, walk->method))
        return false;
    if ((mode & FILL_LIVE_STACK_FRAMES) == 0)
        return true;

    object_store_int(self, handle_get(live), KNOWN_OFFSET(LiveStackFrameInfo, mode), MODE_INTERPRETED);
    return fill_field(self, live, KNOWN_OFFSET(LiveStackFrameInfo, locals), live_locals(self, cursor)) &&
           fill_field(self, live, KNOWN_OFFSET(LiveStackFrameInfo, monitors), live_monitors(self, walk));
}

static void refuse_caller_sensitive(Thread *self, const Method *method)
{
    Text name = {0};
    method_print(&name, method);
    throw_new(self, ERROR_UnsupportedOperationException,
              "StackWalker::getCallerClass called from @CallerSensitive '%s' method", text_chars(&name));
    text_release(&name);
}

/* Fills at most `count` elements of `frames` from `start` on, and returns where it stopped. May GC. */
static int32_t fill_batch(Thread *self, Cursor *cursor, int64_t mode, Handle frames, int32_t start,
                          int32_t count)
{
    bool show_hidden = options.ShowHiddenFrames || (mode & SHOW_HIDDEN_FRAMES) != 0;
    int32_t end = start;
    for (; cursor->has_frame && end < start + count && !error_pending(self); advance(cursor)) {
        const Method *method = cursor->walk.method;
        if ((method->traits & METHOD_HIDDEN) != 0 && !show_hidden)
            continue;
        if ((mode & GET_CALLER_CLASS) != 0 && end == start && (method->traits & METHOD_CALLER_SENSITIVE) != 0)
            refuse_caller_sensitive(self, method);
        else if ((mode & FILL_CLASS_REFS_ONLY) != 0 && JDK_HAS_CLASS_FRAME_INFO)
            fill_class_frame_info(self, array_load_ref(self, handle_get(frames), end++), method,
                                  class_mirror(method->holder));
        else if ((mode & FILL_CLASS_REFS_ONLY) != 0)
            array_store_ref(self, handle_get(frames), end++, class_mirror(method->holder));
        else
            fill_frame_info(self, array_load_ref(self, handle_get(frames), end++), cursor, mode);
    }
    return end;
}

/* What callStackWalk is asked. A batch may fill `count` elements of `frames` from `start` on. */
typedef struct Request {
    Handle stream, frames;
    Handle scope;        /* The walk ends with the continuation of this scope, if there is one. */
    Handle continuation; /* To be walked in place of the thread. */
    int64_t mode;
    int32_t skipped, count, start;
} Request;

/* No GC. */
static void begin(Thread *self, Cursor *cursor, const Request *request)
{
    if (handle_get(request->continuation) != NULL) {
        walk_frozen(cursor, handle_get(request->continuation));
    } else {
        cursor->walk = stack_walk_begin(self);
        const Frame *mount = continuation_find_mount(self, handle_get(request->scope));
        cursor->walk.end = mount != NULL ? mount : cursor->walk.end;
        do
            advance(cursor);
        while (cursor->has_frame && belongs_to_walker(cursor->walk.method->holder));
    }
    for (int32_t i = 0; i < request->skipped && cursor->has_frame; i++)
        advance(cursor);
}

static void end_walk(Cursor *cursor)
{
    stack_view_release(&cursor->frozen);
}

static Slot walk_stack(Thread *self, const Request *request)
{
    __attribute__((cleanup(end_walk))) Cursor cursor = {0};
    begin(self, &cursor, request);
    int32_t end = fill_batch(self, &cursor, request->mode, request->frames, request->start, request->count);
    if (error_pending(self))
        return NO_VALUE;
    Method *consume = class_declared_method(LOADED_CLASS(AbstractStackWalker), symbol_of("doStackWalk"),
                                            symbol_of("(JIIII)Ljava/lang/Object;"));
    Argument arguments[] = {
        {.l = request->stream},  {.j = (intptr_t)&cursor},
        {.i = request->skipped}, {.i = JDK_HAS_CLASS_FRAME_INFO ? end - request->start : request->count},
        {.i = request->start},   {.i = end}};
    return call_method(self, consume, arguments);
}

/* ---- The natives, whose parameters differ in each release */

/* (long mode, skipped, count, start, frames) */
static Slot call_stack_walk_17(Thread *self, Slot *arguments)
{
    return walk_stack(self, &(Request){.stream = handle_argument(arguments, 0),
                                       .mode = ARGUMENT(arguments, 1).j,
                                       .skipped = ARGUMENT(arguments, 3).i,
                                       .count = ARGUMENT(arguments, 4).i,
                                       .start = ARGUMENT(arguments, 5).i,
                                       .frames = handle_argument(arguments, 6)});
}

/* (long mode, skipped, scope, continuation, count, start, frames) */
static Slot call_stack_walk_21(Thread *self, Slot *arguments)
{
    return walk_stack(self, &(Request){.stream = handle_argument(arguments, 0),
                                       .mode = ARGUMENT(arguments, 1).j,
                                       .skipped = ARGUMENT(arguments, 3).i,
                                       .scope = handle_argument(arguments, 4),
                                       .continuation = handle_argument(arguments, 5),
                                       .count = ARGUMENT(arguments, 6).i,
                                       .start = ARGUMENT(arguments, 7).i,
                                       .frames = handle_argument(arguments, 8)});
}

/* (mode, skipped, scope, continuation, end, start, frames) */
static Slot call_stack_walk_25(Thread *self, Slot *arguments)
{
    int32_t start = ARGUMENT(arguments, 6).i;
    return walk_stack(self, &(Request){.stream = handle_argument(arguments, 0),
                                       .mode = ARGUMENT(arguments, 1).i,
                                       .skipped = ARGUMENT(arguments, 2).i,
                                       .scope = handle_argument(arguments, 3),
                                       .continuation = handle_argument(arguments, 4),
                                       .count = ARGUMENT(arguments, 5).i - start,
                                       .start = start,
                                       .frames = handle_argument(arguments, 7)});
}

/* (long mode, long anchor, count, start, frames); returns where it stopped. */
static Slot fetch_stack_frames_17(Thread *self, Slot *arguments)
{
    return slot_of_int(fill_batch(self, (Cursor *)(intptr_t)ARGUMENT(arguments, 3).j,
                                  ARGUMENT(arguments, 1).j, handle_argument(arguments, 7),
                                  ARGUMENT(arguments, 6).i, ARGUMENT(arguments, 5).i));
}

/* (mode, long anchor, size of the last batch, end, start, frames); returns how many it filled. */
static Slot fetch_stack_frames_25(Thread *self, Slot *arguments)
{
    int32_t start = ARGUMENT(arguments, 6).i;
    return slot_of_int(fill_batch(self, (Cursor *)(intptr_t)ARGUMENT(arguments, 2).j,
                                  ARGUMENT(arguments, 1).i, handle_argument(arguments, 7), start,
                                  ARGUMENT(arguments, 5).i - start) -
                       start);
}

/* (long anchor, frames, continuation): goes on to the continuation that the last one ran in. */
static Slot set_continuation(Thread *self, Slot *arguments)
{
    walk_frozen((Cursor *)(intptr_t)ARGUMENT(arguments, 1).j, object_argument(arguments, 4));
    return NO_VALUE;
}

/* The type may be a MethodType already. */
static Slot expand_stack_frame_info(Thread *self, Slot *arguments)
{
    Handle info = handle_argument(arguments, 0);
    const Method *method = frame_info_method(self, handle_get(info));
    if (fill_field(self, info, KNOWN_OFFSET(StackFrameInfo, name), intern_symbol(self, method->name)) &&
        object_load_ref(self, handle_get(info), KNOWN_OFFSET(StackFrameInfo, type)) == NULL)
        fill_field(self, info, KNOWN_OFFSET(StackFrameInfo, type),
                   string_from_utf8(self, method->descriptor->text, method->descriptor->length));
    return NO_VALUE;
}

#define WALKER "java/lang/StackStreamFactory$AbstractStackWalker"
#define SCOPE_AND_CONTINUATION "Ljdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;"
#define OBJECT "Ljava/lang/Object;"

const VmMethod stack_walker_methods[] = {
    {WALKER, "callStackWalk", "(JIII[" OBJECT ")" OBJECT, call_stack_walk_17, NULL},
    {WALKER, "callStackWalk", "(JI" SCOPE_AND_CONTINUATION "II[" OBJECT ")" OBJECT, call_stack_walk_21, NULL},
    {WALKER, "callStackWalk", "(II" SCOPE_AND_CONTINUATION "II[" OBJECT ")" OBJECT, call_stack_walk_25, NULL},
    {WALKER, "fetchStackFrames", "(JJII[" OBJECT ")I", fetch_stack_frames_17, NULL},
    {WALKER, "fetchStackFrames", "(IJIII[" OBJECT ")I", fetch_stack_frames_25, NULL},
    {WALKER, "setContinuation", "(J[" OBJECT "Ljdk/internal/vm/Continuation;)V", set_continuation, NULL},
    {"java/lang/StackFrameInfo", "expandStackFrameInfo", "()V", expand_stack_frame_info, NULL},
    {0},
};
