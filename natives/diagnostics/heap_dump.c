/* natives/diagnostics/heap_dump.c: what a heap dump holds. It is all written with the world stopped.
 *
 * An object's identifier is its address, a class's that of its mirror, and a name's that of its Symbol. */
#include "natives/diagnostics/heap_dump.h"

#include "core/scratch.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "gc/inspect.h"
#include "loader/modules.h"
#include "natives/diagnostics/hprof.h"
#include "natives/jni_entry.h"
#include "runtime/interpreter/code.h"
#include "runtime/stack_walk.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#define ID HPROF_ID_SIZE
#define EMPTY_TRACE 1 /* Where every object was allocated, as far as the dump knows. */
#define NATIVE_LINE (-3)
#define NO_FRAME UINT32_MAX

typedef struct Dump {
    Thread *self;
    Hprof *file;
    VECTOR(const Class *) classes;
    VECTOR(Thread *) threads; /* The serial number of each is its index plus one. */

    /* The reference fields of java.lang.Class, which HPROF has no place for. They appear as static fields. */
    VECTOR(Field) mirror_fields;
    SymbolSet symbols;
} Dump;

static bool is_static(const Field *field)
{
    return (field->access & ACC_STATIC) != 0;
}

/* An injected reference explains why an object is alive; an injected number is only the VM's business. */
static bool is_shown(const Field *field)
{
    return (field->traits & FIELD_INJECTED) == 0 || field->type == TYPE_REFERENCE;
}

#define FOR_SHOWN_FIELDS(field, klass, statics)                                                    \
    for (const Field *(field) = (klass)->fields; (field) < (klass)->fields + (klass)->field_count; \
         (field)++)                                                                                \
        if (is_shown(field) && is_static(field) == (statics))

/* HPROF has no record for int.class and the like, so they are ordinary instances. */
static bool has_class_record(const Object *object)
{
    return object_class(object)->shape == SHAPE_MIRROR && mirror_class(object)->shape != SHAPE_PRIMITIVE;
}

static void note_thread(Thread *thread, void *context)
{
    if (thread->object != 0)
        vector_push(&((Dump *)context)->threads, thread);
}

static void note_class(Object *object, void *context)
{
    if (has_class_record(object))
        vector_push(&((Dump *)context)->classes, mirror_class(object));
}

static void note_mirror_fields(Dump *dump)
{
    FOR_SHOWN_FIELDS (field, LOADED_CLASS(Class), false) {
        if (field->type != TYPE_REFERENCE)
            continue;
        Text name = {0};
        text_printf(&name, "<%s>", field->name->text);
        Field renamed = *field;
        renamed.name = symbol_intern(&dump->symbols, text_chars(&name), name.length);
        vector_push(&dump->mirror_fields, renamed);
        text_release(&name);
    }
}

/* ---- Names, classes and stacks */

typedef VECTOR(const Symbol *) Names;

static int compare_names(const void *a, const void *b)
{
    uintptr_t first = *(const uintptr_t *)a;
    uintptr_t second = *(const uintptr_t *)b;
    return (first > second) - (first < second);
}

static const Symbol *source_of(Dump *dump, const Method *method)
{
    const Symbol *source = method->holder->source_file;
    return source != NULL ? source
                          : symbol_intern(&dump->symbols, "Unknown Source", strlen("Unknown Source"));
}

static void gather_names(Dump *dump, Names *names)
{
    for (size_t i = 0; i < dump->classes.count; i++) {
        const Class *klass = dump->classes.items[i];
        vector_push(names, klass->name);
        for (unsigned j = 0; j < klass->field_count; j++)
            vector_push(names, klass->fields[j].name);
    }
    for (size_t i = 0; i < dump->mirror_fields.count; i++)
        vector_push(names, dump->mirror_fields.items[i].name);
    for (size_t i = 0; i < dump->threads.count; i++) {
        for (StackWalk walk = stack_walk_begin_whole(dump->threads.items[i]); stack_walk_next(&walk);) {
            vector_push(names, walk.method->name);
            vector_push(names, walk.method->descriptor);
            vector_push(names, source_of(dump, walk.method));
        }
    }
}

