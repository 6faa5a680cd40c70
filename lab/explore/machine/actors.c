/* lab/explore/machine/actors.c: the life of a run's threads. Their stacks serve one run after another. */
#include "core/jdk/thread_fields.h"
#include "core/run_state.h"
#include "core/vm.h"
#include "gc/access.h"
#include "gc/side_table.h"
#include "lab/explore/machine/order.h"
#include "lab/lab.h"
#include "loader/loader.h"
#include "natives/jni_entry.h"
#include "runtime/backtrace.h"
#include "runtime/calls.h"
#include "runtime/initialize.h"
#include "threads/monitor.h"
#include "threads/scheduler.h"
#include "threads/status.h"

#define C_STACK_SIZE (2 * MIB)
#define C_STACK_SLACK (256 * KIB)

/* A Java stack has not been used below a run of zeroes this long. */
#define UNUSED_STACK_BYTES 1024

static struct {
    Class *klass;
    Method *method;
    Ref arguments;
} entry;

static Method *thread_exit, *thread_run;

void actors_set_entry(Class *klass, Method *method, Ref arguments)
{
    entry.klass = klass;
    entry.method = method;
    entry.arguments = arguments;
    thread_exit = class_declared_method(LOADED_CLASS(Thread), symbol_of("exit"), symbol_of("()V"));
    thread_run = class_declared_method(LOADED_CLASS(Thread), symbol_of("run"), symbol_of("()V"));
}

Actor *actor_of_object(const Object *thread_object)
{
    const Thread *thread = thread_of_object(thread_object);
    return thread == NULL || thread->stamp == 0 ? NULL : machine.actors[thread->stamp - 1];
}

static void set_alive(Thread *self, Thread *thread, bool alive)
{
    Thread **runner = (Thread **)((char *)ref_decode(thread->object) + KNOWN_OFFSET(Thread, eetop));
    run_state_store(self, runner, alive ? thread : NULL);
    status_set(self, thread, alive ? STATUS_RUNNABLE : STATUS_TERMINATED);
}

/* ---- Ending */

static __attribute__((noreturn)) void end_with_exception(Thread *self)
{
    Object *exception = exception_take(self);
    machine.run.exception = ref_encode(exception);
    throwable_print(self, &machine.run.message, exception);
    scheduler_end(VERDICT_EXCEPTION, "%s", "");
}

/* The threads that are left may still run before the process is gone. */
void actors_exit(Actor *actor, int status)
{
    for (unsigned i = 0; i < machine.run.thread_count; i++) {
        if (i != actor->index && !machine.actors[i]->has_ended) {
            spin_note_change(&actor->spin);
            scheduler_point(actor, EVENT_EXIT, 0, 0, 0);
            break;
        }
    }
    machine.run.exit_status = status;
    scheduler_end(status == 0 ? VERDICT_PASSED : VERDICT_EXIT, "it exits with status %d", status);
}

static bool program_goes_on(void)
{
    for (unsigned i = 0; i < machine.run.thread_count; i++) {
        if (!machine.actors[i]->has_ended && !machine.run.threads[i].is_daemon)
            return true;
    }
    return false;
}

/* The VM has waited for these threads, as a join does. */
static void acquire_ended_threads(Actor *actor)
{
    for (unsigned i = 0; i < machine.run.thread_count; i++) {
        const RunThread *thread = &machine.run.threads[i];
        if (i != actor->index && !thread->is_daemon)
            order_acquire(actor, cell_of(ref_decode(thread->object), sizeof(uint32_t))->channel);
    }
}

static void run_shutdown_hooks(Thread *self)
{
    static const Symbol *hooks;
    if (hooks == NULL)
        hooks = symbol_of("java/lang/ApplicationShutdownHooks");
    if (class_find_loaded(loader_boot(), hooks) != NULL)
        call_static_named(self, "java/lang/Shutdown", "shutdown", "()V", NULL);
}

static __attribute__((noreturn)) void end(Actor *actor)
{
    Thread *self = actor->thread;
    if (error_pending(self))
        end_with_exception(self);
    call_method(self, thread_exit, &(Argument){.l = {&self->object}});
    error_clear(self);
    monitors_exit_all(self);

    spin_note_change(&actor->spin);
    if (!machine_is_solo()) {
        scheduler_point(actor, EVENT_END, location_of(self->object, PART_LIFE), 0, 0);
        order_release(actor, &cell_of(ref_decode(self->object), sizeof(uint32_t))->channel);
        waiting_announce_end(actor);
    }
    set_alive(self, self, false);
    actor->has_ended = true;
    if (program_goes_on() || machine.is_shutting_down)
        scheduler_leave(actor);

    machine.is_shutting_down = true;
    acquire_ended_threads(actor);
    run_shutdown_hooks(self);
    actors_exit(actor, 0);
}

