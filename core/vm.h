/* core/vm.h: the one root of the VM's lasting state. It is the first thing in Metaspace. */
#pragma once

#include "core/arena.h"
#include "core/known.h"

typedef struct Vm {
    Arena arena; /* For state that is never released. */
    Class **classes_by_index;
    struct SymbolTable *symbols;
    struct MethodArea *method_area;
    struct InternTable *intern_table;
    struct InvokeState *invoke;
    struct ExceptionState *exceptions;
    ClassSpace *boot_space;
    uint32_t main_thread_group; /* An anchor of `boot_space`. */
    Known known;
} Vm;

extern HIDDEN Vm *vm;
