/* lab/explore/settings.h: the keys of -Xexplore. */
#pragma once

#include "core/text.h"

typedef enum StrategyKind {
    STRATEGY_AUTO,
    STRATEGY_RANDOM,
    STRATEGY_POS,
    STRATEGY_PCT,
    STRATEGY_EXHAUSTIVE,
    STRATEGY_UNREDUCED,
} StrategyKind;

typedef struct ExploreSettings {
    int64_t nanos;      /* time=; WAIT_FOREVER if only `schedules` was given. */
    uint64_t schedules; /* UINT64_MAX for no limit. */
    uint64_t seed;
    StrategyKind strategy;
    bool weak_memory;
    bool outcomes;
    unsigned jobs;
    unsigned shard, shard_count; /* From 1. */
    const char *method;          /* Class#name, or NULL for main. */
    unsigned processors;         /* What availableProcessors returns. */
    unsigned spurious;           /* Spurious wake-ups allowed in one schedule. */
    uint32_t steps;              /* A run is cut off after this many. */
} ExploreSettings;

extern HIDDEN ExploreSettings explore_settings;

/* `keys` is what follows "-Xexplore:", or "". Returns false, having said why in `problem`. */
bool explore_settings_parse(const char *keys, Text *problem);
