/* boot/image/make.c: making images. Each is made by a process that does nothing else, and boots with
 * placeholders for all that belongs to a user or a run. */
#include "boot/failure.h"
#include "boot/image/cache.h"
#include "boot/image/class_list.h"
#include "boot/image/library.h"
#include "boot/options/options.h"
#include "core/log.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "gc/snapshot.h"
#include "loader/anchors.h"
#include "loader/modules.h"
#include "natives/natives.h"
#include "natives/vm/exit.h"
#include "runtime/calls.h"
#include "threads/error.h"
#include "threads/safepoint.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAKER_HEAP (256 * MIB)

static struct {
    const ImageKind *kind; /* NULL unless this process is a maker. */
    const char *folder;
    ProcessState state;
    size_t native_count, thread_count;
} maker;

/* ---- The makers */

static void become_maker(const ImageKind *kind)
{
    maker.kind = kind;
    library_use_placeholders();
    if (kind->added_modules != NULL)
        options_set_property("jdk.module.addmods.0", kind->added_modules);
    options.assertion_rules.count = 0;
    options.user_assertions = options.system_assertions = false;
    options.race = kind->is_for_races;
    options.lock_order = false;
    options.ReduceSignalUsage = true;
    options.stress_gc_interval = 0;
    options.MaxHeapSize = MAKER_HEAP;
    options.InitialHeapSize = options.NewSize = options.MaxNewSize = 0;
}

void image_fork_makers(void)
{
    if (option_against_images() != NULL)
        start_fail(option_format("A boot image cannot be made with %s", option_against_images()));
    maker.folder = cache_writable_folder();
    if (maker.folder == NULL)
        start_fail("There is no folder that boot images can be written to");

    for (const ImageKind *kind = image_kinds; kind < image_kinds + IMAGE_KIND_COUNT; kind++) {
        pid_t child = fork();
        if (child == 0) {
            become_maker(kind);
            return;
        }
        int status;
        if (child < 0 || waitpid(child, &status, 0) < 0)
            start_fail("Could not start the process that makes a boot image");
        if (status != 0)
            start_fail(NULL);
    }
    cache_refilled(maker.folder);
    vm_exit_process(0);
}

/* ---- Native methods */

/* They leave nothing outside the heap, and return nothing of this run that resuming does not replace. A
 * class's name stands for all of its methods. */
static const char harmless_natives[] =
    " java/lang/StackTraceElement java/lang/NullPointerException java/lang/Class java/lang/ClassLoader"
    " java/lang/Module java/lang/String java/lang/StringUTF16 java/lang/reflect/Array"
    " java/lang/ref/Reference java/security/AccessController"
    " jdk/internal/loader/BootLoader.setBootLoaderUnnamedModule0 jdk/internal/misc/CDS"
    " jdk/internal/misc/Signal jdk/internal/misc/VM.initializeFromArchive jdk/internal/reflect/Reflection"
    " jdk/internal/util/SystemProps$Raw java/lang/System.setIn0 java/lang/System.setOut0"
    " java/lang/System.setErr0 java/lang/Thread.setPriority0 java/lang/Runtime.availableProcessors"
    " java/lang/Runtime.maxMemory java/io/FileDescriptor.getAppend java/io/FileDescriptor.getHandle"
    " java/io/UnixFileSystem.canonicalize0 java/io/UnixFileSystem.getBooleanAttributes0"
    " java/util/concurrent/atomic/AtomicLong.VMSupportsCS8 java/lang/ref/Finalizer.isFinalizationEnabled"
    " java/lang/Thread.getNextThreadIdOffset jdk/internal/vm/ContinuationSupport ";

static bool sets_up_libjava(const Method *method)
{
    return has_word(" registerNatives initIDs initialize ", method->name->text) &&
           symbol_is(method->descriptor, "()V") && (method->access & ACC_STATIC) != 0;
}

static bool is_harmless(const Method *method)
{
    char name[256];
    snprintf(name, sizeof name, "%s.%s", method->holder->name->text, method->name->text);
    return has_word(harmless_natives, method->holder->name->text) || has_word(harmless_natives, name);
}

Slot image_call_native(Thread *self, Method *method, Slot *arguments)
{
    if (sets_up_libjava(method)) {
        vm_check(maker.native_count + 1 < MOST_REPLAYED_NATIVES);
        maker.state.replayed_natives[maker.native_count++] = method;
    } else if (method->holder == LOADED_CLASS(Thread) && symbol_is(method->name, "start0")) {
        /* A resumed VM runs the first phase again, which then starts threads of its own. */
        if (JDK_FIRST_PHASE_STARTS_THREADS && library_is_in_first_phase(self))
            return NO_VALUE;
        vm_check(maker.thread_count + 2 < MOST_IMAGE_THREADS);
        maker.state.threads[++maker.thread_count] =
            anchor_add(self, vm->boot_space, handle_argument(arguments, 0));
        return NO_VALUE;
    } else if (!is_harmless(method)) {
        start_fail(option_format("This JDK cannot use a boot image: it calls %s.%s while it boots",
                                 method->holder->name->text, method->name->text));
    }
    return native_hooks.call_jni(self, method, arguments);
}

