/* boot/options/parse.c: what each option means. The -XX flags are in flags.c. */
#include "boot/options/options.h"

#include "core/log.h"
#include "core/output.h"
#include "natives/vm/exit.h"

#include <stdlib.h>
#include <string.h>

typedef struct Parser {
    const Option *option; /* The one being applied. */
    bool lenient;
    bool warned_of_module_property;
    VECTOR(const char *) patches;
} Parser;

/* `value` is the rest of the option after its rule's name, and `detail` is the rule's. */
typedef bool Handler(Parser *parser, const char *value, const char *detail);

static bool is_one_of(const char *text, const char *const *words)
{
    while (*words != NULL && strcmp(text, *words) != 0)
        words++;
    return *words != NULL;
}

#define IS_ONE_OF(text, ...) is_one_of(text, (const char *const[]){__VA_ARGS__, NULL})

static bool unrecognized(Parser *parser)
{
    const char *text = parser->option->text;
    if (options.IgnoreUnrecognizedVMOptions)
        return true;
    if (parser->lenient && (text[0] == '_' || starts_with(text, "-X")))
        return true;
    return option_refuse("Unrecognized option: %s", text);
}

static bool set_flag(const Parser *parser, const char *name, const char *value)
{
    return flag_set(flag_find(name), value, parser->option->origin);
}

static bool enable_log(const char *selection)
{
    Text problem = {0};
    if (log_configure(selection, &problem))
        return true;
    output_printf(output_stream(), "[0.000s][error][logging] %s\n", text_chars(&problem));
    text_release(&problem);
    return false;
}

/* ---- Properties and modules */

/* The library reads a repeatable option from the properties KEY.0, KEY.1 and so on. */
static bool add_numbered_property(Parser *parser, const char *value, const char *key)
{
    size_t count = 0;
    for (size_t i = 0; i < options.properties.count; i++)
        count += starts_with(options.properties.items[i].key, key);
    options_set_property(option_format("%s.%zu", key, count), value);
    return true;
}

static bool set_named_property(Parser *parser, const char *value, const char *key)
{
    options_set_property(key, value);
    return true;
}

static bool is_module_option_property(const char *key)
{
    static const char *const reserved[] = {"addexports",   "addreads", "addopens",
                                           "patch",        "addmods",  "limitmods",
                                           "upgrade.path", "path",     "enable.native.access"};
    const char *name = after_prefix(key, "jdk.module.");
    for (size_t i = 0; name != NULL && i < COUNT_OF(reserved); i++)
        if (starts_with(name, reserved[i]))
            return true;
    return false;
}

static bool define_property(Parser *parser, const char *definition, const char *detail)
{
    size_t length = strcspn(definition, "=");
    const char *value = definition[length] == '=' ? definition + length + 1 : "";
    const char *key = option_format("%.*s", (int)length, definition);

    if (IS_ONE_OF(key, "java.ext.dirs", "java.endorsed.dirs") && !IS_ONE_OF(value, "", "\"\"")) {
        output_printf(output_stream(), "-D%s is not supported.  Use -classpath instead.\n", definition);
        return false;
    }
    if (is_module_option_property(key)) {
        if (!parser->warned_of_module_property)
            vm_warning("Ignoring system property options whose names match the '-Djdk.module.*'. names that "
                       "are reserved for internal use.");
        parser->warned_of_module_property = true;
        return true;
    }
    if (starts_with(key, "com.sun.management") && !options.ManagementServer)
        set_flag(parser, "ManagementServer", "true");
    if (strcmp(key, "java.compiler") == 0 && (*value == '\0' || strcasecmp(value, "NONE") == 0))
        options.execution_mode = EXECUTE_INTERPRETED;
    if (strcmp(key, "jdk.boot.class.path.append") != 0)
        options_set_property(key, value);
    return true;
}

static bool patch_module(Parser *parser, const char *patch, const char *key)
{
    if (strchr(patch, '=') == NULL) {
        output_printf(output_stream(), "Missing '=' in --patch-module specification\n");
        return false;
    }
    vector_push(&parser->patches, patch);
    return add_numbered_property(parser, patch, key);
}

