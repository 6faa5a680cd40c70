/* lab/report/report.c: merging findings, keeping them until the VM exits, and setting the exit status.
 *
 * A finding is written out in every form at once, because its classes may be unloaded before the end. */
#include "lab/report/report.h"

#include "core/lock.h"
#include "core/options.h"
#include "core/output.h"
#include "lab/report/formats.h"
#include "lab/report/suppressions.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define SARIF_SUFFIX ".sarif"

typedef struct ReportFile {
    FILE *stream;
    char *path;
    bool is_sarif;
} ReportFile;

typedef struct Member {
    const char *name;
    Text value;
} Member;

static struct {
    VECTOR(ReportFile) files;
    VECTOR(Member) members;
    void *keys; /* A tree of those seen, for tsearch. */
    Text json, sarif;
    size_t shown;
    bool closed;
    void (*listener)(const Finding *finding);
} report;

/* ---- Files */

char *report_expand_process_id(const char *pattern)
{
    Text path = {0};
    for (const char *mark; (mark = strstr(pattern, "%p")) != NULL; pattern = mark + 2)
        text_printf(&path, "%.*s%d", (int)(mark - pattern), pattern, getpid());
    text_printf(&path, "%s", pattern);
    return path.chars;
}

/* Creates the first of FILE.json, FILE-2.json, FILE-3.json... that does not exist, and renames `*path`. */
static FILE *create_unshared(char **path)
{
    char *first = *path;
    const char *name = strrchr(first, '/') ?: first;
    const char *suffix = strrchr(name, '.') ?: name + strlen(name);
    FILE *stream = fopen(first, "wxe");
    for (unsigned number = 2; stream == NULL && errno == EEXIST; number++) {
        Text next = {0};
        text_printf(&next, "%.*s-%u%s", (int)(suffix - first), first, number, suffix);
        if (*path != first)
            free(*path);
        stream = fopen(*path = next.chars, "wxe");
    }
    if (*path != first)
        free(first);
    return stream;
}

/* The file stays empty until the end, so a VM that is killed never seems to have found nothing. */
static bool create_file(const ReportRequest *request, Text *problem)
{
    ReportFile file = {.path = report_expand_process_id(request->path)};
    const char *suffix = strrchr(file.path, '.');
    file.is_sarif = suffix != NULL && strcasecmp(suffix, SARIF_SUFFIX) == 0;
    file.stream = request->is_inherited ? create_unshared(&file.path) : fopen(file.path, "we");
    if (file.stream == NULL) {
        text_printf(problem, "Cannot write the report %s: %s", file.path, strerror(errno));
        free(file.path);
        return false;
    }
    vector_push(&report.files, file);
    return true;
}

static void write_file(const ReportFile *file)
{
    Text document = {0}, members = {0};
    for (size_t index = 0; index < report.members.count; index++) {
        const Member *member = &report.members.items[index];
        text_printf(&members, ",\n  \"%s\": %s", member->name, text_chars(&member->value));
    }
    if (file->is_sarif)
        report_print_sarif(&document, text_chars(&report.sarif));
    else
        report_print_json(&document, text_chars(&report.json), text_chars(&members));
    bool written = fputs(document.chars, file->stream) >= 0;
    if (fclose(file->stream) != 0 || !written)
        output_printf(stderr, "heddle: Cannot write the report %s: %s\n", file->path, strerror(errno));
    text_release(&document);
    text_release(&members);
}

/* ---- The beginning and the end */

/* Writes the files, and returns whether anything was found. Later findings are ignored. */
static bool report_close(void)
{
    lock_acquire(LOCK_REPORT);
    if (!report.closed) {
        report.closed = true;
        for (size_t index = 0; index < report.files.count; index++)
            write_file(&report.files.items[index]);
        if (report.shown > 0)
            output_printf(stderr, "heddle: %zu finding%s; the exit status is %d\n", report.shown,
                          report.shown == 1 ? "" : "s", STATUS_FOUND_SOMETHING);
    }
    lock_release(LOCK_REPORT);
    return report.shown > 0;
}

/* The launcher, Runtime.halt and native code each choose a status of their own, and all come through here. */
static void at_exit(void)
{
    if (report_close()) {
        fflush(NULL);
        _exit(STATUS_FOUND_SOMETHING);
    }
}

bool report_open(Text *problem)
{
    for (size_t index = 0; index < options.suppression_files.count; index++) {
        if (!suppressions_read(options.suppression_files.items[index], problem))
            return false;
    }
    for (size_t index = 0; index < options.reports.count; index++) {
        if (!create_file(&options.reports.items[index], problem))
            return false;
    }
    atexit(at_exit);
    at_quick_exit(at_exit);
    return true;
}

void report_set_member(const char *name, const char *json)
{
    lock_acquire(LOCK_REPORT);
    size_t index = 0;
    while (index < report.members.count && strcmp(report.members.items[index].name, name) != 0)
        index++;
    if (index == report.members.count)
        vector_push(&report.members, (Member){.name = symbol_of(name)->text});
    text_release(&report.members.items[index].value);
    text_printf(&report.members.items[index].value, "%s", json);
    lock_release(LOCK_REPORT);
}

/* ---- Findings */

static int compare_keys(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* Returns whether none of the finding's keys had been seen. All of them have been afterwards. */
static bool claim_keys(const Finding *finding)
{
    bool is_new = true;
    for (size_t index = 0; index < COUNT_OF(finding->keys); index++)
        is_new &=
            finding->keys[index] == NULL || tfind(finding->keys[index], &report.keys, compare_keys) == NULL;
    for (size_t index = 0; index < COUNT_OF(finding->keys); index++) {
        if (finding->keys[index] != NULL && tfind(finding->keys[index], &report.keys, compare_keys) == NULL) {
            Text kept = {0};
            text_printf(&kept, "%s", finding->keys[index]);
            tsearch(kept.chars, &report.keys, compare_keys);
        }
    }
    return is_new;
}

static bool wants_colour(void)
{
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && output_hook == NULL && (refusal == NULL || *refusal == '\0') &&
           (terminal == NULL || strcmp(terminal, "dumb") != 0);
}

void report_listen(void (*listener)(const Finding *finding))
{
    report.listener = listener;
}

static void show(const Finding *finding)
{
    if (report.listener != NULL)
        report.listener(finding);
    Text text = {0};
    finding_print_text(&text, finding, wants_colour());
    output_printf(stderr, "%s", text_chars(&text));
    text_release(&text);

    const char *separator = report.shown++ == 0 ? "" : ",";
    if (report.files.count > 0) {
        text_printf(&report.json, "%s", separator);
        finding_print_json(&report.json, finding);
        text_printf(&report.sarif, "%s", separator);
        finding_print_sarif(&report.sarif, finding);
    }
}

bool report_finding(const Finding *finding)
{
    if (finding_is_suppressed(finding))
        return false;
    lock_acquire(LOCK_REPORT);
    bool is_shown = !report.closed && claim_keys(finding);
    if (is_shown)
        show(finding);
    lock_release(LOCK_REPORT);
    return is_shown;
}
