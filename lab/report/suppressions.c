/* lab/report/suppressions.c: each line is KIND:PATTERN, and a pattern names a location or a method. */
#include "lab/report/suppressions.h"

#include "core/text_file.h"
#include "lab/report/frames.h"

#include <string.h>

#define SPACES " \t"

typedef struct Suppression {
    const char *kind, *pattern;
} Suppression;

static VECTOR(Suppression) suppressions;

/* Only * is special, since the names of arrays have brackets. */
static bool matches(const char *pattern, const char *text)
{
    const char *after_star = NULL, *retry = NULL;
    while (*text != '\0') {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (after_star != NULL) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

static bool stack_matches(const char *pattern, const Stack *stack)
{
    bool found = false;
    for (size_t index = 0; !found && index < stack->frames.count; index++) {
        Text method = {0};
        print_method_name(&method, stack->frames.items[index].method);
        found = matches(pattern, text_chars(&method));
        text_release(&method);
    }
    return found;
}

bool finding_is_suppressed(const Finding *finding)
{
    for (size_t rule = 0; rule < suppressions.count; rule++) {
        const char *pattern = suppressions.items[rule].pattern;
        if (strcmp(suppressions.items[rule].kind, finding->kind) != 0)
            continue;
        if (finding->location != NULL && matches(pattern, finding->location))
            return true;
        for (size_t index = 0; index < finding->thread_count; index++) {
            if (stack_matches(pattern, &finding->threads[index].stack))
                return true;
        }
    }
    return false;
}

/* Cuts `text` at its first word. Returns NULL if there is another. */
static char *only_word(char *text)
{
    char *word = text + strspn(text, SPACES), *end = word + strcspn(word, SPACES);
    bool is_alone = end[strspn(end, SPACES)] == '\0';
    *end = '\0';
    return is_alone ? word : NULL;
}

/* Returns what is wrong with the line, or NULL. */
static const char *add_line(char *line)
{
    static const char *const kinds[] = {"race", "lock-order"};
    line[strcspn(line, "#")] = '\0';
    if (line[strspn(line, SPACES)] == '\0')
        return NULL;
    char *colon = strchr(line, ':');
    if (colon == NULL)
        return "expected race:PATTERN or lock-order:PATTERN";
    *colon = '\0';
    const char *kind = only_word(line), *pattern = only_word(colon + 1);
    if (pattern == NULL || *pattern == '\0')
        return "expected one pattern after the colon, such as com.example.Cache.hits";
    for (size_t index = 0; kind != NULL && index < COUNT_OF(kinds); index++) {
        if (strcmp(kind, kinds[index]) == 0) {
            Text kept = {0};
            text_printf(&kept, "%s", pattern);
            vector_push(&suppressions, (Suppression){kinds[index], kept.chars});
            return NULL;
        }
    }
    return "the kind before the colon must be race or lock-order";
}

bool suppressions_read(const char *path, Text *problem)
{
    Text text = {0};
    const char *fault = text_file_read(&text, path);
    if (fault != NULL)
        text_printf(problem, "Cannot read the suppressions in %s: %s", path, fault);
    char *rest = text.chars, *line;
    for (int number = 1; fault == NULL && (line = text_file_next_line(&rest)) != NULL; number++) {
        fault = add_line(line);
        if (fault != NULL)
            text_printf(problem, "%s, line %d: %s", path, number, fault);
    }
    text_release(&text);
    return fault == NULL;
}
