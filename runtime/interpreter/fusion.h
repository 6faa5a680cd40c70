/* runtime/interpreter/fusion.h: choosing each instruction's handler.
 *
 * A superinstruction is only a handler that runs several instructions in a row. Each of them keeps its own
 * operands and its own handler, so jumps, exceptions and maps know nothing of fusion. */
#pragma once

#include "runtime/interpreter/code.h"

#define LONGEST_FUSION 6

/* Gives the instructions from `first` to `last` the longest handlers that match. */
void fusion_apply(Code *code, uint32_t first, uint32_t last);
void fusion_undo(Code *code);
