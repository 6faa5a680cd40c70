/* lab/explore/machine/natives.c: native methods while exploring. See natives.def. */
#include "core/options.h"
#include "core/prefix.h"
#include "core/system.h"
#include "core/vm.h"
#include "gc/access.h"
#include "lab/explore/machine/order.h"
#include "lab/lab.h"
#include "loader/loader.h"
#include "natives/jni/binding.h"
#include "natives/unsafe/memory.h"
#include "natives/unsafe/unsafe.h"
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/stack_walk.h"
#include "runtime/strings.h"
#include "threads/error.h"
#include "threads/monitor.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* What salts the order of Set.of and Map.of, in place of the time of start-up. */
#define COLLECTION_SEED INT64_C(0x2545f4914f6cdd1d)

#define HIDDEN_CLASS_FLAG 2 /* Of MethodHandleNatives.Constants. */
#define READ_ONLY_MODE 1    /* RandomAccessFile.O_RDONLY */
#define MOST_METHOD_LISTS 32

typedef Slot NativeBody(Thread *self, Method *method, Slot *arguments);

static void bind(Thread *self, const LastingWork *work)
{
    jni_binding_link(self, work->subject);
}

static void bind_lastingly(Thread *self, Method *method)
{
    if (jni_binding_of(method) == NULL)
        hoisting_lasting_work(self, &(LastingWork){bind, .klass = method->holder, .subject = method});
}

static Slot call_through(Thread *self, Method *method, Slot *arguments)
{
    Actor *actor = machine.actor;
    if (actor == NULL)
        return jni_call_native(self, method, arguments);
    bind_lastingly(self, method);
    actor->native_depth++;
    Slot result = jni_call_native(self, method, arguments);
    actor->native_depth--;
    return result;
}

/* Hoisted work runs once, so it may do anything. */
static Slot refuse(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor == NULL)
        return call_through(self, method, arguments);
    cached_calls_hoist(self);
    Text *message = &machine.run.message;
    class_print_name(message, method->holder);
    text_printf(message, ".%s cannot be rewound", method->name->text);
    for (StackWalk walk = stack_walk_begin(self); stack_walk_next(&walk);) {
        const Class *holder = walk.method->holder;
        if (walk.method != method && !lab_is_jdk_class(holder) && holder->source_file != NULL)
            scheduler_end(VERDICT_UNSUPPORTED, "; it is reached from %s:%d", holder->source_file->text,
                          method_line_number(walk.method, walk.bci));
    }
    scheduler_end(VERDICT_UNSUPPORTED, "%s", "");
}

static Slot do_nothing(Thread *self, Method *method, Slot *arguments)
{
    return NO_VALUE;
}

/* A loop that waits for the collector would end on another VM, so it must not count as a livelock. */
static Slot ignore_collection(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor != NULL)
        machine_note_outside_use(machine.actor);
    return NO_VALUE;
}

static Slot halt(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor == NULL)
        return call_through(self, method, arguments);
    actors_exit(machine.actor, ARGUMENT(arguments, 0).i);
}

/* ---- Threads */

static Slot start_thread(Thread *self, Method *method, Slot *arguments)
{
    actors_start(self, object_argument(arguments, 0));
    return NO_VALUE;
}

static Slot is_alive(Thread *self, Method *method, Slot *arguments)
{
    Slot runner = access_load(self, object_argument(arguments, 0), KNOWN_OFFSET(Thread, eetop), TYPE_LONG,
                              ACCESS_VOLATILE);
    return slot_of_int(runner.j != 0);
}

/* The threads of this run that are alive, for the groups that do not list their own. */
static Slot list_threads(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor == NULL)
        return call_through(self, method, arguments);
    ROOT_SCOPE(self);
    const Ref *first = self->roots_top;
    for (unsigned i = 0; i < machine.run.thread_count; i++) {
        Object *thread = ref_decode(machine.run.threads[i].object);
        if (access_load(self, thread, KNOWN_OFFSET(Thread, eetop), TYPE_LONG, ACCESS_VOLATILE).j != 0)
            roots_push(self, thread);
    }
    int32_t count = (int32_t)(self->roots_top - first);
    Object *threads = known_array_new(self, KNOWN_Thread, count);
    for (int32_t i = 0; threads != NULL && i < count; i++)
        array_store_ref(self, threads, i, ref_decode(first[i]));
    return slot_of_object(threads);
}

