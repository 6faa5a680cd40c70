/* runtime/compiler/queue.h: deciding what to compile, and the thread that does it. */
#pragma once

#include "runtime/compiler/compiled.h"

/* The origin of a guard that fails only because of -Xstress:deopt. */
#define STRESS_BCI UINT16_MAX

/* The code of `method` has been seen to make many calls: see samples.h. No GC. */
void queue_promote(Method *method);

/* A frame of `code` has to go back to the interpreter, at the guard `pc` or else to catch an exception. No
 * GC. */
void queue_notice_trap(const Code *code, const Instruction *pc);
