// flags: -Xmx64m
package jni;

import java.util.Arrays;
import java.util.List;

/** What native code holds stays alive and follows its object; what it lets go is collected. */
public class References {
    static native void kinds(Object argument);
    static native String frames();
    static native void many();
    static native void increment(int[] array);
    static native void runOnNativeThread(Runnable task);
    static native int enter(Object object);
    static native int exit(Object object);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("References");
        String argument = "argument";
        kinds(argument);
        System.out.println(argument); // expect: argument
        System.out.println(frames()); // expect: result
        many();

        Thread collector = new Thread(() -> {
            for (int i = 0; i < 20; i++) {
                System.gc();
            }
        });
        collector.start();
        boolean intact = true;
        while (collector.isAlive()) {
            int[] array = new int[50_000];
            increment(array);
            increment(array);
            intact &= Arrays.stream(array).allMatch(n -> n == 2);
        }
        System.out.println(intact); // expect: true

        Runnable task = () -> System.out.println(Thread.currentThread().getName());
        runOnNativeThread(task); // expect: from C
        synchronized (task) {
            System.out.println("released"); // expect: released
        }

        // Native code may hold monitors across calls, and exit them in any order.
        Object a = new Object();
        Object b = new Object();
        System.out.println(enter(a) + enter(b) + enter(a) + exit(a)); // expect: 0
        System.gc();
        System.out.println(List.of(Thread.holdsLock(a), exit(a), Thread.holdsLock(a), Thread.holdsLock(b), exit(b)));
        // expect: [true, 0, false, true, 0]
        try {
            exit(b);
        } catch (IllegalMonitorStateException e) {
            System.out.println("not held"); // expect: not held
        }
    }
}