/* The library's loop over a monitor would be several steps, with spurious wake-ups of their own. */
static Slot join(Thread *self, Slot *arguments)
{
    Object *target = object_argument(arguments, 0);
    if (machine.actor != NULL && !monitor_is_held(self, target))
        waiting_join(machine.actor, target);
    else
        call_virtual_named(self, "join", "(J)V",
                           (Argument[]){{.l = handle_argument(arguments, 0)}, {.j = 0}});
    return NO_VALUE;
}

/* ---- Files */

typedef struct OpenFile {
    int32_t number;
    ThreadIndex opener;
} OpenFile;

static VECTOR(OpenFile) open_files;

static size_t offset_of_fd(const Class *holder, const char *type)
{
    return class_declared_field(holder, symbol_of("fd"), symbol_of(type))->offset;
}

static int32_t number_of_descriptor(Thread *self, const Object *descriptor)
{
    return object_load_int(self, descriptor, offset_of_fd(object_class(descriptor), "I"));
}

static int32_t number_of_stream(Thread *self, const Method *method, const Object *stream)
{
    return number_of_descriptor(
        self, object_load_ref(self, stream, offset_of_fd(method->holder, "Ljava/io/FileDescriptor;")));
}

/* Returns NULL unless this run opened it. The trace does not show what threads do to a file that they share.
 */
static OpenFile *use_file(int32_t number)
{
    machine_note_outside_use(machine.actor);
    for (OpenFile *file = open_files.items; file < open_files.items + open_files.count; file++) {
        if (file->number == number) {
            machine.run.is_approximate |= file->opener != machine.actor->index;
            return file;
        }
    }
    return NULL;
}

/* Reading a pipe or a device would take something from it. */
static bool is_special_path(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool is_special_file(Thread *self, const Object *name)
{
    Text path = {0};
    string_print(self, &path, name);
    bool is_special = is_special_path(text_chars(&path));
    text_release(&path);
    return is_special;
}

/* Reading the JDK's own configuration can be hoisted. A file that the program chose cannot. */
static bool is_jdks_file(Thread *self, const Object *name)
{
    Text path = {0};
    string_print(self, &path, name);
    bool is_inside = starts_with(text_chars(&path), options.java_home);
    text_release(&path);
    return is_inside;
}

static Slot open_to_read(Thread *self, Method *method, Slot *arguments)
{
    enum { STREAM, NAME, MODE };
    if (machine.actor == NULL || is_special_file(self, object_argument(arguments, NAME)) ||
        (method->argument_slots > MODE && ARGUMENT(arguments, MODE).i != READ_ONLY_MODE))
        return refuse(self, method, arguments);
    if (is_jdks_file(self, object_argument(arguments, NAME)))
        cached_calls_hoist(self);
    call_through(self, method, arguments);
    if (!error_pending(self))
        vector_push(&open_files,
                    (OpenFile){number_of_stream(self, method, object_argument(arguments, STREAM)),
                               machine.actor->index});
    return NO_VALUE;
}

/* A jar that was opened before the checkpoint has no position to rewind, since its reader always seeks first.
 */
static bool is_reading_archive(const Thread *self)
{
    for (StackWalk walk = stack_walk_begin(self); stack_walk_next(&walk);) {
        if (!symbol_is(walk.method->holder->name, "java/io/RandomAccessFile"))
            return symbol_is(walk.method->holder->name, "java/util/zip/ZipFile$Source");
    }
    return false;
}

/* The number of a closed file is negative, and the library throws. */
static Slot use_own_stream(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor == NULL || (method->access & ACC_STATIC) != 0)
        return refuse(self, method, arguments);
    int32_t number = number_of_stream(self, method, object_argument(arguments, 0));
    return (number < 0 || use_file(number) != NULL || is_reading_archive(self) ? call_through : refuse)(
        self, method, arguments);
}

