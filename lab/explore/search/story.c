/* lab/explore/search/story.c: a run told as a table, with a column for each thread.
 *
 * Each row is one event, under the user's line that led to it. What the JDK does inside one call is
 * one row. */
#include "lab/explore/search/story.h"

#include "core/prefix.h"
#include "core/vm.h"
#include "gc/access.h"
#include "lab/explore/search/state_hash.h"
#include "lab/printable.h"
#include "lab/report/frames.h"
#include "runtime/boxing.h"
#include "runtime/java_thread.h"
#include "runtime/strings.h"

#include <inttypes.h>
#include <stdlib.h>

#define TABLE_WIDTH 120
#define WIDEST_COLUMN 48
#define NARROWEST_COLUMN 8
#define MOST_EVENTS 2000
#define MOST_LIVELOCK_EVENTS 60 /* Its end only repeats itself. */
#define LONGEST_STRING 24

/* Objects are numbered within their class, as they are first mentioned. */
static Refs mentioned;

static void print_simple_name(Text *out, const Class *klass)
{
    Text name = {0};
    print_type_name(&name, klass);
    const char *package_end = strrchr(text_chars(&name), '.');
    text_printf(out, "%s", package_end == NULL ? text_chars(&name) : package_end + 1);
    text_release(&name);
}

static void print_string(Text *out, const Object *string)
{
    Text text = {0};
    int32_t length = string_length(NULL, string);
    string_print_region(NULL, &text, string, 0, MIN_OF(length, LONGEST_STRING));
    text_printf(&text, "%s", length > LONGEST_STRING ? "..." : "");
    text_append_json(out, text_chars(&text));
    text_release(&text);
}

static void print_value(Text *out, JavaType type, Slot value);

static void print_object(Text *out, Ref ref)
{
    const Object *object = ref_decode(ref);
    const Class *klass = object_class(object);
    Slot unboxed;
    JavaType boxed = unbox_value(NULL, object, &unboxed);
    if (boxed != TYPE_REFERENCE) {
        print_value(out, boxed, unboxed);
    } else if (klass == LOADED_CLASS(String)) {
        print_string(out, object);
    } else if (klass->shape == SHAPE_MIRROR) {
        print_simple_name(out, mirror_class(object));
    } else {
        unsigned number = 1;
        size_t index = 0;
        for (; index < mentioned.count && mentioned.items[index] != ref; index++)
            number += object_class(ref_decode(mentioned.items[index])) == klass;
        if (index == mentioned.count)
            vector_push(&mentioned, ref);
        print_simple_name(out, klass);
        text_printf(out, "#%u", number);
    }
}

static void print_value(Text *out, JavaType type, Slot value)
{
    if (type == TYPE_REFERENCE && value.ref != 0)
        print_object(out, value.ref);
    else if (type == TYPE_REFERENCE)
        text_printf(out, "null");
    else if (type == TYPE_BOOLEAN)
        text_printf(out, "%s", (uint8_t)value.i != 0 ? "true" : "false");
    else if (type == TYPE_FLOAT || type == TYPE_DOUBLE)
        text_printf(out, "%g", type == TYPE_FLOAT ? value.f : value.d);
    else if (type == TYPE_BYTE || type == TYPE_SHORT)
        text_printf(out, "%d", type == TYPE_BYTE ? (int8_t)value.i : (int16_t)value.i);
    else
        text_printf(out, "%" PRId64, type == TYPE_LONG ? value.j : value.i);
}

/* Appends "Account#1.balance" or "int[]#1[3]", and returns the variable's type, or TYPE_VOID if it is not
 * known. */
static JavaType print_variable(Text *out, Location location)
{
    const Object *object = ref_decode(location_object(location));
    if (object == NULL) {
        text_printf(out, "native memory");
        return TYPE_VOID;
    }
    print_object(out, location_object(location));
    const Class *klass = object_class(object);
    if (class_is_array(klass)) {
        text_printf(out, "[%u]", (location_offset(location) - ARRAY_DATA_OFFSET) >> klass->element_size_log2);
        return klass->element_type;
    }
    const Field *field = object_field_at(object, location_offset(location));
    text_printf(out, ".%s", field == NULL ? "?" : field->name->text);
    return field == NULL ? TYPE_VOID : field->type;
}

void story_print_thread(Text *out, const Run *run, ThreadIndex thread)
{
    java_thread_print_name(NULL, out, ref_decode(run->threads[thread].object));
}

