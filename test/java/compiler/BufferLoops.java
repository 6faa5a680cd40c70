// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;

/** Loops over buffers and strings, or with a test or a field of their own, keep their results when they are rebuilt. */
public class BufferLoops {
    static final int SIZE = 1200;
    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    static final class Data {
        final byte[] bytes = new byte[SIZE];
        final int[] ints = new int[SIZE];
        final short[] shorts = new short[SIZE];
        final ByteBuffer heap, direct;
        final String text;
        final boolean flag;
        final double real;
        int total = 7, cursor;
        byte small;
        long wide = -1;

        Data(Random random) {
            random.nextBytes(bytes);
            Arrays.setAll(ints, index -> random.nextInt());
            flag = random.nextBoolean();
            real = random.nextInt(4) == 0 ? Double.NaN : random.nextGaussian();
            ByteOrder order = random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
            heap = ByteBuffer.wrap(bytes).slice(3, SIZE - 3).order(order);
            direct = ByteBuffer.allocateDirect(SIZE).put(bytes).clear().order(order);
            text = new String(random.ints(SIZE, 0, flag ? 0xd000 : 0x100).toArray(), 0, SIZE);
        }

        int digest() {
            return Arrays.deepHashCode(new Object[] {bytes, ints, shorts, heap.position(), total, cursor, small, wide});
        }
    }

    interface Loop {
        long run(Data x, int from, int to);
    }

    static final Loop[] RAW = {
        (x, from, to) -> {
            long sum = 0;
            for (int k = from; k < to; k += 4) sum += x.heap.getInt(k);
            return sum;
        },
        (x, from, to) -> {
            long bits = 0;
            for (int k = from; k <= to; k += 8) bits ^= x.direct.getLong(k) + k;
            return bits;
        },
        (x, from, to) -> {
            int sum = 0;
            for (int k = to; k > from; k -= 2) sum += x.direct.getShort(k) * x.heap.getChar(k + 1);
            return sum;
        },
        (x, from, to) -> {
            for (int k = from; k < to / 4; k++) x.ints[k] = x.heap.getInt(4 * k) + x.heap.getInt(4 * k + 4);
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to / 4; k++) x.ints[k] += x.direct.getInt(4 * k);
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to / 4; k++) x.bytes[k + 200] = (byte) x.heap.getInt(4 * k);
            return 0;
        },
        (x, from, to) -> {
            int hash = 0;
            for (int k = from; k < to; k += 4) hash = 31 * hash + (int) INTS.get(x.bytes, k);
            return hash;
        },
        (x, from, to) -> {
            int hash = 0;
            for (int k = from; k < to; k++) hash = 31 * hash + x.text.charAt(k);
            return hash;
        },
    };

    static final Loop[] FIELDS = {
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.heap.put((byte) (k + to));
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.total += x.ints[k] * 3;
            return 0;
        },
        (x, from, to) -> {
            for (int k = to; k > from; k--) {
                x.wide ^= x.ints[k];
                x.total -= x.bytes[k];
            }
            for (int k = from; k < to; k++) x.small += x.bytes[k];
            return 0;
        },
        (x, from, to) -> {
            for (int k = from; k < to; k++) x.shorts[x.cursor++] = (short) (k * 301);
            return 0;
        },
        (x, from, to) -> {
            for (int k = to; k >= from; k--) x.bytes[k] ^= (byte) (k - 5);
            return 0;
        },
    };

    static final Loop[] INVARIANT_TESTS = {
        (x, from, to) -> {
            long digest = 0;
            int k = from;
            for (; k < to; k += 3) {
                if (x.flag) digest = digest * 31 + x.ints[k];
                else x.shorts[k] = (short) (digest -= k);
            }
            return digest + k;
        },
        (x, from, to) -> {
            int[] optional = x.flag ? x.ints : null;
            long digest = 0;
            for (long k = to; k >= from; k--) digest = digest * 3 + (optional != null ? optional[(int) k] : k);
            return digest;
        },
        (x, from, to) -> {
            int digest = 0, divisor = x.flag ? 0 : from + 1;
            for (int k = from; k != Math.max(from, to); k++) {
                digest += x.real < 0.5 ? k : -3 * k;
                if (divisor != 0) digest += x.ints[k] / divisor;
            }
            return digest;
        },
    };

    static long digest(Loop[] loops, boolean overruns) {
        long digest = 0;
        Random random = new Random(1);
        for (Loop loop : loops) {
            for (int round = 0; round < (overruns ? 4 : 160); round++) {
                Data data = new Data(random);
                int from = round % 21, to = overruns ? 5 * SIZE : round % 5 == 4 ? round % 70 : SIZE - 20 - round;
                try {
                    digest = digest * 31 + loop.run(data, from, to);
                } catch (RuntimeException pastTheEnd) {
                    digest++;
                }
                digest = digest * 31 + data.digest();
            }
        }
        return digest;
    }

    public static void main(String[] args) {
        System.out.println(digest(RAW, false)); // expect: 7063084815910338007
        System.out.println(digest(FIELDS, false)); // expect: -4746187412211133476
        System.out.println(digest(INVARIANT_TESTS, false)); // expect: 1688666211153159932

        // These come last, since the library's checks stay in loops once they have failed.
        System.out.println(digest(INVARIANT_TESTS, true)); // expect: -3443283101293969336
        System.out.println(digest(FIELDS, true)); // expect: -445123640212707972
        System.out.println(digest(RAW, true)); // expect: 4354558441633723663
    }
}
