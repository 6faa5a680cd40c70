/* lab/explore/schedule_file.c: writing schedule files, and replaying them.
 *
 * A file is lines of a keyword and a value. Those that start with # are for people.
 *
 *     heddle-schedule 1
 *     program Bank.main      arguments HASH      settings KEYS      race 0|1
 *     class HASH NAME        each of the user's classes that was loaded
 *     lesson CHOICES         each run that changed the checkpoint or added scheduling points, in order
 *     run CHOICES            the failing one; "3*40" is 40 times the choice 3
 *     trace HASH             of that run's events and verdict
 *     end HASH               of all the lines above
 */
#include "lab/explore/schedule_file.h"

#include "core/options.h"
#include "core/output.h"
#include "core/prefix.h"
#include "core/text_file.h"
#include "gc/access.h"
#include "lab/explore/explore.h"
#include "lab/explore/hash.h"
#include "lab/explore/machine/lessons.h"
#include "lab/explore/search.h"
#include "lab/explore/settings.h"
#include "lab/lab.h"
#include "lab/report/report.h"
#include "loader/loader.h"
#include "runtime/strings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "heddle-schedule"
#define VERSION "1"
#define HASH "%016" PRIx64
#define HASH_DIGITS 16
#define MOST_CHOICES (UINT32_C(1) << 28)

static struct {
    Text name, file_stem;
    uint64_t arguments;
} program;

/* The file that is being replayed. */
static struct {
    const char *path;
    char *program, *arguments, *trace;
    VECTOR(char *) classes;
    VECTOR(Choices) runs; /* The lessons, and then the failing one. */
} loaded;

void schedule_name_program(const Class *klass, const Method *method, const Object *arguments)
{
    class_print_name(&program.name, klass);
    class_print_name(&program.file_stem, klass);
    text_printf(&program.name, ".%s", method->name->text);
    if (arguments == NULL)
        text_printf(&program.file_stem, ".%s", method->name->text);
    for (int32_t i = 0; arguments != NULL && i < array_length(arguments); i++) {
        const Object *argument = array_load_ref(NULL, arguments, i);
        StringValue text = argument == NULL ? (StringValue){0} : string_value(NULL, argument);
        program.arguments = hash_bytes(program.arguments, text.bytes, text.size);
    }
}

/* ---- Fingerprints */

static uint64_t hash_of_class(const Class *klass)
{
    const ConstantPool *pool = &klass->pool;
    uint64_t hash = 0;
    for (unsigned i = 1; i < pool->count; i++) {
        const Constant *entry = &pool->entries[i];
        if (pool->tags[i] == CONSTANT_UTF8)
            hash = hash_bytes(hash, entry->utf8->text, entry->utf8->length);
        else if (pool->tags[i] != CONSTANT_UNUSABLE)
            hash = hash_mix(hash, pool->tags[i] <= CONSTANT_DOUBLE ? entry->bits : entry->first);
    }
    for (unsigned i = 0; i < klass->field_count; i++)
        hash = hash_mix(hash, klass->fields[i].access);
    for (const Method *method = klass->methods; method < klass->methods + klass->method_count; method++)
        hash = hash_bytes(hash_mix(hash, method->access), method->bytecode, method->bytecode_length);
    return hash;
}

/* A class that a run defined for itself is in a loader that is gone. */
static bool is_users(const Class *klass)
{
    return klass->shape < SHAPE_REFERENCE_ARRAY && (klass->traits & CLASS_HIDDEN) == 0 &&
           (klass->space->permanent || !run_object_is_new(ref_encode(loader_object(klass->space->loader)))) &&
           !lab_is_jdk_class(klass) && strpbrk(klass->name->text, "\r\n") == NULL;
}

static uint64_t hash_of_trace(const Run *run)
{
    uint64_t hash = hash_mix(run->verdict, run->failed_thread);
    for (const Event *event = run->events.items; event < run->events.items + run->events.count; event++)
        hash = hash_mix(hash, (uint64_t)event->thread << 8 | event->kind);
    return hash;
}

/* Editors and mailers add and remove them, so the checksum leaves them out. */
static void drop_trailing_blanks(Text *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->length; i++) {
        while (text->chars[i] == '\n' && kept > 0 && isblank((unsigned char)text->chars[kept - 1]))
            kept--;
        text->chars[kept++] = text->chars[i];
    }
    text->chars[text->length = kept] = '\0';
}

