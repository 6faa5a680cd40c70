// A class is initialised once, and other threads wait until that is done (JVMS 5.5). Without that protection,
// a second thread runs the initialiser again or reads a static field that is not set yet.
//
//   scripts/run examples/unprotected/HalfInitializedClass.java
//   scripts/run -XX:RemoveProtection=class-init examples/unprotected/HalfInitializedClass.java
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

public class HalfInitializedClass {
    static final AtomicInteger RUNS = new AtomicInteger();
    static final CountDownLatch BEGUN = new CountDownLatch(1), USED = new CountDownLatch(1);

    static class Singleton {
        static final Object INSTANCE;

        static {
            if (RUNS.incrementAndGet() == 1) dawdle();
            INSTANCE = new Object();
        }
    }

    /** Gives the main thread a second in which to use the class. */
    static void dawdle() {
        BEGUN.countDown();
        try {
            USED.await(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Object[] seen = new Object[2];
        Thread first = new Thread(() -> seen[0] = Singleton.INSTANCE);
        first.start();
        BEGUN.await();
        seen[1] = Singleton.INSTANCE;
        USED.countDown();
        first.join();

        if (seen[0] == seen[1]) {
            System.out.println("Intact: the initialiser ran once, and both threads saw its singleton");
        } else if (seen[1] == null) {
            System.out.println("Damaged: a thread saw null in a static final field");
        } else {
            System.out.println("Damaged: the initialiser ran " + RUNS + " times, and made two singletons");
        }
    }
}