static bool append_to_boot_class_path(Parser *parser, const char *path, const char *detail)
{
    const char *earlier = options.boot_class_path_append;
    options.boot_class_path_append = earlier == NULL ? path : option_format("%s:%s", earlier, path);
    return true;
}

static bool enable_preview(Parser *parser, const char *value, const char *detail)
{
    options.enable_preview = true;
    return true;
}

static bool set_finalization(Parser *parser, const char *value, const char *detail)
{
    options.finalization_disabled = strcmp(value, "disabled") == 0;
    return options.finalization_disabled || strcmp(value, "enabled") == 0 ||
           option_refuse("Invalid finalization value '%s', must be 'disabled' or 'enabled'.", value);
}

static bool set_unsafe_access(Parser *parser, const char *value, const char *detail)
{
    if (!has_word(" allow warn debug deny ", value))
        return option_refuse("Value specified to --sun-misc-unsafe-memory-access not recognized: '%s'",
                             value);
    options_set_property("sun.misc.unsafe.memory.access", value);
    return true;
}

/* ---- Lab tools */

/* Returns what follows the colon, or NULL having refused the option. */
static const char *file_in(const Parser *parser, const char *value, const char *form)
{
    if (value[0] == ':' && value[1] != '\0')
        return value + 1;
    option_refuse("Invalid %s: the form is %s", parser->option->text, form);
    return NULL;
}

static bool enable_race_detector(Parser *parser, const char *value, const char *detail)
{
    options.race = true;
    return true;
}

static bool enable_lock_order(Parser *parser, const char *value, const char *detail)
{
    options.lock_order = true;
    return true;
}

static bool enable_explorer(Parser *parser, const char *value, const char *detail)
{
    if (value[0] != '\0' && value[0] != ':')
        return unrecognized(parser);
    options.explore = value + (value[0] == ':');
    return true;
}

static bool enable_replay(Parser *parser, const char *value, const char *form)
{
    options.replay = file_in(parser, value, form);
    return options.replay != NULL;
}

static bool add_report(Parser *parser, const char *value, const char *form)
{
    const char *path = file_in(parser, value, form);
    if (path != NULL)
        vector_push(&options.reports, (ReportRequest){path, parser->option->origin == ORIGIN_ENVIRONMENT});
    return path != NULL;
}

static bool set_record_file(Parser *parser, const char *value, const char *form)
{
    options.record = file_in(parser, value, form);
    return options.record != NULL;
}

static bool set_timeline_file(Parser *parser, const char *value, const char *form)
{
    options.timeline = file_in(parser, value, form);
    return options.timeline != NULL;
}

static bool enable_stepping(Parser *parser, const char *value, const char *detail)
{
    options.step = true;
    return true;
}

static bool add_suppressions(Parser *parser, const char *value, const char *form)
{
    const char *path = file_in(parser, value, form);
    if (path != NULL)
        vector_push(&options.suppression_files, path);
    return path != NULL;
}

/* ---- Assertions */

/* `scope` is empty, ":CLASS", ":PACKAGE..." or ":..." */
static bool set_assertions(Parser *parser, const char *scope, const char *detail)
{
    bool enabled = parser->option->text[1] == 'e';
    if (*scope != '\0' && *scope != ':')
        return unrecognized(parser);
    if (IS_ONE_OF(scope, "", ":")) {
        options.user_assertions = enabled;
        return true;
    }
    size_t length = strlen(++scope);
    bool is_package = length >= 3 && strcmp(scope + length - 3, "...") == 0;
    char *name = (char *)option_format("%.*s", (int)(is_package ? length - 3 : length), scope);
    for (char *slash = name; (slash = strchr(slash, '/')) != NULL;)
        *slash = '.';
    vector_push(&options.assertion_rules, (AssertionRule){name, is_package, enabled});
    return true;
}

static bool set_system_assertions(Parser *parser, const char *value, const char *detail)
{
    options.system_assertions = parser->option->text[1] == 'e';
    return true;
}

/* ---- Sizes */

static bool set_maximum_heap(Parser *parser, const char *size, const char *detail)
{
    return (set_flag(parser, "MaxHeapSize", size) && options.MaxHeapSize > 0) ||
           option_refuse("Invalid maximum heap size: %s", parser->option->text);
}

