/* runtime/compiler/stress.h: -Xstress:deopt, which makes the rare ways out of compiled code common.
 *
 * The builder adds a guard to many bytecodes, which fails while `stress_choice` is its number. A thread of
 * its own keeps choosing, and also sends frames that are at a safepoint back to the interpreter and
 * invalidates and reclaims code. */
#pragma once

#include "core/base.h"

#define STRESS_CHOICES 64

/* From 1 to STRESS_CHOICES, or 0 once a guard has failed. */
extern HIDDEN int32_t stress_choice;

void stress_start(void);
void stress_notice_trap(void);

/* Any thread may call it. */
uint32_t stress_random(uint32_t limit);
