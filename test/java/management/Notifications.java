// Listeners hear of collections and of crossed thresholds.
// flags: -XX:+UseSerialGC -Xmx128m -Xmn16m
package management;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryPoolMXBean;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;
import support.Show;

public class Notifications {
    static final int MB = 1 << 20;
    static byte[] kept;

    static BlockingQueue<Notification> listenTo(Object bean) {
        BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
        ((NotificationEmitter) bean).addNotificationListener((notification, unused) -> heard.add(notification), null, null);
        return heard;
    }

    static void showThreshold(Notification notification) {
        MemoryNotificationInfo info = MemoryNotificationInfo.from((CompositeData) notification.getUserData());
        Show.value(notification.getType(), new Object[] {info.getPoolName(), info.getCount(), info.getUsage().getUsed() > 30 * MB});
    }

    public static void main(String[] args) throws Exception {
        BlockingQueue<Notification> collections = listenTo(Memory.collector("MarkSweepCompact"));
        System.gc();
        GarbageCollectionNotificationInfo info =
            GarbageCollectionNotificationInfo.from((CompositeData) collections.take().getUserData());
        Show.value(info.getGcName(), new Object[] {info.getGcAction(), info.getGcCause(), info.getGcInfo().getId()});

        BlockingQueue<Notification> thresholds = listenTo(ManagementFactory.getMemoryMXBean());
        MemoryPoolMXBean old = Memory.pool("Tenured Gen");
        old.setUsageThreshold(30 * MB);
        kept = new byte[32 * MB];
        System.gc();
        showThreshold(thresholds.take());

        old.setCollectionUsageThreshold(30 * MB);
        System.gc();
        showThreshold(thresholds.take());
        Show.value("the usage threshold was crossed once", old.getUsageThresholdCount());
    }
}

// expect: MarkSweepCompact: [end of major GC, System.gc(), 1]
// expect: java.management.memory.threshold.exceeded: [Tenured Gen, 1, true]
// expect: java.management.memory.collection.threshold.exceeded: [Tenured Gen, 1, true]
// expect: the usage threshold was crossed once: 1
