/* core/vm.c: the roots that every folder shares. */
#include "core/vm.h"

#include "core/probes.h"

Vm *vm;
Probes probes;
