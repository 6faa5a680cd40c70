/* natives/unsafe/scopes.c: closing memory that several threads share.
 *
 * The library has already marked the scope as closing. An access checks that mark and then touches the memory
 * inside one @Scoped method. So a thread that has been seen outside every such method with this scope can
 * never touch the memory again. */
#include "core/scratch.h"
#include "natives/natives.h"
#include "runtime/interpreter/code.h"
#include "runtime/stack_walk.h"
#include "threads/blocking.h"
#include "threads/safepoint.h"

#include <stdlib.h>

#define SCOPED_MEMORY "jdk/internal/misc/ScopedMemoryAccess"
#define SESSION "Ljdk/internal/foreign/MemorySessionImpl;"

/* A @Scoped method calls nothing deep. */
#define FRAMES_TO_SEARCH 10

typedef enum Use {
    USE_NONE,
    USE_POSSIBLE, /* The @Scoped method is inlined or compiled, so its locals cannot be read. */
    USE_CERTAIN,
} Use;

typedef struct Search {
    Handle scope;
    Use use;
    VECTOR(uint64_t) suspects; /* The threads that have not been seen outside, by their ids. */
} Search;

static Use use_by(const Thread *thread, Ref scope)
{
    Use use = USE_NONE;
    StackWalk walk = stack_walk_begin(thread);
    for (int depth = 0; depth < FRAMES_TO_SEARCH && stack_walk_next(&walk); depth++) {
        if ((walk.method->traits & METHOD_SCOPED) == 0)
            continue;
        if (!stack_walk_has_locals(&walk)) {
            use = USE_POSSIBLE;
            continue;
        }
        for (unsigned i = 0; i < walk.method->max_locals; i++) {
            if (stack_walk_local_is_reference(&walk, i) && stack_walk_local(&walk, i)->ref == scope)
                return USE_CERTAIN;
        }
    }
    return use;
}

static void look_first(Thread *thread, void *context)
{
    /* Compiled code may have checked the mark once for a whole loop. Only a Java call makes it check
     * again. */
    thread->must_leave_code |= thread->frame != NULL && frame_is_compiled(thread->frame);

    Search *search = context;
    Use use = use_by(thread, *search->scope.cell);
    search->use = MAX_OF(search->use, use);
    if (use != USE_NONE)
        vector_push(&search->suspects, thread->id);
}

static void look_again(Thread *thread, void *context)
{
    Search *search = context;
    for (size_t i = 0; i < search->suspects.count; i++) {
        if (search->suspects.items[i] != thread->id)
            continue;
        Use use = use_by(thread, *search->scope.cell);
        search->use = MAX_OF(search->use, use);
        if (use == USE_NONE)
            search->suspects.items[i] = search->suspects.items[--search->suspects.count];
        return;
    }
}

/* Returns true when no thread uses the scope. Unless it `waits`, it returns false if one does. May GC. */
static bool find_unused(Thread *self, Handle scope, bool waits)
{
    Search search = {.scope = scope};
    for (bool is_first = true;; is_first = false) {
        search.use = USE_NONE;
        world_stop(self, "CloseScopedMemory");
        threads_each(is_first ? look_first : look_again, &search);
        world_resume(self);
        if (search.use == USE_NONE || (search.use == USE_CERTAIN && !waits))
            break;
        thread_yield(self);
    }
    free(search.suspects.items);
    return search.use == USE_NONE;
}

/* Up to JDK 21, closing fails if it meets an access. */
static Slot try_close(Thread *self, Slot *arguments)
{
    return slot_of_int(find_unused(self, handle_argument(arguments, 1), false));
}

static Slot close_after_accesses(Thread *self, Slot *arguments)
{
    find_unused(self, handle_argument(arguments, 1), true);
    return NO_VALUE;
}

const VmMethod scope_methods[] = {
    {SCOPED_MEMORY, "registerNatives", "()V", natives_are_bound, NULL},
    {SCOPED_MEMORY, "closeScope0", "(L" SCOPED_MEMORY "$Scope;L" SCOPED_MEMORY "$Scope$ScopedAccessError;)Z",
     try_close, NULL},
    {SCOPED_MEMORY, "closeScope0", "(" SESSION ")Z", try_close, NULL},
    {SCOPED_MEMORY, "closeScope0", "(" SESSION "L" SCOPED_MEMORY "$ScopedAccessError;)V",
     close_after_accesses, NULL},
    {0},
};