static void write_names(Dump *dump)
{
    Names names = {0};
    gather_names(dump, &names);
    if (names.count > 0)
        qsort(names.items, names.count, sizeof(const Symbol *), compare_names);
    for (size_t i = 0; i < names.count; i++) {
        const Symbol *name = names.items[i];
        if (i > 0 && name == names.items[i - 1])
            continue;
        hprof_record(dump->file, HPROF_UTF8, ID + (size_t)name->length);
        hprof_id(dump->file, name);
        for (unsigned j = 0; j < name->length; j++)
            hprof_number(dump->file, (uint8_t)name->text[j], 1);
    }
    free(names.items);
}

static void write_loaded_class(Hprof *file, const Class *klass)
{
    hprof_record(file, HPROF_LOAD_CLASS, 4 + ID + 4 + ID);
    hprof_u4(file, klass->index);
    hprof_id(file, class_mirror(klass));
    hprof_u4(file, EMPTY_TRACE);
    hprof_id(file, klass->name);
}

static void write_trace(Hprof *file, uint32_t thread_serial, uint64_t first_frame, uint32_t depth)
{
    hprof_record(file, HPROF_TRACE, 3 * 4 + (size_t)depth * ID);
    hprof_u4(file, EMPTY_TRACE + thread_serial);
    hprof_u4(file, thread_serial);
    hprof_u4(file, depth);
    for (uint32_t i = 0; i < depth; i++)
        hprof_number(file, first_frame + i, ID);
}

static void write_stacks(Dump *dump)
{
    Hprof *file = dump->file;
    uint64_t next_frame = 1;
    write_trace(file, 0, 0, 0);
    for (uint32_t i = 0; i < dump->threads.count; i++) {
        uint64_t first_frame = next_frame;
        for (StackWalk walk = stack_walk_begin_whole(dump->threads.items[i]); stack_walk_next(&walk);) {
            hprof_record(file, HPROF_FRAME, 4 * ID + 2 * 4);
            hprof_number(file, next_frame++, ID);
            hprof_id(file, walk.method->name);
            hprof_id(file, walk.method->descriptor);
            hprof_id(file, source_of(dump, walk.method));
            hprof_u4(file, walk.method->holder->index);
            hprof_u4(file,
                     (uint32_t)(walk.bci < 0 ? NATIVE_LINE : method_line_number(walk.method, walk.bci)));
        }
        write_trace(file, i + 1, first_frame, (uint32_t)(next_frame - first_frame));
    }
}

/* ---- Objects */

static void write_value(Dump *dump, const Object *object, size_t offset, JavaType type)
{
    Slot value = access_load(dump->self, object, offset, type, ACCESS_PLAIN);
    hprof_number(dump->file, type == TYPE_REFERENCE ? (uintptr_t)slot_object(value) : value.bits,
                 hprof_size_of(type));
}

static size_t instance_values_size(const Class *klass)
{
    size_t size = 0;
    for (; klass != NULL; klass = klass->super) {
        FOR_SHOWN_FIELDS (field, klass, false)
            size += hprof_size_of(field->type);
    }
    return size;
}

