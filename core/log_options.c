/* core/log_options.c: reading -Xlog[:[selections][:[output][:[decorators][:output-options]]]]. */
#include "core/lock.h"
#include "core/log_output.h"
#include "core/options.h"
#include "core/prefix.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#define DEFAULT_ARCHIVE_COUNT 5
#define MOST_ARCHIVES 1000
#define DEFAULT_SIZE_LIMIT (20 * MIB)
#define LEVEL_UNCHANGED UINT8_MAX
#define FILE_PREFIX "file="

/* Any of these may be selected, so that a command line written for HotSpot works. */
static const char hotspot_tags[] =
    "add,age,alloc,annotation,arguments,attach,barrier,biasedlocking,blocks,bot,breakpoint,bytecode,cds,"
    "census,class,classhisto,cleanup,codecache,compaction,compilation,condy,constantpool,constraints,"
    "container,coops,cpu,cset,data,datacreation,dcmd,decoder,defaultmethods,director,dump,dynamic,ergo,event,"
    "exceptions,exit,fingerprint,free,freelist,gc,handshake,hashtables,heap,humongous,ihop,iklass,indy,init,"
    "inlining,install,interpreter,itables,jfr,jit,jni,jvmci,jvmti,lambda,library,liveness,load,loader,"
    "logging,malloc,map,mark,marking,membername,memops,metadata,metaspace,methodcomparator,methodhandles,"
    "mirror,mmu,module,monitorinflation,monitormismatch,nestmates,nmethod,nmt,normalize,numa,objecttagging,"
    "obsolete,oldobject,oom,oopmap,oops,oopstorage,os,owner,pagesize,parser,patch,path,perf,periodic,phases,"
    "plab,placeholders,preorder,preview,promotion,protectiondomain,ptrqueue,purge,record,redefine,ref,refine,"
    "region,reloc,remset,resolve,safepoint,sampling,scavenge,sealed,setting,smr,stackbarrier,stackmap,"
    "stacktrace,stackwalk,start,startup,startuptime,state,stats,streaming,stringdedup,stringtable,subclass,"
    "survivor,suspend,sweep,symboltable,system,table,task,thread,throttle,time,timer,tlab,tracking,"
    "trimnative,unload,unshareable,update,valuebasedclasses,verification,verify,vmmutex,vmoperation,vmthread,"
    "vtables,vtablestubs,workgang";

static const struct {
    const char *name, *abbreviation;
} decorator_names[DECORATOR_COUNT] = {
    {"time", "t"},          {"utctime", "utc"},  {"uptime", "u"},       {"timemillis", "tm"},
    {"uptimemillis", "um"}, {"timenanos", "tn"}, {"uptimenanos", "un"}, {"hostname", "hn"},
    {"pid", "p"},           {"tid", "ti"},       {"level", "l"},        {"tags", "tg"},
};

static bool refuse(Text *problem, const char *format, const char *word)
{
    text_printf(problem, format, word);
    return false;
}

/* `list` is separated by commas. */
static bool lists_tag(const char *list, const char *tag)
{
    size_t length = strlen(tag);
    for (const char *at = list;; at++) {
        const char *end = at + strcspn(at, ",");
        if ((size_t)(end - at) == length && strncasecmp(at, tag, length) == 0)
            return true;
        if (*end == '\0')
            return false;
        at = end;
    }
}

static unsigned tag_count(const char *list)
{
    unsigned count = 1;
    for (const char *at = list; *at != '\0'; at++)
        count += *at == ',';
    return count;
}

static bool parse_level(const char *name, uint8_t *level, Text *problem)
{
    for (*level = LEVEL_OFF; *level <= LEVEL_TRACE; (*level)++) {
        if (strcasecmp(name, log_level_names[*level]) == 0)
            return true;
    }
    return refuse(problem, "Invalid level '%s' in log selection.", name);
}

/* One tag[+tag...][*][=level]. */
static bool parse_selection(char *selection, uint8_t *levels, Text *problem)
{
    char *tags = strsep(&selection, "=");
    uint8_t level = LEVEL_INFO;
    if (selection != NULL && !parse_level(selection, &level, problem))
        return false;
    if (strcasecmp(tags, "all") == 0) {
        memset(levels, level, LOG_TOPIC_COUNT);
        return true;
    }

    size_t length = strlen(tags);
    bool wildcard = length > 0 && tags[length - 1] == '*';
    tags[length - wildcard] = '\0';

    unsigned wanted = 0, found[LOG_TOPIC_COUNT] = {0};
    for (char *tag; (tag = strsep(&tags, "+")) != NULL; wanted++) {
        bool known = lists_tag(hotspot_tags, tag);
        for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++) {
            bool has_tag = lists_tag(log_topic_tags[topic], tag);
            found[topic] += has_tag;
            known |= has_tag;
        }
        if (!known)
            return refuse(problem, "Invalid tag '%s' in log selection.", tag);
    }
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++) {
        if (found[topic] == wanted && (wildcard || tag_count(log_topic_tags[topic]) == wanted))
            levels[topic] = level;
    }
    return true;
}

