// jdk: 21+
package virtual.support;

import java.util.Arrays;
import java.util.stream.Collectors;
import support.Show;

/** Starts virtual threads, and describes their stacks. */
public final class Virtual {
    private Virtual() {}

    public static Thread start(Show.Action action) {
        return Thread.startVirtualThread(() -> {
            try {
                action.run();
            } catch (Throwable thrown) {
                thrown.printStackTrace(System.out);
            }
        });
    }

    public static void run(Show.Action action) throws InterruptedException {
        start(action).join();
    }

    /** Calls the action below that many more frames. */
    public static void below(int depth, Show.Action action) throws Throwable {
        if (depth == 0) action.run();
        else below(depth - 1, action);
    }

    /** The methods of the frames, newest first, without the lambdas and without this class. */
    public static String methods(StackTraceElement[] frames) {
        return Arrays.stream(frames)
                .filter(frame -> !frame.getClassName().equals(Virtual.class.getName()))
                .map(StackTraceElement::getMethodName)
                .filter(name -> !name.startsWith("lambda$"))
                .collect(Collectors.joining(" "));
    }
}
