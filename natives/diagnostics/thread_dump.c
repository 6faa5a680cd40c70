/* natives/diagnostics/thread_dump.c: threads' stacks as text. */
#include "natives/diagnostics/thread_dump.h"

#include "core/output.h"
#include "gc/access.h"
#include "loader/modules.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "runtime/stack_walk.h"
#include "runtime/strings.h"

static void print_frame(Text *out, const Method *method, int32_t bci)
{
    const Class *holder = method->holder;
    const Symbol *module = class_module_name(holder);
    const Symbol *version = class_module_version(holder);
    text_printf(out, "\tat ");
    class_print_name(out, holder);
    text_printf(out, ".%s(", method->name->text);
    if (module != NULL)
        text_printf(out, "%s%s%s/", module->text, version == NULL ? "" : "@",
                    version == NULL ? "" : version->text);

    int line = bci < 0 ? -1 : method_line_number(method, bci);
    if ((method->access & ACC_NATIVE) != 0)
        text_printf(out, "Native Method)\n");
    else if (holder->source_file == NULL)
        text_printf(out, "Unknown Source)\n");
    else if (line < 0)
        text_printf(out, "%s)\n", holder->source_file->text);
    else
        text_printf(out, "%s:%d)\n", holder->source_file->text, line);
}

void thread_dump_frames(Thread *self, Text *out)
{
    for (StackWalk walk = stack_walk_begin(self); stack_walk_next(&walk);)
        print_frame(out, walk.method, walk.bci);
}

static void print_thread(Thread *thread, void *out)
{
    if (thread->object == 0)
        return;
    text_printf(out, "\n\"");
    string_print(thread, out,
                 object_load_ref(thread, ref_decode(thread->object), KNOWN_OFFSET(Thread, name)));
    text_printf(out, "\"\n");
    thread_dump_frames(thread, out);
}

void thread_dump(Thread *self, Text *out)
{
    world_stop(self, "PrintThreads");
    text_printf(out, "Full thread dump Heddle:\n");
    threads_each(print_thread, out);
    world_resume(self);
}

void diagnostics_handle_quit(Thread *self)
{
    Text dump = {0};
    thread_dump(self, &dump);
    output_printf(output_stream(), "%s\n", text_chars(&dump));
    text_release(&dump);
}

JNIEXPORT void JVM_DumpAllStacks(JNIEnv *env, jclass unused)
{
    ENTER_VM(env);
    diagnostics_handle_quit(self);
}
