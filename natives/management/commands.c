/* natives/management/commands.c: heap dumps and the commands of jcmd, for the beans that offer them. */
#include "natives/diagnostics/commands.h"

#include "natives/diagnostics/heap_dump.h"
#include "natives/management/interface.h"
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/strings.h"

/* In the platform's encoding, since it may name a file. Returns false with an exception pending. May GC. */
static bool read_argument(Thread *self, jstring string, Text *out)
{
    if (jobject_get(string) == NULL) {
        throw_plain(self, ERROR_NullPointerException);
        return false;
    }
    Slot bytes = call_virtual_named(self, "getBytes", "()[B", (Argument[]){{.l = handle_of_jobject(string)}});
    if (error_pending(self))
        return false;
    text_append(out, array_data(slot_object(bytes)), (size_t)array_length(slot_object(bytes)));
    return true;
}

jint management_dump_heap(JNIEnv *env, jstring path, jboolean live_only)
{
    ENTER_VM(env);
    Text name = {0}, report = {0};
    if (read_argument(self, path, &name)) {
        int error = heap_dump(self, &(HeapDumpRequest){.path = text_chars(&name), .collect_first = live_only},
                              &report);
        if (error != 0)
            throw_new(self, ERROR_IOException, "%s", strerror(error));
    }
    text_release(&name);
    text_release(&report);
    return error_pending(self) ? -1 : 0;
}

jobjectArray management_command_names(JNIEnv *env)
{
    ENTER_VM(env);
    int32_t count = 0;
    while (diagnostic_commands[count].name != NULL)
        count++;
    Handle names = roots_push(self, known_array_new(self, KNOWN_String, count));
    for (int32_t index = 0; index < count && !error_pending(self); index++)
        fill_element(self, names, index, string_from_c(self, diagnostic_commands[index].name));
    return error_pending(self) ? NULL : jni_local(self, handle_get(names));
}

/* Returns NULL with an exception pending. No GC. */
static const Command *find_command(Thread *self, const Object *name)
{
    Text text = {0};
    if (name != NULL)
        string_print(self, &text, name);
    const Command *command = diagnostic_find(self, text_chars(&text));
    text_release(&text);
    return command;
}

void management_describe_commands(JNIEnv *env, jobjectArray names, CommandReport *reports)
{
    ENTER_VM(env);
    for (int32_t index = 0; index < array_length(jobject_get(names)); index++) {
        const Command *command = find_command(self, array_load_ref(self, jobject_get(names), index));
        if (command == NULL)
            return;
        reports[index] = (CommandReport){.name = command->name,
                                         .description = command->help,
                                         .impact = "Not rated",
                                         .permission_class = "java.lang.management.ManagementPermission",
                                         .permission_name = "control",
                                         .enabled = true};
        while (command->parameters[reports[index].parameter_count].name != NULL)
            reports[index].parameter_count++;
    }
}

void management_describe_parameters(JNIEnv *env, jstring name, ParameterReport *reports, jint count)
{
    ENTER_VM(env);
    const Command *command = find_command(self, jobject_get(name));
    for (int index = 0, position = 0; command != NULL && index < count; index++) {
        const CommandParameter *parameter = &command->parameters[index];
        bool named = parameter->kind == PARAMETER_SWITCH || parameter->kind == PARAMETER_OPTION;
        reports[index] = (ParameterReport){.name = parameter->name,
                                           .description = parameter->help,
                                           .type = parameter->kind == PARAMETER_SWITCH ? "BOOLEAN" : "STRING",
                                           .mandatory = parameter->kind == PARAMETER_REQUIRED,
                                           .named = named,
                                           .position = named ? -1 : position++};
    }
}

jstring management_run_command(JNIEnv *env, jstring line)
{
    ENTER_VM(env);
    Text command = {0}, output = {0};
    Object *result = NULL;
    if (read_argument(self, line, &command) && diagnostic_run(self, text_chars(&command), &output))
        result = string_from_utf8(self, text_chars(&output), output.length);
    text_release(&command);
    text_release(&output);
    return jni_local(self, result);
}
