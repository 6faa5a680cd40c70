/* runtime/compiler/assumptions.h: what compiled code takes for granted about classes that are yet to come.
 *
 * Code may assume that a method is not overridden, or that a class has no subclass. Only initialised classes
 * count, since no other has an instance. A thread that is about to initialise a class first invalidates the
 * code whose assumptions that breaks. */
#pragma once

#include "core/class.h"

/* The `hierarchy` of a Method or a Class. */
typedef struct Assumption {
    uint8_t *hierarchy;
} Assumption;

/* Returns false if it is broken already. Otherwise, whoever breaks it will look for the code that made it. */
bool assumption_make(Assumption assumption);

bool assumptions_hold(const Assumption *assumptions, uint32_t count);

/* Before `klass` can have an instance. May GC. */
void assumptions_admit_class(Thread *self, Class *klass);
