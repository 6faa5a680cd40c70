// flags: -Xbatch -XX:CompileThreshold=100 -XX:-OmitStackTraceInFastThrow
package compiler;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;

/** A method that the compiler expands in line does what it did while it was interpreted, in its rare cases too. */
public class LibraryMethods {
    static final int USUAL_CASES = 4;

    static String outcome(IntFunction<Object> trial, int number) {
        try {
            return String.valueOf(trial.apply(number));
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName();
        }
    }

    /** Compiles the trial for its first few cases alone, and then for all. */
    static void check(int cases, IntFunction<Object> trial) {
        String[] first = new String[cases];
        for (int round = 0; round < 800; round++) {
            for (int number = 0; number < (round < 400 ? USUAL_CASES : cases); number++) {
                String now = outcome(trial, number);
                if (first[number] == null) first[number] = now;
                if (!now.equals(first[number])) throw new AssertionError(now + " was " + first[number]);
            }
        }
        System.out.println(String.join(" ", first));
    }

    static class Plain implements Cloneable {
        final byte small = 3;
        volatile long large;
        boolean flag = true;
        Object link = "link";

        Object copy(int value) {
            try {
                large = value;
                Plain copy = (Plain) clone();
                large = -1;
                return copy;
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public String toString() {
            return small + "," + large + "," + flag + "," + link;
        }
    }

    static class Larger extends Plain {
        double more = 0.5;

        @Override
        public String toString() {
            return super.toString() + "," + more;
        }
    }

    static class Uncloneable {
        Object copy() {
            try {
                return clone();
            } catch (CloneNotSupportedException e) {
                return "refused";
            }
        }
    }

    static void copies() {
        check(5, n -> (n < 4 ? new Plain() : new Larger()).copy(n));
        // expect: 3,0,true,link 3,1,true,link 3,2,true,link 3,3,true,link 3,4,true,link,0.5
        check(4, n -> new Uncloneable().copy()); // expect: refused refused refused refused
        Object[][] rows = {{}, {1}, {1, null}, new Object[100], new String[] {"s"}, null};
        check(6, n -> rows[n].clone().getClass().getSimpleName() + Arrays.hashCode(rows[n].clone()));
        // expect: Object[]1 Object[]32 Object[]992 Object[]1493912449 String[]146 NullPointerException
        int[] places = {0, 1, 2, 3, 4, -1, Integer.MAX_VALUE};
        check(7, n -> {
            short[] shorts = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
            System.arraycopy(shorts, 1, shorts, places[n], 7);
            return Arrays.toString(shorts).replaceAll("\\D", "");
        });
        // expect: 23456788910 12345678910 12234567810 1232345678 ArrayIndexOutOfBoundsException ArrayIndexOutOfBoundsException ArrayIndexOutOfBoundsException
        check(6, n -> {
            byte[] bytes = new byte[n < 5 ? 3 : 2];
            System.arraycopy(new byte[] {1, 2, 3, 4, 5, 6}, n % 5, bytes, 0, 3);
            return bytes[0] + bytes[1] * 10 + bytes[2] * 100;
        });
        // expect: 321 432 543 654 ArrayIndexOutOfBoundsException ArrayIndexOutOfBoundsException
        Object[] mixed = {"a", null, "b", "c", 1, "d"};
        check(7, n -> {
            String[] strings = new String[6];
            String failure = outcome(count -> copyAndCount(mixed, strings, count), n);
            return failure + String.join("", strings).replace("null", "");
        });
        // expect: 0 1a 2a 3ab 4abc ArrayStoreExceptionabc ArrayStoreExceptionabc
    }

    static int copyAndCount(Object[] from, Object[] to, int count) {
        System.arraycopy(from, 0, to, 0, count);
        return count;
    }

    static void buffers() {
        ByteBuffer heap = ByteBuffer.wrap(new byte[200]);
        for (int index = 0; index < 200; index++) heap.put(index, (byte) (index % 4 / 3));
        int[] limits = {200, 170, 161, 160, 159, 157, 0};
        check(7, n -> {
            ByteBuffer buffer = heap.limit(limits[n]);
            int sum = 0;
            try {
                for (int index = 0; index < 160; index += 4) sum += buffer.getInt(index);
            } catch (IndexOutOfBoundsException e) {
                return -sum;
            }
            return sum;
        });
        // expect: 40 40 40 40 -39 -39 0
    }

    static void classes() {
        Class<?>[] types = {Object.class, Number.class, Integer.class, Comparable.class, int.class, int[].class,
            Object[].class, Map.Entry.class, null};
        check(9, n -> {
            int bits = 0;
            for (int other = 0; other < 8; other++) bits = 2 * bits + (types[other].isAssignableFrom(types[n]) ? 1 : 0);
            return bits;
        });
        // expect: 128 192 240 144 8 132 130 129 NullPointerException
        Object[] objects = {"", 1, new int[2], new String[3], null};
        check(8, n -> {
            int bits = 0;
            for (Object object : objects) bits = 2 * bits + (types[n].isInstance(object) ? 1 : 0);
            return bits;
        });
        // expect: 30 8 8 24 0 4 2 0
        check(8, n -> types[n].getModifiers() + (types[n].getSuperclass() == null ? "" : types[n].getSuperclass().getSimpleName()));
        // expect: 1 1025Object 17Number 1537 1041 1041Object 1041Object 1545
        check(9, n -> Array.newInstance(types[n], n == 7 ? -1 : n).getClass().getSimpleName());
        // expect: Object[] Number[] Integer[] Comparable[] int[] int[][] Object[][] NegativeArraySizeException NullPointerException
        check(4, n -> {
            var reference = new WeakReference<Object>(types);
            if (n % 2 == 0) reference.clear();
            return reference.refersTo(null);
        });
        // expect: true false true false
        Runnable lambda = () -> {};
        check(5, n -> (n < 4 ? types[n] : lambda.getClass()).isHidden()); // expect: false false false false true
        check(7, n -> Array.getLength(objects[n < 4 ? 2 + n % 2 : n - 4 << 1]));
        // expect: 2 3 2 3 IllegalArgumentException 2 NullPointerException
    }

    static void numbers() {
        double[] bases = {4, 2, 0.1, 1e300, -0.0, Double.NEGATIVE_INFINITY, -1, Double.NaN};
        check(8, n -> Math.pow(bases[n], 2) + "/" + (float) Math.pow(bases[n], 0.5));
        // expect: 16.0/2.0 4.0/1.4142135 0.010000000000000002/0.31622776 Infinity/Infinity 0.0/0.0 Infinity/Infinity 1.0/NaN NaN/NaN
        double[] divisors = {0.1, -7.3, 1e-300, 3, 0, Double.POSITIVE_INFINITY, Double.MIN_VALUE, 0.3};
        check(8, n -> 0.9 % divisors[n] + "/" + -1e15 % divisors[n]);
        // expect: 0.09999999999999998/-0.04448884876874218 0.9/-0.12433365533425 9.89620994212732E-301/-1.4607699997433297E-301 0.9/-1.0 NaN/NaN 0.9/-1.0E15 0.0/-0.0 5.551115123125783E-17/-0.13700743415417188
        long[] factors = {0, -3, 1L << 31, -(1L << 32), 1L << 32, Long.MIN_VALUE};
        check(6, n -> Math.multiplyExact(factors[n], 1L << 31));
        // expect: 0 -6442450944 4611686018427387904 -9223372036854775808 ArithmeticException ArithmeticException
        check(5, n -> {
            long[] cells = {6, 6, 6, 6};
            BITS.getAndBitwiseOr(cells, n, 1L << 40);
            return (long) BITS.getAndBitwiseAnd(cells, n, 3) + "," + (long) BITS.getAndBitwiseXor(cells, 0, 9L) + "," + cells[0];
        });
        // expect: 1099511627782,2,11 1099511627782,6,15 1099511627782,6,15 1099511627782,6,15 ArrayIndexOutOfBoundsException
    }

    static final VarHandle BITS = MethodHandles.arrayElementVarHandle(long[].class);

    record Label(String text, char mark, long number) {
        static String end = ">";

        static String chain(Label label, int index) {
            return new StringBuilder().append("<").append(label.text).append(label.mark).append(label.number).append(',')
                .append(index).append(end).toString();
        }
    }

    static void concatenations() {
        long[] numbers = {0, 9, 10, -99, 100, Long.MIN_VALUE, 999_999_999_999_999_999L, 1_000_000_000_000_000_000L};
        check(8, n -> "<" + numbers[n] + ":" + (int) numbers[n] + (byte) n + ">");
        // expect: <0:00> <9:91> <10:102> <-99:-993> <100:1004> <-9223372036854775808:05> <999999999999999999:-14866186256> <1000000000000000000:-14866186247>
        String[] words = {"", "a", "\u00e9".repeat(20), "z".repeat(300), null, "\u0161", "b"};
        check(7, n -> {
            char letter = n == 6 ? '\u0100' : '\u00ff';
            String joined = words[n] + letter + " is followed by a text that is too long for a few words " + words[n] + 1.5;
            return joined.equals(String.join("", words[n], String.valueOf(letter),
                " is followed by a text that is too long for a few words ", words[n], "1.5"));
        });
        // expect: true true true true true true true
        Label[] labels = {new Label("a", 'b', -5), new Label("", '\u00ff', 1L << 40), new Label("long ".repeat(8), '.', 0),
            new Label("c", ':', 10), new Label(null, '-', 1), new Label("\u0161", 'x', 2), new Label("d", '\u0161', 3), null};
        check(8, n -> Label.chain(labels[n], n).replace("long ", "l").replace('\u0161', 'S').replace('\u00ff', 'y'));
        // expect: <ab-5,0> <y1099511627776,1> <llllllll.0,2> <c:10,3> <null-1,4> <Sx2,5> <dS3,6> NullPointerException
    }

    static int divide(int[] divisors, int index) {
        try {
            return 12 / divisors[index];
        } catch (ArithmeticException e) {
            return e.getMessage().length() * 100 + (e.getStackTrace()[0].getMethodName().equals("divide") ? 1 : 0);
        }
    }

    static void exceptions() {
        int[] divisors = {1, 2, 3, 4, 0};
        check(7, n -> {
            try {
                return divide(n == 6 ? null : divisors, n);
            } catch (IndexOutOfBoundsException unread) {
                return "index";
            } catch (RuntimeException e) {
                return e.getStackTrace()[0].getMethodName();
            }
        });
        // expect: 12 6 4 3 901 index divide
    }

    public static void main(String[] args) {
        copies();
        buffers();
        classes();
        numbers();
        concatenations();
        exceptions();
    }
}
