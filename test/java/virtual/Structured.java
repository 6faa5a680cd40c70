package virtual;

import java.util.concurrent.StructuredTaskScope;
import support.Show;

/** Subtasks inherit scoped values, and a failure cancels the others. The race detector follows each edge. */
// jdk: 25+
// flags: --enable-preview
public final class Structured {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    static int left, right;
    static boolean cancelled;

    static String both() throws InterruptedException {
        try (var scope = StructuredTaskScope.open()) {
            var greeting = scope.fork(() -> "hello " + USER.get());
            scope.fork(() -> left = 1);
            scope.fork(() -> right = 2);
            scope.join();
            return left + right + " " + greeting.get();
        }
    }

    static Object oneFails() throws InterruptedException {
        try (var scope = StructuredTaskScope.open()) {
            scope.fork(() -> {
                try {
                    Thread.sleep(Long.MAX_VALUE);
                } catch (InterruptedException e) {
                    cancelled = true;
                }
            });
            scope.fork(() -> Integer.parseInt("x"));
            return scope.join();
        } catch (StructuredTaskScope.FailedException failed) {
            return failed.getCause().getClass().getSimpleName();
        }
    }

    public static void main(String[] args) throws Exception {
        Show.value("joined", ScopedValue.where(USER, "duke").call(Structured::both)); // expect: joined: 3 hello duke
        Show.value("failed", oneFails()); // expect: failed: NumberFormatException
        Show.value("cancelled", cancelled); // expect: cancelled: true
    }
}
