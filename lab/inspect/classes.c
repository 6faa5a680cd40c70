/* lab/inspect/classes.c: the method area: the user's classes, their loaders, methods and constant pools. */
#include "core/options.h"
#include "core/scratch.h"
#include "core/text_file.h"
#include "lab/inspect/describe.h"
#include "lab/lab.h"
#include "lab/report/frames.h"
#include "loader/anchors.h"
#include "loader/loader.h"
#include "runtime/resolve.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct ShownClass {
    Class *klass;
    unsigned number;
    int state;           /* As it was last described. */
    uintptr_t *resolved; /* The pool's words, likewise. */
    bool has_source;
} ShownClass;

static VECTOR(ShownClass) shown;
static unsigned classes_numbered;
static uint64_t classes_loaded; /* When new ones were last looked for. */

/* -XX:InspectClasses lists the beginnings of names, with dots, and commas between them. */
static bool is_asked_for(const char *name)
{
    for (const char *list = options.InspectClasses; list != NULL && *list != '\0';) {
        size_t length = strcspn(list, ","), same = 0;
        while (same < length && (name[same] == list[same] || (name[same] == '/' && list[same] == '.')))
            same++;
        if (same == length && length > 0)
            return true;
        list += length + (list[length] == ',');
    }
    return false;
}

bool class_is_shown(const Class *klass)
{
    return klass->shape < SHAPE_REFERENCE_ARRAY && (klass->traits & CLASS_HIDDEN) == 0 &&
           (!lab_is_jdk_class(klass) || is_asked_for(klass->name->text));
}

bool method_is_stepped(const Method *method)
{
    return method->bytecode != NULL && class_is_shown(method->holder);
}

/* ---- Constant pools */

static const char *kind_of_entry(ConstantTag tag)
{
    static const char *const kinds[CONSTANT_INVOKE_DYNAMIC + 1] = {
        [CONSTANT_CLASS] = "Class",
        [CONSTANT_STRING] = "String",
        [CONSTANT_FIELDREF] = "Fieldref",
        [CONSTANT_METHODREF] = "Methodref",
        [CONSTANT_INTERFACE_METHODREF] = "InterfaceMethodref",
        [CONSTANT_METHOD_HANDLE] = "MethodHandle",
        [CONSTANT_METHOD_TYPE] = "MethodType",
    };
    return tag < COUNT_OF(kinds) ? kinds[tag] : NULL;
}

static void add_target(Row *row, const Class *klass, unsigned index)
{
    ConstantTag tag = klass->pool.tags[index];
    if (tag == CONSTANT_CLASS) {
        text_printf(row, "the class ");
        class_print_name(row, resolved_class(klass, index));
    } else if (tag == CONSTANT_FIELDREF) {
        const Field *field = resolved_field(klass, index);
        text_printf(row, "offset %u in %s", field->offset,
                    (field->access & ACC_STATIC) != 0 ? "the Class object of " : "each ");
        class_print_name(row, field->holder);
    } else if (tag == CONSTANT_METHODREF || tag == CONSTANT_INTERFACE_METHODREF) {
        const Method *method = resolved_method(klass, index);
        method_print(row, method);
        if (method->vtable_index != NO_VTABLE_INDEX)
            text_printf(row, ", vtable slot %d", method->vtable_index);
    } else {
        row_end_cell(row);
        row_add_object(row, anchor_get(klass->space, resolved_anchor(klass, index)));
        return;
    }
    row_end_cell(row);
}

static void describe_entry(ShownClass *known, unsigned index)
{
    const Class *klass = known->klass;
    known->resolved[index] = klass->pool.resolved[index];
    const char *kind = kind_of_entry(klass->pool.tags[index]);
    if (kind == NULL)
        return;
    Row row = {0};
    row_add(&row, "%c%u.%u", KEY_POOL_ENTRY, known->number, index);
    row_add(&row, "%s", kind);
    pool_entry_print(&row, &klass->pool, index);
    row_end_cell(&row);
    if (resolution_state(klass, index) == RESOLUTION_DONE)
        add_target(&row, klass, index);
    else if (resolution_state(klass, index) == RESOLUTION_FAILED)
        row_add(&row, "a LinkageError, which every use throws again");
    stream_patch(&row);
}

