/* lab/inspect/terminal_views.c: -Xstep, the model as text. The world is stopped. */
#include "lab/inspect/sinks.h"
#include "lab/inspect/stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FRAMES 30

/* The cells of each kind of row. */
enum { THREAD_NAME = 1, THREAD_STATUS, THREAD_FRAME, THREAD_AWAITS = 6, THREAD_LOCKS };
enum { FRAME_CALLER = 1, FRAME_METHOD, FRAME_BCI, FRAME_VALUES };
enum { METHOD_NAME = 1, METHOD_CLASS, METHOD_LOCALS, METHOD_ITEMS = 5 };
enum {
    OBJECT_TYPE = 1,
    OBJECT_CAPTION,
    OBJECT_ROLE,
    OBJECT_POOL,
    OBJECT_SIZE = 6,
    OBJECT_AGE,
    OBJECT_REASON,
    OBJECT_FIELDS = 10
};
enum { CLASS_NAME = 1, CLASS_LOADER, CLASS_STAGE, CLASS_MIRROR };
enum { ENTRY_KIND = 1, ENTRY_SYMBOL, ENTRY_TARGET, ENTRY_OBJECT };
enum { AREAS_INTERNED = 11, AREAS_DIRECT };

static const char *const pool_names[] = {"Eden", "Survivor", "Old", "Metaspace"};

/* The program's text must not be able to drive the terminal. */
PRINTF_LIKE(1, 2) static void say(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    for (size_t at = 0; at < text.length; at++) {
        if ((unsigned char)text.chars[at] < ' ' && !(text.chars[at] == '\n' && at == text.length - 1))
            text.chars[at] = ' ';
    }
    fputs(text.chars, stderr);
    text_release(&text);
}

static long number_in(const Row *row, size_t cell)
{
    return strtol(row_cell(row, cell), NULL, 10);
}

static void say_value(const char *value)
{
    const Row *object = value[0] == 'L' ? model_find("%c%s", KEY_OBJECT, value + 1) : NULL;
    if (object != NULL && *row_cell(object, OBJECT_CAPTION) != '\0')
        say("#%s %s \"%s\"", value + 1, row_cell(object, OBJECT_TYPE), row_cell(object, OBJECT_CAPTION));
    else if (object != NULL)
        say("#%s %s", value + 1, row_cell(object, OBJECT_TYPE));
    else if (value[0] == 'L')
        say("%s", strcmp(value, "L0") == 0 ? "null" : "(not followed)");
    else
        say("%s", value[0] == '^' ? "(passed on)" : value[0] == '-' ? "-" : value + 1);
}

/* An instruction, a local's name or a handler: a letter, three numbers and a text. */
typedef struct Item {
    char kind;
    long start, end, number;
    const char *text;
} Item;

/* Moves `*cell` on, and returns false at the end of the method's row. */
static bool next_item(const Row *method, const char **cell, Item *item)
{
    *cell = *cell == NULL ? row_cell(method, METHOD_ITEMS) : *cell + strlen(*cell) + 1;
    if (*cell >= method->chars + method->length)
        return false;
    char *rest;
    item->kind = **cell;
    item->start = strtol(*cell + 1, &rest, 10);
    item->end = strtol(rest, &rest, 10);
    item->number = strtol(rest, &rest, 10);
    item->text = rest + 1;
    return true;
}

/* `number` is -1 for any. */
static Item find_item(const Row *method, char kind, long bci, long number)
{
    Item item;
    for (const char *cell = NULL; next_item(method, &cell, &item);) {
        if (item.kind == kind && item.start <= bci && bci < item.end && (number < 0 || item.number == number))
            return item;
    }
    return (Item){.text = ""};
}

/* ---- Threads */

static const char *wanted_name;
static uint64_t found_thread;

static void match_thread(const Row *thread)
{
    if (strcmp(thread->chars + 1, wanted_name) == 0 ||
        strcmp(row_cell(thread, THREAD_NAME), wanted_name) == 0)
        found_thread = strtoull(thread->chars + 1, NULL, 10);
}

