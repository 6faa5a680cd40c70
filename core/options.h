/* core/options.h: the settings of this run. boot/ fills them in before anything else starts. */
#pragma once

#include "core/base.h"

typedef enum TableProtection { TABLE_LOCK_FREE_READS, TABLE_STRIPED, TABLE_ONE_LOCK } TableProtection;
typedef enum AllocationMode { ALLOCATE_TLAB, ALLOCATE_ATOMIC_BUMP, ALLOCATE_LOCKED } AllocationMode;
typedef enum MonitorMode { MONITORS_THIN, MONITORS_INFLATED } MonitorMode;
typedef enum Unprotected {
    UNPROTECTED_NOTHING,
    UNPROTECTED_INTERNING,
    UNPROTECTED_CLASS_INITIALIZATION,
    UNPROTECTED_ALLOCATION
} Unprotected;
typedef enum Verification { VERIFY_REMOTE, VERIFY_ALL, VERIFY_NONE } Verification;

typedef struct Options {
    /* HotSpot's -XX flags and ours, under their own names. */
#define FLAG(type, name, default_value, help) type name;
#include "core/options.def"

    const char *java_home;
    const char *boot_class_path_append; /* Or NULL. */
    const char **patch_modules;         /* "module=path", ending with NULL; or NULL. */
    bool enable_preview;
    Verification verification;
    uint64_t stress_gc_interval; /* 0 unless -Xstress:gc. */
} Options;

/* Starts out with the defaults of core/options.def. */
extern HIDDEN Options options;
