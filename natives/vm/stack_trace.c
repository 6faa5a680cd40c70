/* natives/vm/stack_trace.c: StackTraceElements for Throwables, StackWalker and Thread.getStackTrace. */
#include "natives/vm/stack_trace.h"

#include "core/options.h"
#include "loader/modules.h"
#include "natives/jni_entry.h"
#include "natives/reflect/classes.h"
#include "runtime/continuations/stack_view.h"
#include "runtime/fill.h"
#include "runtime/intern.h"
#include "runtime/stack_walk.h"

#include <stdlib.h>

#define NATIVE_LINE_NUMBER (-2)
#define ELEMENT(field) KNOWN_OFFSET(StackTraceElement, field)

static Object *intern_or_null(Thread *self, const Symbol *text)
{
    return text == NULL ? NULL : intern_symbol(self, text);
}

static Object *loader_name(Thread *self, const Class *klass)
{
    const Object *loader = class_loader_object(klass);
    return loader == NULL ? NULL : object_load_ref(self, loader, KNOWN_OFFSET(ClassLoader, name));
}

/* Returns false with an exception pending. May GC. */
static bool fill_trace_element(Thread *self, Handle element, TraceFrame frame)
{
    const Method *method = frame.method;
    const Class *klass = method->holder;
    int line =
        (method->access & ACC_NATIVE) != 0 ? NATIVE_LINE_NUMBER : method_line_number(method, frame.bci);
    object_store_int(self, handle_get(element), ELEMENT(lineNumber), line);
    return fill_field(self, element, ELEMENT(declaringClassObject), class_mirror(klass)) &&
           fill_field(self, element, ELEMENT(classLoaderName), loader_name(self, klass)) &&
           fill_field(self, element, ELEMENT(declaringClass), class_name_string(self, klass)) &&
           fill_field(self, element, ELEMENT(methodName), intern_symbol(self, method->name)) &&
           fill_field(self, element, ELEMENT(fileName), intern_or_null(self, klass->source_file)) &&
           fill_field(self, element, ELEMENT(moduleName), intern_or_null(self, class_module_name(klass))) &&
           fill_field(self, element, ELEMENT(moduleVersion),
                      intern_or_null(self, class_module_version(klass)));
}

/* Pushes a handle to the mirror of `klass` unless there is one, since many threads may share it. No GC. */
static void keep_loaded(Thread *self, const Class *klass)
{
    if ((klass->traits & CLASS_UNLOADABLE) == 0)
        return;
    for (const Ref *root = self->roots_top; root > self->roots; root--) {
        if (root[-1] == klass->mirror)
            return;
    }
    roots_push(self, class_mirror(klass));
}

void stack_trace_capture(Thread *self, const Thread *thread, int32_t max_depth, TraceFrames *out)
{
    StackWalk walk = stack_walk_begin(thread);
    for (int32_t depth = 0; depth != max_depth && stack_walk_next(&walk); depth++) {
        vector_push(out, (TraceFrame){walk.method, walk.bci});
        keep_loaded(self, walk.method->holder);
    }
}

Object *stack_trace_new(Thread *self, const TraceFrame *frames, size_t count)
{
    ROOT_SCOPE(self);
    Handle elements = roots_push(self, known_array_new(self, KNOWN_StackTraceElement, (int32_t)count));
    Handle element = roots_push(self, NULL);
    for (size_t i = 0; i < count && !error_pending(self); i++) {
        handle_set(element, known_instance_new(self, KNOWN_StackTraceElement));
        if (fill_element(self, elements, (int32_t)i, handle_get(element)))
            fill_trace_element(self, element, frames[i]);
    }
    return error_pending(self) ? NULL : handle_get(elements);
}

