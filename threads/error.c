/* threads/error.c: a thread's pending exception. */
#include "threads/error.h"

#include "core/descriptor.h"
#include "core/probes.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

void throw_new(Thread *self, ErrorKind kind, const char *format, ...)
{
    /* An argument may be the message that this one replaces. */
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);

    throw_plain(self, kind);
    self->error_message = message.chars;
}

void throw_plain(Thread *self, ErrorKind kind)
{
    error_clear(self);
    self->error_kind = (uint16_t)kind;
    if (kind == ERROR_StackOverflowError)
        PROBE(stack_overflowed, self);
}

void throw_bad_index(Thread *self, int32_t index, int32_t length)
{
    throw_new(self, ERROR_ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", index,
              length);
}

void throw_object(Thread *self, Object *throwable)
{
    error_clear(self);
    self->error_kind = ERROR_OBJECT;
    self->exception = ref_encode(throwable);
}

void error_clear(Thread *self)
{
    if (self->error_message != NULL)
        free(self->error_message);
    self->error_message = NULL;
    self->error_kind = ERROR_NONE;
    self->exception = 0;
}

const char *error_class_name(ErrorKind kind)
{
    static const char *const names[ERROR_KIND_COUNT] = {
#define ERROR_KIND(package, name) [ERROR_##name] = "" package #name,
#include "threads/errors.def"
    };
    return names[kind];
}

void error_print_recorded(const Thread *self, Text *out)
{
    const char *name = error_class_name(self->error_kind);
    descriptor_print_name(out, name, strlen(name));
    if (self->error_message != NULL)
        text_printf(out, ": %s", self->error_message);
}
