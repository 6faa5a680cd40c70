/* runtime/compiler/optimize/lower/private.h: watched accesses of objects that no other thread can reach yet.
 */
#pragma once

#include "runtime/compiler/ir/ir.h"

/* Gives them the tool's cheaper functions. It comes after every pass that may move a node. */
void mark_private_watches(IrGraph *graph);
