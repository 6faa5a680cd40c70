/* lab/inspect/terminal/views.h: the views of -Xstep, which are the page's as text. They read the model, so
 * the world is stopped. */
#pragma once

#include "lab/inspect/stream.h"

/* The cells of each kind of row. */
enum {
    THREAD_NAME = 1,
    THREAD_STATUS,
    THREAD_FRAME,
    THREAD_STACK,
    THREAD_OBJECT,
    THREAD_AWAITS,
    THREAD_LOCKS
};
enum { NATIVE_USED = 1, NATIVE_SIZE };
enum { OVERFLOW_STACK = 1, OVERFLOW_THREAD };
enum { FRAME_CALLER = 1, FRAME_METHOD, FRAME_BCI, FRAME_VALUES };
enum { METHOD_NAME = 1, METHOD_CLASS, REFUSED_BCI = METHOD_CLASS, METHOD_LOCALS, METHOD_STACK, METHOD_ITEMS };
enum {
    OBJECT_TYPE = 1,
    OBJECT_CAPTION,
    OBJECT_ROLE,
    OBJECT_POOL,
    OBJECT_OFFSET,
    OBJECT_SIZE,
    OBJECT_AGE,
    OBJECT_REASON,
    OBJECT_ACCESSES,
    OBJECT_REACH,
    OBJECT_FIELDS
};
enum {
    CLASS_NAME = 1,
    CLASS_LOADER,
    CLASS_STAGE,
    CLASS_MIRROR,
    CLASS_LOADER_OBJECT,
    CLASS_BYTES,
    CLASS_STAYS
};
enum { FILE_NAME = 1, FILE_ERROR, FILE_SIZE, FILE_ITEMS };
enum { ENTRY_KIND = 1, ENTRY_SYMBOL, ENTRY_TARGET, ENTRY_OBJECT };
enum { TLAB_THREAD = 1, TLAB_COLLECTIONS, TLAB_USED, TLAB_SIZE };
enum { AGES_THRESHOLD = 1, AGES_TARGET, AGES_BYTES };
enum { PROCESS_RESIDENT = 1, PROCESS_MACHINE };
enum {
    AREAS_POOLS = 1, /* Used and committed bytes of each. */
    AREAS_METASPACE = 7,
    AREAS_COLLECTIONS = 9,
    AREAS_HEAP_LIMIT,
    AREAS_INTERNED,
    AREAS_DIRECT,
    AREAS_CLASSES,
    AREAS_METASPACE_LIMIT,
    AREAS_DIRECT_LIMIT
};

/* ---- say.c */

/* Writes to standard error. Only a line end that comes last is one. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);

void say_value(const char *value);
void say_object_name(const Row *object);
void say_fields(const Row *object);
void say_bytes(long count);

/* A line with a bar. `limit` is 0 if there is none. */
void say_gauge(const char *title, long used, long limit);

long number_in(const Row *row, size_t cell);
bool cell_is(const Row *row, size_t cell, const char *text);

/* Takes a value such as "L7". Returns NULL if that is no object on show. */
const Row *object_of(const char *value);
const char *thread_name_of(long id);
const char *pool_name_of(const Row *object);

/* A cell of a listing: a letter, three numbers and a text. */
typedef struct Item {
    char kind;
    long start, end, number;
    const char *text;
} Item;

/* Reads `*cell` and moves it on. Returns false at the end of the row. */
bool next_item(const Row *row, const char **cell, Item *item);

#define EACH_ITEM(item, row, first_cell) \
    for (const char *item##_cell = row_cell(row, first_cell); next_item(row, &item##_cell, &(item));)

/* ---- history.c: what the page finds by going back. */

/* A sink. */
void history_note(const Row *row);

/* An object's places, or a class's stages. */
void say_history(const Row *row);
void say_how_interned(const Row *string);
void say_unloaded_classes(void);

/* ---- thread_views.c */

/* Takes a thread's name or number. Returns 0 if there is no such thread. */
uint64_t view_find_thread(const char *name);

/* These return NULL if there is none; a frame that is not stepped has no method. */
const Row *top_frame(const Row *thread);
const Row *caller_of(const Row *frame);
const Row *method_of(const Row *frame);

/* Appends a space and the local's name, if it has one. */
void print_local_name(Text *out, const Row *frame, long slot);

/* Appends the method, line and PC of the thread's newest frame, if that is stepped. */
void print_position(Text *out, const Row *thread);
long stacks_used_by(const Row *thread);
void say_overflow(const Row *overflow);
void say_listing(const Row *method, long bci);

void view_position(uint64_t thread);
void view_stack(uint64_t id);
void view_code(uint64_t thread);
void view_threads(void);
void view_monitors(void);

/* ---- heap_views.c */

void view_heap(void);
void view_tlabs(void);
void view_ages(void);
void view_object(const char *number);
void view_why(const char *number);
void view_where(const char *name);
void view_strings(void);
void view_memory(void);

/* ---- root_paths.c */

/* Finds a shortest path to each object, for the two that follow. Paths through a Reference come last. */
void paths_find(void);

/* For the list of objects: "", or what is amiss with its path. */
const char *path_remark(const Row *object);
void say_path(const Row *object);

/* ---- class_views.c */

void view_classes(void);
void view_pool(const char *class_name);
void view_class_file(const char *class_name);

/* Takes the row of a class file or of refused code, and says nothing of a file that was accepted. */
void say_refusal(const Row *row);
