/* natives/diagnostics/commands.h: the diagnostic commands that jcmd runs. */
#pragma once

#include "core/options.h"

typedef enum ParameterKind {
    PARAMETER_SWITCH,   /* "-name", or "-name=false" */
    PARAMETER_OPTION,   /* "name=value" */
    PARAMETER_OPTIONAL, /* A word on its own, by position. */
    PARAMETER_REQUIRED,
} ParameterKind;

typedef struct CommandParameter {
    const char *name;
    ParameterKind kind;
    const char *help;
} CommandParameter;

#define COMMAND_PARAMETER_LIMIT 6

/* `values` has the text given for each parameter: NULL if there was none, or a switch is off. It may
 * throw. */
typedef void CommandFunction(Thread *self, const char *const *values, Text *out);

typedef struct Command {
    const char *name, *help;
    CommandFunction *run;
    CommandParameter parameters[COMMAND_PARAMETER_LIMIT + 1]; /* The last one has a NULL name. */
} Command;

/* By name. The last one has a NULL name. */
extern HIDDEN const Command diagnostic_commands[];

/* Returns NULL with an exception pending. No GC. */
const Command *diagnostic_find(Thread *self, const char *name);

/* Runs each line of `lines` as a command. Returns false with an exception pending. May GC. */
bool diagnostic_run(Thread *self, const char *lines, Text *out);

/* Runs one command with words that are already apart, and are never read as options or quotes. May GC. */
bool diagnostic_run_values(Thread *self, const char *name, const char *const *values, Text *out);

CommandFunction diagnostic_help;

/* Changes a manageable flag, or appends why it cannot and returns false. */
bool flag_change(const char *name, const char *value, FlagOrigin origin, Text *problem);

/* Appends what a static method of jdk.internal.vm.VMSupport returns in a byte[]. It may throw. May GC. */
void print_serialized_properties(Thread *self, const char *method, Text *out);
