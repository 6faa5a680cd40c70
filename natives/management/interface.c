/* natives/management/interface.c: JVM_GetManagement, and the attributes of the VM as a whole. */
#include "natives/management/interface.h"

#include "core/log.h"
#include "loader/loader.h"
#include "natives/management/memory.h"
#include "runtime/compiler/compiler.h"
#include "runtime/java_thread.h"
#include "threads/status.h"

#include <unistd.h>

#define INTERFACE_VERSION_3 0x20030000
#define INTERFACE_VERSION_4 0x20040000

/* The one that the library asked for. */
static jint interface_version;
#define UNAVAILABLE (-1)

typedef enum Counter {
    CLASSES_LOADED = 1,
    CLASSES_UNLOADED,
    THREADS_STARTED,
    THREADS_LIVE,
    THREADS_PEAK,
    THREADS_DAEMON,
    START_TIME,
    COMPILATION_TIME,
    COLLECTION_TIME,
    COLLECTION_COUNT,
    UPTIME,
    CLASS_BYTES_LOADED = 101,
    CLASS_BYTES_UNLOADED,
    FLAG_COUNT = 104,
    INTERNAL_THREAD_COUNT = 109,
    PROCESS_ID = 201,
    PHYSICAL_MEMORY,
    COLLECTOR_ATTRIBUTE_COUNT = 401,
} Counter;

typedef enum Switch {
    VERBOSE_GC = 21,
    VERBOSE_CLASS,
    CONTENTION_MONITORING,
    CPU_TIME_MEASUREMENT,
    ALLOCATION_MEASUREMENT,
} Switch;

typedef enum Statistic {
    PEAK_THREAD_COUNT = 801,
    CONTENTION_COUNT,
    CONTENTION_TIME,
    CONTENTION_COUNT_AND_TIME,
    PEAK_POOL_USAGE,
} Statistic;

typedef struct Abilities {
    unsigned low_memory_detection : 1, compilation_time : 1, contention : 1, own_cpu_time : 1;
    unsigned other_cpu_time : 1, monitor_usage : 1, synchronizer_usage : 1, allocated_memory : 1;
    unsigned diagnostic_commands : 1;
} Abilities;

/* Both are always measured. The library asks these, and then hides the figures itself. */
static bool cpu_time_shown = true, allocation_shown = true;

static jint get_version(JNIEnv *env)
{
    return interface_version;
}

static jint get_abilities(JNIEnv *env, Abilities *abilities)
{
    *abilities = (Abilities){.low_memory_detection = 1,
                             .compilation_time = 1,
                             .contention = 1,
                             .own_cpu_time = 1,
                             .other_cpu_time = 1,
                             .monitor_usage = 1,
                             .synchronizer_usage = 1,
                             .allocated_memory = 1,
                             .diagnostic_commands = 1};
    return 0;
}

/* Worked out once, so that it stays the same if the clock is set. */
static int64_t start_time_millis(void)
{
    static int64_t start;
    int64_t known = 0, estimate = (clock_wall_nanos() - heap_age_nanos()) / NANOS_PER_MILLI;
    return compare_and_swap(&start, &known, estimate) ? estimate : known;
}

static jlong collector_counter(Thread *self, jobject bean, Counter counter)
{
    Collector collector = memory_collector_of(self, bean);
    if (collector == COLLECTOR_COUNT)
        return UNAVAILABLE;
    if (counter == COLLECTOR_ATTRIBUTE_COUNT)
        return 1;
    CollectorStatistics statistics = heap_collector_statistics(collector);
    return counter == COLLECTION_COUNT ? (jlong)statistics.count : statistics.total_nanos / NANOS_PER_MILLI;
}

static jlong get_counter(JNIEnv *env, jobject bean, Counter counter)
{
    ENTER_VM(env);
    switch (counter) {
    case CLASSES_LOADED:
        return (jlong)class_counts().loaded;
    case CLASSES_UNLOADED:
        return (jlong)class_counts().unloaded;
    case CLASS_BYTES_LOADED:
        return (jlong)class_counts().loaded_bytes;
    case CLASS_BYTES_UNLOADED:
        return (jlong)class_counts().unloaded_bytes;
    case THREADS_STARTED:
        return java_threads_counts().started;
    case THREADS_LIVE:
        return java_threads_counts().live;
    case THREADS_PEAK:
        return java_threads_counts().peak;
    case THREADS_DAEMON:
        return java_threads_counts().daemons;
    case INTERNAL_THREAD_COUNT:
        return 0;
    case START_TIME:
        return start_time_millis();
    case COMPILATION_TIME:
        return (jlong)compiler_totals().nanos / NANOS_PER_MILLI;
    case UPTIME:
        return heap_age_nanos() / NANOS_PER_MILLI;
    case COLLECTION_TIME:
    case COLLECTION_COUNT:
    case COLLECTOR_ATTRIBUTE_COUNT:
        return collector_counter(self, bean, counter);
    case FLAG_COUNT:
        return management_flag_count();
    case PROCESS_ID:
        return getpid();
    case PHYSICAL_MEMORY:
        return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    default:
        return UNAVAILABLE;
    }
}

