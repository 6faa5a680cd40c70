/* runtime/compiler/compile.h: one compilation, from bytecode to installed machine code. */
#pragma once

#include "runtime/compiler/compiled.h"

typedef enum CompileOutcome {
    OUTCOME_INSTALLED,
    OUTCOME_OUTDATED, /* Another try may succeed. */
    OUTCOME_REFUSED,
    OUTCOME_CACHE_FULL,
} CompileOutcome;

/* The caller keeps the method's class loaded. May GC. */
CompileOutcome compile(Thread *self, Method *method, EntryPoint entry, uint32_t number);