Object *image_load_class(Thread *self, const Symbol *name)
{
    const Class *klass = library_load_class(self, name->text);
    if (klass == NULL)
        throw_new(self, ERROR_ClassNotFoundException, "%s", name->text);
    return klass == NULL ? NULL : class_mirror(klass);
}

/* ---- What the boot depended on */

static void note_literals(const ConstantPool *pool, Text *literals)
{
    for (unsigned index = 1; index < pool->count; index++) {
        if (pool->tags[index] != CONSTANT_STRING || pool->resolved[index] == 0)
            continue;
        const char *text = pool_text(pool, index)->text;
        if (strchr(text, '.') != NULL && strchr(text, ' ') == NULL)
            text_printf(literals, " %s ", text);
    }
}

/* An assert statement follows the status of its outermost class. */
static void note_inputs(Class *klass, void *context)
{
    BootInputs *inputs = context;
    note_literals(&klass->pool, &inputs->literals);
    if (!class_is_initialized(klass) ||
        !class_declared_field(klass, symbol_of("$assertionsDisabled"), symbol_of("Z")))
        return;
    Text name = {0};
    class_print_name(&name, klass);
    text_printf(&inputs->asserting_classes, " %c%.*s ", class_loader_object(klass) == NULL ? 'B' : 'U',
                (int)strcspn(text_chars(&name), "$"), text_chars(&name));
    text_release(&name);
}

/* ---- Writing */

static void read_class_lists(Thread *self, void (*read_list)(Thread *self, const char *path))
{
    const ImageKind *kind = maker.kind;
    for (size_t i = 0; i < COUNT_OF(kind->class_lists) && kind->class_lists[i] != NULL; i++)
        read_list(self, option_format("%s/%s.classlist", cache_own_folder(), kind->class_lists[i]));
}

/* The Reference Handler is not running, and the list of pending references is no part of an image. */
static void collect_garbage(Thread *self)
{
    heap_collect(self, "Boot Image", true);
    while (heap_has_pending_references(self)) {
        call_static_named(self, "java/lang/ref/Reference", "processPendingReferences", "()V", NULL);
        start_check(self);
        heap_collect(self, "Boot Image", true);
    }
}

static void check_for_placeholders(void)
{
    HeapSnapshot heap = heap_snapshot();
    if (memmem(heap.objects, heap.size, "this run's", strlen("this run's")) != NULL)
        start_fail(
            "This JDK cannot use a boot image: it keeps a copy of a property that Heddle does not know of");
}

/* A resumed main thread carries on the identity hashes from the end of the boot. Preloading draws others. */
static void set_hashes_aside(Thread *self)
{
    for (size_t i = 0; i < COUNT_OF(self->hash_state); i++) {
        maker.state.hash_state[i] = self->hash_state[i];
        self->hash_state[i] = ~self->hash_state[i];
    }
}

/* Only what has run can have read a property, so the inputs are noted before constants are resolved ahead. */
static void preload(Thread *self, BootInputs *inputs)
{
    read_class_lists(self, class_list_load);
    if (maker.kind->stage == STAGE_BOOTED) {
        library_initialize_configured_classes(self);
        library_load_pure_classes(self); /* A class list may not name them, and loading needs the locale. */
    }
    library_forget_run(self, maker.kind->stage);
    if (maker.kind->stage == STAGE_BOOTED)
        library_initialize_pure_classes(self);

    world_stop(self, "Boot Image");
    classes_each(note_inputs, inputs);
    world_resume(self);
    read_class_lists(self, class_list_initialize);
    read_class_lists(self, class_list_translate);
}

static void write_image(Thread *self)
{
    BootInputs inputs = {0};
    set_hashes_aside(self);
    preload(self, &inputs);
    maker.state.threads[0] = anchor_add(self, vm->boot_space, (Handle){&self->object});
    start_check(self);
    library_rewind(self);
    collect_garbage(self);

    world_stop(self, "Boot Image");
    check_for_placeholders();
    object_store_long(self, ref_decode(self->object), KNOWN_OFFSET(Thread, eetop), 0);
    const char *path = option_format("%s/%s.image", maker.folder, maker.kind->name);
    if (!image_file_write(path, &maker.state, &inputs))
        start_fail(option_format("Could not write %s: %s", path, strerror(errno)));
    log_at(LOG_IMAGE, LEVEL_INFO, "Wrote %s, with %zu KiB of Metaspace and %zu KiB of heap", path,
           metaspace_committed() / KIB, heap_snapshot().size / KIB);
}

void image_stage_reached(Thread *self, Stage stage)
{
    if (maker.kind == NULL)
        return;
    if (stage == STAGE_SYSTEM)
        library_end_first_phase(self);
    if (stage == STAGE_NOTHING) {
        if (!metaspace_is_at_home())
            start_fail("A boot image cannot be made: the address of Metaspace is taken");
        library_protect_constants(self);
    } else if (stage == maker.kind->stage) {
        write_image(self);
        _exit(0);
    }
}
