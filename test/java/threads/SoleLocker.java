package threads;

// A thread that has long been the only one to lock still excludes a newcomer, and loses none of its hashes.
public class SoleLocker {
    static final int ROUNDS = 3, VISITS = 2000;

    static final class Counter {
        long value;

        synchronized void add() {
            value++;
        }
    }

    static final Counter[] COUNTERS = new Counter[VISITS];
    static volatile int current;
    static volatile boolean done;

    /** Hashes each counter while the main thread is busy locking it, and only then competes for it. */
    static void visit(int[] hashes) {
        for (int i = 0; i < VISITS; i++) {
            current = i;
            for (int spin = 0; spin < 20; spin++) Thread.onSpinWait();
            hashes[i] = System.identityHashCode(COUNTERS[i]);
        }
        for (int i = 0; i < VISITS; i++) COUNTERS[VISITS - 1].add();
        done = true;
    }

    public static void main(String[] args) throws InterruptedException {
        long lostUpdates = 0, lostHashes = 0;
        for (int round = 0, locksAlone = 40_000; round < ROUNDS; round++, locksAlone *= 7) {
            for (int i = 0; i < VISITS; i++) COUNTERS[i] = new Counter();
            int[] hashes = new int[VISITS];
            done = false;
            long added = 0;
            for (; added < locksAlone; added++) COUNTERS[0].add();
            Thread visitor = new Thread(() -> visit(hashes));
            visitor.start();
            for (; !done; added++) COUNTERS[current].add();
            visitor.join();

            lostUpdates += added + VISITS;
            for (int i = 0; i < VISITS; i++) {
                lostUpdates -= COUNTERS[i].value;
                if (System.identityHashCode(COUNTERS[i]) != hashes[i]) lostHashes++;
            }
        }
        System.out.println(lostUpdates + " " + lostHashes); // expect: 0 0
    }
}
