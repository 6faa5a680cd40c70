/* runtime/exceptions.h: turning the pending error into a Throwable. Everything here May GC. */
#pragma once

#include "core/class.h"
#include "threads/error.h"
#include "threads/handles.h"

/* Called before the VM makes an OutOfMemoryError. `message` may be NULL. It throws nothing. boot/ supplies
 * it. */
extern HIDDEN void (*out_of_memory_hook)(Thread *self, const char *message);

/* Makes the errors that must exist before memory or the stack runs out. Returns false with one pending. */
bool exceptions_prepare(Thread *self);

/* Returns the pending exception, or NULL if there is none. It stays pending. */
Object *exception_peek(Thread *self);

/* The same, but it is pending no longer. */
Object *exception_take(Thread *self);

/* Whether the pending exception is an instance of the class of `kind`. */
bool exception_is(Thread *self, ErrorKind kind);

/* Throws a new instance of `klass`, which has a constructor for a String. Either handle may be null. */
void exception_throw_new(Thread *self, Class *klass, Handle message, Handle cause);

/* Replaces the pending exception by a new one that it caused. `message` may be NULL. */
void exception_wrap(Thread *self, ErrorKind kind, const char *message);
