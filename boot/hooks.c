/* boot/hooks.c: the one place where lower folders are wired to higher ones. */
#include "boot/hooks.h"

#include "boot/failure.h"
#include "boot/image/image.h"
#include "core/options.h"
#include "lab/explore/explore.h"
#include "lab/inspect/inspect.h"
#include "lab/lab.h"
#include "lab/statistics.h"
#include "natives/diagnostics/attach.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "natives/vm/exit.h"
#include "runtime/calls.h"
#include "runtime/compiler/compiler.h"
#include "runtime/exceptions.h"
#include "runtime/intern.h"
#include "runtime/interpreter/instruction_profile.h"
#include "runtime/java_thread.h"
#include "runtime/stack_walk.h"
#include "runtime/strings.h"

/* ---- The collector's roots */

static void visit_frames(Thread *thread, bool full, RefVisitor *visit, void *context)
{
    stack_visit_roots(thread, full, visit, context);
    jni_visit_locals(thread, visit, context);
}

static void visit_global_roots(bool full, RefVisitor *visit, void *context)
{
    jni_visit_globals(visit, context);
    if (full)
        method_area_visit_roots(visit, context);
}

static void sweep_weak_roots(bool full, WeakResolver *resolve, void *context)
{
    intern_table_sweep(full, resolve, context);
    jni_sweep_weak_globals(resolve, context);
    compiler_sweep(full, resolve, context);
    if (!explore_is_wanted()) /* It keeps nothing until the last collection is over. */
        lab_sweep(full, resolve, context);
    inspect_sweep(full, resolve, context);
    if (full)
        method_area_sweep(resolve, context);
}

const HeapHooks heap_hooks = {
    .visit_frames = visit_frames,
    .visit_global_roots = visit_global_roots,
    .sweep_weak_roots = sweep_weak_roots,
    .release_dead_classes = method_area_release_dead,
};

/* ---- The loader's calls into Java */

static Object *load_class(Thread *self, Handle loader, const Symbol *name)
{
    if (options.DumpSharedSpaces)
        return image_load_class(self, name);

    ROOT_SCOPE(self);
    Object *string = string_from_class_name(self, name->text);
    if (string == NULL)
        return NULL;

    Argument arguments[] = {{.l = loader}, {.l = roots_push(self, string)}};
    Slot mirror = call_virtual_named(self, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", arguments);
    return error_pending(self) ? NULL : slot_object(mirror);
}

static void wrap_not_found(Thread *self, const Symbol *name)
{
    if (exception_is(self, ERROR_ClassNotFoundException))
        exception_wrap(self, ERROR_NoClassDefFoundError, name->text);
}

static void class_unloading(Class *klass)
{
    natives_class_unloading(klass);
    compiler_class_unloading(klass);
}

const LoaderHooks loading_hooks = {
    .load_class = load_class,
    .print_string = string_print,
    .wrap_not_found = wrap_not_found,
    .class_unloading = class_unloading,
};

/* ---- The rest */

static void before_exit(Thread *self)
{
    attach_remove_socket();
    if (options.DumpLoadedClassList != NULL)
        image_append_class_list(self, options.DumpLoadedClassList);
    inspect_finish(self);
    heap_log_exit();
    diagnostics_report_at_exit(self);
    statistics_report(self);
    instruction_profile_write();
    if (options.DumpPerfMapAtExit)
        compiler_write_perf_map();
}

void hooks_install(void)
{
    statistics_start();
    Text problem = {0};
    if (!(explore_is_wanted() ? explore_install : lab_install)(&problem) || !inspect_install(&problem))
        start_fail(text_chars(&problem));
    NativeHooks natives = native_hooks;
    if (options.DumpSharedSpaces)
        natives.call_jni = image_call_native;
    if (explore_is_wanted())
        explore_adapt_natives(&natives);
    native_methods_install(&natives);
    java_threads_install(&(JavaThreadHooks){.begin = jni_thread_begin, .end = jni_thread_end});
    out_of_memory_hook = diagnostics_out_of_memory;
    exit_hooks.before_exit = before_exit;
}