static bool set_initial_heap(Parser *parser, const char *size, const char *detail)
{
    return set_flag(parser, "InitialHeapSize", size) ||
           option_refuse("Invalid initial heap size: %s", parser->option->text);
}

static bool set_young_size(Parser *parser, const char *size, const char *detail)
{
    return (set_flag(parser, "NewSize", size) && set_flag(parser, "MaxNewSize", size) &&
            options.NewSize > 0) ||
           option_refuse("Invalid initial young generation size: %s", parser->option->text);
}

static bool set_stack_size(Parser *parser, const char *text, const char *detail)
{
    size_t size;
    if (!parse_size(text, &size))
        return option_refuse("Invalid thread stack size: %s", parser->option->text);
    if (size > GIB)
        return option_refuse("Invalid thread stack size: %s\nThe specified size exceeds the maximum "
                             "representable size.",
                             parser->option->text);
    return set_flag(parser, "ThreadStackSize", option_format("%zu", align_up(size, KIB) / KIB));
}

/* The older spelling of a share of memory. */
static bool set_ram_fraction(Parser *parser, const char *divisor, const char *flag)
{
    size_t parts;
    if (!parse_size(divisor, &parts) || parts == 0)
        return option_refuse("Improperly specified VM option '%s'",
                             after_prefix(parser->option->text, "-XX:"));
    size_t millionths = 100000000 / parts;
    return set_flag(parser, flag, option_format("%zu.%06zu", millionths / 1000000, millionths % 1000000));
}

/* -Xminf and -Xmaxf give a fraction where their flags take a percentage. */
static bool set_free_ratio(Parser *parser, const char *fraction, const char *flag)
{
    char *end;
    double share = strtod(fraction, &end);
    if (end == fraction || *end != '\0' || !(share >= 0 && share <= 1))
        return option_refuse("Bad heap free percentage: %s", parser->option->text);
    return set_flag(parser, flag, option_format("%.0f", share * 100));
}

/* NeverTenure, AlwaysTenure and MaxTenuringThreshold exclude each other, and the last one given wins. */
static bool set_tenuring(Parser *parser, const char *value, const char *threshold)
{
    options.NeverTenure = options.AlwaysTenure = false;
    return options_parse_flag(after_prefix(parser->option->text, "-XX:"), parser->option->origin) &&
           (threshold == NULL || set_flag(parser, "MaxTenuringThreshold", threshold));
}

/* A repeated flag adds a line to the commands. */
static bool add_commands(Parser *parser, const char *commands, const char *flag)
{
    FlagText earlier = *(FlagText *)flag_find(flag)->value;
    return set_flag(parser, flag, earlier == NULL ? commands : option_format("%s\n%s", earlier, commands));
}

/* ---- Modes */

static bool apply_flag(Parser *parser, const char *setting, const char *detail)
{
    if (!options_parse_flag(setting, parser->option->origin))
        return false;
    if (IS_ONE_OF(setting, "+PrintGC", "+PrintGCDetails"))
        return enable_log(options.PrintGCDetails ? "gc*" : "gc");
    return true;
}

static bool stand_for_flag(Parser *parser, const char *value, const char *setting)
{
    return options_parse_flag(setting, parser->option->origin);
}

static bool set_execution_mode(Parser *parser, const char *value, const char *mode)
{
    if (strcmp(mode, "interpreted") == 0)
        options.execution_mode = EXECUTE_INTERPRETED;
    else if (strcmp(mode, "mixed") == 0)
        options.execution_mode = EXECUTE_MIXED;
    else if (options.execution_mode != EXECUTE_INTERPRETED)
        options.execution_mode = EXECUTE_COMPILED;
    return true;
}

static bool set_sharing(Parser *parser, const char *mode, const char *detail)
{
    if (!IS_ONE_OF(mode, "auto", "on", "off", "dump"))
        return unrecognized(parser);
    return set_flag(parser, "UseSharedSpaces", strcmp(mode, "off") == 0 ? "false" : "true") &&
           set_flag(parser, "RequireSharedSpaces", strcmp(mode, "on") == 0 ? "true" : "false") &&
           set_flag(parser, "DumpSharedSpaces", strcmp(mode, "dump") == 0 ? "true" : "false");
}

