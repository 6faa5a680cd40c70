/* lab/inspect/terminal/root_paths.c: why an object is alive. It is a breadth-first search of the model, as in
 * the page's `trace`. */
#include "core/scratch.h"
#include "lab/inspect/terminal/views.h"

#include <stdlib.h>
#include <string.h>

#define FROM_A_ROOT SIZE_MAX

/* The last link of a path. */
typedef struct Link {
    const Row *object;
    size_t from; /* A position in `links`. */
    bool is_weak;
    Text text;
} Link;

static VECTOR(Link) links;

static const Link *link_to(const Row *object)
{
    for (size_t index = 0; index < links.count; index++) {
        if (links.items[index].object == object)
            return &links.items[index];
    }
    return NULL;
}

/* Returns NULL if the value leads to nothing new. */
PRINTF_LIKE(3, 4) static Link *reach(const char *value, size_t from, const char *format, ...)
{
    Link link = {.object = object_of(value),
                 .from = from,
                 .is_weak = from != FROM_A_ROOT && links.items[from].is_weak};
    if (link.object == NULL || link_to(link.object) != NULL)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&link.text, format, arguments);
    va_end(arguments);
    vector_push(&links, link);
    return &links.items[links.count - 1];
}

static void reach_from_frame(const Row *thread, const Row *frame)
{
    const Row *method = method_of(frame);
    for (long slot = 0; method != NULL && FRAME_VALUES + (size_t)slot < row_cell_count(frame); slot++) {
        Link *link = reach(row_cell(frame, FRAME_VALUES + (size_t)slot), FROM_A_ROOT, "%s", "");
        if (link == NULL)
            continue;
        if (slot < number_in(method, METHOD_LOCALS)) {
            Text name = {0};
            print_local_name(&name, frame, slot);
            text_printf(&link->text, "slot %ld", slot);
            if (name.length > 0)
                text_printf(&link->text, " (%s)", name.chars + 1);
            text_release(&name);
        } else {
            text_printf(&link->text, "the operand stack");
        }
        text_printf(&link->text, " of %s in thread %s", row_cell(method, METHOD_NAME),
                    row_cell(thread, THREAD_NAME));
    }
}

static void reach_running_classes(const Row *thread)
{
    for (const Row *frame = top_frame(thread); frame != NULL; frame = caller_of(frame)) {
        const Row *method = method_of(frame);
        const Row *klass =
            method == NULL ? NULL : model_find("%c%s", KEY_CLASS, row_cell(method, METHOD_CLASS));
        if (klass != NULL)
            reach(row_cell(klass, CLASS_MIRROR), FROM_A_ROOT, "the frame of %s in thread %s, for its class",
                  row_cell(method, METHOD_NAME), row_cell(thread, THREAD_NAME));
    }
}

static void reach_from_roots(void)
{
    EACH_ROW (thread, KEY_THREAD) {
        for (const Row *frame = top_frame(thread); frame != NULL; frame = caller_of(frame))
            reach_from_frame(thread, frame);
        for (size_t cell = THREAD_OBJECT; cell < row_cell_count(thread); cell++)
            reach(row_cell(thread, cell), FROM_A_ROOT, "the live thread %s", row_cell(thread, THREAD_NAME));
    }
    EACH_ROW (klass, KEY_CLASS) {
        for (size_t cell = CLASS_MIRROR; cell <= CLASS_LOADER_OBJECT && cell_is(klass, CLASS_STAYS, "1");
             cell++)
            reach(row_cell(klass, cell), FROM_A_ROOT, "the loaded class %s", row_cell(klass, CLASS_NAME));
    }
    EACH_ROW (thread, KEY_THREAD)
        reach_running_classes(thread);
    EACH_ROW (entry, KEY_POOL_ENTRY)
        reach(row_cell(entry, ENTRY_OBJECT), FROM_A_ROOT, "constant pool entry #%s",
              strchr(entry->chars, '.') + 1);
}

static bool is_referent(const Row *object, size_t cell)
{
    return cell_is(object, cell, "referent") && !cell_is(object, OBJECT_ROLE, "");
}

static void follow_fields(size_t from)
{
    const Row *object = links.items[from].object;
    for (size_t cell = OBJECT_FIELDS, count = row_cell_count(object); cell < count; cell += 2) {
        const char *name = row_cell(object, cell);
        const char *kind = cell_is(object, OBJECT_ROLE, "class") ? "static field"
                           : name[0] == '['                      ? "element"
                                                                 : "field";
        if (!is_referent(object, cell))
            reach(row_cell(object, cell + 1), from, "%s %s", kind, name);
    }
}

/* An instance keeps its class, a class its loader, and a loader all its classes. */
static void follow_class(size_t from, const Row *klass)
{
    const Row *object = links.items[from].object;
    const char *mirror = row_cell(klass, CLASS_MIRROR), *loader = row_cell(klass, CLASS_LOADER_OBJECT);
    if (cell_is(klass, CLASS_NAME, row_cell(object, OBJECT_TYPE)))
        reach(mirror, from, "class");
    if (strcmp(mirror + 1, object->chars + 1) == 0)
        reach(loader, from, "loader");
    if (strcmp(loader + 1, object->chars + 1) == 0)
        reach(mirror, from, "defined class");
}

static void follow_referent(size_t from)
{
    const Row *object = links.items[from].object;
    Link *link = is_referent(object, OBJECT_FIELDS) ? reach(row_cell(object, OBJECT_FIELDS + 1), from,
                                                            "%s referent", row_cell(object, OBJECT_ROLE))
                                                    : NULL;
    if (link != NULL)
        link->is_weak = true;
}

void paths_find(void)
{
    while (links.count > 0)
        text_release(&links.items[--links.count].text);
    reach_from_roots();
    const Row **classes = model_list(KEY_CLASS);
    for (size_t strong = 0, weak = 0; weak < links.count;) {
        if (strong == links.count) {
            follow_referent(weak++);
            continue;
        }
        follow_fields(strong);
        for (const Row **klass = classes; *klass != NULL; klass++) {
            if (cell_is(*klass, CLASS_STAYS, "0"))
                follow_class(strong, *klass);
        }
        strong++;
    }
    free(classes);
}

const char *path_remark(const Row *object)
{
    const Link *link = link_to(object);
    return link == NULL ? ", nothing shown holds it" : link->is_weak ? ", not strongly held" : "";
}

void say_path(const Row *object)
{
    const Link *last = link_to(object);
    if (last == NULL) {
        say("    Nothing shown here leads to it. It is garbage, unless the JDK or a long array holds it.\n");
        return;
    }
    VECTOR(const Link *) path = {0};
    for (const Link *link = last; link != NULL;
         link = link->from == FROM_A_ROOT ? NULL : &links.items[link->from])
        vector_push(&path, link);
    while (path.count > 0) {
        const Link *link = path.items[--path.count];
        say("    %s %s -> ", link->from == FROM_A_ROOT ? "Kept by" : "whose", link->text.chars);
        say_object_name(link->object);
        say("\n");
    }
    free(path.items);
    if (last->is_weak)
        say("    No strong path leads to it, so a collection may free it.\n");
}
