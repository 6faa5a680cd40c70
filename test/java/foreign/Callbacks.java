// jdk: 21+
// flags: --enable-native-access=ALL-UNNAMED
// flags 21: --enable-preview
package foreign;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import foreign.shared.C;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Upcalls on C's own threads, inside each other, after their arena, and with an exception. */
@SuppressWarnings("preview")
public class Callbacks {
    static final FunctionDescriptor TASK = FunctionDescriptor.ofVoid();
    static final FunctionDescriptor SAME = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    static final MethodHandle ECHO = C.function("echo_int", SAME.appendArgumentLayouts(ADDRESS));
    static MemorySegment factorial;

    static int echo(int value, MemorySegment callback) {
        try {
            return (int) ECHO.invokeExact(value, callback);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    static WeakReference<Object> useAndFree(int amount) throws Exception {
        Function<Object[], Object> body = arguments -> (int) arguments[0] + amount;
        try (Arena arena = Arena.ofConfined()) {
            System.out.println(echo(1, C.callback(SAME, arena, body)));
        }
        return new WeakReference<>(body);
    }

    public static void main(String[] args) throws Throwable {
        Arena arena = Arena.ofShared();
        List<Thread> callers = new ArrayList<>();
        C.function("call_on_new_thread", FunctionDescriptor.ofVoid(ADDRESS))
            .invokeExact(C.callback(TASK, arena, arguments -> callers.add(Thread.currentThread())));
        Thread caller = callers.get(0);
        // expect: one thread: true, a daemon: true, TERMINATED
        System.out.printf("one thread: %b, a daemon: %b, %s%n", caller == callers.get(1), caller.isDaemon(),
            caller.getState());

        WeakReference<Object> freed = useAndFree(41); // expect: 42
        System.gc();
        System.out.println(freed.get()); // expect: null

        factorial = C.callback(SAME, arena, arguments -> {
            int n = (int) arguments[0];
            return n == 0 ? 1 : n * echo(n - 1, factorial);
        });
        System.out.println(echo(10, factorial)); // expect: 3628800
        Thread.startVirtualThread(() -> System.out.println(echo(5, factorial))).join(); // expect: 120

        // exit: 1
        // stderr: java.lang.IllegalStateException: in a callback
        echo(0, C.callback(SAME, arena, arguments -> {
            throw new IllegalStateException("in a callback");
        }));
    }
}
