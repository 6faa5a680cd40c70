/* lab/explore/machine/checkpoint.h: the state that every run starts from, and the way back to it.
 *
 *     | old generation ->     | Eden: hoisted objects ->   | the run's objects ->        |
 *
 * Going back zeroes the run's objects, and undoes from a log what was changed in the others. Metadata is not
 * undone, except for initialisation and interning: whatever would leave a run's object there is hoisted. */
#pragma once

#include "lab/explore/machine/machine.h"

/* What the run knows about 4 aligned bytes of the heap. */
typedef struct Cell {
    uint32_t stamp;        /* The run that it is about, and two flags. Private to checkpoint.c. */
    uint32_t write, reads; /* See order.h. */
    Channel channel;
} Cell;

enum { CELL_IS_LOGGED = 1, CELL_IS_PROGRAMS = 2, CELL_FLAGS = 3 };

typedef struct CellTable {
    Cell *of_heap;
    uint32_t stamp;
} CellTable;

extern HIDDEN CellTable cell_table;

ALWAYS_INLINE Cell *cell_of(const void *object, size_t offset)
{
    Cell *cell =
        &cell_table.of_heap[((size_t)((const char *)object - heap_base) + offset) / sizeof(uint32_t)];
    if ((cell->stamp & ~(uint32_t)CELL_FLAGS) != cell_table.stamp)
        *cell = (Cell){.stamp = cell_table.stamp};
    return cell;
}

/* Stops the world and collects, both for the last time. `self` becomes the driver. May GC. */
void checkpoint_create(Thread *self);

void checkpoint_reset(void);
bool checkpoint_is_in_heap(const void *address);

/* Call one of these before the bytes change. The first is for the bookkeeping of the JDK and the VM. */
void checkpoint_log(void *address, size_t size);
void checkpoint_log_program_write(Object *object, size_t offset, size_t size);

/* Shows the driver the checkpoint's state for a while, in the middle of a run. Resuming puts the run's
 * changes back, unless the driver changed the same bytes: then it returns false, and the run must end. */
void checkpoint_suspend_run(void);
bool checkpoint_resume_run(void);

/* Whether this run defined the class, so that no later one will meet it. */
bool checkpoint_class_is_new(const Class *klass);
