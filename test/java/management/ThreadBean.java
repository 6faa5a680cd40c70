// ThreadMXBean: states, locks, deadlocks, contention, processor time and allocation.
package management;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.ReentrantLock;
import support.Show;
import support.Threads;

public class ThreadBean {
    static final ThreadMXBean BEAN = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    static byte[] kept;

    static class Outer {}

    static class Inner {}

    static Thread daemon(String name, Show.Action action) {
        Thread thread = new Thread(() -> Show.thrown(name, action), name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static ThreadInfo info(Thread thread) {
        return BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
    }

    static void describe(Thread thread) {
        ThreadInfo info = info(thread);
        Show.value(info.getThreadName(), new Object[] {info.getThreadState(), info.getLockInfo().getClassName(),
                                                       info.getLockOwnerName(), info.getLockedSynchronizers().length});
        for (MonitorInfo monitor : info.getLockedMonitors()) {
            Show.value("  holds " + monitor.getClassName(), monitor.getLockedStackFrame().getMethodName());
        }
    }

    static Object names(long[] ids) {
        return ids == null ? null : Arrays.stream(BEAN.getThreadInfo(ids)).map(ThreadInfo::getThreadName).sorted().toList();
    }

    static void enterBoth(Object first, CyclicBarrier barrier, Show.Action then) throws Throwable {
        synchronized (first) {
            barrier.await();
            then.run();
        }
    }

    static void enter(Object monitor) {
        synchronized (monitor) {
            kept = null;
        }
    }

    static void waitInside(Object monitor) throws InterruptedException {
        synchronized (monitor) {
            monitor.wait();
        }
    }

    static void waiting() throws InterruptedException {
        Thread waiter = daemon("waiter", () -> enterBoth(new Outer(), new CyclicBarrier(1), () -> waitInside(new Inner())));
        Threads.await(() -> info(waiter).getLockName() != null && info(waiter).getLockName().contains("Inner"));
        describe(waiter);
        Show.value("waits are counted", info(waiter).getWaitedCount() > 0);
        Show.value("and not yet timed", info(waiter).getWaitedTime());
        Show.value("frames", BEAN.getThreadInfo(waiter.getId(), 2).getStackTrace().length);
    }

    static void deadlocks() throws InterruptedException {
        Show.value("no deadlock", BEAN.findDeadlockedThreads());
        Object outer = new Outer(), inner = new Inner(), third = new Outer();
        CyclicBarrier monitors = new CyclicBarrier(2), mixed = new CyclicBarrier(2);
        Thread left = daemon("left", () -> enterBoth(outer, monitors, () -> enter(inner)));
        daemon("right", () -> enterBoth(inner, monitors, () -> enter(outer)));

        ReentrantLock lock = new ReentrantLock();
        Thread parked = daemon("parked", () -> enterBoth(third, mixed, lock::lock));
        Thread blocked = daemon("blocked", () -> {
            lock.lock();
            mixed.await();
            enter(third);
        });
        Threads.await(() -> BEAN.findDeadlockedThreads() != null && BEAN.findDeadlockedThreads().length == 4);
        Show.value("on monitors", names(BEAN.findMonitorDeadlockedThreads()));
        Show.value("on any lock", names(BEAN.findDeadlockedThreads()));
        describe(left);
        describe(parked);
        describe(blocked);
    }

    static void contention() throws InterruptedException {
        BEAN.setThreadContentionMonitoringEnabled(true);
        Object monitor = new Object();
        Thread thread;
        synchronized (monitor) {
            thread = Threads.start(() -> enter(monitor));
            Threads.await(() -> info(thread).getBlockedTime() > 0);
            Show.value("blocked", info(thread).getBlockedCount() > 0);
        }
        thread.join();
        Show.value("an ended thread", new Object[] {info(thread), BEAN.getThreadCpuTime(thread.getId()),
                                                    BEAN.getThreadAllocatedBytes(thread.getId())});
    }

    static void measures() {
        long[] self = {Thread.currentThread().getId()};
        long before = BEAN.getThreadAllocatedBytes(self)[0], time = BEAN.getCurrentThreadCpuTime();
        kept = new byte[3_000_000];
        Show.value("megabytes allocated", (BEAN.getCurrentThreadAllocatedBytes() - before) / 1_000_000);
        Show.value("processor time grows", time > 0 && BEAN.getThreadCpuTime(new long[] {self[0], self[0]})[1] >= time);
        Show.value("all threads", BEAN.dumpAllThreads(false, false).length == BEAN.getThreadCount());
    }

    public static void main(String[] args) throws Exception {
        waiting();
        deadlocks();
        contention();
        measures();
    }
}

// expect: waiter: [WAITING, management.ThreadBean$Inner, null, 0]
// expect:   holds management.ThreadBean$Outer: enterBoth
// expect: waits are counted: true
// expect: and not yet timed: -1
// expect: frames: 2
// expect: no deadlock: null
// expect: on monitors: [left, right]
// expect: on any lock: [blocked, left, parked, right]
// expect: left: [BLOCKED, management.ThreadBean$Inner, right, 0]
// expect:   holds management.ThreadBean$Outer: enterBoth
// expect: parked: [WAITING, java.util.concurrent.locks.ReentrantLock$NonfairSync, blocked, 0]
// expect:   holds management.ThreadBean$Outer: enterBoth
// expect: blocked: [BLOCKED, management.ThreadBean$Outer, parked, 1]
// expect: blocked: true
// expect: an ended thread: [null, -1, -1]
// expect: megabytes allocated: 3
// expect: processor time grows: true
// expect: all threads: true
