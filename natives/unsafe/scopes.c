/* natives/unsafe/scopes.c: closing memory that several threads share.
 *
 * The library has already marked the scope as closing. An access checks that mark and then touches the memory
 * inside one @Scoped method, so it is enough to see that no thread is in such a method with this scope. */
#include "natives/unsafe/scopes.h"

#include "runtime/stack_walk.h"
#include "threads/blocking.h"
#include "threads/safepoint.h"

/* A @Scoped method calls nothing deep. */
#define FRAMES_TO_SEARCH 10

typedef struct Search {
    Ref scope;
    bool in_use;
    bool undecided; /* A thread is in an inlined @Scoped method, whose locals cannot be read. */
} Search;

static void search_thread(Thread *thread, void *context)
{
    Search *search = context;
    StackWalk walk = stack_walk_begin(thread);
    for (int depth = 0; depth < FRAMES_TO_SEARCH && stack_walk_next(&walk); depth++) {
        if ((walk.method->traits & METHOD_SCOPED) == 0)
            continue;
        if (!stack_walk_is_physical(&walk)) {
            search->undecided = true;
            continue;
        }
        for (unsigned i = 0; i < walk.method->max_locals; i++)
            search->in_use |=
                stack_walk_local_is_reference(&walk, i) && stack_walk_local(&walk, i)->ref == search->scope;
    }
}

Slot scope_close(Thread *self, Slot *arguments)
{
    for (;;) {
        world_stop(self, "CloseScopedMemory");
        Search search = {.scope = ARGUMENT(arguments, 1).ref};
        threads_each(search_thread, &search);
        world_resume(self);
        if (search.in_use || !search.undecided)
            return slot_of_int(!search.in_use);
        thread_yield(self);
    }
}
