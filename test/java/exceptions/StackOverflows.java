// Every kind of endless recursion ends in a StackOverflowError that the thread survives.
// flags: -Xss512k
package exceptions;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import support.Show;

public class StackOverflows {
    static MethodHandle handle;
    static int depth, unwound;

    static class Nest {
        final Nest inner = new Nest();
    }

    static int plain(int n) {
        depth++;
        return plain(n + 1) + 1;
    }

    static synchronized void locked() {
        locked();
    }

    static void counted() {
        depth++;
        try {
            counted();
        } finally {
            unwound++;
        }
    }

    static void throughHandle() throws Throwable {
        handle.invokeExact();
    }

    static void throughReflection() throws Throwable {
        try {
            StackOverflows.class.getDeclaredMethod("throughReflection").invoke(null);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    static int depthWith(long stackSize) throws InterruptedException {
        depth = 0;
        Thread thread = new Thread(null, () -> plain(0), "deep", stackSize);
        thread.setUncaughtExceptionHandler((dying, overflow) -> { });
        thread.start();
        thread.join();
        return depth;
    }

    public static void main(String[] args) throws Throwable {
        Show.thrown("plain", () -> plain(0));
        Show.thrown("again", () -> plain(0));
        Show.thrown("constructor", Nest::new);
        Show.thrown("synchronized", StackOverflows::locked);
        Show.value("lock held", Thread.holdsLock(StackOverflows.class));
        depth = 0;
        Show.thrown("finally", StackOverflows::counted);
        Show.value("every finally ran", depth == unwound);

        handle = MethodHandles.lookup().findStatic(StackOverflows.class, "throughHandle", MethodType.methodType(void.class));
        Show.thrown("method handle", StackOverflows::throughHandle);
        Show.thrown("reflection", StackOverflows::throughReflection);
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);
        Show.thrown("library", cycle::hashCode);
        Show.value("a thread's own stack size counts", depthWith(16 << 20) > 4 * depthWith(256 << 10));
    }
}

// expect: plain: StackOverflowError
// expect: again: StackOverflowError
// expect: constructor: StackOverflowError
// expect: synchronized: StackOverflowError
// expect: lock held: false
// expect: finally: StackOverflowError
// expect: every finally ran: true
// expect: method handle: StackOverflowError
// expect: reflection: StackOverflowError
// expect: library: StackOverflowError
// expect: a thread's own stack size counts: true
