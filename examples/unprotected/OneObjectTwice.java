// `new` must return an object that no one else has. When threads bump Eden's top with no TLAB, atomic operation
// or lock, two of them can read the same top and get the same memory.
//
//   scripts/run examples/unprotected/OneObjectTwice.java
//   scripts/run -XX:RemoveProtection=allocation examples/unprotected/OneObjectTwice.java
import java.util.concurrent.atomic.AtomicInteger;

public class OneObjectTwice {
    static final int CELLS = 20_000;

    static final class Cell {
        int owner;
        Cell next;
    }

    /** Only cells are allocated while both threads run, so the damage stays among them and the VM survives. */
    static final class Allocator extends Thread {
        final AtomicInteger arrivals;
        final int owner;
        boolean robbed;

        Allocator(int owner, AtomicInteger arrivals) {
            this.owner = owner;
            this.arrivals = arrivals;
        }

        void meet(int meeting) {
            arrivals.incrementAndGet();
            while (arrivals.get() < 3 * meeting) Thread.onSpinWait();
        }

        Cell buildList(int length) {
            Cell list = null;
            for (int i = 0; i < length; i++) {
                Cell cell = new Cell();
                cell.owner = owner;
                cell.next = list;
                list = cell;
            }
            return list;
        }

        @Override
        public void run() {
            meet(1);
            Cell list = buildList(CELLS);
            meet(2);
            for (int i = 0; i < CELLS && !robbed; i++) {
                robbed = list == null || list.owner != owner;
                if (!robbed) list = list.next;
            }
        }
    }

    /** Returns whether a cell was overwritten by the thread that did not allocate it. */
    static boolean race() throws InterruptedException {
        AtomicInteger arrivals = new AtomicInteger();
        Allocator first = new Allocator(1, arrivals), second = new Allocator(2, arrivals);
        first.buildList(CELLS); // Linking this code allocates too.
        System.gc(); // An empty Eden, so that no collection meets the damage.
        for (Allocator allocator : new Allocator[] {first, second}) {
            int before = arrivals.get();
            allocator.start();
            while (arrivals.get() == before) Thread.yield();
        }
        arrivals.incrementAndGet();
        while (arrivals.get() < 5) Thread.sleep(1);
        arrivals.incrementAndGet();
        first.join();
        second.join();
        return first.robbed || second.robbed;
    }

    public static void main(String[] args) throws InterruptedException {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 200;
        for (int round = 0; round < rounds; round++) {
            if (race()) {
                System.out.println("Damaged: a new object was also handed to another thread");
                return;
            }
        }
        System.out.println("Intact: every new object had one owner");
    }
}