static bool parse_selections(char *selections, uint8_t *levels, Text *problem)
{
    memset(levels, *selections == '\0' ? LEVEL_INFO : LEVEL_UNCHANGED, LOG_TOPIC_COUNT);
    if (*selections == '\0')
        return true;
    for (char *selection; (selection = strsep(&selections, ",")) != NULL;) {
        if (!parse_selection(selection, levels, problem))
            return false;
    }
    return true;
}

static bool parse_decorators(char *names, unsigned *decorators, Text *problem)
{
    *decorators = *names == '\0' ? DEFAULT_DECORATORS : 0;
    if (*names == '\0' || strcasecmp(names, "none") == 0)
        return true;
    for (char *name; (name = strsep(&names, ",")) != NULL;) {
        Decorator decorator = 0;
        while (decorator < DECORATOR_COUNT && strcasecmp(name, decorator_names[decorator].name) != 0 &&
               strcasecmp(name, decorator_names[decorator].abbreviation) != 0)
            decorator++;
        if (decorator == DECORATOR_COUNT)
            return refuse(problem, "Invalid decorator '%s'.", name);
        *decorators |= 1U << decorator;
    }
    return true;
}

static bool parse_file_options(char *settings, LogOutput *output, Text *problem)
{
    if (*settings == '\0')
        return true;
    for (char *value; (value = strsep(&settings, ",")) != NULL;) {
        const char *key = strsep(&value, "=");
        size_t number = 0;
        bool is_number = value != NULL && parse_size(value, &number);
        if (strcmp(key, "filesize") == 0) {
            if (!is_number)
                return refuse(problem, "Invalid option: %s must be a size in bytes", key);
            output->size_limit = number;
        } else if (strcmp(key, "filecount") == 0) {
            if (!is_number || number > MOST_ARCHIVES)
                return refuse(problem, "Invalid option: %s must be in range [0, 1000]", key);
            output->archive_count = (unsigned)number;
        } else {
            return refuse(problem, "Invalid option '%s' for log output.", key);
        }
    }
    return true;
}

/* Replaces %p by the process id and %t by the time. */
static char *expand_path(const char *pattern)
{
    Text path = {0};
    for (const char *at = pattern; *at != '\0'; at++) {
        if (at[0] == '%' && at[1] == 'p') {
            text_printf(&path, "%d", getpid());
            at++;
        } else if (at[0] == '%' && at[1] == 't') {
            time_t now = time(NULL);
            struct tm fields;
            char stamp[32];
            strftime(stamp, sizeof stamp, "%Y-%m-%d_%H-%M-%S", localtime_r(&now, &fields));
            text_printf(&path, "%s", stamp);
            at++;
        } else {
            text_append(&path, at, 1);
        }
    }
    return path.chars;
}

static bool open_file(LogOutput *output, Text *problem)
{
    output->path = expand_path(output->name + strlen(FILE_PREFIX));
    if (log_output_open(output))
        return true;
    text_printf(problem, "Error opening log file '%s': %s", output->path, strerror(errno));
    free(output->path);
    return false;
}

/* Appends the one spelling of an output's name. */
static bool normalize_output_name(Text *out, const char *name, Text *problem)
{
    if (*name == '\0' || strcmp(name, "#0") == 0 || strcmp(name, "stdout") == 0) {
        text_printf(out, "stdout");
        return true;
    }
    if (strcmp(name, "#1") == 0 || strcmp(name, "stderr") == 0) {
        text_printf(out, "stderr");
        return true;
    }
    if (starts_with(name, FILE_PREFIX))
        name += strlen(FILE_PREFIX);
    else if (name[strcspn(name, "=\"")] == '=')
        return refuse(problem, "Unsupported log output type: %s", name);

    int length = (int)strlen(name);
    bool quoted = length >= 2 && name[0] == '"' && name[length - 1] == '"';
    if (length == 2 * quoted)
        return refuse(problem, "Invalid log file name '%s'.", name);
    text_printf(out, FILE_PREFIX "%.*s", length - 2 * quoted, name + quoted);
    return true;
}

/* The options count only for a file that is new. */
static LogOutput *find_or_add_output(const char *name, char *file_options, Text *problem)
{
    Text normal = {0};
    if (!normalize_output_name(&normal, name, problem))
        return NULL;
    LogOutput *last = log_outputs;
    while (strcmp(last->name, text_chars(&normal)) != 0 && last->next != NULL)
        last = last->next;
    if (strcmp(last->name, text_chars(&normal)) == 0) {
        text_release(&normal);
        return last;
    }

    LogOutput file = {
        .name = normal.chars, .archive_count = DEFAULT_ARCHIVE_COUNT, .size_limit = DEFAULT_SIZE_LIMIT};
    if (!parse_file_options(file_options, &file, problem) || !open_file(&file, problem)) {
        text_release(&normal);
        return NULL;
    }
    last->next = native_allocate(sizeof file);
    *last->next = file;
    return last->next;
}

