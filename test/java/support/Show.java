package support;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Objects;

/** Prints the outcome of a piece of code, a value or an exception, as one labelled line. */
public final class Show {
    /** Enough runs for the VM to treat a method as hot. Stress runs lower it with -Dhot.runs. */
    public static final int HOT_RUNS = Integer.getInteger("hot.runs", 5000);

    public interface Code {
        Object run() throws Throwable;
    }

    public interface Action {
        void run() throws Throwable;
    }

    private Show() {}

    public static void value(String label, Object value) {
        System.out.println(label + ": " + describe(value));
    }

    /** Runs the code once, and shows an exception with its message. */
    public static void once(String label, Code code) {
        value(label, outcome(code));
    }

    /** Runs the action once, and shows only the class of its exception, whose message is unspecified. */
    public static void thrown(String label, Action action) {
        Object outcome = outcome(() -> {
            action.run();
            return "nothing thrown";
        });
        value(label, outcome instanceof Throwable ? outcome.getClass().getSimpleName() : outcome);
    }

    /** Runs the code until it is hot. Every run must have the outcome of the first. */
    public static void hot(String label, Code code) {
        Object first = outcome(code);
        value(label, first);
        for (int run = 1; run < HOT_RUNS; run++) {
            Object later = outcome(code);
            // A compiler may drop the message of an exception that is thrown often.
            boolean same = first instanceof Throwable ? later != null && first.getClass() == later.getClass()
                                                      : Objects.deepEquals(first, later);
            if (!same) {
                value(label + " changed in run " + run, later);
                return;
            }
        }
    }

    /** Returns the innermost frames of a stack trace, as method:line. */
    public static String frames(Throwable thrown, int count) {
        StringBuilder text = new StringBuilder();
        for (StackTraceElement frame : Arrays.copyOf(thrown.getStackTrace(), count)) {
            text.append(frame.getMethodName()).append(':').append(frame.getLineNumber()).append(' ');
        }
        return text.toString().trim();
    }

    private static Object outcome(Code code) {
        try {
            return code.run();
        } catch (InvocationTargetException wrapper) {
            return wrapper.getCause();
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    private static String describe(Object value) {
        if (value instanceof Throwable thrown) {
            String name = thrown.getClass().getSimpleName();
            return thrown.getMessage() == null ? name : name + ": " + thrown.getMessage();
        }
        String bracketed = Arrays.deepToString(new Object[] {value});
        return bracketed.substring(1, bracketed.length() - 1);
    }
}
