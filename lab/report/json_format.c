/* lab/report/json_format.c: findings for programs, in our own JSON and in SARIF 2.1.0. */
#include "lab/report/formats.h"
#include "lab/report/frames.h"

#include <ctype.h>
#include <stdlib.h>

#define JSON_FORMAT_VERSION 1

/* Appends `before`, and then `value` as a string, or null. */
static void put_string(Text *out, const char *before, const char *value)
{
    text_printf(out, "%s", before);
    if (value == NULL)
        text_printf(out, "null");
    else
        text_append_json(out, value);
}

/* The same for a text, which it releases. */
static void put_text(Text *out, const char *before, Text *value)
{
    put_string(out, before, text_chars(value));
    text_release(value);
}

/* Appends the frames that stack traces show, as an array. */
static void put_frames(Text *out, const Stack *stack, void (*put_frame)(Text *, const TraceFrame *))
{
    const char *separator = "";
    text_printf(out, "[");
    for (size_t index = 0; index < stack->frames.count; index++) {
        if (!frame_is_hidden(&stack->frames.items[index])) {
            text_printf(out, "%s", separator);
            put_frame(out, &stack->frames.items[index]);
            separator = ", ";
        }
    }
    text_printf(out, "]");
}

/* ---- JSON */

static void put_json_frame(Text *out, const TraceFrame *frame)
{
    const Class *klass = frame->method->holder;
    Text name = {0};
    class_print_name(&name, klass);
    put_text(out, "{\"class\": ", &name);
    put_string(out, ", \"method\": ", frame->method->name->text);
    put_string(out, ", \"file\": ", klass->source_file == NULL ? NULL : klass->source_file->text);
    text_printf(out, ", \"line\": %d, \"jdk\": %s}", frame_line(frame),
                frame_is_users(frame) ? "false" : "true");
}

static void put_site(Text *out, const char *before, Site site)
{
    Stack stack = site == 0 ? (Stack){0} : site_stack(site);
    text_printf(out, "%s", before);
    put_frames(out, &stack, put_json_frame);
    free(stack.frames.items);
}

static void put_locks(Text *out, LockSet locks)
{
    text_printf(out, ",\n       \"locks\": [");
    for (LockInSet lock; locks != 0; locks = lock.older) {
        lock = lock_set_newest(locks);
        Text name = {0};
        lock_print_class(&name, &lock);
        put_text(out, "{\"class\": ", &name);
        put_site(out, ", \"stack\": ", lock.taken);
        text_printf(out, lock.older != 0 ? "}, " : "}");
    }
    text_printf(out, "]");
}

void finding_print_json(Text *out, const Finding *finding)
{
    put_string(out, "\n    {\"kind\": ", finding->kind);
    if (finding->location != NULL)
        put_string(out, ", \"location\": ", finding->location);
    put_string(out, ",\n     \"summary\": ", finding->summary);
    put_string(out, ",\n     \"advice\": ", finding->advice);
    text_printf(out, ",\n     \"threads\": [");
    for (size_t index = 0; index < finding->thread_count; index++) {
        const FindingThread *thread = &finding->threads[index];
        put_string(out, index == 0 ? "\n      {\"name\": " : ",\n      {\"name\": ", thread->name);
        put_string(out, ", \"action\": ", thread->action);
        text_printf(out, ",\n       \"stack\": ");
        put_frames(out, &thread->stack, put_json_frame);
        if (thread->knows_locks)
            put_locks(out, thread->locks);
        put_site(out, ",\n       \"started\": ", thread->started);
        text_printf(out, "}");
    }
    text_printf(out, "]}");
}

void report_print_json(Text *out, const char *findings, const char *members)
{
    text_printf(out, "{\n  \"format\": %d,\n  \"findings\": [%s]%s\n}\n", JSON_FORMAT_VERSION, findings,
                members);
}

/* ---- SARIF */

static void put_uri(Text *out, const char *path)
{
    text_printf(out, "\"%s", path[0] == '/' ? "file://" : "");
    for (const uint8_t *at = (const uint8_t *)path; *at != 0; at++) {
        bool is_plain = *at < 0x80 && (isalnum(*at) || strchr("/-._~", *at) != NULL);
        text_printf(out, is_plain ? "%c" : "%%%02X", *at);
    }
    text_printf(out, "\"");
}

static void put_location(Text *out, const TraceFrame *frame)
{
    Text name = {0}, path = {0};
    print_method_name(&name, frame->method);
    put_text(out, "{\"logicalLocations\": [{\"fullyQualifiedName\": ", &name);
    text_printf(out, "}]");
    if (frame_print_source_path(&path, frame)) {
        text_printf(out, ", \"physicalLocation\": {\"artifactLocation\": {\"uri\": ");
        put_uri(out, text_chars(&path));
        text_printf(out, "}");
        if (frame_line(frame) > 0)
            text_printf(out, ", \"region\": {\"startLine\": %d}", frame_line(frame));
        text_printf(out, "}");
    }
    text_printf(out, "}");
    text_release(&path);
}

static void put_sarif_frame(Text *out, const TraceFrame *frame)
{
    text_printf(out, "{\"location\": ");
    put_location(out, frame);
    text_printf(out, "}");
}

/* A SARIF message takes braces for placeholders and brackets for links. It releases `message`. */
static void put_message(Text *out, Text *message)
{
    Text escaped = {0};
    for (const char *at = text_chars(message); *at != '\0'; at++) {
        if (strchr("{}[]\\", *at) != NULL)
            text_append(&escaped, *at == '{' || *at == '}' ? at : "\\", 1);
        text_append(&escaped, at, 1);
    }
    put_text(out, "\"message\": {\"text\": ", &escaped);
    text_printf(out, "}");
    text_release(message);
}

/* A result is in one place: the user's line in the first thread that has one. */
static void put_result_location(Text *out, const Finding *finding)
{
    const TraceFrame *frame = NULL;
    for (size_t index = 0; frame == NULL && index < finding->thread_count; index++)
        frame = stack_user_frame(&finding->threads[index].stack);
    text_printf(out, ",\n     \"locations\": [");
    if (frame != NULL)
        put_location(out, frame);
    text_printf(out, "]");
}

void finding_print_sarif(Text *out, const Finding *finding)
{
    Text message = {0};
    put_string(out, "\n    {\"level\": \"error\", \"ruleId\": ", finding->kind);
    text_printf(out, ", ");
    text_printf(&message, "%s.%s%s", finding->summary,
                finding->advice == NULL ? "" : " Fix: ", finding->advice ?: "");
    put_message(out, &message);
    put_result_location(out, finding);
    text_printf(out, ",\n     \"stacks\": [");
    for (size_t index = 0; index < finding->thread_count; index++) {
        const FindingThread *thread = &finding->threads[index];
        text_printf(out, index == 0 ? "\n      {" : ",\n      {");
        text_printf(&message, "%zu. Thread \"%s\" %s", index + 1, thread->name ?: "?", thread->action);
        put_message(out, &message);
        text_printf(out, ", \"frames\": ");
        put_frames(out, &thread->stack, put_sarif_frame);
        text_printf(out, "}");
    }
    text_printf(out, "]}");
}

void report_print_sarif(Text *out, const char *results)
{
    text_printf(out,
                "{\n  \"version\": \"2.1.0\",\n  \"runs\": [{\n"
                "   \"tool\": {\"driver\": {\"name\": \"Heddle\", \"version\": \"%s\"}},\n"
                "   \"results\": [%s]}]\n}\n",
                PACKAGE_VERSION, results);
}
