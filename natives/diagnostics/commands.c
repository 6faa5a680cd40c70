/* natives/diagnostics/commands.c: the diagnostic commands, under HotSpot's names. */
#include "natives/diagnostics/commands.h"

#include "core/log.h"
#include "core/system.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "gc/statistics.h"
#include "loader/modules.h"
#include "natives/diagnostics/heap_dump.h"
#include "natives/diagnostics/histogram.h"
#include "natives/diagnostics/native_memory.h"
#include "natives/diagnostics/thread_dump.h"
#include "runtime/calls.h"
#include "runtime/compiler/compiler.h"
#include "runtime/intern.h"
#include "runtime/strings.h"
#include "threads/error.h"
#include "threads/safepoint.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char *or_else(const char *text, const char *otherwise)
{
    return text != NULL ? text : otherwise;
}

/* ---- The compiler */

static void compiler_codecache(Thread *self, const char *const *values, Text *out)
{
    PoolUsage usage = heap_pool_usage(POOL_CODE);
    CompilerTotals totals = compiler_totals();
    text_printf(out, "CodeCache: size=%zuKb used=%zuKb max_used=%zuKb free=%zuKb\n", usage.maximum / KIB,
                usage.used / KIB, heap_pool_peak(POOL_CODE).used / KIB, (usage.maximum - usage.used) / KIB);
    text_printf(out, " compilations=%" PRIu64 " deoptimizations=%" PRIu64 "\n compilation: %s\n",
                totals.compilations, totals.deoptimizations, compiler_is_enabled() ? "enabled" : "disabled");
}

static void compiler_codelist(Thread *self, const char *const *values, Text *out)
{
    compiler_list_code(out);
}

static void compiler_perfmap(Thread *self, const char *const *values, Text *out)
{
    if (!compiler_write_perf_map())
        text_printf(out, "Cannot write the map: %s\n", strerror(errno));
}

/* ---- The heap */

static void gc_class_histogram(Thread *self, const char *const *values, Text *out)
{
    class_histogram(self, out, values[0] == NULL);
}

static void gc_heap_dump(Thread *self, const char *const *values, Text *out)
{
    size_t level = 0;
    if (values[2] != NULL && (!parse_size(values[2], &level) || level < 1 || level > 9)) {
        text_printf(out, "Compression level out of range (1-9): %s\n", values[2]);
        return;
    }
    HeapDumpRequest request = {.path = values[0],
                               .collect_first = values[1] == NULL,
                               .gzip_level = (int)level,
                               .overwrite = values[3] != NULL};
    heap_dump(self, &request, out);
}

static void gc_heap_info(Thread *self, const char *const *values, Text *out)
{
    heap_print(out);
}

static void gc_run(Thread *self, const char *const *values, Text *out)
{
    heap_collect(self, "Diagnostic Command", false);
}

static void gc_run_finalization(Thread *self, const char *const *values, Text *out)
{
    call_static_named(self, "java/lang/System", "runFinalization", "()V", NULL);
}

static void gc_finalizer_info(Thread *self, const char *const *values, Text *out)
{
    const char *descriptor = "()[Ljava/lang/ref/FinalizerHistogram$Entry;";
    Slot result = call_static_named(self, "java/lang/ref/FinalizerHistogram", "getFinalizerHistogram",
                                    descriptor, NULL);
    if (error_pending(self))
        return;
    const Object *entries = slot_object(result);
    text_printf(out, array_length(entries) == 0
                         ? "No instances waiting for finalization found\n"
                         : "Unreachable instances waiting for finalization\n#instances  class "
                           "name\n-----------------------\n");
    for (int32_t i = 0; i < array_length(entries); i++) {
        const Object *entry = array_load_ref(self, entries, i);
        text_printf(out, "%10d  ", object_load_int(self, entry, KNOWN_OFFSET(FinalizerEntry, instanceCount)));
        string_print(self, out, object_load_ref(self, entry, KNOWN_OFFSET(FinalizerEntry, className)));
        text_printf(out, "\n");
    }
}

/* ---- The JMX agent, through which JConsole and VisualVM connect */

/* Returns what the method does. It may throw. */
static Slot call_agent(Thread *self, const char *name, const char *descriptor)
{
    Argument module = {.l = roots_push(self, string_from_c(self, "jdk.management.agent"))};
    if (!error_pending(self))
        call_static_named(self, "jdk/internal/module/Modules", "loadModule",
                          "(Ljava/lang/String;)Ljava/lang/Module;", &module);
    return error_pending(self) ? NO_VALUE
                               : call_static_named(self, "jdk/internal/agent/Agent", name, descriptor, NULL);
}

