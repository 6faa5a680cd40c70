// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

import java.util.Arrays;
import java.util.Random;

/** Loops that run several turns at once give the same results, whatever their lengths and however arrays overlap. */
public class VectorLoops {
    static final int SIZE = 300;

    static final class Data {
        final byte[] b = new byte[SIZE], b2 = new byte[SIZE];
        final char[] c = new char[SIZE];
        final short[] s = new short[SIZE];
        final int[] i = new int[SIZE], i2 = new int[SIZE];
        final long[] l = new long[SIZE];
        final float[] f = new float[SIZE];
        final double[] d = new double[SIZE], d2 = new double[SIZE];

        Data(Random random) {
            for (int k = 0; k < SIZE; k++) {
                long bits = random.nextLong();
                l[k] = bits;
                i[k] = (int) bits;
                i2[k] = (int) (bits >> 32);
                b[k] = (byte) (bits >> 3);
                b2[k] = (byte) (bits >> 11);
                c[k] = (char) (bits >> 19);
                s[k] = (short) (bits >> 35);
                f[k] = i[k] / 77f;
                d[k] = k % 37 == 0 ? Double.NaN : bits / 1e9;
                d2[k] = i2[k] / 3.0;
            }
        }

        int digest() {
            return Arrays.deepHashCode(new Object[] {b, b2, c, s, i, i2, l, f, d, d2});
        }
    }

    interface Loop {
        long run(Data x, int from, int to);
    }

    static long copy(int[] source, int sourceStart, int[] target, int targetStart, int count) {
        for (int k = 0; k < count; k++) target[targetStart + k] = source[sourceStart + k] + 1;
        return 0;
    }

    static final Loop[] INTEGERS = {
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.i[k] = Math.abs(x.i[k] * to - x.i2[k]) ^ k;
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k <= to; k++) x.i[k] = (x.i[k] >> x.i2[k]) + (x.i[k] << to) - (x.i2[k] >>> 3 | -x.i[k]);
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.i[k] = Math.max(Integer.rotateLeft(x.i[k], 7) % 1000, (short) x.i2[k]);
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.l[k] = (x.l[k] * 0x9e3779b97f4a7c15L >> 9) - (x.l[k] >>> 40) + x.s[k];
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.b[k] = (byte) (x.l[k] >> 13);
            return 0;
        },
        (x, from, to) -> {
            for (int k = from, other = 5; k < to; k++, other -= 3) x.i[k] = x.i[k] <= x.i2[k] ? other : from;
            return 0;
        },
    };

    static final Loop[] NARROW = {
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.b[k] = (byte) ((x.b[k] ^ x.b2[k]) + to);
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.s[k] = (short) (x.s[k] * x.c[k] - 7);
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.b[k] = (byte) (x.b[k] >> 1 | x.c[k] >> 9);
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.c[k] = (char) ((x.b[k] & 0xff) * 129 + (byte) x.i[k]);
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.b2[k] = (byte) to;
            return 0;
        },
    };

    static final Loop[] REALS = {
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.d[k] = -x.d[k] * 1.5 + Math.sqrt(Math.abs(x.d2[k])) / to;
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.f[k] = Math.fma(x.f[k], 0.3f, x.i[k]) - Math.abs(x.f[k]);
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.f[k] = (float) (x.d2[k] * x.f[k] + k);
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) {
                double left = x.d[k], right = x.d2[k];
                x.d[k] = !(left < right) ? right : left;
            }
            return 0;
        },
    };

    static final Loop[] SUMS = {
        (x, from, to) -> {
            long sum = from;
            for (int k = from; k < to; k++) sum += (long) x.i[k] * x.i2[k];
            return sum;
        },
        (x, from, to) -> {
            int least = 5, mixed = to, all = -1;
            for (int k = from; k < to; k++) {
                least = Math.min(least, x.i[k]);
                mixed ^= x.c[k];
                all &= x.i2[k] | 0x7ffffff0;
            }
            return least * 31L + mixed * 17L + all;
        },
        (x, from, to) -> {
            int hash = to;
            for (int k = from; k < to; k++) hash = 31 * hash + x.b[k];
            return hash;
        },
        (x, from, to) -> {
            long count = 0;
            for (int k = from; k < to; k++) {
                if (x.i[k] > x.i2[k]) count -= 3;
            }
            return count;
        },
        (x, from, to) -> {
            int running = 0;
            for (int k = from; k < to; k++) x.i[k] = running += x.i2[k];
            return running;
        },
        (x, from, to) -> {
            int alternating = 1, shifted = 1;
            for (int k = from; k < to; k++) alternating = x.i[k] - alternating;
            for (int k = from; k < to; k++) shifted = (shifted + x.i[k]) * 3;
            return alternating * 31L + shifted;
        },
    };

    static final Loop[] OVERLAPS = {
        (x, from, to) -> copy(x.i, 10, x.i, from, to - from),
        (x, from, to) -> copy(x.i, 10, x.i2, from, to - from),
        (x, from, to) -> {
            for (int k = from + 3; k < to; k++) x.i[k] = x.i[k - 3] * 3;
            return 0;
        },
        (x, from, to) -> {
            for (int k = from + 8; k < to; k++) x.i[k] = x.i[k - 8] + x.i[k + 1];
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) {
                x.i[k] = x.i2[k];
                x.i2[k] = x.i[k + 2];
            }
            return 0;
        },
    };

    static final Loop[] DOWNWARD = {
        (x, from, to) -> {
            for (int k = to; k >= from; k--) x.i[k] = Math.max(x.i[k], x.i[k - from] + k);
            return 0;
        },
        (x, from, to) -> {
            for (int k = to; k > from; k--) x.b[k] = x.b[k - 1];
            return 0;
        },
        (x, from, to) -> {
            for (int k = to; k > from; k--) x.l[k] = x.l[k + 2] - x.c[k];
            return 0;
        },
        (x, from, to) -> {
            long sum = 0;
            int hash = 0;
            for (int k = to; k > from; k--) sum += x.s[k] ^ k;
            for (int k = to; k > from; k--) hash = 31 * hash + x.i[k];
            return sum + hash;
        },
    };

    static long digest(Loop[] loops) {
        long digest = 0;
        Random random = new Random(1);
        for (Loop loop : loops) {
            for (int round = 0; round < 60; round++) {
                Data data = new Data(random);
                int from = round % 21, to = round % 5 == 4 ? round % 40 : SIZE - 20 - round;
                digest = (digest * 31 + loop.run(data, from, to)) * 31 + data.digest();
            }
        }
        return digest;
    }

    public static void main(String[] args) {
        System.out.println(digest(INTEGERS)); // expect: 7438176657691877164
        System.out.println(digest(NARROW)); // expect: 5856940196869414080
        System.out.println(digest(REALS)); // expect: 6430982642301725300
        System.out.println(digest(SUMS)); // expect: 4765263913263715431
        System.out.println(digest(DOWNWARD)); // expect: -279563517279002337
        System.out.println(digest(OVERLAPS)); // expect: 3777189549476149982
    }
}
