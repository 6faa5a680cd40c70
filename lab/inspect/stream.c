/* lab/inspect/stream.c: the model, as a tree of rows, and passing its changes on. */
#include "lab/inspect/stream.h"

#include "core/lock.h"
#include "core/scratch.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_KEY 64

typedef void Sink(const Row *row);

static VECTOR(Sink *) sinks;
static void *model; /* For tsearch. */
static uint64_t version;
static VECTOR(Row) deferred; /* Guarded by LOCK_STREAM, or by a stop. */

void row_end_cell(Row *row)
{
    text_append(row, "", 1);
}

void row_add(Row *row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(row, format, arguments);
    va_end(arguments);
    row_end_cell(row);
}

const char *row_cell(const Row *row, size_t index)
{
    const char *cell = row->chars, *end = cell + row->length;
    for (; index > 0 && cell < end; index--)
        cell += strlen(cell) + 1;
    return cell;
}

size_t row_cell_count(const Row *row)
{
    size_t count = 0;
    for (size_t at = 0; at < row->length; at++)
        count += row->chars[at] == '\0';
    return count;
}

void stream_add_sink(void (*sink)(const Row *row))
{
    vector_push(&sinks, sink);
}

static void tell_sinks(const Row *row)
{
    lock_acquire(LOCK_STREAM);
    for (size_t index = 0; index < sinks.count; index++)
        sinks.items[index](row);
    lock_release(LOCK_STREAM);
}

void stream_announce(Row *row)
{
    tell_sinks(row);
    text_release(row);
}

/* Numbers go by their value, so that row 9 comes before row 10. */
static int compare_keys(const void *first, const void *second)
{
    const char *a = ((const Row *)first)->chars, *b = ((const Row *)second)->chars;
    while (*a == *b && *a != '\0')
        a++, b++;
    size_t digits_a = strspn(a, "0123456789"), digits_b = strspn(b, "0123456789");
    return digits_a != digits_b ? (digits_a < digits_b ? -1 : 1) : (uint8_t)*a - (uint8_t)*b;
}

static Row *find_row(const Row *key)
{
    Row *const *node = tfind(key, &model, compare_keys);
    return node == NULL ? NULL : *node;
}

bool stream_patch(Row *row)
{
    Row *kept = find_row(row);
    if (kept != NULL && kept->length == row->length && memcmp(kept->chars, row->chars, row->length) == 0) {
        text_release(row);
        return false;
    }
    version++;
    tell_sinks(row);
    if (kept == NULL) {
        kept = native_allocate(sizeof(Row));
        *kept = *row;
        vm_check(tsearch(kept, &model, compare_keys) != NULL);
    } else {
        text_release(kept);
        *kept = *row;
    }
    *row = (Row){0};
    return true;
}

/* Without pictures the list would grow for ever, so a row replaces an earlier one of its key. */
void stream_defer(Row *row)
{
    lock_acquire(LOCK_STREAM);
    size_t index = 0;
    while (index < deferred.count && compare_keys(&deferred.items[index], row) != 0)
        index++;
    if (index == deferred.count)
        vector_push(&deferred, (Row){0});
    text_release(&deferred.items[index]);
    deferred.items[index] = *row;
    lock_release(LOCK_STREAM);
    *row = (Row){0};
}

void stream_patch_deferred(void)
{
    for (size_t index = 0; index < deferred.count; index++)
        stream_patch(&deferred.items[index]);
    deferred.count = 0;
}

static Row *find_formatted(const char *format, va_list arguments)
{
    char key[LONGEST_KEY];
    vsnprintf(key, sizeof key, format, arguments);
    return find_row(&(Row){.chars = key});
}

const Row *model_find(const char *key_format, ...)
{
    va_list arguments;
    va_start(arguments, key_format);
    const Row *row = find_formatted(key_format, arguments);
    va_end(arguments);
    return row;
}

void stream_remove(const char *key_format, ...)
{
    va_list arguments;
    va_start(arguments, key_format);
    Row *row = find_formatted(key_format, arguments);
    va_end(arguments);
    if (row == NULL)
        return;
    version++;
    tdelete(row, &model, compare_keys);
    row->length = strlen(row->chars) + 1;
    stream_announce(row);
    free(row);
}

uint64_t stream_version(void)
{
    return version;
}

/* twalk passes no context. */
static _Thread_local struct {
    char kind;
    VECTOR(const Row *) rows;
} listing;

static void list_node(const void *node, VISIT order, int depth)
{
    const Row *row = *(const Row *const *)node;
    if ((order == postorder || order == leaf) && row->chars[0] == listing.kind)
        vector_push(&listing.rows, row);
}

const Row **model_list(char kind)
{
    memset(&listing, 0, sizeof listing);
    listing.kind = kind;
    twalk(model, list_node);
    vector_push(&listing.rows, NULL);
    return listing.rows.items;
}

void model_list_release(const Row ***list)
{
    free(*list);
}