static Slot open_channel_to_read(Thread *self, Method *method, Slot *arguments)
{
    enum { PATH = 0, FLAGS = 2 };
    if (machine.actor == NULL || (ARGUMENT(arguments, FLAGS).i & ~O_NOFOLLOW) != O_RDONLY ||
        is_special_path((const char *)(intptr_t)ARGUMENT(arguments, PATH).j))
        return refuse(self, method, arguments);
    Slot number = call_through(self, method, arguments);
    if (!error_pending(self))
        vector_push(&open_files, (OpenFile){number.i, machine.actor->index});
    return number;
}

static Slot use_own_channel(Thread *self, Method *method, Slot *arguments)
{
    bool is_own =
        machine.actor != NULL && use_file(number_of_descriptor(self, object_argument(arguments, 0))) != NULL;
    return (is_own ? call_through : refuse)(self, method, arguments);
}

/* The buffer may be older than the run. */
static Slot read_own_channel(Thread *self, Method *method, Slot *arguments)
{
    enum { ADDRESS = 1, LENGTH = 3 };
    access_probe_by_vm(self, NULL, (size_t)ARGUMENT(arguments, ADDRESS).j,
                       (size_t)ARGUMENT(arguments, LENGTH).i, true);
    return use_own_channel(self, method, arguments);
}

static bool is_entropy_device(int32_t number)
{
    struct stat status; /* Linux fixes the numbers of /dev/random and /dev/urandom. */
    return fstat(number, &status) == 0 && S_ISCHR(status.st_mode) &&
           (status.st_rdev == makedev(1, 8) || status.st_rdev == makedev(1, 9));
}

static uint64_t entropy_drawn;

/* SecureRandom, and so UUID.randomUUID, gets the same bytes in every run. */
static Slot read_bytes(Thread *self, Method *method, Slot *arguments)
{
    Object *bytes = object_argument(arguments, 1);
    int32_t start = ARGUMENT(arguments, 2).i, length = ARGUMENT(arguments, 3).i;
    if (!is_entropy_device(number_of_stream(self, method, object_argument(arguments, 0))) || bytes == NULL ||
        start < 0 || length <= 0 || length > array_length(bytes) - start)
        return use_own_stream(self, method, arguments);
    access_probe_by_vm(self, bytes, ARRAY_DATA_OFFSET + (size_t)start, (size_t)length, true);
    for (int32_t i = 0; i < length; i++)
        ((uint8_t *)array_data(bytes))[start + i] = (uint8_t)hash_mix(COLLECTION_SEED, entropy_drawn++);
    return slot_of_int(length);
}

static Slot close_own_file(Thread *self, Method *method, Slot *arguments)
{
    int32_t number = number_of_descriptor(self, object_argument(arguments, 0));
    if (machine.actor != NULL && number >= 0) {
        OpenFile *file = use_file(number);
        if (file == NULL)
            return refuse(self, method, arguments);
        *file = open_files.items[--open_files.count];
    }
    return call_through(self, method, arguments);
}

/* ---- Output */

/* Returns NULL unless the stream is standard output or standard error, and a run is going on. */
static Text *capture_of(Thread *self, const Method *method, Object *stream)
{
    if (machine.actor == NULL)
        return NULL;
    int32_t number = number_of_stream(self, method, stream);
    spin_note_change(&machine.actor->spin);
    return number == STDOUT_FILENO ? &machine.run.out : number == STDERR_FILENO ? &machine.run.error : NULL;
}

static Slot write_bytes(Thread *self, Method *method, Slot *arguments)
{
    Text *capture = capture_of(self, method, object_argument(arguments, 0));
    if (capture == NULL)
        return refuse(self, method, arguments);
    const Object *bytes = object_argument(arguments, 1);
    int32_t start = ARGUMENT(arguments, 2).i, length = ARGUMENT(arguments, 3).i;
    if (bytes == NULL)
        throw_plain(self, ERROR_NullPointerException);
    else if (start < 0 || length < 0 || length > array_length(bytes) - start)
        throw_plain(self, ERROR_IndexOutOfBoundsException);
    else
        text_append(capture, (const char *)array_data(bytes) + start, (size_t)length);
    return NO_VALUE;
}

