/* core/fatal.c: how the VM ends when it cannot go on. */
#include "core/fatal.h"

#include "core/atomics.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void (*stack_printer)(void);

void fatal_set_hook(void (*print_stacks)(void))
{
    store_release(&stack_printer, print_stacks);
}

void vm_fatal(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "heddle: fatal error: %s\n", message);

    /* Taking the hook keeps a fault inside it from running it again. */
    void (*print_stacks)(void) = exchange(&stack_printer, NULL);
    if (print_stacks != NULL)
        print_stacks();
    abort();
}

void fatal_out_of_memory(const char *what, size_t size)
{
    dprintf(STDERR_FILENO, "heddle: out of %s: could not allocate %zu bytes\n", what, size);
    _exit(1);
}
