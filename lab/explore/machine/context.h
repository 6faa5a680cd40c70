/* lab/explore/machine/context.h: several C stacks that take turns on one OS thread. */
#pragma once

#include "core/base.h"

#ifdef HAVE_X86_64_ASSEMBLY
typedef struct Context {
    void *stack_pointer;
} Context;
#else
#include <ucontext.h>
typedef ucontext_t Context;
#endif

/* The first switch to `context` calls `body`, which must not return. */
void context_prepare(Context *context, char *stack, size_t size, void (*body)(void));

/* Returns when something switches back to `from`. */
void context_switch(Context *from, Context *to);