static Slot write_byte(Thread *self, Method *method, Slot *arguments)
{
    Text *capture = capture_of(self, method, object_argument(arguments, 0));
    if (capture == NULL)
        return refuse(self, method, arguments);
    text_append(capture, &(char){(char)ARGUMENT(arguments, 1).i}, 1);
    return NO_VALUE;
}

/* ---- Inflaters. A run uses only those that it made, and the reset ends them. */

#define INFLATER "java/util/zip/Inflater"

typedef struct Inflater {
    int64_t address;
    int64_t known_as; /* Another address if it stands in for an older one. */
} Inflater;

static VECTOR(Inflater) inflaters;

static Slot create_inflater(Thread *self, Method *method, Slot *arguments)
{
    /* The reset must not be the first to call this, since binding it runs Java code. */
    bind_lastingly(self, class_declared_method(method->holder, symbol_of("end"), symbol_of("(J)V")));
    Slot address = call_through(self, method, arguments);
    if (machine.actor != NULL && !error_pending(self))
        vector_push(&inflaters, (Inflater){address.j, address.j});
    return address;
}

static Slot end_inflater(Thread *self, Method *method, Slot *arguments)
{
    return machine.actor != NULL ? NO_VALUE : call_through(self, method, arguments);
}

/* The older ones are those that jars keep for reuse, with nothing in them. */
static Slot use_inflater(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor == NULL)
        return call_through(self, method, arguments);
    Slot *address = &ARGUMENT(arguments, (method->access & ACC_STATIC) == 0);
    size_t index = 0;
    while (index < inflaters.count && inflaters.items[index].known_as != address->j)
        index++;
    if (index == inflaters.count) {
        call_static_named(self, INFLATER, "init", "(Z)J", &(Argument){.i = true});
        if (error_pending(self))
            return NO_VALUE;
        index = inflaters.count - 1;
        inflaters.items[index].known_as = address->j;
    }
    address->j = inflaters.items[index].address;
    machine_note_outside_use(machine.actor);
    return call_through(self, method, arguments);
}

/* ---- Native memory. The undo log may name any block, so one lasts as long as its run, or else for good. */

static VECTOR(void *) blocks;

static Slot allocate_block(size_t size)
{
    void *block = calloc(1, size);
    if (machine.actor != NULL)
        vector_push(&blocks, block);
    return slot_of_long((intptr_t)block);
}

static Slot allocate_memory(Thread *self, Slot *arguments)
{
    return machine.driver == NULL ? unsafe_allocate_memory(self, arguments)
                                  : allocate_block((size_t)ARGUMENT(arguments, 1).j);
}

static Slot reallocate_memory(Thread *self, Slot *arguments)
{
    if (machine.driver == NULL)
        return unsafe_reallocate_memory(self, arguments);
    void *old = (void *)(intptr_t)ARGUMENT(arguments, 1).j;
    size_t size = (size_t)ARGUMENT(arguments, 3).j;
    size_t old_size = system_malloc_size(old);
    if (old_size == 0 && machine.actor == NULL)
        return unsafe_reallocate_memory(self, arguments);
    if (old_size == 0)
        scheduler_end(VERDICT_UNSUPPORTED, "Unsafe.reallocateMemory cannot be rewound on this system");
    Slot block = allocate_block(size);
    if (block.j != 0)
        memcpy((void *)(intptr_t)block.j, old, MIN_OF(size, old_size));
    return block; /* NOLINT(clang-analyzer-unix.Malloc): Java code holds the address as a long. */
}

static Slot free_memory(Thread *self, Slot *arguments)
{
    return machine.driver == NULL ? unsafe_free_memory(self, arguments) : NO_VALUE;
}

void natives_reset(void)
{
    entropy_drawn = 0;
    while (open_files.count > 0)
        close(open_files.items[--open_files.count].number);
    while (inflaters.count > 0)
        call_static_named(machine.driver, INFLATER, "end", "(J)V",
                          &(Argument){.j = inflaters.items[--inflaters.count].address});
    while (blocks.count > 0)
        free(blocks.items[--blocks.count]);
}

