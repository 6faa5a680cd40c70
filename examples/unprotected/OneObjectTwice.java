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
    }

    /** Only cells are allocated while both threads run, so the damage stays among them and the VM survives. */
    static final class Allocator extends Thread {
        final Cell[] cells = new Cell[CELLS];
        final AtomicInteger arrivals;
        final int owner;
        int stolen;

        Allocator(int owner, AtomicInteger arrivals) {
            this.owner = owner;
            this.arrivals = arrivals;
        }

        void meet(int meeting) {
            arrivals.incrementAndGet();
            while (arrivals.get() < 3 * meeting) Thread.onSpinWait();
        }

        @Override
        public void run() {
            meet(1);
            for (int i = 0; i < CELLS; i++) {
                cells[i] = new Cell();
                cells[i].owner = owner;
            }
            meet(2);
            for (int i = 0; i < CELLS; i++) {
                if (cells[i].owner != owner) stolen++;
                cells[i] = null;
            }
        }
    }

    /** Returns how many cells were overwritten by the thread that did not allocate them. */
    static int race() throws InterruptedException {
        AtomicInteger arrivals = new AtomicInteger();
        Allocator first = new Allocator(1, arrivals), second = new Allocator(2, arrivals);
        first.cells[0] = new Cell();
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
        return first.stolen + second.stolen;
    }

    public static void main(String[] args) throws InterruptedException {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 200;
        for (int round = 0; round < rounds; round++) {
            int stolen = race();
            if (stolen > 0) {
                System.out.println("Damaged: " + stolen + " new objects were also handed to another thread");
                return;
            }
        }
        System.out.println("Intact: every new object had one owner");
    }
}