/* In 17 `source` is the Throwable, and there is no `depth`. */
JNIEXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements, jobject source, jint depth)
{
    ENTER_VM(env);
    Handle backtrace = roots_push(self, jobject_get(source));
    if (!JDK_PASSES_BACKTRACE) {
        handle_set(backtrace, object_load_ref(self, jobject_get(source), KNOWN_OFFSET(Throwable, backtrace)));
        depth = object_load_int(self, jobject_get(source), KNOWN_OFFSET(Throwable, depth));
    }
    if (array_length(jobject_get(elements)) != depth) {
        throw_plain(self, ERROR_IndexOutOfBoundsException);
        return;
    }
    Handle element = roots_push(self, NULL);
    for (int32_t i = 0; i < depth; i++) {
        handle_set(element, array_load_ref(self, jobject_get(elements), i));
        if (!fill_trace_element(self, element, backtrace_frame(self, handle_get(backtrace), i)))
            return;
    }
}

JNIEXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame_info)
{
    ENTER_VM(env);
    const Object *info = jobject_get(frame_info);
    TraceFrame frame = {
        .method = frame_info_method(self, info),
        .bci = object_load_int(self, info, KNOWN_OFFSET(StackFrameInfo, bci)),
    };
    fill_trace_element(self, handle_of_jobject(element), frame);
}

static int32_t trace_depth_limit(void)
{
    return options.MaxJavaStackTraceDepth == 0 ? -1 : (int32_t)options.MaxJavaStackTraceDepth;
}

bool stack_trace_shows(const Method *method)
{
    return options.ShowHiddenFrames || (method->traits & METHOD_HIDDEN) == 0;
}

Object *stack_trace_of_shown(Thread *self, TraceFrames *frames)
{
    size_t shown = 0;
    for (size_t i = 0; i < frames->count; i++) {
        if (stack_trace_shows(frames->items[i].method))
            frames->items[shown++] = frames->items[i];
    }
    frames->count = shown;
    return stack_trace_new(self, frames->items, shown);
}

/* Returns false if the thread is a platform thread that is not alive. The world must be stopped. No GC. */
static bool capture_thread(Thread *self, const Object *thread_object, TraceFrames *out)
{
    StackView view;
    if (thread_object_is_virtual(thread_object))
        stack_view_virtual(&view, thread_object);
    else if (thread_of_object(thread_object) != NULL)
        stack_view_platform(&view, thread_of_object(thread_object));
    else
        return false;
    stack_trace_capture(self, &view.thread, trace_depth_limit(), out);
    stack_view_release(&view);
    return true;
}

/* Returns null if the thread is not alive. */
JNIEXPORT jobject JVM_GetStackTrace(JNIEnv *env, jobject thread_object)
{
    ENTER_VM(env);
    TraceFrames frames = {0};
    world_stop(self, "GetStackTrace");
    bool is_alive = capture_thread(self, jobject_get(thread_object), &frames);
    world_resume(self);
    Object *trace = is_alive ? stack_trace_of_shown(self, &frames) : NULL;
    free(frames.items);
    return jni_local(self, trace);
}

/* Returns a StackTraceElement[] for each thread, all taken at one moment; an empty one if it is not alive. */
JNIEXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, jclass thread_class, jobjectArray threads)
{
    ENTER_VM(env);
    int32_t count = array_length(jobject_get(threads));
    Class *element_class = known_class(self, KNOWN_StackTraceElement);
    Class *trace_class = element_class == NULL ? NULL : class_array_of(self, element_class);
    Class *result_class = trace_class == NULL ? NULL : class_array_of(self, trace_class);
    Handle traces = roots_push(self, result_class == NULL ? NULL : array_new(self, result_class, count));
    if (error_pending(self))
        return NULL;

    TraceFrames *stacks = native_allocate(sizeof(TraceFrames) * ((size_t)count + 1));
    world_stop(self, "ThreadDump");
    for (int32_t i = 0; i < count; i++)
        capture_thread(self, array_load_ref(self, jobject_get(threads), i), &stacks[i]);
    world_resume(self);

    for (int32_t i = 0; i < count; i++) {
        if (!error_pending(self))
            fill_element(self, traces, i, stack_trace_new(self, stacks[i].items, stacks[i].count));
        free(stacks[i].items);
    }
    free(stacks);
    return error_pending(self) ? NULL : jni_local(self, handle_get(traces));
}
