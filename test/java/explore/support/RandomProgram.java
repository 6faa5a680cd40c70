package explore.support;

import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;

/**
 * A small concurrent program made from a seed, which prints all that its threads saw and what they left.
 * Takes the seed, the number of threads beside main, and the actions of each. It cannot deadlock.
 */
public final class RandomProgram {
    static final AtomicIntegerArray atomics = new AtomicIntegerArray(2);
    static final Object[] locks = {new Object(), new Object()};
    static final int[] guarded = new int[2];
    static int plain;
    static volatile int[] published = {0};
    static Thread main;

    private RandomProgram() { }

    static int act(int action, int which, int value) throws InterruptedException {
        switch (action) {
            case 0: return atomics.get(which);
            case 1: atomics.set(which, value); return 0;
            case 2: return atomics.compareAndSet(which, 0, value) ? 1 : 0;
            case 3: return plain;
            case 4: plain = value; return 0;
            case 5: synchronized (locks[which]) { return guarded[which] = guarded[which] * 3 + value; }
            case 6: synchronized (locks[0]) { synchronized (locks[1]) { return guarded[0] += guarded[1]++; } }
            case 7: synchronized (locks[0]) { locks[0].wait(100); return guarded[0]; }
            case 8: synchronized (locks[0]) { locks[0].notify(); return guarded[0]++; }
            case 9: published = new int[] {value}; return 0;
            case 10: return published[0];
            case 11: LockSupport.unpark(main); return atomics.getAndIncrement(which);
            default: LockSupport.parkNanos(200_000_000); return atomics.get(which);
        }
    }

    static Runnable script(Random random, int length, int[] seen, int thread) {
        // A few kinds of action for each program make its threads meet more often.
        int[][] steps = new int[length][];
        for (int i = 0; i < length; i++) steps[i] = new int[] {kinds[random.nextInt(kinds.length)], random.nextInt(2), 1 + random.nextInt(2)};
        return () -> {
            try {
                for (int[] step : steps) seen[thread] = seen[thread] * 31 + act(step[0], step[1], step[2]);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        };
    }

    static int[] kinds;

    public static void main(String[] args) throws InterruptedException {
        Random random = new Random(Long.parseLong(args[0]) * 7919);
        int[][] families = {{0, 1, 2}, {3, 4}, {5, 6}, {7, 8, 5}, {9, 10}, {11, 12}};
        int[] one = families[random.nextInt(families.length)], other = families[random.nextInt(families.length)];
        kinds = java.util.Arrays.copyOf(one, one.length + other.length);
        System.arraycopy(other, 0, kinds, one.length, other.length);

        main = Thread.currentThread();
        Thread[] threads = new Thread[Integer.parseInt(args[1])];
        int length = Integer.parseInt(args[2]);
        int[] seen = new int[threads.length + 1];
        for (int i = 0; i < threads.length; i++) threads[i] = new Thread(script(random, length, seen, i));
        Runnable own = script(random, length, seen, threads.length);
        for (Thread thread : threads) thread.start();
        own.run();
        for (Thread thread : threads) thread.join();

        int result = ((plain * 31 + guarded[0]) * 31 + guarded[1]) * 31 + published[0];
        for (int value : seen) result = result * 1009 + value;
        System.out.println((result * 31 + atomics.get(0)) * 31 + atomics.get(1));
    }
}
