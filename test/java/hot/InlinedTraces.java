// Stack traces, stack walks and handlers see every call, also once small methods are inlined.
// flags: -XX:-OmitStackTraceInFastThrow
package hot;

import java.lang.invoke.MethodHandles;
import java.util.stream.Collectors;
import support.Show;

public class InlinedTraces {
    static final class Box {
        final int[] values;
        Box next;

        Box(int size) {
            values = new int[size];
        }

        int at(int index) {
            return values[index];
        }

        Box next() {
            return next;
        }

        int size() {
            return values.length;
        }
    }

    static int divide(int a, int b) {
        return a / b;
    }

    static int average(Box box, int index, int count) {
        return divide(box.at(index), count);
    }

    static int nextSize(Box box) {
        return box.next().size();
    }

    static int checked(int value) {
        if (value < 0) throw new IllegalArgumentException();
        return value;
    }

    static String text(Object value) {
        return (String) value;
    }

    static String walk(boolean really) {
        return !really ? "" : StackWalker.getInstance().walk(
            frames -> frames.limit(3).map(f -> f.getMethodName() + "@" + f.getByteCodeIndex()).collect(Collectors.joining(" ")));
    }

    static String viaWalk(boolean really) {
        return walk(really);
    }

    static class Elsewhere {
        static Class<?> caller() {
            return MethodHandles.lookup().lookupClass();
        }
    }

    /** Fails in the way that `fault` picks, or not at all for 0. */
    static String work(Box box, int fault) {
        int progress = 0;
        try {
            progress += average(box, fault == 1 ? 9 : 0, fault == 2 ? 0 : 1) + 1;
            progress += nextSize(fault == 3 ? box.next() : box);
            progress += checked(fault == 4 ? -1 : 1);
            progress += text(fault == 5 ? box : "a").length();
            progress += new Box(fault == 6 ? -1 : 1).size();
            return viaWalk(fault == 7);
        } catch (RuntimeException thrown) {
            return thrown.getClass().getSimpleName() + " after " + progress + " at " + Show.frames(thrown, 3);
        }
    }

    public static void main(String[] args) {
        Box box = new Box(2);
        box.next = new Box(1);
        String[][] seen = new String[2][8];
        for (String[] results : seen) {
            for (int fault = 1; fault < 8; fault++) results[fault] = work(box, fault);
            for (int i = 0; i < Show.HOT_RUNS * 10; i++) work(box, 0);
        }
        for (int fault = 1; fault < 8; fault++) {
            System.out.println(seen[0][fault]);
            if (!seen[0][fault].equals(seen[1][fault])) System.out.println("but when hot: " + seen[1][fault]);
        }
        Show.hot("caller-sensitive", () -> Elsewhere.caller());
    }
}

// expect: ArrayIndexOutOfBoundsException after 0 at at:19 average:36 work:71
// expect: ArithmeticException after 0 at divide:32 average:36 work:71
// expect: NullPointerException after 1 at nextSize:40 work:72 main:87
// expect: IllegalArgumentException after 2 at checked:44 work:73 main:87
// expect: ClassCastException after 3 at text:49 work:74 main:87
// expect: NegativeArraySizeException after 4 at <init>:15 work:75 main:87
// expect: walk@17 viaWalk@1 work@122
// expect: caller-sensitive: class hot.InlinedTraces$Elsewhere