/* The thread whose java.lang.Thread the location is part of, or else that object. */
static void print_subject(Text *out, const Run *run, Location location)
{
    for (unsigned thread = 0; thread < run->thread_count; thread++) {
        if (run->threads[thread].object == location_object(location)) {
            story_print_thread(out, run, (ThreadIndex)thread);
            return;
        }
    }
    if (location_object(location) != 0)
        print_object(out, location_object(location));
}

static bool is_access(const Event *event)
{
    return event->kind == EVENT_READ || event->kind == EVENT_WRITE || event->kind == EVENT_UPDATE;
}

static const struct Wording {
    char done[24], pending[32];
    bool has_subject;
} wordings[] = {
    [EVENT_BEGIN] = {"", "has not begun", false},
    [EVENT_READ] = {"read", "keeps reading", true},
    [EVENT_WRITE] = {"write", "is about to write", true},
    [EVENT_UPDATE] = {"update", "keeps trying to update", true},
    [EVENT_LOCK] = {"lock", "waits to lock", true},
    [EVENT_UNLOCK] = {"unlock", "", true},
    [EVENT_WAIT] = {"wait on", "", true},
    [EVENT_WAKE] = {"wake up on", "waits to be notified on", true},
    [EVENT_NOTIFY] = {"notify", "", true},
    [EVENT_PARK] = {"return from park", "is parked", false},
    [EVENT_UNPARK] = {"unpark", "is about to unpark", true},
    [EVENT_SLEEP] = {"return from sleep", "sleeps", false},
    [EVENT_YIELD] = {"", "keeps looping", false},
    [EVENT_FENCE] = {"full fence", "keeps looping", false},
    [EVENT_START] = {"start", "", true},
    [EVENT_END] = {"end", "is ending", false},
    [EVENT_JOIN] = {"join", "waits for the end of", true},
    [EVENT_INITIALIZE] = {"need initialised", "waits for the initialiser of", true},
    [EVENT_INITIALIZED] = {"finish initialising", "", true},
    [EVENT_EXIT] = {"exit", "is exiting", false},
};

static void print_event(Text *out, const Run *run, const Event *event, bool is_pending)
{
    const struct Wording *wording = &wordings[event->kind];
    text_printf(out, "%s%s", is_pending ? wording->pending : wording->done, wording->has_subject ? " " : "");
    if (is_access(event)) {
        JavaType type = print_variable(out, event->location);
        if (!is_pending && type != TYPE_VOID && event->size != 0) {
            text_printf(out, event->kind == EVENT_READ ? ": " : " = ");
            print_value(out, type, event->value);
        }
    } else if (wording->has_subject) {
        print_subject(out, run, event->location);
    }
}

void story_print_pending(Text *out, const Run *run, ThreadIndex thread)
{
    print_event(out, run, &run->threads[thread].pending, true);
}

typedef struct Table {
    Text *out;
    int column_width;
    int columns[RUN_THREAD_LIMIT]; /* By thread, from 1; 0 for one that has no rows. */
    Refs held[RUN_THREAD_LIMIT];

    /* Of the row before. */
    ThreadIndex thread;
    TraceFrame place;
    Text row;
} Table;

static void print_row(Table *table, const char *indent, const char *text)
{
    text_printf(table->out, "  %*s%s", (table->columns[table->thread] - 1) * table->column_width, "", indent);
    printable_append_escaped(table->out, text);
    text_printf(table->out, "\n");
}

static void print_place(Table *table, const TraceFrame *frame)
{
    Text line = {0};
    const Symbol *file = frame->method->holder->source_file;
    text_printf(&line, "%s:%d  ", file == NULL ? frame->method->holder->name->text : file->text,
                frame_line(frame));
    if (!frame_print_source(&line, frame))
        text_printf(&line, "in %s", frame->method->name->text);
    print_row(table, "", text_chars(&line));
    text_release(&line);
}

static void track_locks(Refs *held, const Event *event)
{
    Ref object = location_object(event->location);
    if (event->kind == EVENT_LOCK || event->kind == EVENT_WAKE)
        vector_push(held, object);
    for (size_t index = 0; (event->kind == EVENT_UNLOCK || event->kind == EVENT_WAIT) && index < held->count;
         index++) {
        if (held->items[index] == object)
            held->items[index] = held->items[--held->count];
    }
}

