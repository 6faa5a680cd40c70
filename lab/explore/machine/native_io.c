/* lab/explore/machine/native_io.c: files, the standard streams and inflaters while exploring.
 *
 * A run may read what it opens itself, and its output is kept in memory, so that a reset can take all of it
 * back. */
#include "core/options.h"
#include "core/prefix.h"
#include "gc/access.h"
#include "lab/explore/machine/natives.h"
#include "runtime/calls.h"
#include "runtime/stack_walk.h"
#include "runtime/strings.h"
#include "threads/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define ENTROPY_SEED INT64_C(0x2545f4914f6cdd1d)
#define READ_ONLY_MODE 1 /* RandomAccessFile.O_RDONLY */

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

/* Returns NULL unless this run opened it. The trace does not show what threads do to a file that they
 * share. */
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

Slot io_open_to_read(Thread *self, Method *method, Slot *arguments)
{
    enum { STREAM, NAME, MODE };
    if (machine.actor == NULL || is_special_file(self, object_argument(arguments, NAME)) ||
        (method->argument_slots > MODE && ARGUMENT(arguments, MODE).i != READ_ONLY_MODE))
        return native_refuse(self, method, arguments);
    if (is_jdks_file(self, object_argument(arguments, NAME)))
        cached_calls_hoist(self);
    native_call_through(self, method, arguments);
    if (!error_pending(self))
        vector_push(&open_files,
                    (OpenFile){number_of_stream(self, method, object_argument(arguments, STREAM)),
                               machine.actor->index});
    return NO_VALUE;
}

/* A jar that was opened before the checkpoint has no position to rewind, since its reader always seeks
 * first. */
static bool is_reading_archive(const Thread *self)
{
    for (StackWalk walk = stack_walk_begin(self); stack_walk_next(&walk);) {
        if (!symbol_is(walk.method->holder->name, "java/io/RandomAccessFile"))
            return symbol_is(walk.method->holder->name, "java/util/zip/ZipFile$Source");
    }
    return false;
}

/* The number of a closed file is negative, and the library throws. */
Slot io_use_own_stream(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor == NULL || (method->access & ACC_STATIC) != 0)
        return native_refuse(self, method, arguments);
    int32_t number = number_of_stream(self, method, object_argument(arguments, 0));
    return (number < 0 || use_file(number) != NULL || is_reading_archive(self)
                ? native_call_through
                : native_refuse)(self, method, arguments);
}

Slot io_open_channel_to_read(Thread *self, Method *method, Slot *arguments)
{
    enum { PATH = 0, FLAGS = 2 };
    if (machine.actor == NULL || (ARGUMENT(arguments, FLAGS).i & ~O_NOFOLLOW) != O_RDONLY ||
        is_special_path((const char *)(intptr_t)ARGUMENT(arguments, PATH).j))
        return native_refuse(self, method, arguments);
    Slot number = native_call_through(self, method, arguments);
    if (!error_pending(self))
        vector_push(&open_files, (OpenFile){number.i, machine.actor->index});
    return number;
}

Slot io_use_own_channel(Thread *self, Method *method, Slot *arguments)
{
    bool is_own =
        machine.actor != NULL && use_file(number_of_descriptor(self, object_argument(arguments, 0))) != NULL;
    return (is_own ? native_call_through : native_refuse)(self, method, arguments);
}

/* The buffer may be older than the run. */
Slot io_read_own_channel(Thread *self, Method *method, Slot *arguments)
{
    enum { ADDRESS = 1, LENGTH = 3 };
    access_probe_by_vm(self, NULL, (size_t)ARGUMENT(arguments, ADDRESS).j,
                       (size_t)ARGUMENT(arguments, LENGTH).i, true);
    return io_use_own_channel(self, method, arguments);
}

static bool is_entropy_device(int32_t number)
{
    struct stat status; /* Linux fixes the numbers of /dev/random and /dev/urandom. */
    return fstat(number, &status) == 0 && S_ISCHR(status.st_mode) &&
           (status.st_rdev == makedev(1, 8) || status.st_rdev == makedev(1, 9));
}

static uint64_t entropy_drawn;

/* SecureRandom, and so UUID.randomUUID, gets the same bytes in every run. */
Slot io_read_bytes(Thread *self, Method *method, Slot *arguments)
{
    Object *bytes = object_argument(arguments, 1);
    int32_t start = ARGUMENT(arguments, 2).i, length = ARGUMENT(arguments, 3).i;
    if (!is_entropy_device(number_of_stream(self, method, object_argument(arguments, 0))) || bytes == NULL ||
        start < 0 || length <= 0 || length > array_length(bytes) - start)
        return io_use_own_stream(self, method, arguments);
    access_probe_by_vm(self, bytes, ARRAY_DATA_OFFSET + (size_t)start, (size_t)length, true);
    for (int32_t i = 0; i < length; i++)
        ((uint8_t *)array_data(bytes))[start + i] = (uint8_t)hash_mix(ENTROPY_SEED, entropy_drawn++);
    return slot_of_int(length);
}

Slot io_close_own_file(Thread *self, Method *method, Slot *arguments)
{
    int32_t number = number_of_descriptor(self, object_argument(arguments, 0));
    if (machine.actor != NULL && number >= 0) {
        OpenFile *file = use_file(number);
        if (file == NULL)
            return native_refuse(self, method, arguments);
        *file = open_files.items[--open_files.count];
    }
    return native_call_through(self, method, arguments);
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

Slot io_write_bytes(Thread *self, Method *method, Slot *arguments)
{
    Text *capture = capture_of(self, method, object_argument(arguments, 0));
    if (capture == NULL)
        return native_refuse(self, method, arguments);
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

Slot io_write_byte(Thread *self, Method *method, Slot *arguments)
{
    Text *capture = capture_of(self, method, object_argument(arguments, 0));
    if (capture == NULL)
        return native_refuse(self, method, arguments);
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

Slot io_create_inflater(Thread *self, Method *method, Slot *arguments)
{
    /* The reset must not be the first to call this, since binding it runs Java code. */
    native_bind_lastingly(self, class_declared_method(method->holder, symbol_of("end"), symbol_of("(J)V")));
    Slot address = native_call_through(self, method, arguments);
    if (machine.actor != NULL && !error_pending(self))
        vector_push(&inflaters, (Inflater){address.j, address.j});
    return address;
}

Slot io_end_inflater(Thread *self, Method *method, Slot *arguments)
{
    return machine.actor != NULL ? NO_VALUE : native_call_through(self, method, arguments);
}

/* The older ones are those that jars keep for reuse, with nothing in them. */
Slot io_use_inflater(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor == NULL)
        return native_call_through(self, method, arguments);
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
    return native_call_through(self, method, arguments);
}

void native_io_reset(void)
{
    entropy_drawn = 0;
    while (open_files.count > 0)
        close(open_files.items[--open_files.count].number);
    while (inflaters.count > 0)
        call_static_named(machine.driver, INFLATER, "end", "(J)V",
                          &(Argument){.j = inflaters.items[--inflaters.count].address});
}
