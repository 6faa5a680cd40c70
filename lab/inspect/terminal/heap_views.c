/* lab/inspect/terminal/heap_views.c: the heap and its objects, the intern table, and all areas together. */
#include "gc/statistics.h"
#include "lab/inspect/terminal/views.h"

#include <stdlib.h>
#include <string.h>

#define MOST_HOMES 20

static const Row *areas(void)
{
    return model_find("%c", KEY_AREAS);
}

static long used_in(HeapPool pool)
{
    return number_in(areas(), AREAS_POOLS + 2 * (size_t)pool);
}

static long heap_used(void)
{
    return used_in(POOL_EDEN) + used_in(POOL_SURVIVOR) + used_in(POOL_OLD);
}

void view_tlabs(void)
{
    bool any = false;
    EACH_ROW (tlab, KEY_TLAB) {
        if (number_in(tlab, TLAB_COLLECTIONS) != number_in(areas(), AREAS_COLLECTIONS))
            continue;
        any = true;
        say("TLAB of \"%s\", at Eden +%s\n", thread_name_of(number_in(tlab, TLAB_THREAD)), tlab->chars + 1);
        say_gauge("", number_in(tlab, TLAB_USED), number_in(tlab, TLAB_SIZE));
    }
    if (!any)
        say("No thread has a TLAB of its own now.\n");
}

void view_ages(void)
{
    const Row *ages = model_find("%c", KEY_AGES);
    say("The next collection promotes from age %s. The line is at ", row_cell(ages, AGES_THRESHOLD));
    say_bytes(number_in(ages, AGES_TARGET));
    say(".\n");
    long sum = 0;
    for (size_t cell = AGES_BYTES; cell < row_cell_count(ages); cell++) {
        if (number_in(ages, cell) == 0)
            continue;
        sum += number_in(ages, cell);
        say("  Age %zu: ", cell - AGES_BYTES + 1);
        say_bytes(number_in(ages, cell));
        say(", running sum ");
        say_bytes(sum);
        say("%s\n", sum > number_in(ages, AGES_TARGET) ? ", over the line" : "");
    }
}

/* ---- Objects */

static const char *reach_remark(const Row *object)
{
    return cell_is(object, OBJECT_REACH, "frame")    ? ", never left its frame"
           : cell_is(object, OBJECT_REACH, "thread") ? ", never left its thread"
           : cell_is(object, OBJECT_REACH, "shared") ? ", has escaped"
                                                     : "";
}

static void say_object(const Row *object)
{
    say("  ");
    say_object_name(object);
    say(": ");
    say_bytes(number_in(object, OBJECT_SIZE));
    say(" in %s, age %s%s%s%s\n", pool_name_of(object), row_cell(object, OBJECT_AGE),
        cell_is(object, OBJECT_ROLE, "interned") ? ", interned" : "", reach_remark(object),
        path_remark(object));
}

void view_heap(void)
{
    static const char *const names[] = {"Eden", "Survivor", "Old generation"};
    for (HeapPool pool = 0; pool < HEAP_POOL_COUNT; pool++)
        say_gauge(names[pool], used_in(pool), number_in(areas(), AREAS_POOLS + 2 * (size_t)pool + 1));
    say("Collections so far: %s. Your objects:\n", row_cell(areas(), AREAS_COLLECTIONS));
    paths_find();
    EACH_ROW (object, KEY_OBJECT)
        say_object(object);
}

/* Each access is ";field thread r", or "w". The name of a field may have spaces, so it is read from
 * its end. */
static void say_accesses(const Row *object)
{
    char *accesses = strdup(row_cell(object, OBJECT_ACCESSES));
    if (*accesses != '\0')
        say("  Touched by\n");
    for (char *rest = accesses, *field; (field = strsep(&rest, ";")) != NULL;) {
        char *mode = strrchr(field, ' ');
        if (mode == NULL)
            continue;
        *mode++ = '\0';
        char *thread = strrchr(field, ' ');
        *thread++ = '\0';
        say("    %s: %s by %s\n", strcmp(field, "[]") == 0 ? "elements" : field,
            *mode == 'w' ? "written" : "read", thread_name_of(strtol(thread, NULL, 10)));
    }
    free(accesses);
}

static const Row *find_object(const char *number)
{
    const Row *object = model_find("%c%s", KEY_OBJECT, number + (*number == '#'));
    if (object == NULL)
        say("There is no object #%s. \"heap\" lists them.\n", number + (*number == '#'));
    else
        paths_find();
    return object;
}

