/* lab/explore/search/samplers.h: the strategies that draw schedules at random. Each is best at other bugs. */
#pragma once

#include "lab/explore/run.h"

typedef enum SamplerKind {
    SAMPLE_RANDOM, /* Any enabled thread, at every step. */
    SAMPLE_POS,    /* Partial order sampling: random priorities for events, redrawn after a conflict. */
    SAMPLE_PCT,    /* Priorities for threads, with a few drops at random steps. */
    SAMPLE_HOLD,   /* Every thread that reaches one site waits there until no other can run. */
    SAMPLER_COUNT
} SamplerKind;

const Run *sample_run(SamplerKind kind, uint64_t seed);
