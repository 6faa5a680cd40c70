/* natives/diagnostics/command_line.c: reading a diagnostic command's words, and explaining them. */
#include "natives/diagnostics/commands.h"
#include "threads/error.h"
#include "threads/handles.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const Command *diagnostic_find(Thread *self, const char *name)
{
    for (const Command *command = diagnostic_commands; command->name != NULL; command++) {
        if (strcmp(command->name, name) == 0)
            return command;
    }
    throw_new(self, ERROR_IllegalArgumentException, "Unknown diagnostic command");
    return NULL;
}

/* Cuts the next word out of the line, without its quotes. Returns NULL at the end, or with an exception. */
static char *next_word(Thread *self, char **rest)
{
    char *word = *rest + strspn(*rest, " \t\r");
    char *from = word;
    char *to = word;
    char quote = '\0';
    for (; *from != '\0' && (quote != '\0' || strchr(" \t\r", *from) == NULL); from++) {
        if (*from == quote)
            quote = '\0';
        else if (quote == '\0' && (*from == '"' || *from == '\'') && (to == word || to[-1] == '='))
            quote = *from;
        else
            *to++ = *from;
    }
    if (quote != '\0')
        throw_new(self, ERROR_IllegalArgumentException, "Format error in diagnostic command arguments");
    *rest = *from == '\0' ? from : from + 1;
    *to = '\0';
    return from == word || quote != '\0' ? NULL : word;
}

static bool is_positional(const CommandParameter *parameter)
{
    return parameter->kind == PARAMETER_OPTIONAL || parameter->kind == PARAMETER_REQUIRED;
}

static bool set_named(Thread *self, const CommandParameter *parameter, const char *text, const char **value)
{
    if (parameter->kind == PARAMETER_OPTION) {
        *value = text;
    } else if (*text == '\0' || strcasecmp(text, "true") == 0) {
        *value = "true";
    } else if (strcasecmp(text, "false") != 0) {
        throw_new(self, ERROR_IllegalArgumentException,
                  "Boolean parsing error in command argument '%s'. Could not parse boolean: %s.",
                  parameter->name, text);
        return false;
    }
    return true;
}

static bool assign_word(Thread *self, const CommandParameter *parameters, const char *word,
                        const char **values)
{
    size_t key_length = strcspn(word, "=");
    for (size_t i = 0; parameters[i].name != NULL; i++) {
        const char *name = parameters[i].name;
        if (!is_positional(&parameters[i]) && strlen(name) == key_length &&
            strncmp(name, word, key_length) == 0)
            return set_named(self, &parameters[i], word + key_length + (word[key_length] == '='), &values[i]);
    }
    for (size_t i = 0; parameters[i].name != NULL && word[0] != '-'; i++) {
        if (is_positional(&parameters[i]) && values[i] == NULL) {
            values[i] = word;
            return true;
        }
    }
    throw_new(self, ERROR_IllegalArgumentException, "Unknown argument '%.*s' in diagnostic command.",
              (int)key_length, word);
    return false;
}

static bool run_command(Thread *self, const Command *command, const char *const *values, Text *out)
{
    for (size_t i = 0; command->parameters[i].name != NULL; i++) {
        if (command->parameters[i].kind == PARAMETER_REQUIRED && values[i] == NULL) {
            throw_new(self, ERROR_IllegalArgumentException, "The argument '%s' is mandatory.",
                      command->parameters[i].name);
            return false;
        }
    }
    ROOT_SCOPE(self);
    command->run(self, values, out);
    return !error_pending(self);
}

bool diagnostic_run_values(Thread *self, const char *name, const char *const *values, Text *out)
{
    const Command *command = diagnostic_find(self, name);
    return command != NULL && run_command(self, command, values, out);
}

static bool run_line(Thread *self, char *line, Text *out)
{
    const char *name = next_word(self, &line);
    if (name == NULL || name[0] == '#')
        return !error_pending(self);
    const Command *command = diagnostic_find(self, name);
    if (command == NULL)
        return false;
    const char *values[COMMAND_PARAMETER_LIMIT] = {0};
    for (const char *word; (word = next_word(self, &line)) != NULL;) {
        if (!assign_word(self, command->parameters, word, values))
            return false;
    }
    return !error_pending(self) && run_command(self, command, values, out);
}

bool diagnostic_run(Thread *self, const char *lines, Text *out)
{
    Text copy = {0};
    text_printf(&copy, "%s\n", lines);
    bool succeeded = true;
    for (char *rest = copy.chars; succeeded && rest != NULL;)
        succeeded = run_line(self, strsep(&rest, "\n"), out);
    text_release(&copy);
    return succeeded;
}

static void explain(Text *out, const Command *command)
{
    text_printf(out, "%s\n%s\n\nSyntax : %s", command->name, command->help, command->name);
    for (const CommandParameter *parameter = command->parameters; parameter->name != NULL; parameter++) {
        static const char *const forms[] = {" [%s]", " [%s=VALUE]", " [<%s>]", " <%s>"};
        text_printf(out, forms[parameter->kind], parameter->name);
    }
    text_printf(out, "\n");
    for (const CommandParameter *parameter = command->parameters; parameter->name != NULL; parameter++)
        text_printf(out, "\t%s : %s\n", parameter->name, parameter->help);
}

void diagnostic_help(Thread *self, const char *const *values, Text *out)
{
    const char *name = values[0];
    bool all = values[1] != NULL;
    if (name != NULL) {
        const Command *command = diagnostic_find(self, name);
        if (command != NULL)
            explain(out, command);
        return;
    }
    text_printf(out, "The following commands are available:\n");
    for (const Command *command = diagnostic_commands; command->name != NULL; command++)
        text_printf(out, "%s%s%s\n", command->name, all ? "\n\t" : "", all ? command->help : "");
    text_printf(out, "\nFor more information about a specific command use 'help <command>'.\n");
}
