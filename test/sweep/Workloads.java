// The programs that scripts/sweep times: java Workloads NAME THREADS SCALE prints operations per second.
// Each but `threads` shares a fixed amount of work among its threads.
import java.util.concurrent.CountDownLatch;
import java.util.function.IntConsumer;

public class Workloads {
    static final Object LOCK = new Object();
    static volatile Object sink;
    static long counter;

    /** Three in four calls find a text that is there, and the rest add one. */
    static void intern(int thread, int count) {
        char[] text = new char[4];
        for (int i = 0; i < count; i++) {
            int number = i % 4 == 0 ? thread << 24 | i : i % 1024;
            for (int k = 0; k < text.length; k++) text[k] = (char) (number >>> 8 * k & 0xff);
            if (new String(text).intern().length() != text.length) throw new AssertionError();
        }
    }

    static void findClasses(int count) {
        String[] names = {"java.lang.String", "java.util.HashMap", "java.lang.Thread", "java.util.List",
                          "java.io.File", "java.lang.Integer", "java.util.Set", "java.lang.Runnable"};
        try {
            for (int i = 0; i < count; i++) Class.forName(names[i % names.length], false, null);
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    static void allocate(int count) {
        Object[] recent = new Object[64];
        for (int i = 0; i < count; i++) recent[i % recent.length] = new int[4];
        sink = recent;
    }

    /** Most objects that are locked are short-lived and private; one entry in eight is into a shared one. */
    static void lock(int count) {
        for (int i = 0; i < count; i++) {
            Object lock = i % 8 == 0 ? LOCK : new Object();
            synchronized (lock) {
                if (lock == LOCK) counter++;
            }
        }
    }

    /** Times `count` threads that start, wait together through collections, are notified, and end. */
    static long liveThreads(int count) throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(count);
        long start = System.nanoTime();
        Thread[] threads = startAll(count, thread -> {
            synchronized (LOCK) {
                arrived.countDown();
                try {
                    while (counter == 0) LOCK.wait();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        });
        arrived.await();
        for (int i = 0; i < 3; i++) System.gc();
        synchronized (LOCK) {
            counter = 1;
            LOCK.notifyAll();
        }
        for (Thread thread : threads) thread.join();
        return System.nanoTime() - start;
    }

    static Thread[] startAll(int count, IntConsumer work) {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int index = i;
            threads[i] = new Thread(() -> work.accept(index));
            threads[i].setUncaughtExceptionHandler((thread, failure) -> {
                failure.printStackTrace();
                Runtime.getRuntime().halt(1);
            });
            threads[i].start();
        }
        return threads;
    }

    static long inParallel(int count, IntConsumer work) throws InterruptedException {
        long start = System.nanoTime();
        for (Thread thread : startAll(count, work)) thread.join();
        return System.nanoTime() - start;
    }

    public static void main(String[] args) throws InterruptedException {
        int threads = Integer.parseInt(args[1]);
        int each = Math.max(1, (int) (Double.parseDouble(args[2]) * 4_000_000 / threads));
        long nanos = switch (args[0]) {
            case "intern" -> inParallel(threads, thread -> intern(thread, each));
            case "classes" -> inParallel(threads, thread -> findClasses(each));
            case "allocation" -> inParallel(threads, thread -> allocate(each));
            case "monitors" -> inParallel(threads, thread -> lock(each));
            case "threads" -> liveThreads(threads);
            default -> throw new IllegalArgumentException("There is no workload " + args[0]);
        };
        long operations = args[0].equals("threads") ? threads : (long) each * threads;
        System.out.println(operations * 1e9 / nanos);
    }
}