static void agent_start_local(Thread *self, const char *const *values, Text *out)
{
    call_agent(self, "startLocalManagementAgent", "()V");
}

static void agent_status(Thread *self, const char *const *values, Text *out)
{
    Slot status = call_agent(self, "getManagementAgentStatus", "()Ljava/lang/String;");
    if (!error_pending(self))
        string_print(self, out, slot_object(status));
}

/* ---- Threads and classes */

static void thread_print(Thread *self, const char *const *values, Text *out)
{
    thread_dump(self, out, values[0] != NULL);
}

typedef VECTOR(const Class *) ClassList;

static void list_class(Class *klass, void *list)
{
    if (!class_is_array(klass) && klass->shape != SHAPE_PRIMITIVE)
        vector_push((ClassList *)list, klass);
}

static int by_loader_and_space(const void *a, const void *b)
{
    const ClassSpace *first = (*(const Class *const *)a)->space;
    const ClassSpace *second = (*(const Class *const *)b)->space;
    if (first->loader != second->loader)
        return (uintptr_t)first->loader < (uintptr_t)second->loader ? -1 : 1;
    return (first > second) - (first < second);
}

static void vm_classloader_stats(Thread *self, const char *const *values, Text *out)
{
    ClassList classes = {0};
    world_stop(self, "ClassLoaderStatsOperation");
    classes_each(list_class, &classes);
    qsort(classes.items, classes.count, sizeof(const Class *), by_loader_and_space);
    text_printf(out, "%8s %12s  %s\n", "Classes", "Bytes", "Loader");
    size_t count = 0;
    size_t bytes = 0;
    for (size_t i = 0; i < classes.count; i++) {
        const ClassSpace *space = classes.items[i]->space;
        bool is_last = i + 1 == classes.count;
        count++;
        if (is_last || classes.items[i + 1]->space != space)
            bytes += space->definitions.committed + space->state.committed;
        if (is_last || classes.items[i + 1]->space->loader != space->loader) {
            text_printf(out, "%8zu %12zu  ", count, bytes);
            loader_print(self, out, space->loader);
            text_printf(out, "\n");
            count = bytes = 0;
        }
    }
    world_resume(self);
    free(classes.items);
}

static void vm_metaspace(Thread *self, const char *const *values, Text *out)
{
    ClassCounts counts = class_counts();
    text_printf(out,
                "Metaspace       used %zuK, committed %zuK\nClasses         loaded %" PRIu64
                ", unloaded %" PRIu64 "\n",
                metaspace_used() / KIB, metaspace_committed() / KIB, counts.loaded, counts.unloaded);
}

static void vm_stringtable(Thread *self, const char *const *values, Text *out)
{
    InternStatistics table = intern_table_statistics();
    text_printf(out,
                "StringTable statistics:\nNumber of buckets       : %9zu\nNumber of entries       : %9zu\n"
                "Total footprint         : %9zu bytes\n",
                table.slots, table.entries, table.bytes);
}

/* ---- The VM */

static void vm_command_line(Thread *self, const char *const *values, Text *out)
{
    text_printf(out, "VM Arguments:\njvm_args: ");
    for (size_t i = 0; i < options.arguments.count; i++)
        text_printf(out, "%s ", options.arguments.items[i]);
    text_printf(out, "\njava_command: %s\njava_class_path (initial): %s\nLauncher Type: %s\n",
                or_else(options_property("sun.java.command"), "<unknown>"),
                or_else(options_property("java.class.path"), "<not set>"),
                or_else(options_property("sun.java.launcher"), "generic"));
}

static void vm_dynlibs(Thread *self, const char *const *values, Text *out)
{
    system_describe_mappings(out);
}

static void vm_print_flags(Thread *self, const char *const *values, Text *out)
{
    if (values[0] != NULL)
        flags_print_all(out);
    else
        flags_print_changed(out);
}

bool flag_change(const char *name, const char *value, FlagOrigin origin, Text *problem)
{
    Flag *flag = flag_find(name);
    if (flag != NULL && flag->type->kind == FLAG_BOOL && (strcmp(value, "0") == 0 || strcmp(value, "1") == 0))
        value = value[0] == '1' ? "true" : "false";
    if (flag == NULL)
        text_printf(problem, "flag %s does not exist\n", name);
    else if (!flag_is_manageable(flag))
        text_printf(problem, "only 'writeable' flags can be set\n");
    else if (!flag_set(flag, value, origin))
        text_printf(problem, "flag value must be a %s\n", flag->type->name);
    else
        return true;
    return false;
}

