/* runtime/bindings.h: what stands in for a method's bytecode, or gives a native method its body.
 *
 * Translated code names a binding by its index, which is the same in every run of one build. */
#pragma once

#include "runtime/interpreter/instruction.h"
#include "runtime/native_methods.h"

typedef struct ShortcutResult {
    Slot value;
    bool done;
} ShortcutResult;

/* Does the work of a library method, or declines having changed nothing, and then the bytecode runs. So it
 * can leave every exception to that. It needs no frame, and is not used while a tool listens. No GC. */
typedef ShortcutResult Shortcut(Thread *self, Slot *arguments);

/* One of the four bodies is set, except that a native method may have a shortcut to try before its
 * function. */
typedef struct Binding {
    const char *holder, *name, *descriptor;
    VmFunction *function;
    const Trampoline *trampoline;
    Shortcut *shortcut;
    Operation operation; /* The whole method is this one instruction. */

    /* A shortcut reads whatever its arguments lead to. With neither of these, it writes only array
     * elements. */
    bool only_reads, writes_fields;
} Binding;

#define MOST_BINDINGS 1024

/* The first has nothing set. */
extern HIDDEN Binding bindings[MOST_BINDINGS];
extern HIDDEN Slot (*call_jni_hook)(Thread *self, Method *method, Slot *arguments);
extern HIDDEN const struct NativeCall *(*describe_call_hook)(Thread *self, const Method *method,
                                                             const Object *entry_point);

/* Returns an index into `bindings`. */
uint16_t binding_find(const Method *method);

/* A copy of a bound method that runs its bytecode, for the binding to fall back on. From then on the bound
 * method is hidden, so that a stack trace shows only the copy. No GC. */
Method *binding_replaced_method(Method *method);
