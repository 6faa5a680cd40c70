/* natives/management/memory.c: MemoryMXBean, and the beans of the pools and their managers. */
#include "natives/management/memory.h"

#include "core/options.h"
#include "loader/anchors.h"
#include "natives/management/interface.h"
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/strings.h"

#define HELPER "sun/management/ManagementFactoryHelper"
#define COLLECTOR_EXTENSION "com/sun/management/internal/GarbageCollectorExtImpl"
#define UNSUPPORTED (-1)

/* The collectors are managers, and so are these. */
enum { MANAGER_METASPACE = COLLECTOR_COUNT, MANAGER_CODE, MANAGER_COUNT };

/* Anchors in the boot space, each set once. No boot image holds them, since they need a native library. */
static uint32_t pool_beans[POOL_COUNT], manager_beans[MANAGER_COUNT];

static bool manages(unsigned manager, HeapPool pool)
{
    if (pool >= HEAP_POOL_COUNT)
        return manager == (pool == POOL_CODE ? MANAGER_CODE : MANAGER_METASPACE);
    return manager == COLLECTOR_FULL || (manager == COLLECTOR_YOUNG && pool != POOL_OLD);
}

static Object *known_bean(const uint32_t *anchor)
{
    uint32_t index = load_acquire(anchor);
    return index == 0 ? NULL : anchor_get(vm->boot_space, index);
}

/* Returns the bean of the first thread to get here. May GC. */
static Object *keep_bean(Thread *self, uint32_t *anchor, Slot bean)
{
    uint32_t none = 0;
    uint32_t index =
        error_pending(self) ? 0 : anchor_add(self, vm->boot_space, roots_push(self, slot_object(bean)));
    if (index == 0)
        return NULL;
    compare_and_swap(anchor, &none, index);
    return known_bean(anchor);
}

static unsigned position_of(const uint32_t *anchors, unsigned count, jobject bean)
{
    unsigned position = 0;
    while (position < count && (bean == NULL || known_bean(&anchors[position]) != jobject_get(bean)))
        position++;
    return position;
}

HeapPool memory_pool_of(Thread *self, jobject bean)
{
    return position_of(pool_beans, POOL_COUNT, bean);
}

Collector memory_collector_of(Thread *self, jobject bean)
{
    return position_of(manager_beans, COLLECTOR_COUNT, bean);
}

static Object *pool_bean(Thread *self, unsigned pool)
{
    if (known_bean(&pool_beans[pool]) != NULL)
        return known_bean(&pool_beans[pool]);
    ROOT_SCOPE(self);

    /* A threshold on the usage of a young pool would be crossed by every cycle of allocation. */
    Argument arguments[] = {
        {.l = roots_push(self, string_from_c(self, heap_pool_name(pool)))},
        {.i = pool < HEAP_POOL_COUNT},
        {.j = pool >= POOL_OLD ? 0 : UNSUPPORTED},
        {.j = pool >= HEAP_POOL_COUNT ? UNSUPPORTED : 0},
    };
    if (error_pending(self))
        return NULL;
    return keep_bean(self, &pool_beans[pool],
                     call_static_named(self, HELPER, "createMemoryPool",
                                       "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;",
                                       arguments));
}

static Slot create_collector(Thread *self, Handle name)
{
    /* The richer bean exists only if the module jdk.management does. */
    bool extended = class_load_boot_or_null(self, COLLECTOR_EXTENSION) != NULL;
    if (error_pending(self))
        return NO_VALUE;
    return call_static_named(
        self, extended ? COLLECTOR_EXTENSION : HELPER, "createGarbageCollector",
        "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;",
        (Argument[]){{.l = name}, {.l = NULL_HANDLE}});
}

static Object *manager_bean(Thread *self, unsigned manager)
{
    if (known_bean(&manager_beans[manager]) != NULL)
        return known_bean(&manager_beans[manager]);
    ROOT_SCOPE(self);
    bool collects = manager < COLLECTOR_COUNT;
    const char *other_name = manager == MANAGER_CODE ? "CodeCacheManager" : "Metaspace Manager";
    Handle name = roots_push(self, string_from_c(self, collects ? heap_collector_name(manager) : other_name));
    if (error_pending(self))
        return NULL;
    return keep_bean(self, &manager_beans[manager],
                     collects
                         ? create_collector(self, name)
                         : call_static_named(self, HELPER, "createMemoryManager",
                                             "(Ljava/lang/String;)Ljava/lang/management/MemoryManagerMXBean;",
                                             (Argument[]){{.l = name}}));
}

Object *memory_collector_bean(Thread *self, Collector collector)
{
    return manager_bean(self, collector);
}

/* An array of the beans whose bits are set in `chosen`. */
static jobjectArray bean_array(Thread *self, const char *array_name, unsigned chosen,
                               Object *(*bean)(Thread *self, unsigned position))
{
    Class *array_class = class_load_by_name(self, loader_boot(), array_name);
    if (array_class == NULL)
        return NULL;
    Handle beans = roots_push(self, array_new(self, array_class, __builtin_popcount(chosen)));
    for (int32_t index = 0; chosen != 0 && !error_pending(self); index++, chosen &= chosen - 1)
        fill_element(self, beans, index, bean(self, (unsigned)__builtin_ctz(chosen)));
    return error_pending(self) ? NULL : jni_local(self, handle_get(beans));
}

