// A hot method's untaken paths load, initialise and fail only when they are finally taken, and what looks
// constant to it may still change.
// size: small
package hot;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import support.Show;

public class ColdPaths {
    static final StringBuilder LOG = new StringBuilder();

    static class Lazy {
        static int value = 5;

        static {
            LOG.append("Lazy ");
        }

        static int one() {
            return 1;
        }
    }

    static class Empty {
        static {
            LOG.append("Empty ");
        }
    }

    static class Broken {
        static int value = Integer.parseInt("x");

        static int two() {
            return 2;
        }
    }

    /** Its initialiser makes its own methods hot, and then fails. */
    static class HotThenBroken {
        static int count;

        static {
            for (int i = 0; i < Show.HOT_RUNS * 4; i++) outsider();
            if (count > 0) throw new IllegalStateException();
        }

        static int bump() {
            return ++count;
        }
    }

    /** Its initialiser reads a final field, often, before assigning it. */
    static class EarlyRead {
        static final int BEFORE = sum();
        static final int VALUE = Integer.parseInt("3");

        static int sum() {
            int sum = 0;
            for (int i = 0; i < Show.HOT_RUNS * 4; i++) sum = value();
            return sum;
        }

        static int value() {
            return VALUE;
        }
    }

    static class Holder {
        final int fixed = Integer.parseInt("1");
    }

    static final Holder HOLDER = new Holder();

    static int outsider() {
        return HotThenBroken.bump();
    }

    static int choose(int path) {
        return switch (path) {
            case 1 -> Lazy.one();
            case 2 -> new Empty().hashCode() * 0;
            case 3 -> Broken.two();
            case 4 -> Lazy.value;
            default -> -1;
        };
    }

    static PrintStream out() {
        return System.out;
    }

    public static void main(String[] args) throws Exception {
        Show.hot("warm", () -> choose(0));
        Show.value("initialised", "[" + LOG + "]");
        Show.hot("taken", () -> new int[] {choose(1), choose(2), choose(4)});
        Show.value("initialised", "[" + LOG + "]");
        Show.thrown("broken", () -> choose(3));
        Show.hot("broken again", () -> choose(3));

        Show.thrown("hot, then broken", ColdPaths::outsider);
        Show.thrown("afterwards", ColdPaths::outsider);
        Show.value("early read", new int[] {EarlyRead.BEFORE, EarlyRead.sum()});

        Show.Code fixed = () -> HOLDER.fixed;
        Show.hot("final field", fixed);
        Field field = Holder.class.getDeclaredField("fixed");
        field.setAccessible(true);
        field.set(HOLDER, 2);
        Show.hot("after reflection", fixed);

        PrintStream original = System.out;
        Show.hot("System.out", () -> out() == original);
        System.setOut(new PrintStream(new ByteArrayOutputStream()));
        boolean followed = out() != original;
        System.setOut(original);
        Show.value("setOut is seen", followed);
    }
}

// expect: warm: -1
// expect: initialised: []
// expect: taken: [1, 0, 5]
// expect: initialised: [Lazy Empty ]
// expect: broken: ExceptionInInitializerError
// expect: broken again: NoClassDefFoundError: Could not initialize class hot.ColdPaths$Broken
// expect: hot, then broken: ExceptionInInitializerError
// expect: afterwards: NoClassDefFoundError
// expect: early read: [0, 3]
// expect: final field: 1
// expect: after reflection: 2
// expect: System.out: true
// expect: setOut is seen: true
