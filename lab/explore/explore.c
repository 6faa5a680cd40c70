/* lab/explore/explore.c: starting the explorer. The VM boots as usual, on real threads, up to the user's
 * main. */
#include "lab/explore/explore.h"

#include "core/options.h"
#include "core/output.h"
#include "core/prefix.h"
#include "lab/explore/machine/order.h"
#include "lab/explore/schedule_file.h"
#include "lab/explore/search.h"
#include "lab/explore/settings.h"
#include "lab/inspect/inspect.h"
#include "lab/lab.h"
#include "lab/report/report.h"
#include "loader/loader.h"
#include "natives/jni_entry.h"
#include "natives/vm/exit.h"
#include "natives/vm/loading.h"
#include "runtime/calls.h"
#include "runtime/interpreter/code.h"
#include "runtime/stack_walk.h"
#include "threads/error.h"
#include "threads/scheduler.h"

#include <signal.h>
#include <stdlib.h>

#define MAIN_DESCRIPTOR "([Ljava/lang/String;)V"

/* No thread of a run has this name. */
#define DRIVER_HASH_SEED 0

static bool has_failed;

void explore_fail(const char *format, ...)
{
    has_failed = true;
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    output_printf(stderr, "Cannot %s: %s\n",
                  options.replay != NULL ? "replay this schedule" : "explore this program",
                  text_chars(&message));
    vm_exit_process(EXIT_FAILURE);
}

/* The thread that would handle them stops with the rest. */
static void die_by_signals(void)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        if (signal(signals[i], SIG_DFL) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    }
}

static __attribute__((noreturn)) void begin(Thread *self, Class *klass, Method *method, Handle arguments)
{
    probes.frame_entered = NULL;
    checkpoint_create(self);
    places_create();
    waiting_install();
    die_by_signals();
    thread_seed_hashes(self, DRIVER_HASH_SEED);
    actors_set_entry(klass, method, ref_encode(handle_get(arguments)));
    schedule_name_program(klass, method, handle_get(arguments));
    store_release(&lab_started, true);
    int status = options.replay != NULL ? schedule_replay() : search_and_report();
    inspect_finish_exploring();
    vm_exit_process(status);
}

static Method *find_method(const Class *klass, const char *name, const char *descriptor)
{
    for (; klass != NULL && !lab_is_jdk_class(klass); klass = klass->super) {
        for (Method *method = klass->methods; method < klass->methods + klass->method_count; method++) {
            if (symbol_is(method->name, name) && starts_with(method->descriptor->text, descriptor))
                return method;
        }
    }
    return NULL;
}

/* Returns only if `loader` has no such class. */
static void begin_at_named_method(Thread *self, Loader *loader)
{
    const char *setting = explore_settings.method, *name = strchr(setting, '#') + 1;
    char *class_name = strndup(setting, (size_t)(name - 1 - setting));
    for (char *dot = class_name; (dot = strchr(dot, '.')) != NULL;)
        *dot = '/';
    Class *klass = class_load_by_name(self, loader, class_name);
    free(class_name);
    error_clear(self);
    if (klass == NULL)
        return;
    Method *method = find_method(klass, name, "()");
    if (method == NULL)
        explore_fail("method=%s names no method that takes no arguments", setting);
    begin(self, klass, method, NULL_HANDLE);
}

static bool runs_source_file(void)
{
    return strstr(options_property("sun.java.command") ?: "", JDK_SOURCE_LAUNCHER) != NULL;
}

static __attribute__((noreturn)) void fail_to_find_class(void)
{
    explore_fail("method=%s names a class that cannot be loaded", explore_settings.method);
}

void explore_vm_started(Thread *self)
{
    if (explore_settings.method == NULL || runs_source_file())
        return;
    Loader *loader = system_class_loader(self);
    if (loader != NULL)
        begin_at_named_method(self, loader);
    fail_to_find_class();
}

/* The class that the launcher asked for, which may only inherit `main`. */
static Class *main_class;

/* The method that the launcher would run (JLS 12.1.4), or NULL. */
static Method *find_main(const Class *klass)
{
    Method *main = find_method(klass, "main", MAIN_DESCRIPTOR);
    if (!JDK_HAS_INSTANCE_MAIN)
        return main != NULL && (main->access & ACC_STATIC) != 0 ? main : NULL;
    if (main == NULL || (main->access & ACC_PRIVATE) != 0)
        main = find_method(klass, "main", "()V");
    return main != NULL && (main->access & ACC_PRIVATE) == 0 ? main : NULL;
}

