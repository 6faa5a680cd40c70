package races.support;

import static races.support.Together.run;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** One race for each way of reaching memory, and for each thing that only looks like an edge. Each has a location of its own. */
public final class Racy implements Cloneable {
    static long staticField;
    byte aligned, unaligned;
    int reflected, handled, mixed, cloned, twoLocks, readLocked, failedUpdate, acquireOnly, unfenced, moved, hot, readByMany;
    int seeded;

    static final class Plain {
        static int unused;
    }

    /** The second runs after the first, but nothing says so. */
    static void inTurn(Together.Task first, Together.Task second) throws InterruptedException {
        AtomicInteger turn = new AtomicInteger();
        run(() -> {
            first.run();
            turn.setOpaque(1);
        }, () -> {
            while (turn.getOpaque() == 0) Thread.onSpinWait();
            second.run();
        });
    }

    static void waysIn(Racy o) throws Exception {
        VarHandle handled = MethodHandles.lookup().findVarHandle(Racy.class, "handled", int.class);
        VarHandle mixed = MethodHandles.lookup().findVarHandle(Racy.class, "mixed", int.class);
        long[] longs = new long[9];
        short[] shorts = new short[9];
        float[] floats = new float[9];
        double[] doubles = new double[9];
        String[] strings = new String[9];
        inTurn(() -> staticField++, () -> staticField++);
        inTurn(() -> o.unaligned = 1, () -> o.aligned = o.unaligned);
        inTurn(() -> o.reflected = 1, () -> Racy.class.getDeclaredField("reflected").getInt(o));
        inTurn(() -> handled.set(o, 1), () -> handled.set(o, 2));
        inTurn(() -> o.mixed = 1, () -> mixed.getAndAdd(o, 1));
        inTurn(() -> o.cloned = 1, o::clone);
        inTurn(() -> longs[4] = 1, () -> System.arraycopy(longs, 3, new long[2], 0, 2));
        inTurn(() -> shorts[8] = 1, shorts::clone);
        inTurn(() -> Arrays.fill(floats, 1), () -> floats[2]++);
        inTurn(() -> Array.setDouble(doubles, 1, 1), () -> doubles[1]++);
        inTurn(() -> strings[0] = "", () -> Array.get(strings, 0));
    }

    static void useGlobalCounters() {
        new Random();
        new ThreadLocal<>();
        ThreadLocalRandom.current();
    }

    static void falseEdges(Racy o) throws Exception {
        inTurn(() -> {
            synchronized (new Object()) {
                o.twoLocks++;
            }
        }, () -> {
            synchronized (new Object()) {
                o.twoLocks++;
            }
        });
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
        inTurn(() -> {
            lock.readLock().lock();
            o.readLocked++;
        }, () -> {
            lock.readLock().lock();
            o.readLocked++;
        });
        inTurn(() -> {
            o.seeded = 1;
            useGlobalCounters();
        }, () -> {
            useGlobalCounters();
            o.seeded = 2;
        });
        AtomicInteger flag = new AtomicInteger();
        inTurn(() -> {
            o.failedUpdate = 1;
            flag.compareAndSet(5, 6);
        }, () -> o.failedUpdate += flag.get());
        inTurn(() -> {
            o.acquireOnly = 1;
            flag.compareAndExchangeAcquire(0, 1);
        }, () -> o.acquireOnly += flag.get());
        inTurn(() -> {
            o.unfenced = 1;
            VarHandle.releaseFence();
            flag.setOpaque(2);
            Plain.unused += Class.forName("java.util.Base64").getName().length() * 0;
        }, () -> {
            Class.forName("java.util.Base64");
            new Plain();
            if (flag.getOpaque() == 2) o.unfenced++;
        });
    }

    static void overTime() throws Exception {
        Racy o = new Racy();
        inTurn(() -> o.moved = 1, () -> {
            System.gc();
            o.moved = 2;
        });
        inTurn(() -> o.hot = 1, () -> {
            Racy own = new Racy();
            for (int i = 0; i <= 5000; i++) (i == 5000 ? o : own).hot++;
        });
        AtomicInteger readers = new AtomicInteger(), unordered = new AtomicInteger();
        Together.Task ordered = () -> readers.addAndGet(o.readByMany + 1);
        run(ordered, () -> unordered.setOpaque(o.readByMany + 1), ordered, ordered, () -> {
            while (readers.get() != 3 || unordered.getOpaque() == 0) Thread.yield();
            o.readByMany = 1;
        });
    }

    public static void main(String[] args) throws Exception {
        waysIn(new Racy());
        falseEdges(new Racy());
        overTime();
    }
}
