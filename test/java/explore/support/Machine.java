package explore.support;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

/** Programs for test/shell/explore_machine.sh, which picks one by method=. */
public class Machine {
    static int x, y, runs;
    static boolean flag;
    static volatile int shared;
    static Frozen published;

    interface Action {
        void run() throws Exception;
    }

    static Thread start(Action action) {
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        thread.start();
        return thread;
    }

    static void both(Action first, Action second) throws Exception {
        Thread other = start(first);
        second.run();
        other.join();
    }

    static void check(boolean condition) {
        if (!condition) throw new AssertionError();
    }

    static void loseUpdate() throws Exception {
        both(() -> x++, () -> x++);
        check(x == 2);
    }

    static void updatesBits() throws Exception {
        VarHandle bits = MethodHandles.lookup().findStaticVarHandle(Machine.class, "shared", int.class);
        both(() -> bits.getAndBitwiseOr(1), () -> {
            for (int bit = 2; bit < 16; bit *= 2) bits.getAndBitwiseXor(bit);
        });
        check(shared == 15);
    }

    static void sharesTheCommonPool() {
        check(IntStream.range(0, 6).parallel().boxed().sorted().toList().size() == 6);
    }

    static void pollsUntilSet() throws Exception {
        start(() -> {
            Thread.sleep(500);
            shared = 1;
        });
        while (shared == 0) Thread.sleep(10);
    }

    static void pollsForEver() throws Exception {
        both(() -> shared++, () -> shared++);
        while (shared != 2) Thread.sleep(10);
    }

    static void waitsBesideATickingDaemon() throws Exception {
        Thread ticker = new Thread(() -> {
            while (true) LockSupport.parkNanos(1_000_000_000);
        });
        ticker.setDaemon(true);
        ticker.start();
        new CountDownLatch(1).await();
    }

    static void readsAChannel() throws Exception {
        Action read = () -> check(Files.readString(Path.of("input")).equals("abc\n"));
        both(read, read);
    }

    static void drawsSecureNumbers() {
        check(!UUID.randomUUID().equals(UUID.randomUUID()));
    }

    static void failsInAPool() {
        CompletableFuture.runAsync(() -> Integer.parseInt("x")).join();
    }

