/* threads/error.c: a thread's pending exception. */
#include "threads/error.h"

#include "core/text.h"

#include <stdlib.h>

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
