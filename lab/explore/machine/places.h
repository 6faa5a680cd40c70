/* lab/explore/machine/places.h: what the explorer knows about the instruction that a thread is executing. */
#pragma once

#include "threads/thread.h"

enum {
    PLACE_QUIET = 1 << 0,   /* In the JDK's bookkeeping, which is part of the step around it. */
    PLACE_TRUSTED = 1 << 1, /* In JDK code whose races are deliberate, and whose reads are never stale. */
    PLACE_EXCUSED = 1 << 2, /* In JDK code whose races cannot matter. */
    PLACE_STRONG = 1 << 3,  /* Its plain accesses count as volatile ones. */
    PLACE_FINAL = 1 << 4,   /* It accesses a final instance field. */
    PLACE_NAME_SHIFT = 8,
};

/* Those traits, and a hash of the method's name and the bytecode's index that is alike in every process. An
 * access through Unsafe, a VarHandle or arraycopy is named after its caller. */
typedef uint32_t Place;

/* Stands for the locking of a ThreadGroup, which is quiet until the program itself is seen to do it. */
#define PLACE_OF_THREAD_GROUPS ((Place)1 << PLACE_NAME_SHIFT)

void places_create(void);
Place place_here(const Thread *thread);

static inline uint32_t place_name(Place place)
{
    return place >> PLACE_NAME_SHIFT;
}

/* Whether accesses here are scheduling points although they are plain. */
bool place_is_racy(Place place);

/* A place that is seen to race becomes racy only between runs, when the suspects are confirmed or dropped. */
void place_suspect(Place place);
bool places_have_suspects(void);
size_t places_confirm_suspects(void);
void places_drop_suspects(void);

/* A word for the explorer's own notes on a method. It starts as zero. */
uint32_t *method_note(const Method *method);
