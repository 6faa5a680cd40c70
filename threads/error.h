/* threads/error.h: a thread's pending exception.
 *
 * Throwing only records a kind and a message, so any folder can do it, even under a lock. The runtime makes
 * the Throwable when someone asks for it: see runtime/exceptions.h. A later throw replaces an earlier one. */
#pragma once

#include "core/text.h"
#include "threads/thread.h"

typedef enum ErrorKind {
    ERROR_NONE,
    ERROR_OBJECT, /* The thread's `exception` is the Throwable itself. */
#define ERROR_KIND(package, name) ERROR_##name,
#include "threads/errors.def"
    ERROR_KIND_COUNT
} ErrorKind;

/* The message is modified UTF-8. No GC. */
COLD void throw_new(Thread *self, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same, with a null message. */
COLD void throw_plain(Thread *self, ErrorKind kind);
COLD void throw_bad_index(Thread *self, int32_t index, int32_t length);
void throw_object(Thread *self, Object *throwable);
void error_clear(Thread *self);

/* As in class files: "java/lang/LinkageError". */
const char *error_class_name(ErrorKind kind);

/* Appends the pending error, which is not an ERROR_OBJECT, as Throwable.toString would. */
void error_print_recorded(const Thread *self, Text *out);

ALWAYS_INLINE bool error_pending(const Thread *self)
{
    return unlikely(self->error_kind != ERROR_NONE);
}

/* Returns false with a NullPointerException pending. No GC. */
static inline bool check_not_null(Thread *self, const Object *object)
{
    if (object == NULL)
        throw_plain(self, ERROR_NullPointerException);
    return object != NULL;
}

/* Returns false with a StackOverflowError pending if C code must not recurse further. No GC. */
ALWAYS_INLINE bool c_stack_has_room(Thread *self)
{
    if (likely((char *)__builtin_frame_address(0) >= self->c_stack_low))
        return true;
    throw_plain(self, ERROR_StackOverflowError);
    return false;
}
