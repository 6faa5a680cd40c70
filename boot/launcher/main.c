/* boot/launcher/main.c: the `heddle` command.
 *
 * The JDK's launcher library does the work: @argfiles, JDK_JAVA_OPTIONS, -jar, -m, wildcards and source-file
 * mode. It loads the VM of the JDK that its executable lives in, so this program is kept in the shadow JDK,
 * whose only VM is Heddle, and `heddle` is a link to it. */
#include "boot/launcher/usage.h"

#include <jni.h>

#include <stdlib.h>
#include <string.h>

/* The JDK installs no header for libjli. */
typedef struct ArgumentList {
    char **elements;
    size_t size, capacity;
} ArgumentList;

ArgumentList *JLI_List_new(size_t capacity);
void JLI_List_add(ArgumentList *list, char *element);
char *JLI_StringDup(const char *text);
void JLI_InitArgProcessing(jboolean is_tool, jboolean disable_argument_files);
jboolean JLI_AddArgsFromEnvVar(ArgumentList *list, const char *variable);
ArgumentList *JLI_PreprocessArg(const char *argument, jboolean expand_source_option);
int JLI_Launch(int argc, char **argv, int tool_argc, const char **tool_argv, int class_path_count,
               const char **class_path, const char *full_version, const char *short_version,
               const char *program_name, const char *launcher_name, jboolean is_tool,
               jboolean expand_class_path_wildcards, jboolean windowed, jint unused);

/* An @argfile stands for its contents; any other argument for itself. */
static void add_expanded(ArgumentList *arguments, const char *argument)
{
    ArgumentList *expansion = JLI_PreprocessArg(argument, JNI_TRUE);
    if (expansion == NULL) {
        JLI_List_add(arguments, JLI_StringDup(argument));
        return;
    }
    for (size_t i = 0; i < expansion->size; i++)
        JLI_List_add(arguments, expansion->elements[i]);
}

/* As with `java`, only the spelling with two dashes prints on standard output. */
static void answer_request_for_help(const ArgumentList *arguments)
{
    const char *last = arguments->size > 1 ? arguments->elements[arguments->size - 1] : NULL;
    /* After a word that may name the program, the request may be the program's. */
    for (size_t i = 1; i + 1 < arguments->size; i++)
        if (arguments->elements[i][0] != '-' || strstr(arguments->elements[i], "--module=") != NULL)
            return;
    if (last != NULL && strcmp(last, "--help") == 0)
        usage_print(stdout);
    else if (last == NULL || strcmp(last, "-h") == 0 || strcmp(last, "-help") == 0 || strcmp(last, "-?") == 0)
        usage_print(stderr);
    else
        return;
    exit(last == NULL ? EXIT_FAILURE : EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    JLI_InitArgProcessing(JNI_FALSE, JNI_FALSE);
    ArgumentList *arguments = JLI_List_new((size_t)argc + 1);
    JLI_List_add(arguments, JLI_StringDup(argv[0]));
    JLI_AddArgsFromEnvVar(arguments, "JDK_JAVA_OPTIONS");
    for (int i = 1; i < argc; i++)
        add_expanded(arguments, argv[i]);
    answer_request_for_help(arguments);

    int count = (int)arguments->size;
    JLI_List_add(arguments, NULL);
    return JLI_Launch(count, arguments->elements, 0, NULL, 0, NULL, PACKAGE_VERSION, PACKAGE_VERSION,
                      "heddle", "heddle", JNI_FALSE, JNI_TRUE, JNI_FALSE, 0);
}