jobjectArray management_pools(JNIEnv *env, jobject manager)
{
    ENTER_VM(env);
    unsigned chosen = 0;
    for (HeapPool pool = 0; pool < POOL_COUNT; pool++)
        chosen |= (manager == NULL || manages(position_of(manager_beans, MANAGER_COUNT, manager), pool))
                  << pool;
    return bean_array(self, "[Ljava/lang/management/MemoryPoolMXBean;", chosen, pool_bean);
}

jobjectArray management_managers(JNIEnv *env, jobject pool)
{
    ENTER_VM(env);
    unsigned chosen = 0;
    for (unsigned manager = 0; manager < MANAGER_COUNT; manager++)
        chosen |= (pool == NULL || manages(manager, memory_pool_of(self, pool))) << manager;
    return bean_array(self, "[Ljava/lang/management/MemoryManagerMXBean;", chosen, manager_bean);
}

/* An unlimited maximum, SIZE_MAX, is the -1 that means "undefined". */
Object *memory_usage_new(Thread *self, PoolUsage usage)
{
    Class *usage_class = class_load_by_name(self, loader_boot(), "java/lang/management/MemoryUsage");
    Argument arguments[] = {{0},
                            {.j = (int64_t)usage.initial},
                            {.j = (int64_t)usage.used},
                            {.j = (int64_t)usage.committed},
                            {.j = (int64_t)usage.maximum}};
    return usage_class == NULL ? NULL : instance_construct(self, usage_class, "(JJJJ)V", arguments);
}

static PoolUsage usage_outside_heap(void)
{
    PoolUsage classes = heap_pool_usage(POOL_METASPACE), code = heap_pool_usage(POOL_CODE);
    return (PoolUsage){0, classes.used + code.used, classes.committed + code.committed,
                       classes.maximum == SIZE_MAX ? SIZE_MAX : classes.maximum + code.maximum};
}

jobject management_memory_usage(JNIEnv *env, jboolean heap)
{
    ENTER_VM(env);
    if (!heap)
        return jni_local(self, memory_usage_new(self, usage_outside_heap()));
    PoolUsage usage = {.initial = options.InitialHeapSize, .used = heap_used()};
    usage.committed = MAX_OF(heap_committed(), usage.used);
    usage.maximum = MAX_OF(heap_reported_maximum(), usage.committed);
    return jni_local(self, memory_usage_new(self, usage));
}

static jobject report_pool(JNIEnv *env, jobject bean, PoolUsage (*measure)(HeapPool pool), HeapPool limit)
{
    ENTER_VM(env);
    HeapPool pool = memory_pool_of(self, bean);
    return pool >= limit ? NULL : jni_local(self, memory_usage_new(self, measure(pool)));
}

jobject management_pool_usage(JNIEnv *env, jobject pool)
{
    return report_pool(env, pool, heap_pool_usage, POOL_COUNT);
}

jobject management_pool_peak(JNIEnv *env, jobject pool)
{
    return report_pool(env, pool, heap_pool_peak, POOL_COUNT);
}

jobject management_pool_usage_after_collection(JNIEnv *env, jobject pool)
{
    return report_pool(env, pool, heap_pool_usage_after_collection, HEAP_POOL_COUNT);
}

jint management_collector_attributes(JNIEnv *env, jobject collector, CollectorAttribute *attributes,
                                     jint count)
{
    if (count < 1)
        return 0;
    attributes[0] = (CollectorAttribute){"GcThreadCount", 'I', "Number of GC threads"};
    return 1;
}

bool memory_fill_usages(Thread *self, const CollectorStatistics *collection, Handle before, Handle after)
{
    for (HeapPool pool = 0; pool < POOL_COUNT; pool++) {
        if (!fill_element(self, before, pool, memory_usage_new(self, collection->before[pool])) ||
            !fill_element(self, after, pool, memory_usage_new(self, collection->after[pool])))
            return false;
    }
    return true;
}

void management_last_collection(JNIEnv *env, jobject bean, CollectionReport *report)
{
    ENTER_VM(env);
    Collector collector = memory_collector_of(self, bean);
    report->number = 0;
    if (collector == COLLECTOR_COUNT)
        return;
    CollectorStatistics last = heap_collector_statistics(collector);
    if (last.count == 0 || !memory_fill_usages(self, &last, handle_of_jobject(report->usage_before),
                                               handle_of_jobject(report->usage_after)))
        return;
    report->number = (jlong)last.count;
    report->start_millis = last.start_nanos / NANOS_PER_MILLI;
    report->end_millis = last.end_nanos / NANOS_PER_MILLI;
    report->attribute_count = report->attribute_capacity > 0;
    if (report->attribute_capacity > 0)
        report->attributes[0].i = (jint)options.ParallelGCThreads;
}