/* Returns how many were available. */
static jint get_counters(JNIEnv *env, jobject bean, const Counter *counters, jint count, jlong *values)
{
    jint available = 0;
    for (jint index = 0; index < count; index++) {
        values[index] = get_counter(env, bean, counters[index]);
        available += values[index] != UNAVAILABLE;
    }
    return available;
}

static jboolean get_switch(JNIEnv *env, Switch which)
{
    switch (which) {
    case VERBOSE_GC:
        return log_enabled(LOG_GC, LEVEL_INFO);
    case VERBOSE_CLASS:
        return log_enabled(LOG_CLASS_LOAD, LEVEL_INFO);
    case CONTENTION_MONITORING:
        return threads_contention_is_timed();
    case CPU_TIME_MEASUREMENT:
        return load_relaxed(&cpu_time_shown);
    case ALLOCATION_MEASUREMENT:
        return load_relaxed(&allocation_shown);
    default:
        return false;
    }
}

static void set_log(const char *spec)
{
    Text problem = {0};
    vm_check(log_configure(spec, &problem));
}

/* Returns the setting as it was. */
static jboolean set_switch(JNIEnv *env, Switch which, jboolean on)
{
    jboolean was_on = get_switch(env, which);
    ENTER_VM(env);
    if (which == VERBOSE_GC)
        set_log(on ? "gc=info" : "gc=off");
    else if (which == VERBOSE_CLASS)
        set_log(on ? "class+load=info,class+unload=info" : "class+load=off,class+unload=off");
    else if (which == CONTENTION_MONITORING)
        threads_time_contention(on);
    else if (which == CPU_TIME_MEASUREMENT)
        store_relaxed(&cpu_time_shown, on);
    else if (which == ALLOCATION_MEASUREMENT)
        store_relaxed(&allocation_shown, on);
    return was_on;
}

static jboolean reset_statistic(JNIEnv *env, jvalue subject, Statistic statistic)
{
    ENTER_VM(env);
    switch (statistic) {
    case PEAK_THREAD_COUNT:
        java_threads_reset_peak();
        return true;
    case CONTENTION_COUNT:
    case CONTENTION_TIME:
    case CONTENTION_COUNT_AND_TIME:
        return management_reset_contention(self, subject.j, statistic != CONTENTION_TIME,
                                           statistic != CONTENTION_COUNT);
    case PEAK_POOL_USAGE: {
        HeapPool pool = memory_pool_of(self, subject.l);
        if (pool < POOL_COUNT)
            heap_pool_reset_peak(pool);
        return pool < POOL_COUNT;
    }
    default:
        return false;
    }
}

static jobjectArray monitor_deadlocked_threads(JNIEnv *env)
{
    return management_deadlocked_threads(env, true);
}

static jlong total_cpu_time(JNIEnv *env, jlong id)
{
    return management_cpu_time(env, id, true);
}

/* The collector's workers are not reported, and every other thread is a Java thread. */
static jint internal_thread_times(JNIEnv *env, jobjectArray names, jlongArray times)
{
    return 0;
}

/* The set of commands never changes, so there is nothing to tell. */
static void notify_command_changes(JNIEnv *env, jboolean enabled)
{
}

static const void *const functions[] = {
    [2] = get_version,
    [3] = get_abilities,
    [4] = management_thread_infos,
    [5] = management_pools,
    [6] = management_managers,
    [7] = management_pool_usage,
    [8] = management_pool_peak,
    [9] = management_allocated_bytes,
    [10] = management_allocated_bytes_each,
    [11] = management_memory_usage,
    [12] = get_counter,
    [13] = get_switch,
    [14] = set_switch,
    [15] = get_counters,
    [16] = monitor_deadlocked_threads,
    [17] = total_cpu_time,
    [18] = management_flag_names,
    [19] = management_flags,
    [20] = internal_thread_times,
    [21] = reset_statistic,
    [22] = management_set_sensor,
    [23] = management_set_threshold,
    [24] = management_pool_usage_after_collection,
    [25] = management_collector_attributes,
    [26] = management_last_collection,
    [27] = management_cpu_time,
    [28] = management_cpu_times,
    [29] = management_dump_heap,
    [30] = management_deadlocked_threads,
    [31] = management_set_flag,
    [32] = management_allocated_bytes_total,
    [33] = management_dump_threads,
    [34] = management_notify_collections,
    [35] = management_command_names,
    [36] = management_describe_commands,
    [37] = management_describe_parameters,
    [38] = management_run_command,
    [39] = notify_command_changes,
};

/* Version 4 has one more place at this index, for a function that was added to version 3 further down. */
#define INSERTED_IN_VERSION_4 9

JNIEXPORT const void *JVM_GetManagement(jint version)
{
    static const void *shifted[COUNT_OF(functions) + 1];
    if (version != INTERFACE_VERSION_3 && version != INTERFACE_VERSION_4)
        return NULL;
    interface_version = version;
    if (version == INTERFACE_VERSION_3)
        return functions;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        shifted[i + (i >= INSERTED_IN_VERSION_4)] = functions[i];
    shifted[INSERTED_IN_VERSION_4] = management_allocated_bytes_total;
    return shifted;
}