/* ---- Writing */

static void print_choices(Text *out, const char *keyword, const Choices *choices)
{
    text_printf(out, "%s", keyword);
    for (size_t first = 0, end = 0; first < choices->count; first = end) {
        while (end < choices->count && choices->items[end] == choices->items[first])
            end++;
        text_printf(out, " %u", choices->items[first]);
        if (end - first > 1)
            text_printf(out, "*%zu", end - first);
    }
    text_printf(out, "\n");
}

static void print_class(Class *klass, void *out)
{
    if (is_users(klass))
        text_printf(out, "class " HASH " %s\n", hash_of_class(klass), klass->name->text);
}

static void print_lesson(Text *out, const Lesson *lesson)
{
    print_choices(out, "lesson", &lesson->choices);
    for (const char *line = text_chars(&lesson->notes), *end; (end = strchr(line, '\n')) != NULL;
         line = end + 1)
        text_printf(out, "#   %.*s\n", (int)(end - line), line);
}

static void print_schedule(Text *out, const Run *run)
{
    const ExploreSettings *settings = &explore_settings;
    text_printf(out, HEADING " " VERSION "\nprogram %s\narguments " HASH "\n", text_chars(&program.name),
                program.arguments);
    text_printf(out, "settings memory=%s,processors=%u,spurious=%u,steps=%u",
                settings->weak_memory ? "weak" : "sc", settings->processors, settings->spurious,
                settings->steps);
    if (settings->method != NULL)
        text_printf(out, ",method=%s", settings->method);
    text_printf(out, "\nrace %d\nnames %d\n", options.race, probes.wants_local_names);
    classes_each(print_class, out);
    for (size_t i = 0; i < lessons.count; i++)
        print_lesson(out, &lessons.items[i]);
    print_choices(out, "run", &run->choices);
    text_printf(out, "trace " HASH "\n", hash_of_trace(run));
    drop_trailing_blanks(out);
    text_printf(out, "end " HASH "\n", hash_bytes(0, out->chars, out->length));
}

const char *schedule_save(const Run *run)
{
    static Text path;
    text_release(&path);
    text_printf(&path, "heddle-%s", text_chars(&program.file_stem));
    if (explore_settings.shard_count > 1)
        text_printf(&path, "-%u", explore_settings.shard);
    text_printf(&path, ".schedule");

    Text text = {0};
    print_schedule(&text, run);
    bool is_saved = text_file_write(&text, path.chars);
    if (!is_saved)
        output_printf(stderr, "Could not write %s: %s\n", path.chars, strerror(errno));
    text_release(&text);
    return is_saved ? path.chars : NULL;
}

/* ---- Reading */

static bool parse_choices(char *text)
{
    Choices choices = {0};
    bool is_valid = true;
    while (is_valid && *text != '\0') {
        char *end;
        unsigned long choice = strtoul(text, &end, 10), count = 1;
        is_valid = end != text && choice < ABANDON_RUN;
        if (*end == '*')
            count = strtoul(end + 1, &end, 10);
        is_valid &= count <= MOST_CHOICES - choices.count;
        for (; is_valid && count > 0; count--)
            vector_push(&choices, (uint16_t)choice);
        text = end;
    }
    vector_push(&loaded.runs, choices);
    return is_valid;
}

static bool parse_line(char *line)
{
    const char *keyword = strsep(&line, " ");
    char *value = line != NULL ? line : strchr(keyword, '\0');
    if (strcmp(keyword, "lesson") == 0 || strcmp(keyword, "run") == 0)
        return parse_choices(value);
    if (strcmp(keyword, "settings") == 0) {
        Text ignored = {0};
        bool is_valid = explore_settings_parse(value, &ignored);
        text_release(&ignored);
        return is_valid;
    }
    if (strcmp(keyword, "class") == 0)
        vector_push(&loaded.classes, value);
    else if (strcmp(keyword, "program") == 0)
        loaded.program = value;
    else if (strcmp(keyword, "arguments") == 0)
        loaded.arguments = value;
    else if (strcmp(keyword, "trace") == 0)
        loaded.trace = value;
    else if (strcmp(keyword, "race") == 0)
        options.race = strcmp(value, "1") == 0;
    else if (strcmp(keyword, "names") == 0)
        probes.wants_local_names = strcmp(value, "1") == 0;
    return strcmp(keyword, "class") != 0 || strlen(value) > HASH_DIGITS;
}

