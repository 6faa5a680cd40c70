/* runtime/interpreter/tiers.h: replacing a method's translation by a better one.
 *
 * The first translation counts each block. When one reaches -XX:RetranslateThreshold, the method is
 * translated again with what is known by then: resolved operands, warm blocks first, and small callees
 * inlined behind guards. Blocks that were cold keep their counters, so a method that changes its habits is
 * translated again, a few times at most. Nothing is ever speculated without a guard, so old code stays
 * correct.
 *
 * All translations of a method agree on its locals and on its operand stack at the start of a block. So a
 * frame that is in a loop migrates by changing its `code` and its PC. */
#pragma once

#include "runtime/interpreter/code.h"

/* The last translation has no counters. */
#define LAST_GENERATION 5

/* The best translation of a method that has one, even if calls now go to compiled code. */
Code *tiers_newest(const Method *method);

/* Sends later calls, and the frames that are in its loops, to the method's newest code. */
void tiers_supersede(Code *code);

/* These act on the thread's newest frame. No GC. */
void tiers_count_reached(Thread *self);
void tiers_migrate(Thread *self);
