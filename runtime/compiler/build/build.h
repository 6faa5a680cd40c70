/* runtime/compiler/build/build.h: turning bytecode and its profile into a graph. */
#pragma once

#include "runtime/compiler/samples.h"

/* A graph, and what its code will depend on. The caller releases the graph and frees the vectors. */
typedef struct Built {
    IrGraph graph;
    VECTOR(Assumption) assumptions;
    VECTOR(Handle) unanchored; /* Those of the graph's objects that no metadata keeps alive yet. */
    VECTOR(CallEdge) guessed;  /* The sampled receivers that it tests for. */
    const Class *guest;        /* See guests.c. Or NULL. */
    int32_t interpreted_bytes; /* See MachineJob. */
    uint16_t loop_locals[MOST_MACHINE_ARGUMENTS];
    unsigned loop_local_count;
} Built;

/* Returns NULL, or why the method cannot be compiled. It leaves handles for the caller to release. May GC. */
const char *build_graph(Thread *self, Method *method, EntryPoint entry, Built *built);
