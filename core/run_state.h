/* core/run_state.h: the one way in which the VM changes state that a program can observe (headers,
 * initialisation, interning), so that a tool can log the change and undo it. */
#pragma once

#include "core/atomics.h"
#include "core/probes.h"

#define run_state_store(self, address, value) \
    (PROBE(run_state_changing, self, address, sizeof(*(address))), store_release(address, value))

#define run_state_compare_and_swap(self, address, expected, desired) \
    (PROBE(run_state_changing, self, address, sizeof(*(address))),   \
     compare_and_swap(address, expected, desired))
