/* runtime/compiler/x86/native_calls.h: machine code for a NativeCall (runtime/native_call.h). */
#pragma once

#include "runtime/compiler/x86/generator.h"

/* The node's inputs are in their slots. The result is left in RAX. */
void emit_native_call(Generator *g, const IrNode *node);
