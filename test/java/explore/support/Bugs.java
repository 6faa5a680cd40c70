package explore.support;

import java.util.concurrent.locks.ReentrantLock;

/** Small programs for the explorer, each a method for -Xexplore:method. */
public final class Bugs {
    static int count;
    static volatile int x, y;

    static void together(Runnable... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        for (int i = 0; i < tasks.length; i++) threads[i] = new Thread(tasks[i], "worker \"" + i + "\"");
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }

    public static void lostUpdate() throws InterruptedException {
        together(() -> count++, () -> count++, () -> x++);
        if (count != 2) throw new AssertionError("count is " + count);
    }

    public static void lockedUpdate() throws InterruptedException {
        ReentrantLock lock = new ReentrantLock();
        Runnable add = () -> {
            lock.lock();
            count++;
            lock.unlock();
        };
        together(add, add);
        if (count != 2) throw new AssertionError("count is " + count);
    }

    static void nested(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {
                x++;
            }
        }
    }

    public static void deadlock() throws InterruptedException {
        Object one = new int[0], other = new long[0];
        together(() -> nested(one, other), () -> nested(other, one));
    }

    /** Only holding every writer between its two writes shows it. */
    public static void oneInAHundred() throws InterruptedException {
        Runnable[] tasks = new Runnable[100];
        java.util.Arrays.fill(tasks, (Runnable) () -> {
            x = 1;
            y = 1;
        });
        tasks[99] = () -> {
            if (x > y) throw new IllegalStateException("half written");
        };
        together(tasks);
    }

    public static void storeBuffering() throws InterruptedException {
        int[] seen = new int[2];
        together(() -> {
            x = 1;
            seen[0] = y;
        }, () -> {
            y = 1;
            seen[1] = x;
        });
        System.out.println(seen[0] + " " + seen[1]);
    }

    public static void main(String[] args) throws InterruptedException {
        lostUpdate();
    }
}
