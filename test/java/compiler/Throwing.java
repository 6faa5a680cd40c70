// flags: -Xbatch -XX:CompileThreshold=100 -XX:-OmitStackTraceInFastThrow
package compiler;

import java.util.TreeSet;

/** Exceptions, their messages, their traces and the monitors they release are the same however hot the code is. */
public class Throwing {
    static final Object LOCK = new Object();
    static int finallies;

    static synchronized int inner(int kind, int[] table, Object item, Object[] shelf) {
        switch (kind) {
            case 1: return table[kind + 7];
            case 2: return 10 / (kind - 2);
            case 3: return ((String) item).length();
            case 4: shelf[0] = item; return 0;
            case 5: return shelf[1].hashCode();
            case 6: return new int[kind - 7].length;
            case 7: throw new IllegalStateException("thrown");
            default: return table[0];
        }
    }

    static int middle(int kind, int[] table, Object item, Object[] shelf) {
        synchronized (LOCK) {
            try {
                return inner(kind, table, item, shelf) + 1;
            } finally {
                finallies++;
            }
        }
    }

    static String outer(int kind) {
        long before = kind * 3L;
        try {
            return "returned " + middle(kind, new int[2], 1, new String[2]);
        } catch (RuntimeException e) {
            StackTraceElement[] trace = e.getStackTrace();
            String message = e instanceof ClassCastException || e instanceof NullPointerException
                ? e.getMessage().substring(0, 23) : e.getMessage();
            return before + " " + e.getClass().getSimpleName() + ": " + message + " at " + trace[0].getLineNumber()
                + "," + trace[1].getLineNumber() + "," + trace[2].getMethodName() + " "
                + (Thread.holdsLock(LOCK) || Thread.holdsLock(Throwing.class));
        }
    }

    static int depth;

    static void overflow(long a, double b) {
        depth++;
        synchronized (LOCK) {
            overflow(a + 1, b + 1);
        }
    }

    public static void main(String[] args) {
        TreeSet<String> outcomes = new TreeSet<>();
        for (int kind = 0; kind < 8; kind++) {
            for (int turn = 0; turn < 1500; turn++) outcomes.add(outer(turn % 3 == 0 ? kind : 0));
        }
        outcomes.forEach(System.out::println);
        // expect: 12 ArrayStoreException: java.lang.Integer at 16,27,outer false
        // expect: 15 NullPointerException: Cannot invoke "Object.h at 17,27,outer false
        // expect: 18 NegativeArraySizeException: -1 at 18,27,outer false
        // expect: 21 IllegalStateException: thrown at 19,27,outer false
        // expect: 3 ArrayIndexOutOfBoundsException: Index 8 out of bounds for length 2 at 13,27,outer false
        // expect: 6 ArithmeticException: / by zero at 14,27,outer false
        // expect: 9 ClassCastException: class java.lang.Integer at 15,27,outer false
        // expect: returned 1
        System.out.println(finallies); // expect: 12000

        int caught = 0;
        for (int turn = 0; turn < 5; turn++) {
            try {
                overflow(0, 0);
            } catch (StackOverflowError e) {
                caught++;
            }
        }
        System.out.println(caught + " " + (depth > 5000) + " " + Thread.holdsLock(LOCK)); // expect: 5 true false
    }
}
