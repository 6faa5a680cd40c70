/* runtime/java_thread.c: the life of a java.lang.Thread. It is alive while its `eetop` holds a Thread *. */
#include "runtime/java_thread.h"

#include "core/jdk/thread_fields.h"
#include "core/run_state.h"
#include "core/vm.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "loader/anchors.h"
#include "loader/loader.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/fill.h"
#include "runtime/strings.h"
#include "threads/blocking.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"
#include "threads/status.h"

#include <inttypes.h>
#include <stdio.h>

#define NORMAL_PRIORITY 5
#define SERVICE_PRIORITY 9
#define MAXIMUM_PRIORITY 10
#define GROUP_AND_NAME "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"
#define GROUP_AND_RUNNABLE "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"

static JavaThreadHooks thread_hooks;

/* Guarded by LOCK_THREAD_LIST. */
static JavaThreadCounts counts;

void java_threads_install(const JavaThreadHooks *hooks)
{
    thread_hooks = *hooks;
}

static Handle handle_of_thread(Thread *thread)
{
    return (Handle){&thread->object};
}

static void set_runner(Thread *self, Object *thread_object, Thread *thread)
{
    run_state_store(self, (Thread **)((char *)thread_object + KNOWN_OFFSET(Thread, eetop)), thread);
}

/* ---- Counting */

static void count_in(Thread *thread, bool daemon)
{
    lock_acquire(LOCK_THREAD_LIST);
    thread->counted = true;
    thread->daemon = daemon;
    counts.started++;
    counts.live++;
    counts.daemons += daemon;
    counts.peak = MAX_OF(counts.peak, counts.live);
    lock_release(LOCK_THREAD_LIST);
}

/* `thread` is NULL if it could not start. */
static void count_out(Thread *thread, bool daemon)
{
    lock_acquire(LOCK_THREAD_LIST);
    if (thread != NULL)
        thread->counted = false;
    counts.live--;
    counts.daemons -= daemon;
    bool maybe_last = !daemon && counts.live - counts.daemons <= 1;
    lock_release(LOCK_THREAD_LIST);
    if (maybe_last)
        wake_all(&counts);
}

JavaThreadCounts java_threads_counts(void)
{
    lock_acquire(LOCK_THREAD_LIST);
    JavaThreadCounts now = counts;
    lock_release(LOCK_THREAD_LIST);
    return now;
}

void java_threads_reset_peak(void)
{
    lock_acquire(LOCK_THREAD_LIST);
    counts.peak = counts.live;
    lock_release(LOCK_THREAD_LIST);
}

void java_threads_await_last(Thread *self)
{
    lock_acquire(LOCK_THREAD_LIST);
    while (counts.live - counts.daemons > (self->counted && !self->daemon))
        wait_for_key(self, &counts, LOCK_THREAD_LIST);
    lock_release(LOCK_THREAD_LIST);
    PROBE(last_thread_awaited, self);
}

static void push_if_alive(Thread *thread, void *self)
{
    if (thread->counted)
        roots_push(self, ref_decode(thread->object));
}

Object *java_threads_all(Thread *self)
{
    RootMark mark = roots_mark(self);
    lock_acquire(LOCK_THREAD_LIST);
    threads_each(push_if_alive, self);
    lock_release(LOCK_THREAD_LIST);

    int32_t count = (int32_t)(self->roots_top - mark.top);
    Object *array = known_array_new(self, KNOWN_Thread, count);
    for (int32_t i = 0; array != NULL && i < count; i++)
        array_store_ref(self, array, i, ref_decode(mark.top[i]));
    roots_release(self, mark);
    return array;
}

/* ---- Starting */

void java_thread_bind(Thread *self, Thread *thread, Object *thread_object)
{
    thread->object = ref_encode(thread_object);
    set_runner(self, thread_object, thread);
    status_set(self, thread, STATUS_RUNNABLE);
    count_in(thread, object_load_boolean(self, thread_fields(thread_object), THREAD_FIELD(daemon)));
}

void java_thread_print_name(Thread *self, Text *out, const Object *thread_object)
{
    const Object *name = object_load_ref(self, thread_object, KNOWN_OFFSET(Thread, name));
    const Class *base = LOADED_CLASS(BaseVirtualThread);
    if (name == NULL) /* It is still attaching. */
        return;
    if (string_length(self, name) == 0 && base != NULL && class_is_subtype(object_class(thread_object), base))
        text_printf(out, "VirtualThread[#%" PRId64 "]",
                    object_load_long(self, thread_object, KNOWN_OFFSET(Thread, tid)));
    else
        string_print(self, out, name);
}

