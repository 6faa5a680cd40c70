/* lab/inspect/terminal/say.c: what the views share: reading cells, and writing values, sizes and gauges. */
#include "core/utf8.h"
#include "lab/inspect/terminal/views.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GAUGE_WIDTH 20

/* Takes a surrogate of modified UTF-8 whose second byte starts with `half`. */
static bool is_surrogate(const uint8_t *bytes, uint8_t half)
{
    return bytes[0] == 0xed && (bytes[1] & 0xf0) == half && bytes[2] != 0;
}

/* Returns how many bytes it took. A terminal wants plain UTF-8, and the program's text must not be able to
 * drive it. */
static size_t append_character(Text *out, const char *at)
{
    const uint8_t *bytes = (const uint8_t *)at;
    if (is_surrogate(bytes, 0xa0) && is_surrogate(bytes + 3, 0xb0)) {
        uint32_t high = utf8_decode(&at) & 0x3ffU, low = utf8_decode(&at) & 0x3ffU;
        uint32_t point = 0x10000 + (high << 10 | low);
        text_printf(out, "%c%c%c%c", 0xf0 | point >> 18, 0x80 | (point >> 12 & 0x3f),
                    0x80 | (point >> 6 & 0x3f), 0x80 | (point & 0x3f));
        return 6;
    }
    bool is_wide_control = (bytes[0] == 0xc0 || bytes[0] == 0xc2) && bytes[1] >= 0x80 && bytes[1] < 0xa0;
    bool is_control = is_wide_control || (bytes[0] < ' ' && strcmp(at, "\n") != 0);
    text_append(out, is_control ? " " : at, 1);
    return is_wide_control ? 2 : 1;
}

void say(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    Text plain = {0};
    for (const char *at = text_chars(&text); *at != '\0';)
        at += append_character(&plain, at);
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
