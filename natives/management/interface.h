/* natives/management/interface.h: the private interface through which the JDK's libmanagement and
 * libmanagement_ext reach the VM. The numbers and layouts are fixed by those libraries.
 *
 *     interface.c       the table of functions, and the counters and switches of the VM as a whole
 *     threads.c         ThreadMXBean, over census.c
 *     memory.c          the memory, pool and collector beans
 *     notifications.c   their thresholds and notifications
 *     flags.c           the flags of HotSpotDiagnosticMXBean
 *     commands.c        its heap dump, and DiagnosticCommandMBean */
#pragma once

#include "natives/jni_entry.h"

typedef enum ThresholdKind {
    THRESHOLD_USAGE_HIGH = 901,
    THRESHOLD_USAGE_LOW,
    THRESHOLD_COLLECTION_HIGH,
    THRESHOLD_COLLECTION_LOW,
} ThresholdKind;

typedef struct CollectionReport {
    jlong number, start_millis, end_millis;
    jobjectArray usage_before, usage_after; /* The caller's, with an element for each pool. */
    jint attribute_capacity;
    jvalue *attributes;
    jint attribute_count;
} CollectionReport;

typedef struct CollectorAttribute {
    const char *name;
    char type;
    const char *description;
} CollectorAttribute;

typedef struct FlagReport {
    jstring name;
    jvalue value;
    int type, origin;
    unsigned writable : 1, external : 1;
    void *reserved[2];
} FlagReport;

typedef struct CommandReport {
    const char *name, *description, *impact;
    const char *permission_class, *permission_name, *permission_action;
    int parameter_count;
    jboolean enabled;
} CommandReport;

typedef struct ParameterReport {
    const char *name, *description, *type, *default_value;
    jboolean mandatory, named, repeatable;
    int position;
} ParameterReport;

/* In the thread functions, an id of 0 means the current thread. */
jint management_thread_infos(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos);
jobjectArray management_dump_threads(JNIEnv *env, jlongArray ids, jboolean monitors, jboolean synchronizers,
                                     jint max_depth);
jobjectArray management_deadlocked_threads(JNIEnv *env, jboolean monitors_only);
jlong management_cpu_time(JNIEnv *env, jlong id, jboolean with_system);
void management_cpu_times(JNIEnv *env, jlongArray ids, jlongArray times, jboolean with_system);
jlong management_allocated_bytes(JNIEnv *env, jlong id);
void management_allocated_bytes_each(JNIEnv *env, jlongArray ids, jlongArray sizes);
jlong management_allocated_bytes_total(JNIEnv *env);

/* Here an id of 0 means every thread. Returns false if there is no such thread. May GC. */
bool management_reset_contention(Thread *self, int64_t id, bool counts, bool times);

/* A null manager or pool asks for them all. */
jobjectArray management_pools(JNIEnv *env, jobject manager);
jobjectArray management_managers(JNIEnv *env, jobject pool);
jobject management_memory_usage(JNIEnv *env, jboolean heap);
jobject management_pool_usage(JNIEnv *env, jobject pool);
jobject management_pool_peak(JNIEnv *env, jobject pool);
jobject management_pool_usage_after_collection(JNIEnv *env, jobject pool);
jint management_collector_attributes(JNIEnv *env, jobject collector, CollectorAttribute *attributes,
                                     jint count);
void management_last_collection(JNIEnv *env, jobject bean, CollectionReport *report);

void management_set_sensor(JNIEnv *env, jobject pool, ThresholdKind kind, jobject sensor);
jlong management_set_threshold(JNIEnv *env, jobject pool, ThresholdKind kind, jlong bytes);
void management_notify_collections(JNIEnv *env, jobject bean, jboolean enabled);

jint management_flag_count(void);
jobjectArray management_flag_names(JNIEnv *env);
jint management_flags(JNIEnv *env, jobjectArray names, FlagReport *reports, jint count);
void management_set_flag(JNIEnv *env, jstring name, jvalue value);

jint management_dump_heap(JNIEnv *env, jstring path, jboolean live_only);
jobjectArray management_command_names(JNIEnv *env);
void management_describe_commands(JNIEnv *env, jobjectArray names, CommandReport *reports);
void management_describe_parameters(JNIEnv *env, jstring name, ParameterReport *reports, jint count);
jstring management_run_command(JNIEnv *env, jstring line);
