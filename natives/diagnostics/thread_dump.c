/* natives/diagnostics/thread_dump.c: threads' stacks, locks and deadlocks as text. */
#include "natives/diagnostics/thread_dump.h"

#include "core/jdk/thread_fields.h"
#include "core/options.h"
#include "core/output.h"
#include "gc/access.h"
#include "gc/statistics.h"
#include "loader/modules.h"
#include "natives/jni/globals.h"
#include "natives/management/census.h"
#include "runtime/continuations/stack_view.h"
#include "runtime/stack_walk.h"
#include "runtime/strings.h"
#include "threads/safepoint.h"
#include "threads/status.h"

#include <inttypes.h>
#include <time.h>

#define ADDRESS "0x%016" PRIxPTR

void print_module_of(Text *out, const Class *klass, const char *before, const char *after)
{
    const Symbol *name = class_module_name(klass);
    const Symbol *version = class_module_version(klass);
    if (name != NULL)
        text_printf(out, "%s%s%s%s%s", before, name->text, version == NULL ? "" : "@",
                    version == NULL ? "" : version->text, after);
}

void print_frame_line(Text *out, const Method *method, int32_t bci)
{
    const Class *holder = method->holder;
    text_printf(out, "\tat ");
    class_print_name(out, holder);
    text_printf(out, ".%s(", method->name->text);
    print_module_of(out, holder, "", "/");

    int line = method->bytecode == NULL || bci < 0 ? -1 : method_line_number(method, bci);
    if ((method->access & ACC_NATIVE) != 0)
        text_printf(out, "Native Method)\n");
    else if (holder->source_file == NULL)
        text_printf(out, "Unknown Source)\n");
    else if (line < 0)
        text_printf(out, "%s)\n", holder->source_file->text);
    else
        text_printf(out, "%s:%d)\n", holder->source_file->text, line);
}

/* Appends "a java.lang.Object". */
static void print_kind(Text *out, const Object *object)
{
    text_printf(out, "a ");
    class_print_name(out, object_class(object));
    if (object_class(object)->shape == SHAPE_MIRROR) {
        text_printf(out, " for ");
        class_print_name(out, mirror_class(object));
    }
}

static void print_lock(Text *out, const char *relation, const Object *object)
{
    text_printf(out, "\t- %s<" ADDRESS "> (", relation, (uintptr_t)object);
    print_kind(out, object);
    text_printf(out, ")\n");
}

static void print_wait(Text *out, const ThreadSnapshot *snapshot)
{
    const Object *blocker = handle_get(snapshot->blocker);
    if (blocker == NULL)
        return;
    if (status_is_parked(snapshot->status))
        print_lock(out, "parking to wait for  ", blocker);
    else if (snapshot->status != STATUS_BLOCKED)
        print_lock(out, "waiting on ", blocker);
    else if (snapshot->frames.items[0].method->holder == LOADED_CLASS(Object))
        print_lock(out, "waiting to re-lock in wait() ", blocker);
    else
        print_lock(out, "waiting to lock ", blocker);
}

static void print_stack(Census *census, Text *out, const Thread *thread)
{
    ROOT_SCOPE(census->self);
    int32_t limit = options.MaxJavaStackTraceDepth == 0 ? -1 : (int32_t)options.MaxJavaStackTraceDepth;
    ThreadSnapshot snapshot = snapshot_take(census, thread, (SnapshotRequest){limit, .monitors = true});
    size_t next = 0;
    for (int32_t depth = 0; depth < (int32_t)snapshot.frames.count; depth++) {
        print_frame_line(out, snapshot.frames.items[depth].method, snapshot.frames.items[depth].bci);
        if (depth == 0)
            print_wait(out, &snapshot);
        for (; next < snapshot.monitors.count && snapshot.monitors.items[next].depth <= depth; next++) {
            if (snapshot.monitors.items[next].depth == depth)
                print_lock(out, "locked ", handle_get(snapshot.monitors.items[next].object));
        }
    }
    snapshot_release(&snapshot);
}

void thread_dump_frames(Thread *self, Text *out)
{
    for (StackWalk walk = stack_walk_begin(self); stack_walk_next(&walk);)
        print_frame_line(out, walk.method, walk.bci);
}

static void print_name(Thread *self, Text *out, const Object *thread_object)
{
    const Object *name = object_load_ref(self, thread_object, KNOWN_OFFSET(Thread, name));
    text_printf(out, "\"");
    if (name != NULL) /* A thread that is attaching has none yet. */
        string_print(self, out, name);
    text_printf(out, "\"");
}

typedef struct StatusWords {
    const char *activity, *state;
} StatusWords;

static StatusWords status_words(ThreadStatus status)
{
    switch (status) {
    case STATUS_SLEEPING:
        return (StatusWords){"waiting on condition", "TIMED_WAITING (sleeping)"};
    case STATUS_IN_OBJECT_WAIT:
        return (StatusWords){"in Object.wait()", "WAITING (on object monitor)"};
    case STATUS_IN_OBJECT_WAIT_TIMED:
        return (StatusWords){"in Object.wait()", "TIMED_WAITING (on object monitor)"};
    case STATUS_PARKED:
        return (StatusWords){"waiting on condition", "WAITING (parking)"};
    case STATUS_PARKED_TIMED:
        return (StatusWords){"waiting on condition", "TIMED_WAITING (parking)"};
    case STATUS_BLOCKED:
        return (StatusWords){"waiting for monitor entry", "BLOCKED (on object monitor)"};
    case STATUS_TERMINATED:
        return (StatusWords){"runnable", "TERMINATED"};
    default:
        return (StatusWords){"runnable", "RUNNABLE"};
    }
}