static bool set_verification(Parser *parser, const char *level, const char *detail)
{
    if (!IS_ONE_OF(level, "", ":all", ":remote", ":none"))
        return option_refuse("Unrecognized verification option: %s", parser->option->text);
    options.BytecodeVerificationLocal = IS_ONE_OF(level, "", ":all");
    options.BytecodeVerificationRemote = strcmp(level, ":none") != 0;
    if (!options.BytecodeVerificationRemote)
        vm_warning("Options -Xverify:none and -noverify were deprecated in JDK 13 and will likely be removed "
                   "in a future release.");
    return true;
}

static bool stress_collector(Parser *parser, const char *interval, const char *detail)
{
    size_t allocations = 1000;
    if (*interval != '\0' &&
        (*interval != '=' || !parse_size(interval + 1, &allocations) || allocations == 0))
        return option_refuse("Invalid %s: the form is -Xstress:gc[=N], with N at least 1",
                             parser->option->text);
    options.stress_gc_interval = allocations;
    return true;
}

static bool set_code_cache_size(Parser *parser, const char *size, const char *detail)
{
    return set_flag(parser, "ReservedCodeCacheSize", size) ||
           option_refuse("Invalid maximum code cache size: %s", parser->option->text);
}

/* ---- Output */

static bool configure_log(Parser *parser, const char *rest, const char *detail)
{
    if (*rest != '\0' && *rest != ':')
        return unrecognized(parser);
    if (strcmp(rest, ":help") == 0) {
        Text help = {0};
        log_print_help(&help);
        output_printf(output_stream(), "%s", text_chars(&help));
        vm_exit_process(0);
    }
    return enable_log(*rest == ':' ? rest + 1 : rest) ||
           option_refuse("Invalid -Xlog option '%s', see error log for details.", parser->option->text);
}

static bool log_collections_to(Parser *parser, const char *path, const char *detail)
{
    return enable_log(option_format("gc%s:file=\"%s\"", options.PrintGCDetails ? "*" : "", path));
}

static bool set_verbose(Parser *parser, const char *subject, const char *detail)
{
    if (IS_ONE_OF(subject, "", ":class"))
        return enable_log("class+load,class+unload");
    if (strcmp(subject, ":gc") == 0)
        return enable_log("gc");
    if (strcmp(subject, ":module") == 0)
        return enable_log("module*");
    if (strcmp(subject, ":jni") == 0)
        return enable_log("jni+resolve=debug");
    return true;
}

static bool print_internal_version(Parser *parser, const char *value, const char *detail)
{
    output_printf(output_stream(), "%s (%s), built with %s\n", PACKAGE_NAME, PACKAGE_VERSION, __VERSION__);
    vm_exit_process(0);
}

static bool install_hook(Parser *parser, const char *value, const char *detail)
{
    const Option *option = parser->option;
    if (strcmp(option->text, "vfprintf") == 0)
        output_hook = (typeof(output_hook))option->extra;
    else if (strcmp(option->text, "exit") == 0)
        exit_hooks.exit = (typeof(exit_hooks.exit))option->extra;
    else
        exit_hooks.abort = (typeof(exit_hooks.abort))option->extra;
    return true;
}

/* ---- Options that do nothing here */

static bool ignore(Parser *parser, const char *value, const char *reason)
{
    if (reason != NULL)
        vm_warning("Ignoring option %s; %s", parser->option->text, reason);
    return true;
}

static bool refuse(Parser *parser, const char *value, const char *reason)
{
    return option_refuse("Unsupported option %s: %s", parser->option->text, reason);
}

static bool refuse_removed(Parser *parser, const char *value, const char *name)
{
    output_printf(output_stream(), "%s is no longer a supported option.\n", name);
    return false;
}

#define NO_AGENTS "Heddle has no JVM TI, and cannot run agents"

