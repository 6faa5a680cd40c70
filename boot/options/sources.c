/* boot/options/sources.c: the places that options come from. */
#include "boot/options/options.h"

#include "core/output.h"
#include "core/text_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* White space ends a word unless it is quoted, and the quotes are dropped. A -XX:Flags file also has
 * comments, and leaves out each word's "-XX:". */
static bool split_words(const char *at, const char *source, FlagOrigin origin, OptionList *list)
{
    bool is_flags_file = origin == ORIGIN_CONFIG_FILE;
    while (*at != '\0') {
        if (isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        if (is_flags_file && *at == '#') {
            at += strcspn(at, "\n");
            continue;
        }
        Text word = {0};
        text_printf(&word, "%s", is_flags_file ? "-XX:" : "");
        char quote = '\0';
        for (; *at != '\0' && (quote != '\0' || !isspace((unsigned char)*at)); at++) {
            if (*at == quote)
                quote = '\0';
            else if (quote == '\0' && (*at == '"' || *at == '\''))
                quote = *at;
            else
                text_append(&word, at, 1);
        }
        vector_push(list, (Option){option_format("%s", text_chars(&word)), NULL, origin});
        text_release(&word);
        if (quote != '\0')
            return option_refuse("Unmatched quote in %s", source);
    }
    return true;
}

static bool split_file(const char *path, const char *failure, FlagOrigin origin, OptionList *list)
{
    Text contents = {0};
    const char *fault = text_file_read(&contents, path);
    bool split =
        fault == NULL ? split_words(contents.chars, path, origin, list) : option_refuse(failure, path);
    if (fault != NULL && contents.length > 0)
        option_refuse("It cannot be used: %s", fault);
    text_release(&contents);
    return split;
}

static bool add_expanded(Option option, OptionList *list)
{
    const char *path = after_prefix(option.text, "-XX:VMOptionsFile=");
    if (path == NULL) {
        vector_push(list, option);
        return true;
    }
    size_t first = list->count;
    if (!split_file(path, "Could not open options file '%s'", option.origin, list))
        return false;
    for (size_t i = first; i < list->count; i++)
        if (starts_with(list->items[i].text, "-XX:VMOptionsFile="))
            return option_refuse("A VM options file may not refer to a VM options file. Specification of "
                                 "'-XX:VMOptionsFile=<file-name>' in the options file '%s' is an error.",
                                 path);
    return true;
}

static bool add_variable(const char *name, OptionList *list)
{
    const char *value = secure_getenv(name);
    if (value == NULL)
        return true;
    output_printf(stderr, "Picked up %s: %s\n", name, value);
    OptionList words = {0};
    bool added = split_words(value, name, ORIGIN_ENVIRONMENT, &words);
    for (size_t i = 0; added && i < words.count; i++)
        added = add_expanded(words.items[i], list);
    free(words.items);
    return added;
}

static bool add_arguments(const JavaVMInitArgs *arguments, OptionList *list)
{
    for (jint i = 0; i < arguments->nOptions; i++) {
        const JavaVMOption *given = &arguments->options[i];
        Option option = {option_format("%s", given->optionString), given->extraInfo, ORIGIN_COMMAND_LINE};
        if (!add_expanded(option, list))
            return false;
    }
    return true;
}

/* The last -XX:Flags file counts, and its settings go before all others. */
static bool add_after_flags_file(const OptionList *given, OptionList *list)
{
    const char *path = NULL;
    for (size_t i = 0; i < given->count; i++)
        path = after_prefix(given->items[i].text, "-XX:Flags=") ?: path;
    if (path != NULL && !split_file(path, "Could not open settings file %s", ORIGIN_CONFIG_FILE, list))
        return false;
    for (size_t i = 0; i < given->count; i++)
        vector_push(list, given->items[i]);
    return true;
}

bool options_gather(const JavaVMInitArgs *arguments, OptionList *list)
{
    OptionList given = {0};
    bool gathered = add_variable("JAVA_TOOL_OPTIONS", &given) && add_arguments(arguments, &given) &&
                    add_variable("_JAVA_OPTIONS", &given) && add_after_flags_file(&given, list);
    free(given.items);
    return gathered;
}
