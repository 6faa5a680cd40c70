// flags: -Xbatch -XX:CompileThreshold=100 -XX:-OmitStackTraceInFastThrow
package compiler;

import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import support.Show;

/** Each rule that rewrites arithmetic or a test gives the same result at the edges of its type. */
public class Identities {
    static final long[] EDGES = {0, 1, -1, 2, -2, 6, -7, 31, 32, 64, 127, 128, -129, 255, 65535, 65536, 1_000_002,
        Integer.MAX_VALUE, Integer.MIN_VALUE, Integer.MIN_VALUE + 1, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE,
        0x9e3779b97f4a7c15L, 0x7fffffff7ffffffeL};
    static final double[] REALS = {0.0, -0.0, 1, -1, 0.1, Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN,
        Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static void longs(String name, LongBinaryOperator operator) {
        long[] digests = new long[3];
        for (int round = 0; round < digests.length; round++) {
            for (long a : EDGES) {
                for (long b : EDGES) digests[round] = digests[round] * 1_000_003 + operator.applyAsLong(a, b);
            }
        }
        Show.value(name, digests[0] == digests[2] ? digests[0] : "differs when hot");
    }

    static void ints(String name, IntBinaryOperator operator) {
        longs(name, (a, b) -> operator.applyAsInt((int) a, (int) b));
    }

    static void reals(String name, DoubleBinaryOperator operator) {
        longs(name, (a, b) -> Double.doubleToLongBits(
                operator.applyAsDouble(REALS[Math.floorMod(a, REALS.length)], REALS[Math.floorMod(b, REALS.length)])));
    }

    static boolean between(int low, int value, int high) {
        return low <= value && value < high || value == 64;
    }

    static int bit(boolean holds, int place) {
        return holds ? 1 << place : 0;
    }

    public static void main(String[] args) {
        ints("int quotients", (a, b) -> a / 2 + a / 3 * 5 + a / 7 * 11 + a / -8 * 13 + a / -641 + b / -1
                + b / Integer.MIN_VALUE * 17 + b / Integer.MAX_VALUE * 19 + (b >>> 1) / 7 + (b & 1023) / 16);
        ints("int remainders", (a, b) -> a % 2 + a % 3 * 5 + a % 7 * 11 + a % -8 * 13 + a % -641 + b % -1
                + b % Integer.MIN_VALUE * 17 + b % Integer.MAX_VALUE * 19 + (b >>> 1) % 7 + (b < 0 ? 1 : b % 16));
        longs("long quotients", (a, b) -> a / 2 + a / 3 * 5 + a / 7 * 11 + a / -8 * 13 + a / 15 + a / 1_000_003
                + b / Long.MIN_VALUE * 17 + b / Long.MAX_VALUE * 19 + (b >>> 1) / 10 + b / (1L << 40));
        longs("long remainders", (a, b) -> a % 2 + a % 3 * 5 + a % 7 * 11 + a % -8 * 13 + a % 15 + a % 1_000_003
                + b % Long.MIN_VALUE * 17 + b % Long.MAX_VALUE * 19 + (b >>> 1) % 10 + b % (1L << 40));
        ints("shifts", (a, b) -> (a << 20 << 20) + (a >> 20 >> 20) + (a >>> 16 >>> 15) + (a << 33) + (a << (b & 31))
                + (a >> (b & 15)) + (b << 7 | b >>> 25) + (b << 7 | b >> 25));
        longs("long shifts", (a, b) -> (a << (b & 31)) + (a >>> (b & 63)) + (a >>> 40 >>> 30) + (b << 9 | b >>> 55)
                + (long) (int) a + (int) (double) (int) b + (int) (float) (int) b);
        ints("narrowing", (a, b) -> (byte) (char) a + (char) (byte) a * 3 + (short) (a & 0xffff) * 5
                + ((byte) b & 0xff) * 7 + ((byte) b & 0x1ff) * 11 + (byte) (b >>> 24) + (byte) (b >> 24) * 13);
        ints("wrapping tests", (a, b) -> bit(a + 1 > a, 0) + bit(a - b < 0, 1) + bit(a < b, 2) + bit(a - b == 0, 3)
                + bit(Math.abs(a) >= 0, 4) + bit(Integer.compareUnsigned(a, b) < 0, 5) + bit((long) a < 1L << 31, 6)
                + bit(a >= 0 && a + 1 > 0, 7) + bit(a < b && a + 2 <= b, 8) + bit(a > 0 && a * 2 > 0, 9));
        ints("threaded tests", (a, b) -> (between(0, a, b) ? a : b) + (between(a, b, 200) || a == 1 ? 3 : a));
        ints("repeated tests", (a, b) -> {
            int left = a & 7;
            while (left > 0 && left != (b & 15)) left--;
            return (left > 0 ? 100 / left : b) + bit(a % 2 == 0, 8) + bit(b % 8 != 0, 9) + bit(a % 2 == 1, 10);
        });
        ints("choices", (a, b) -> (a < b ? a : b) * 3 + (a >= b ? a : b) * 5 + (a > b ? b : a) + (a == 0 ? 1 : 0));
        reals("unordered tests", (a, b) -> bit(a < b, 0) + bit(!(a >= b), 1) + bit(a != b, 2) + bit(a == a, 3)
                + bit(!(a < b) && !(a > b) && a != b, 4) + bit(a <= b && a >= b, 5));
        reals("real identities", (a, b) -> a / 4 + (b + 0.0) * (a - a) + 1 / -(-b));
    }
}
// expect: int quotients: 7010608458080378673
// expect: int remainders: -5562722213744309478
// expect: long quotients: -3749812856495043266
// expect: long remainders: 210677780879416707
// expect: shifts: 9198479240645879210
// expect: long shifts: -2240758659961754770
// expect: narrowing: -1044297835509242504
// expect: wrapping tests: -6106507994420102492
// expect: threaded tests: -8692217527552452080
// expect: repeated tests: -7486542069001238840
// expect: choices: 828039500939876399
// expect: unordered tests: -3743054240298303488
// expect: real identities: 1920494321876653294
