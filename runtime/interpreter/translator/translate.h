/* runtime/interpreter/translator/translate.h: from bytecode to the register form. Neither call collects. */
#pragma once

#include "runtime/interpreter/code.h"

/* A method's first translation, which also gives it a profile. Returns NULL with an exception pending. */
Code *translate_first(Thread *self, Method *method);

/* Returns NULL if the method should keep the code it has. */
Code *translate_optimized(Method *method, unsigned generation);

/* An exact translation that profiles, and has `resumptions`. The method has been translated before. No GC. */
Code *translate_resuming(Method *method);
