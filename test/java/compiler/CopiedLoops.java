// flags: -Xbatch -XX:CompileThreshold=100 -XX:-OmitStackTraceInFastThrow
package compiler;

import java.util.function.LongBinaryOperator;
import support.Show;

/** Loops that are unrolled, or cut into strips, make exactly their turns, also at the ends of the counter's range. */
public class CopiedLoops {
    static final int[] TABLE = new int[20_000];
    static volatile boolean stop;

    static long rising(long from, long to) {
        long digest = 0;
        for (int i = (int) from; i < (int) to; i++) digest = digest * 31 + i;
        return digest;
    }

    static long fallingByThrees(long from, long to) {
        long digest = 0, previous = 1;
        for (long i = to; i > from; i -= 3) {
            long older = previous;
            previous = digest;
            if (i % 5 == 0) digest = digest / 7 + older;
            else digest += i;
        }
        return digest;
    }

    static long untilEqual(long from, long to) {
        long digest = 0;
        for (int i = (int) from; i != (int) Math.max(from, to); i++) digest = digest * 3 ^ i;
        return digest;
    }

    static long leavingEarly(long from, long to) {
        long digest = 0;
        for (int i = (int) from; i < (int) to; i++) {
            if ((digest += i & 3) == 15_000) return -i;
        }
        return digest;
    }

    static long leavingEarlyDownwards(long from, long to) {
        int i = (int) to, turns = 0;
        while (i-- > (int) from && ++turns != 9000) continue;
        return i * 31L + turns;
    }

    static long recurrence(long from, long to) {
        byte[] sums = new byte[(int) Math.max(to - from, 0)];
        for (int i = 1; i < sums.length; i++) sums[i] = (byte) (sums[i - 1] / 2 + i * 50);
        return sums.length == 0 ? -1 : sums[sums.length - 1];
    }

    static long failsInACopy(long from, long to) {
        int[] square = new int[9];
        int cell = 0;
        try {
            for (int i = 0; i < 3; i++) {
                for (int j = 0; j < 3; j++) square[i * 3 + j] = TABLE[(int) (to - from) * cell++ / 3] + cell;
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            cell += 100;
        }
        return cell * 1000 + square[4] + square[8];
    }

    static void test(String name, LongBinaryOperator loop) {
        for (int run = 0; run < 300; run++) loop.applyAsLong(run, 2 * run + 100);
        long digest = 0;
        for (int turns : new int[] {-1, 0, 1, 2, 3, 4, 5, 7, 8, 9, 4095, 4096, 4097, 8192, 12_000}) {
            digest = digest * 31 + loop.applyAsLong(-3, turns - 3);
            digest = digest * 31 + loop.applyAsLong(Integer.MAX_VALUE - Math.abs(turns), Integer.MAX_VALUE);
            digest = digest * 31 + loop.applyAsLong(Integer.MIN_VALUE, Integer.MIN_VALUE + Math.abs(turns));
        }
        Show.value(name, digest);
    }

    /** Its counter wraps before it can reach the limit, so only the other exit ends it. */
    static int wrapping(int limit) {
        int turns = 0;
        for (int i = 0; i < limit; i += 2) {
            if (++turns % 64 == 0 && stop) break;
        }
        return turns;
    }

    public static void main(String[] args) throws InterruptedException {
        test("rising", CopiedLoops::rising);
        test("falling by threes", CopiedLoops::fallingByThrees);
        test("until equal", CopiedLoops::untilEqual);
        test("leaving early", CopiedLoops::leavingEarly);
        test("leaving early downwards", CopiedLoops::leavingEarlyDownwards);
        test("recurrence", CopiedLoops::recurrence);
        test("fails in a copy", CopiedLoops::failsInACopy);

        for (int run = 0; run < 300; run++) {
            stop = run % 2 == 0;
            wrapping(400);
        }
        Thread spinner = new Thread(() -> wrapping(Integer.MAX_VALUE));
        spinner.start();
        Thread.sleep(20);
        System.gc();
        stop = true;
        spinner.join();
        Show.value("an endless loop lets a collection by", true);
    }
}
// expect: rising: -1540106457164973023
// expect: falling by threes: 128954436052410658
// expect: until equal: 4941355639131731523
// expect: leaving early: 7737515467336442825
// expect: leaving early downwards: 1539465373301662770
// expect: recurrence: 6962581642127567803
// expect: fails in a copy: -4555910275915540824
// expect: an endless loop lets a collection by: true