/* A name that ends in '*' matches the start of an option. The first rule that matches is used. */
static const struct Rule {
    const char *name;
    Handler *handler;
    const char *detail;
} rules[] = {
    {"-D*", define_property, NULL},
    {"--add-modules=*", add_numbered_property, "jdk.module.addmods"},
    {"--add-reads=*", add_numbered_property, "jdk.module.addreads"},
    {"--add-exports=*", add_numbered_property, "jdk.module.addexports"},
    {"--add-opens=*", add_numbered_property, "jdk.module.addopens"},
    {"--enable-native-access=*", add_numbered_property, "jdk.module.enable.native.access"},
    {"--limit-modules=*", set_named_property, "jdk.module.limitmods"},
    {"--module-path=*", set_named_property, "jdk.module.path"},
    {"--upgrade-module-path=*", set_named_property, "jdk.module.upgrade.path"},
    {"--patch-module=*", patch_module, "jdk.module.patch"},
    {"--enable-preview", enable_preview, NULL},
    {NAME_IF(JDK_CAN_DISABLE_FINALIZATION, "--finalization=*"), set_finalization, NULL},
    {NAME_IF(JDK_RESTRICTS_JNI, "--illegal-native-access=*"), set_named_property,
     "jdk.module.illegal.native.access"},
    {NAME_IF(JDK_RESTRICTS_UNSAFE, "--sun-misc-unsafe-memory-access=*"), set_unsafe_access, NULL},
    {"-Xbootclasspath/a:*", append_to_boot_class_path, NULL},

    {"-ea*", set_assertions, NULL},
    {"-da*", set_assertions, NULL},
    {"-enableassertions*", set_assertions, NULL},
    {"-disableassertions*", set_assertions, NULL},
    {"-esa", set_system_assertions, NULL},
    {"-dsa", set_system_assertions, NULL},
    {"-enablesystemassertions", set_system_assertions, NULL},
    {"-disablesystemassertions", set_system_assertions, NULL},

    {"-Xmx*", set_maximum_heap, NULL},
    {"-XX:MaxHeapSize=*", set_maximum_heap, NULL},
    {"-Xms*", set_initial_heap, NULL},
    {"-Xmn*", set_young_size, NULL},
    {"-Xss*", set_stack_size, NULL},
    {"-Xminf*", set_free_ratio, "MinHeapFreeRatio"},
    {"-Xmaxf*", set_free_ratio, "MaxHeapFreeRatio"},
    {"-XX:+NeverTenure", set_tenuring, "16"},
    {"-XX:+AlwaysTenure", set_tenuring, "0"},
    {"-XX:MaxTenuringThreshold=*", set_tenuring, NULL},
    {"-XX:OnOutOfMemoryError=*", add_commands, "OnOutOfMemoryError"},
    {"-XX:MaxRAMFraction=*", set_ram_fraction, "MaxRAMPercentage"},
    {"-XX:MinRAMFraction=*", set_ram_fraction, "MinRAMPercentage"},
    {"-XX:InitialRAMFraction=*", set_ram_fraction, "InitialRAMPercentage"},

    {"-XX:Flags=*", ignore, NULL},
    {"-XX:*", apply_flag, NULL},
    {"-Xrs", stand_for_flag, "+ReduceSignalUsage"},
    {"-Xnoclassgc", stand_for_flag, "-ClassUnloading"},
    {"-Xint", set_execution_mode, "interpreted"},
    {"-Xmixed", set_execution_mode, "mixed"},
    {"-Xcomp", set_execution_mode, "compiled"},
    {"-Xshare:*", set_sharing, NULL},
    {"-Xverify*", set_verification, NULL},
    {"-Xfuture", set_verification, NULL},
    {"-Xstress:gc*", stress_collector, NULL},
    {"-Xstress:deopt", stand_for_flag, "+StressDeoptimization"},

    {"-Xloggc:*", log_collections_to, NULL},
    {"-Xlog*", configure_log, NULL},
    {"-verbose*", set_verbose, NULL},
    {"-Xinternalversion", print_internal_version, NULL},
    {"vfprintf", install_hook, NULL},
    {"exit", install_hook, NULL},
    {"abort", install_hook, NULL},

    {"-Xdebug", ignore, NULL},
    {"-Xnoagent", ignore, NULL},
    {"-Xbatch", stand_for_flag, "-BackgroundCompilation"},
    {"-Xcheck:jni", ignore, "Heddle has no extra checks of JNI calls"},
    {"-Xmaxjitcodesize*", set_code_cache_size, NULL},
    {"--illegal-access=*", ignore, "support was removed in 17.0"},
    {"-Xbootclasspath:*", refuse_removed, "-Xbootclasspath"},
    {"-Xbootclasspath/p:*", refuse_removed, "-Xbootclasspath/p"},
    {"-agentlib:*", refuse, NO_AGENTS},
    {"-agentpath:*", refuse, NO_AGENTS},
    {"-javaagent:*", refuse, NO_AGENTS},
    {"-Xrun*", refuse, NO_AGENTS},
    {"-Xrace", enable_race_detector, NULL},
    {"-Xlockorder", enable_lock_order, NULL},
    {"-Xreport*", add_report, "-Xreport:FILE.json or -Xreport:FILE.sarif"},
    {"-Xsuppress*", add_suppressions, "-Xsuppress:FILE"},
    {"-Xexplore*", enable_explorer, NULL},
    {"-Xreplay*", enable_replay, "-Xreplay:FILE"},
    {"-Xrecord*", set_record_file, "-Xrecord:FILE.html"},
    {"-Xstep", enable_stepping, NULL},
    {"-Xtimeline*", set_timeline_file, "-Xtimeline:FILE.json"},
};