static void print_virtual_thread(Thread *self, Text *out, const char *relation, const Thread *carrier)
{
    text_printf(out, "   %s virtual thread #%" PRId64 "\n", relation,
                object_load_long(self, ref_decode(thread_current(carrier)), KNOWN_OFFSET(Thread, tid)));
}

static void print_heading(Thread *self, Text *out, const Thread *thread)
{
    const Object *object = ref_decode(thread->object);
    StatusWords words = status_words(thread->status);
    print_name(self, out, object);
    text_printf(out, " #%" PRId64 "%s prio=%d os_prio=0 cpu=%.2fms",
                object_load_long(self, object, KNOWN_OFFSET(Thread, tid)),
                object_load_boolean(self, thread_fields(object), THREAD_FIELD(daemon)) ? " daemon" : "",
                object_load_int(self, thread_fields(object), THREAD_FIELD(priority)),
                (double)MAX_OF(thread_cpu_nanos(thread, false), 0) / NANOS_PER_MILLI);
    text_printf(out, " tid=" ADDRESS " nid=0x%x %s  [" ADDRESS "]\n", (uintptr_t)thread,
                (unsigned)thread->os.id, words.activity, (uintptr_t)thread->frame);
    if (thread->mounted == 0)
        text_printf(out, "   java.lang.Thread.State: %s\n", words.state);
    else
        print_virtual_thread(self, out, "Carrying", thread);
}

static void print_stacks(Census *census, Text *out, const Thread *thread)
{
    StackView view;
    stack_view_platform(&view, thread);
    print_stack(census, out, &view.thread);
    if (thread->virtual_mount != NULL) {
        print_virtual_thread(census->self, out, "Mounted", thread);
        stack_view_mounted(&view, thread);
        print_stack(census, out, &view.thread);
    }
}

static void print_synchronizers(Census *census, Text *out, const Thread *thread)
{
    ROOT_SCOPE(census->self);
    ThreadSnapshot snapshot = snapshot_take(census, thread, (SnapshotRequest){.synchronizers = true});
    text_printf(out, "   Locked ownable synchronizers:\n");
    for (size_t i = 0; i < snapshot.synchronizers.count; i++)
        print_lock(out, "", handle_get(snapshot.synchronizers.items[i]));
    text_printf(out, "%s\n", snapshot.synchronizers.count == 0 ? "\t- None\n" : "");
    snapshot_release(&snapshot);
}

static void print_threads(Census *census, Text *out, bool with_synchronizers)
{
    for (size_t i = 0; i < census->threads.count; i++) {
        const Thread *thread = census->threads.items[i].value;
        print_heading(census->self, out, thread);
        print_stacks(census, out, thread);
        text_printf(out, "\n");
        if (with_synchronizers)
            print_synchronizers(census, out, thread);
    }
}

static void print_deadlock(Census *census, Text *out, const Deadlock *deadlock)
{
    text_printf(out, "\nFound one Java-level deadlock:\n=============================\n");
    for (size_t i = 0; i < deadlock->count; i++) {
        const Thread *thread = deadlock->items[i];
        const Object *lock = census_blocker(census, thread);
        print_name(census->self, out, ref_decode(thread->object));
        if (status_is_parked(thread->status))
            text_printf(out, ":\n  waiting for ownable synchronizer " ADDRESS ", (", (uintptr_t)lock);
        else
            text_printf(out, ":\n  waiting to lock monitor " ADDRESS " (object " ADDRESS ", ",
                        (uintptr_t)lock, (uintptr_t)lock);
        print_kind(out, lock);
        text_printf(out, "),\n  which is held by ");
        print_name(census->self, out, census_blocker_owner(census, thread));
        text_printf(out, "\n\n");
    }
    text_printf(out, "Java stack information for the threads listed above:\n"
                     "===================================================\n");
    for (size_t i = 0; i < deadlock->count; i++) {
        print_name(census->self, out, ref_decode(deadlock->items[i]->object));
        text_printf(out, ":\n");
        print_stack(census, out, deadlock->items[i]);
    }
}

static void print_deadlocks(Census *census, Text *out)
{
    Deadlocks deadlocks = deadlocks_find(census, false);
    for (size_t i = 0; i < deadlocks.count; i++)
        print_deadlock(census, out, &deadlocks.items[i]);
    if (deadlocks.count > 0)
        text_printf(out, "\nFound %zu deadlock%s.\n\n", deadlocks.count, deadlocks.count == 1 ? "" : "s");
    deadlocks_release(&deadlocks);
}

void thread_dump(Thread *self, Text *out, bool with_synchronizers)
{
    char date[32];
    time_t now = clock_wall_nanos() / NANOS_PER_SECOND;
    struct tm parts;
    strftime(date, sizeof date, "%F %T", localtime_r(&now, &parts));
    text_printf(out, "%s\nFull thread dump %s (%s %s):\n\n", date, options_property("java.vm.name"),
                options_property("java.vm.version"), options_property("java.vm.info"));

    world_stop(self, "PrintThreads");
    Census census = census_take(self);
    print_threads(&census, out, with_synchronizers);
    text_printf(out, "JNI global refs: %zu, weak refs: %zu\n\n", jni_global_count(false),
                jni_global_count(true));
    print_deadlocks(&census, out);
    census_release(&census);
    world_resume(self);
}

void thread_dump_to_output(Thread *self)
{
    Text dump = {0};
    thread_dump(self, &dump, options.PrintConcurrentLocks);
    text_printf(&dump, "Heap\n");
    heap_print(&dump);
    safe_state_enter(self); /* The output may be a pipe that is full. */
    output_printf(output_stream(), "%s\n", text_chars(&dump));
    safe_state_leave(self);
    text_release(&dump);
}
