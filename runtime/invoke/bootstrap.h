/* runtime/invoke/bootstrap.h: what a Dynamic or InvokeDynamic entry says (JVMS 4.4.10, 4.7.23). */
#pragma once

#include "core/class.h"

typedef struct Bootstrap {
    Class *holder;
    unsigned index; /* Of the entry itself. */
    const Symbol *name, *descriptor;
    unsigned method_index; /* Of the bootstrap method's MethodHandle entry. */
    unsigned argument_count;
    const uint8_t *arguments;
} Bootstrap;

/* The pool index of a static argument. */
static inline unsigned bootstrap_argument(const Bootstrap *bootstrap, unsigned position)
{
    return read_u2(bootstrap->arguments + 2 * (size_t)position);
}

/* The same, but 0 if there is no such argument or it has another tag. */
static inline unsigned bootstrap_tagged_argument(const Bootstrap *bootstrap, unsigned position,
                                                 ConstantTag tag)
{
    unsigned index = position < bootstrap->argument_count ? bootstrap_argument(bootstrap, position) : 0;
    return index != 0 && bootstrap->holder->pool.tags[index] == tag ? index : 0;
}
