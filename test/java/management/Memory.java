// The memory, pool, collector, class-loading and runtime beans.
// flags: -XX:+UseSerialGC -Xmx64m -Xmn16m -Dmarker=1
package management;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.management.RuntimeMXBean;
import java.util.Arrays;
import java.util.List;
import support.Show;

public class Memory {
    static final int MB = 1 << 20;
    static byte[] kept;

    static class LoadedLate {}

    static MemoryPoolMXBean pool(String name) {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals(name)).findAny().get();
    }

    static GarbageCollectorMXBean collector(String name) {
        return ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
            .filter(collector -> collector.getName().equals(name)).findAny().get();
    }

    static void describePools() {
        for (String name : List.of("Eden Space", "Survivor Space", "Tenured Gen", "Metaspace")) {
            MemoryPoolMXBean pool = pool(name);
            String[] managers = pool.getMemoryManagerNames();
            Arrays.sort(managers);
            Show.value(name, new Object[] {pool.getType(), managers, pool.isUsageThresholdSupported(),
                                           pool.isCollectionUsageThresholdSupported()});
        }
        Show.value("Metaspace has no limit", pool("Metaspace").getUsage().getMax());
        Show.value("nor a usage after collection", pool("Metaspace").getCollectionUsage());
        Show.value("Copy", collector("Copy").getMemoryPoolNames());
    }

    static void followAnArray() {
        MemoryPoolMXBean old = pool("Tenured Gen");
        GarbageCollectorMXBean full = collector("MarkSweepCompact");
        long count = full.getCollectionCount();
        kept = new byte[20 * MB];
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        Show.value("held", heap.getUsed() > 20 * MB && heap.getMax() <= 64 * MB && old.getCollectionUsage().getUsed() > 20 * MB);

        kept = null;
        System.gc();
        GcInfo last = full.getLastGcInfo();
        Show.value("counted", full.getCollectionCount() >= count + 2 && last.getId() == full.getCollectionCount());
        Show.value("freed", last.getMemoryUsageBeforeGc().get("Tenured Gen").getUsed()
                            - last.getMemoryUsageAfterGc().get("Tenured Gen").getUsed() > 19 * MB);
        Show.value("workers", last.get("GcThreadCount"));
        Show.value("peak", old.getPeakUsage().getUsed() > 20 * MB);
        old.resetPeakUsage();
        Show.value("peak after a reset", old.getPeakUsage().getUsed() > 20 * MB);
    }

    public static void main(String[] args) throws Exception {
        describePools();
        followAnArray();

        ClassLoadingMXBean loading = ManagementFactory.getClassLoadingMXBean();
        long loaded = loading.getTotalLoadedClassCount();
        new LoadedLate();
        Show.value("a class is counted", loading.getTotalLoadedClassCount() > loaded);

        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        Show.value("arguments", runtime.getInputArguments().contains("-Dmarker=1"));
        Show.value("process", runtime.getPid() == ProcessHandle.current().pid());
        Show.value("started in the past", runtime.getStartTime() <= System.currentTimeMillis() && runtime.getUptime() > 0);
    }
}

// expect: Eden Space: [Heap memory, [Copy, MarkSweepCompact], false, true]
// expect: Survivor Space: [Heap memory, [Copy, MarkSweepCompact], false, true]
// expect: Tenured Gen: [Heap memory, [MarkSweepCompact], true, true]
// expect: Metaspace: [Non-heap memory, [Metaspace Manager], true, false]
// expect: Metaspace has no limit: -1
// expect: nor a usage after collection: null
// expect: Copy: [Eden Space, Survivor Space]
// expect: held: true
// expect: counted: true
// expect: freed: true
// expect: workers: 1
// expect: peak: true
// expect: peak after a reset: false
// expect: a class is counted: true
// expect: arguments: true
// expect: process: true
// expect: started in the past: true
