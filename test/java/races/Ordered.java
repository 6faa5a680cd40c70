// flags: -Xrace -Xmn2m
// heddle-only: it checks that the race detector stays silent
package races;

import static races.support.Together.repeat;
import static races.support.Together.run;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Each kind of edge orders the plain accesses around it. A false report would make the status 66. */
public class Ordered {
    static final class Box {
        int value;
        byte first, second;
        boolean flag, neighbour;
    }

    static final class Frozen {
        final List<int[]> rows = new ArrayList<>(List.of(new int[] {1, 2}, new int[] {3}));
    }

    static class Base {
        static int[] table = {5};
    }

    static final class Derived extends Base {
        static int read() { return table[0]; }
    }

    static int beforeExit;

    static void await(AtomicInteger flag) {
        while (flag.getOpaque() == 0) Thread.onSpinWait();
    }

    static void fences() throws Exception {
        Box box = new Box();
        AtomicInteger flag = new AtomicInteger();
        run(() -> {
            box.value = 1;
            VarHandle.releaseFence();
            flag.setOpaque(1);
        }, () -> {
            await(flag);
            VarHandle.acquireFence();
            System.out.println("fences " + box.value); // expect: fences 1
        });
    }

    static void ownLocks() throws Exception {
        Box box = new Box();
        VarHandle flag = MethodHandles.lookup().findVarHandle(Box.class, "flag", boolean.class);
        repeat(2000, () -> {
            while (!flag.weakCompareAndSetAcquire(box, false, true)) Thread.yield();
            box.value++;
            box.neighbour = !box.neighbour;
            flag.setRelease(box, false);
        });
        System.out.println("own lock " + box.value); // expect: own lock 6000

        ByteBuffer outside = ByteBuffer.allocateDirect(8);
        VarHandle word = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
        repeat(500, () -> {
            while (!word.compareAndSet(outside, 0, 0, 1)) Thread.yield();
            box.value--;
            word.setVolatile(outside, 0, 0);
        });
        System.out.println("lock outside the heap " + box.value); // expect: lock outside the heap 4500
    }

    static void neighbours() throws Exception {
        Box box = new Box();
        byte[] bytes = new byte[8];
        run(() -> box.first = bytes[0] = 1, () -> box.second = bytes[1] = 2,
            () -> System.arraycopy(new byte[6], 0, bytes, 2, 6));
        System.out.println("neighbours " + box.first + box.second); // expect: neighbours 12
    }

    static void finalFields() throws Exception {
        AtomicReference<Frozen> shared = new AtomicReference<>();
        run(() -> shared.setOpaque(new Frozen()), () -> {
            while (shared.getOpaque() == null) Thread.onSpinWait();
            System.out.println("final " + shared.getOpaque().rows.get(1)[0]); // expect: final 3
        });
    }

    static void manyThreads() throws Exception {
        Box box = new Box();
        for (int i = 0; i < 600; i++) run(() -> box.value++);
        CountDownLatch done = new CountDownLatch(600);
        for (int i = 0; i < 600; i++) {
            new Thread(() -> {
                synchronized (box) {
                    box.value++;
                }
                done.countDown();
            }).start();
        }
        done.await();
        System.out.println("threads " + box.value); // expect: threads 1200
    }

    static void cleaner() throws Exception {
        Box box = new Box();
        CountDownLatch cleaned = new CountDownLatch(1);
        Object owner = new Object();
        Cleaner.create().register(owner, () -> {
            System.out.println("cleaner " + box.value); // expect: cleaner 7
            cleaned.countDown();
        });
        box.value = 7;
        java.lang.ref.Reference.reachabilityFence(owner);
        owner = null;
        while (cleaned.getCount() != 0) System.gc();
    }

    public static void main(String[] args) throws Exception {
        fences();
        ownLocks();
        neighbours();
        finalFields();
        repeat(1000, Derived::read);
        manyThreads();
        cleaner();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook " + beforeExit))); // expect: hook 1
        new Thread(() -> beforeExit = 1).start();
    }
}
