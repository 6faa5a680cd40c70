/* lab/report/frames.c: naming frames, and finding their source. */
#include "lab/report/frames.h"

#include "core/options.h"
#include "core/text_file.h"
#include "lab/lab.h"

#include <string.h>
#include <sys/stat.h>

#define USUAL_SOURCE_FOLDERS ".:src:src/main/java:src/test/java"

bool frame_is_hidden(const TraceFrame *frame)
{
    return (frame->method->traits & METHOD_HIDDEN) != 0;
}

bool frame_is_users(const TraceFrame *frame)
{
    return !frame_is_hidden(frame) && !lab_is_jdk_class(frame->method->holder);
}

const TraceFrame *stack_user_frame(const Stack *stack)
{
    for (size_t index = 0; index < stack->frames.count; index++) {
        if (frame_is_users(&stack->frames.items[index]))
            return &stack->frames.items[index];
    }
    return NULL;
}

const TraceFrame *stack_library_call(const Stack *stack)
{
    const TraceFrame *frame = stack_user_frame(stack);
    while (frame != NULL && frame != stack->frames.items) {
        if (!frame_is_hidden(--frame))
            return frame;
    }
    return NULL;
}

int frame_line(const TraceFrame *frame)
{
    return frame->bci < 0 ? -1 : method_line_number(frame->method, frame->bci);
}

void print_type_name(Text *out, const Class *klass)
{
    if (class_is_array(klass))
        descriptor_print_type(out, klass->name->text);
    else
        class_print_name(out, klass);
}

void print_method_name(Text *out, const Method *method)
{
    class_print_name(out, method->holder);
    text_printf(out, ".%s", method->name->text);
}

void frame_print(Text *out, const TraceFrame *frame)
{
    const Symbol *file = frame->method->holder->source_file;
    print_method_name(out, frame->method);
    if (frame->bci < 0)
        text_printf(out, "(Native Method)");
    else if (file == NULL || frame_line(frame) < 0)
        text_printf(out, "(%s)", file == NULL ? "Unknown Source" : file->text);
    else
        text_printf(out, "(%s:%d)", file->text, frame_line(frame));
}

void frame_print_key(Text *out, const TraceFrame *frame)
{
    print_method_name(out, frame->method);
    text_printf(out, "%s@%d", frame->method->descriptor->text, frame->bci);
}

void lock_print_class(Text *out, const LockInSet *lock)
{
    if (lock->klass == NULL)
        text_printf(out, "an unloaded class");
    else
        class_print_name(out, lock->klass);
}

/* Takes back what was appended to `path` after `start`, unless it names a file. */
static bool keep_if_file(Text *path, size_t start)
{
    struct stat status;
    if (stat(text_chars(path) + start, &status) == 0 && S_ISREG(status.st_mode))
        return true;
    path->chars[path->length = start] = '\0';
    return false;
}

/* `folders` is separated by colons, and may be NULL. */
static bool find_in_folders(Text *out, const char *folders, const char *relative)
{
    for (const char *folder = folders; folder != NULL && *folder != '\0';) {
        size_t start = out->length, length = strcspn(folder, ":");
        bool is_here = length == 0 || (length == 1 && *folder == '.');
        text_printf(out, "%.*s%s%s", is_here ? 0 : (int)length, folder, is_here ? "" : "/", relative);
        if (keep_if_file(out, start))
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

static bool find_launched_source(Text *out, const char *file)
{
    const char *command = options_property("sun.java.command");
    const char *path = command == NULL ? NULL : strstr(command, JDK_SOURCE_LAUNCHER);
    const char *name = path == NULL ? NULL : strstr(path += strlen(JDK_SOURCE_LAUNCHER), file);
    if (name == NULL || (name != path && name[-1] != '/'))
        return false;
    size_t start = out->length;
    text_printf(out, "%.*s%s", (int)(name - path), path, file);
    return keep_if_file(out, start);
}

bool frame_print_source_path(Text *out, const TraceFrame *frame)
{
    /* A class file must not be able to make a report quote any file that it likes. */
    const Class *klass = frame->method->holder;
    if (klass->source_file == NULL || strchr(klass->source_file->text, '/') != NULL)
        return false;

    const char *name = klass->name->text, *slash = strrchr(name, '/');
    Text relative = {0};
    text_printf(&relative, "%.*s%s", slash == NULL ? 0 : (int)(slash + 1 - name), name,
                klass->source_file->text);
    if (!find_launched_source(out, klass->source_file->text) &&
        !find_in_folders(out, options.SourcePath ?: USUAL_SOURCE_FOLDERS, relative.chars) &&
        !find_in_folders(out, options_property("java.class.path"), relative.chars))
        text_printf(out, "%s", relative.chars);
    text_release(&relative);
    return true;
}

bool frame_print_source(Text *out, const TraceFrame *frame)
{
    Text path = {0}, source = {0};
    bool is_read = frame_line(frame) > 0 && frame_print_source_path(&path, frame) && keep_if_file(&path, 0) &&
                   text_file_read(&source, path.chars) == NULL;
    char *rest = source.chars, *line = NULL;
    for (int left = is_read ? frame_line(frame) : 0; left > 0; left--)
        line = text_file_next_line(&rest);
    if (line != NULL)
        text_printf(out, "%s", line + strspn(line, " \t"));
    text_release(&path);
    text_release(&source);
    return line != NULL;
}
