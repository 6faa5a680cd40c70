/* runtime/compiler/compiler_probes.h: what a tool adds to core/probes.h for the sake of compiled code. */
#pragma once

#include "core/class.h"
#include "threads/thread.h"

struct Account;
struct Compiled;
struct Scope;

typedef enum PlainAccesses {
    PLAIN_ARE_CHECKED,
    PLAIN_ARE_IGNORED,
    PLAIN_SYNCHRONIZE, /* So none may be merged with another. */
} PlainAccesses;

/* A tool that has `class_used` begins each Thread.lab with this. A use is not reported if the class's index
 * is at its place. */
typedef struct UsedClasses {
    uint32_t indices[64];
} UsedClasses;

static inline size_t used_class_place(const Class *klass)
{
    return klass->index % COUNT_OF(((UsedClasses *)NULL)->indices);
}

/* A compiled frame that has been replaced by interpreted ones. */
typedef struct Fallback {
    const struct Compiled *compiled;
    unsigned scope, bci; /* Of its site. */
    unsigned frames;
    unsigned objects; /* Those that escape analysis had removed, and that are now allocated after all. */
    bool guard_failed;
} Fallback;

typedef struct CompilerProbes {
    /* These five must be set if `probes.stamps` is. The first two stand in for `probes.access` when a plain
     * access has not found the thread's stamp in the object's Stamps at `index`. So do the next two, if no
     * other thread can have reached the object. No GC. */
    void (*unstamped_read)(Thread *self, Ref object, size_t index);
    void (*unstamped_write)(Thread *self, Ref object, size_t index);
    void (*private_read)(Thread *self, Ref object, size_t index);
    void (*private_write)(Thread *self, Ref object, size_t index);
    PlainAccesses (*plain_accesses_in)(const struct Scope *scopes,
                                       unsigned scope); /* Whoever calls scope 0. */

    /* The first two May GC, and come when the code or the interpreter's frames are in place. */
    void (*installed)(Thread *self, const struct Compiled *compiled, const struct Account *account);
    void (*fell_back)(Thread *self, const Fallback *fallback);
    void (*given_up)(const struct Compiled *compiled, const char *why); /* It is retired or invalid. No GC. */
} CompilerProbes;

extern HIDDEN CompilerProbes compiler_probes;
