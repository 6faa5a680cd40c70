package threads;

import java.util.concurrent.CountDownLatch;
import support.Show;

// size: small
// stderr: Exception: java.lang.IllegalStateException thrown from the UncaughtExceptionHandler in thread "failing"
public class FailingHandler {
    public static void main(String[] args) throws Exception {
        CountDownLatch listed = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            throw new ArithmeticException();
        }, "failing");
        thread.setUncaughtExceptionHandler((dying, thrown) -> {
            if (Thread.getAllStackTraces().containsKey(dying)) listed.countDown();
            throw new IllegalStateException();
        });
        thread.start();
        thread.join();
        Show.value("alive in its handler", listed.getCount() == 0); // expect: alive in its handler: true
        Show.value("ended", thread.getState() + " " + thread.getThreadGroup()); // expect: ended: TERMINATED null
        Show.value("listed", Thread.getAllStackTraces().containsKey(thread)); // expect: listed: false
    }
}
