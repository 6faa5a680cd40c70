/* runtime/compiler/x86/shortcuts.h: machine code that stands in for some Shortcuts (runtime/bindings.h). */
#pragma once

#include "runtime/compiler/x86/stubs.h"

#define SHORTCUT_CLOBBERS                                                                              \
    (register_bit(RSI) | register_bit(RDX) | register_bit(RCX) | register_bit(R8) | register_bit(R9) | \
     register_bit(RDI) | register_bit(CALL_SPARE) | register_bit(CALL_TARGET) | register_bit(XMM15 - 1))

/* Every routine leaves its long cases to C, through the one `call`. */
Label generate_shortcut_call(Assembler *a);
void generate_shortcut(Assembler *a, unsigned number, Label call);

void generate_decline(Assembler *a);

/* The routine for a CALL_SHORTCUT, or NULL. It returns `done` in RAX. */
const uint8_t *machine_shortcut_for(const IrNode *call);

/* Puts the ShortcutResult that C has returned where a CALL_SHORTCUT leaves it. */
void take_shortcut_result(Assembler *a);