void view_why(const char *number)
{
    const Row *object = find_object(number);
    if (object != NULL)
        say_path(object);
}

void view_object(const char *number)
{
    const Row *object = find_object(number);
    if (object == NULL)
        return;
    say_object(object);
    say_fields(object);
    say("  Why is this alive?\n");
    say_path(object);
    say_accesses(object);
    say("  Where it has been\n");
    say_history(object);
}

void view_strings(void)
{
    say("The intern table has %s strings. Your code has met these:\n", row_cell(areas(), AREAS_INTERNED));
    EACH_ROW (object, KEY_OBJECT) {
        if (cell_is(object, OBJECT_ROLE, "interned")) {
            say("  ");
            say_object_name(object);
            say_how_interned(object);
        }
    }
}

/* ---- Where a variable lives */

static void say_contents(const char *value)
{
    say("%s", object_of(value) == NULL ? ". Its value is " : ". It holds only a reference, to ");
    say_value(value);
    if (object_of(value) != NULL)
        say(" in %s", pool_name_of(object_of(value)));
    say(".\n");
}

static int say_slots_named(const char *name, const Row *thread, const Row *frame)
{
    int count = 0;
    const Row *method = method_of(frame);
    for (long slot = 0; method != NULL && slot < number_in(method, METHOD_LOCALS); slot++) {
        Text known = {0};
        print_local_name(&known, frame, slot);
        if (known.length > 0 && strcmp(known.chars + 1, name) == 0) {
            count++;
            say("In slot %ld of a frame of %s, private to \"%s\"", slot, row_cell(method, METHOD_NAME),
                row_cell(thread, THREAD_NAME));
            say_contents(row_cell(frame, FRAME_VALUES + (size_t)slot));
        }
        text_release(&known);
    }
    return count;
}

/* Returns NULL if the object shows no such field. */
static const char *value_of_field(const Row *object, const char *name)
{
    for (size_t cell = OBJECT_FIELDS, count = row_cell_count(object); cell < count; cell += 2) {
        if (cell_is(object, cell, name))
            return row_cell(object, cell + 1);
    }
    return NULL;
}

void view_where(const char *name)
{
    int count = 0;
    EACH_ROW (thread, KEY_THREAD) {
        for (const Row *frame = top_frame(thread); frame != NULL && count < MOST_HOMES;
             frame = caller_of(frame))
            count += say_slots_named(name, thread, frame);
    }
    EACH_ROW (object, KEY_OBJECT) {
        if (value_of_field(object, name) == NULL || count++ >= MOST_HOMES)
            continue;
        say("%s", cell_is(object, OBJECT_ROLE, "class") ? "A static: once for its class, in the heap object "
                                                        : "A field: in the heap, inside ");
        say_object_name(object);
        say_contents(value_of_field(object, name));
    }
    if (count == 0)
        say("No slot or field has the name \"%s\" now.\n", name);
    else if (count >= MOST_HOMES)
        say("Only the first %d are shown.\n", MOST_HOMES);
}

/* ---- All areas */

static long number_in_field(const Row *object, const char *name)
{
    const char *value = value_of_field(object, name);
    return value == NULL ? 0 : strtol(value + 1, NULL, 10);
}

static void say_direct_buffers(void)
{
    EACH_ROW (object, KEY_OBJECT) {
        if (!cell_is(object, OBJECT_ROLE, "direct"))
            continue;
        say("  ");
        say_object_name(object);
        say(" -> a block of ");
        say_bytes(number_in_field(object, "capacity"));
        say(" at 0x%lx\n", number_in_field(object, "address"));
    }
}

void view_memory(void)
{
    long stacks = 0, direct = number_in(areas(), AREAS_DIRECT);
    EACH_ROW (thread, KEY_THREAD)
        stacks += stacks_used_by(thread);
    say_gauge("Heap", heap_used(), number_in(areas(), AREAS_HEAP_LIMIT));
    say_gauge("Method area", used_in(POOL_METASPACE), number_in(areas(), AREAS_METASPACE_LIMIT));
    say_gauge("Stacks", stacks, 0);
    say_gauge("Direct memory", direct, number_in(areas(), AREAS_DIRECT_LIMIT));
    say_direct_buffers();
    say_gauge("All of these", heap_used() + used_in(POOL_METASPACE) + stacks + direct, 0);
    const Row *process = model_find("%c", KEY_PROCESS);
    say_gauge("The process", number_in(process, PROCESS_RESIDENT), number_in(process, PROCESS_MACHINE));
}