void java_thread_name_os_thread(Thread *self)
{
    Text name = {0};
    string_print(self, &name, object_load_ref(self, ref_decode(self->object), KNOWN_OFFSET(Thread, name)));
    os_thread_set_name(text_chars(&name));
    text_release(&name);
}

static void call_run(Thread *self)
{
    /* Thread.stop on a thread that has not started leaves it nothing to do. */
    if (!JDK_HAS_THREAD_STOP ||
        !object_load_boolean(self, ref_decode(self->object), KNOWN_OFFSET(Thread, stillborn)))
        call_virtual_named(self, "run", "()V", (Argument[]){{.l = handle_of_thread(self)}});
}

static void live(Thread *self)
{
    java_thread_name_os_thread(self);
    thread_hooks.begin(self);
    self->task(self);
    java_thread_end(self);
    thread_hooks.end(self);
}

static bool start(Thread *self, Object *object, void (*task)(Thread *child))
{
    int64_t stack_size = object_load_long(self, thread_fields(object), THREAD_FIELD(stackSize));
    Thread *child = thread_create(stack_size > 0 ? (size_t)stack_size : 0);
    if (child != NULL) {
        child->task = task;
        java_thread_bind(self, child, object);
        bool daemon = child->daemon;
        if (thread_start(self, child, live))
            return true;
        count_out(NULL, daemon);
        set_runner(self, object, NULL);
        object_store_int(self, thread_fields(object), THREAD_FIELD(threadStatus), STATUS_NEW);
    }
    throw_new(self, ERROR_OutOfMemoryError,
              "unable to create native thread: possibly out of memory or process/resource limits reached");
    return false;
}

bool java_thread_start(Thread *self, Handle thread_object)
{
    if (thread_of_object(handle_get(thread_object)) != NULL) {
        throw_plain(self, ERROR_IllegalThreadStateException);
        return false;
    }
    return start(self, handle_get(thread_object), call_run);
}

/* ---- Thread objects that the VM makes */

/* Calls a method that Thread itself declares, whatever a subclass does. */
static void call_thread_method(Thread *self, const char *name, const char *descriptor,
                               const Argument *arguments)
{
    Method *method = class_declared_method(LOADED_CLASS(Thread), symbol_of(name), symbol_of(descriptor));
    call_method(self, method, arguments);
}

static Object *main_group(void)
{
    return anchor_get(vm->boot_space, vm->main_thread_group);
}

/* A null `name` lets the library number the thread. */
static bool construct(Thread *self, Handle object, Handle group, const char *name)
{
    Handle string = roots_push(self, name == NULL ? NULL : string_from_c(self, name));
    if (!error_pending(self))
        call_thread_method(self, "<init>", name == NULL ? GROUP_AND_RUNNABLE : GROUP_AND_NAME,
                           (Argument[]){{.l = object}, {.l = group}, {.l = string}});
    return !error_pending(self);
}

/* Later groups do not list their threads, but ask the VM. */
static bool add_to_group(Thread *self, Handle object, Handle group)
{
    if (!JDK_HAS_VIRTUAL_THREADS)
        call_virtual_named(self, "add", "(Ljava/lang/Thread;)V", (Argument[]){{.l = group}, {.l = object}});
    return !error_pending(self);
}

static Object *allocate_thread_object(Thread *self)
{
    Class *klass = known_class(self, KNOWN_Thread);
    return klass == NULL ? NULL : instance_new(self, klass);
}

/* Thread's constructor takes its defaults from the current thread, which here is the one being
 * constructed. */
static bool become_current(Thread *self, Handle group, const char *name, bool daemon)
{
    Object *object = allocate_thread_object(self);
    if (object == NULL)
        return false;
    if (thread_fields(object) != NULL)
        object_store_int(self, thread_fields(object), THREAD_FIELD(priority), NORMAL_PRIORITY);
    self->object = ref_encode(object);
    set_runner(self, object, self);
    if (!construct(self, handle_of_thread(self), group, name))
        return false;
    object_store_boolean(self, thread_fields(ref_decode(self->object)), THREAD_FIELD(daemon), daemon);
    java_thread_bind(self, self, ref_decode(self->object));
    return true;
}

