// StackWalker in batches and with each option, and the stack traces of other threads.
// size: small
package stacks;

import static java.lang.StackWalker.Option.*;

import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import support.Show;

public class Walking {
    static class Callee {
        static Class<?> caller() {
            return StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass();
        }
    }

    static long count(int left) {
        if (left > 0) return count(left - 1);
        return StackWalker.getInstance().walk(frames -> frames.filter(frame -> frame.getMethodName().equals("count")).count());
    }

    static List<StackFrame> frames(StackWalker walker) {
        return walker.walk(frames -> frames.toList());
    }

    static List<String> names(Object frames) {
        return ((List<?>) frames).stream().map(frame -> ((StackFrame) frame).getMethodName()).toList();
    }

    static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    public static void main(String[] args) throws Throwable {
        Show.value("many batches", count(300));
        // expect: many batches: 301
        StackFrame top = frames(StackWalker.getInstance(RETAIN_CLASS_REFERENCE)).get(0);
        Show.value("frame", List.of(top.getDeclaringClass(), top.getMethodType(), top.getByteCodeIndex(), top.getFileName()));
        // expect: frame: [class stacks.Walking, (StackWalker)List, 6, Walking.java]
        Show.value("line", top.getLineNumber() == top.toStackTraceElement().getLineNumber() && top.getLineNumber() > 0);
        // expect: line: true

        var frames = Walking.class.getDeclaredMethod("frames", StackWalker.class);
        Show.value("reflection hidden", names(frames.invoke(null, StackWalker.getInstance())));
        // expect: reflection hidden: [frames, main]
        List<?> shown = (List<?>) frames.invoke(null, StackWalker.getInstance(SHOW_REFLECT_FRAMES));
        Show.value("reflection shown", names(shown));
        // expect 17: reflection shown: [frames, invoke0, invoke, invoke, invoke, main]
        // expect 21+: reflection shown: [frames, invoke, invoke, main]
        Show.value("accessor frame", shown.get(1).toString().replaceAll(":\\d+", ":N"));
        // expect 17: accessor frame: java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
        // expect 21+: accessor frame: java.base/jdk.internal.reflect.DirectMethodHandleAccessor.invoke(DirectMethodHandleAccessor.java:N)
        Supplier<Object> plain = () -> frames(StackWalker.getInstance());
        Supplier<Object> hidden = () -> frames(StackWalker.getInstance(SHOW_HIDDEN_FRAMES));
        Show.value("lambda frames", List.of(names(plain.get()).contains("get"), names(hidden.get()).contains("get")));
        // expect: lambda frames: [false, true]

        Show.value("caller", Callee.caller());
        // expect: caller: class stacks.Walking
        Show.value("caller by reflection", Callee.class.getDeclaredMethod("caller").invoke(null));
        // expect: caller by reflection: class stacks.Walking
        Show.value("caller by handle", MethodHandles.lookup().findStatic(Callee.class, "caller", MethodType.methodType(Class.class)).invoke());
        // expect: caller by handle: class stacks.Walking
        Show.value("sensitive by reflection", MethodHandles.class.getMethod("lookup").invoke(null));
        // expect: sensitive by reflection: stacks.Walking

        CountDownLatch release = new CountDownLatch(1);
        Thread waiter = new Thread(() -> await(release));
        Show.value("unstarted", waiter.getStackTrace());
        // expect: unstarted: []
        waiter.start();
        while (waiter.getState() != Thread.State.WAITING) Thread.yield();
        StackTraceElement[] trace = Thread.getAllStackTraces().get(waiter);
        Show.value("waiting", List.of(trace[0].getMethodName(), trace[0].isNativeMethod(), trace[0].getModuleName(),
            trace[trace.length - 1].getClassName(), trace[trace.length - 3].getClassLoaderName()));
        // expect: waiting: [park, true, java.base, java.lang.Thread, app]
        release.countDown();
        waiter.join();
        Show.value("ended", waiter.getStackTrace());
        // expect: ended: []
    }
}
