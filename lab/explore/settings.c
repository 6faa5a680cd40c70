/* lab/explore/settings.c: parsing the keys of -Xexplore. */
#include "lab/explore/settings.h"

#include "core/options.h"
#include "threads/os.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_SECONDS 10
#define DEFAULT_PROCESSORS 4
#define DEFAULT_STEPS 250000
#define MOST_JOBS 1024
#define LONGEST_SECONDS 1e9

ExploreSettings explore_settings;

/* Reads a number in a range, which `after` must follow. */
static bool parse_number(const char *text, char after, uint64_t least, uint64_t most, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == after && errno == 0 && *number >= least &&
           *number <= most;
}

static bool parse_count(const char *text, char after, unsigned least, unsigned most, unsigned *count)
{
    uint64_t number;
    bool is_valid = parse_number(text, after, least, most, &number);
    *count = (unsigned)number;
    return is_valid;
}

static bool parse_time(const char *value)
{
    static const struct {
        char name[4];
        double seconds;
    } units[] = {{"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}};
    size_t digits = strspn(value, "0123456789");
    double amount = 0, scale = 1;
    for (size_t i = 0; i < digits; i++)
        amount = amount * 10 + (value[i] - '0');
    const char *unit = value + digits;
    if (*unit == '.') { /* strtod would want the locale's decimal point. */
        while (isdigit((unsigned char)*++unit))
            amount += (*unit - '0') * (scale /= 10);
    }
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (amount > 0 && strcmp(unit, units[i].name) == 0) {
            explore_settings.nanos = (int64_t)(MIN_OF(amount * units[i].seconds, LONGEST_SECONDS) * 1e9) + 1;
            return true;
        }
    }
    return false;
}

static bool parse_schedules(const char *value)
{
    return parse_number(value, '\0', 1, INT64_MAX, &explore_settings.schedules);
}

static bool parse_seed(const char *value)
{
    return parse_number(value, '\0', 0, UINT64_MAX, &explore_settings.seed);
}

static bool parse_strategy(const char *value)
{
    static const char names[][12] = {"auto", "random", "pos", "pct", "exhaustive", "unreduced"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(value, names[i]) == 0) {
            explore_settings.strategy = (StrategyKind)i;
            return true;
        }
    }
    return false;
}

static bool parse_memory(const char *value)
{
    explore_settings.weak_memory = strcmp(value, "weak") == 0;
    return explore_settings.weak_memory || strcmp(value, "sc") == 0;
}

static bool parse_jobs(const char *value)
{
    return parse_count(value, '\0', 1, MOST_JOBS, &explore_settings.jobs);
}

static bool parse_shard(const char *value)
{
    return parse_count(value, '/', 1, INT32_MAX, &explore_settings.shard) &&
           parse_count(strchr(value, '/') + 1, '\0', explore_settings.shard, INT32_MAX,
                       &explore_settings.shard_count);
}

static bool parse_method(const char *value)
{
    const char *mark = strchr(value, '#');
    explore_settings.method = strdup(value);
    return mark != NULL && mark != value && mark[1] != '\0';
}

static bool parse_outcomes(const char *value)
{
    explore_settings.outcomes = strcmp(value, "false") != 0;
    return value[0] == '\0' || strcmp(value, "true") == 0 || strcmp(value, "false") == 0;
}

static bool parse_processors(const char *value)
{
    return parse_count(value, '\0', 1, MOST_JOBS, &explore_settings.processors);
}

static bool parse_spurious(const char *value)
{
    return parse_count(value, '\0', 0, INT32_MAX, &explore_settings.spurious);
}

static bool parse_steps(const char *value)
{
    return parse_count(value, '\0', 1, INT32_MAX, &explore_settings.steps);
}

static const struct Key {
    const char *name;
    bool (*parse)(const char *value);
    const char *form;
} known_keys[] = {
#define KEY(name, value, form, help) {#name, parse_##name, form},
#include "lab/explore/keys.def"
};

static bool parse_setting(char *setting, Text *problem)
{
    const char *name = strsep(&setting, "="), *value = setting != NULL ? setting : "";
    for (const struct Key *key = known_keys; key < known_keys + COUNT_OF(known_keys); key++) {
        if (strcmp(name, key->name) != 0)
            continue;
        if (key->parse(value))
            return true;
        text_printf(problem, "Invalid -Xexplore:%s=%s: it takes %s", name, value, key->form);
        return false;
    }
    text_printf(problem, "Invalid -Xexplore: there is no key '%s'. The keys are", name);
    for (size_t i = 0; i < COUNT_OF(known_keys); i++)
        text_printf(problem, "%s %s", i == 0 ? "" : ",", known_keys[i].name);
    return false;
}

bool explore_settings_parse(const char *keys, Text *problem)
{
    explore_settings = (ExploreSettings){.schedules = UINT64_MAX,
                                         .jobs = MIN_OF(options.ActiveProcessorCount, MOST_JOBS),
                                         .shard = 1,
                                         .shard_count = 1,
                                         .processors = DEFAULT_PROCESSORS,
                                         .spurious = 1,
                                         .steps = DEFAULT_STEPS};
    char *copy = strdup(keys), *rest = keys[0] == '\0' ? NULL : copy;
    bool is_valid = true;
    while (is_valid && rest != NULL)
        is_valid = parse_setting(strsep(&rest, ","), problem);
    free(copy);
    if (explore_settings.nanos == 0)
        explore_settings.nanos =
            explore_settings.schedules != UINT64_MAX ? WAIT_FOREVER : DEFAULT_SECONDS * NANOS_PER_SECOND;
    return is_valid;
}
