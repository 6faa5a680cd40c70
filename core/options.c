/* core/options.c: the settings of this run, and its -XX flags by name. */
#include "core/options.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

Options options = {
#define FLAG(type, name, default_value, help) .name = (default_value),
#include "core/options.def"
};

#define CHOICES(...)                                \
    {                                               \
        FLAG_CHOICE, "ccstr", (const char *const[]) \
        {                                           \
            __VA_ARGS__, NULL                       \
        }                                           \
    }

/* The names of the types are HotSpot's, for the scripts that read -XX:+PrintFlagsFinal. */
static const FlagType type_bool = {FLAG_BOOL, "bool", NULL};
static const FlagType type_unsigned = {FLAG_UNSIGNED, "uint", NULL};
static const FlagType type_size_t = {FLAG_SIZE, "size_t", NULL};
static const FlagType type_double = {FLAG_DOUBLE, "double", NULL};
static const FlagType type_FlagText = {FLAG_TEXT, "ccstr", NULL};
static const FlagType type_TableProtection = CHOICES("lock-free-reads", "striped", "one-lock");
static const FlagType type_AllocationMode = CHOICES("tlab", "atomic-bump", "locked");
static const FlagType type_MonitorMode = CHOICES("thin", "inflated");
static const FlagType type_TrackingLevel = CHOICES("off", "summary", "detail");
static const FlagType type_Unprotected = CHOICES("nothing", "interning", "class-init", "allocation");

Flag vm_flags[] = {
#define FLAG(type, name, default_value, help) {#name, help, &type_##type, &options.name, ORIGIN_DEFAULT},
#include "core/options.def"
    {0},
};

static Property *find_property(const char *key)
{
    for (size_t i = 0; i < options.properties.count; i++)
        if (strcmp(options.properties.items[i].key, key) == 0)
            return &options.properties.items[i];
    return NULL;
}

const char *options_property(const char *key)
{
    const Property *property = find_property(key);
    return property == NULL ? NULL : property->value;
}

void options_set_property(const char *key, const char *value)
{
    Property *property = find_property(key);
    if (property != NULL)
        property->value = value;
    else
        vector_push(&options.properties, (Property){key, value});
}

Flag *flag_find(const char *name)
{
    for (Flag *flag = vm_flags; flag->name != NULL; flag++)
        if (strcmp(flag->name, name) == 0)
            return flag;
    return NULL;
}

bool parse_size(const char *text, size_t *size)
{
    if (!isdigit((unsigned char)text[0]))
        return false;
    bool hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    char *unit;
    errno = 0;
    unsigned long long number = strtoull(text, &unit, hexadecimal ? 16 : 10);
    if (errno != 0)
        return false;

    size_t scale = 1;
    if (*unit != '\0') {
        static const char units[] = "kKmMgGtT";
        const char *found = strchr(units, *unit);
        if (found == NULL || unit[1] != '\0')
            return false;
        scale = KIB << (found - units) / 2 * 10;
    }
    if (number > SIZE_MAX / scale)
        return false;
    *size = number * scale;
    return true;
}

/* Not strtod, whose decimal point depends on the locale. */
static bool parse_decimal(const char *text, double *value)
{
    double number = 0, divisor = 1;
    bool in_fraction = false;
    if (!isdigit((unsigned char)*text))
        return false;
    for (; *text != '\0'; text++) {
        if (*text == '.' && !in_fraction) {
            in_fraction = true;
        } else if (isdigit((unsigned char)*text)) {
            number = number * 10 + (*text - '0');
            divisor *= in_fraction ? 10 : 1;
        } else {
            return false;
        }
    }
    *value = number / divisor;
    return true;
}

static bool parse_value(const FlagType *type, const char *text, void *value)
{
    size_t number;
    switch (type->kind) {
    case FLAG_BOOL:
        if (strcmp(text, "true") != 0 && strcmp(text, "false") != 0)
            return false;
        *(bool *)value = text[0] == 't';
        return true;
    case FLAG_UNSIGNED:
        if (!parse_size(text, &number) || number > UINT_MAX)
            return false;
        *(unsigned *)value = (unsigned)number;
        return true;
    case FLAG_SIZE:
        return parse_size(text, value);
    case FLAG_DOUBLE:
        return parse_decimal(text, value);
    case FLAG_TEXT:
        *(FlagText *)value = *text == '\0' ? NULL : strdup(text);
        return true;
    case FLAG_CHOICE:
        for (unsigned i = 0; type->choices[i] != NULL; i++) {
            if (strcmp(type->choices[i], text) == 0) {
                *(unsigned *)value = i;
                return true;
            }
        }
    }
    return false;
}

