// Threads that need a class wait for the one thread that initialises it, and share its failure.
package concurrency;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import support.Show;
import support.Threads;

public class RacingInitialisers {
    static final int THREADS = 4;
    static final AtomicInteger ARRIVED = new AtomicInteger(), RUNS = new AtomicInteger();

    /** Holds an initialiser open until every thread wants its class, and collects meanwhile. */
    static int linger(int result) {
        RUNS.incrementAndGet();
        while (ARRIVED.get() < THREADS) Thread.yield();
        System.gc();
        return result;
    }

    static class Slow {
        static int value = linger(42);
    }

    static class Failing {
        static int value = 1 / linger(0);
    }

    static void race(String label, Show.Code use) throws InterruptedException {
        ARRIVED.set(0);
        RUNS.set(0);
        Map<String, Integer> outcomes = new ConcurrentSkipListMap<>();
        Threads.inParallel(THREADS, index -> {
            ARRIVED.incrementAndGet();
            try {
                outcomes.merge(use.run().toString(), 1, Integer::sum);
            } catch (Throwable thrown) {
                outcomes.merge(thrown.getClass().getSimpleName(), 1, Integer::sum);
            }
        });
        Show.value(label, outcomes + " after " + RUNS + " run");
    }

    public static void main(String[] args) throws Exception {
        race("slow", () -> Slow.value);
        race("failing", () -> Failing.value);
    }
}

// expect: slow: {42=4} after 1 run
// expect: failing: {ExceptionInInitializerError=1, NoClassDefFoundError=3} after 1 run
