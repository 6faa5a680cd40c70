// flags: -Xbatch -XX:CompileThreshold=50
// flags 25: --enable-native-access=ALL-UNNAMED
package jni;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Native methods that compiled code calls by itself. */
@SuppressWarnings("restricted")
public class HotCalls {
    static final int RUNS = 300;
    static final HotCalls INSTANCE = new HotCalls();
    static Runnable action = () -> {};
    static final Runnable TASK = () -> action.run();
    static boolean waits;

    static class Shape {
        int sides() {
            return 0;
        }
    }

    static class Square extends Shape {
        @Override
        int sides() {
            return 4;
        }
    }

    static Shape shape = new Shape();

    static native void bind();
    static native void rebind(boolean forgets);
    static native int version();
    static native boolean asBoolean(long bits);
    static native byte asByte(long bits);
    static native char asChar(long bits);
    static native short asShort(long bits);
    static native int asInt(long bits);
    static native long raw(long bits);
    static native float half(float value);
    static native Object same(Object object);
    static native Object after(Runnable task, Object object);
    static native Object spin(boolean waits, Object object);
    static native boolean isSpinning();
    static native void release();
    synchronized native Object locked(Runnable task, Object object);
    native double weigh(byte a, double b, long c, float d, String e, double f, short g, double h, char i, float j,
        String k, double l, double m, double n, int o, float p, String q, double r);

    static <T> Supplier<T> heat(Supplier<T> call) {
        T first = call.get();
        for (int i = 0; i < RUNS; i++) {
            T later = call.get();
            if (!later.equals(first)) {
                throw new AssertionError(first + " became " + later);
            }
        }
        return call;
    }

    static void show(Supplier<?> call) {
        try {
            System.out.println(call.get());
        } catch (IllegalStateException e) {
            System.out.println(Arrays.stream(e.getStackTrace()).filter(StackTraceElement::isNativeMethod).toList());
        }
    }

    static void showLockers() {
        ThreadInfo[] threads = ManagementFactory.getThreadMXBean().dumpAllThreads(true, false);
        System.out.println(Arrays.stream(threads)
            .filter(thread -> thread.getThreadName().equals("main"))
            .flatMap(thread -> Arrays.stream(thread.getLockedMonitors()))
            .map(monitor -> monitor.getLockedStackFrame().toString().replace("app//", ""))
            .toList());
    }

    static void loadSquare() {
        try {
            shape = (Shape) Class.forName("jni.HotCalls$Square").getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void values() {
        long bits = 0x1234_5678_8000_8082L;
        // expect: [true, false, -126, 32898, -32638, -2147450750, 1311768467015237762, 1.25]
        show(heat(() -> List.of(asBoolean(bits), asBoolean(0x100), asByte(bits), (int) asChar(bits), asShort(bits),
            asInt(bits), raw(bits), half(2.5f))));
        show(heat(() -> INSTANCE.weigh((byte) -1, 2, 3, 4, "five!", 6, (short) -7, 8, '\t', 10, null, 12, 13, 14, -15,
            16, "q", 18))); // expect: 1177.0
        show(heat(() -> same(null) + " " + same("same"))); // expect: null same
    }

    static void callbacks() {
        Supplier<String> plain = heat(() -> after(TASK, new StringBuilder("moved")) + " " + shape.sides());
        Supplier<String> locking = heat(() -> INSTANCE.locked(TASK, new StringBuilder("kept")) + " " + shape.sides());
        action = System::gc;
        show(plain); // expect: moved 0
        action = HotCalls::showLockers; // expect: [jni.HotCalls.locked(Native Method)]
        show(locking); // expect: kept 0
        action = () -> {
            throw new IllegalStateException();
        };
        show(plain); // expect: [jni.HotCalls.after(Native Method)]
        show(locking); // expect: [jni.HotCalls.locked(Native Method)]
        System.out.println(Thread.holdsLock(INSTANCE)); // expect: false
        action = () -> {
            action = HotCalls::loadSquare;
            show(plain); // expect: moved 4
        };
        show(locking); // expect: kept 4

        action = () -> {};
        heat(() -> after(TASK, "").equals(""));
        WeakReference<Object> local = new WeakReference<>(after(TASK, new Object()));
        System.gc();
        System.out.println(local.get()); // expect: null
    }

    static void collectionDuringCall() throws InterruptedException {
        Supplier<String> spinning = heat(() -> spin(waits, new StringBuilder("spun")).toString());
        waits = true;
        Thread spinner = new Thread(() -> show(spinning)); // expect: spun
        spinner.start();
        while (!isSpinning()) {
            Thread.yield();
        }
        System.gc();
        release();
        spinner.join();
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("HotCalls");
        bind();
        values();
        callbacks();
        collectionDuringCall();

        Supplier<Integer> version = heat(HotCalls::version);
        rebind(false);
        show(version); // expect: 2
        rebind(true);
        show(version); // expect: 1
    }
}