static void describe_pool_changes(ShownClass *known)
{
    const ConstantPool *pool = &known->klass->pool;
    for (unsigned index = 1; index < pool->count; index++) {
        if (known->resolved[index] != pool->resolved[index])
            describe_entry(known, index);
    }
}

/* ---- Classes and methods */

static ShownClass *shown_class(Class *klass)
{
    for (size_t index = 0; index < shown.count; index++) {
        if (shown.items[index].klass == klass)
            return &shown.items[index];
    }
    vector_push(&shown,
                (ShownClass){.klass = klass,
                             .number = ++classes_numbered,
                             .state = -1,
                             .resolved = native_allocate((klass->pool.count + 1U) * sizeof(uintptr_t))});
    ShownClass *known = &shown.items[shown.count - 1];
    for (unsigned index = 1; index < klass->pool.count; index++)
        describe_entry(known, index);
    return known;
}

static void describe_source(const ShownClass *known, const Method *method)
{
    Row row = {0};
    Text path = {0}, source = {0};
    row_add(&row, "%c%u", KEY_SOURCE, known->number);
    bool is_named = frame_print_source_path(&path, &(TraceFrame){.method = (Method *)method});
    row_add(&row, "%s", text_chars(&path));
    if (is_named && text_file_read(&source, path.chars) == NULL) {
        for (char *rest = source.chars, *line; (line = text_file_next_line(&rest)) != NULL;)
            row_add(&row, "%s", line);
    }
    text_release(&source);
    text_release(&path);
    stream_patch(&row);
}

void row_add_method(Row *row, const Method *method)
{
    ShownClass *known = shown_class(method->holder);
    describe_pool_changes(known);
    if (!known->has_source)
        describe_source(known, method);
    known->has_source = true;

    size_t key_start = row->length;
    row_add(row, "%c%u.%td", KEY_METHOD, known->number, method - method->holder->methods);
    if (model_find("%s", row->chars + key_start) != NULL)
        return;
    Row listing = {0};
    row_add(&listing, "%s", row->chars + key_start);
    print_method_name(&listing, method);
    row_end_cell(&listing);
    row_add(&listing, "%u", known->number);
    row_add_listing(&listing, method);
    stream_patch(&listing);
}

static void describe_class(Thread *self, ShownClass *known)
{
    static const char *const states[] = {"loaded", "linked", "initializing", "initialized", "erroneous"};
    const Class *klass = known->klass;
    known->state = klass->state;
    Row row = {0};
    row_add(&row, "%c%u", KEY_CLASS, known->number);
    class_print_name(&row, klass);
    row_end_cell(&row);
    loader_print(self, &row, klass->space->loader);
    row_end_cell(&row);
    row_add(&row, "%s", states[klass->state]);
    row_add_object(&row, class_mirror(klass));
    row_add_object(&row, loader_object(klass->space->loader));
    row_add(&row, "%zu", klass->space->definitions.committed + klass->space->state.committed);
    row_add(&row, "%d", klass->space->permanent);
    stream_patch(&row);
}

static void notice_class(Class *klass, void *context)
{
    if ((klass->traits & CLASS_DEFINED) != 0 && klass->mirror != 0 && class_is_shown(klass))
        shown_class(klass);
}

void classes_describe(Thread *self)
{
    uint64_t loaded = class_counts().loaded;
    if (loaded != classes_loaded)
        classes_each(notice_class, NULL);
    classes_loaded = loaded;
    for (size_t index = 0; index < shown.count; index++) {
        if (shown.items[index].state != shown.items[index].klass->state)
            describe_class(self, &shown.items[index]);
    }
}

void classes_sweep(WeakResolver *resolve, void *context)
{
    size_t kept = 0;
    for (size_t index = 0; index < shown.count; index++) {
        ShownClass known = shown.items[index];
        if (resolve(known.klass->mirror, context) != 0) {
            shown.items[kept++] = known;
            continue;
        }
        stream_remove("%c%u", KEY_CLASS, known.number);
        for (unsigned entry = 1; entry < known.klass->pool.count; entry++)
            stream_remove("%c%u.%u", KEY_POOL_ENTRY, known.number, entry);
        free(known.resolved);
    }
    shown.count = kept;
}