uint64_t view_find_thread(const char *name)
{
    wanted_name = name;
    found_thread = 0;
    model_each((char[]){KEY_THREAD, '\0'}, match_thread);
    return found_thread;
}

static const Row *top_frame(uint64_t id)
{
    const Row *thread = model_find("%c%" PRIu64, KEY_THREAD, id);
    return thread == NULL ? NULL : model_find("%s", row_cell(thread, THREAD_FRAME));
}

static const Row *method_of(const Row *frame)
{
    return frame == NULL ? NULL : model_find("%s", row_cell(frame, FRAME_METHOD));
}

static void say_pc(const Row *frame)
{
    const Row *method = method_of(frame);
    if (method == NULL) {
        bool is_native = strcmp(row_cell(frame, FRAME_METHOD), "native") == 0;
        say("%s (%s)\n", row_cell(frame, FRAME_BCI), is_native ? "native: the PC is undefined" : "JDK");
        return;
    }
    Item instruction = find_item(method, 'B', number_in(frame, FRAME_BCI), -1);
    say("%s line %ld, pc %ld: %s\n", row_cell(method, METHOD_NAME), instruction.number, instruction.start,
        instruction.text);
}

static void say_slots(const Row *frame, const Row *method)
{
    long locals = number_in(method, METHOD_LOCALS), count = (long)row_cell_count(frame) - FRAME_VALUES;
    say("    locals:  ");
    for (long slot = 0; slot < MIN_OF(locals, count); slot++) {
        const char *name = find_item(method, 'V', number_in(frame, FRAME_BCI), slot).text;
        say(" [%ld%s%s] ", slot, *name == '\0' ? "" : " ", name);
        say_value(row_cell(frame, FRAME_VALUES + (size_t)slot));
    }
    say("\n");
    say("    operands:%s", count <= locals ? " (empty)" : "");
    for (long slot = locals; slot < count; slot++) {
        say("%s", slot == locals ? " " : ", ");
        say_value(row_cell(frame, FRAME_VALUES + (size_t)slot));
    }
    say("\n");
}

static void say_thread(const Row *thread)
{
    const Row *frame = model_find("%s", row_cell(thread, THREAD_FRAME));
    say("Thread %s \"%s\", %s: ", thread->chars + 1, row_cell(thread, THREAD_NAME),
        row_cell(thread, THREAD_STATUS));
    if (frame == NULL)
        say("no frames\n");
    else
        say_pc(frame);
}

void view_threads(void)
{
    model_each((char[]){KEY_THREAD, '\0'}, say_thread);
}

void view_position(uint64_t thread)
{
    const Row *frame = top_frame(thread), *method = method_of(frame);
    if (method == NULL)
        return;
    say_thread(model_find("%c%" PRIu64, KEY_THREAD, thread));
    long line = find_item(method, 'B', number_in(frame, FRAME_BCI), -1).number;
    const char *text =
        line < 1 ? ""
                 : row_cell(model_find("%c%s", KEY_SOURCE, row_cell(method, METHOD_CLASS)), (size_t)line + 1);
    if (*text != '\0')
        say("    source:   %s\n", text + strspn(text, " \t"));
    say_slots(frame, method);
}

void view_stack(uint64_t thread)
{
    const Row *frame = top_frame(thread);
    if (frame == NULL)
        say("Name a thread, as in \"stack 1\".\n");
    for (int count = 0; frame != NULL && count < MOST_FRAMES; count++) {
        say("  ");
        say_pc(frame);
        if (method_of(frame) != NULL)
            say_slots(frame, method_of(frame));
        frame = model_find("%s", row_cell(frame, FRAME_CALLER));
    }
    if (frame != NULL)
        say("  ... and older frames\n");
}

void view_code(uint64_t thread)
{
    const Row *frame = top_frame(thread), *method = method_of(frame);
    Item item;
    for (const char *cell = NULL; method != NULL && next_item(method, &cell, &item);) {
        if (item.kind == 'B')
            say("%s %4ld: %s\n", item.start == number_in(frame, FRAME_BCI) ? "=>" : "  ", item.start,
                item.text);
        else if (item.kind == 'H')
            say("   from %ld to %ld, %s goes to %ld\n", item.start, item.end, item.text, item.number);
    }
}

