package explore.support;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Loops that no schedule ends, and loops that only look like them. */
public class Livelocks {
    static final ReentrantLock first = new ReentrantLock(), second = new ReentrantLock();
    static final Object monitor = new Object();
    static volatile boolean done, busy;
    static volatile int turns;
    static boolean glimpse;

    static void together(Runnable a, Runnable b) throws InterruptedException {
        Thread other = new Thread(a);
        other.start();
        b.run();
        other.join();
    }

    static boolean isDone() {
        first.lock();
        try {
            return done;
        } finally {
            first.unlock();
        }
    }

    static void pollLock() {
        while (!isDone()) {}
    }

    static void pollMonitor() {
        while (!done) {
            synchronized (monitor) {
                busy = true;
                busy = false;
            }
        }
    }

    public static void twoPollALock() throws InterruptedException {
        together(Livelocks::pollLock, Livelocks::pollLock);
    }

    public static void twoPollAMonitor() throws InterruptedException {
        together(Livelocks::pollMonitor, Livelocks::pollMonitor);
    }

    public static void sleepsAndPolls() throws InterruptedException {
        while (!isDone()) Thread.sleep(10);
    }

    public static void parksAndPolls() {
        while (!isDone()) LockSupport.parkNanos(1000);
    }

    public static void waitsAndPolls() throws InterruptedException {
        synchronized (monitor) {
            while (!isDone()) monitor.wait(10);
        }
    }

    static void takeBoth(ReentrantLock a, ReentrantLock b) {
        for (boolean hasBoth = false; !hasBoth; Thread.yield()) {
            a.lock();
            hasBoth = b.tryLock();
            if (hasBoth) b.unlock();
            a.unlock();
        }
    }

    public static void backsOff() throws InterruptedException {
        for (turns = 0; turns < 3000; ) turns++;
        together(() -> takeBoth(first, second), () -> takeBoth(second, first));
    }

    public static void retriesACas() throws InterruptedException {
        AtomicInteger count = new AtomicInteger();
        Runnable add = () -> {
            while (count.updateAndGet(n -> n + 1) < 3000) {}
        };
        together(add, add);
    }

    public static void needsOneInterleaving() throws InterruptedException {
        together(Livelocks::pollMonitor, () -> {
            while (!(busy && !busy && busy && !busy && busy && !busy)) {}
            done = true;
        });
    }

    public static void needsARace() throws InterruptedException {
        together(() -> {
            while (!isDone()) {
                glimpse = true;
                glimpse = false;
            }
        }, () -> {
            while (!isDone()) if (glimpse) done = true;
        });
    }

    public static void countsBesideAPoller() throws InterruptedException {
        together(Livelocks::pollLock, () -> {
            for (int i = 0; i < 500; i++) isDone();
            done = true;
        });
    }

    public static void sleepsBesideAPoller() throws InterruptedException {
        together(Livelocks::pollMonitor, () -> {
            LockSupport.parkNanos(20_000_000);
            done = true;
        });
    }

    public static void hasADeadline() throws InterruptedException {
        long end = System.nanoTime() + 5_000_000_000L;
        while (!isDone() && System.nanoTime() < end) Thread.sleep(1);
    }

    public static void drawsLots() throws InterruptedException {
        while (!isDone() && ThreadLocalRandom.current().nextInt(5000) != 0) Thread.sleep(1);
    }

    public static void worksBesideATimer() throws InterruptedException {
        Thread timer = new Thread(Livelocks::parksAndPolls);
        timer.setDaemon(true);
        timer.start();
        Thread.sleep(5);
    }
}
