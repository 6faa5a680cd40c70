/* core/options.h: the settings of this run. boot/ fills them in before anything else starts. */
#pragma once

#include "core/scratch.h"
#include "core/text.h"

typedef enum TableProtection { TABLE_LOCK_FREE_READS, TABLE_STRIPED, TABLE_ONE_LOCK } TableProtection;
typedef enum AllocationMode { ALLOCATE_TLAB, ALLOCATE_ATOMIC_BUMP, ALLOCATE_LOCKED } AllocationMode;
typedef enum MonitorMode { MONITORS_THIN, MONITORS_INFLATED } MonitorMode;
typedef enum TrackingLevel { TRACKING_OFF, TRACKING_SUMMARY, TRACKING_DETAIL } TrackingLevel;
typedef enum Unprotected {
    UNPROTECTED_NOTHING,
    UNPROTECTED_INTERNING,
    UNPROTECTED_CLASS_INITIALIZATION,
    UNPROTECTED_ALLOCATION
} Unprotected;
typedef enum Verification { VERIFY_REMOTE, VERIFY_ALL, VERIFY_NONE } Verification;

typedef enum ExecutionMode { EXECUTE_MIXED, EXECUTE_INTERPRETED, EXECUTE_COMPILED } ExecutionMode;
typedef const char *FlagText; /* May be NULL. */

typedef struct Property {
    const char *key, *value;
} Property;

/* One -ea or -da that names a class, or a package and those below it. Names have dots. */
typedef struct AssertionRule {
    const char *name; /* Empty for the unnamed package. */
    bool is_package, enabled;
} AssertionRule;

/* One -Xreport. */
typedef struct ReportRequest {
    const char *path;
    bool is_inherited; /* It came from the environment, so other VMs have the same request. */
} ReportRequest;

typedef struct Options {
    /* HotSpot's -XX flags and ours, under their own names. */
#define FLAG(type, name, default_value, help) type name;
#include "core/options.def"

    const char *java_home;
    const char *boot_class_path_append; /* Or NULL. */
    const char **patch_modules;         /* "module=path", ending with NULL; or NULL. */
    bool enable_preview;
    bool finalization_disabled;
    bool in_limited_container;     /* A control group limits its memory or processors. */
    bool race, lock_order;         /* -Xrace, -Xlockorder */
    const char *explore;           /* The keys of -Xexplore, or NULL without it. */
    const char *replay;            /* The file of -Xreplay, or NULL. */
    const char *record, *timeline; /* The files of -Xrecord and -Xtimeline, or NULL. */
    bool step;                     /* -Xstep */
    VECTOR(ReportRequest) reports;
    VECTOR(const char *) suppression_files;
    Verification verification;
    uint64_t stress_gc_interval; /* 0 unless -Xstress:gc. */
    ExecutionMode execution_mode;

    VECTOR(const char *) arguments; /* The VM's options as they were given, for RuntimeMXBean and jcmd. */
    size_t flags_file_count;        /* How many of them, at the start, came from a -XX:Flags file. */
    VECTOR(Property) properties;    /* The first system properties; no key appears twice. */

    VECTOR(AssertionRule) assertion_rules; /* In the order given: a later one wins. */
    bool user_assertions, system_assertions;
} Options;

/* Starts out with the defaults of core/options.def. */
extern HIDDEN Options options;

/* Returns the value that a system property started with, or NULL. */
const char *options_property(const char *key);

/* Adds or replaces a property. Both strings must last for good. */
void options_set_property(const char *key, const char *value);

typedef enum FlagKind { FLAG_BOOL, FLAG_UNSIGNED, FLAG_SIZE, FLAG_DOUBLE, FLAG_TEXT, FLAG_CHOICE } FlagKind;

/* Where a flag's value came from, as com.sun.management.VMOption.Origin tells it. */
typedef enum FlagOrigin {
    ORIGIN_DEFAULT,
    ORIGIN_COMMAND_LINE,
    ORIGIN_ENVIRONMENT,
    ORIGIN_CONFIG_FILE,
    ORIGIN_MANAGEMENT,
    ORIGIN_ERGONOMIC,
    ORIGIN_ATTACH,
} FlagOrigin;

typedef struct FlagType {
    FlagKind kind;
    const char *name;
    const char *const *choices; /* For FLAG_CHOICE: the spelling of each value, then NULL. */
} FlagType;

/* One line of core/options.def. */
typedef struct Flag {
    const char *name, *help;
    const FlagType *type;
    void *value; /* In `options`. */
    FlagOrigin origin;
} Flag;

/* The last one has a NULL name. */
extern HIDDEN Flag vm_flags[];

/* Returns NULL if there is no such flag. */
Flag *flag_find(const char *name);

/* Sets a flag from "true", "false", a number with an optional k, m, g or t, or the name of a choice.
 * Returns false, having changed nothing, if `text` is not a value of its type. */
bool flag_set(Flag *flag, const char *text, FlagOrigin origin);

/* Whether it may be changed while the VM runs. */
bool flag_is_manageable(const Flag *flag);

/* Appends the value in a form that flag_set reads. */
void flag_print_value(Text *out, const Flag *flag);

/* Appends "-XX:+Name" or "-XX:Name=value". */
void flag_print_option(Text *out, const Flag *flag);

/* The same for each flag that is not at its default, as one line. */
void flags_print_changed(Text *out);

/* Appends the table of -XX:+PrintFlagsFinal. */
void flags_print_all(Text *out);

/* Reads a decimal or hexadecimal number with an optional k, m, g or t. Returns false if it is malformed or
 * too large. */
bool parse_size(const char *text, size_t *size);
