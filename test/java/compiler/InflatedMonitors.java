// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

/** Machine code takes and frees monitors that have been inflated, and wakes the threads that queue for them. */
public class InflatedMonitors {
    static final Object OUTER = new Object(), INNER = new Object();
    static long count;

    static void add() {
        synchronized (OUTER) {
            synchronized (INNER) {
                synchronized (OUTER) { // Recursive, but not the newest lock.
                    count++;
                }
            }
            count++;
        }
    }

    static void holdUntilQueued(Thread entrant) {
        synchronized (OUTER) {
            if (entrant == null) return;
            entrant.start();
            while (entrant.getState() != Thread.State.BLOCKED) Thread.yield();
        }
    }

    /** A monitor stays inflated for as long as a thread waits on it. */
    static void inflate(Object monitor) {
        Thread waiter = new Thread(() -> {
            synchronized (monitor) {
                try {
                    while (true) monitor.wait();
                } catch (InterruptedException unexpected) {
                    throw new AssertionError(unexpected);
                }
            }
        });
        waiter.setDaemon(true);
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING) Thread.yield();
    }

    public static void main(String[] args) throws InterruptedException {
        inflate(OUTER);
        inflate(INNER);
        for (int i = 0; i < 1000; i++) add();
        System.out.println(count + " " + Thread.holdsLock(OUTER) + " " + Thread.holdsLock(INNER)); // expect: 2000 false false

        for (int i = 0; i < 1000; i++) {
            Thread entrant = i % 50 == 0 ? new Thread(InflatedMonitors::add) : null;
            holdUntilQueued(entrant);
            if (entrant != null) entrant.join();
        }
        System.out.println(count); // expect: 2040

        Thread[] rivals = new Thread[4];
        for (int t = 0; t < rivals.length; t++) {
            rivals[t] = new Thread(() -> {
                for (int i = 0; i < 20_000; i++) add();
            });
            rivals[t].start();
        }
        for (Thread rival : rivals) rival.join();
        System.out.println(count); // expect: 162040
    }
}
