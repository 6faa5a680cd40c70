/* boot/start.c: the order in which the VM and the class library come to life. */
#include "boot/start.h"

#include "boot/crash.h"
#include "boot/failure.h"
#include "boot/hooks.h"
#include "boot/image/image.h"
#include "core/log.h"
#include "core/options.h"
#include "core/output.h"
#include "gc/access.h"
#include "lab/explore/explore.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "natives/vm/signals.h"
#include "runtime/calls.h"
#include "runtime/compiler/compiler.h"
#include "runtime/exceptions.h"
#include "runtime/initialize.h"
#include "runtime/intern.h"
#include "runtime/java_thread.h"
#include "threads/blocking.h"

#include <unistd.h>

static void log_step(const char *step)
{
    static int64_t previous;
    if (!log_enabled(LOG_STARTUP, LEVEL_INFO))
        return;
    int64_t now = clock_monotonic_nanos();
    log_write(LOG_STARTUP, LEVEL_INFO, "%s, %d us", step, previous == 0 ? 0 : (int)((now - previous) / 1000));
    previous = now;
}

static void reserve_areas(JavaVM *java_vm)
{
    Text problem = {0};
    if (!metaspace_create())
        start_fail("Could not reserve enough space for Metaspace");
    if (!heap_create(&heap_hooks, &problem) || !natives_start(java_vm, &problem))
        start_fail(text_chars(&problem));
    log_step("Reserve the heap and open libjava");
}

static Thread *attach_main_thread(void)
{
    Thread *self = thread_create(0);
    if (self == NULL)
        start_fail("Could not allocate the stack of the main thread");
    thread_attach(self);
    jni_thread_begin(self);
    return self;
}

static void create_method_area(Thread *self)
{
    Text problem = {0};
    intern_table_create();
    if (!method_area_create(self, &loading_hooks, &problem))
        start_fail(text_chars(&problem));
    log_step("Create the method area");
}

static void resume_image(Thread *self)
{
    Text problem = {0};
    log_step("Map the boot image");
    if (!method_area_reopen(&loading_hooks, &problem))
        start_fail(text_chars(&problem));
    image_resume(self);
    log_step("Resume the boot image");
}

static Class *initialize(Thread *self, const char *name)
{
    Class *klass = class_load(self, loader_boot(), symbol_of(name));
    if (klass != NULL)
        class_initialize(self, klass);
    start_check(self);
    return klass;
}

static void initialize_first_classes(Thread *self)
{
    Class *string = initialize(self, "java/lang/String");
    object_store_boolean(self, class_mirror(string), KNOWN_OFFSET(String, COMPACT_STRINGS), true);
    initialize(self, "java/lang/System");
    initialize(self, "java/lang/Class");
}

static void create_main_thread(Thread *self)
{
    initialize(self, "java/lang/ThreadGroup");
    java_thread_adopt_main(self);
    start_check(self);
}

/* The class's initialiser stores zeroes, which are replaced before Unsafe reads them. */
static void describe_machine_to_unsafe(Thread *self)
{
    Object *constants = class_mirror(initialize(self, "jdk/internal/misc/UnsafeConstants"));
    object_store_int(self, constants, KNOWN_OFFSET(UnsafeConstants, ADDRESS_SIZE0), sizeof(void *));
    object_store_int(self, constants, KNOWN_OFFSET(UnsafeConstants, PAGE_SIZE), getpagesize());
    object_store_boolean(self, constants, KNOWN_OFFSET(UnsafeConstants, BIG_ENDIAN), false);
    object_store_boolean(self, constants, KNOWN_OFFSET(UnsafeConstants, UNALIGNED_ACCESS), true);
}

/* Properties, encodings, the standard streams and the handlers of HUP, INT and TERM. */
static void initialize_system(Thread *self)
{
    initialize(self, "java/lang/Module");
    describe_machine_to_unsafe(self);
    initialize(self, "java/lang/reflect/Method");
    initialize(self, "java/lang/ref/Finalizer");
    call_static_named(self, "java/lang/System", "initPhase1", "()V", NULL);
    start_check(self);
    exceptions_prepare(self);
    start_check(self);
    log_step("Initialize java.lang classes");
}

static void initialize_method_handles(Thread *self)
{
    initialize(self, "java/lang/invoke/MethodHandle");
    initialize(self, "java/lang/invoke/ResolvedMethodName");
    initialize(self, "java/lang/invoke/MemberName");
    initialize(self, "java/lang/invoke/MethodHandleNatives");
    log_step("Initialize java.lang.invoke classes");
}

static void initialize_modules(Thread *self)
{
    Argument arguments[] = {{.i = options.DisplayVMOutputToStderr},
                            {.i = log_enabled(LOG_STARTUP, LEVEL_DEBUG)}};
    Slot status = call_static_named(self, "java/lang/System", "initPhase2", "(ZZ)I", arguments);
    start_check(self);
    if (status.i != JNI_OK)
        start_fail(NULL);
    log_step("Initialize module system");
}

/* The security manager and the system class loader. */
static void initialize_loaders(Thread *self)
{
    call_static_named(self, "java/lang/System", "initPhase3", "()V", NULL);
    start_check(self);
    log_step("Initialize system class loader");
}

static void start_services(Thread *self)
{
    signals_start(self);
    start_check(self);
    if (options.ManagementServer)
        call_static_named(self, "jdk/internal/agent/Agent", "startAgent", "()V", NULL);
    start_check(self);
}

static void print_flags(void)
{
    Text text = {0};
    if (options.PrintCommandLineFlags)
        flags_print_changed(&text);
    if (options.PrintFlagsFinal)
        flags_print_all(&text);
    if (text.length > 0)
        output_printf(output_stream(), "%s", text_chars(&text));
    text_release(&text);
}

static void boot_system(Thread *self)
{
    create_method_area(self);
    image_stage_reached(self, STAGE_NOTHING);
    initialize_first_classes(self);
    create_main_thread(self);
    initialize_system(self);
    initialize_method_handles(self);
    image_stage_reached(self, STAGE_SYSTEM);
}

static void boot_modules(Thread *self)
{
    initialize_modules(self);
    initialize_loaders(self);
    image_stage_reached(self, STAGE_BOOTED);
}

Thread *vm_start(JavaVM *java_vm)
{
    if (options.DumpSharedSpaces)
        image_fork_makers();
    log_step("Read the options");
    crash_handlers_install();
    signals_prepare();
    hooks_install();
    reserve_areas(java_vm);
    print_flags();

    Stage stage = image_map();
    Thread *self = attach_main_thread();
    if (stage == STAGE_NOTHING)
        boot_system(self);
    else
        resume_image(self);
    if (stage != STAGE_BOOTED)
        boot_modules(self);
    start_services(self);
    log_step("Start the services");
    compiler_enable();
    if (explore_is_wanted())
        explore_vm_started(self);
    return self;
}
