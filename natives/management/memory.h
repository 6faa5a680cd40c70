/* natives/management/memory.h: the Java beans that stand for the VM's pools and collectors. */
#pragma once

#include "gc/statistics.h"
#include "natives/jni_entry.h"

/* These return POOL_COUNT or COLLECTOR_COUNT for any other object. No GC. */
HeapPool memory_pool_of(Thread *self, jobject bean);
Collector memory_collector_of(Thread *self, jobject bean);

/* These return NULL with an exception pending, and May GC. */
Object *memory_collector_bean(Thread *self, Collector collector);
Object *memory_usage_new(Thread *self, PoolUsage usage);

/* Fills two MemoryUsage[], which have an element for each pool. Returns false with an exception pending.
 * May GC. */
bool memory_fill_usages(Thread *self, const CollectorStatistics *collection, Handle before, Handle after);