static void vm_set_flag(Thread *self, const char *const *values, Text *out)
{
    flag_change(values[0], values[1], ORIGIN_MANAGEMENT, out);
}

/* (output, what, decorators, output_options, disable, list) */
static void vm_log(Thread *self, const char *const *values, Text *out)
{
    if (values[5] != NULL) {
        log_print_configuration(out);
    } else if (values[4] != NULL) {
        log_configure("disable", out);
    } else if (values[0] == NULL && values[1] == NULL && values[2] == NULL) {
        log_print_help(out);
    } else {
        Text spec = {0};
        text_printf(&spec, "%s:%s:%s:%s", or_else(values[1], ""), or_else(values[0], ""),
                    or_else(values[2], ""), or_else(values[3], ""));
        if (!log_configure(text_chars(&spec), out))
            text_printf(out, "\n");
        text_release(&spec);
    }
}

/* (summary, detail, baseline, summary.diff, detail.diff, scale) */
static void vm_native_memory(Thread *self, const char *const *values, Text *out)
{
    if (options.NativeMemoryTracking == TRACKING_OFF) {
        text_printf(out, "Native memory tracking is not enabled\n");
    } else if (values[2] != NULL) {
        native_memory_set_baseline(self);
        text_printf(out, "Baseline taken\n");
    } else {
        native_memory_print(self, out, or_else(values[5], "KB"), values[3] != NULL || values[4] != NULL);
    }
}

static void print_bytes(Thread *self, Slot bytes, Text *out)
{
    if (!error_pending(self))
        text_append(out, array_data(slot_object(bytes)), (size_t)array_length(slot_object(bytes)));
}

void print_serialized_properties(Thread *self, const char *method, Text *out)
{
    print_bytes(self, call_static_named(self, "jdk/internal/vm/VMSupport", method, "()[B", NULL), out);
}

/* Only the library knows the virtual threads. */
static void thread_dump_to_file(Thread *self, const char *const *values, Text *out)
{
    const char *format = or_else(values[2], "plain");
    bool as_json = strcmp(format, "json") == 0;
    if (!JDK_HAS_VIRTUAL_THREADS || (!as_json && strcmp(format, "plain") != 0)) {
        text_printf(out, "%s\n",
                    JDK_HAS_VIRTUAL_THREADS ? "The format is plain or json." : "This needs JDK 21 or later.");
        return;
    }
    ROOT_SCOPE(self);
    Argument arguments[] = {{.l = roots_push(self, string_from_c(self, values[0]))},
                            {.i = values[1] != NULL}};
    if (!error_pending(self))
        print_bytes(self,
                    call_static_named(self, "jdk/internal/vm/ThreadDumper",
                                      as_json ? "dumpThreadsToJson" : "dumpThreads",
                                      "(Ljava/lang/String;Z)[B", arguments),
                    out);
}

static void vm_system_properties(Thread *self, const char *const *values, Text *out)
{
    print_serialized_properties(self, "serializePropertiesToByteArray", out);
}

static void vm_uptime(Thread *self, const char *const *values, Text *out)
{
    text_printf(out, "%.3f s\n", (double)heap_age_nanos() / NANOS_PER_SECOND);
}

static void vm_version(Thread *self, const char *const *values, Text *out)
{
    const Symbol *library = class_module_version(LOADED_CLASS(Object));
    text_printf(out, "%s version %s\nJDK %s\n", options_property("java.vm.name"),
                options_property("java.vm.version"), library == NULL ? "unknown" : library->text);
}

/* clang-format off */
#define NO_PARAMETERS {{0}}

