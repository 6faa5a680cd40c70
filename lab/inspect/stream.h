/* lab/inspect/stream.h: the one stream of events that -Xrecord, -Xstep and -Xtimeline draw on.
 *
 * An event is a row of text cells, and its first cell is a key. Most rows are patches: they replace the row
 * of that key in a model of the VM, and one with no other cell removes it. The rest tell of something that
 * happened. docs/inspect.md lists the cells of each kind.
 *
 * Lock: LOCK_STREAM, which is held while a sink hears a row. The model changes only while the world is
 * stopped, and may be read then. No GC. */
#pragma once

#include "core/text.h"

/* The first character of a key. */
enum {
    KEY_AREAS = 'a',
    KEY_TLAB = 'b',
    KEY_CLASS = 'c',
    KEY_OVERFLOW = 'e',
    KEY_FRAME = 'f',
    KEY_AGES = 'g',
    KEY_CLASS_FILE = 'k',
    KEY_METHOD = 'm',
    KEY_NATIVE_STACK = 'n',
    KEY_OBJECT = 'o',
    KEY_POOL_ENTRY = 'p',
    KEY_PROCESS = 'r',
    KEY_SOURCE = 's',
    KEY_THREAD = 't',
    KEY_REFUSED_CODE = 'v',

    KEY_MOMENT = '@',   /* The patches so far make a whole picture. */
    KEY_COMPILER = '#', /* This too is a moment. */
    KEY_COMPILER_SPAN = '^',
    KEY_FINDING = '!',
    KEY_OMISSION = '?',
    KEY_STATUS = '~',
    KEY_PAUSE = '|',
};

/* A row that is being built. Each cell ends with a NUL, which modified UTF-8 never holds. */
typedef Text Row;

void row_add(Row *row, const char *format, ...) PRINTF_LIKE(2, 3);

/* Ends a cell that was written with the functions of core/text.h. */
void row_end_cell(Row *row);

/* Returns "" beyond the last cell. */
const char *row_cell(const Row *row, size_t index);
size_t row_cell_count(const Row *row);

void stream_add_sink(void (*sink)(const Row *row));

/* These release the row. A patch that changes nothing is dropped, and gives false. */
bool stream_patch(Row *row);
void stream_announce(Row *row);

/* Takes a patch from a running thread, and keeps it for the next picture. */
void stream_defer(Row *row);
void stream_patch_deferred(void);

void stream_remove(const char *key_format, ...) PRINTF_LIKE(1, 2);

/* The time of an event that happens now. */
int64_t stream_now(void);

/* How many patches have changed the model. */
uint64_t stream_version(void);

/* Returns NULL if there is no such row. */
const Row *model_find(const char *key_format, ...) PRINTF_LIKE(1, 2);

/* The rows of a kind, in the order of the numbers in their keys, and then NULL. The caller frees the list. */
const Row **model_list(char kind);
void model_list_release(const Row ***list);

#define EACH_ROW(row, kind)                                                                      \
    for (const Row **row##_list __attribute__((cleanup(model_list_release))) = model_list(kind), \
                                **row##_next = row##_list, *(row);                               \
         ((row) = *row##_next) != NULL; row##_next++)
