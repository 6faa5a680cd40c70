/* natives/management/notifications.c: usage thresholds and the notifications of collections.
 *
 * Events are found with the world stopped, where no Java code can run, so they are queued for a daemon that
 * calls the listeners. The daemon starts when the first threshold or listener is set.
 *
 * Lock: LOCK_MANAGEMENT guards all the state here. */
#include "core/options.h"
#include "loader/anchors.h"
#include "natives/management/interface.h"
#include "natives/management/memory.h"
#include "runtime/boxing.h"
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/java_thread.h"
#include "runtime/strings.h"
#include "threads/blocking.h"
#include "threads/status.h"

#include <stdlib.h>

/* Large arrays and new classes fill their pools without a collection, so the daemon also looks this often. */
#define POLL_NANOS (50 * NANOS_PER_MILLI)

/* A listener that never returns must not make the queue grow for ever. */
#define MOST_QUEUED 4096

typedef struct Gauge {
    uint32_t sensor; /* The anchor of a sun.management.Sensor, or 0. */
    size_t high, low;
    bool exceeded;
} Gauge;

typedef enum EventKind { EVENT_EXCEEDED, EVENT_RECOVERED, EVENT_COLLECTED } EventKind;

typedef struct Event {
    EventKind kind;
    uint32_t sensor;
    PoolUsage usage;
    Collector collector;
    CollectorStatistics collection;
} Event;

typedef VECTOR(Event) Events;

static Gauge usage_gauges[POOL_COUNT], collection_gauges[POOL_COUNT];
static bool announced[COLLECTOR_COUNT];
static Events queue;
static bool daemon_started;
static Thread *notifier; /* NULL until the daemon runs. */

/* ---- Finding events */

static void enqueue(const Event *event)
{
    if (queue.count < MOST_QUEUED)
        vector_push(&queue, *event);
}

/* A usage threshold fires once each time it is crossed; a collection threshold `repeats` while exceeded. */
static void read_gauge(Gauge *gauge, PoolUsage usage, bool repeats)
{
    bool above = gauge->high != 0 && usage.used >= gauge->high;
    bool below = gauge->high == 0 || usage.used < gauge->low;
    if (gauge->sensor == 0 || (above ? gauge->exceeded && !repeats : !(below && gauge->exceeded)))
        return;
    gauge->exceeded = above;
    enqueue(
        &(Event){.kind = above ? EVENT_EXCEEDED : EVENT_RECOVERED, .sensor = gauge->sensor, .usage = usage});
}

/* Returns whether any usage threshold is set. */
static bool read_usage_gauges(void)
{
    bool watching = false;
    for (HeapPool pool = 0; pool < POOL_COUNT; pool++) {
        read_gauge(&usage_gauges[pool], heap_pool_usage(pool), false);
        watching |= usage_gauges[pool].high != 0;
    }
    return watching;
}

static void unlock_and_wake(Thread *self, bool needed)
{
    Thread *sleeper = needed ? notifier : NULL;
    lock_release(LOCK_MANAGEMENT);
    if (sleeper != NULL)
        thread_unpark(self, ref_decode(sleeper->object));
}

static void on_collection(Thread *self, Collector collector)
{
    Event event = {
        .kind = EVENT_COLLECTED, .collector = collector, .collection = heap_collector_statistics(collector)};
    lock_acquire(LOCK_MANAGEMENT);
    for (HeapPool pool = 0; pool < POOL_COUNT; pool++) {
        read_gauge(&usage_gauges[pool], event.collection.before[pool], false);
        read_gauge(&usage_gauges[pool], event.collection.after[pool], false);
        if (pool != POOL_OLD || collector == COLLECTOR_FULL)
            read_gauge(&collection_gauges[pool], event.collection.after[pool], true);
    }
    if (announced[collector])
        enqueue(&event);
    unlock_and_wake(self, queue.count > 0);
}

/* ---- Delivering them. These May GC. */

static void tell_sensor(Thread *self, const Event *event)
{
    Handle sensor = roots_push(self, anchor_get(vm->boot_space, event->sensor));
    if (event->kind == EVENT_RECOVERED) {
        call_virtual_named(self, "clear", "()V", (Argument[]){{.l = sensor}});
        return;
    }
    Handle usage = roots_push(self, memory_usage_new(self, event->usage));
    if (!error_pending(self))
        call_virtual_named(self, "trigger", "(ILjava/lang/management/MemoryUsage;)V",
                           (Argument[]){{.l = sensor}, {.i = 1}, {.l = usage}});
}

/* Each of these does nothing if an exception is already pending. */
static Handle push_array(Thread *self, const char *array_name, int32_t length)
{
    Class *array_class = error_pending(self) ? NULL : class_load_by_name(self, loader_boot(), array_name);
    return roots_push(self, array_class == NULL ? NULL : array_new(self, array_class, length));
}

static Handle push_string(Thread *self, const char *text)
{
    return roots_push(self, error_pending(self) ? NULL : string_from_c(self, text));
}