/* ---- Classes */

static void load(Thread *self, const LastingWork *work)
{
    class_load(self, work->loader, work->name);
}

/* A loader asks this before it defines a class, so hoisting the load here spares the run the definition. */
static Slot find_loaded_class(Thread *self, Method *method, Slot *arguments)
{
    Loader *loader = loader_of_object_or_null(object_argument(arguments, 0));
    const Object *string = object_argument(arguments, 1);
    if (machine.actor != NULL && loader != NULL && string != NULL &&
        string_length(self, string) < UINT16_MAX / 3) {
        Text name = {0};
        string_print(self, &name, string);
        for (size_t i = 0; i < name.length; i++)
            name.chars[i] = name.chars[i] == '.' ? '/' : name.chars[i];
        const Symbol *symbol = symbol_of(text_chars(&name));
        text_release(&name);
        if (class_find_loaded(loader, symbol) == NULL)
            hoisting_lasting_work(self, &(LastingWork){load, "loaded", .loader = loader, .name = symbol});
    }
    return call_through(self, method, arguments);
}

/* Each run may define its own hidden classes, and any in a loader that it made. An older loader would still
 * have the class in the next run. */
static Slot define_class(Thread *self, Method *method, Slot *arguments)
{
    enum { LOADER = 0, FLAGS_OF_DEFINE_CLASS_0 = 8 };
    Ref loader = ARGUMENT(arguments, LOADER).ref;
    bool is_hidden = symbol_is(method->name, "defineClass0") &&
                     (ARGUMENT(arguments, FLAGS_OF_DEFINE_CLASS_0).i & HIDDEN_CLASS_FLAG) != 0;
    bool is_own = machine.actor != NULL && loader != 0 && run_object_is_new(loader);
    return (is_hidden || is_own ? call_through : refuse)(self, method, arguments);
}

/* ---- Choosing */

static const struct NativeRule {
    const char *holder, *name;
    NativeBody *body;
} rules[] = {
#define NATIVE(holder, name, body) {holder, name, body},
#include "lab/explore/machine/natives.def"
    {"*", "*", refuse},
};

static bool matches(const char *pattern, const Symbol *name)
{
    size_t length = strcspn(pattern, "*");
    return pattern[length] == '*' ? strncmp(pattern, name->text, length) == 0 : symbol_is(name, pattern);
}

static Slot call_native(Thread *self, Method *method, Slot *arguments)
{
    if (machine.driver == NULL) {
        if (symbol_is(method->name, "getRandomSeedForDumping") && lab_is_jdk_class(method->holder))
            return slot_of_long(COLLECTION_SEED);
        return jni_call_native(self, method, arguments);
    }
    uint32_t *rule = method_note(method);
    if (*rule == 0 && !lab_is_jdk_class(method->holder))
        *rule = COUNT_OF(rules);
    for (uint32_t i = 0; *rule == 0; i++) {
        if (matches(rules[i].holder, method->holder->name) && matches(rules[i].name, method->name))
            *rule = i + 1;
    }
    return rules[*rule - 1].body(self, method, arguments);
}

void natives_adapt(NativeHooks *hooks)
{
    static const VmMethod own_methods[] = {
        {"java/lang/Thread", "join", "()V", join, NULL},
        UNSAFE_METHOD("allocateMemory0", "(J)J", allocate_memory),
        UNSAFE_METHOD("reallocateMemory0", "(JJ)J", reallocate_memory),
        UNSAFE_METHOD("freeMemory0", "(J)V", free_memory),
        {0},
    };
    static const VmMethod *lists[MOST_METHOD_LISTS] = {own_methods};
    for (size_t i = 0; hooks->vm_methods[i] != NULL; i++) {
        vm_check(i + 2 < COUNT_OF(lists));
        lists[i + 1] = hooks->vm_methods[i];
    }
    *hooks = (NativeHooks){lists, call_native};
}
