package virtual;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import support.Show;
import support.Threads;
import virtual.support.Virtual;

/** Frames come back from the heap as they left, a few at a time, whatever was collected meanwhile. */
// jdk: 21+
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Xmx64m
public final class Switching {
    static double mixed(int depth, String text, long wide, float narrow) {
        int[] cell = {depth};
        if (depth == 0) {
            Thread.yield();
            System.gc();
            return 0.5;
        }
        double inner = mixed(depth - 1, text + "", wide + 1, narrow + 1);
        if (depth % 7 == 0) Thread.yield();
        return inner + cell[0] + text.length() + (wide >> 40) + narrow;
    }

    static List<Integer> returnsReferences(int depth) {
        Thread.yield();
        List<Integer> list = depth == 0 ? new ArrayList<>() : returnsReferences(depth - 1);
        list.add(depth);
        return list;
    }

    static void throwsFrom(int depth, int[] finallies) {
        try {
            if (depth > 0) throwsFrom(depth - 1, finallies);
            RuntimeException thrown = new IllegalStateException("from the bottom");
            Thread.yield();
            throw thrown;
        } finally {
            finallies[0]++;
            if (depth % 50 == 25) Thread.yield();
        }
    }

    /** Hot enough to be compiled. Each frame holds a reference and a long, and every ninth a monitor. */
    static long descends(int depth, int yields, Object kept) {
        if (depth == 0) {
            for (int i = 0; i < yields; i++) Thread.yield();
            if (yields == 2) System.gc();
            if (yields == 3) throw new IllegalStateException(new Throwable().getStackTrace().length + " frames");
            return 1L << 40;
        }
        int[] own = {depth};
        long below;
        if (depth % 9 == 0) {
            synchronized (own) {
                below = descends(depth - 1, yields, own);
                if (!Thread.holdsLock(own)) return -1;
            }
        } else {
            below = descends(depth - 1, yields, own);
        }
        if (yields != 0 && depth % 70 == 0) Thread.yield();
        return below + own[0] + (kept == null ? 0 : 1);
    }

    static void deepAndHot() {
        long sum = 0;
        for (int run = 0; run < 600; run++) sum += descends(500, run % 100 == 99 ? 2 : run % 2, null);
        Show.value("deep and hot", sum); // expect: deep and hot: 659707052115000
        Show.once("and thrown", () -> descends(500, 3, null)); // expect: and thrown: IllegalStateException: 507 frames
    }

    static int deepest;

    static void overflows(int depth) {
        deepest = depth;
        if (depth == 500) Thread.yield();
        overflows(depth + 1);
    }

    public static int yieldsAndAdds(int value) {
        Thread.yield();
        return value + 1;
    }

    static void dropsWhatItHeld() throws InterruptedException {
        Object[] holder = {new Object()};
        WeakReference<Object> weak = new WeakReference<>(holder[0]);
        Thread thread = Virtual.start(() -> {
            Object held = holder[0];
            holder[0] = null;
            LockSupport.park();
            held.hashCode();
            held = null;
            while (holder[0] == null) LockSupport.parkNanos(1_000_000);
        });
        Threads.awaitState(thread, Thread.State.WAITING);
        System.gc();
        Show.value("a parked frame keeps its object", weak.get() != null); // expect: a parked frame keeps its object: true
        LockSupport.unpark(thread);
        Threads.awaitState(thread, Thread.State.TIMED_WAITING);
        System.gc();
        Show.value("until it drops it", weak.get()); // expect: until it drops it: null
        holder[0] = weak;
        thread.join();
    }

    static void manyAtOnce() throws InterruptedException {
        int count = 10_000;
        CountDownLatch started = new CountDownLatch(count), go = new CountDownLatch(1);
        AtomicLong sum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            threads.add(Virtual.start(() -> {
                long[] own = {index};
                Thread self = Thread.currentThread();
                started.countDown();
                go.await();
                if (Thread.currentThread() == self) sum.addAndGet(own[0]);
            }));
        }
        started.await();
        Show.value("few platform threads", Thread.getAllStackTraces().size() < 20); // expect: few platform threads: true
        System.gc();
        go.countDown();
        for (Thread thread : threads) thread.join();
        Show.value("each kept its own", sum); // expect: each kept its own: 49995000
    }

    public static void main(String[] args) throws Exception {
        Virtual.run(Switching::deepAndHot);
        dropsWhatItHeld();
        manyAtOnce();
        Virtual.run(() -> {
            Show.value("locals of every type", mixed(300, "text", 1L << 40, 0)); // expect: locals of every type: 91500.5
            Show.value("references", returnsReferences(400).hashCode()); // expect: references: -1582416921
            int[] finallies = {0};
            Show.once("an exception", () -> { // expect: an exception: IllegalStateException: from the bottom
                throwsFrom(200, finallies);
                return null;
            });
            Show.value("finally blocks", finallies[0]); // expect: finally blocks: 201
            Show.thrown("endless recursion", () -> overflows(0)); // expect: endless recursion: StackOverflowError
            Show.value("after some depth", deepest > 1000); // expect: after some depth: true
            Show.hot("by reflection", () -> Switching.class.getMethod("yieldsAndAdds", int.class).invoke(null, 1));
            // expect: by reflection: 2
            MethodType type = MethodType.methodType(int.class, int.class);
            Show.once("by a handle", () -> MethodHandles.lookup().findStatic(Switching.class, "yieldsAndAdds", type).invoke(2));
            // expect: by a handle: 3
        });
    }
}