static Object *collection_info_new(Thread *self, Handle bean, const CollectorStatistics *collection)
{
    Slot builder = call_virtual_named(
        self, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;", (Argument[]){{.l = bean}});
    Handle builder_handle = roots_push(self, slot_object(builder));
    Handle before = push_array(self, "[Ljava/lang/management/MemoryUsage;", POOL_COUNT);
    Handle after = push_array(self, "[Ljava/lang/management/MemoryUsage;", POOL_COUNT);
    Handle attributes = push_array(self, "[Ljava/lang/Object;", 1);
    if (error_pending(self) || !memory_fill_usages(self, collection, before, after) ||
        !fill_element(self, attributes, 0,
                      box_value(self, TYPE_INT, slot_of_int((int32_t)options.ParallelGCThreads))))
        return NULL;

    Class *info_class = class_load_by_name(self, loader_boot(), "com/sun/management/GcInfo");
    Argument arguments[] = {{0},
                            {.l = builder_handle},
                            {.j = (int64_t)collection->count},
                            {.j = collection->start_nanos / NANOS_PER_MILLI},
                            {.j = collection->end_nanos / NANOS_PER_MILLI},
                            {.l = before},
                            {.l = after},
                            {.l = attributes}};
    return info_class == NULL
               ? NULL
               : instance_construct(
                     self, info_class,
                     "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
                     "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V",
                     arguments);
}

static void tell_collector(Thread *self, const Event *event)
{
    Handle bean = roots_push(self, memory_collector_bean(self, event->collector));
    Handle info = roots_push(self, collection_info_new(self, bean, &event->collection));
    Handle name = push_string(self, heap_collector_name(event->collector));
    Handle action =
        push_string(self, event->collector == COLLECTOR_YOUNG ? "end of minor GC" : "end of major GC");
    Handle cause = push_string(self, event->collection.cause);
    int64_t ended = clock_wall_nanos() - (heap_age_nanos() - event->collection.end_nanos);
    if (!error_pending(self))
        call_virtual_named(
            self, "createGCNotification",
            "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
            (Argument[]){{.l = bean},
                         {.j = ended / NANOS_PER_MILLI},
                         {.l = name},
                         {.l = action},
                         {.l = cause},
                         {.l = info}});
}

static void deliver(Thread *self, const Event *event)
{
    ROOT_SCOPE(self);
    if (event->kind == EVENT_COLLECTED)
        tell_collector(self, event);
    else
        tell_sensor(self, event);

    /* A listener's failure, or a full heap, costs only this notification. */
    error_clear(self);
}

static void run_notifier(Thread *self)
{
    for (;;) {
        lock_acquire(LOCK_MANAGEMENT);
        notifier = self;
        bool watching = read_usage_gauges();
        Events events = queue;
        queue = (Events){0};
        lock_release(LOCK_MANAGEMENT);

        for (size_t index = 0; index < events.count; index++)
            deliver(self, &events.items[index]);
        free(events.items);
        if (events.count == 0) {
            status_set_interrupted(self, self, false);
            thread_park(self, watching ? POLL_NANOS : WAIT_FOREVER);
        }
    }
}

/* Returns false with an exception pending. May GC. */
static bool start_notifier(Thread *self)
{
    if (exchange(&daemon_started, true))
        return true;
    heap_listen_to_collections(on_collection);
    if (java_thread_start_daemon(self, "Notification Thread", run_notifier))
        return true;
    store_release(&daemon_started, false);
    return false;
}

/* ---- Settings */

/* Returns NULL with an exception pending. */
static Gauge *find_gauge(Thread *self, jobject bean, ThresholdKind kind)
{
    HeapPool pool = memory_pool_of(self, bean);
    if (pool < POOL_COUNT)
        return kind <= THRESHOLD_USAGE_LOW ? &usage_gauges[pool] : &collection_gauges[pool];
    throw_new(self, ERROR_IllegalArgumentException, "Invalid memory pool");
    return NULL;
}

void management_set_sensor(JNIEnv *env, jobject pool, ThresholdKind kind, jobject sensor)
{
    ENTER_VM(env);
    Gauge *gauge = find_gauge(self, pool, kind);
    if (gauge == NULL)
        return;
    uint32_t anchor = anchor_add(self, vm->boot_space, handle_of_jobject(sensor));
    lock_acquire(LOCK_MANAGEMENT);
    gauge->sensor = anchor;
    lock_release(LOCK_MANAGEMENT);
}

/* Returns the threshold as it was. Zero turns it off. */
jlong management_set_threshold(JNIEnv *env, jobject pool, ThresholdKind kind, jlong bytes)
{
    ENTER_VM(env);
    Gauge *gauge = find_gauge(self, pool, kind);
    if (gauge == NULL || !start_notifier(self))
        return -1;
    size_t *threshold =
        kind == THRESHOLD_USAGE_HIGH || kind == THRESHOLD_COLLECTION_HIGH ? &gauge->high : &gauge->low;
    lock_acquire(LOCK_MANAGEMENT);
    jlong previous = (jlong)*threshold;
    *threshold = (size_t)bytes;
    read_usage_gauges();
    unlock_and_wake(self, true);
    return previous;
}

void management_notify_collections(JNIEnv *env, jobject bean, jboolean enabled)
{
    ENTER_VM(env);
    Collector collector = memory_collector_of(self, bean);
    if (collector == COLLECTOR_COUNT || !start_notifier(self))
        return;
    lock_acquire(LOCK_MANAGEMENT);
    announced[collector] = enabled;
    lock_release(LOCK_MANAGEMENT);
}
