/* runtime/interpreter/link.h: bytecodes that name the constant pool.
 *
 * Resolution is lazy (JVMS 5.4), so such a bytecode is first translated to `link`. Running that resolves it,
 * throws what its first use must throw, and rewrites it. Later translations emit the final form at once. */
#pragma once

#include "core/opcodes.h"
#include "runtime/interpreter/code.h"

/* From this class file version on, only an initialiser may write a final field. */
#define STRICT_FINALS_VERSION 53

/* What a linked bytecode becomes. */
typedef struct Linkage {
    Plan prelude; /* Checks initialisation, loads the appendix, or looks at the receiver; else a nop. */
    Plan main;
} Linkage;

/* Whether the unlinked bytecode needs a place for a prelude. */
static inline bool link_has_prelude(Opcode opcode)
{
    return opcode == BC_getstatic || opcode == BC_putstatic || opcode == BC_new ||
           (opcode >= BC_invokevirtual && opcode <= BC_invokedynamic);
}

/* Whether a call may get one more argument from java.lang.invoke. */
bool link_may_append(const Method *method, const Bytecode *call);

/* The bytecode must be marked as linked in the method's profile. No GC. */
Linkage link_plan(const Method *method, const Bytecode *bytecode, Tier tier);

/* For invokeBasic or a linkTo method that is called with this descriptor. */
Plan link_plan_primitive(const Method *primitive, const Symbol *descriptor);

/* For `new` and new_array. */
Plan link_plan_allocation(Operation operation, const Class *klass);

/* Runs the `link` instruction at the thread's PC. May GC, and may throw. */
void link_instruction(Thread *self);

/* For boot images: translates a method of a linked class, and links the bytecodes at each bci in `wanted` as
 * far as that initialises nothing. Returns false with an exception pending. May GC. */
bool link_ahead(Thread *self, Method *method, const bool *wanted);

/* Whether a tool is told when `user` does something that needs `klass` initialised. */
bool link_watches_class_use(const Method *user, const Class *klass);
