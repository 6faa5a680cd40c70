/* lab/inspect/terminal/say.c: what the views share: reading cells, and writing values, sizes and gauges. */
#include "lab/inspect/terminal/views.h"
#include "lab/printable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GAUGE_WIDTH 20

void say(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    Text plain = {0};
    const char *rest = text_chars(&text);
    for (int control; (control = printable_append(&plain, &rest)) != NO_CONTROL;)
        text_append(&plain, control == '\n' && *rest == '\0' ? "\n" : " ", 1);
    fputs(text_chars(&plain), stderr);
    text_release(&plain);
    text_release(&text);
}

long number_in(const Row *row, size_t cell)
{
    return strtol(row_cell(row, cell), NULL, 10);
}

bool cell_is(const Row *row, size_t cell, const char *text)
{
    return strcmp(row_cell(row, cell), text) == 0;
}

const Row *object_of(const char *value)
{
    return value[0] == 'L' ? model_find("%c%s", KEY_OBJECT, value + 1) : NULL;
}

const char *thread_name_of(long id)
{
    const Row *thread = model_find("%c%ld", KEY_THREAD, id);
    return thread == NULL ? "a thread that has ended" : row_cell(thread, THREAD_NAME);
}

const char *pool_name_of(const Row *object)
{
    static const char *const names[] = {"Eden", "Survivor", "the old generation"};
    return names[number_in(object, OBJECT_POOL)];
}

void say_object_name(const Row *object)
{
    const char *type = row_cell(object, OBJECT_TYPE), *caption = row_cell(object, OBJECT_CAPTION);
    const char *brackets = strstr(type, "[]");
    say("#%s ", object->chars + 1);
    if (brackets != NULL)
        say("%.*s[%s%s", (int)(brackets - type), type, caption + strlen("length "), brackets + 1);
    else if (cell_is(object, OBJECT_ROLE, "class"))
        say("%s.class", caption);
    else if (*caption != '\0')
        say("%s \"%s\"", type, caption);
    else
        say("%s", type);
}

void say_value(const char *value)
{
    if (object_of(value) != NULL)
        say_object_name(object_of(value));
    else if (value[0] == 'L')
        say("%s", strcmp(value, "L0") == 0 ? "null" : "(not followed)");
    else if (value[0] == 'R')
        say("(return address: pc %s)", value + 1);
    else if (value[0] == 'Z')
        say("%s", value[1] == '0' ? "false" : "true");
    else
        say("%s", value[0] == '^' ? "(passed on)" : value[0] == '-' ? "-" : value + 1);
}

void say_fields(const Row *object)
{
    for (size_t cell = OBJECT_FIELDS, count = row_cell_count(object); cell < count; cell += 2) {
        say("    %s = ", row_cell(object, cell));
        say_value(row_cell(object, cell + 1));
        say("\n");
    }
}

void say_bytes(long count)
{
    if (count < (long)KIB)
        say("%ld B", count);
    else if (count < (long)MIB)
        say("%.0f KB", (double)count / KIB);
    else if (count < (long)GIB)
        say("%.1f MB", (double)count / MIB);
    else
        say("%.1f GB", (double)count / GIB);
}

void say_gauge(const char *title, long used, long limit)
{
    say("%-16s", title);
    if (limit > 0) {
        int filled = (int)MIN_OF((used * GAUGE_WIDTH + limit - 1) / limit, GAUGE_WIDTH);
        say("[%-*.*s] ", GAUGE_WIDTH, filled, "####################");
    }
    say_bytes(used);
    if (limit > 0) {
        say(" of ");
        say_bytes(limit);
    }
    say("\n");
}

bool next_item(const Row *row, const char **cell, Item *item)
{
    if (*cell >= row->chars + row->length)
        return false;
    char *rest;
    item->kind = **cell;
    item->start = strtol(*cell + 1, &rest, 10);
    item->end = strtol(rest, &rest, 10);
    item->number = strtol(rest, &rest, 10);
    item->text = rest + 1;
    *cell += strlen(*cell) + 1;
    return true;
}