/* ---- Starting */

static void call_entry(Thread *self)
{
    Argument arguments[] = {{0}, {.l = {&entry.arguments}}};
    bool is_static = (entry.method->access & ACC_STATIC) != 0;
    if (is_static)
        class_initialize(self, entry.klass);
    else
        arguments[0].l = roots_push(self, instance_construct(self, entry.klass, "()V", (Argument[1]){0}));
    if (!error_pending(self))
        call_method(self, entry.method, &arguments[is_static]);
}

static void live(void)
{
    Actor *actor = machine.actor;
    Thread *self = actor->thread;
    if (actor->index == 0) {
        set_alive(self, self, true);
        scheduler_begin_main(actor);
        call_entry(self);
    } else {
        call_virtual(self, thread_run, &(Argument){.l = {&self->object}});
    }
    end(actor);
}

static Actor *actor_create(ThreadIndex index)
{
    Actor *actor = native_allocate(sizeof(Actor));
    actor->index = index;
    actor->c_stack = side_table_create(C_STACK_SIZE);
    actor->thread = thread_create(0);
    if (actor->thread == NULL)
        scheduler_end(VERDICT_UNSUPPORTED, "there is no memory for the stack of thread number %u", index);
    actor->thread->stamp = index + 1U;
    actor->thread->c_stack_low = actor->c_stack + C_STACK_SLACK;
    jni_thread_begin(actor->thread);
    return actor;
}

static void zero_used_stack(Thread *thread)
{
    static const char zeroes[UNUSED_STACK_BYTES];
    char *low = thread->stack_base;
    while (low >= thread->stack_low && memcmp(low - sizeof zeroes, zeroes, sizeof zeroes) != 0)
        low -= sizeof zeroes;
    memset(low, 0, (size_t)(thread->stack_base - low));
}

/* The last run may have left it anywhere. */
static void rewind_thread(Actor *actor)
{
    Thread *thread = actor->thread;
    if (actor->native_depth != 0) {
        jni_thread_end(thread);
        jni_thread_begin(thread);
        actor->native_depth = 0;
    }
    zero_used_stack(thread);
    thread_rewind(thread);
    if (thread->lab != NULL)
        thread->lab->locks = 0;
}

static Actor *admit(Actor *parent, Object *object)
{
    Run *run = &machine.run;
    if (run->thread_count == RUN_THREAD_LIMIT)
        scheduler_end(VERDICT_UNSUPPORTED, "one schedule starts more than %d threads", RUN_THREAD_LIMIT);
    ThreadIndex index = (ThreadIndex)run->thread_count++;
    if (machine.actors[index] == NULL)
        machine.actors[index] = actor_create(index);
    Actor *actor = machine.actors[index];
    rewind_thread(actor);
    memset(&actor->children, 0, offsetof(Actor, spin) - offsetof(Actor, children));
    actor->deadline = WAIT_FOREVER;
    spin_note_change(&actor->spin);
    context_prepare(&actor->context, actor->c_stack, C_STACK_SIZE, live);

    Thread *thread = actor->thread;
    thread->object = ref_encode(object);
    run->threads[index] = (RunThread){
        .is_daemon = object_load_boolean(thread, thread_fields(object), THREAD_FIELD(daemon)),
        .parent = parent == NULL ? NO_THREAD : parent->index,
        .name = parent == NULL ? 1 : hash_mix(hash_mix(run_thread_of(parent)->name, 0), ++parent->children),
        .object = thread->object,
        .thread = thread,
    };
    thread_seed_hashes(thread, run->threads[index].name);
    order_start(parent, actor);
    scheduler_admit(actor);
    return actor;
}

Actor *actors_prepare_main(void)
{
    machine.is_shutting_down = false;
    return admit(NULL, ref_decode(machine.driver->object));
}

/* A thread that hoisted work starts is one of the JDK's services. Like the others, it never runs. */
static void start_service(Thread *self, Object *object)
{
    Thread *service = thread_create(0);
    if (service == NULL)
        scheduler_end(VERDICT_UNSUPPORTED, "there is no memory for the stack of a service thread");
    service->object = ref_encode(object);
    set_alive(self, service, true);
}

void actors_start(Thread *self, Object *object)
{
    Actor *parent = machine.actor;
    if (parent == NULL) {
        start_service(self, object);
        return;
    }
    if (machine_is_solo())
        waiting_trace_early_locks(parent, ref_encode(object));
    Actor *child = admit(parent, object);
    set_alive(self, child->thread, true);
    Event *event = scheduler_trace(parent, EVENT_START, location_of(ref_encode(object), PART_LIFE), 0);
    event->value.i = child->index;
    if (machine.detailed)
        lab_thread(child->thread)->started = event->site;
    spin_note_change(&parent->spin);
    machine_publish(self->tlab_top);
}