const Command diagnostic_commands[] = {
    {"Compiler.codecache", "Prints the size and use of the code cache.", compiler_codecache, NO_PARAMETERS},
    {"Compiler.codelist", "Lists the machine code in the cache.", compiler_codelist, NO_PARAMETERS},
    {"Compiler.perfmap", "Writes /tmp/perf-PID.map, which names compiled methods for perf.", compiler_perfmap, NO_PARAMETERS},
    {"GC.class_histogram", "Counts the instances and bytes of each class.", gc_class_histogram, {
        {"-all", PARAMETER_SWITCH, "Do not collect first"},
        {"-parallel", PARAMETER_OPTION, "Accepted; one thread counts"}}},
    {"GC.finalizer_info", "Counts the objects that await finalization.", gc_finalizer_info, NO_PARAMETERS},
    {"GC.heap_dump", "Writes the heap to a file in the HPROF format.", gc_heap_dump, {
        {"filename", PARAMETER_REQUIRED, "The file to write"},
        {"-all", PARAMETER_SWITCH, "Do not collect first"},
        {"-gz", PARAMETER_OPTION, "Compress with gzip, at a level from 1 to 9"},
        {"-overwrite", PARAMETER_SWITCH, "Replace the file if it exists"}}},
    {"GC.heap_info", "Prints the size and use of each space.", gc_heap_info, NO_PARAMETERS},
    {"GC.run", "Runs a full collection.", gc_run, NO_PARAMETERS},
    {"GC.run_finalization", "Calls System.runFinalization().", gc_run_finalization, NO_PARAMETERS},
    {"ManagementAgent.start_local", "Starts the JMX agent for local tools.", agent_start_local, NO_PARAMETERS},
    {"ManagementAgent.status", "Prints the state of the JMX agent.", agent_status, NO_PARAMETERS},
    {"Thread.dump_to_file", "Writes every thread's stack to a file, virtual threads included.", thread_dump_to_file, {
        {"filepath", PARAMETER_REQUIRED, "The file to write"},
        {"-overwrite", PARAMETER_SWITCH, "Replace the file if it exists"},
        {"-format", PARAMETER_OPTION, "plain or json"}}},
    {"Thread.print", "Prints every thread with its stack and locks, and any deadlock.", thread_print, {
        {"-l", PARAMETER_SWITCH, "List the java.util.concurrent locks that each thread holds"},
        {"-e", PARAMETER_SWITCH, "Accepted; it adds nothing"}}},
    {"VM.classloader_stats", "Prints each loader's classes and Metaspace.", vm_classloader_stats, NO_PARAMETERS},
    {"VM.command_line", "Prints the command line that started the VM.", vm_command_line, NO_PARAMETERS},
    {"VM.dynlibs", "Prints the process's mappings.", vm_dynlibs, NO_PARAMETERS},
    {"VM.flags", "Prints the flags that were set or chosen.", vm_print_flags, {
        {"-all", PARAMETER_SWITCH, "Print every flag"}}},
    {"VM.log", "Lists or changes what -Xlog writes.", vm_log, {
        {"output", PARAMETER_OPTION, "stdout, stderr or a file"},
        {"what", PARAMETER_OPTION, "Tags and levels"},
        {"decorators", PARAMETER_OPTION, "What each line starts with"},
        {"output_options", PARAMETER_OPTION, "Options of a file"},
        {"disable", PARAMETER_SWITCH, "Turn all logging off"},
        {"list", PARAMETER_SWITCH, "Print the present outputs"}}},
    {"VM.metaspace", "Prints the size of the method area.", vm_metaspace, NO_PARAMETERS},
    {"VM.native_memory", "Prints where memory goes. It needs -XX:NativeMemoryTracking.", vm_native_memory, {
        {"summary", PARAMETER_SWITCH, "Print each category; this is the default"},
        {"detail", PARAMETER_SWITCH, "The same as summary"},
        {"baseline", PARAMETER_SWITCH, "Remember the present figures"},
        {"summary.diff", PARAMETER_SWITCH, "Compare with the baseline"},
        {"detail.diff", PARAMETER_SWITCH, "The same as summary.diff"},
        {"scale", PARAMETER_OPTION, "B, KB, MB or GB"}}},
    {"VM.set_flag", "Changes a writeable flag.", vm_set_flag, {
        {"flag name", PARAMETER_REQUIRED, "The flag"},
        {"string value", PARAMETER_REQUIRED, "Its new value"}}},
    {"VM.stringtable", "Prints the size of the intern table.", vm_stringtable, NO_PARAMETERS},
    {"VM.system_properties", "Prints the system properties.", vm_system_properties, NO_PARAMETERS},
    {"VM.uptime", "Prints how long the VM has run.", vm_uptime, NO_PARAMETERS},
    {"VM.version", "Prints the versions of the VM and the class library.", vm_version, NO_PARAMETERS},
    {"help", "Lists the commands, or explains one.", diagnostic_help, {
        {"command name", PARAMETER_OPTIONAL, "The command to explain"},
        {"-all", PARAMETER_SWITCH, "Describe every command"}}},
    {0},
};
/* clang-format on */
