// System.exit from any thread runs the hooks while other threads go on, and sets the status.
// size: small
// exit: 7
package concurrency;

import support.Show;
import support.Threads;

public class HooksOnExit {
    static volatile boolean asked, answered;

    public static void main(String[] args) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        Thread removed = new Thread(() -> System.out.println("a removed hook ran"));
        runtime.addShutdownHook(removed);
        runtime.removeShutdownHook(removed);
        runtime.addShutdownHook(new Thread(() -> {
            asked = true;
            while (!answered) Thread.yield();
            Show.once("late hook", () -> runtime.removeShutdownHook(removed));
        }));
        Threads.start(() -> System.exit(7));
        Threads.await(() -> asked);
        System.out.println("main still runs");
        answered = true;
        Thread.sleep(Long.MAX_VALUE);
    }
}

// expect: main still runs
// expect: late hook: IllegalStateException: Shutdown in progress
