// Two threads add to one counter on the shared heap, first without a lock and then with one.
// Run it with: scripts/run examples/LostUpdate.java
public class LostUpdate {
    static final int STEPS = 1_000_000;
    static volatile int counter;

    /** A read, an addition and a write: the other thread can slip in between them. */
    static void increment() {
        counter++;
    }

    static synchronized void incrementLocked() {
        counter++;
    }

    static int countInTwoThreads(Runnable step) throws InterruptedException {
        counter = 0;
        Runnable work = () -> {
            for (int i = 0; i < STEPS; i++) step.run(); // Each thread has its own i, in its own frame.
        };
        Thread first = new Thread(work), second = new Thread(work);
        first.start();
        second.start();
        first.join();
        second.join();
        return counter;
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println("Running on " + System.getProperty("java.vm.name"));
        int count = 2 * STEPS; // On a busy machine, one thread may finish before the other starts.
        for (int round = 0; round < 100 && count == 2 * STEPS; round++) count = countInTwoThreads(LostUpdate::increment);
        System.out.println("Without a lock: " + count + " of " + 2 * STEPS);
        System.out.println("With a lock:    " + countInTwoThreads(LostUpdate::incrementLocked) + " of " + 2 * STEPS);
    }
}
