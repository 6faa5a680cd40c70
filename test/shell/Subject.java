import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** The program that monitoring.sh watches. It has a deadlock, a waiter, and objects with known values. */
public class Subject {
    static class Base {
        long big = Long.MIN_VALUE + 1;
    }

    static class Item extends Base {
        boolean flag = true;
        byte small = -2;
        char letter = '\u20ac';
        short middle = -300;
        float half = 0.5f;
        double huge = 1e300;
        int number;
        Item next;
    }

    static class OnStack {}

    static Item items;
    static int[] numbers = new int[1_000_000];
    static Object[] mixed = {"text", null, int.class, new double[] {2.5}};

    static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void meet(CountDownLatch both) {
        both.countDown();
        while (both.getCount() > 0) {
            Thread.yield();
        }
    }

    static synchronized void waitForGood(Object monitor) {
        synchronized (monitor) {
            try {
                monitor.wait();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static void exhaustHeap() {
        List<long[]> hoard = new ArrayList<>();
        try {
            while (true) {
                hoard.add(new long[10_000]);
            }
        } catch (OutOfMemoryError e) {
            hoard.clear();
            System.out.println("survived");
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 1; i <= 1234; i++) {
            Item item = new Item();
            item.number = i;
            item.next = items;
            items = item;
        }
        numbers[999_999] = 77;
        OnStack onStack = new OnStack();
        if (args.length > 0) {
            exhaustHeap();
            exhaustHeap();
            return;
        }

        Object monitor = new StringBuilder();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        start("one", () -> {
            synchronized (monitor) {
                meet(both);
                lock.lock();
            }
        });
        Thread two = start("two", () -> {
            lock.lock();
            meet(both);
            synchronized (monitor) {
                lock.unlock();
            }
        });
        Thread waiter = start("waiter", () -> waitForGood(new int[0]));
        while (!lock.hasQueuedThreads() || two.getState() != Thread.State.BLOCKED
                || waiter.getState() != Thread.State.WAITING) {
            Thread.sleep(5);
        }
        java.nio.ByteBuffer direct = java.nio.ByteBuffer.allocateDirect(5 << 20);
        System.out.println("ready");
        System.in.read();
        java.lang.ref.Reference.reachabilityFence(List.of(onStack, direct));
    }
}
