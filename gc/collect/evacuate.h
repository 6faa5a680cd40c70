/* gc/collect/evacuate.h: copying the live objects out of Eden and From, for gc/collect/young.c.
 *
 * An item of work is the address of a cell that refers to a condemned object: one in Eden or From. The worker
 * that takes it copies the object, unless that was done, and pushes the copy's own cells. No cell is pushed
 * twice. */
#pragma once

#include "core/object.h"
#include "gc/collect/tenuring.h"
#include "gc/collect/workers.h"

typedef struct Condemned {
    Ref first, count;
} Condemned;

/* Set by evacuation_begin. */
extern HIDDEN Condemned condemned;

ALWAYS_INLINE bool is_condemned(Ref ref)
{
    return ref - condemned.first < condemned.count;
}

/* Returns the new top of a stack, which must have room for the cell in any case. */
ALWAYS_INLINE WorkItem *push_if_condemned(WorkItem *top, Ref *cell)
{
    *top = (WorkItem)(uintptr_t)cell;
    return top + is_condemned(*cell);
}

void evacuation_create(void);

/* Also rounds the old generation's top up to the next card, and lets worker 0 promote into that gap. */
void evacuation_begin(void);

/* Whether workers divide the young generation into plots. If so, they set aside the cells that lead into
 * another's plot, which must be traced without plots. No worker may be busy. */
void evacuation_use_plots(bool wanted);

/* Updates one root at once, and leaves the cells of its object on the stack. The context is a Worker. */
void evacuate_root(Ref *cell, void *context);

/* Empties the worker's stack. */
void evacuation_drain(Worker *worker);

/* Returns where an object is now, or 0 if it is condemned and has not been copied. */
Ref evacuation_resolve(Ref ref, void *context);

/* Gives back the room that was not used, and returns what was copied. */
Copies evacuation_end(void);