bool flag_set(Flag *flag, const char *text, FlagOrigin origin)
{
    if (!parse_value(flag->type, text, flag->value))
        return false;
    flag->origin = origin;
    return true;
}

bool flag_is_manageable(const Flag *flag)
{
    return flag->value == &options.HeapDumpOnOutOfMemoryError || flag->value == &options.HeapDumpPath ||
           flag->value == &options.PrintConcurrentLocks ||
           flag->value == &options.ShowCodeDetailsInExceptionMessages;
}

void flag_print_value(Text *out, const Flag *flag)
{
    switch (flag->type->kind) {
    case FLAG_BOOL:
        text_printf(out, "%s", *(bool *)flag->value ? "true" : "false");
        break;
    case FLAG_UNSIGNED:
        text_printf(out, "%u", *(unsigned *)flag->value);
        break;
    case FLAG_SIZE:
        text_printf(out, "%zu", *(size_t *)flag->value);
        break;
    case FLAG_DOUBLE: {
        size_t millionths = (size_t)(*(double *)flag->value * 1e6 + 0.5); /* NOLINT: it is never negative. */
        text_printf(out, "%zu.%06zu", millionths / 1000000, millionths % 1000000);
        break;
    }
    case FLAG_TEXT:
        text_printf(out, "%s", *(FlagText *)flag->value == NULL ? "" : *(FlagText *)flag->value);
        break;
    case FLAG_CHOICE:
        text_printf(out, "%s", flag->type->choices[*(unsigned *)flag->value]);
        break;
    }
}

#define FLAG_COUNT (COUNT_OF(vm_flags) - 1)

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const Flag *)a)->name, ((const Flag *)b)->name);
}

static void sort_flags(Flag sorted[FLAG_COUNT])
{
    memcpy(sorted, vm_flags, FLAG_COUNT * sizeof(Flag));
    qsort(sorted, FLAG_COUNT, sizeof(Flag), compare_names);
}

void flag_print_option(Text *out, const Flag *flag)
{
    if (flag->type->kind == FLAG_BOOL) {
        text_printf(out, "-XX:%c%s", *(const bool *)flag->value ? '+' : '-', flag->name);
    } else {
        text_printf(out, "-XX:%s=", flag->name);
        flag_print_value(out, flag);
    }
}

void flags_print_changed(Text *out)
{
    Flag sorted[FLAG_COUNT];
    sort_flags(sorted);
    for (const Flag *flag = sorted; flag < sorted + FLAG_COUNT; flag++) {
        if (flag->origin == ORIGIN_DEFAULT)
            continue;
        flag_print_option(out, flag);
        text_printf(out, " ");
    }
    text_printf(out, "\n");
}

void flags_print_all(Text *out)
{
    static const char *const origins[] = {
        [ORIGIN_DEFAULT] = "default",         [ORIGIN_COMMAND_LINE] = "command line",
        [ORIGIN_ENVIRONMENT] = "environment", [ORIGIN_CONFIG_FILE] = "config file",
        [ORIGIN_MANAGEMENT] = "management",   [ORIGIN_ERGONOMIC] = "ergonomic",
        [ORIGIN_ATTACH] = "attach",
    };
    Flag sorted[FLAG_COUNT];
    sort_flags(sorted);
    text_printf(out, "[Global flags]\n");
    for (const Flag *flag = sorted; flag < sorted + FLAG_COUNT; flag++) {
        Text value = {0};
        flag_print_value(&value, flag);
        text_printf(out, "%9s %-40s = %-30s %20s {%s}\n", flag->type->name, flag->name, text_chars(&value),
                    "{product}", origins[flag->origin]);
        text_release(&value);
    }
}
