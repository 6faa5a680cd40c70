/* boot/options/options.h: from the words that a VM is created with to the settings in core/options.h.
 * A function here that returns false has printed why, in HotSpot's words where it has any. */
#pragma once

#include "core/options.h"
#include "core/prefix.h"

#include <jni.h>

typedef struct Option {
    const char *text; /* It lasts for good. */
    void *extra;      /* The function of a "vfprintf", "exit" or "abort" option. */
    FlagOrigin origin;
} Option;

typedef VECTOR(Option) OptionList;

/* The whole job. On failure `options` is as it was, so the caller may try again. */
bool options_configure(const JavaVMInitArgs *arguments);

/* Lists the options of every source, so that a later one overrides an earlier: the -XX:Flags file,
 * JAVA_TOOL_OPTIONS, `arguments` and _JAVA_OPTIONS, each with its -XX:VMOptionsFile expanded. */
bool options_gather(const JavaVMInitArgs *arguments, OptionList *list);

/* Applies the options in order. With `lenient`, unknown ones that start with "-X" or "_" are skipped. */
bool options_parse(const OptionList *list, bool lenient);

/* Applies one "-XX:" option, given without that prefix. */
bool options_parse_flag(const char *setting, FlagOrigin origin);

/* Prints the nearest of `names`, if one is near. They are those of "-X" options without that prefix, listed
 * as for has_word. */
void option_suggest_extra(const char *misspelt, const char *names);

/* Finds the JDK, and adds the properties that the VM owes the library. */
bool options_describe_platform(void);

/* Chooses the processor count and heap limit, unless options set them. */
void options_fit_machine(void);

/* Prints a line on standard error, and returns false. */
bool option_refuse(const char *format, ...) PRINTF_LIKE(1, 2);

/* Returns a new string that lasts for good. Only the thread that starts the VM may call it. */
const char *option_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* Whether `word` is in a list that has a space before and after each word. */
bool has_word(const char *words, const char *word);
