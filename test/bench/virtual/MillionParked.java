// jdk: 21+
// Memory: a million virtual threads, each parked at a latch. With -Dreport it also prints the
// live heap for each thread, on standard error.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;

public class MillionParked {
    static final int THREADS = Integer.getInteger("threads", 1_000_000);

    static long liveBytes() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    public static void main(String[] args) throws Exception {
        boolean reports = System.getProperty("report") != null;
        long before = reports ? liveBytes() : 0;
        CountDownLatch go = new CountDownLatch(1);
        LongAdder sum = new LongAdder();
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int index = i;
            threads[i] = Thread.startVirtualThread(() -> {
                try {
                    go.await();
                    sum.add(index);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
        }
        for (Thread thread : threads) {
            while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        }
        if (reports) System.err.println((liveBytes() - before) / THREADS + " bytes for each thread");
        go.countDown();
        while (sum.sum() != (long) THREADS * (THREADS - 1) / 2) Thread.sleep(1);
        System.out.println("checksum " + sum);
    }
}