/* An access to the JDK's own state is worth a row only if it is plain, and so one of a race. */
static bool speaks_for_itself(const Event *event, const TraceFrame *call)
{
    if (call == NULL || event->kind == EVENT_START || event->kind == EVENT_JOIN ||
        call->method->holder->super == NULL)
        return true;
    const char *holder = call->method->holder->name->text;
    const Object *object = ref_decode(location_object(event->location));
    return is_access(event) && object != NULL && call->method->holder != LOADED_CLASS(Thread) &&
           (!starts_with(holder, "java/util/concurrent/") ||
            starts_with(holder, "java/util/concurrent/atomic/")) &&
           !starts_with(holder, "java/io/Print");
}

static void describe_row(Text *row, Table *table, const Run *run, const Event *event, const TraceFrame *call)
{
    if (speaks_for_itself(event, call)) {
        print_event(row, run, event, false);
    } else {
        text_printf(row, "in ");
        print_simple_name(row, call->method->holder);
        text_printf(row, ".%s", call->method->name->text);
        return;
    }
    const Step *step = &run->steps.items[event->step];
    if (step->is_spurious && &run->events.items[step->first_event] == event)
        text_printf(row, ", spuriously");
    const Refs *held = &table->held[event->thread];
    for (size_t index = 0; is_access(event) && index < held->count; index++) {
        text_printf(row, index == 0 ? ", holding " : " and ");
        print_object(row, held->items[index]);
    }
}

static void add_event(Table *table, const Run *run, const Event *event)
{
    Stack stack = site_stack(event->site);
    const TraceFrame *users = stack_user_frame(&stack);
    Text row = {0};
    if (users != NULL || event->kind == EVENT_END)
        describe_row(&row, table, run, event, stack_library_call(&stack));

    bool moved = event->thread != table->thread ||
                 (users != NULL &&
                  (users->method != table->place.method || frame_line(users) != frame_line(&table->place)));
    if (row.length != 0 && (moved || strcmp(text_chars(&row), text_chars(&table->row)) != 0)) {
        table->thread = event->thread;
        if (moved && users != NULL)
            print_place(table, users);
        table->place = users != NULL ? *users : (TraceFrame){0};
        print_row(table, "  ", text_chars(&row));
        text_release(&table->row);
        table->row = row;
    } else {
        text_release(&row);
    }
    free(stack.frames.items);
}

static int character_count(const Text *text)
{
    int count = 0;
    for (size_t index = 0; index < text->length; index++)
        count += ((uint8_t)text->chars[index] & 0xc0) != 0x80;
    return count;
}

static void print_heading(Table *table, const Run *run, size_t first)
{
    int count = 0;
    for (size_t index = first; index < run->events.count; index++)
        table->columns[run->events.items[index].thread] = 1;
    for (unsigned thread = 0; thread < run->thread_count; thread++)
        table->columns[thread] = table->columns[thread] != 0 ? ++count : 0;
    table->column_width = MAX_OF(NARROWEST_COLUMN, MIN_OF(WIDEST_COLUMN, TABLE_WIDTH / MAX_OF(count, 1)));

    Text line = {0};
    for (unsigned thread = 0; thread < run->thread_count; thread++) {
        if (table->columns[thread] == 0)
            continue;
        int padding = (table->columns[thread] - 1) * table->column_width - character_count(&line);
        text_printf(&line, "%*s", MAX_OF(padding, line.length != 0), "");
        Text name = {0};
        story_print_thread(&name, run, (ThreadIndex)thread);
        printable_append_escaped(&line, text_chars(&name));
        text_release(&name);
    }
    text_printf(table->out, "  %s\n  ", text_chars(&line));
    for (int dash = 0; dash < count * table->column_width; dash++)
        text_append(table->out, (dash + 1) % table->column_width == 0 ? " " : "-", 1);
    text_printf(table->out, "\n");
    text_release(&line);
}

void story_print(Text *out, const Run *run)
{
    Table *table = native_allocate(sizeof(Table));
    table->out = out;
    table->thread = NO_THREAD;
    size_t shown = run->verdict == VERDICT_LIVELOCK ? MOST_LIVELOCK_EVENTS : MOST_EVENTS;
    size_t first = run->events.count - MIN_OF(run->events.count, shown);
    print_heading(table, run, first);
    if (first != 0)
        text_printf(out, "  (%zu earlier events are left out)\n", first);

    for (size_t index = 0; index < run->events.count; index++) {
        const Event *event = &run->events.items[index];
        track_locks(&table->held[event->thread], event);
        if (index >= first && !event->is_implicit)
            add_event(table, run, event);
    }
    for (unsigned thread = 0; thread < run->thread_count; thread++)
        free(table->held[thread].items);
    text_release(&table->row);
    free(table);
}
