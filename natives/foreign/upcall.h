/* natives/foreign/upcall.h: what an upcall shares with the C functions that stand for it. */
#pragma once

#include "natives/foreign/signature.h"

typedef struct Upcall Upcall;

/* Calls Java from native code, with arguments that are at their places in `words`. May GC. */
Slot upcall_run(const Upcall *upcall, const Word *words);

/* Returns a function that runs the upcall, or NULL if there is none free for such a signature. For these two,
 * LOCK_NATIVE_BINDINGS is held. */
void *upcall_entry_take(const Upcall *upcall, const Signature *signature);
void upcall_entry_give_back(const Upcall *upcall);
