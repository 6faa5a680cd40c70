// The programs of the schedules and reports in this folder, which hold a hash of this class: do not change its code.
public class Saved {
    static int count;
    static boolean ready;

    static void together(Runnable first, Runnable second) throws InterruptedException {
        Thread other = new Thread(first, "other");
        other.start();
        second.run();
        other.join();
    }

    static void nest(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {
                count++;
            }
        }
    }

    static void deadlock() throws InterruptedException {
        Object a = new Object(), b = new Object();
        together(() -> nest(a, b), () -> nest(b, a));
    }

    static void stale() throws InterruptedException {
        together(() -> { count = 1; ready = true; }, () -> {
            if (ready && count == 0) throw new AssertionError("stale");
        });
    }

    static void queue() throws InterruptedException {
        var queue = new java.util.concurrent.ArrayBlockingQueue<String>(1);
        Runnable add = () -> { if (queue.isEmpty()) queue.add("one"); };
        together(add, add);
    }

    public static void main(String[] args) throws InterruptedException {
        together(() -> count++, () -> count++);
        if (count != 2) throw new AssertionError("count is " + count);
    }
}