static bool is_hash(const char *text, uint64_t hash)
{
    char digits[HASH_DIGITS + 1];
    snprintf(digits, sizeof digits, HASH, hash);
    return strncmp(text, digits, HASH_DIGITS) == 0;
}

/* Returns what is wrong with it, or NULL. */
static const char *parse_schedule(Text *text)
{
    drop_trailing_blanks(text);
    if (!starts_with(text_chars(text), HEADING " "))
        return "it is not a schedule file";
    const char *version = text->chars + strlen(HEADING " ");
    if (!starts_with(version, VERSION) || strspn(version, "0123456789") != strlen(VERSION))
        return "another version of Heddle wrote it; this one reads version " VERSION;
    char *end = strstr(text->chars, "\nend ");
    if (end == NULL ||
        !is_hash(end + strlen("\nend "), hash_bytes(0, text->chars, (size_t)(end + 1 - text->chars))))
        return "it is damaged: its checksum does not match";
    *end = '\0';
    bool is_valid = true;
    for (char *rest = text->chars; is_valid && rest != NULL;)
        is_valid = parse_line(strsep(&rest, "\n"));
    is_valid &=
        loaded.program != NULL && loaded.arguments != NULL && loaded.trace != NULL && loaded.runs.count != 0;
    return is_valid ? NULL : "it is damaged: a line is missing or malformed";
}

bool schedule_load(const char *path, Text *problem)
{
    static Text text; /* `loaded` points into it. */
    loaded.path = path;
    const char *fault = text_file_read(&text, path) ?: parse_schedule(&text);
    if (fault != NULL)
        text_printf(problem, "Cannot replay %s: %s", path, fault);
    return fault == NULL;
}

/* ---- Replaying */

static void check_class(Class *klass, void *context)
{
    bool is_listed = false, is_same = false;
    for (size_t i = 0; is_users(klass) && i < loaded.classes.count; i++) {
        const char *line = loaded.classes.items[i];
        if (symbol_is(klass->name, line + HASH_DIGITS + 1)) {
            is_listed = true;
            is_same |= is_hash(line, hash_of_class(klass));
        }
    }
    if (is_listed && !is_same) {
        Text name = {0};
        class_print_name(&name, klass);
        explore_fail("the class %s has changed since %s was saved. Explore the program again.", name.chars,
                     loaded.path);
    }
}

static void check_course(bool is_same)
{
    classes_each(check_class, NULL);
    if (!is_same)
        explore_fail(
            "the program takes another course than when %s was saved. Its options, such as -ea or -D, its "
            "environment, the JDK or Heddle must have changed.",
            loaded.path);
}

int schedule_replay(void)
{
    if (strcmp(loaded.program, text_chars(&program.name)) != 0)
        explore_fail("%s is a schedule of %s, not of %s.", loaded.path, loaded.program, program.name.chars);
    if (!is_hash(loaded.arguments, program.arguments))
        explore_fail("the program had other arguments when %s was saved.", loaded.path);

    size_t lesson_count = loaded.runs.count - 1;
    for (size_t i = 0; i < lesson_count; i++)
        run_choices(&loaded.runs.items[i], false);

    /* Another machine may have more left to hoist. That is harmless if the trace comes out the same. */
    const Run *run;
    do
        run = run_choices(&loaded.runs.items[lesson_count], true);
    while (run->verdict == VERDICT_RESTARTED);
    check_course(verdict_is_failure(run->verdict) && is_hash(loaded.trace, hash_of_trace(run)));

    fwrite(text_chars(&run->out), 1, run->out.length, stdout);
    fflush(stdout);
    fwrite(text_chars(&run->error), 1, run->error.length, stderr);
    report_set_member("schedules", "1");
    report_set_member("exhausted", "false");
    search_report_failure(run, loaded.path);
    return STATUS_FOUND_SOMETHING;
}