/* Cuts off the text up to the next colon outside quotes. */
static char *next_part(char **rest)
{
    char *part = *rest, *at = part;
    for (bool quoted = false; *at != '\0' && (quoted || *at != ':'); at++)
        quoted ^= *at == '"';
    *rest = *at == '\0' ? at : at + 1;
    *at = '\0';
    return part;
}

static bool apply(char *spec, Text *problem)
{
    if (strcmp(spec, "async") == 0) /* Lines are always written at once. */
        return true;
    if (strcmp(spec, "disable") == 0) {
        for (LogOutput *output = log_outputs; output != NULL; output = output->next)
            memset(output->levels, LEVEL_OFF, LOG_TOPIC_COUNT);
        return true;
    }

    char *selections = next_part(&spec), *name = next_part(&spec), *decorator_list = next_part(&spec);
    uint8_t levels[LOG_TOPIC_COUNT];
    unsigned decorators;
    if (!parse_selections(selections, levels, problem) ||
        !parse_decorators(decorator_list, &decorators, problem))
        return false;
    LogOutput *output = find_or_add_output(name, spec, problem);
    if (output == NULL)
        return false;

    output->decorators = decorators;
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++) {
        if (levels[topic] != LEVEL_UNCHANGED)
            output->levels[topic] = levels[topic];
    }
    return true;
}

static void publish_levels(void)
{
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++) {
        uint8_t finest = LEVEL_OFF;
        for (const LogOutput *output = log_outputs; output != NULL; output = output->next)
            finest = MAX_OF(finest, output->levels[topic]);
        store_relaxed(&log_levels[topic], finest);
    }
}

bool log_configure(const char *spec, Text *problem)
{
    size_t size = strlen(spec) + 1;
    char *copy = memcpy(native_allocate(size), spec, size);
    lock_acquire(LOCK_LOG);
    bool applied = apply(copy, problem);
    publish_levels();
    lock_release(LOCK_LOG);
    free(copy);
    return applied;
}

/* As a selection spells it: "gc+heap". */
static void print_topic(Text *out, LogTopic topic)
{
    for (const char *at = log_topic_tags[topic]; *at != '\0'; at++)
        text_append(out, *at == ',' ? "+" : at, 1);
}

static void print_output(Text *out, const LogOutput *output)
{
    LogLevel coarsest = LEVEL_TRACE;
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++)
        coarsest = MIN_OF(coarsest, output->levels[topic]);
    text_printf(out, "%s all=%s", output->name, log_level_names[coarsest]);
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++) {
        if (output->levels[topic] == coarsest)
            continue;
        text_printf(out, ",");
        print_topic(out, topic);
        text_printf(out, "=%s", log_level_names[output->levels[topic]]);
    }

    const char *separator = " ";
    for (Decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if ((output->decorators & 1U << decorator) != 0) {
            text_printf(out, "%s%s", separator, decorator_names[decorator].name);
            separator = ",";
        }
    }
    text_printf(out, "%s\n", output->decorators == 0 ? " none" : "");
}

void log_print_configuration(Text *out)
{
    text_printf(out, "Log output configuration:\n");
    lock_acquire(LOCK_LOG);
    unsigned number = 0;
    for (const LogOutput *output = log_outputs; output != NULL; output = output->next) {
        text_printf(out, " #%u: ", number++);
        print_output(out, output);
    }
    lock_release(LOCK_LOG);
}

void log_print_help(Text *out)
{
    text_printf(out, "-Xlog Usage: -Xlog[:[selections][:[output][:[decorators][:output-options]]]]\n"
                     "A selection is tag[+tag...][*][=level], or all[=level]; commas separate several.\n"
                     "Without * it selects only the topic that has exactly those tags.\n\n"
                     "Levels:\n off, error, warning, info (the default), debug, trace\n\nDecorators:\n none");
    for (Decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++)
        text_printf(out, ", %s (%s)", decorator_names[decorator].name,
                    decorator_names[decorator].abbreviation);
    text_printf(out, "\n\nTopics (HotSpot's other tags are accepted, and select nothing):\n");
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++) {
        text_printf(out, topic == 0 ? " " : ", ");
        print_topic(out, topic);
    }
    text_printf(out, "\n\nOutputs:\n stdout (the default), stderr, file=NAME\n"
                     " In a name, %%p is the process id and %%t the time.\n"
                     " filesize=SIZE and filecount=N rotate a file; the defaults are 20M and 5, and 0 means "
                     "never.\n\nExamples:\n -Xlog:gc\n -Xlog:gc*=debug,safepoint:file=gc.txt:uptime,tid\n"
                     " -Xlog:disable -Xlog:class+load:stderr:none\n");
}
