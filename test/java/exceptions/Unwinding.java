// Handlers are tried in order, finally blocks run on every way out, and unwinding releases monitors.
// size: small
package exceptions;

import java.util.List;
import support.Show;

public class Unwinding {
    static final Object LOCK = new Object();

    static String handlerFor(Throwable thrown) {
        try {
            try {
                throw thrown;
            } catch (IllegalStateException | ArithmeticException inner) {
                return "inner";
            }
        } catch (RuntimeException outer) {
            return "runtime";
        } catch (Throwable any) {
            return "any";
        }
    }

    static String exits() {
        StringBuilder trace = new StringBuilder();
        for (int i = 0; ; i++) {
            try {
                try {
                    if (i == 0) continue;
                    if (i == 1) throw new IllegalStateException();
                    if (i == 3) break;
                } finally {
                    trace.append(i);
                }
            } catch (IllegalStateException expected) {
                trace.append('!');
            }
        }
        return trace.toString();
    }

    @SuppressWarnings("finally")
    static int overridden() {
        try {
            throw new Error();
        } finally {
            return 2;
        }
    }

    static long localsAtTheThrow(int[] array, int zero) {
        int step = 1;
        long wide = 10;
        try {
            step = 2;
            wide = array[0] + 20;
            step = step / zero;
            wide = 30;
        } catch (RuntimeException expected) {
            return step + wide;
        }
        return -1;
    }

    static synchronized void descend(int depth) {
        synchronized (LOCK) {
            if (depth == 0) throw new UnsupportedOperationException("bottom");
            descend(depth - 1);
        }
    }

    record Resource(String name) implements AutoCloseable {
        @Override
        public void close() {
            throw new IllegalStateException(name);
        }
    }

    public static void main(String[] args) {
        List<Throwable> kinds = List.of(new ArithmeticException(), new ClassCastException(), new Error());
        Show.hot("handlers", () -> new String[] {handlerFor(kinds.get(0)), handlerFor(kinds.get(1)), handlerFor(kinds.get(2)), handlerFor(null)});
        Show.hot("exits", Unwinding::exits);
        Show.hot("finally wins", Unwinding::overridden);
        Show.hot("locals", () -> new long[] {localsAtTheThrow(null, 0), localsAtTheThrow(new int[1], 0)});
        Show.hot("monitors", () -> {
            try {
                descend(12);
                return "returned";
            } catch (UnsupportedOperationException expected) {
                return Thread.holdsLock(LOCK) || Thread.holdsLock(Unwinding.class) ? "held" : "released";
            }
        });
        Show.once("suppressed", () -> {
            try (Resource a = new Resource("a"); Resource b = new Resource("b")) {
                throw new ArithmeticException(a.name + b.name);
            } catch (ArithmeticException expected) {
                return expected.getSuppressed();
            }
        });
    }
}

// expect: handlers: [inner, runtime, any, runtime]
// expect: exits: 01!23
// expect: finally wins: 2
// expect: locals: [12, 22]
// expect: monitors: released
// expect: suppressed: [java.lang.IllegalStateException: b, java.lang.IllegalStateException: a]
