/* natives/diagnostics/triggers.c: the reports that an event asks for: SIGQUIT, exit and running out of
 * memory. */
#include "core/options.h"
#include "core/output.h"
#include "natives/diagnostics/attach.h"
#include "natives/diagnostics/heap_dump.h"
#include "natives/diagnostics/histogram.h"
#include "natives/diagnostics/native_memory.h"
#include "natives/diagnostics/thread_dump.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUT_OF_MEMORY_STATUS 3

void diagnostics_handle_quit(Thread *self)
{
    if (attach_start_if_asked(self))
        return;
    thread_dump_to_output(self);
    if (options.PrintClassHistogram) {
        Text table = {0};
        class_histogram(self, &table, true);
        output_printf(output_stream(), "%s", text_chars(&table));
        text_release(&table);
    }
}

void diagnostics_report_at_exit(Thread *self)
{
    if (!options.PrintNMTStatistics)
        return;
    Text report = {0};
    native_memory_print(self, &report, "B", false);
    output_printf(output_stream(), "%s", text_chars(&report));
    text_release(&report);
}

JNIEXPORT void JVM_DumpAllStacks(JNIEnv *env, jclass unused)
{
    ENTER_VM(env);
    thread_dump_to_output(self);
}

static void dump_heap_for_error(Thread *self, const char *message)
{
    Text path = {0};
    struct stat status;
    const char *wanted = options.HeapDumpPath == NULL ? "" : options.HeapDumpPath;
    bool is_folder = *wanted != '\0' && stat(wanted, &status) == 0 && S_ISDIR(status.st_mode);
    text_printf(&path, "%s%s", wanted, is_folder && wanted[strlen(wanted) - 1] != '/' ? "/" : "");
    if (is_folder || *wanted == '\0')
        text_printf(&path, "java_pid%d.hprof", (int)getpid());

    Text report = {0};
    heap_dump(self, &(HeapDumpRequest){.path = text_chars(&path)}, &report);
    output_printf(output_stream(), "java.lang.OutOfMemoryError: %s\n%s", message, text_chars(&report));
    text_release(&report);
    text_release(&path);
}

/* In the first `length` characters of `pattern`, %p stands for the process id and %% for %. */
static void expand_command(Text *command, const char *pattern, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        bool escape = pattern[i] == '%' && (pattern[i + 1] == 'p' || pattern[i + 1] == '%');
        i += escape;
        if (escape && pattern[i] == 'p')
            text_printf(command, "%d", (int)getpid());
        else
            text_append(command, &pattern[i], 1);
    }
}

static void run_in_shell(const char *command)
{
    output_printf(output_stream(), "#   Executing /bin/sh -c \"%s\"...\n", command);
    const char *arguments[] = {"sh", "-c", command, NULL};
    pid_t shell;
    int error = posix_spawn(&shell, "/bin/sh", NULL, NULL, (char **)arguments, environ);
    if (error != 0) {
        vm_warning("Cannot run /bin/sh: %s", strerror(error));
        return;
    }
    while (waitpid(shell, NULL, 0) < 0 && errno == EINTR)
        continue;
}

/* As on HotSpot, a semicolon ends a command even between quotes, and no collection runs meanwhile. */
static void run_commands_for_error(const char *commands, const char *message)
{
    output_printf(output_stream(), "#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n",
                  message, commands);
    for (commands += strspn(commands, " ;"); *commands != '\0'; commands += strspn(commands, " ;")) {
        size_t length = strcspn(commands, JDK_COMMAND_ENDS);
        Text command = {0};
        expand_command(&command, commands, length);
        run_in_shell(text_chars(&command));
        text_release(&command);
        commands += length + (commands[length] != '\0');
    }
}

/* As on HotSpot, these flags are about the heap and the method area, and not about threads or C memory. */
static bool is_about_vm_areas(const char *message)
{
    return strcmp(message, "Java heap space") == 0 || strcmp(message, "Metaspace") == 0 ||
           strcmp(message, "Compressed class space") == 0 ||
           strcmp(message, "Requested array size exceeds VM limit") == 0;
}

void diagnostics_out_of_memory(Thread *self, const char *message)
{
    static bool reported;
    if (message == NULL || !is_about_vm_areas(message) || exchange(&reported, true))
        return;
    if (options.HeapDumpOnOutOfMemoryError)
        dump_heap_for_error(self, message);
    if (options.OnOutOfMemoryError != NULL)
        run_commands_for_error(options.OnOutOfMemoryError, message);
    if (options.CrashOnOutOfMemoryError) {
        output_printf(output_stream(), "Aborting due to java.lang.OutOfMemoryError: %s\n", message);
        vm_fatal("OutOfMemory encountered: %s", message);
    }
    if (options.ExitOnOutOfMemoryError) {
        output_printf(output_stream(), "Terminating due to java.lang.OutOfMemoryError: %s\n", message);
        attach_remove_socket();
        quick_exit(OUT_OF_MEMORY_STATUS);
    }
}
