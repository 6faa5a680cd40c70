// Creating, reading, storing, copying and casting arrays, and the exception each mistake earns.
// size: small
package bytecode;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import support.Show;

public class ArraysAndCasts {
    static int minusOne = -1, lowest = Integer.MIN_VALUE;
    static long[] missing;

    static String kinds(Object value) {
        return (value instanceof Object[] ? "o" : "-") + (value instanceof int[] ? "i" : "-")
            + (value instanceof Comparable<?>[] ? "c" : "-") + (value instanceof Number[][] ? "n" : "-")
            + (value instanceof Cloneable ? "C" : "-") + (value instanceof Serializable[] ? "s" : "-")
            + (value instanceof Iterable<?> ? "I" : "-");
    }

    static Object store(Object[] array, int index, Object value) {
        array[index] = value;
        return array;
    }

    static Object copy(Object from, int start, Object to, int at, int length) {
        System.arraycopy(from, start, to, at, length);
        return to;
    }

    public static void main(String[] args) {
        Show.hot("defaults", () -> new Object[] {new boolean[1], new byte[1], new short[1], new int[1], new long[1],
            new float[1], new double[1], new String[1], (int) (new char[1])[0]});
        Show.hot("extremes", () -> {
            boolean[] z = {false, true};
            byte[] b = {0, -128};
            char[] c = {0, 0xffff};
            short[] s = {0, -32768};
            long[] j = {0, Long.MIN_VALUE};
            float[] f = {0, -0f};
            double[] d = {0, Double.MIN_VALUE};
            return new Object[] {z[1], b[1] - 1, c[1] + 1, s[1] - 1, j[1], f[1], d[1], b[0] | c[0] | s[0]};
        });
        Show.hot("dimensions", () -> new Object[] {new int[2][1][2], new long[2][0][3], new String[1][2][]});
        Show.hot("negative size", () -> new byte[minusOne]);
        Show.hot("negative size of references", () -> new String[lowest]);
        Show.hot("negative size after zero", () -> new int[0][minusOne]);
        Show.hot("index below", () -> (new int[3])[minusOne]);
        Show.hot("index at the length", () -> (new double[3])[3] = 1);
        Show.hot("lowest index", () -> (new char[3])[lowest]);
        Show.thrown("length of null", () -> minusOne = missing.length);
        Show.thrown("null before bounds", () -> missing[minusOne] = 1);

        Show.hot("store of a subtype", () -> store(new Number[1], 0, 1));
        Show.hot("store of null", () -> store(new Runnable[1], 0, null));
        Show.hot("store of the wrong class", () -> store(new String[1], 0, 1));
        Show.hot("store of the wrong array", () -> store(new long[1][], 0, new int[0]));
        Show.hot("bounds before the type", () -> store(new String[1], 1, 1));

        for (Object value : new Object[] {null, new int[0], new int[0][], new String[0], new Integer[0][], new List<?>[0], new ArrayList<>()}) {
            Show.hot("kinds of " + (value == null ? null : value.getClass().getName()), () -> kinds(value));
        }
        Show.hot("cast of null", () -> (String[]) (Object) missing);
        Show.hot("failed cast", () -> (Long) (Object) "text");
        Show.once("failed array cast", () -> (String[]) (Object) new int[0]);

        Show.hot("overlap forwards", () -> {
            int[] array = {1, 2, 3, 4, 5};
            return copy(array, 0, array, 1, 4);
        });
        Show.hot("overlap backwards", () -> {
            String[] array = {"a", "b", "c", "d"};
            return copy(array, 1, array, 0, 3);
        });
        String[] partial = new String[3];
        Show.thrown("copy stops at the wrong type", () -> copy(new Object[] {"a", 1, "c"}, 0, partial, 0, 3));
        Show.value("copied so far", partial);
        Show.once("copy between types", () -> copy(new int[1], 0, new long[1], 0, 1));
        Show.once("copy from a string", () -> copy("text", 0, new char[1], 0, 1));
        Show.once("copy past the end", () -> copy(new int[2], 1, new int[2], 0, Integer.MAX_VALUE));
        Show.once("copy a negative length", () -> copy(new Object[2], 0, new Object[2], 0, -1));
        Show.hot("copy nothing at the end", () -> copy(new byte[2], 2, new byte[1], 1, 0));
        Show.hot("clone", () -> {
            long[][] original = {{1}, {2}}, clone = original.clone();
            return new Object[] {clone != original, clone[1] == original[1], original[1].clone()};
        });
    }
}

// expect: defaults: [[false], [0], [0], [0], [0], [0.0], [0.0], [null], 0]
// expect: extremes: [true, -129, 65536, -32769, -9223372036854775808, -0.0, 4.9E-324, 0]
// expect: dimensions: [[[[0, 0]], [[0, 0]]], [[], []], [[null, null]]]
// expect: negative size: NegativeArraySizeException: -1
// expect: negative size of references: NegativeArraySizeException: -2147483648
// expect: negative size after zero: NegativeArraySizeException: -1
// expect: index below: ArrayIndexOutOfBoundsException: Index -1 out of bounds for length 3
// expect: index at the length: ArrayIndexOutOfBoundsException: Index 3 out of bounds for length 3
// expect: lowest index: ArrayIndexOutOfBoundsException: Index -2147483648 out of bounds for length 3
// expect: length of null: NullPointerException
// expect: null before bounds: NullPointerException
// expect: store of a subtype: [1]
// expect: store of null: [null]
// expect: store of the wrong class: ArrayStoreException: java.lang.Integer
// expect: store of the wrong array: ArrayStoreException: [I
// expect: bounds before the type: ArrayIndexOutOfBoundsException: Index 1 out of bounds for length 1
// expect: kinds of null: -------
// expect: kinds of [I: -i--C--
// expect: kinds of [[I: o---Cs-
// expect: kinds of [Ljava.lang.String;: o-c-Cs-
// expect: kinds of [[Ljava.lang.Integer;: o--nCs-
// expect: kinds of [Ljava.util.List;: o---C--
// expect: kinds of java.util.ArrayList: ----C-I
// expect: cast of null: null
// expect: failed cast: ClassCastException: class java.lang.String cannot be cast to class java.lang.Long (java.lang.String and java.lang.Long are in module java.base of loader 'bootstrap')
// expect: failed array cast: ClassCastException: class [I cannot be cast to class [Ljava.lang.String; ([I and [Ljava.lang.String; are in module java.base of loader 'bootstrap')
// expect: overlap forwards: [1, 1, 2, 3, 4]
// expect: overlap backwards: [b, c, d, d]
// expect: copy stops at the wrong type: ArrayStoreException
// expect: copied so far: [a, null, null]
// expect: copy between types: ArrayStoreException: arraycopy: type mismatch: can not copy int[] into long[]
// expect: copy from a string: ArrayStoreException: arraycopy: source type java.lang.String is not an array
// expect: copy past the end: ArrayIndexOutOfBoundsException: arraycopy: last source index 2147483648 out of bounds for int[2]
// expect: copy a negative length: ArrayIndexOutOfBoundsException: arraycopy: length -1 is negative
// expect: copy nothing at the end: [0]
// expect: clone: [true, true, [2]]
