// What a stack trace holds and what it leaves out.
package exceptions;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Objects;
import java.util.function.Supplier;
import support.Show;

public class StackTraces {
    static class Custom extends RuntimeException {
        private static final long serialVersionUID = 1;

        Custom(boolean traced) {
            super(null, null, true, traced);
        }
    }

    static class Built {
        final Throwable made = new Throwable();
    }

    static class Initialised {
        static final Throwable MADE = new Throwable();
    }

    static Throwable make() {
        return new Custom(true);
    }

    static Throwable deep(int depth) {
        return depth == 0 ? new Throwable() : deep(depth - 1);
    }

    static Throwable caught(Show.Action action) {
        try {
            action.run();
            return null;
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    public static void main(String[] args) throws Throwable {
        Show.value("own constructors are left out", make().getStackTrace());
        Show.value("other constructors stay", Show.frames(new Built().made, 2));
        Show.value("initialiser", Show.frames(Initialised.MADE, 2));
        Show.value("not writable", new Custom(false).getStackTrace());
        Show.value("filled in again", Show.frames(make().fillInStackTrace(), 1));
        Show.value("limit", deep(2000).getStackTrace().length);

        Supplier<Throwable> reference = StackTraces::make;
        Show.value("lambda classes are hidden", Show.frames(reference.get(), 2));
        Throwable viaHandle = (Throwable) MethodHandles.lookup()
            .findStatic(StackTraces.class, "make", MethodType.methodType(Throwable.class)).invokeExact();
        Show.value("method handles are hidden", Show.frames(viaHandle, 2));
        Throwable reflected = (Throwable) StackTraces.class.getDeclaredMethod("make").invoke(null);
        Show.value("reflection is shown", reflected.getStackTrace()[1].toString().replaceAll(":\\d+", ":N"));

        Show.value("native method", caught(() -> new Object().notify()).getStackTrace()[0]);
        Show.value("arraycopy", caught(() -> System.arraycopy(args, 0, args, 0, 9)).getStackTrace()[0]);
        StackTraceElement library = caught(() -> Objects.requireNonNull(null)).getStackTrace()[0];
        Show.value("library", new Object[] {library.getModuleName(), library.getClassLoaderName(), library.getFileName()});
        Show.value("current thread", Thread.currentThread().getStackTrace()[1]);
    }
}

// expect: own constructors are left out: [exceptions.StackTraces.make(StackTraces.java:28), exceptions.StackTraces.main(StackTraces.java:45)]
// expect: other constructors stay: <init>:20 main:46
// expect: initialiser: <clinit>:24 main:47
// expect: not writable: []
// expect: filled in again: main:49
// expect: limit: 1024
// expect: lambda classes are hidden: make:28 main:53
// expect: method handles are hidden: make:28 main:55
// expect 17: reflection is shown: java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
// expect 21+: reflection is shown: java.base/jdk.internal.reflect.DirectMethodHandleAccessor.invoke(DirectMethodHandleAccessor.java:N)
// expect: native method: java.base/java.lang.Object.notify(Native Method)
// expect: arraycopy: java.base/java.lang.System.arraycopy(Native Method)
// expect: library: [java.base, null, Objects.java]
// expect: current thread: exceptions.StackTraces.main(StackTraces.java:64)
