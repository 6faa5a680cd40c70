/* lab/inspect/terminal/history.c: objects' moves, classes' stages and who interned what. The model has only
 * the present, so these are noted as its rows change. */
#include "core/scratch.h"
#include "lab/inspect/terminal/views.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#define MOST_LINES 20

typedef struct History {
    char *key;
    Row lines;
    Text note; /* How a string came to be interned; or the name of a class. */
} History;

static void *histories; /* For tsearch. */
static Row unloaded;    /* The names of the last classes to go. */
static Text last_step;  /* "after ...", or empty before the first. */

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const History *)a)->key, ((const History *)b)->key);
}

static History *history_of(const Row *row)
{
    History *const *node = tfind(&(History){.key = row->chars}, &histories, compare_keys);
    if (node != NULL)
        return *node;
    History *history = native_allocate(sizeof(History));
    history->key = strdup(row->chars);
    vm_check(tsearch(history, &histories, compare_keys) != NULL);
    return history;
}

static void forget(History *history)
{
    tdelete(history, &histories, compare_keys);
    free(history->key);
    text_release(&history->lines);
    text_release(&history->note);
    free(history);
}

static void drop_oldest_if_long(Row *lines)
{
    if (row_cell_count(lines) <= MOST_LINES)
        return;
    size_t first = strlen(lines->chars) + 1;
    memmove(lines->chars, lines->chars + first, lines->length - first + 1);
    lines->length -= first;
}

static bool differs(const Row *row, const Row *before, size_t cell)
{
    return before == NULL || !cell_is(before, cell, row_cell(row, cell));
}

static const char *when(void)
{
    return last_step.length == 0 ? "at the start" : last_step.chars;
}

static void note_object(History *history, const Row *row, const Row *before)
{
    if (differs(row, before, OBJECT_POOL) || differs(row, before, OBJECT_OFFSET) ||
        differs(row, before, OBJECT_AGE))
        row_add(&history->lines, "%s at +%s, age %s (%s)", pool_name_of(row), row_cell(row, OBJECT_OFFSET),
                row_cell(row, OBJECT_AGE), row_cell(row, OBJECT_REASON));
    if (cell_is(row, OBJECT_ROLE, "interned") && history->note.length == 0)
        text_printf(&history->note, "%s %s", before == NULL ? "first seen" : "added", when());
}

static void note_step(const Row *moment)
{
    const Row *thread = model_find("%c%s", KEY_THREAD, row_cell(moment, 2));
    if (thread == NULL || !cell_is(moment, 1, "step"))
        return;
    text_release(&last_step);
    text_printf(&last_step, "after \"%s\" ran ", row_cell(thread, THREAD_NAME));
    print_position(&last_step, thread);
}

/* A sink hears a patch before the model has it. */
void history_note(const Row *row)
{
    char kind = row->chars[0];
    if (kind == KEY_MOMENT)
        note_step(row);
    if (kind != KEY_OBJECT && kind != KEY_CLASS)
        return;
    History *history = history_of(row);
    if (row_cell_count(row) == 1) {
        if (kind == KEY_CLASS && history->lines.length > 0)
            row_add(&unloaded, "%s", history->note.chars);
        drop_oldest_if_long(&unloaded);
        forget(history);
        return;
    }
    const Row *before = model_find("%s", row->chars);
    if (kind == KEY_OBJECT) {
        note_object(history, row, before);
    } else if (differs(row, before, CLASS_STAGE)) {
        row_add(&history->lines, "%s %s", row_cell(row, CLASS_STAGE), when());
        if (before == NULL)
            text_printf(&history->note, "%s", row_cell(row, CLASS_NAME));
    }
    drop_oldest_if_long(&history->lines);
}

void say_history(const Row *row)
{
    const Row *lines = &history_of(row)->lines;
    for (size_t line = 0, count = row_cell_count(lines); line < count; line++)
        say("    %s\n", row_cell(lines, line));
}

void say_how_interned(const Row *string)
{
    say(", %s\n", text_chars(&history_of(string)->note));
}

void say_unloaded_classes(void)
{
    for (size_t index = 0, count = row_cell_count(&unloaded); index < count; index++)
        say("%s was unloaded\n", row_cell(&unloaded, index));
}
