package support;

import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/** Starts and waits for threads. Nothing here has a deadline: the test runner ends a test that hangs. */
public final class Threads {
    private Threads() {}

    public static Thread start(Show.Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Throwable thrown) {
                thrown.printStackTrace(System.out);
            }
        });
        thread.start();
        return thread;
    }

    /** Runs the work in that many threads, giving each its index, and waits for them all. */
    public static void inParallel(int count, IntConsumer work) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            threads[i] = start(() -> work.accept(index));
        }
        for (Thread thread : threads) thread.join();
    }

    public static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) Thread.sleep(1);
    }

    public static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
        await(() -> thread.getState() == state);
    }
}