static void write_class(Dump *dump, const Class *klass)
{
    Hprof *file = dump->file;
    const Object *mirror = class_mirror(klass);
    VECTOR(const Field *) statics = {0};
    FOR_SHOWN_FIELDS (field, klass, true)
        vector_push(&statics, field);
    for (size_t i = 0; i < dump->mirror_fields.count && statics.count < UINT16_MAX; i++) {
        if (object_load_ref(dump->self, mirror, dump->mirror_fields.items[i].offset) != NULL)
            vector_push(&statics, &dump->mirror_fields.items[i]);
    }
    size_t size = 7 * ID + 2 * 4 + 3 * 2;
    size_t instance_fields = 0;
    for (size_t i = 0; i < statics.count; i++)
        size += ID + 1 + hprof_size_of(statics.items[i]->type);
    FOR_SHOWN_FIELDS (field, klass, false)
        instance_fields++;

    hprof_entry(file, HPROF_CLASS, size + instance_fields * (ID + 1));
    hprof_id(file, mirror);
    hprof_u4(file, EMPTY_TRACE);
    hprof_id(file, klass->super == NULL ? NULL : class_mirror(klass->super));
    hprof_id(file, class_loader_object(klass));
    write_value(dump, mirror, KNOWN_OFFSET(Class, signers), TYPE_REFERENCE);
    write_value(dump, mirror, KNOWN_OFFSET(Class, protectionDomain), TYPE_REFERENCE);
    hprof_id(file, NULL); /* Two are reserved. */
    hprof_id(file, NULL);
    hprof_u4(file, (uint32_t)instance_values_size(klass));
    hprof_number(file, 0, 2); /* Entries of the constant pool. */
    hprof_number(file, statics.count, 2);
    for (size_t i = 0; i < statics.count; i++) {
        hprof_id(file, statics.items[i]->name);
        hprof_type(file, statics.items[i]->type);
        write_value(dump, mirror, statics.items[i]->offset, statics.items[i]->type);
    }
    hprof_number(file, instance_fields, 2);
    FOR_SHOWN_FIELDS (field, klass, false) {
        hprof_id(file, field->name);
        hprof_type(file, field->type);
    }
    free(statics.items);
}

static void write_instance(Dump *dump, const Object *object)
{
    const Class *klass = object_class(object);
    size_t size = instance_values_size(klass);
    hprof_entry(dump->file, HPROF_INSTANCE, 2 * ID + 2 * 4 + size);
    hprof_id(dump->file, object);
    hprof_u4(dump->file, EMPTY_TRACE);
    hprof_id(dump->file, class_mirror(klass));
    hprof_u4(dump->file, (uint32_t)size);
    for (; klass != NULL; klass = klass->super) {
        FOR_SHOWN_FIELDS (field, klass, false)
            write_value(dump, object, field->offset, field->type);
    }
}

/* An array that is too long for one record loses its end. */
static void write_array(Dump *dump, const Object *array)
{
    const Class *klass = object_class(array);
    bool of_objects = klass->shape == SHAPE_REFERENCE_ARRAY;
    JavaType type = of_objects ? TYPE_REFERENCE : klass->element_type;
    size_t header = ID + 2 * 4 + (of_objects ? ID : 1);
    size_t length = MIN_OF((size_t)array_length(array), (HPROF_ENTRY_LIMIT - header) / hprof_size_of(type));
    hprof_entry(dump->file, of_objects ? HPROF_OBJECT_ARRAY : HPROF_PRIMITIVE_ARRAY,
                header + length * hprof_size_of(type));
    hprof_id(dump->file, array);
    hprof_u4(dump->file, EMPTY_TRACE);
    hprof_u4(dump->file, (uint32_t)length);
    if (of_objects)
        hprof_id(dump->file, class_mirror(klass));
    else
        hprof_type(dump->file, type);
    for (size_t i = 0; i < length; i++)
        write_value(dump, array, ARRAY_DATA_OFFSET + (i << klass->element_size_log2), type);
}

static void write_object(Object *object, void *dump)
{
    if (class_is_array(object_class(object)))
        write_array(dump, object);
    else if (!has_class_record(object))
        write_instance(dump, object);
}

/* ---- Roots */

/* Each kind of root is its object, followed by up to two numbers. */
typedef struct RootKind {
    Hprof *file;
    HprofEntry tag;
    unsigned number_count;
    uint32_t numbers[2];
} RootKind;

static void write_root(Ref *cell, void *context)
{
    const RootKind *kind = context;
    if (*cell == 0)
        return;
    hprof_entry(kind->file, kind->tag, ID + 4 * (size_t)kind->number_count);
    hprof_id(kind->file, ref_decode(*cell));
    for (unsigned i = 0; i < kind->number_count; i++)
        hprof_u4(kind->file, kind->numbers[i]);
}

typedef struct FrameTop {
    const void *first_local;
    uint32_t depth;
} FrameTop;

typedef struct FrameRoots {
    RootKind kind;
    VECTOR(FrameTop) frames; /* Newest first, which is by rising address. */
} FrameRoots;

