/* boot/options/flags.c: the -XX flags: ours, those of HotSpot that we ignore, and misspellings of both. */
#include "boot/options/options.h"

#include "core/output.h"

#include <ctype.h>
#include <string.h>

#define LONGEST_NAME 80

/* Each name has a space before and after it. */
static const char hotspot_flags[] = " "
#include "boot/options/hotspot_flags.def"
    ;

/* These only unlock other flags, or ask for what Heddle always does. */
static const char silent_settings[] =
    " +UnlockDiagnosticVMOptions -UnlockDiagnosticVMOptions +UnlockExperimentalVMOptions"
    " -UnlockExperimentalVMOptions +UseCompressedOops +CompactStrings -OmitStackTraceInFastThrow -UsePerfData"
    " -UseBiasedLocking +DisplayVMOutputToStdout ";

static const struct Range {
    const char *flag;
    double lowest, highest;
} ranges[] = {
    {"InitialRAMPercentage", 0, 100},
    {"MaxRAMPercentage", 0, 100},
    {"MinRAMPercentage", 0, 100},
    {"MaxTenuringThreshold", 0, 16},
    {"TargetSurvivorRatio", 0, 100},
    {"SurvivorRatio", 1, INT32_MAX},
    {"NewRatio", 0, INT32_MAX},
    {"ThreadStackSize", 0, MIB},
    {"ActiveProcessorCount", 0, INT32_MAX},
    {"MinHeapFreeRatio", 0, 100},
    {"MaxHeapFreeRatio", 0, 100},
    {"InitialTenuringThreshold", 0, 16},
    {"TLABSize", 0, GIB},
    {"MinTLABSize", 1, GIB},
};

/* The fewest insertions, deletions and replacements that turn one name into the other, ignoring case. */
static size_t edit_distance(const char *a, const char *b, size_t b_length)
{
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (; *a != '\0'; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = MIN_OF(replaced, MIN_OF(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

typedef struct Suggestion {
    const char *misspelt;
    size_t distance;
    char name[LONGEST_NAME + 1];
} Suggestion;

static void consider(Suggestion *best, const char *name, size_t length)
{
    size_t distance = edit_distance(best->misspelt, name, length);
    if (distance < best->distance) {
        best->distance = distance;
        snprintf(best->name, sizeof best->name, "%.*s", (int)length, name);
    }
}

static void consider_words(Suggestion *best, const char *words)
{
    for (const char *word = words + 1; *word != '\0'; word = strchr(word, ' ') + 1)
        consider(best, word, strcspn(word, " "));
}

/* A name that shares less than two thirds of its letters would be no help. */
static Suggestion suggestion_for(const char *misspelt)
{
    return (Suggestion){misspelt, strlen(misspelt) / 3 + 1, ""};
}

void option_suggest_extra(const char *misspelt, const char *names)
{
    Suggestion best = suggestion_for(misspelt);
    consider_words(&best, names);
    if (best.name[0] != '\0' && strcmp(best.name, misspelt) != 0)
        output_printf(stderr, "Did you mean '-X%s'? ", best.name);
}

static bool refuse_unknown(const char *setting, const char *name, bool is_switch)
{
    Suggestion best = suggestion_for(name);
    for (const Flag *flag = vm_flags; flag->name != NULL; flag++)
        consider(&best, flag->name, strlen(flag->name));
    consider_words(&best, hotspot_flags);

    option_refuse("Unrecognized VM option '%s'", setting);
    if (best.name[0] != '\0') {
        const Flag *flag = flag_find(best.name);
        if (flag != NULL)
            is_switch = flag->type->kind == FLAG_BOOL;
        output_printf(stderr, is_switch ? "Did you mean '(+/-)%s'?%s" : "Did you mean '%s=<value>'?%s",
                      best.name, JDK_AFTER_SUGGESTION);
    }
    return false;
}

static double number_in(const Flag *flag)
{
    if (flag->type->kind == FLAG_DOUBLE)
        return *(double *)flag->value;
    return flag->type->kind == FLAG_SIZE ? (double)*(size_t *)flag->value : *(unsigned *)flag->value;
}

static bool check_range(const Flag *flag, const char *setting)
{
    for (const struct Range *range = ranges; range < ranges + COUNT_OF(ranges); range++)
        if (strcmp(range->flag, flag->name) == 0 &&
            (number_in(flag) < range->lowest || number_in(flag) > range->highest))
            return option_refuse("%s %s is outside the allowed range [ %.0f ... %.0f ]", flag->type->name,
                                 setting, range->lowest, range->highest);
    return true;
}

static bool refuse_value(const Flag *flag, const char *setting)
{
    option_refuse("Improperly specified VM option '%s'", setting);
    if (flag->type->kind == FLAG_CHOICE) {
        output_printf(stderr, "%s is one of:", flag->name);
        for (const char *const *choice = flag->type->choices; *choice != NULL; choice++)
            output_printf(stderr, " %s", *choice);
        output_printf(stderr, "\n");
    }
    return false;
}

bool options_parse_flag(const char *signed_setting, FlagOrigin origin)
{
    bool is_switch = signed_setting[0] == '+' || signed_setting[0] == '-';
    const char *setting = signed_setting + is_switch;
    const char *value = strchr(setting, '=');
    char name[LONGEST_NAME + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(setting, "=:"), setting);

    Flag *flag = flag_find(name);
    if (flag == NULL) {
        if (has_word(silent_settings, signed_setting))
            return true;
        if (!has_word(hotspot_flags, name))
            return options.IgnoreUnrecognizedVMOptions || refuse_unknown(setting, name, is_switch);
        vm_warning("Ignoring option -XX:%s; it tunes a part of HotSpot that Heddle lacks", signed_setting);
        return true;
    }

    if (is_switch != (flag->type->kind == FLAG_BOOL))
        return options.IgnoreUnrecognizedVMOptions ||
               option_refuse(is_switch ? "Unexpected +/- setting in VM option '%s'"
                                       : "Missing +/- setting for VM option '%s'",
                             setting);
    if (setting[strlen(name)] != (is_switch ? '\0' : '='))
        return refuse_value(flag, setting);
    if (is_switch)
        return flag_set(flag, signed_setting[0] == '+' ? "true" : "false", origin);

    /* HotSpot's spelling of the default. */
    if (strcmp(setting, "ActiveProcessorCount=-1") == 0)
        return flag_set(flag, "0", origin);
    return (flag_set(flag, value + 1, origin) && check_range(flag, setting)) || refuse_value(flag, setting);
}
