/* lab/lab.c: starting the tools, and passing on the events that more than one of them listens to. */
#include "lab/lab.h"

#include "core/options.h"
#include "core/prefix.h"
#include "core/probes.h"
#include "lab/locks/locks.h"
#include "lab/race/race.h"
#include "lab/report/report.h"
#include "lab/virtual_threads.h"
#include "loader/modules.h"

#include <stdlib.h>

bool lab_started;

bool lab_is_jdk_class(const Class *klass)
{
    if (loader_is_privileged(klass->space->loader) || (klass->traits & CLASS_REFLECTION_ACCESSOR) != 0)
        return true;
    const Symbol *module = class_module_name(klass);
    return module != NULL && starts_with(module->text, "jdk.");
}

/* The user's code may begin with an initialiser. A tool of the JDK has none, and begins with its `main`; but
 * the source launcher's `main` only compiles the user's. */
static void notice_first_call(Thread *self, const Method *method)
{
    bool is_main = symbol_is(method->name, "main") &&
                   !symbol_is(method->holder->name, "com/sun/tools/javac/launcher/Main");
    if (!lab_has_started() && !options.DumpSharedSpaces && (is_main || !lab_is_jdk_class(method->holder)))
        store_release(&lab_started, true);
}

LabThread *lab_thread_create(Thread *thread)
{
    return thread->lab = native_allocate(sizeof(LabThread));
}

static void monitor_entered(Thread *self, Object *object)
{
    if (options.race)
        race_monitor_entered(self, object);
    locks_monitor_entered(self, object);
}

static void monitor_exiting(Thread *self, Object *object)
{
    if (options.race)
        race_monitor_exiting(self, object);
    locks_monitor_exiting(self, object);
}

static void thread_starting(Thread *self, Thread *child)
{
    lab_thread(child)->started = lab_has_started() ? site_here(self) : 0;
    if (options.race)
        race_thread_starting(self, child);
    locks_thread_starting(self, child);
}

static void thread_ending(Thread *self)
{
    lab_thread(self)->has_ended = true;
    if (options.race)
        race_thread_ending(self);
    locks_thread_ending(self);
}

/* A thread that the OS refused to start comes here without ending. */
static void thread_destroyed(Thread *thread)
{
    if (thread->lab == NULL)
        return;
    if (thread->lab->race != NULL)
        lane_end(thread);
    locks_thread_destroyed(thread);
    free(thread->lab);
    thread->lab = NULL;
}

static bool watches_returns(const Method *method)
{
    return virtual_threads_watch_returns(method) || locks_watch_returns(method);
}

static void method_returning(Thread *self, Method *method, Slot *arguments, Slot result)
{
    if (!virtual_threads_method_returning(self, method, arguments, result))
        locks_method_returning(self, method, arguments, result);
}

static void polled(Thread *self)
{
    if (options.race)
        shadows_collect_if_wanted(self);
    if (options.lock_order)
        locks_collect_if_wanted(self);
}

static void install_race_detector(void)
{
    shadows_create();
    probes.access = race_access;
    probes.watches_access = race_watches_access;
    probes.fence = race_fence;
    probes.last_thread_awaited = race_last_thread_awaited;
    probes.class_state_changing = race_class_state_changing;
    probes.watches_class = race_watches_class;
    probes.class_used = race_class_used;
    probes.collected = race_collected;
    compiler_probes.unstamped_read = race_unstamped_read;
    compiler_probes.unstamped_write = race_unstamped_write;
    compiler_probes.private_read = race_private_read;
    compiler_probes.private_write = race_private_write;
    compiler_probes.plain_accesses_in = site_plain_accesses_in;
}

static void watch_threads_and_locks(void)
{
    sites_create();
    options.EliminateLocks = false; /* A report lists every lock that is held. */
    probes.wants_frame_slot = true;
    probes.first_translation = notice_first_call;
    probes.monitor_entered = monitor_entered;
    probes.monitor_exiting = monitor_exiting;
    probes.thread_starting = thread_starting;
    probes.thread_ending = thread_ending;
    probes.thread_destroyed = thread_destroyed;
    probes.polled = polled;
    probes.virtual_thread_resumed = virtual_thread_resumed;
    probes.virtual_thread_yielding = virtual_thread_yielding;
    probes.watches_returns = watches_returns;
    probes.method_returning = method_returning;
}

bool lab_install(Text *problem)
{
    bool finds = options.race || options.lock_order;
    if (finds)
        watch_threads_and_locks();
    if (options.race)
        install_race_detector();
    return !(finds || options.reports.count > 0 || options.suppression_files.count > 0) ||
           report_open(problem);
}

void lab_sweep(bool full, WeakResolver *resolve, void *context)
{
    if (options.race)
        shadows_sweep(full, resolve, context);
    if (options.race || options.lock_order)
        locks_sweep(resolve, context);
    virtual_threads_sweep(resolve, context);
    if (full && probes.wants_frame_slot)
        sites_sweep(resolve, context);
}
