/* runtime/compiler/transfer.h: calls, returns and exceptions between interpreted and compiled frames.
 *
 * Neither kind of frame knows of the other, because a bridge frame, which stack walks hide, lies between
 * them:
 *
 *     interpreted caller                      compiled caller
 *     the callee's gate: its arguments        the one outward bridge, in the place of the callee's Frame
 *     compiled callee                         interpreted callee
 *
 * A gate is what a compiled method's `code` is. It has the locals of the method's translations, so a frame
 * that moves into a compiled loop becomes a gate in place, and deoptimising turns a gate back.
 *
 * These act on the thread's newest frame, and leave it at an instruction for the interpreter or with an
 * exception pending. They May GC. */
#pragma once

#include "runtime/calls.h"
#include "runtime/interpreter/code.h"
#include "threads/handles.h"

struct Compiled;

void transfer_prepare(void);
Code *transfer_make_gate(Method *method); /* No GC. */

/* The operations call_machine and return_to_machine. */
void transfer_call(Thread *self);
void transfer_return(Thread *self);

/* The same for a gate that C has pushed without its arguments. Returns false, having done nothing, if it
 * needs them there. */
bool transfer_call_from_c(Thread *self, const Argument *arguments);

/* Moves a frame that is at the start of a loop to code for that loop. Returns false if it cannot move now. */
bool transfer_into_loop(Thread *self, const struct Compiled *compiled);

/* For a compiled frame. If it has code to catch `exception`, this pushes a bridge and returns its instruction
 * that goes there, with the exception as its operand. Otherwise it returns NULL, having deoptimised the frame
 * if the interpreter may find a handler in it. */
const Instruction *transfer_catch(Thread *self, Handle exception);

/* Makes the Frame that a compiled caller has begun a bridge, and returns the call that it seems to make of
 * `callee`. No GC. */
const Instruction *transfer_bridge_to(Frame *frame, const Method *callee);

/* For a continuation, which can be cut only where a frame returns to the interpreter. These make a call
 * between two compiled frames look as if it had gone through it, with a bridge where the callee's Frame was
 * and a gate below that. The first says how far down the callee must move for them. The second puts its Frame
 * at `moved`, and returns its gate, whose caller is yet to be set. `callee` may be in a copy of the stack. No
 * GC. */
size_t transfer_parting_bytes(const Frame *callee);
Frame *transfer_part(const Frame *callee, Frame *moved);
