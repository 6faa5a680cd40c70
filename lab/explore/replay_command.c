/* lab/explore/replay_command.c: the command that replays a saved schedule, ready to paste into a shell. */
#include "lab/explore/replay_command.h"

#include "core/options.h"
#include "core/prefix.h"
#include "core/system.h"

#include <ctype.h>
#include <string.h>

static void print_word(Text *out, const char *word)
{
    bool is_plain = word[0] != '\0';
    for (const char *at = word; *at != '\0'; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("_-+=:,./@%", *at) != NULL;
    text_printf(out, "%s%s", out->length == 0 ? "" : " ", is_plain ? "" : "'");
    for (; *word != '\0'; word++)
        text_printf(out, *word == '\'' ? "'\\''" : "%c", *word);
    text_printf(out, "%s", is_plain ? "" : "'");
}

static bool is_explorers_option(const char *word)
{
    bool is_vm_option = false;
    for (size_t i = 0; i < options.arguments.count; i++)
        is_vm_option |= strcmp(word, options.arguments.items[i]) == 0;
    return is_vm_option && (starts_with(word, "-Xexplore") || starts_with(word, "-Xreplay:") ||
                            starts_with(word, "-Xreport:"));
}

static void add_word(Text *words, const char *word, size_t length)
{
    text_append(words, word, length);
    text_append(words, "", 1);
}

/* From what the launcher told the VM, which no longer shows whether an argument had a space in it. */
static void rebuild_command_line(Text *words)
{
    add_word(words, "heddle", strlen("heddle"));
    for (size_t i = 0; i < options.arguments.count; i++)
        add_word(words, options.arguments.items[i], strlen(options.arguments.items[i]));
    const char *command = options_property("sun.java.command") ?: "",
               *class_path = options_property("java.class.path") ?: "";
    if (options_property("jdk.module.main") != NULL) {
        add_word(words, "-m", strlen("-m"));
    } else if (class_path[0] != '\0') {
        bool is_jar = starts_with(command, class_path) && strchr(" ", command[strlen(class_path)]) != NULL;
        add_word(words, is_jar ? "-jar" : "-cp", strlen(is_jar ? "-jar" : "-cp"));
        add_word(words, class_path, strlen(class_path));
        command += is_jar ? strlen(class_path) : 0;
    }
    for (size_t length; command += strspn(command, " "), (length = strcspn(command, " ")) > 0;
         command += length)
        add_word(words, command, length);
}

void replay_command_print(Text *out, const char *path)
{
    Text words = {0}, option = {0}, command = {0};
    if (!system_describe_process("cmdline", &words))
        rebuild_command_line(&words);
    text_printf(&option, "-Xreplay:%s", path);
    const char *first = text_chars(&words);
    print_word(&command, first[0] == '\0' ? "heddle" : first);
    print_word(&command, option.chars);
    for (const char *word = first + strlen(first) + 1; word < first + words.length;
         word += strlen(word) + 1) {
        if (!is_explorers_option(word))
            print_word(&command, word);
    }
    text_append(out, command.chars, command.length);
    text_release(&words);
    text_release(&option);
    text_release(&command);
}