static void write_frame_root(Ref *cell, void *context)
{
    FrameRoots *roots = context;
    size_t low = 0;
    for (size_t high = roots->frames.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (roots->frames.items[middle].first_local < (void *)cell)
            low = middle + 1;
        else
            high = middle;
    }
    roots->kind.numbers[1] = low < roots->frames.count ? roots->frames.items[low].depth : NO_FRAME;
    write_root(cell, &roots->kind);
}

static void write_thread_roots(Hprof *file, Thread *thread, uint32_t serial)
{
    write_root(&thread->object, &(RootKind){file, HPROF_ROOT_THREAD, 2, {serial, EMPTY_TRACE + serial}});

    FrameRoots roots = {.kind = {file, HPROF_ROOT_JAVA_FRAME, 2, {serial}}};
    uint32_t depth = 0;
    for (StackWalk walk = stack_walk_begin_whole(thread); stack_walk_next(&walk); depth++) {
        if (stack_walk_is_physical(&walk))
            vector_push(&roots.frames, (FrameTop){frame_arguments(walk.frame), depth});
    }
    stack_visit_roots(thread, false, write_frame_root, &roots);
    free(roots.frames.items);

    jni_visit_locals(thread, write_root, &(RootKind){file, HPROF_ROOT_JNI_LOCAL, 2, {serial, NO_FRAME}});
    for (HeldLock *lock = thread->locks; lock < thread->locks_top; lock++)
        write_root(&lock->object, &(RootKind){.file = file, .tag = HPROF_ROOT_MONITOR});
    for (Ref *handle = thread->roots; handle < thread->roots_top; handle++)
        write_root(handle, &(RootKind){file, HPROF_ROOT_THREAD_BLOCK, 1, {serial}});
}

static void write_metadata_root(Ref *cell, void *file)
{
    bool is_class = *cell != 0 && has_class_record(ref_decode(*cell));
    write_root(cell,
               &(RootKind){.file = file, .tag = is_class ? HPROF_ROOT_STICKY_CLASS : HPROF_ROOT_UNKNOWN});
}

static void write_roots(Dump *dump)
{
    for (uint32_t i = 0; i < dump->threads.count; i++)
        write_thread_roots(dump->file, dump->threads.items[i], i + 1);
    /* The two numbers make up the reference's own identifier, which no reader needs. */
    jni_visit_globals(write_root, &(RootKind){dump->file, HPROF_ROOT_JNI_GLOBAL, 2, {0}});
    method_area_visit_roots(write_metadata_root, dump->file);
}

static void write_dump(Dump *dump)
{
    threads_each(note_thread, dump);
    heap_each_object(note_class, dump);
    note_mirror_fields(dump);

    write_names(dump);
    for (size_t i = 0; i < dump->classes.count; i++)
        write_loaded_class(dump->file, dump->classes.items[i]);
    write_stacks(dump);
    for (size_t i = 0; i < dump->classes.count; i++)
        write_class(dump, dump->classes.items[i]);
    heap_each_object(write_object, dump);
    write_roots(dump);

    symbol_set_release(&dump->symbols);
    free(dump->mirror_fields.items);
    free(dump->classes.items);
    free(dump->threads.items);
}

int heap_dump(Thread *self, const HeapDumpRequest *request, Text *report)
{
    int64_t start = clock_monotonic_nanos();
    text_printf(report, "Dumping heap to %s ...\n", request->path);
    Hprof *file = hprof_create(request->path, request->gzip_level, request->overwrite);
    if (file == NULL) {
        int error = errno;
        text_printf(report, "Unable to create %s: %s\n", request->path, strerror(error));
        return error;
    }

    if (request->collect_first)
        heap_collect(self, "Heap Dump Initiated GC", false);
    world_stop(self, "HeapDumper");
    write_dump(&(Dump){.self = self, .file = file});
    world_resume(self);

    struct stat status;
    int error = hprof_close(file);
    if (error == 0 && stat(request->path, &status) != 0)
        error = errno;
    if (error != 0)
        text_printf(report, "Dump file is incomplete: %s\n", strerror(error));
    else
        text_printf(report, "Heap dump file created [%lld bytes in %.3f secs]\n", (long long)status.st_size,
                    (double)(clock_monotonic_nanos() - start) / NANOS_PER_SECOND);
    return error;
}
