package heap.tools;

import java.lang.ref.WeakReference;

/** Brings about collections by allocating, as a program would. */
public final class Garbage {
    private static volatile Object sink;

    private Garbage() {}

    /** Allocates until the young generation has been collected this many more times. */
    public static void collectYoung(int times) {
        for (int i = 0; i < times; i++) {
            WeakReference<Object> canary = new WeakReference<>(new Object());
            // The bound covers a canary that was promoted while it was still in use.
            for (int step = 0; step < 1000 && !canary.refersTo(null); step++) sink = new byte[16 * 1024];
        }
    }
}
