/* lab/inspect/terminal/class_views.c: the method area, class files, and what the VM refused. */
#include "lab/inspect/terminal/views.h"

#include <string.h>

#define BYTES_AROUND_FAULT 24

/* A class's row has its loader's size as of the class's last stage. */
static long loader_bytes(const Row *klass)
{
    long bytes = 0;
    EACH_ROW (other, KEY_CLASS) {
        if (cell_is(other, CLASS_LOADER_OBJECT, row_cell(klass, CLASS_LOADER_OBJECT)))
            bytes = MAX_OF(bytes, number_in(other, CLASS_BYTES));
    }
    return bytes;
}

void view_classes(void)
{
    const Row *areas = model_find("%c", KEY_AREAS);
    say_gauge("Method area", number_in(areas, AREAS_METASPACE), number_in(areas, AREAS_METASPACE_LIMIT));
    EACH_ROW (klass, KEY_CLASS) {
        say("%s, of loader %s (", row_cell(klass, CLASS_NAME), row_cell(klass, CLASS_LOADER));
        say_bytes(loader_bytes(klass));
        say("): %s\n", row_cell(klass, CLASS_STAGE));
        say_history(klass);
        if (object_of(row_cell(klass, CLASS_MIRROR)) != NULL)
            say_fields(object_of(row_cell(klass, CLASS_MIRROR)));
    }
    say_unloaded_classes();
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

void view_pool(const char *class_name)
{
    EACH_ROW (klass, KEY_CLASS) {
        if (strstr(row_cell(klass, CLASS_NAME), class_name) == NULL)
            continue;
        say("%s\n", row_cell(klass, CLASS_NAME));
        size_t length = strlen(klass->chars);
        EACH_ROW (entry, KEY_POOL_ENTRY) {
            if (strncmp(entry->chars + 1, klass->chars + 1, length - 1) == 0 && entry->chars[length] == '.')
                say_entry(entry);
        }
    }
}

/* Says the parts that overlap a range of offsets. */
static void say_parts(const Row *file, long first, long last)
{
    Item part;
    EACH_ITEM (part, file, FILE_ITEMS) {
        int digits = (int)strcspn(part.text, " ");
        if (part.end >= first && part.start <= last)
            say("%s %5ld: %-35.*s%s\n", part.kind == 'X' ? "=>" : "  ", part.start, digits, part.text,
                part.text + digits);
    }
}

static void say_heading(const Row *file)
{
    say("The class file of %s, %s bytes", row_cell(file, FILE_NAME), row_cell(file, FILE_SIZE));
    say("%s%s\n", cell_is(file, FILE_ERROR, "") ? "" : ", was refused: ", row_cell(file, FILE_ERROR));
}

void view_class_file(const char *class_name)
{
    EACH_ROW (file, KEY_CLASS_FILE) {
        if (strstr(row_cell(file, FILE_NAME), class_name) != NULL) {
            say_heading(file);
            say_parts(file, 0, number_in(file, FILE_SIZE));
        }
    }
}

void say_refusal(const Row *row)
{
    Item item;
    if (row->chars[0] == KEY_REFUSED_CODE) {
        say("The verifier refused %s:\n", row_cell(row, METHOD_NAME));
        EACH_ITEM (item, row, METHOD_ITEMS) {
            if (item.kind == 'W')
                say("    %s\n", item.text);
        }
        say_listing(row, number_in(row, REFUSED_BCI));
    } else if (!cell_is(row, FILE_ERROR, "")) {
        say_heading(row);
        EACH_ITEM (item, row, FILE_ITEMS) {
            if (item.kind == 'X')
                say_parts(row, item.start - BYTES_AROUND_FAULT, item.end);
        }
    }
}