/* The launcher would initialise the main class, but that is part of each schedule. */
static bool defers_initialization(Thread *self, Class *klass)
{
    if (machine.driver != NULL) {
        hoisting_initializing(self, klass);
        return false;
    }
    if (find_main(klass) == NULL)
        return false;
    main_class = main_class != NULL ? main_class : klass;
    return true;
}

static void note_strings(Ref *cell, void *found)
{
    const Class *klass = *cell == 0 ? NULL : object_class(ref_decode(*cell));
    if (klass != NULL && class_is_array(klass) && klass->component == LOADED_CLASS(String))
        *(Ref *)found = *cell;
}

/* The arguments that a launcher is about to pass: the launcher of source files has them in a frame, and the
 * other in a JNI local. No GC. */
static Handle launchers_arguments(Thread *self)
{
    Ref found = 0;
    for (StackWalk walk = stack_walk_begin(self); found == 0 && stack_walk_next(&walk);) {
        for (unsigned i = 0; i < walk.method->argument_slots; i++) {
            if (stack_walk_local_is_reference(&walk, i))
                note_strings(&stack_walk_local(&walk, i)->ref, &found);
        }
    }
    if (found == 0)
        jni_visit_locals(self, note_strings, &found);
    return roots_push(self, ref_decode(found));
}

/* The program begins with `main` if that is static, and else with the constructor. */
static void notice_main(Thread *self)
{
    const Method *entered = frame_code(self->frame)->method;
    Method *main = main_class == NULL || machine.driver != NULL ? NULL : find_main(main_class);
    if (main == NULL)
        return;
    bool is_static = (main->access & ACC_STATIC) != 0;
    if (is_static ? entered != main
                  : entered->holder != main_class || (entered->traits & METHOD_CONSTRUCTOR) == 0)
        return;
    if (explore_settings.method == NULL)
        begin(self, main_class, main,
              is_static && main->argument_slots == 1 ? handle_of_slot(frame_arguments(self->frame))
                                                     : launchers_arguments(self));
    begin_at_named_method(self, main_class->space->loader);
    fail_to_find_class();
}

static void run_out_of_memory(Thread *self)
{
    if (machine.driver != NULL)
        scheduler_end(
            VERDICT_UNSUPPORTED,
            "nothing is collected while exploring, and one schedule allocates more than fits; a larger "
            "-Xmx gives it more room");
}

static void warn_if_unexplored(void)
{
    if (machine.driver == NULL && !has_failed)
        vm_warning("Nothing was explored, as no main method outside the JDK was reached");
}

static void set_probes(void)
{
    probes.wants_frame_slot = probes.wants_primitive_maps = true;
    /* Names change a class, so a replay has them only if its schedule says so. The inspector shows them. */
    probes.wants_local_names |= options.replay == NULL;
    probes.wants_bound_virtual_threads = true;
    probes.watches_access = accesses_watch;
    probes.before_read = accesses_before_read;
    probes.access = accesses_access;
    probes.fence = machine.precise ? accesses_fence : NULL;
    probes.run_state_changing = accesses_run_state_changing;
    probes.lasting_work = hoisting_lasting_work;
    probes.defers_initialization = defers_initialization;
    probes.watches_class = hoisting_watches_class;
    probes.class_state_changing = hoisting_class_state_changing;
    probes.class_used = hoisting_class_used;
    probes.frame_entered = notice_main;
    probes.tlab_exhausted = run_out_of_memory;
    probes.polled = scheduler_polled;
}

bool explore_install(Text *problem)
{
    if (options.lock_order || options.stress_gc_interval != 0) {
        text_printf(problem, "-Xexplore and -Xreplay cannot be combined with %s",
                    options.lock_order ? "-Xlockorder" : "-Xstress:gc");
        return false;
    }
    if (!explore_settings_parse(options.explore != NULL ? options.explore : "", problem) ||
        (options.replay != NULL && !schedule_load(options.replay, problem)))
        return false;

    /* Retranslation would change frames under the explorer's hashes, and inflation would define classes. */
    options.ExactTranslation = true;
    vector_push(&options.properties,
                (Property){.key = "sun.reflect.inflationThreshold", .value = "2147483647"});
    options.ActiveProcessorCount = explore_settings.processors;
    machine.precise = explore_settings.weak_memory || options.race;
    sites_create();
    set_probes();
    bool is_open = report_open(problem);
    if (is_open)
        atexit(warn_if_unexplored);
    return is_open;
}

void explore_adapt_natives(NativeHooks *hooks)
{
    natives_adapt(hooks);
}
