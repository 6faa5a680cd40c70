// No update is lost under any of Java's ways to exclude or order threads.
package concurrency;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import support.Show;
import support.Threads;

public class MutualExclusion {
    static final int THREADS = 4, STEPS = 20_000;
    static int plain;
    static volatile boolean wants0, wants1;
    static volatile int turn;

    static void repeat(Runnable step) throws InterruptedException {
        Threads.inParallel(THREADS, index -> {
            for (int i = 0; i < STEPS; i++) step.run();
        });
    }

    static void count(String label, Runnable step) throws InterruptedException {
        plain = 0;
        repeat(step);
        Show.value(label, plain);
    }

    static synchronized void increment() {
        plain++;
    }

    static void incrementUnder(Lock lock) {
        lock.lock();
        plain++;
        lock.unlock();
    }

    /** Peterson's lock works only if a volatile store is ordered before a later volatile load. */
    static void peterson(int self) {
        for (int i = 0; i < STEPS; i++) {
            if (self == 0) wants0 = true;
            else wants1 = true;
            turn = 1 - self;
            while ((self == 0 ? wants1 : wants0) && turn != self) Thread.yield();
            plain++;
            if (self == 0) wants0 = false;
            else wants1 = false;
        }
    }

    public static void main(String[] args) throws Exception {
        count("synchronized method", MutualExclusion::increment);
        Object monitor = new Object();
        count("synchronized block", () -> {
            synchronized (monitor) {
                synchronized (monitor) {
                    plain += monitor.hashCode() == System.identityHashCode(monitor) ? 1 : 0;
                }
            }
        });
        Lock reentrant = new ReentrantLock(), stamped = new StampedLock().asWriteLock();
        count("ReentrantLock", () -> incrementUnder(reentrant));
        count("StampedLock", () -> incrementUnder(stamped));
        Semaphore permit = new Semaphore(1);
        count("Semaphore", () -> {
            permit.acquireUninterruptibly();
            plain++;
            permit.release();
        });

        AtomicLongArray array = new AtomicLongArray(2);
        AtomicReference<Integer> reference = new AtomicReference<>(0);
        LongAdder adder = new LongAdder();
        ConcurrentHashMap<Long, Integer> map = new ConcurrentHashMap<>();
        repeat(() -> {
            map.merge(array.incrementAndGet(1) % 1000, 1, Integer::sum);
            reference.updateAndGet(value -> value + 1);
            adder.increment();
        });
        Show.value("atomics", new Object[] {array, reference, adder, map.values().stream().distinct().toList()});

        plain = 0;
        Threads.inParallel(2, MutualExclusion::peterson);
        Show.value("Peterson", plain);
    }
}

// expect: synchronized method: 80000
// expect: synchronized block: 80000
// expect: ReentrantLock: 80000
// expect: StampedLock: 80000
// expect: Semaphore: 80000
// expect: atomics: [[0, 80000], 80000, 80000, [80]]
// expect: Peterson: 40000