static void say_monitors_of(const Row *thread)
{
    for (size_t cell = THREAD_AWAITS, count = row_cell_count(thread); cell < count; cell++) {
        if (strcmp(row_cell(thread, cell), "L0") == 0)
            continue;
        if (cell == THREAD_AWAITS)
            say("\"%s\" is %s on ", row_cell(thread, THREAD_NAME), row_cell(thread, THREAD_STATUS));
        else
            say("\"%s\" owns ", row_cell(thread, THREAD_NAME));
        say_value(row_cell(thread, cell));
        say("\n");
    }
}

void view_monitors(void)
{
    model_each((char[]){KEY_THREAD, '\0'}, say_monitors_of);
}

/* ---- The shared areas */

static void say_object(const Row *object)
{
    say("  #%s %s %s: %s bytes in %s, age %s%s\n", object->chars + 1, row_cell(object, OBJECT_TYPE),
        row_cell(object, OBJECT_CAPTION), row_cell(object, OBJECT_SIZE),
        pool_names[number_in(object, OBJECT_POOL)], row_cell(object, OBJECT_AGE),
        strcmp(row_cell(object, OBJECT_ROLE), "interned") == 0 ? ", interned" : "");
}

static void say_fields(const Row *object)
{
    for (size_t cell = OBJECT_FIELDS, count = row_cell_count(object); cell < count; cell += 2) {
        say("    %s = ", row_cell(object, cell));
        say_value(row_cell(object, cell + 1));
        say("\n");
    }
}

void view_heap(void)
{
    const Row *areas = model_find("%c", KEY_AREAS);
    for (size_t pool = 0; pool < COUNT_OF(pool_names); pool++)
        say("%s: %s of %s bytes\n", pool_names[pool], row_cell(areas, 1 + 2 * pool),
            row_cell(areas, 2 + 2 * pool));
    say("Intern table: %s strings. Direct memory: %s bytes\n", row_cell(areas, AREAS_INTERNED),
        row_cell(areas, AREAS_DIRECT));
    model_each((char[]){KEY_OBJECT, '\0'}, say_object);
}

void view_object(const char *number)
{
    const Row *object = model_find("%c%s", KEY_OBJECT, number);
    if (object == NULL) {
        say("There is no object #%s. \"heap\" lists them.\n", number);
        return;
    }
    say_object(object);
    say("    (%s)\n", row_cell(object, OBJECT_REASON));
    say_fields(object);
}

static void say_class(const Row *klass)
{
    say("%s, of loader %s: %s\n", row_cell(klass, CLASS_NAME), row_cell(klass, CLASS_LOADER),
        row_cell(klass, CLASS_STAGE));
    const Row *mirror = model_find("%c%s", KEY_OBJECT, row_cell(klass, CLASS_MIRROR) + 1);
    if (mirror != NULL)
        say_fields(mirror);
}

void view_classes(void)
{
    model_each((char[]){KEY_CLASS, '\0'}, say_class);
}

static void say_entry(const Row *entry)
{
    say("  #%s %s %s", strchr(entry->chars, '.') + 1, row_cell(entry, ENTRY_KIND),
        row_cell(entry, ENTRY_SYMBOL));
    if (row_cell_count(entry) > ENTRY_TARGET)
        say(" -> %s", row_cell(entry, ENTRY_TARGET));
    if (row_cell_count(entry) > ENTRY_OBJECT)
        say_value(row_cell(entry, ENTRY_OBJECT));
    say("\n");
}

static void say_pool_if_wanted(const Row *klass)
{
    if (strstr(row_cell(klass, CLASS_NAME), wanted_name) == NULL)
        return;
    Text prefix = {0};
    text_printf(&prefix, "%c%s.", KEY_POOL_ENTRY, klass->chars + 1);
    say("%s\n", row_cell(klass, CLASS_NAME));
    model_each(prefix.chars, say_entry);
    text_release(&prefix);
}

void view_pool(const char *class_name)
{
    wanted_name = class_name;
    model_each((char[]){KEY_CLASS, '\0'}, say_pool_if_wanted);
}