    static void hookSeesEndedThreads() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> check(x == 1)));
        start(() -> x = 1);
    }

    public static void main(String[] args) throws Exception {
        System.out.println(new Object().hashCode() + " " + System.nanoTime() + " " + System.currentTimeMillis());
        System.out.println(new Random().nextInt() + " " + ThreadLocalRandom.current().nextInt() + " " + Math.random());
        System.out.println(Set.of("a", "b", "c", "d", "e", "f") + " " + Runtime.getRuntime().availableProcessors());
        loseUpdate();
    }

    static void leaksNothing() throws Exception {
        check(runs++ == 0 && System.setProperty("left", "behind") == null);
        String text = new StringBuilder("not yet ").append("interned").toString();
        check(text.intern() == text && new Thread().getName().equals("Thread-0"));
        ByteBuffer buffer = ByteBuffer.allocateDirect(8);
        check(buffer.getInt(0) == 0 && buffer.putInt(0, 7).getInt(0) == 7);
        both(() -> shared++, () -> shared++);
    }

    @Deprecated
    static void usesTheLibrary() throws Throwable {
        check(Machine.class.getDeclaredMethod("usesTheLibrary").isAnnotationPresent(Deprecated.class));
        Class<?>[] interfaces = {Runnable.class};
        ((Runnable) Proxy.newProxyInstance(Machine.class.getClassLoader(), interfaces, (p, m, a) -> x++)).run();
        MethodHandle max = MethodHandles.lookup().findStatic(Math.class, "max",
                MethodType.methodType(double.class, double.class, double.class));
        check(x == 1 && (double) MethodHandles.insertArguments(max, 0, 1.5, 2.5).invokeExact() == 2.5);
        for (int i = 0; i < 20; i++) Machine.class.getDeclaredMethod("check", boolean.class).invoke(null, true);
        check(String.format("%,d", 12).equals("12") && IntStream.range(0, 8).parallel().sum() == 28);
    }

    static void keepsWeakReferences() {
        WeakReference<Object> reference = new WeakReference<>(new Object());
        System.gc();
        check(reference.get() != null);
    }

    static void sleepsForADay() throws Exception {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        long before = System.nanoTime();
        check(timer.schedule(() -> 5, 1, TimeUnit.DAYS).get() == 5);
        check(System.nanoTime() - before >= TimeUnit.DAYS.toNanos(1));
        timer.shutdown();
    }

    static void watchesTheClock() {
        for (long end = System.currentTimeMillis() + 5000; System.currentTimeMillis() < end; ) x++;
    }

    static synchronized boolean isSet() {
        return flag;
    }

    static void spinsUntilSet() throws Exception {
        AtomicBoolean lock = new AtomicBoolean();
        Action add = () -> {
            while (lock.getAndSet(true)) Thread.onSpinWait();
            x++;
            lock.set(false);
        };
        both(add, add);
        both(() -> {
            Thread.sleep(10);
            synchronized (Machine.class) {
                flag = true;
            }
        }, () -> {
            while (!isSet()) Thread.onSpinWait();
        });
        check(x == 2);
    }

    static void countsWhileWaiting() throws Exception {
        both(() -> {
            Thread.sleep(10);
            shared = 1;
        }, () -> {
            while (shared == 0) x++;
        });
    }

    static void countsThreads() {
        start(() -> shared++);
        while (Thread.activeCount() > 1) Thread.yield();
        check(shared == 1);
    }

    static void spinsForEver() {
        while (!flag) Thread.onSpinWait();
    }

    static void pollsUnderALock() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        both(() -> shared++, () -> shared++);
        start(() -> x++);
        for (boolean done = false; !done; lock.unlock()) {
            lock.lock();
            done = shared == 2;
        }
    }

    static void waitsForCenturies() throws Exception {
        new CountDownLatch(1).await(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    static void overflowsItsStack() throws Exception {
        overflowsItsStack();
    }

    static void readsAResource() throws Exception {
        for (int i = 0; i < 2; i++) {
            try (InputStream resource = Machine.class.getResourceAsStream("/input")) {
                check(resource.read() == 'a' && resource.readAllBytes().length == 3);
            }
        }
        both(() -> shared++, () -> shared++);
    }

    static void loopsForEver() {
        for (long turns = 1; turns != 0; ) turns++;
    }

    static void waitsForEver() throws Exception {
        new CountDownLatch(1).await();
    }

    static void trustsPark() throws Exception {
        Thread main = Thread.currentThread();
        both(() -> {
            shared = 1;
            LockSupport.unpark(main);
        }, () -> {
            LockSupport.park();
            check(shared == 1);
        });
    }

    static void leavesADaemon() {
        Thread daemon = new Thread(() -> {
            while (true) LockSupport.park();
        });
        daemon.setDaemon(true);
        daemon.start();
    }

    static void exitsSometimes() throws Exception {
        both(() -> shared = 3, () -> System.exit(shared));
    }

    static void failsInAHook() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> check(false)));
    }

    static void racesHarmlessly() throws Exception {
        both(() -> x = 1, () -> x = 1);
    }

    static void readsAFile() throws Exception {
        check(new FileInputStream("input").read() == 'a');
        both(() -> shared++, () -> shared++);
    }

    static void writesAFile() throws Exception {
        new FileOutputStream("input").close();
    }

    static void buffersStores() throws Exception {
        int[] seen = new int[2];
        both(() -> {
            x = 1;
            seen[0] = y;
        }, () -> {
            y = 1;
            seen[1] = x;
        });
        check(seen[0] + seen[1] > 0);
    }

    static void fencesStores() throws Exception {
        int[] seen = new int[2];
        both(() -> {
            x = 1;
            VarHandle.fullFence();
            seen[0] = y;
        }, () -> {
            y = 1;
            VarHandle.fullFence();
            seen[1] = x;
        });
        check(seen[0] + seen[1] > 0);
    }

    static void fencesAMessage() throws Exception {
        AtomicInteger sent = new AtomicInteger();
        both(() -> {
            x = 1;
            VarHandle.releaseFence();
            sent.setOpaque(1);
        }, () -> {
            while (sent.getOpaque() == 0) Thread.onSpinWait();
            VarHandle.acquireFence();
            check(x == 1);
        });
    }

    static void readsPlainTwice() throws Exception {
        both(() -> x = 1, () -> check(x <= x));
    }

    static void readsOpaqueTwice() throws Exception {
        AtomicInteger cell = new AtomicInteger();
        both(() -> cell.setOpaque(1), () -> check(cell.getOpaque() <= cell.getOpaque()));
    }

    static final class Frozen {
        final int[] digits = {4, 2};
    }

    static void readsThroughAFinalField() throws Exception {
        both(() -> published = new Frozen(), () -> {
            Frozen seen = published;
            check(seen == null || seen.digits[1] == 2);
        });
    }
}
