/* natives/diagnostics/triggers.c: the reports that an event asks for: SIGQUIT, and running out of memory. */
#include "core/options.h"
#include "core/output.h"
#include "natives/diagnostics/attach.h"
#include "natives/diagnostics/heap_dump.h"
#include "natives/diagnostics/thread_dump.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define OUT_OF_MEMORY_STATUS 3

void diagnostics_handle_quit(Thread *self)
{
    if (!attach_start_if_asked(self))
        thread_dump_to_output(self);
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