static void suggest_extra_option(const char *misspelt)
{
    Text name = {0}, names = {0};
    text_append(&name, misspelt, strcspn(misspelt, ":="));
    text_printf(&names, " ");
    for (const struct Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        const char *known = after_prefix(rule->name, "-X");
        if (known != NULL && known[0] != 'X' && rule->handler != refuse)
            text_printf(&names, "%.*s ", (int)strcspn(known, ":*"), known);
    }
    option_suggest_extra(text_chars(&name), text_chars(&names));
    text_release(&name);
    text_release(&names);
}

static bool apply_option(Parser *parser)
{
    const char *text = parser->option->text;
    for (const struct Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        size_t length = strcspn(rule->name, "*");
        if (length > 0 && strncmp(text, rule->name, length) == 0 &&
            (rule->name[length] == '*' || text[length] == '\0'))
            return rule->handler(parser, text + length, rule->detail);
    }
    if (unrecognized(parser))
        return true;
    if (starts_with(text, "-X"))
        suggest_extra_option(text + strlen("-X"));
    return false;
}

/* These change how the other options are treated, wherever they stand. */
static void apply_leading_options(Parser *parser, const OptionList *list)
{
    for (parser->option = list->items; parser->option < list->items + list->count; parser->option++) {
        const char *text = parser->option->text;
        const char *flag = after_prefix(text, "-XX:+") ?: after_prefix(text, "-XX:-") ?: "";
        if (IS_ONE_OF(flag, "IgnoreUnrecognizedVMOptions", "PrintWarnings", "PrintVMOptions",
                      "DisplayVMOutputToStderr") ||
            strcmp(text, "vfprintf") == 0)
            apply_option(parser);
    }
}

/* What the launcher adds is not among the arguments that a program can ask for. */
static void record_argument(const Option *option)
{
    const char *text = option->text;
    if (starts_with(text, "-Djava.class.path") || starts_with(text, "-Dsun.java.command") ||
        starts_with(text, "-Dsun.java.launcher"))
        return;
    const char *flag = after_prefix(text, "-XX:");
    vector_push(&options.arguments, option->origin == ORIGIN_CONFIG_FILE ? flag : text);
    options.flags_file_count += option->origin == ORIGIN_CONFIG_FILE;
    if (flag != NULL && options.PrintVMOptions)
        output_printf(output_stream(), "VM option '%s'\n", flag);
}

static void finish(Parser *parser)
{
    if (options.ManagementServer)
        add_numbered_property(parser, "jdk.management.agent", "jdk.module.addmods");
    if (parser->patches.count > 0) {
        vector_push(&parser->patches, NULL);
        options.patch_modules = parser->patches.items;
    }
}

bool options_parse(const OptionList *list, bool lenient)
{
    Parser parser = {.lenient = lenient};
    if (list->count == 0)
        return true;
    apply_leading_options(&parser, list);
    for (parser.option = list->items; parser.option < list->items + list->count; parser.option++) {
        record_argument(parser.option);
        if (!apply_option(&parser))
            return false;
    }
    finish(&parser);
    return true;
}
