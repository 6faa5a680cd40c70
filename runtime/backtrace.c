/* runtime/backtrace.c: the stack trace that a Throwable keeps.
 *
 * It is an int[]: a flag, then each frame's method and bci. If some of the methods could be unloaded, it is
 * an Object[] instead, of that array and then their classes. */
#include "runtime/backtrace.h"

#include "core/options.h"
#include "runtime/fill.h"
#include "runtime/interpreter/code.h"
#include "runtime/stack_walk.h"
#include "runtime/strings.h"

#define RESERVED_DEPTH 256
#define USUAL_DEPTH 128

typedef struct Trace {
    int32_t hides_top;
    struct PackedFrame {
        uint32_t method;
        int32_t bci;
    } frames[];
} Trace;

static int32_t ints_for(size_t depth)
{
    return (int32_t)((sizeof(Trace) + sizeof(struct PackedFrame) * depth) / sizeof(int32_t));
}

static const Class *holder_of(const struct PackedFrame *frame)
{
    return ((const Method *)metadata_at(frame->method))->holder;
}

static bool is_unloadable(const Class *klass)
{
    return (klass->traits & CLASS_UNLOADABLE) != 0;
}

/* The trace starts where the Throwable was made, so its fillInStackTrace and its constructors are
 * left out. */
static bool skip_construction(StackWalk *walk, const Class *throwable)
{
    bool more = stack_walk_next(walk);
    while (more && symbol_is(walk->method->name, "fillInStackTrace") &&
           class_is_subtype(throwable, walk->method->holder))
        more = stack_walk_next(walk);
    while (more && (walk->method->traits & METHOD_CONSTRUCTOR) != 0 &&
           class_is_subtype(throwable, walk->method->holder))
        more = stack_walk_next(walk);
    return more;
}

/* Writes at most `room` frames, and returns how many the trace has. */
static size_t record_frames(Thread *self, const Class *throwable, Trace *trace, size_t room)
{
    size_t depth = 0,
           limit = options.MaxJavaStackTraceDepth != 0 ? options.MaxJavaStackTraceDepth : INT32_MAX / 4;
    StackWalk walk = stack_walk_begin(self);
    trace->hides_top = false;
    if (!options.StackTraceInThrowable)
        return 0;
    for (bool more = skip_construction(&walk, throwable); more && depth < limit;
         more = stack_walk_next(&walk)) {
        if ((walk.method->traits & METHOD_HIDDEN) != 0 && !options.ShowHiddenFrames) {
            trace->hides_top |= depth == 0;
            continue;
        }
        if (depth < room)
            trace->frames[depth] = (struct PackedFrame){metadata_offset(walk.method), walk.bci};
        depth++;
    }
    return depth;
}

static void set_backtrace(Thread *self, Object *throwable, const Object *backtrace, size_t depth)
{
    object_store_ref(self, throwable, KNOWN_OFFSET(Throwable, backtrace), backtrace);
    object_store_int(self, throwable, KNOWN_OFFSET(Throwable, depth), (int32_t)depth);
    object_store_ref(self, throwable, KNOWN_OFFSET(Throwable, stackTrace), NULL);
}

static Object *with_unloadable_classes(Thread *self, Object *ints, size_t depth)
{
    int32_t count = 0;
    for (size_t index = 0; index < depth; index++)
        count += is_unloadable(holder_of(&((const Trace *)array_data(ints))->frames[index]));
    if (count == 0)
        return ints;

    ROOT_SCOPE(self);
    Handle frames = roots_push(self, ints);
    Object *both = array_new(self, vm->known.arrays[TYPE_REFERENCE], count + 1);
    if (both == NULL)
        return NULL;
    array_store_ref(self, both, 0, handle_get(frames));
    const Trace *trace = array_data(handle_get(frames));
    for (size_t index = 0; index < depth; index++) {
        if (is_unloadable(holder_of(&trace->frames[index])))
            array_store_ref(self, both, count--, class_mirror(holder_of(&trace->frames[index])));
    }
    return both;
}

void throwable_fill_backtrace(Thread *self, Handle throwable)
{
    const Class *klass = object_class(handle_get(throwable));
    int32_t buffer[1 + 2 * USUAL_DEPTH];
    size_t depth = record_frames(self, klass, (Trace *)buffer, USUAL_DEPTH);
    Object *backtrace = array_new(self, vm->known.arrays[TYPE_INT], ints_for(depth));
    if (backtrace != NULL) {
        if (depth <= USUAL_DEPTH)
            memcpy(array_data(backtrace), buffer, sizeof(int32_t) * (size_t)ints_for(depth));
        else
            record_frames(self, klass, array_data(backtrace), depth);
        backtrace = with_unloadable_classes(self, backtrace, depth);
    }
    error_clear(self);
    set_backtrace(self, handle_get(throwable), backtrace, backtrace == NULL ? 0 : depth);
}

bool throwable_reserve_backtrace(Thread *self, Handle throwable)
{
    return fill_field(self, throwable, KNOWN_OFFSET(Throwable, backtrace),
                      array_new(self, vm->known.arrays[TYPE_INT], ints_for(RESERVED_DEPTH)));
}

void throwable_fill_reserved_backtrace(Thread *self, Object *throwable)
{
    Object *backtrace = object_load_ref(self, throwable, KNOWN_OFFSET(Throwable, backtrace));
    Trace *trace = array_data(backtrace);
    size_t found = record_frames(self, object_class(throwable), trace, RESERVED_DEPTH), depth = 0;
    /* There is no memory for keeping classes loaded, so the trace ends at the first that might not stay. */
    while (depth < MIN_OF(found, RESERVED_DEPTH) && !is_unloadable(holder_of(&trace->frames[depth])))
        depth++;
    set_backtrace(self, throwable, backtrace, depth);
}

static const Trace *trace_of(Thread *self, const Object *backtrace)
{
    bool has_classes = object_class(backtrace)->element_type == TYPE_REFERENCE;
    return array_data(has_classes ? array_load_ref(self, backtrace, 0) : backtrace);
}

TraceFrame backtrace_frame(Thread *self, const Object *backtrace, int32_t index)
{
    const struct PackedFrame *frame = &trace_of(self, backtrace)->frames[index];
    return (TraceFrame){metadata_at(frame->method), frame->bci};
}

bool backtrace_hides_top(Thread *self, const Object *backtrace)
{
    return trace_of(self, backtrace)->hides_top != 0;
}

void throwable_print(Thread *self, Text *out, const Object *throwable)
{
    class_print_name(out, object_class(throwable));
    const Object *message = object_load_ref(self, throwable, KNOWN_OFFSET(Throwable, detailMessage));
    if (message != NULL) {
        text_printf(out, ": ");
        string_print(self, out, message);
    }
}
