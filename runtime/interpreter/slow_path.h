/* runtime/interpreter/slow_path.h: everything that an operation's handler leaves out.
 *
 * These act on the thread's `frame` and `pc`, and leave them where execution goes on, or leave an exception
 * pending. They May GC. */
#pragma once

#include "runtime/interpreter/code.h"

/* Does the whole of an instruction whose handler declined it. */
void slow_path(Thread *self);

void slow_path_poll(Thread *self);

/* The exceptions that bytecodes throw by themselves, with HotSpot's messages. No GC. */
void throw_bad_store(Thread *self, const Class *stored);
void throw_bad_cast(Thread *self, const Class *actual, const Class *wanted);
void throw_zero_divisor(Thread *self);

/* Finds the handler of the pending exception (JVMS 2.10). Returns false if it reached an entry frame. */
bool slow_path_unwind(Thread *self);

/* Returns the code that a call to `method` enters, or NULL with an exception pending. No GC. */
Code *method_code(Thread *self, Method *method);

/* Whether a frame of `code` fits at `frame`. If not, StackOverflowError is pending. No GC. */
bool stack_has_room(Thread *self, const Frame *frame, const Code *code);

/* The part of slow_path() for the operations that call Java. */
void slow_path_call(Thread *self, Operation operation);

/* Gives a trampoline the result or the exception of the method that it called. */
Slot trampoline_finish(Thread *self, Slot result);

/* The whole of finish_trampoline. */
void trampoline_complete(Thread *self, Slot result);

/* Whether it is a trampoline's, with no instruction added for a tool. Then it only clears the kept slot,
 * calls, finishes and returns. */
ALWAYS_INLINE bool code_is_plain_trampoline(const Code *code)
{
    return code->count == 4 && load_relaxed(&code->info[1].operation) == OP_call_trampoline;
}

/* The first two instructions of such code. */
void trampoline_start(Thread *self);
