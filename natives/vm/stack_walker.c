/* natives/vm/stack_walker.c: java.lang.StackWalker, which takes the frames in batches.
 *
 * The walk lives on the C stack of JVM_CallStackWalk while the program's function runs. The library holds its
 * address as the "anchor", and checks that only this thread uses it, and only until that call returns. */
#include "core/options.h"
#include "natives/jni_entry.h"
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/invoke/member_name.h"
#include "runtime/stack_walk.h"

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
    bool has_frame; /* Whether `walk` is at a frame, which is the next to report. */
} Cursor;

static void advance(Cursor *cursor)
{
    cursor->has_frame = stack_walk_next(&cursor->walk);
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

/* An inlined method has no locals of its own, and they read as null. May GC. */
static Object *live_locals(Thread *self, const StackWalk *walk)
{
    ROOT_SCOPE(self);
    int32_t count = walk->bci < 0 ? 0 : walk->method->max_locals;
    Handle locals = roots_push(self, known_array_new(self, KNOWN_Object, count));
    for (int32_t i = 0; i < count && stack_walk_is_physical(walk) && !error_pending(self); i++) {
        Slot local = *stack_walk_local(walk, i);
        fill_element(self, locals, i,
                     stack_walk_local_is_reference(walk, i) ? slot_object(local)
                                                            : primitive_slot(self, local.j));
    }
    return handle_get(locals);
}

static bool is_held_by(const Thread *self, const HeldLock *lock, const StackWalk *walk)
{
    return stack_walk_is_physical(walk) && lock->frame == self->stack_base - (char *)walk->frame;
}

/* May GC. */
static Object *live_monitors(Thread *self, const StackWalk *walk)
{
    int32_t count = 0;
    for (const HeldLock *lock = self->locks; lock < self->locks_top; lock++)
        count += is_held_by(self, lock, walk);
    Object *monitors = known_array_new(self, KNOWN_Object, count);
    int32_t filled = 0;
    for (const HeldLock *lock = self->locks; monitors != NULL && lock < self->locks_top; lock++) {
        if (is_held_by(self, lock, walk))
            array_store_ref(self, monitors, filled++, ref_decode(lock->object));
    }
    return monitors;
}

/* May GC. */
static bool fill_frame_info(Thread *self, Object *info, const StackWalk *walk, int64_t mode)
{
    member_name_set_method(self, object_load_ref(self, info, KNOWN_OFFSET(StackFrameInfo, memberName)),
                           walk->method);
    object_store_int(self, info, KNOWN_OFFSET(StackFrameInfo, bci), MAX_OF(walk->bci, 0));
    if ((mode & FILL_LIVE_STACK_FRAMES) == 0)
        return true;

    ROOT_SCOPE(self);
    object_store_int(self, info, KNOWN_OFFSET(LiveStackFrameInfo, mode), MODE_INTERPRETED);
    Handle live = roots_push(self, info);
    return fill_field(self, live, KNOWN_OFFSET(LiveStackFrameInfo, locals), live_locals(self, walk)) &&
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
        else if ((mode & FILL_CLASS_REFS_ONLY) != 0)
            array_store_ref(self, handle_get(frames), end++, class_mirror(method->holder));
        else
            fill_frame_info(self, array_load_ref(self, handle_get(frames), end++), &cursor->walk, mode);
    }
    return end;
}

JNIEXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject stream, jlong mode, jint skipped, jint count,
                                    jint start, jobjectArray frames)
{
    ENTER_VM(env);
    Cursor cursor = {.walk = stack_walk_begin(self)};
    do
        advance(&cursor);
    while (cursor.has_frame && belongs_to_walker(cursor.walk.method->holder));
    for (jint i = 0; i < skipped && cursor.has_frame; i++)
        advance(&cursor);

    int32_t end = fill_batch(self, &cursor, mode, handle_of_jobject(frames), start, count);
    if (error_pending(self))
        return NULL;
    Method *consume = class_declared_method(LOADED_CLASS(AbstractStackWalker), symbol_of("doStackWalk"),
                                            symbol_of("(JIIII)Ljava/lang/Object;"));
    Argument arguments[] = {{.l = handle_of_jobject(stream)},
                            {.j = (intptr_t)&cursor},
                            {.i = skipped},
                            {.i = count},
                            {.i = start},
                            {.i = end}};
    return jni_local(self, slot_object(call_method(self, consume, arguments)));
}

JNIEXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject stream, jlong mode, jlong anchor, jint count,
                                 jint start, jobjectArray frames)
{
    ENTER_VM(env);
    return fill_batch(self, (Cursor *)(intptr_t)anchor, mode, handle_of_jobject(frames), start, count);
}