/* The public constructor would ask for the current thread. */
static Object *make_main_group(Thread *self, Class *klass, Handle system, Handle name)
{
    if (JDK_HAS_VIRTUAL_THREADS)
        return instance_construct(
            self, klass, "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V",
            (Argument[]){{0}, {.l = system}, {.l = name}, {.i = MAXIMUM_PRIORITY}, {.i = false}});
    return instance_construct(self, klass, "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
                              (Argument[]){{0}, {.l = NULL_HANDLE}, {.l = system}, {.l = name}});
}

static bool make_first_groups(Thread *self)
{
    Class *klass = known_class(self, KNOWN_ThreadGroup);
    Handle system =
        roots_push(self, klass == NULL ? NULL : instance_construct(self, klass, "()V", (Argument[1]){0}));
    Handle name = roots_push(self, error_pending(self) ? NULL : string_from_c(self, "main"));
    if (error_pending(self))
        return false;

    Object *group = make_main_group(self, klass, system, name);
    vm->main_thread_group = group == NULL ? 0 : anchor_add(self, vm->boot_space, roots_push(self, group));
    return vm->main_thread_group != 0;
}

/* In 17, System.initPhase1 adds this thread to its group. */
bool java_thread_adopt_main(Thread *self)
{
    ROOT_SCOPE(self);
    return make_first_groups(self) && become_current(self, roots_push(self, main_group()), "main", false);
}

bool java_thread_adopt(Thread *self, const char *name, Handle group, bool daemon)
{
    ROOT_SCOPE(self);
    group = roots_push(self, handle_get(group) != NULL ? handle_get(group) : main_group());
    return become_current(self, group, name, daemon) && add_to_group(self, handle_of_thread(self), group);
}

bool java_thread_start_daemon(Thread *self, const char *name, void (*body)(Thread *daemon))
{
    ROOT_SCOPE(self);
    Handle group = roots_push(self, object_load_ref(self, main_group(), KNOWN_OFFSET(ThreadGroup, parent)));
    Handle object = roots_push(self, allocate_thread_object(self));
    if (error_pending(self) || !construct(self, object, group, name) || !add_to_group(self, object, group))
        return false;
    object_store_int(self, thread_fields(handle_get(object)), THREAD_FIELD(priority), SERVICE_PRIORITY);
    object_store_boolean(self, thread_fields(handle_get(object)), THREAD_FIELD(daemon), true);
    return start(self, handle_get(object), body);
}

/* ---- Ending */

static void report_failed_handler(Thread *self)
{
    Object *exception = exception_take(self);
    Text line = {0};
    text_printf(&line, "\nException: ");
    class_print_name(&line, object_class(exception));
    text_printf(&line, " thrown from the UncaughtExceptionHandler in thread \"");
    string_print(self, &line, object_load_ref(self, ref_decode(self->object), KNOWN_OFFSET(Thread, name)));
    fprintf(stderr, "%s\"\n", text_chars(&line));
    text_release(&line);
}

static void dispatch_uncaught_exception(Thread *self)
{
    ROOT_SCOPE(self);
    Handle exception = roots_push(self, exception_take(self));
    call_thread_method(self, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V",
                       (Argument[]){{.l = handle_of_thread(self)}, {.l = exception}});
    if (error_pending(self))
        report_failed_handler(self);
}

/* Thread.exit must run to its end even if Thread.stop lands in it. */
static void call_exit(Thread *self)
{
    for (int attempts = 3; attempts > 0; attempts--) {
        self->asynchronous_exception = 0;
        call_thread_method(self, "exit", "()V", (Argument[]){{.l = handle_of_thread(self)}});
        if (!error_pending(self))
            return;
        error_clear(self);
    }
}

/* Thread.join waits on the Thread's monitor until `eetop` is zero. */
static void terminate(Thread *self)
{
    monitor_enter(self, handle_of_thread(self), 0);
    PROBE(thread_ending, self);
    Object *object = ref_decode(self->object);
    status_set(self, self, STATUS_TERMINATED);
    set_runner(self, object, NULL);
    if (self->counted)
        count_out(self, self->daemon);
    monitor_notify(self, object, true);
    monitor_exit(self, ref_decode(self->object));
}

void java_thread_end(Thread *self)
{
    if (self->counted) {
        if (error_pending(self))
            dispatch_uncaught_exception(self);
        call_exit(self);
    }
    error_clear(self);
    monitors_exit_all(self);
    if (self->object != 0)
        terminate(self);
    heap_retire_thread(self);
}
