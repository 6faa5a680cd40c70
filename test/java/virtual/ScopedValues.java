package virtual;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import support.Show;

/** Scoped values and thread locals belong to the virtual thread, and not to its carrier. */
// jdk: 21+
// flags 21: --enable-preview
public final class ScopedValues {
    static final ScopedValue<Integer> SCOPED = ScopedValue.newInstance();
    static final ThreadLocal<Integer> LOCAL = new ThreadLocal<>();
    static final AtomicInteger RIGHT = new AtomicInteger();

    static void check(int expected, int local) {
        Thread.yield();
        if (SCOPED.get() == expected && LOCAL.get() == local) RIGHT.incrementAndGet();
    }

    static void rebindsForEver() {
        ScopedValue.where(SCOPED, SCOPED.get() + 1).run(ScopedValues::rebindsForEver);
    }

    public static void main(String[] args) {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 200; i++) {
                int index = i;
                executor.execute(() -> ScopedValue.where(SCOPED, index).run(() -> {
                    LOCAL.set(index);
                    check(index, index);
                    ScopedValue.where(SCOPED, -index).run(() -> check(-index, index));
                    check(index, index);
                }));
            }
        }
        Show.value("right", RIGHT); // expect: right: 600
        ScopedValue.where(SCOPED, 0).run(() -> {
            Show.thrown("endless", ScopedValues::rebindsForEver); // expect: endless: StackOverflowError
            Show.value("afterwards", SCOPED.get()); // expect: afterwards: 0
        });
        Show.value("outside", SCOPED.isBound()); // expect: outside: false
    }
}
