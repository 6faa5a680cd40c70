/* runtime/null_message.h: saying what was null (JEP 358). */
#pragma once

#include "core/class.h"

/* Appends the message for a NullPointerException that the instruction at `bci` raised. Returns false if that
 * instruction raises none, as when the program made the exception itself. No GC. */
bool null_message_print(Text *out, const Method *method, int32_t bci);
