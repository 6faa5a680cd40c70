import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.IntToLongFunction;

// The single operations that Heddle is slowest at, beside a warm HotSpot. Prints the nanoseconds that each takes.
public class SlowOperations {
    static final int ROUNDS = 30;
    static final long LEAST_ROUND_NANOS = 20_000_000;

    static ByteBuffer buffer = ByteBuffer.allocate(4096);
    static String text = "x".repeat(4096) + "y";
    static String prefix = "x".repeat(4096);
    static BigInteger small = BigInteger.ONE.shiftLeft(100).nextProbablePrime();
    static BigInteger other = small.nextProbablePrime();
    static volatile long sink;

    static long sumBuffer(int count) {
        long sum = 0;
        for (int turn = 0; turn < count; turn++) {
            int part = 0;
            for (int at = 0; at < 4096; at += 4) part += buffer.getInt(at);
            sum += part;
        }
        return sum;
    }

    static long startsWith(int count) {
        long sum = 0;
        for (int turn = 0; turn < count; turn++) sum += text.startsWith(prefix, turn & 1) ? 1 : 0;
        return sum;
    }

    static long multiply(int count) {
        long sum = 0;
        for (int turn = 0; turn < count; turn++) sum += small.multiply(other).intValue();
        return sum;
    }

    static long log10(int count) {
        double sum = 0;
        for (int turn = 0; turn < count; turn++) sum += Math.log10(turn + 1.5);
        return (long) sum;
    }

    static long nanosFor(IntToLongFunction work, int count) {
        long start = System.nanoTime();
        sink = work.applyAsLong(count);
        return System.nanoTime() - start;
    }

    static void report(String name, IntToLongFunction work) {
        for (int call = 0; call < 20_000; call++) nanosFor(work, 4);
        int count = 1;
        double best = Double.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long nanos;
            while ((nanos = nanosFor(work, count)) < LEAST_ROUND_NANOS && count < 1 << 30) count *= 2;
            best = Math.min(best, (double) nanos / count);
        }
        System.out.printf("%-45s %8.1f%n", name, best);
    }

    public static void main(String[] args) {
        report("Summing 1,024 ints of a ByteBuffer", SlowOperations::sumBuffer);
        report("startsWith, of 4,096 characters", SlowOperations::startsWith);
        report("Multiplying 100-bit BigIntegers", SlowOperations::multiply);
        report("Math.log10", SlowOperations::log10);
    }
}
